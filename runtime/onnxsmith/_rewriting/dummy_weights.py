"""Replacing large constants by nodes that make dummy values of the same type and shape."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any, TypeVar, cast

import numpy as np

from onnxsmith._core.messages import append_copies, copy_of, is_message
from onnxsmith._core.opset_imports import imported_versions, short_domain
from onnxsmith._core.type_text import dtype_text
from onnxsmith._core.walk import nested_graphs, refuse_too_deep, top_graphs
from onnxsmith._helper.arrays import from_array
from onnxsmith._helper.graphs import make_node
from onnxsmith._rewriting.copies import copy_of_model
from onnxsmith._rewriting.edits.models import AnyBody, is_graph, keep_only, own_names, training_names
from onnxsmith._rewriting.renaming import FreshNames
from onnxsmith._schemas import registry
from onnxsmith._tensors.dtypes import numpy_dtype
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto, NodeProto, TensorProto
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
    refuse_too_deep((source.graph if kind is ModelProto else source).node)
    result: Any = copy_of_model(source) if kind is ModelProto else copy_of(source, kind)
    kept: set[str] = set()
    scopes: list[tuple[Sequence[AnyBody], Any]] = [([result], getattr(result, "opset_import", ()))]
    if kind is ModelProto:
        scopes = [(top_graphs(result), result.opset_import), *(([f], f.opset_import) for f in result.functions)]
        ir_version, kept = result.ir_version, training_names(result)
    for roots, imports in scopes:
        bodies: list[AnyBody] = list(roots)
        bodies += [graph for root in bodies for graph in nested_graphs(root)]
        opset = imported_versions(imports).get("", DOMAINS[""].latest if kind is GraphProto else 0)
        names = FreshNames(set().union(*map(own_names, bodies)))
        dummies = _Dummies(opset, names, threshold, None if use_range else value_constant_of_shape)
        for body in bodies:
            # Up to IR 3, a new initializer would have to be an input too.
            dummies.replace_in(body, kept, takes_initializers=(ir_version or 4) > 3)
    return cast(_Proto, result)


def _int64s(values: Any, name: str) -> TensorProto:
    return from_array(np.array(values, np.int64), name)


class _Dummies:
    """The replacements in the bodies that share an opset. `fill` is None for rising values."""

    def __init__(self, opset: int, names: FreshNames, threshold: int, fill: float | None) -> None:
        self._opset = opset
        self._names = names
        self._threshold = threshold
        self._fill = fill

    def replace_in(self, body: AnyBody, kept: set[str], *, takes_initializers: bool) -> None:
        """Replace the constants of one body."""
        order = []
        if is_graph(body):
            large = [t for t in body.initializer if t.name not in kept and self._replaces(t.data_type, t.dims)]
            for tensor in large:
                shape = _int64s(tensor.dims[:], self._names.like(f"{tensor.name}__SHAPE"))
                if takes_initializers:
                    append_copies(body.initializer, [shape])
                else:
                    order.append(_add(body, "Constant", [], shape.name, value=shape))
                order += self._values(body, shape.name, tensor.name, tensor.data_type)
            gone = {tensor.name for tensor in large}
            for field in (body.initializer, body.input):
                keep_only(field, [entry for entry in field if entry.name not in gone])
        for node in body.node[: len(body.node) - len(order)]:
            order += self._replacement(body, node) or [node]
        keep_only(body.node, order)

    def _replacement(self, body: AnyBody, node: NodeProto) -> list[NodeProto]:
        """The nodes that stand for `node`, added to the body; none if it stays."""
        schema = registry.find(node.op_type, self._opset, short_domain(node.domain))
        if schema is None or len(node.output) != 1 or any(attribute.ref_attr_name for attribute in node.attribute):
            return []
        output, nodes = node.output[0], []
        if schema is registry.find(_FILL, self._opset, "") and node.input:
            dtype = node.attribute[0].t.data_type if node.attribute else TensorProto.FLOAT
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
        if nodes and node.name:
            nodes[-1].name = node.name
        return nodes

    def _replaces(self, dtype: int, dims: Sequence[int]) -> bool:
        if prod(dims) <= self._threshold:
            return False
        record = self._record(_FILL)
        return f"tensor({dtype_text(dtype)})" in record.types[record.outputs[0].type]

    def _record(self, op_type: str) -> Any:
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
        keeps_zeros = {"allowzero": 1} if "allowzero" in self._record("Reshape").attributes else {}
        return [*nodes, _add(body, "Reshape", [flat, shape], output, **keeps_zeros)]


def _add(body: AnyBody, op_type: str, inputs: Sequence[str], output: str, **attributes: Any) -> NodeProto:
    append_copies(body.node, [make_node(op_type, inputs, [output], **attributes)])
    return body.node[-1]
