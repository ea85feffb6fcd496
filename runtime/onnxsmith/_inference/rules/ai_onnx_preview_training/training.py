"""Shape rules of ai.onnx.preview.training: training."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect_single
from onnxsmith._inference.values import TensorType


def gradient(node: Node) -> list[TensorType]:
    """A gradient like each input that `xs` names."""
    varied, fixed = len(node.attribute("xs")), len(node.attribute("zs", ()))
    node.require(varied + fixed == len(node.inputs), f"xs and zs name {varied + fixed} of {len(node.inputs)} inputs")
    return [value.with_shape(value.dims) for value in node.tensors()[:varied]]


def optimizer(node: Node, states: int) -> list[TensorType]:
    """New weights, then their new states. The inputs are the weights, their gradients and `states` of each."""
    expect_single(node, "R", "T")
    inputs = node.tensors(2)
    count, left_over = divmod(len(inputs), states + 2)
    node.require(not left_over, f"each weight needs {states + 2} inputs, but there are {len(inputs)} after R and T")
    wanted = count * (states + 1)
    node.require(node.output_count == wanted, f"there are {node.output_count} outputs for {wanted} results")

    def updated(value: TensorType, *sources: TensorType) -> TensorType:
        shapes = [source.dims for source in (value, *sources) if source.dims is not None]
        return value.with_shape(node.broadcast(*shapes) if len(shapes) > len(sources) else None)

    weights = [updated(*inputs[index::count]) for index in range(count)]
    moments = [
        updated(state, inputs[index % count], inputs[count + index % count])
        for index, state in enumerate(inputs[2 * count :])
    ]
    return weights + moments
