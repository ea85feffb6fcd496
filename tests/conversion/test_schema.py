"""How a delta says that it converts, in the standard's schema and in a user's."""

from importlib import import_module

import pytest

from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.load import load_spec
from onnxsmith_codegen.user_domain import generate_domain
from onnxsmith_generated.operators import INDEX, history
from support.schemas import copy_schema, run_python

SCALE = """\
Scale:
  doc: Multiplies by a constant.
  since: 1
  inputs: {X: {type: T, doc: Any tensor.}}
  outputs: {Y: {type: T, shape: same_as(X), doc: The product.}}
  types: {T: float}
  attributes:
    factor: {type: float, default: 2, doc: The factor.}
  changes:
    2: {types: {T: [float, float16]}}
    3:
      note: The factor becomes an input.
      convert: {moved: {factor: by}}
      inputs: {by: {type: T, doc: The factor.}}
      attributes: {factor: null}
    4:
      note: The result is negated.
      convert: {up: negated, down: negated}
    5:
      note: Something else changes.
"""
NEGATED = """\
{% conversion "negated" %}
product = Self(X, by)
Y = Neg(product)
{% endconversion %}
"""


def generate(folder, operators=SCALE, conversions=NEGATED):
    (folder / "spec/functions/my.ops").mkdir(parents=True)
    (folder / "spec/my.ops.yaml").write_text(operators)
    (folder / "spec/functions/my.ops/steps.onnxtxt").write_text(conversions)
    generate_domain(folder / "spec", folder / "my_ops")


def test_a_user_s_domain_converts_by_its_deltas_and_a_silent_note_is_refused(tmp_path):
    generate(tmp_path)
    run_python(
        f"""import sys; sys.path.insert(0, {str(tmp_path)!r})
import pytest, my_ops
from onnxsmith import numpy_helper, parser
from onnxsmith.version_converter import ConvertError, convert_version

def converted(source, target, node, dtype="float"):
    text = f'<ir_version: 10, opset_import: ["": 13, "my.ops": {{source}}]> g ({{dtype}}[2] x) => ({{dtype}}[2] y)'
    return convert_version(parser.parse_model(text + node), target, domain="my.ops").graph.node

constant, scale, negation = converted(1, 4, "{{ y = my.ops.Scale(x) }}")
assert numpy_helper.to_array(constant.attribute[0].t) == 2 and scale.input == ["x", *constant.output]
assert (scale.op_type, scale.domain, negation.op_type) == ("Scale", "my.ops", "Neg")
nodes = converted(3, 1, "{{ c = Constant<value = float16 {{16896}}>() y = my.ops.Scale(x, c) }}", "float16")
assert [node.op_type for node in nodes] == ["Cast", "Scale", "Cast"] and nodes[1].attribute[0].f == 3
with pytest.raises(ConvertError, match="does not say how Scale-5 converts") as caught:
    converted(1, 5, "{{ y = my.ops.Scale(x) }}")
assert caught.value.nearest_opset == 4
"""
    )


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("{moved: {factor: by}}", "same", r"yaml:13: the new input 'by' is required, so version 3 needs a template"),
        ("{moved: {factor: by}}", "TODO", r"yaml:13: this entry is incomplete"),
        ("{moved: {factor: by}}", "alike", r"yaml:13: expected `same`, or a mapping"),
        ("{factor: by}", "{factr: by}", r"unknown removed attribute 'factr'. Did you mean 'factor'"),
        ("{factor: by}", "{factor: X}", r"unknown new input 'X'"),
        ("{moved:", "{ignored: [by], moved:", r"unknown added or removed attribute 'by'"),
        ("{moved:", "{was: {factor: 1}, moved:", r"unknown attribute 'factor'"),
        ("up: negated", "up: negatd", r"yaml:18: unknown conversion 'negatd'. Did you mean 'negated'"),
        ("up: negated", "up: os.system", r"expected the name of a `conversion`"),
        ("{up: negated, down: negated}", "same", r"onnxtxt:1: no delta names this conversion"),
        ("Self(X", "Self<fctor = 1.0>(X", r"onnxtxt:2: unknown attribute of Self 'fctor'"),
        ("Y = Neg(", 'Y = Neg<axis = {{ rank("Z") }}>(', r"onnxtxt:3: unknown input 'Z'"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, old, new, problem):
    assert old in SCALE + NEGATED
    with pytest.raises(SpecError, match=problem):
        generate(tmp_path, SCALE.replace(old, new), NEGATED.replace(old, new))


def test_a_body_cannot_ask_what_only_a_conversion_knows(tmp_path):
    body = '{% body "Scale", contextual=[3] %}\nY = Constant<value_floats = {{ values("by") }}>()\n{% endbody %}\n'
    with pytest.raises(SpecError, match="only a conversion can call `values`"):
        generate(tmp_path, conversions=NEGATED + body)


def test_in_the_standard_s_schema_a_silent_note_is_an_error(tmp_path):
    schema = copy_schema(tmp_path, operators=False)
    (schema / "ops/my.ops").mkdir(parents=True)
    (schema / "ops/my.ops/scale.yaml").write_text(SCALE)
    with pytest.raises(SpecError, match=r"scale.yaml:19: version 5 has a note, so it must say how it converts"):
        load_spec(schema)


def test_every_step_of_the_standard_is_stated_and_its_conversions_exist():
    for domain, names in INDEX.items():
        for versions in (history(domain, name) for name in names):
            assert all(version.step is not None for version in versions[1:])
            steps = [version.step for version in versions if version.step is not None]
            for conversion in filter(None, (side for step in steps for side in (step.up, step.down))):
                inner, _, function = conversion.function.rpartition(".")
                module = conversion.module or f"onnxsmith._rewriting.conversion.{inner}"
                assert callable(getattr(import_module(module), function))


def test_a_step_is_not_inherited():
    steps = {version.since: version.step for version in history("", "Split")}
    assert steps[13].moved == {"split": "split"}
    assert not steps[18].moved
