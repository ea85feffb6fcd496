"""Models of one node, what inference says of them, and what onnxruntime does with them.

An input is None (left out), a type in the text syntax such as "float[N,3]" (a graph input), or numbers (a constant).
"""

import re

import numpy as np
import onnx
from onnx import helper, numpy_helper

from onnxsmith import shape_inference
from support.runtime import runtime_outputs

ML, MICROSOFT = "ai.onnx.ml", "com.microsoft"
DEFAULT_OPSETS = {"": 23, ML: 3}


def floats(*values):
    return np.array(values, np.float32)


def typed(dims, dtype="float"):
    return f"{dtype}[{','.join(map(str, dims))}]" if len(dims) else dtype


def constant(value):
    array = np.asarray(value)
    return array.astype(np.float32) if array.dtype == np.float64 and not isinstance(value, np.ndarray) else array


def one_node(op_type, inputs, attributes=None, *, outputs=1, opset=None, domain=""):
    """The outputs are called y0, y1 and so on, and have no type."""
    while inputs and inputs[-1] is None:
        inputs = inputs[:-1]
    names = ["" if value is None else f"x{index}" for index, value in enumerate(inputs)]
    declared = ", ".join(f"{value} {name}" for name, value in zip(names, inputs, strict=True) if isinstance(value, str))
    graph = onnx.parser.parse_graph(f"single ({declared}) => () {{}}")
    for name, value in zip(names, inputs, strict=True):
        if name and not isinstance(value, str):
            graph.initializer.append(numpy_helper.from_array(constant(value), name))
    results = [f"y{index}" for index in range(outputs)]
    graph.node.append(helper.make_node(op_type, names, results, domain=domain, **attributes or {}))
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in results)
    opsets = {"": DEFAULT_OPSETS[""], domain: opset or DEFAULT_OPSETS.get(domain, 1)}
    return helper.make_model(
        graph, opset_imports=[helper.make_opsetid(*item) for item in opsets.items()], ir_version=11
    )


def infer(model):
    """The types of the graph's outputs. Raises on whatever the rules refuse."""
    inferred = shape_inference.infer_shapes(model, check_type=True, strict_mode=True, data_prop=True)
    return [output.type for output in inferred.graph.output]


def dims_of(tensor_type):
    """Each dimension as a number, as text, or as None where it depends on something that has no name."""
    if not tensor_type.HasField("shape"):
        return None
    return [
        dim.dim_value if dim.HasField("dim_value") else None if re.search("^$|unk__", dim.dim_param) else dim.dim_param
        for dim in tensor_type.shape.dim
    ]


def spell(value_type):
    """A type as the text syntax has it, with `?` for what is unknown."""
    match value_type.WhichOneof("value"):
        case "tensor_type":
            dims, dtype = dims_of(value_type.tensor_type), _dtype_text(value_type.tensor_type.elem_type)
            return f"{dtype}[]" if dims is None else typed(["?" if dim is None else dim for dim in dims], dtype)
        case "sequence_type":
            return f"seq({spell(value_type.sequence_type.elem_type)})"
        case "optional_type":
            return f"optional({spell(value_type.optional_type.elem_type)})"
        case "map_type":
            return f"map({_dtype_text(value_type.map_type.key_type)}, {spell(value_type.map_type.value_type)})"
    return "?"


def _dtype_text(code):
    return onnx.TensorProto.DataType.Name(code).lower() if code else "?"


def run(model, feeds=None):
    """onnxruntime's outputs. Inputs not in `feeds` are zeros; their shapes are hidden so that only kernels decide."""
    hidden = onnx.ModelProto.FromString(model.SerializeToString())
    zeros = {}
    for value in hidden.graph.input:
        declared = value.type.tensor_type
        if value.name not in (feeds or {}):
            dtype = helper.tensor_dtype_to_np_dtype(declared.elem_type)
            zeros[value.name] = np.full(dims_of(declared), "" if dtype.kind == "O" else 0, dtype)
            declared.ClearField("shape")
    return runtime_outputs(hidden, {**zeros, **(feeds or {})}, optimize="none")


def named_dims(model):
    """A copy in which each input dimension has a name of its own, and the size of each name."""
    copy, sizes = onnx.ModelProto.FromString(model.SerializeToString()), {}
    for value in copy.graph.input:
        for dim in value.type.tensor_type.shape.dim:
            name = f"d{len(sizes)}"
            sizes[name], dim.dim_param = dim.dim_value, name
    return copy, sizes


def evaluated(value_type, sizes):
    """The dimensions as numbers; None for a bare name that has no size."""

    def number(text):
        return sizes.get(text) if text.isidentifier() else eval(text, {}, sizes)

    dims = dims_of(value_type.tensor_type)
    return dims and [number(dim) if isinstance(dim, str) else dim for dim in dims]


def assert_fits(value_type, array, sizes=None, *, exact=False):
    """The type holds of the array. If `exact`, it leaves nothing open."""
    dims = evaluated(value_type, sizes or {})
    assert value_type.tensor_type.elem_type == helper.np_dtype_to_tensor_dtype(array.dtype)
    if exact:
        assert dims == list(array.shape)
    elif dims is not None:
        assert len(dims) == array.ndim
        assert [size if dim is None else dim for dim, size in zip(dims, array.shape, strict=True)] == list(array.shape)


def assert_as_onnxruntime(model, *, exact=True, exact_when_named=True):
    """Inference gives the shapes that onnxruntime computes, from the inputs' sizes and from names for them."""
    arrays = run(model)
    named, sizes = named_dims(model)
    for array, concrete, symbolic in zip(arrays, infer(model), infer(named), strict=True):
        assert_fits(concrete, array, exact=exact)
        assert_fits(symbolic, array, sizes, exact=exact and exact_when_named)
