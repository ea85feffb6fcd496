"""Requirements and small calculations that many rules share."""

from __future__ import annotations

from onnxsmith._inference.dims import Dim, at_least, differ, product
from onnxsmith._inference.encoding import describe
from onnxsmith._inference.node import Key, Node
from onnxsmith._inference.values import Shape


def expect(node: Node, key: Key, *dims: Dim | None) -> None:
    """Refuse an input that is given and cannot have the shape `dims`, where None is any size."""
    given = node.tensor(key)
    if given.dims is None or given.dims == dims:
        return
    if len(given.dims) != len(dims) or any(
        wanted is not None and differ(dim, wanted) for dim, wanted in zip(given.dims, dims, strict=True)
    ):
        listed = ", ".join("?" if dim is None else str(dim) for dim in dims)
        node.fail(f"input {key} is {describe(given)}, but must have the shape [{listed}]")


def expect_single(node: Node, *keys: Key) -> None:
    """Refuse inputs that cannot hold exactly one element. Runtimes take `[1]` for a scalar."""
    for key in keys:
        given = node.tensor(key)
        if given.dims and differ(product(given.dims), 1):
            node.fail(f"input {key} is {describe(given)}, but must hold one element")


def expect_broadcast(node: Node, key: Key, target: Shape) -> None:
    """Refuse an input that is given and cannot be stretched to `target`."""
    given = node.tensor(key)
    if given.dims and (
        len(given.dims) > len(target)
        or any(differ(dim, 1) and differ(dim, size) for dim, size in zip(given.dims[::-1], target[::-1], strict=False))
    ):
        node.fail(f"input {key} is {describe(given)}, which does not broadcast to {list(target)}")


def shape_of_rank(node: Node, key: Key, least: int, most: int | None = None) -> Shape:
    """An input's dimensions, after checking how many they are. Ends the rule if that is unknown."""
    shape = node.shape(key)
    if len(shape) < least or (most is not None and len(shape) > most):
        allowed = f"at least {least}" if most is None else f"{least} to {most}"
        node.fail(f"input {key} is {describe(node.tensor(key))}, but its rank must be {allowed}")
    return shape


def positive(node: Node, name: str, default: int | None = None) -> int:
    """An attribute that counts something."""
    value: int | None = node.attribute(name, default)
    if value is None or value < 1:
        node.fail(f"{name} must be a positive number, but is {'missing' if value is None else value}")
    return value


def positive_input(node: Node, key: Key) -> Dim:
    """A scalar input that counts something; a fresh dimension if its value is unknown."""
    expect_single(node, key)
    size = node.size(node.scalar(key))
    node.require(size != 0, f"{key} must be a positive number, but is 0")
    return size


def divide_evenly(node: Node, dividend: Dim, divisor: Dim, what: str) -> Dim:
    """A quotient that may leave no remainder; `what` names the dividend in the error."""
    if at_least(0, divisor) or differ(dividend % divisor, 0):
        node.fail(f"{what} must be a multiple of {divisor}, but is {dividend}")
    return dividend // divisor


def replaced(shape: Shape, axis: int, *dims: Dim) -> Shape:
    """`shape` with `dims` in the place of one axis, which is counted from the front."""
    return (*shape[:axis], *dims, *shape[axis + 1 :])
