"""Shape rules of ai.onnx: shapes."""

from __future__ import annotations

from collections.abc import Sequence

from onnxsmith._inference.contents import pick, repeated, small_shape, with_contents
from onnxsmith._inference.dims import (
    Dim,
    Expr,
    at_least,
    differ,
    names_in,
    product,
    shifted,
)
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import (
    replaced,
)
from onnxsmith._inference.values import Element, NotKnown, Shape, TensorType, tensor
from onnxsmith_generated.messages import TensorProto


def shape(node: Node) -> TensorType:
    """The input's dimensions from `start` to `end`."""
    dims = node.tensor(0).dims
    if dims is None:
        return tensor([node.fresh()])
    dims = dims[node.attribute("start") : node.attribute("end")]
    return TensorType(TensorProto.INT64, (len(dims),), dims)


def size(node: Node) -> TensorType:
    """The number of elements."""
    dims = node.tensor(0).dims
    return with_contents(tensor((), TensorProto.INT64), [None if dims is None else product(dims)])


def tile(node: Node) -> TensorType:
    """Repeats the input along each axis."""
    data = node.tensor(0)
    if node.has("tiles"):
        axis = node.ints("axis")
        if not axis:
            return data.with_shape(node.fresh_shape(data.rank))
        repeats = replaced((1,) * data.rank, node.axis(axis[0], data.rank), node.size(node.scalar("tiles")))
    else:
        node.shape("repeats", 1)
        repeats = node.fresh_shape(data.rank) if node.values("repeats") is None else node.sizes("repeats")
    shape = node.shape(0, len(repeats))
    dims = tuple(dim * times for dim, times in zip(shape, repeats, strict=True))
    return TensorType(data.dtype, dims, repeated(data, dims))


def expand(node: Node) -> TensorType:
    """Broadcasts the input against the shape given."""
    data = node.tensor(0)
    node.shape(1, 1)
    dims = node.broadcast(data.shape, node.sizes(1))
    return TensorType(data.dtype, dims, repeated(data, dims))


def reshape(node: Node) -> TensorType:
    """The same elements in the shape given, where 0 copies a dimension and -1 takes what is left."""
    data = node.tensor("data")
    if node.position("shape") is not None:
        node.shape("shape", 1)
    target = node.values("shape")
    if target is None:
        raise NotKnown
    if target.count(-1) >= 2:
        node.fail(f"shape {list(target)} has more than one -1")
    if node.attribute("allowzero") and 0 in target and -1 in target:
        node.fail(f"with allowzero, shape {list(target)} cannot hold 0 and -1")
    sizes = [_target_size(node, data.dims, target, axis) for axis in range(len(target))]
    known = [size for size in sizes if size is not None]
    if data.dims is not None and len(sizes) - len(known) < 2:
        count, rest = _uncancelled(data.dims, known)
        fits = True
        if len(known) == len(sizes):
            fits = count == rest or not differ(product(data.dims), product(known))
        elif rest != 0:
            fits = not (isinstance(count, int) and isinstance(rest, int) and count % rest)
            sizes[sizes.index(None)] = count // rest
        if not fits:
            node.fail(f"the {product(data.dims)} elements of {list(data.dims)} do not fit shape {list(target)}")
    return _rearranged(data, tuple(node.fresh() if size is None else size for size in sizes))


def _uncancelled(dims: Shape, sizes: Sequence[Dim]) -> tuple[Dim, Dim]:
    """The two products, without the dimensions that both have: with those they may be too long to divide."""
    left, right = list(dims), []
    for size in sizes:
        if size != 0 and size in left:
            left.remove(size)
        else:
            right.append(size)
    return product(left), product(right)


def _target_size(node: Node, dims: Shape | None, target: tuple[Element, ...], axis: int) -> Dim | None:
    element = target[axis]
    if element is None or element == -1:
        return None
    if element == 0 and not node.attribute("allowzero"):
        if dims is not None and axis >= len(dims):
            node.fail(f"shape {list(target)} copies axis {axis}, which data lacks")
        return None if dims is None else dims[axis]
    if isinstance(element, Expr) and -1 not in target and element not in (dims or ()) and not _is_size(element):
        return None
    return node.size(element)


def _is_size(element: Expr) -> bool:
    """Whether an element cannot be -1 while the tensors that it is computed from hold anything."""
    return at_least(element, 0) or at_least(shifted(element, names_in(element), 1), 0)


def flatten(node: Node) -> TensorType:
    """A matrix of the axes before `axis` by the others."""
    data = node.tensor(0)
    axis = node.attribute("axis")
    if data.dims is None:
        return data.with_shape([node.fresh() if axis else 1, node.fresh()])
    node.require(abs(axis) <= data.rank, f"axis {axis} is out of range for rank {data.rank}")
    return _rearranged(data, (product(data.dims[:axis]), product(data.dims[axis:])))


def squeeze(node: Node) -> TensorType:
    """Drops the axes given, or all that have size 1."""
    data = node.tensor(0)
    given = node.values("axes")
    if not node.has("axes") or given == ():
        # Runtimes disagree on whether an empty list means no axes or all.
        if any(isinstance(dim, Expr) and not differ(dim, 1) for dim in data.shape) or (given == () and 1 in data.shape):
            raise NotKnown
        return _rearranged(data, tuple(dim for dim in data.shape if dim != 1))
    axes = node.ints("axes")
    if axes is None:
        return _of_rank(node, data, -1)
    dropped = {node.axis(axis, data.rank) for axis in axes}
    for axis in dropped:
        if differ(data.shape[axis], 1):
            node.fail(f"axis {axis} has size {data.shape[axis]}, not 1")
    return _rearranged(data, tuple(dim for axis, dim in enumerate(data.shape) if axis not in dropped))


def unsqueeze(node: Node) -> TensorType:
    """Inserts axes of size 1."""
    data = node.tensor(0)
    axes = node.ints("axes")
    if axes is None:
        return _of_rank(node, data, 1)
    dims = list(data.shape)
    for axis in sorted(node.axes(axes, data.rank + len(axes))):
        dims.insert(axis, 1)
    return _rearranged(data, tuple(dims))


def transpose(node: Node) -> TensorType:
    """Reorders the axes; reverses them by default."""
    data = node.tensor(0)
    perm = node.attribute("perm") or range(data.rank)[::-1]
    dims = node.fresh_shape(len(perm)) if data.dims is None else data.dims
    if sorted(perm) != list(range(len(dims))):
        node.fail(f"perm {list(perm)} does not order {len(dims)} axes")
    contents = data.contents and pick(data, [range(size) for size in small_shape(dims) or ()], perm)
    return TensorType(data.dtype, tuple([dims[axis] for axis in perm]), contents)


def _of_rank(node: Node, data: TensorType, change: int) -> TensorType:
    """The result when only the number of `axes` is known."""
    axes = node.values("axes")
    if axes is None:
        raise NotKnown
    rank = data.rank + change * len(axes)
    node.require(rank >= 0, f"rank {data.rank} has fewer than {len(axes)} axes")
    return data.with_shape(node.fresh_shape(rank))


def _rearranged(data: TensorType, dims: Shape) -> TensorType:
    keeps = data.contents is not None and small_shape(dims) is not None
    return TensorType(data.dtype, dims, data.contents if keeps else None)
