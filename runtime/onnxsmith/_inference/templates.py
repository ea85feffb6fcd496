"""Answers that serve all nodes whose inputs differ only in what their open dimensions are called.

The rule runs once, on stand-ins. What it finds holds for any sizes, and so for each node's own.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from onnxsmith._inference.dims import Expr, fresh, named, names_in, substitute
from onnxsmith._inference.encoding import encode_type, plain_name
from onnxsmith._inference.expressions import is_name, new_atom
from onnxsmith._inference.merging import fresh_names_of, without_contents
from onnxsmith._inference.node import Node
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.protos import read_size, read_type
from onnxsmith._inference.signature import Signature
from onnxsmith._inference.values import TensorType, Types, ValueType
from onnxsmith_generated.messages import TypeProto

Name: TypeAlias = str | None
"""What an open dimension is called, if anything."""


class _Outline(NamedTuple):
    """A tensor's type, with None for each open dimension."""

    dtype: int
    sizes: tuple[int | None, ...]


Form: TypeAlias = tuple[_Outline | ValueType | None, Sequence[Name]]
"""An input's type, with the names of its open dimensions set apart."""


def form_of(proto: TypeProto) -> Form:
    """Only a plain tensor's dimensions are taken out."""
    tensor = proto.tensor_type
    dims = tensor.shape.dim[:]
    if not dims:
        return read_type(proto), ()
    sizes, names = [], []
    for dim in dims:
        sizes.append(size := None if (name := dim.dim_param) else read_size(dim))
        if size is None:
            names.append(name if name and isinstance(name, str) else None)
    return _Outline(tensor.elem_type, tuple(sizes)), names


def pattern_of(forms: Iterable[Form]) -> tuple[tuple[Hashable, ...], list[Name]]:
    """What a node's inputs share with others', and the names of their distinct open dimensions.

    The pattern has each input's outline, followed by the position in that list of each of its open dimensions.
    """
    pattern: list[Hashable] = []
    positions: dict[Name, int] = {}
    distinct: list[Name] = []
    for outline, names in forms:
        pattern.append(outline)
        for name in names:
            if name is None or name not in positions:
                positions[name] = len(distinct)
                distinct.append(name)
            pattern.append(positions[name])
    return tuple(pattern), distinct


def stand_in_inputs(forms: Iterable[Form], pattern: Iterable[Hashable]) -> Types:
    """The inputs as the rule sees them."""
    stand_ins = (_stand_in(entry) for entry in pattern if isinstance(entry, int))
    return [
        TensorType(value.dtype, tuple([next(stand_ins) if size is None else size for size in value.sizes]))
        if isinstance(value, _Outline)
        else value
        for value, _ in forms
    ]


@lru_cache(1024)
def _stand_in(position: int) -> Expr:
    return new_atom(f"?s{position:04}", "name")  # of one length, so that none counts as simpler


class ShapeTemplate(NamedTuple):
    """The outputs of a node, in terms of stand-ins."""

    outputs: Sequence[TensorType]
    positions: Mapping[str, int]
    """Of each stand-in, among the names."""
    is_verbatim: bool
    """Whether each output has an element type, and only numbers and its inputs' sizes."""

    def filled(self, names: Sequence[Name]) -> list[bytes]:
        """The serialized outputs of a node whose distinct open dimensions have these `names`."""

        def spelled(dim: Expr) -> int | Name:
            position = self.positions.get(dim.text)
            if position is not None:
                return names[position]
            if is_name(dim):
                return None
            return _calculated(dim, *names)

        return [encode_type(output, spelled) for output in self.outputs]


@lru_cache(1024)
def _calculated(dim: Expr, *names: Name) -> int | Name:
    used, given = names_in(dim), {_stand_in(position).text: name for position, name in enumerate(names)}
    size = substitute(dim, {text: named(name) if name else fresh() for text, name in given.items() if text in used})
    return size if isinstance(size, int) else plain_name(size)


def make_template(signature: Signature, node: Node, count: int) -> ShapeTemplate | None:
    """Run the rule on inputs that have `count` stand-ins.

    None if something is wrong, if there are containers, or if an expression got too long to keep its parts.
    """
    if not all(value is None or isinstance(value, TensorType) for value in node.inputs):
        return None
    findings: list[Finding] = []
    outputs = signature.infer(node, findings, shapes=True, use_rule=True)
    tensors = [value for value in outputs if isinstance(value, TensorType)]
    if findings or len(tensors) < len(outputs):
        return None
    positions = {_stand_in(index).text: index for index in range(count)}
    made = fresh_names_of(map(without_contents, tensors)).difference(positions)
    sizes = {dim.text for value in tensors for dim in value.dims or () if isinstance(dim, Expr)}
    is_verbatim = all(value.dtype for value in tensors) and sizes <= positions.keys()
    return ShapeTemplate(tensors, positions, is_verbatim) if all(name[1:].isdigit() for name in made) else None
