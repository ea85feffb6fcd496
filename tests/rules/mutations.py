"""Small random changes that make a valid node odd or wrong."""

import onnx
from onnx import AttributeProto, numpy_helper

ODD_NUMBERS = [-2, -1, 0, 1, 2, 3, 5]


def mutated(model, rng):
    """A copy with one input's shape, one constant or one attribute changed."""
    copy = onnx.ModelProto.FromString(model.SerializeToString())
    graph = copy.graph
    shaped = [value.type.tensor_type for value in graph.input if value.type.HasField("tensor_type")]
    changes = [
        *((_change_shape, item) for item in shaped),
        *((_change_constant, item) for item in graph.initializer),
        *((_change_attribute, item) for item in graph.node[0].attribute),
    ]
    if changes:
        change, item = rng.choice(changes)
        change(item, rng)
    return copy


def _change_shape(tensor_type, rng):
    dims = tensor_type.shape.dim
    step = rng.randrange(4)
    if step == 0 or not dims:
        dims.insert(rng.randint(0, len(dims)), onnx.TensorShapeProto.Dimension(dim_value=rng.randint(1, 2)))
    elif step == 1:
        del dims[rng.randrange(len(dims))]
    else:
        rng.choice(dims).dim_value = abs(rng.choice(ODD_NUMBERS))


def _change_constant(tensor, rng):
    array = numpy_helper.to_array(tensor).copy()
    if array.size and rng.random() < 0.5:
        array.flat[rng.randrange(array.size)] = rng.choice(
            [n for n in ODD_NUMBERS if n >= 0 or array.dtype.kind != "u"]
        )
    else:
        array = rng.choice([array[None], array.ravel()[1:], array.ravel()[:0], array.ravel().repeat(2)])
    tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))


def _change_attribute(attribute, rng):
    if attribute.type == AttributeProto.INT:
        attribute.i = rng.choice(ODD_NUMBERS)
    elif attribute.type == AttributeProto.STRING:
        attribute.s = attribute.s[1:]
    elif attribute.type == AttributeProto.INTS and attribute.ints and rng.random() < 0.5:
        attribute.ints[rng.randrange(len(attribute.ints))] = rng.choice(ODD_NUMBERS)
    else:
        for values in (attribute.ints, attribute.floats, attribute.strings):
            del values[rng.randint(0, 1) :]
