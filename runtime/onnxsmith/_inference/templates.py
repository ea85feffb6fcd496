"""Answers that serve all nodes whose inputs differ only in what their open dimensions are called.

The rule runs once, on stand-ins. What it finds holds for any sizes, and so for each node's own.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from onnxsmith._inference.dims import Dim, Expr, fresh, substitute
from onnxsmith._inference.expressions import new_atom
from onnxsmith._inference.merging import fresh_names_of
from onnxsmith._inference.node import Node
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.signature import Signature
from onnxsmith._inference.values import VARIES, TensorType, Types, ValueType


class Form(NamedTuple):
    """An input's type, split into its open dimensions and a key for the rest."""

    key: Hashable
    open_dims: Sequence[Expr]
    value: ValueType | None


def form_of(value: ValueType | None) -> Form:
    """Only a plain tensor's symbolic dimensions are taken out."""
    if not isinstance(value, TensorType) or not value.dims or value.contents is not None:
        return Form((value,), (), value)
    kept: list[int | None] = [value.dtype]
    dims = []
    for dim in value.dims:
        if isinstance(dim, int):
            kept.append(dim)
        else:
            kept.append(None)
            dims.append(dim)
    return Form(tuple(kept), tuple(dims), value)


def pattern_of(forms: Iterable[Form]) -> tuple[tuple[Hashable, ...], list[Dim]]:
    """What a node's inputs share with others', and their distinct open dimensions.

    The pattern has each input's key, followed by the position in that list of each of its open dimensions.
    """
    pattern: list[Hashable] = []
    positions: dict[str, int] = {}
    dims: list[Dim] = []
    for key, open_dims, _ in forms:
        pattern.append(key)
        for dim in open_dims:
            if dim is VARIES:
                dim = fresh()
            pattern.append(position := positions.setdefault(dim.text, len(dims)))
            if position == len(dims):
                dims.append(dim)
    return tuple(pattern), dims


def stand_in_inputs(forms: Iterable[Form], pattern: Iterable[Hashable]) -> Types:
    """The inputs as the rule sees them."""
    stand_ins = (_stand_in(entry) for entry in pattern if isinstance(entry, int))
    return [_with_stand_ins(form, stand_ins) for form in forms]


def _with_stand_ins(form: Form, stand_ins: Iterator[Expr]) -> ValueType | None:
    if not form.open_dims or not isinstance(form.value, TensorType):
        return form.value
    return form.value.with_shape([next(stand_ins) if dim in form.open_dims else dim for dim in form.value.shape])


@lru_cache(1024)
def _stand_in(position: int) -> Expr:
    return new_atom(f"?s{position}", "name")


class ShapeTemplate(NamedTuple):
    """The outputs of a node, in terms of stand-ins."""

    outputs: Sequence[TensorType]
    stand_ins: Sequence[str]
    made: Sequence[str]
    """The dimensions that the rule left open, which are new for each node."""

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


def make_template(signature: Signature, node: Node, count: int) -> ShapeTemplate | None:
    """Run the rule on inputs that have `count` stand-ins.

    None if something is wrong, if there are containers, or if an expression got too long to keep its parts.
    """
    if not all(value is None or isinstance(value, TensorType) for value in node.inputs):
        return None
    findings: list[Finding] = []
    outputs = signature.infer(node, findings, shapes=True, use_rule=True)
    tensors = [value.with_shape(value.dims) for value in outputs if isinstance(value, TensorType)]
    if findings or len(tensors) < len(outputs):
        return None
    texts = [_stand_in(index).text for index in range(count)]
    made = sorted(fresh_names_of(tensors).difference(texts))
    return ShapeTemplate(tensors, texts, made) if all(name[1:].isdigit() for name in made) else None
