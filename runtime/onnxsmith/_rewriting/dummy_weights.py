"""Replacing large constants by nodes that make dummy values of the same type and shape."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from math import prod
from typing import Any, TypeVar, cast

import numpy as np

from onnxsmith._core.messages import adopt, append_copies, copy_of, is_message
from onnxsmith._core.opset_imports import imported_versions, short_domain
from onnxsmith._core.walk import names_of, nested_graphs, top_graphs
from onnxsmith._helper.arrays import from_array
from onnxsmith._helper.graphs import make_node
from onnxsmith._helper.opsets import make_opsetid
from onnxsmith._rewriting.constants import can_give
from onnxsmith._rewriting.models import AnyBody, all_bodies, is_graph, keep_only, own_names, training_names
from onnxsmith._rewriting.renaming import FreshNames
from onnxsmith._schemas import registry
from onnxsmith._tensors.dtypes import numpy_dtype
from onnxsmith_generated.ir_features import INITIALIZERS_WITHOUT_INPUTS
from onnxsmith_generated.messages import (
    FunctionProto,
    GraphProto,
    ModelProto,
    NodeProto,
    OperatorSetIdProto,
    TensorProto,
)
from onnxsmith_generated.records import Operator
from onnxsmith_generated.versions import DOMAINS

_Proto = TypeVar("_Proto", ModelProto, GraphProto, FunctionProto)
_FILL = "ConstantOfShape"


def replace_initializer_by_constant_of_shape(
    onx: _Proto,
    threshold: int = 128,
    ir_version: int | None = None,
    use_range: bool = False,
    value_constant_of_shape: float = 0.5,
) -> _Proto:
    """Return a copy whose large initializers and `Constant` nodes are `ConstantOfShape` nodes. Their values are lost.

    Sparse tensors, types that `ConstantOfShape` cannot make, and weights that training info uses stay as they are.

    Args:
        onx: A model, a graph or a function.
        threshold: A constant with more elements than this is replaced.
        ir_version: That of the model which a graph is for.
        use_range: Replace every `ConstantOfShape`, old or new, by values that rise evenly from 0 towards 1.
        value_constant_of_shape: Otherwise, the value of every `ConstantOfShape`, old or new.

    Raises:
        RuntimeError: The opset is too old to have the operators that are needed.
    """
    kind = next((kind for kind in (ModelProto, GraphProto, FunctionProto) if is_message(onx, kind)), None)
    if kind is None:
        raise TypeError(f"expected a model, a graph or a function, got {type(onx).__name__}")
    source: Any = onx
    # Both refuse the nesting that would overflow protobuf's stack in a copy.
    (all_bodies if kind is ModelProto else nested_graphs)(source)
    dummies_for = partial(_Dummies, threshold=threshold, fill=None if use_range else value_constant_of_shape)
    if kind is ModelProto:
        dummies = dummies_for(source.opset_import, source.ir_version, training_names(source))
        result: Any = adopt(_with(source, graph=dummies.without_data(source.graph)), ModelProto)
        dummies.replace_within(top_graphs(result))
        functions, ir_version = result.functions, result.ir_version
    elif kind is GraphProto:
        dummies = dummies_for([make_opsetid("", DOMAINS[""].latest)], ir_version)
        dummies.replace_within([result := adopt(dummies.without_data(source), GraphProto)])
        functions = []
    else:
        functions = [result := copy_of(source, FunctionProto)]
    for function in functions:
        dummies_for(function.opset_import, ir_version).replace_within([function])
    return cast(_Proto, result)


def _with(message: Any, **changes: Any) -> Any:
    """A copy with other values in some fields. Their old values are never copied."""
    return type(message)(**{field.name: value for field, value in message.ListFields()} | changes)


def _int64s(values: Any, name: str) -> TensorProto:
    return from_array(np.array(values, np.int64), name)


class _Dummies:
    """The replacements under one set of imports. `kept` names initializers; `fill` is None for rising values."""

    def __init__(
        self,
        imports: Iterable[OperatorSetIdProto],
        ir_version: int | None,
        kept: Collection[str] = (),
        *,
        threshold: int,
        fill: float | None,
    ) -> None:
        self._opset = imported_versions(imports).get("", 0)
        self._takes_initializers = not ir_version or ir_version >= INITIALIZERS_WITHOUT_INPUTS
        self._kept = kept
        self._threshold = threshold
        self._fill = fill
        self._names = FreshNames(())

    def without_data(self, graph: GraphProto) -> Any:
        """A copy of a graph in which the initializers that will be replaced have only a name, a type and dims."""
        initializers = [
            type(t)(name=t.name, data_type=t.data_type, dims=t.dims) if self._replaces_initializer(t) else t
            for t in graph.initializer
        ]
        return _with(graph, initializer=initializers)

    def replace_within(self, outermost: Sequence[AnyBody]) -> None:
        """Replace the constants of some bodies and of their subgraphs."""
        bodies: list[AnyBody] = [*outermost, *(graph for body in outermost for graph in nested_graphs(body))]
        self._names = FreshNames(set().union(*map(own_names, bodies)))
        for body in bodies:
            nodes = body.node[:]
            order = self._replace_initializers(body) if is_graph(body) else []
            counts = Counter(names_of(nodes))
            for node in nodes:
                replacement = self._replacement(body, node)
                if replacement and node.name and counts[node.name] == 1:  # runtimes let only constants share a name
                    replacement[-1].name = node.name
                order += replacement or [node]
            keep_only(body.node, order)

    def _replace_initializers(self, graph: GraphProto) -> list[NodeProto]:
        large, nodes = list(filter(self._replaces_initializer, graph.initializer)), []
        for tensor in large:
            shape = _int64s(tensor.dims[:], self._names.like(f"{tensor.name}__SHAPE"))
            if self._takes_initializers:
                append_copies(graph.initializer, [shape])
            else:
                nodes.append(_add(graph, "Constant", [], shape.name, value=shape))
            nodes += self._values(graph, shape.name, tensor.name, tensor.data_type)
        gone = set(names_of(large))
        for field in (graph.initializer, graph.input):
            keep_only(field, [entry for entry in field if entry.name not in gone])
        return nodes

    def _replaces_initializer(self, tensor: TensorProto) -> bool:
        return tensor.name not in self._kept and self._replaces(tensor.data_type, tensor.dims)

    def _replacement(self, body: AnyBody, node: NodeProto) -> list[NodeProto]:
        """The nodes that stand for `node`, added to the body; none if it stays."""
        schema = registry.find(node.op_type, self._opset, short_domain(node.domain))
        if schema is None or len(node.output) != 1 or any(attribute.ref_attr_name for attribute in node.attribute):
            return []
        output, nodes = node.output[0], []
        if schema is registry.find(_FILL, self._opset, "") and node.input:
            dtype = node.attribute[0].t.data_type if node.attribute else TensorProto.FLOAT
            if can_give(_FILL, self._opset, dtype):
                nodes = self._values(body, node.input[0], output, dtype)
        elif schema.record.simplify == "constant" and node.attribute:
            value = node.attribute[0]
            dtype, dims = value.t.data_type, value.t.dims[:]
            if value.floats or value.ints:
                dtype, dims = (
                    TensorProto.FLOAT if value.floats else TensorProto.INT64,
                    [len(value.floats or value.ints)],
                )
            if dtype and self._replaces(dtype, dims):
                shape = self._constant(body, dims, f"{output}__SHAPE")
                nodes = [shape, *self._values(body, shape.output[0], output, dtype)]
        return nodes

    def _replaces(self, dtype: int, dims: Sequence[int]) -> bool:
        return prod(dims) > self._threshold and can_give(self._record(_FILL).name, self._opset, dtype)

    def _record(self, op_type: str) -> Operator:
        schema = registry.find(op_type, self._opset, "")
        if schema is None:
            raise RuntimeError(f"the dummy values need {op_type}: {registry.explain_missing(op_type, self._opset, '')}")
        return schema.record

    def _constant(self, body: AnyBody, values: Any, wanted: str) -> NodeProto:
        name = self._names.like(wanted)
        return _add(body, "Constant", [], name, value=_int64s(values, name))

    def _values(self, body: AnyBody, shape: str, output: str, dtype: int) -> list[NodeProto]:
        """Add the nodes that make `output` in the shape that the value `shape` gives."""
        if self._fill is not None:
            value = from_array(np.array([self._fill]).astype(numpy_dtype(dtype)))
            return [_add(body, _FILL, [shape], output, value=value)]
        self._record("Range")
        nodes = [self._constant(body, 0, f"{output}__ZERO"), self._constant(body, 1, f"{output}__ONE")]
        zero, one = (node.output[0] for node in nodes)

        def step(op_type: str, *inputs: str, **attributes: Any) -> str:
            nodes.append(_add(body, op_type, inputs, self._names.like(f"{output}__{op_type}"), **attributes))
            return nodes[-1].output[0]

        # A narrow type could not count the elements.
        wide = TensorProto.DOUBLE if dtype == TensorProto.DOUBLE else TensorProto.FLOAT
        count = step("ReduceProd", shape, keepdims=0)
        flat = step("Div", step("Cast", step("Range", zero, count, one), to=wide), step("Cast", count, to=wide))
        if dtype != wide:
            flat = step("Cast", flat, to=dtype)
        keeps_zeros = {each.name: 1 for each in self._record("Reshape").attributes if each.name == "allowzero"}
        return [*nodes, _add(body, "Reshape", [flat, shape], output, **keeps_zeros)]


def _add(body: AnyBody, op_type: str, inputs: Sequence[str], output: str, **attributes: Any) -> NodeProto:
    append_copies(body.node, [make_node(op_type, inputs, [output], **attributes)])
    return body.node[-1]
