"""onnx's operator test models, made again through the builders."""

import inspect

import onnx
import pytest

from onnxsmith import BuildError, GraphBuilder, checker
from onnxsmith_generated import opsets
from support import operator_cases

CLASSES = {(each._domain, each._version): each for each in (getattr(opsets, name) for name in opsets.__all__)}


class Replay:
    """Calls the builder that a user would call, for each node of a model."""

    def __init__(self, model):
        self.g = g = GraphBuilder(model.graph.name)
        self.versions = {opset.domain: opset.version for opset in model.opset_import}
        self.opsets = {domain: CLASSES[domain, version](g) for domain, version in self.versions.items()}
        values = {info.name: g.input(info.name, info.type) for info in model.graph.input}
        for info, value in zip(model.graph.output, self.graph(model.graph, values), strict=True):
            g.output(value, info.name, dtype=info.type)

    def graph(self, graph, values):
        values = {"": None, **values}
        for tensor in graph.initializer:
            values.setdefault(tensor.name, self.g.constant(onnx.numpy_helper.to_array(tensor)))
        for node in graph.node:
            values.update(zip(filter(None, node.output), self.node(node, values), strict=True))
        return [values[info.name] for info in graph.output]

    def node(self, node, values):
        method = getattr(self.opsets[node.domain], node.op_type)
        keywords = {attribute.name: self.attribute(attribute, values) for attribute in node.attribute}
        outputs = onnx.defs.get_schema(node.op_type, self.versions[node.domain], node.domain).outputs
        if "outputs" in inspect.signature(method).parameters:
            named = [output.name for output, name in zip(outputs, node.output, strict=False) if name]
            keywords["outputs"] = len(node.output) if all(node.output) else named
        made = method(*(values[name] for name in node.input), **keywords)
        return made if isinstance(made, tuple) else [made]

    def attribute(self, attribute, values):
        if attribute.type != attribute.GRAPH:
            return onnx.helper.get_attribute_value(attribute)
        names = [info.name for info in attribute.g.input]
        return lambda *inputs: self.graph(attribute.g, {**values, **dict(zip(names, inputs, strict=True))})


def nodes_of(graph, numbers):
    """The nodes, with each value called after the place that defines it."""
    numbers = {**numbers, "": None}
    for tensor in graph.initializer:
        array = onnx.numpy_helper.to_array(tensor)
        numbers[tensor.name] = (tensor.data_type, array.shape, array.tobytes())
    place = len(list(filter(lambda number: isinstance(number, str), numbers.values())))
    numbers.update((info.name, f"{place}: input {index}") for index, info in enumerate(graph.input))
    nodes = []
    for position, node in enumerate(graph.node):
        attributes = {
            each.name: nodes_of(each.g, numbers) if each.type == each.GRAPH else onnx.helper.get_attribute_value(each)
            for each in node.attribute
        }
        numbers.update((name, f"{place}: node {position}.{index}") for index, name in enumerate(node.output) if name)
        wires = ([numbers[name] for name in names] for names in (node.input, node.output))
        nodes.append((node.domain, node.op_type, *map(without_trailing_gaps, wires), repr(sorted(attributes.items()))))
    return nodes, [numbers[info.name] for info in graph.output]


def without_trailing_gaps(values):
    while values and values[-1] is None:
        values.pop()
    return values


def rebuild_all(cases):
    problems = {}
    for case in cases:
        try:
            model = Replay(case.model).g.build()
        except BuildError as error:
            problems[case.name] = str(error)
            continue
        if nodes_of(onnx.load_from_string(model.SerializeToString()).graph, {}) != nodes_of(case.model.graph, {}):
            problems[case.name] = "other nodes"
        checker.check_model(model, full_check=True)
    return problems


def test_the_cases_of_one_operator_are_rebuilt_to_equal_nodes():
    cases = [case for case in operator_cases() if "_expanded" not in case.name]
    assert len(cases) > 1400
    assert rebuild_all(cases) == {}


@pytest.mark.heavy
def test_the_expanded_cases_are_rebuilt_to_equal_nodes():
    cases = [case for case in operator_cases() if "_expanded" in case.name]
    assert len(cases) > 400
    assert rebuild_all(cases) == {}
