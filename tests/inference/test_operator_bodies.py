"""An operator that has a function body but no shape rule."""

import copy
import importlib

import pytest

from inference.shapes import infer, parse, spell
from onnxsmith import TensorProto, checker, defs, helper, shape_inference
from onnxsmith._schemas import registry
from onnxsmith_codegen.user_domain import generate_domain

SPEC = """
domain: ruled
Twice:
  doc: Joins a tensor with itself.
  since: 1
  inputs: {X: {type: T, doc: Any tensor.}}
  outputs: {Y: {type: T, doc: The result.}}
  types: {T: [float, double]}
  attributes:
    along: {type: int, default: 0, doc: The axis.}
Find:
  doc: Where a tensor is not zero.
  since: 1
  inputs: {X: {type: float, doc: Any tensor.}}
  outputs: {Y: {type: I, doc: The positions.}}
  types: {I: [int32, int64]}
"""
BODIES = """{% body "Twice", fixed=[1], imports={"ai.onnx": 15} %}
Y = Concat<axis: int = @along>(X, X)
{% endbody %}
{% body "Find", fixed=[1], imports={"ai.onnx": 15} %}
Y = NonZero(X)
{% endbody %}
"""


@pytest.fixture(scope="module", autouse=True)
def _ruled_domain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ruled")
    (folder / "spec/functions/ruled").mkdir(parents=True)
    (folder / "spec/ruled.yaml").write_text(SPEC)
    (folder / "spec/functions/ruled/bodies.onnxtxt").write_text(BODIES)
    generate_domain(folder / "spec", folder / "ruled_by_bodies")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setattr(registry, "_edited", copy.copy(registry._edited))
        patch.setattr(registry, "_ranges", copy.copy(registry._ranges))
        importlib.import_module("ruled_by_bodies.opsets")
        yield


@pytest.mark.parametrize("data_prop", [False, True])
def test_outputs_come_from_the_body(data_prop):
    text = """g (float[N, 3] x) => (a, b, c, d) {
        a = ruled.Twice(x) b = ruled.Twice<along = 1>(x) c = ruled.Find(x) d = ruled.Find(x)
    }"""
    types = infer(text, strict_mode=True, data_prop=data_prop)
    assert [types[name] for name in "abcd"] == ["float[2*N,3]", "float[N,6]", "int64[2,unk__0]", "int64[2,unk__1]"]


def test_a_single_node_is_inferred_from_the_body():
    node, types = helper.make_node("Twice", ["x"], ["y"], domain="ruled"), {}
    types["x"] = helper.make_tensor_type_proto(TensorProto.DOUBLE, [2, "N"])
    assert (
        spell(shape_inference.infer_node_outputs(defs.get_schema("Twice", "ruled"), node, types)["y"]) == "double[4,N]"
    )


def test_the_checker_looks_into_the_body():
    checker.check_model(parse("g (float[3] x) => (float[6] y) { y = ruled.Twice(x) }"), full_check=True)
    with pytest.raises(checker.ValidationError, match=r"function 'Twice' of node #0 \(Twice-1\).*axis 4"):
        checker.check_model(parse("g (float[3] x) => (float[6] y) { y = ruled.Twice<along = 4>(x) }"), full_check=True)
