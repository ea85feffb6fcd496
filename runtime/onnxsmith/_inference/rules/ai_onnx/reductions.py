"""Shape rules of ai.onnx: reductions."""

from __future__ import annotations

from onnxsmith._inference.arithmetic import compute
from onnxsmith._inference.contents import is_integral, with_contents
from onnxsmith._inference.dims import product
from onnxsmith._inference.node import Node
from onnxsmith._inference.values import NotKnown, TensorType, without_quotients


def reduce(node: Node, operation: str = "") -> TensorType:
    """Collapses `axes` or `axis`. With `operation`, computes the total of a small integer tensor."""
    data = node.tensor(0)
    keep = node.attribute("keepdims", 1) == 1
    key = "axis" if "axis" in node.signature.kinds else "axes"
    axes = node.ints(key)
    if axes is None and node.has(key):
        if keep:
            return data.with_shape(1 if dim == 1 else node.fresh() for dim in data.shape)
        unknown = node.values(key)
        if unknown is None:
            raise NotKnown
        node.require(len(unknown) <= data.rank, f"rank {data.rank} has fewer than {len(unknown)} axes")
        return data.with_shape(node.fresh_shape(data.rank - len(unknown)))
    if not axes and node.attribute("noop_with_empty_axes"):
        return data.with_shape(data.dims)
    if not axes and not keep:
        result = data.with_shape(())
    else:
        gone = {node.axis(axis, data.rank) for axis in axes or range(data.rank)}
        result = data.with_shape(
            1 if axis in gone else dim for axis, dim in enumerate(data.shape) if keep or axis not in gone
        )
    if operation and data.contents and is_integral(data.dtype) and product(result.shape) == 1:
        return with_contents(result, [compute(operation, without_quotients(data.contents))])
    return result
