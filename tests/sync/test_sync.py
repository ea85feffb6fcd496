"""`sync` against the installed onnx and onnxruntime, on copies of the schema with parts taken out."""

import re
import shutil
from dataclasses import replace

import onnx
import pytest

from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.load import load_spec
from onnxsmith_codegen.sync.__main__ import main
from onnxsmith_codegen.sync.update import sync
from support import ROOT
from support.schemas import copy_schema, edit, run_python

pytest.importorskip("onnxruntime", minversion="1.32")


def texts(schema):
    return {path.relative_to(schema): path.read_text("utf-8") for path in schema.rglob("*") if path.is_file()}


def substitute(schema, pattern, replacement):
    for path in schema.glob("ops/*/*.yaml"):
        path.write_text(re.sub(pattern, replacement, path.read_text("utf-8"), flags=re.MULTILINE), "utf-8")


def fill_in(schema):
    """The least that a person could write."""
    substitute(schema, r"^ *shape: TODO\n", "")
    substitute(schema, r"choices: TODO", "choices: any")
    substitute(schema, r": TODO", ": Written.")


def facts(spec):
    def bare(version):
        return replace(
            version,
            doc="",
            note="",
            shape=None,
            kernel=None,
            no_op=(),
            simplify="",
            step=None,
            output_counts=(),  # upstream's schemas show none of these
            propagates=False,
            outputs_counted_by=(),
            control_results=0,
            open_attributes=False,
            inputs=[replace(parameter, doc="", shape=None, decides_shape=False) for parameter in version.inputs],
            outputs=[replace(parameter, doc="", shape=None, dtype=None) for parameter in version.outputs],
            attributes={
                attribute.name: replace(attribute, doc="", choices=(), minimum=None) for attribute in version.attributes
            },
            types={variable: set(allowed.members) for variable, allowed in version.types},
        )

    versions = (version for domain in spec.domains for operator in domain.operators for version in operator.versions)
    return {(version.domain, version.name, version.since): bare(version) for version in versions}


@pytest.fixture(scope="module")
def today():
    return load_spec(ROOT / "schema", facts_only=True)


@pytest.fixture(scope="module")
def behind(tmp_path_factory):
    """A schema that lacked the newest release, opset and element type, and a field, after a sync."""
    schema = copy_schema(tmp_path_factory.mktemp("behind"))
    substitute(schema, r"^    29:.*\n(?:      .*\n)*", "")
    substitute(schema, r"^\w+:\n(?:  .*\n)*?  since: 29\n(?:  .*\n)*", "")
    substitute(schema, r"^  changes:\n(?!    )", "")
    for name, pattern in [("dtypes.yaml", "float6e3m2: .*\n"), ("versions.yaml", '  "1.24.0": .*\n')]:
        edit(schema / name, re.search(pattern, (schema / name).read_text("utf-8"))[0], "")
    edit(schema / "typesets.yaml", ", float6e3m2", "")
    edit(schema / "proto" / "ir.proto", "FLOAT6E3M2 = 28;", "")
    edit(schema / "proto" / "ir.proto", "optional string overload = 8;", "")
    substitute(schema, r"^(    28: \{.*\})$", r"\1  # Remark on a changed line.")
    substitute(schema, r"^(  changes:)$", r"  # Remark above.\n\1")
    before = texts(schema)
    return schema, before, sync(schema)


def test_todays_schema_stays_as_it_is(tmp_path, capsys):
    schema = copy_schema(tmp_path)
    before = texts(schema)
    assert main(["--schema", str(schema)]) == 0
    assert capsys.readouterr().out == "The schema is up to date.\n"
    assert texts(schema) == before


def test_every_fact_of_the_newest_opset_and_type_comes_back(behind, today, tmp_path):
    schema, _, report = behind
    new_versions = [key for key in facts(today) if key[2] == 29]
    assert len(new_versions) > 15
    assert {f"ai.onnx {name}-29: new" for _, name, _ in new_versions} < set(report.written)
    assert {"ai.onnx Cast-28: amended", "element type float6e3m2: new", "release 1.24.0: new"} < set(report.written)

    finished = shutil.copytree(schema, tmp_path / "schema")
    fill_in(finished)
    spec = load_spec(finished, facts_only=True)
    assert facts(spec) == facts(today)
    assert (spec.dtypes, spec.releases) == (today.dtypes, today.releases)
    for name in ("dtypes.yaml", "versions.yaml"):
        assert (finished / name).read_text("utf-8") == (ROOT / "schema" / name).read_text("utf-8")


