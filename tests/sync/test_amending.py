"""Operators that differ from upstream in other ways than by lacking the newest version."""

from dataclasses import replace

import pytest

from onnxsmith_codegen.load import load_spec
from onnxsmith_codegen.sync import upstream
from onnxsmith_codegen.sync.report import Report
from onnxsmith_codegen.sync.update import update_operators
from support.schemas import copy_schema


@pytest.fixture(scope="module")
def described():
    return upstream.onnx_operators() + upstream.onnxruntime_operators()


@pytest.fixture
def update(tmp_path, described):
    def run(domain, text, change=lambda versions: versions):
        schema = copy_schema(tmp_path, operators=False)
        path = schema / "ops" / domain / "some.yaml"
        path.parent.mkdir(parents=True)
        path.write_text(text)
        report, name = Report(), text.partition(":")[0]
        theirs = [version for version in described if (version.domain, version.name) == (domain, name)]
        update_operators(schema, load_spec(schema, facts_only=True), change(theirs), report)
        return path.read_text(), report

    return run


GELU = """FastGelu:
  doc: Ours.
  since: 1
  inputs:
    X: {type: T, differentiable: true, doc: Ours.}
  outputs:
    Y: {type: T, doc: Ours.}
  types: {T: floats_ir4}
  determinism: unknown
"""
BIAS = "    bias: {type: T, optional: true, doc: TODO}\n"


def test_an_input_added_without_a_new_version(update):
    text, report = update("com.microsoft", GELU)
    assert text == GELU.replace("  outputs:", f"{BIAS}  outputs:")
    assert report.written == ["com.microsoft FastGelu-1: amended"]


def test_an_older_upstream_takes_nothing_away(update):
    ours = GELU.replace("  outputs:", "    newer: {type: T, doc: Ours.}\n  outputs:").replace(
        "floats_ir4", "floats_ir9"
    )
    ours += "  changes:\n    2: {note: Ours.}\n"
    text, report = update("com.microsoft", ours)
    assert (text, report.written) == (ours, [])
    assert report.to_check == [
        "com.microsoft FastGelu-1: left alone, since upstream lacks inputs.newer, types.T.",
        "com.microsoft FastGelu-2: left alone, though upstream lacks it.",
    ]


ISNAN = """IsNaN:
  doc: Ours.
  since: 9
  inputs:
    X: {type: T1, doc: Ours.}
  outputs:
    Y: {type: T2, doc: Ours.}
  types: {T1: floats_ir3, T2: bool}
  changes:
    20:
      note: Ours.
      convert: same
      inputs:
        X: {differentiable: false, doc: Later.}
      outputs:
        Y: {differentiable: false}
      types: {T1: floats_ir9}
"""


def test_a_version_missing_in_the_middle_takes_its_share_of_the_next_delta(update):
    text, _ = update("ai.onnx", ISNAN)
    assert text.partition("  changes:\n")[2] == (
        """\
    13:
      note: TODO
      convert: TODO
      inputs:
        X: {differentiable: false}
      outputs:
        Y: {differentiable: false}
      types: {T1: floats_ir4}
    20:
      note: Ours.
      convert: same
      inputs:
        X: {doc: Later.}
      types: {T1: floats_ir9}
"""
    )


SINE = """Sin:
  doc: Ours.
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: Ours.}
  outputs:
    output: {type: T, differentiable: true, doc: Ours.}
  types: {T: floats_ir3}
"""


def test_wider_types_need_no_note(update):
    assert update("ai.onnx", SINE)[0] == SINE + "  changes:\n    22: {types: {T: floats_ir4}}\n"


def test_wider_types_need_a_note_if_the_prose_upstream_changed_too(update):
    text, _ = update("ai.onnx", SINE, lambda versions: [replace(it, wording=it.since) for it in versions])
    assert text == SINE + "  changes:\n    22:\n      note: TODO\n      convert: TODO\n      types: {T: floats_ir4}\n"
