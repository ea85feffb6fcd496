"""Equal nodes get equal answers. This says which nodes are equal, for every cache of such answers.

A node's key is `(operation, *inputs)`. The operation is all that the node says but its names. The inputs stand for
their types, in whichever form the caller has them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias, TypeVar

from onnxsmith._core.limits import MAX_TRACKED_ELEMENTS
from onnxsmith._core.tensor_search import BULKY_KINDS
from onnxsmith_generated.messages import AttributeProto, NodeProto

NodeKey: TypeAlias = tuple[Any, ...]

LARGEST_KEPT = 1024
"""Bytes of an attribute in a cache that outlives the call. A tree ensemble's would keep megabytes alive."""

_MOST_KEPT = 8192
_TENSOR = AttributeProto.TENSOR
_T = TypeVar("_T")


def operation_key(
    node: NodeProto,
    output_count: int,
    attributes: Sequence[AttributeProto],
    bulky_key: Callable[[AttributeProto], Hashable],
) -> tuple[Hashable, ...]:
    """A node's operation. Weights and graphs are not serialized: `bulky_key` gives what stands for them."""
    if not attributes:
        return node.op_type, node.domain, node.overload, output_count
    parts: list[Hashable] = [node.op_type, node.domain, node.overload, output_count]
    for attribute in attributes[:]:
        parts.append(bulky_key(attribute) if attribute.type in BULKY_KINDS else attribute.SerializeToString())
    return tuple(parts)


def small_tensor_key(attribute: AttributeProto) -> bytes | None:
    """An attribute, serialized, if it holds a scalar or a short vector."""
    if attribute.type != _TENSOR:
        return None
    dims = attribute.t.dims
    is_small = not dims or (len(dims) == 1 and dims[0] <= MAX_TRACKED_ELEMENTS)
    return attribute.SerializeToString() if is_small else None


def remember(cache: dict[Hashable, _T], key: Hashable, value: _T) -> _T:
    """Put `value` in a cache that lives as long as the process, and keep that small."""
    if len(cache) >= _MOST_KEPT:
        cache.clear()
    cache[key] = value
    return value