def test_only_lines_whose_facts_changed_are_touched(behind):
    schema, before, _ = behind
    after = texts(schema)
    for path, text in before.items():
        assert re.findall("#.*", after[path]) == re.findall("#.*", text)
        remaining = iter(after[path].splitlines())
        kept = [line for line in text.splitlines() if "_ir14" not in line]
        assert all(line in remaining for line in kept), path


def test_deltas_are_minimal_and_use_the_named_sets(behind):
    operators = behind[0] / "ops" / "ai.onnx"
    gather_nd = """
    29:
      note: TODO
      convert: TODO
      inputs:
        indices: {type: Tind}
      types: {Tind: indices}
"""
    assert gather_nd in (operators / "indexing.yaml").read_text("utf-8")
    cast = (
        "28: {types: {T1: [castable_ir14, float6e3m2], T2: [castable_ir14, float6e3m2]}}  # Remark on a changed line."
    )
    assert cast in (operators / "casts.yaml").read_text("utf-8")


def test_no_prose_is_imported(behind):
    new = (behind[0] / "ops" / "ai.onnx" / "unsorted.yaml").read_text("utf-8")
    assert set(re.findall(r"(?:doc|note): ([^}\n]*)", new)) == {"TODO"}


def test_the_report_lists_what_is_left(behind):
    schema, _, report = behind
    places = dict(reversed(line.rsplit(": ", 1)) for line in report.to_write)
    assert {
        "GeGLU.doc",
        "GeGLU.shape",
        "GeGLU.inputs.A.doc",
        "GeGLU.attributes.approximate.choices",
        "Gemm.changes.29.note",
        "Gemm.changes.29.convert",
        # Only its prose shows that this version has a new choice.
        "ScatterElements.changes.29.attributes.reduction.choices",
    } < places.keys()
    assert len(report.to_write) == sum(text.count("TODO") for text in texts(schema).values())
    assert places["GeGLU.doc"].startswith(f"{schema / 'ops' / 'ai.onnx' / 'unsorted.yaml'}:")
    assert "onnx.NodeProto: optional string overload = 8;" in str(report)
    with_bodies = {line.split()[1] for line in report.to_check if "function body" in line}
    newest = [theirs for theirs in onnx.defs.get_all_schemas() if theirs.since_version == 29]
    assert with_bodies == {f"{it.name}-29:" for it in newest if it.has_function or it.has_context_dependent_function}


def test_an_incomplete_schema_is_refused_by_generation_and_only_listed_by_sync(behind):
    schema, _, report = behind
    with pytest.raises(SpecError, match=r"\.yaml:\d+: this entry is incomplete"):
        load_spec(schema)
    before, again = texts(schema), sync(schema)
    assert (again.written, again.to_write) == ([], report.to_write)
    assert texts(schema) == before


def test_all_operators_can_be_imported_from_nothing(tmp_path, today):
    schema = copy_schema(tmp_path, operators=False)
    sync(schema)
    fill_in(schema)
    expected = {
        # These are our own judgement: onnxruntime does not say which of its operators are random.
        key: replace(version, determinism="deterministic") if key[0] == "com.microsoft" else version
        for key, version in facts(today).items()
    }
    assert facts(load_spec(schema, facts_only=True)) == expected


def test_a_folder_that_is_no_schema_is_an_error(tmp_path, capsys):
    assert main(["--schema", str(tmp_path)]) == 2
    assert "dtypes.yaml" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_without_onnx_it_says_what_to_install():
    script = """
import sys
sys.modules["onnx"] = None
sys.stderr = sys.stdout
from onnxsmith_codegen.sync.__main__ import main
print(main([]))
"""
    assert re.fullmatch(r".*Install the release of onnx.*\n2\n", run_python(script))
