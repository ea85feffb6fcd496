"""Answers that serve all nodes whose inputs differ only in what their open dimensions are called.

The rule runs once, on stand-ins. What it finds holds for any sizes, and so for each node's own.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from onnxsmith._inference.dims import PLACEHOLDER_PREFIX, Dim, Expr, fresh, substitute
from onnxsmith._inference.expressions import new_atom
from onnxsmith._inference.merging import fresh_names_of
from onnxsmith._inference.node import Node
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.signature import Typing
from onnxsmith._inference.values import TensorType, ValueType

Form: TypeAlias = tuple[Hashable, Sequence[Expr]]
"""A type without its open dimensions, and those."""


@lru_cache(1024)
def stand_in(index: int) -> Expr:
    """The dimension that takes the place of a node's open one at `index`."""
    return new_atom(f"?s{index}", "name")


class Template(NamedTuple):
    """The outputs of a node, in terms of stand-ins."""

    outputs: Sequence[TensorType]
    stand_ins: Sequence[str]
    made: Sequence[str]
    """The dimensions that the rule left open, which are new for each node."""
    same_as: int | None
    """The position of an input that has the type of the only output."""

    def filled(self, open_dims: Iterable[Dim]) -> list[TensorType]:
        """The outputs of a node whose distinct open dimensions are `open_dims`."""
        values: dict[str, Dim] = dict(zip(self.stand_ins, open_dims, strict=True))
        for name in self.made:
            values[name] = fresh()
        filled = []
        for dtype, shape, _ in self.outputs:
            dims = [
                dim if isinstance(dim, int) else values.get(dim.text) or substitute(dim, values) for dim in shape or ()
            ]
            filled.append(TensorType(dtype, shape and tuple(dims)))
        return filled


def form_of(value: ValueType | None) -> Form:
    """A dimension is open if it involves a fresh one or a placeholder. Only a plain tensor's are taken out."""
    if not isinstance(value, TensorType) or not value.dims or value.contents is not None:
        return (value,), ()
    kept: list[int | str | None] = [value.dtype]
    dims = []
    for dim in value.dims:
        if isinstance(dim, int):
            kept.append(dim)
        elif "?" in dim.text or PLACEHOLDER_PREFIX in dim.text:
            kept.append(None)
            dims.append(dim)
        else:
            kept.append(dim.text)
    return tuple(kept), tuple(dims)


def with_stand_ins(value: ValueType | None, indices: Mapping[str, int]) -> ValueType | None:
    """An input as the rule sees it."""
    if not isinstance(value, TensorType) or not value.dims or value.contents is not None:
        return value
    return TensorType(
        value.dtype, tuple([stand_in(indices[str(dim)]) if str(dim) in indices else dim for dim in value.dims])
    )


def make_template(node: Node, typing: Typing | None, count: int) -> Template | None:
    """Run the rule on inputs that have `count` stand-ins.

    None if something is wrong, if there are containers, or if an expression got too long to keep its parts.
    """
    if not all(value is None or isinstance(value, TensorType) for value in node.inputs):
        return None
    findings: list[Finding] = []
    outputs = node.signature.infer(node, findings, shapes=True, use_rule=True, typing=typing)
    tensors = [value.with_shape(value.dims) for value in outputs if isinstance(value, TensorType)]
    if findings or len(tensors) < len(outputs):
        return None
    texts = [stand_in(index).text for index in range(count)]
    made = sorted(fresh_names_of(tensors).difference(texts))
    same_as = node.inputs.index(tensors[0]) if len(tensors) == 1 and tensors[0] in node.inputs else None
    return Template(tensors, texts, made, same_as) if all(name[1:].isdigit() for name in made) else None
