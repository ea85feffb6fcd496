"""How printed onnxtxt looks."""

import numpy as np
import onnx
import pytest

from onnxsmith import TensorProto, helper, numpy_helper, parser, printer
from onnxsmith._text import floats, number_lists

PLAIN = """\
<
   ir_version: 10,
   opset_import: ["": 21]
>
net (float[N, 2] x, bool "a flag") => (float[N, ?] y) <
   float[2] w = {0.1, -3.0}
> {
   [scale] t = Mul (x, w)
   y = If ("a flag") <
      then_branch: graph = yes () => (r) {
         r = Elu <alpha: float = 0.3> (t)
      },
      else_branch: graph = no () => (r) {
         r = local.f:fast (t, "")
      }
   >
}

<
   domain: "local",
   overload: "fast",
   opset_import: ["": 21]
>
f <a, b: int = 1> (x, unused) => (y) {
   y = Softmax <axis: int = @b> (x)
}
"""

NOTED = """\
#@ defaults: raw unset
g (
   float[1] x  #@ doc_string: "in\\nput"
) => () <
   int8[1] a = {1},
   float[1] b = {2.0}  #@ typed
> {
   #@ doc_string: "graph"
   y = A <s: string = "\ufffd"> (x)  #@ .attribute[0] s: "\\377"; metadata_props { key: "k" value: "v; w" }
}
"""


def test_plain_text_is_printed_as_it_was_read():
    assert printer.to_text(parser.parse_model(PLAIN)) == PLAIN
    assert printer.to_text(onnx.parser.parse_model(PLAIN)) == PLAIN


def test_notes_hold_the_rest():
    node = helper.make_node("A", ["x"], ["y"], s=b"\xff")
    node.metadata_props.add(key="k", value="v; w")
    tensors = [numpy_helper.from_array(np.ones(1, np.int8), "a"), helper.make_tensor("b", TensorProto.FLOAT, [1], [2])]
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, [1], doc_string="in\nput")
    graph = helper.make_graph([node], "g", [x], [], tensors, doc_string="graph")
    assert printer.to_text(graph) == NOTED
    assert parser.parse_graph(NOTED) == graph


def test_other_messages_are_refused():
    with pytest.raises(TypeError, match="not a TensorProto"):
        printer.to_text(TensorProto())


def float32_samples():
    random = np.random.default_rng(0)
    edges = np.concatenate([2.0 ** np.arange(-149, 128), 10.0 ** np.arange(-45, 39)]).astype(np.float32)
    return np.concatenate(
        [
            random.integers(0, 0x7F800000, 6000, np.uint32).view(np.float32),
            random.normal(0, 1, 3000).astype(np.float32),
            random.normal(0, 300, 3000).round(2).astype(np.float32),
            (edges.view(np.uint32) + np.array([[-1], [0], [1]])).astype(np.uint32).view(np.float32).ravel(),
            np.array([0, -0.0, np.inf, -np.inf, np.finfo(np.float32).max], np.float32),
        ]
    )


@pytest.mark.parametrize(
    "write", [number_lists.write, lambda values: ", ".join(map(floats.write_float32, values.tolist()))]
)
def test_floats_are_the_shortest_that_read_back(write):
    values = float32_samples()
    assert write(values).split(", ") == [repr(float(np.format_float_scientific(value))) for value in values]


@pytest.mark.parametrize("count", [1, 100])
def test_a_decimal_that_a_double_would_round_twice(count):
    """Read as a double, 7.038531e-26 lands halfway between two float32s, and then goes to the wrong one."""
    expected = np.full(count, 0x15AE43FD, np.uint32).view(np.float32)
    assert np.float32(float("7.038531e-26")) != expected[0]
    node = parser.parse_node(f"y = A <t = float[{count}] {{{'7.038531e-26, ' * count}}}, f = 7.038531e-26> ()")
    assert [*node.attribute[0].t.float_data, node.attribute[1].f] == [*expected, expected[0]]
    assert [np.float32(float(text)) for text in number_lists.write(expected).split(",")] == [*expected]
