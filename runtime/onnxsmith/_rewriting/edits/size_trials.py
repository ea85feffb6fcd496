"""Whether a model's nodes can take new sizes, found by inferring it with them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.order import node_label
from onnxsmith._core.walk import inner_tensor_type, names_of
from onnxsmith._inference.dims import contradict, product
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.values import Shape, TensorType
from onnxsmith._rewriting.analysis import Analysis
from onnxsmith._schemas import registry
from onnxsmith_generated.messages import ModelProto, TensorShapeProto


class Axis(NamedTuple):
    """An axis of an input, and what it changes from and to."""

    input: str
    number: int
    entry: TensorShapeProto.Dimension
    old: int | str | None
    new: int | str


def set_size(entry: TensorShapeProto.Dimension, size: int | str) -> None:
    """Declare a number or a name."""
    setattr(entry, "dim_param" if isinstance(size, str) else "dim_value", size)


class Trial:
    """The inference of a model with the sizes that its inputs declare now."""

    def __init__(self, model: ModelProto) -> None:
        opsets, inputs = opset_versions(model.opset_import), set(names_of(model.graph.input))
        analysis = Analysis(model)
        graphs = analysis.of_model()
        self._problems = {
            str(problem.place): problem.message
            for problem in reversed(analysis.problems)
            if problem.kind == "shape" or (problem.kind == "declaration" and problem.subject in inputs)
        }
        shapes = {
            name: value.dims
            for _, types in graphs
            for name, value in types.items()
            if isinstance(value, TensorType) and value.dims is not None
        }
        self._reshapes: dict[str, tuple[Shape, Shape]] = {}
        for graph, _ in reversed(graphs):
            for node in graph.node:
                schema = registry.find(node.op_type, opsets.get(node.domain, 0), short_domain(node.domain))
                ends = [*node.input[:1], *node.output[:1]]
                if schema and schema.record.simplify == "reshape" and sum(name in shapes for name in ends) == 2:
                    self._reshapes[node_label(node)] = shapes[ends[0]], shapes[ends[1]]

    def misfits(self, original: Trial) -> Iterator[str]:
        """Yield what goes wrong here, and did not with the original sizes."""
        for label, (data, result) in self._reshapes.items():
            if label in original._reshapes and _holds_old_size(data, result, *original._reshapes[label]):
                yield f"{label} still makes {list(result)} of {list(data)}"
        for place, message in reversed(self._problems.items()):
            if place not in original._problems:
                yield f"{place}: {message}"


def _holds_old_size(data: Shape, result: Shape, old_data: Shape, old_result: Shape) -> bool:
    """Whether a target has an old size in it. Beside a -1 the node would still run, and mix up the axes."""
    if contradict(product(data), product(result)):
        return not contradict(product(old_data), product(old_result))
    moves = list(zip(old_result, result, strict=False))
    return any(
        isinstance(old, int) and isinstance(new, int) and old != new and move == (old, old) and (old, new) not in moves
        for old, new, move in zip(old_data, data, moves, strict=False)
    )


def require_fit(model: ModelProto, changes: Sequence[Axis], original: Trial) -> None:
    """Raise if a node refuses the sizes that the inputs now declare, or a freed one can only be what it was."""
    if changes and (misfit := next(Trial(model).misfits(original), None)):
        raise ValueError(f"the new sizes do not fit the graph: {misfit}")
    freed = {axis.new: axis for axis in changes if isinstance(axis.old, int) and isinstance(axis.new, str)}
    olds = {name: axis.old for name, axis in freed.items() if isinstance(axis.old, int)}
    # Sizes that must be equal can change only together, and others may each have limits of their own.
    if not olds or not (misfit := _misfit_of_other_sizes(model, olds, list(olds), original)):
        return
    for name, axis in freed.items():
        if len(olds) == 1 or _misfit_of_other_sizes(model, olds, [name], original):
            raise ValueError(f"axis {axis.number} of {axis.input!r} cannot be freed from {axis.old}: {misfit}")


def _misfit_of_other_sizes(model: ModelProto, olds: dict[str, int], varied: list[str], original: Trial) -> str | None:
    """What goes wrong if these names stand for other sizes than before; None if some other size will do."""
    shapes = [tensor.shape for value in model.graph.input if (tensor := inner_tensor_type(value.type))]
    entries = [(entry, entry.dim_param) for shape in shapes for entry in shape.dim if entry.dim_param in olds]
    misfits = []
    for others in zip(*(_other_sizes(olds[name]) for name in varied), strict=True):
        sizes = olds | dict(zip(varied, others, strict=True))
        for entry, name in entries:
            entry.dim_value = sizes[name]
        misfits.append(next(Trial(model).misfits(original), None))
        for entry, name in entries:
            entry.dim_param = name
        if misfits[-1] is None:
            return None
    return misfits[0]


def _other_sizes(old: int) -> list[int]:
    """A multiple divides as the old size did, and a smaller one fits the same tables. 1 would broadcast."""
    return [size if 1 < size < 2**63 else 3 if old == 2 else 2 for size in (2 * old, old // 2, old + 1, old - 1)]
