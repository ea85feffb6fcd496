"""The encoders and predictors of classical machine learning."""

from __future__ import annotations

from onnxsmith._inference.dims import Dim, product
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import positive, shape_of_rank
from onnxsmith._inference.values import MapType, SequenceType, TensorType, dtype_text, tensor
from onnxsmith_generated.dtypes import BY_TEXT
from onnxsmith_generated.messages import TensorProto


def select_features(node: Node) -> TensorType:
    """The listed positions of the last axis. A vector counts as one row."""
    rows = shape_of_rank(node, "X", 1)[:-1] or (1,)
    indices = node.tensor("Y").dims
    return tensor((*rows, node.fresh() if indices is None else product(indices)))


def per_feature(node: Node, *names: str) -> TensorType:
    """The input's shape. Each attribute in `names` has one value, or one for each feature."""
    shape = shape_of_rank(node, "X", 1)
    for name in names:
        if len(shape) <= 2 and len(values := node.attribute(name, ())) > 1:
            node.unify(len(values), shape[-1], f"the length of {name} and the number of features")
    return tensor(shape)


def join_features(node: Node) -> TensorType:
    """The inputs' rows side by side, each cut or padded to its stated width."""
    widths = node.attribute("inputdimensions", ())
    node.require(len(widths) == len(node.inputs), f"inputdimensions has {len(widths)} of {len(node.inputs)} sizes")
    return tensor((_rows(node), node.size(sum(widths))))


def map_to_row(node: Node) -> TensorType:
    """A map's values as one row."""
    target = node.attribute("cast_to")
    element = BY_TEXT.get(target.removeprefix("TO_").lower())
    if element is None:
        node.fail(f"cast_to {target!r} names no element type")
    node.set_dtype(element.code)
    return tensor((1, positive(node, "max_map") if node.attribute("map_form") == "SPARSE" else node.fresh()))


def vectorize_map(node: Node) -> TensorType:
    """A map's values in the order of a vocabulary."""
    _listed(node, "{}_vocabulary", int64="int64", string="string")
    source = node.input("X")
    values = source.element if isinstance(source, MapType) else None
    # The specification gives a vector and runtimes give a row, so the shape stays unknown.
    return tensor(None, values.dtype if isinstance(values, TensorType) else 0)


def rows_to_maps(node: Node) -> SequenceType:
    """For each row, a map from class label to score."""
    key, classes = _labels(node)
    if node.tensor("X").dims is not None:
        node.unify(shape_of_rank(node, "X", 1, 2)[-1], classes, "the numbers of scores and labels")
    return SequenceType(MapType(key, tensor((), TensorProto.FLOAT)))


def swap_labels(node: Node) -> TensorType:
    """Numbers for strings, or strings for numbers."""
    source = node.tensor("X")
    if source.dtype:
        node.set_dtype(TensorProto.INT64 if source.dtype == TensorProto.STRING else TensorProto.STRING)
    numbers, strings = (len(node.attribute(name, ())) for name in ("cats_int64s", "cats_strings"))
    node.unify(numbers, strings, "the lengths of cats_int64s and cats_strings")
    return tensor(source.dims)


def encode_labels(node: Node) -> TensorType:
    """Each key replaced by its value."""
    source = node.tensor("X")
    (key, keys), (value, values) = (
        _listed(node, pattern, int64s="int64", strings="string", floats="float", tensor="")
        for pattern in ("keys_{}", "values_{}")
    )
    node.set_dtype(value)
    node.require(source.dtype in (0, key), f"X is {dtype_text(source.dtype)}, but the keys are {dtype_text(key)}")
    node.unify(keys, values, "the numbers of keys and values")
    return tensor(source.dims)


def encode_categories(node: Node) -> TensorType:
    """The input, with a new last axis of categories."""
    _, categories = _listed(node, "cats_{}", int64s="int64", strings="string")
    return tensor((*node.shape("X"), categories))


def classify(node: Node) -> list[TensorType]:
    """For each row a label, and a score for each class."""
    dtype, classes = _labels(node)
    node.set_dtype(dtype)
    rows = _rows(node)
    return [tensor((rows,)), tensor((rows, classes))]


def classify_by_margins(node: Node) -> list[TensorType]:
    """`classify`, but without probabilities runtimes may score each pair of classes instead."""
    labels, scores = classify(node)
    rows, classes = scores.shape
    by_pairs = node.attribute("vectors_per_class") and not node.attribute("prob_a") and classes not in (2, 3)
    return [labels, tensor((rows, node.fresh())) if by_pairs else scores]


def regress(node: Node, targets: str | int) -> TensorType:
    """For each row, as many numbers as `targets` is, or as the attribute of that name says."""
    if isinstance(targets, int):
        return tensor((_rows(node), targets))
    return tensor((_rows(node), node.fresh() if node.attribute(targets) is None else positive(node, targets)))


def walk_trees(node: Node) -> TensorType:
    """`regress`, for trees whose lists have one entry for each branch, or for each leaf."""
    for prefix, counted in (("nodes_", "nodes_splits"), ("leaf_", "leaf_weights")):
        count = _length(node, counted)
        for name in node.signature.kinds:
            if name.startswith(prefix) and node.has(name):
                node.unify(_length(node, name), count, f"the lengths of {name} and {counted}")
    node.shape("X", 2)
    return regress(node, "n_targets")


def _length(node: Node, name: str) -> Dim:
    """The length of an attribute that is a list, or a tensor in the place of one."""
    values = node.attribute(name)
    if not isinstance(values, TensorType):
        return len(values)
    node.require(values.rank == 1, f"{name} must be a vector, but has the shape {list(values.shape)}")
    return values.shape[0]


def _rows(node: Node) -> Dim:
    """The number of examples in the first input. A vector is one."""
    if node.tensor(0).dims is None:
        return node.fresh()
    shape = shape_of_rank(node, 0, 1)
    return shape[0] if len(shape) > 1 else 1


def _labels(node: Node) -> tuple[int, Dim]:
    return _listed(node, "classlabels_{}", ints="int64", int64s="int64", strings="string")


def _listed(node: Node, pattern: str, **dtypes: str) -> tuple[int, Dim]:
    """The element type and length of the one list given, of attributes that differ only in their type."""
    given = [(name, dtype) for kind, dtype in dtypes.items() if node.attribute(name := pattern.format(kind))]
    node.require(len(given) == 1, f"exactly one {pattern.format('*')} attribute must be given and not empty")
    name, dtype = given[0]
    return BY_TEXT[dtype].code if dtype else node.attribute(name).dtype, _length(node, name)
