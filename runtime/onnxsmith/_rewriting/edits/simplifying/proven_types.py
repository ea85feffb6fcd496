"""The types that hold on every run: inference node by node, without what the model merely declares."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from onnxsmith._core.limits import MAX_RANK
from onnxsmith._inference.dims import Dim, Expr, at_least, fresh
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.merging import fresh_names_of, without_shape
from onnxsmith._inference.protos import read_type
from onnxsmith._inference.values import Element, Shape, TensorType, Types, ValueType, without_quotients
from onnxsmith._rewriting.edits.simplifying.plan import PlannedNode
from onnxsmith._rewriting.no_change import is_zero_only_with
from onnxsmith_generated.messages import ValueInfoProto


def input_type(declared: ValueInfoProto) -> ValueType | None:
    """What a runtime enforces of a model's input: its type, rank and numbers. Axes of one name may yet differ."""
    known = read_type(declared.type)
    # onnxruntime checks no shape inside a container, and takes any tensor for a scalar.
    if not isinstance(known, TensorType) or not known.dims:
        return without_shape(known)
    return known.with_shape(dim if isinstance(dim, int) else fresh() for dim in known.dims)


def declared_kind(declared: ValueInfoProto) -> ValueType | None:
    """What a runtime enforces of any other declaration: its type, without the shape."""
    return without_shape(read_type(declared.type))


def allows_zero(step: PlannedNode) -> bool:
    """Whether a 0 in a reshaping node's target is a size, and copies none."""
    return any(attribute.name == "allowzero" and attribute.i for attribute in step.node.attribute)


class ProvenTypes:
    """Infers nodes under one set of opsets."""

    def __init__(self, opsets: dict[str, int]) -> None:
        self._inference = Inference(opsets)
        self._cache: dict[Hashable, Types] = {}
        self._stand_ins: dict[tuple[Dim, Dim], Dim] = {}

    def outputs(self, step: PlannedNode, operation: Hashable) -> Types | None:
        """The types of a node's outputs; None if the node is faulty. `operation` keys the cache."""
        inputs = [value.type if value else None for value in step.inputs]
        key = operation, tuple(inputs)
        if (types := self._cache.get(key)) is not None:
            return types
        if step.operator and step.operator.simplify == "reshape":
            match inputs:
                case [data, TensorType(dims=(int(length),)) as target] if target.contents or 0 < length <= MAX_RANK:
                    dims = data.dims if isinstance(data, TensorType) else None
                    elements = without_quotients(target.contents or (None,) * length)
                    sizes = self._exact_target(dims, elements, allows_zero(step))
                    inputs = [data, target._replace(contents=sizes)]
        names = step.node.input[:]
        given = {name: value for name, value in zip(names, inputs, strict=True) if name}
        self._inference.problems.clear()
        types = self._inference.run_node(step.node, given)
        if self._inference.problems:
            return None
        if fresh_names_of(types) <= fresh_names_of(key[1]):
            self._cache[key] = types
        return types

    def _exact_target(self, dims: Shape | None, target: Sequence[Element], allow_zero: bool) -> tuple[Element, ...]:
        """Inference takes a computed size at its word. Here one that may be 0 or -1 is replaced by what it comes to."""
        sizes: list[Element] = []
        doubtful = []
        for axis, size in enumerate(target):
            copied = fresh() if dims is None else dims[axis] if axis < len(dims) else 0
            if isinstance(size, int | float):
                sizes.append(size)
            elif size is None or not (-1 in target or size in (dims or ()) or at_least(size, 0)):
                doubtful.append(axis)
                sizes.append(fresh())
            elif allow_zero or is_zero_only_with(size, copied):
                sizes.append(size)
            else:
                doubtful.append(axis)
                sizes.append(self._stand_ins.setdefault((size, copied), fresh()))
        if len(doubtful) == 1 and dims is not None:
            others = sizes[: doubtful[0]] + sizes[doubtful[0] + 1 :]
            if all(isinstance(size, int | Expr) and at_least(size, 1) for size in others):
                sizes[doubtful[0]] = -1
        return tuple(sizes)
