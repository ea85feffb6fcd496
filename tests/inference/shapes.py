"""Models from text, what inference says of them, and whether that holds of real arrays."""

import re

from onnxsmith import TensorProto, parser, shape_inference

STRICT = {"check_type": True, "strict_mode": True, "data_prop": True}


def parse(text, opset=21, ir_version=10):
    return parser.parse_model(
        f'<ir_version: {ir_version}, opset_import: ["" : {opset}, "local" : 1, "ruled" : 1]> {text}'
    )


def dims_of(tensor_type):
    if not tensor_type.HasField("shape"):
        return None
    return [dim.dim_value if dim.HasField("dim_value") else dim.dim_param or "?" for dim in tensor_type.shape.dim]


def spell(proto):
    """A type in the text syntax: `float[]` has no rank, and `float` is a scalar."""
    kind = proto.WhichOneof("value")
    if kind in ("sequence_type", "optional_type"):
        return f"{'seq' if kind == 'sequence_type' else 'optional'}({spell(getattr(proto, kind).elem_type)})"
    if kind is None:
        return None
    dims = dims_of(getattr(proto, kind))
    dtype = TensorProto.DataType.Name(getattr(proto, kind).elem_type).lower()
    return dtype if dims == [] else f"{dtype}[{','.join(map(str, dims or ()))}]"


def types_in(graph):
    return {info.name: spell(info.type) for info in (*graph.input, *graph.value_info, *graph.output)}


def infer(text, opset=21, **options):
    """The types of a model's values, which a second inference must leave as they are."""
    options = options or STRICT
    model = shape_inference.infer_shapes(parse(text, opset), **options)
    assert shape_inference.infer_shapes(model, **options) == model
    return types_in(model.graph)


def assert_true_of(inferred, arrays):
    """Every dimension holds of `arrays`. A name takes its size from the first dimension that is just that name."""
    infos = [info for info in (*inferred.input, *inferred.value_info, *inferred.output) if info.name in arrays]
    pairs = []
    for info in infos:
        dims, shape = dims_of(info.type.tensor_type), arrays[info.name].shape
        if dims is not None:
            assert len(dims) == len(shape), (info.name, dims, shape)
            pairs += [(info.name, str(dim), size) for dim, size in zip(dims, shape, strict=True)]
    sizes = {dim: size for _, dim, size in reversed(pairs) if dim.isidentifier()}
    for name, dim, size in pairs:
        assert eval(dim, {}, sizes) == size, (name, dim, size, sizes)


def is_named(dims, names):
    """Whether a shape is made of numbers and `names` alone."""
    return dims is not None and set(re.findall(r"[A-Za-z_?]\w*", " ".join(map(str, dims)))) <= {*names, "min", "max"}
