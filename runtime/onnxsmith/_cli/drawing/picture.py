"""What a drawing shows. Each value is a box too, between its producer and its readers, so labels never overlap."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from onnxsmith._cli.terminal import UsageError
from onnxsmith._cli.wording import shortened, tensor_text, value_text
from onnxsmith._core.errors import did_you_mean, printable
from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.type_text import shaped_text, type_text
from onnxsmith._core.walk import captured_names, graphs_within, subgraphs
from onnxsmith._helper.arrays import to_array
from onnxsmith._helper.attributes import get_attribute_value
from onnxsmith._schemas import registry
from onnxsmith_generated.messages import AttributeProto, GraphProto, NodeProto, TensorProto

_LONGEST_LINE = 64
_MOST_LINES = 8
_FEW_VALUES = 4


Kind = Literal["node", "focus", "port", "cut", "value"]
"""A port is an input or output of the graph; a cut leads to a part that is not shown, or to nothing."""


class Box(NamedTuple):
    kind: Kind
    lines: list[str]
    tooltip: str


class Picture(NamedTuple):
    title: str
    boxes: list[Box]
    edges: list[tuple[int, int]]


def picture_of(graph: GraphProto, around: str | None, radius: int) -> Picture:
    """The whole graph, or the nodes within `radius` edges of the node or value called `around`."""
    flow = _Flow(graph)
    focus = [] if around is None else flow.find(around)
    shown = set(flow.reads) if around is None else flow.near(focus, radius)
    nodes = {index: position for position, index in enumerate(sorted(shown))}
    boxes = [flow.node_box(index, focused=index in focus) for index in nodes]
    edges = []
    names = [name for index in nodes for name in (*flow.reads[index], *flow.nodes[index].output) if name]
    for name in dict.fromkeys(names + (flow.ports if around is None else [])):
        producer, readers = flow.producers.get(name), flow.readers[name]
        edges += [(nodes[producer], len(boxes))] if producer in nodes else []
        edges += [(len(boxes), nodes[reader]) for reader in readers if reader in nodes]
        is_cut = producer not in nodes or any(reader not in nodes for reader in readers)
        declared = flow.types.get(name, "?")
        if name in flow.port_names or is_cut or not readers:
            boxes.append(_box("port" if name in flow.port_names else "cut", [name, declared]))
        else:
            boxes.append(_box("value", [declared])._replace(tooltip=printable(f"{name}: {declared}")))
    return Picture(printable(graph.name), boxes, edges)


def box_counts(graph: GraphProto) -> Iterator[int]:
    """Growing lower bounds on the boxes in a picture of the whole graph, from one quick look at each node."""
    count, values = 0, set[str]()
    for node in graph.node:
        if not _is_constant(node):
            count += 1
            values.update(filter(None, node.output[:]))
            yield count + len(values)


def _is_constant(node: NodeProto) -> bool:
    if node.input or not (node.attribute and node.output):
        return False
    return any(
        schema.record.simplify == "constant" for schema in registry.history(node.op_type, short_domain(node.domain))
    )


def _box(kind: Kind, lines: list[str]) -> Box:
    lines = [printable(line) for line in lines if line] or ["?"]
    shown = lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "..."]
    return Box(kind, [shortened(line, _LONGEST_LINE) for line in shown], "\n".join(lines))


def _tensor_text(tensor: TensorProto) -> str:
    is_small = len(tensor.dims) <= 1 and sum(tensor.dims) <= _FEW_VALUES
    if not is_small or tensor.data_location == TensorProto.EXTERNAL:
        return tensor_text(tensor)
    try:
        values = ", ".join(map(str, to_array(tensor).reshape(-1)))
    except ValueError:
        return tensor_text(tensor)
    return f"[{values}]" if tensor.dims else values


def _attribute_text(attribute: AttributeProto) -> str:
    if attribute.HasField("t"):
        return _tensor_text(attribute.t)
    return f"@{attribute.ref_attr_name}" if attribute.ref_attr_name else value_text(get_attribute_value(attribute))


def _inner_names(holder: NodeProto) -> list[str]:
    nodes = (node for graph in graphs_within(subgraphs(holder)) for node in graph.node)
    return [name for node in nodes for name in (node.name, *node.input, *node.output)]


class _Flow:
    """Who makes and who reads each value. Constants are listed inside their readers, not drawn."""

    def __init__(self, graph: GraphProto) -> None:
        self.nodes = list(graph.node)
        self.types = {value.name: type_text(value.type) for value in (*graph.value_info, *graph.input, *graph.output)}
        self.constants = {tensor.name: _tensor_text(tensor) for tensor in graph.initializer}
        self.constants |= {s.values.name: shaped_text(s.values.data_type, s.dims) for s in graph.sparse_initializer}
        outputs = dict.fromkeys(value.name for value in graph.output)
        self.ports = [value.name for value in graph.input if value.name not in self.constants] + list(outputs)
        self.port_names = set(self.ports)
        drawn = {}
        for index, node in enumerate(self.nodes):
            if _is_constant(node) and node.output[0] not in outputs:
                self.constants[node.output[0]] = _attribute_text(node.attribute[0])
            else:
                drawn[index] = node
        self.producers = {name: index for index, node in drawn.items() for name in node.output}
        self.reads = {index: list(dict.fromkeys(self._variables(node))) for index, node in drawn.items()}
        self.readers: defaultdict[str, list[int]] = defaultdict(list)
        for index, names in self.reads.items():
            for name in names:
                self.readers[name].append(index)

    def _variables(self, node: NodeProto) -> Iterator[str]:
        names = (*node.input, *sorted(captured_names(subgraphs(node)), key=str))
        return (name for name in names if name and name not in self.constants)

    def find(self, name: str) -> list[int]:
        """The nodes with this name; else the one that makes this value; else those that read it, or hold it."""
        # A Constant node is not drawn, so its name leads to its readers.
        values = {value for node in self.nodes if node.name == name for value in node.output} or {name}
        for names_of, wanted in (
            (lambda node: [node.name], {name}),
            (lambda node: node.output, {name}),
            (lambda node: node.input, values),
            (_inner_names, values),
        ):
            if found := [index for index in self.reads if name and not wanted.isdisjoint(names_of(self.nodes[index]))]:
                return found
        if name in self.port_names or not values.isdisjoint(self.constants):
            raise UsageError(f"no node reads {name!r}, so there is nothing around it.")
        known = [printable(other) for other in (*(node.name for node in self.nodes), *self.readers, *self.producers)]
        raise UsageError(f"the graph has no node or value {name!r} to draw around.{did_you_mean(name, known)}")

    def near(self, focus: list[int], radius: int) -> set[int]:
        """What feeds `focus`, and what it feeds, up to `radius` edges away."""
        above, below = set(focus), set(focus)
        upper, lower = above.copy(), below.copy()
        for _ in range(min(radius, len(self.nodes))):
            upper = {self.producers[name] for i in upper for name in self.reads[i] if name in self.producers} - above
            lower = {reader for i in lower for name in self.nodes[i].output for reader in self.readers[name]} - below
            above |= upper
            below |= lower
        return above | below

    def node_box(self, index: int, *, focused: bool) -> Box:
        node = self.nodes[index]
        constants = [
            f"input {i}: {self.constants[name]}" for i, name in enumerate(node.input) if name in self.constants
        ]
        attributes = [f"{attribute.name} = {_attribute_text(attribute)}" for attribute in node.attribute]
        title = f"{node.domain}.{node.op_type}".strip(".")
        return _box("focus" if focused else "node", [title, node.name, *constants, *attributes])
