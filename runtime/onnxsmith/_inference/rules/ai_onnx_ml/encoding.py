"""Shape rules of ai.onnx.ml: encoding."""

from __future__ import annotations

from onnxsmith._core.type_text import dtype_text
from onnxsmith._inference.encoding import describe
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import positive, shape_of_rank
from onnxsmith._inference.rules._features import class_labels, listed_values
from onnxsmith._inference.values import MapType, SequenceType, TensorType, tensor
from onnxsmith_generated.dtypes import BY_TEXT
from onnxsmith_generated.messages import TensorProto


def cast_map(node: Node) -> TensorType:
    """A map's values as one row."""
    target = node.attribute("cast_to")
    element = BY_TEXT.get(target.removeprefix("TO_").lower())
    if element is None:
        node.fail(f"cast_to {target!r} names no element type")
    node.set_dtype(element.code)
    return tensor((1, positive(node, "max_map") if node.attribute("map_form") == "SPARSE" else node.fresh()))


def dict_vectorizer(node: Node) -> TensorType:
    """A map's values in the order of a vocabulary."""
    listed_values(node, "{}_vocabulary", int64="int64", string="string")
    source = node.input("X")
    values = source.element if isinstance(source, MapType) else None
    # The specification gives a vector and runtimes give a row, so the shape stays unknown.
    return tensor(None, values.dtype if isinstance(values, TensorType) else 0)


def zip_map(node: Node) -> SequenceType:
    """For each row, a map from class label to score."""
    key, classes = class_labels(node)
    if node.tensor("X").dims is not None:
        node.unify(shape_of_rank(node, "X", 1, 2)[-1], classes, "the numbers of scores and labels")
    return SequenceType(MapType(key, tensor((), TensorProto.FLOAT)))


def category_mapper(node: Node) -> TensorType:
    """Numbers for strings, or strings for numbers."""
    source = node.tensor("X")
    if source.dtype:
        node.set_dtype(TensorProto.INT64 if source.dtype == TensorProto.STRING else TensorProto.STRING)
    if "cats_int64s" in node.signature.kinds:
        node.require(node.has("cats_int64s") and node.has("cats_strings"), "cats_int64s and cats_strings must be given")
    numbers, strings = (len(node.attribute(name, ())) for name in ("cats_int64s", "cats_strings"))
    node.unify(numbers, strings, "the lengths of cats_int64s and cats_strings")
    return tensor(source.dims)


def label_encoder(node: Node) -> TensorType:
    """Each key replaced by its value."""
    source = node.tensor("X")
    (key, keys), (value, values) = (
        listed_values(node, pattern, int64s="int64", strings="string", floats="float", tensor="")
        for pattern in ("keys_{}", "values_{}")
    )
    node.set_dtype(value)
    node.require(source.dtype in (0, key), f"X is {dtype_text(source.dtype)}, but the keys are {dtype_text(key)}")
    node.unify(keys, values, "the numbers of keys and values")
    if (default := node.attribute("default_tensor")) is not None and (default.dtype, default.dims) != (value, (1,)):
        node.fail(f"default_tensor is {describe(default)}, but must be {dtype_text(value)}[1], as the values are")
    return tensor(source.dims)


def one_hot_encoder(node: Node) -> TensorType:
    """The input, with a new last axis of categories."""
    _, categories = listed_values(node, "cats_{}", int64s="int64", strings="string")
    return tensor((*node.shape("X"), categories))
