"""`onnxsmith info`."""

from __future__ import annotations

import math
from argparse import Namespace
from collections import Counter
from typing import Any

from onnxsmith._cli.terminal import FINE, Segment, show, show_json, show_table
from onnxsmith._cli.wording import counted, shortened, size_text
from onnxsmith._core.errors import printable
from onnxsmith._core.tensor_search import Trail, find_tensors, in_attribute
from onnxsmith._core.type_text import declared_dims, dtype_text, type_text
from onnxsmith._core.walk import Body, all_nodes, initializer_names
from onnxsmith._files.open_model import open_model
from onnxsmith._tensors.layout import byte_count, element_count
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import ModelProto, SparseTensorProto, TensorProto, ValueInfoProto
from onnxsmith_generated.versions import DOMAINS

_LARGEST_SHOWN = 10
_LONGEST_VALUE = 200

Facts = dict[str, Any]


def run(arguments: Namespace) -> int:
    with open_model(arguments.model) as model:
        facts = _facts(model.proto)
    if arguments.json:
        show_json(facts)
    else:
        _show(arguments.model, facts)
    return FINE


def _facts(model: ModelProto) -> Facts:
    graph = model.graph
    bodies: list[Body] = [graph, *model.functions]
    operators = Counter((node.domain, node.op_type) for body in bodies for node in all_nodes(body))
    weights: list[Facts] = []
    constants: list[Facts] = []
    for tensor, trail in find_tensors(model):
        if in_attribute(trail):
            node = next((holder for holder in reversed(trail) if hasattr(holder, "op_type")), None)
            constants.append(_tensor(tensor, trail, node.output[0] if node and node.output else tensor.name))
        else:
            weights.append(_tensor(tensor, trail, tensor.name))
    dtypes = sorted({tensor["dtype"] for tensor in weights})
    defaults = set(initializer_names(graph))
    return {
        "name": graph.name,
        "ir_version": model.ir_version,
        "producer": f"{model.producer_name} {model.producer_version}".strip(),
        "opsets": {str(opset.domain or DOMAINS[""].full_name): opset.version for opset in model.opset_import},
        "metadata": {str(entry.key): entry.value for entry in model.metadata_props},
        "inputs": [_value(value) for value in graph.input if value.name not in defaults],
        "outputs": [_value(value) for value in graph.output],
        "nodes": operators.total(),
        "functions": len(model.functions),
        "operators": {f"{domain}.{name}".lstrip("."): count for (domain, name), count in operators.most_common()},
        **_totals(weights),
        "dtypes": {dtype: _totals([tensor for tensor in weights if tensor["dtype"] == dtype]) for dtype in dtypes},
        "constants": _totals(constants),
        "largest_tensors": sorted(weights + constants, key=lambda tensor: -tensor["bytes"])[:_LARGEST_SHOWN],
    }


def _value(value: ValueInfoProto) -> Facts:
    return {"name": value.name, "type": type_text(value.type), "shape": declared_dims(value.type.tensor_type)}


def _tensor(tensor: TensorProto, trail: Trail, name: str) -> Facts:
    dims = tensor.dims[:]
    try:
        count = element_count(dims)
    except ValueError:  # `check` reports such dims
        count = 0
    element = ELEMENT_TYPES.get(tensor.data_type)
    size = byte_count(element, count) if element and element.bits else sum(map(len, tensor.string_data))
    if isinstance(sparse := trail[-1], SparseTensorProto) and tensor is sparse.indices:
        count = 0  # they take room, but are no parameters
    return {"name": name, "dtype": dtype_text(tensor.data_type), "shape": dims, "parameters": count, "bytes": size}


def _totals(tensors: list[Facts]) -> Facts:
    return {"tensors": len(tensors), **{key: sum(tensor[key] for tensor in tensors) for key in ("parameters", "bytes")}}


def _show(path: str, facts: Facts) -> None:
    opsets = [f"{domain} {version}" for domain, version in facts["opsets"].items()]
    producer = f", from {facts['producer']}" if facts["producer"] else ""
    show((path, "bold"))
    show("  graph ", (facts["name"], "cyan"), f", IR {facts['ir_version']}, opsets {', '.join(opsets)}{producer}")
    for title in ("inputs", "outputs"):
        show_table(title.capitalize(), [[(value["name"], "cyan"), value["type"]] for value in facts[title]])
    functions = f", {counted(facts['functions'], 'function')}" if facts["functions"] else ""
    show_table(f"Operators ({counted(facts['nodes'], 'node')}{functions})", _in_columns(facts["operators"]), (1, 3, 5))

    groups = facts["dtypes"] | ({"in attributes": facts["constants"]} if facts["constants"]["tensors"] else {})
    rows = [
        [name, counted(group["tensors"], "tensor"), counted(group["parameters"], "value"), size_text(group["bytes"])]
        for name, group in groups.items()
    ]
    show_table(f"Weights ({counted(facts['parameters'], 'parameter')}, {size_text(facts['bytes'])})", rows, (1, 2, 3))
    largest: list[list[Segment]] = [
        [size_text(t["bytes"]), f"{t['dtype']}{t['shape']}", (t["name"], "cyan")] for t in facts["largest_tensors"]
    ]
    show_table("Largest tensors", largest, (0,))
    show_table(
        "Metadata",
        [[(key, "cyan"), shortened(printable(value), _LONGEST_VALUE)] for key, value in facts["metadata"].items()],
    )


def _in_columns(counts: dict[str, int], columns: int = 3) -> list[list[str]]:
    """Names beside their counts, to be read down each column."""
    pairs = [(name, f"{count:,}   ") for name, count in counts.items()]
    height = math.ceil(len(pairs) / columns)
    pairs += [("", "")] * (height * columns - len(pairs))
    return [[cell for pair in pairs[row::height] for cell in pair] for row in range(height)]
