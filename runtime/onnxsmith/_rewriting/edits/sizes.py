"""Pinning, naming and freeing the sizes of a model's inputs."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, TypeAlias

from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.order import topological_order
from onnxsmith._core.walk import captured_names, graphs_within, inner_tensor_type, names_of, subgraphs
from onnxsmith._rewriting.arguments import require_text
from onnxsmith._rewriting.edits.declarations import SavedDeclarations, infer
from onnxsmith._rewriting.edits.editable import Model, message_of
from onnxsmith._rewriting.edits.size_trials import Axis, Trial, require_fit, set_size
from onnxsmith._rewriting.models import all_bodies, is_graph
from onnxsmith_generated.messages import GraphProto, ModelProto, TensorShapeProto, ValueInfoProto

Size: TypeAlias = int | str
InputAxis: TypeAlias = tuple[str, int]


def set_dims(model: Model, sizes: Mapping[Any, Size]) -> None:
    """Pin, rename or free dimensions, and infer the shapes again.

    Args:
        model: The model to change.
        sizes: A number or a name for each key. A key is the name of a dimension, or an input's name and one of its
            axes: `{"batch": 1, ("x", 2): "height"}`.

    Raises:
        ValueError: A key is unknown, or some node cannot take the new size. The message names that node.
    """
    message = message_of(model)
    if not isinstance(sizes, Mapping):
        raise TypeError(f"expected a mapping from dimensions to sizes, got {type(sizes).__name__}")
    by_name = {key: checked_size(size) for key, size in sizes.items() if isinstance(key, str)}
    inputs = {value.name: value for value in message.graph.input}
    by_axis = {_input_axis(inputs, key): checked_size(size) for key, size in sizes.items() if not isinstance(key, str)}
    _require_known(message, by_name)
    before = SavedDeclarations(message)
    try:
        _set(message, by_name, by_axis)
    except BaseException:
        before.restore()
        raise


def _set(model: ModelProto, by_name: Mapping[str, Size], by_axis: Mapping[InputAxis, Size]) -> None:
    changes = []
    for value in model.graph.input:
        for number, entry in enumerate(_entries([value])):
            old = entry.dim_param or (entry.dim_value if entry.HasField("dim_value") and entry.dim_value >= 0 else None)
            new = by_axis.get((value.name, number), by_name.get(entry.dim_param, old))
            if new is not None and new != old:
                changes.append(Axis(value.name, number, entry, old, new))
    clear_stale(model.graph, [axis for axis in changes if (axis.input, axis.number) in by_axis])
    mentions = _mentioning(by_name)
    for entry in _entries(_derived(model)) if by_name else ():
        if entry.dim_param in by_name:
            set_size(entry, by_name[entry.dim_param])
        elif mentions(entry.dim_param):
            entry.ClearField("value")
    original = Trial(model)
    for axis in changes:
        set_size(axis.entry, axis.new)
    require_fit(model, changes, original)
    infer(model)


def checked_size(size: Any) -> Size:
    """Return a caller's size as a name or a plain number."""
    if isinstance(size, str) and size:
        require_text([size])
        return size
    if isinstance(size, bool) or not hasattr(size, "__index__") or not 0 <= size < 2**63:
        raise ValueError(f"a size must be a name or a number from 0 up, not {size!r}")
    return operator.index(size)


def _input_axis(inputs: Mapping[str, ValueInfoProto], key: object) -> InputAxis:
    """An input's name, and an axis counted from the front."""
    match key:
        case (str(name), int(axis)):
            if name not in inputs:
                raise ValueError(f"the model has no input {name!r}.{did_you_mean(name, map(str, inputs))}")
            rank = len(_entries([inputs[name]]))
            if not -rank <= axis < rank:
                raise ValueError(f"input {name!r} declares {rank} axes, so it has no axis {axis}")
            return name, axis % rank
    raise TypeError(f"a key must be a dimension's name, or an input's name and an axis, not {key!r}")


def _require_known(model: ModelProto, by_name: Mapping[str, Size]) -> None:
    of_inputs = {entry.dim_param for entry in _entries(model.graph.input)} - {""}
    known = of_inputs | {entry.dim_param for entry in _entries(_derived(model))} - {""}
    for name, size in by_name.items():
        if name not in known:
            raise ValueError(f"the model has no dimension {name!r}.{did_you_mean(name, map(str, known))}")
        if name not in of_inputs and isinstance(size, int):
            raise ValueError(f"no input has the dimension {name!r}. The nodes decide its size, so it cannot be pinned.")


def _entries(values: Iterable[ValueInfoProto]) -> list[TensorShapeProto.Dimension]:
    return [entry for value in values if (tensor := inner_tensor_type(value.type)) for entry in tensor.shape.dim]


def _derived(model: ModelProto) -> Iterator[ValueInfoProto]:
    """All declarations but those of the model's inputs."""
    for position, body in enumerate(all_bodies(model)):
        yield from body.value_info
        if is_graph(body):
            yield from (*body.output, *(body.input if position else ()))


def _mentioning(names: Collection[str]) -> Callable[[str], bool]:
    """Tells whether a declared size is one of these names, or a formula in them."""
    others = [re.escape(name) for name in map(str, names) if not re.fullmatch(r"\w+", name)]
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(others)})(?!\w)")

    @cache
    def mentions(size: str) -> bool:
        text = str(size)
        return any(word in names for word in re.findall(r"\w+", text)) or bool(others and pattern.search(text))

    return mentions


def clear_stale(graph: GraphProto, changes: list[Axis]) -> None:
    """Open the declared sizes that may have come from these axes. Past an unknown node, inference cannot."""
    if not changes:
        return
    reached, nodes = {axis.input for axis in changes}, graph.node[:]
    stale: list[ValueInfoProto] = []
    for position in topological_order(nodes):
        node = nodes[position]
        if not reached.isdisjoint((*node.input, *captured_names(subgraphs(node)))):
            reached.update(filter(None, node.output))
            for inner in graphs_within(subgraphs(node)):
                stale += (*inner.input, *inner.output, *inner.value_info)
    values = [*graph.output, *graph.value_info]
    stale += (value for value, name in zip(values, names_of(values), strict=True) if name in reached)
    mentions = _mentioning({axis.old for axis in changes if isinstance(axis.old, str)})
    has_numbers = any(isinstance(axis.old, int) for axis in changes)
    for entry in _entries(stale):
        if (has_numbers and entry.HasField("dim_value")) or mentions(entry.dim_param):
            entry.ClearField("value")
