"""`infer_shapes` and its relatives on whole models."""

import tracemalloc

import numpy as np
import onnx
import pytest
from google.protobuf.internal import api_implementation

import onnxsmith
from inference.shapes import STRICT, infer, parse, types_in
from onnxsmith import TensorProto, helper, numpy_helper, shape_inference
from onnxsmith.shape_inference import InferenceError
from support import operator_cases, small_model

COMPUTED_SHAPE = """g (float[N, S, 384] x) => (float[] y) <int64[2] front = {0, 1}, int64[2] heads = {-1, 32}> {
    shape = Shape(x)
    kept = Gather(shape, front)
    target = Concat<axis = 0>(kept, heads)
    y = Reshape(x, target)
}"""


def test_a_computed_shape_keeps_its_names():
    assert infer(COMPUTED_SHAPE)["y"] == "float[N,S,12,32]"
    assert infer(COMPUTED_SHAPE, data_prop=False)["y"] == "float[N,S,12,32]"


@pytest.mark.parametrize(
    ("inputs", "nodes", "expected"),
    [
        ("float[N] a, float[M] b", "y = Concat<axis = 0>(a, b)", "float[M + N]"),
        ("float[N] a, float[M] b", "y = Add(a, b)", "float[max(M, N)*min(1, M, N)]"),
        ("float[N, 1] a, float[3] b", "y = Less(a, b)", "bool[N,3]"),
        ("float[-1, 3] a", "y = Relu(a)", "float[unk__0,3]"),
        ("float[?, 3] a", "y = Concat<axis = 0>(a, a)", "float[unk__0,3]"),
        ("float[] a", "y = Shape(a)", "int64[unk__0]"),
        ("float[] a", "y = Flatten<axis = 0>(a)", "float[1,unk__0]"),
        ("float[] a", "y = Transpose<perm = [1, 0]>(a)", "float[unk__0,unk__1]"),
        ("float[] a", "y = ReduceSum<keepdims = 0>(a)", "float"),
        ("float[N, 1] a", "y = Squeeze(a)", "float[]"),
        ("float[2, 1] a", "y = Squeeze(a)", "float[2]"),
        ("float[2, 1] a, int64[1] axes", "y = Squeeze(a, axes)", "float[unk__0]"),
        ("float[2, 1] a, int64[1] axes", "y = Unsqueeze(a, axes)", "float[unk__0,unk__1,unk__2]"),
        ("float[2, 1] a, int64[1] axes", "y = ReduceSum(a, axes)", "float[unk__0,1]"),
        ("float[2, 3] a, int64[1] s", "y = Reshape(a, s)", "float[6]"),
        ("float[1, 3] a, int64[2] s", "y = Expand(a, s)", "float[unk__0,3]"),
        ("float[N] a", 'c = Constant<value_strings = ["a", "b"]>() y = Identity(c)', "string[2]"),
        ("float[N] a", "n = Size(a) h = Cast<to = 1>(n) z = Sub(h, h) y = Range(z, h, h)", "float[1]"),
    ],
)
def test_small_graphs_give_the_expected_output_type(inputs, nodes, expected):
    assert infer(f"g ({inputs}) => (y) {{ {nodes} }}")["y"] == expected


def test_a_size_that_depends_on_data_has_one_name_wherever_it_flows():
    types = infer("""g (float[unk__0] x) => (y) {
        first = NonZero(x)
        second = NonZero(x)
        flipped = Transpose(first)
        y = Concat<axis = 1>(first, second)
    }""")
    assert [types[name] for name in ("first", "second", "flipped", "y")] == [
        "int64[1,unk__1]",
        "int64[1,unk__2]",
        "int64[unk__1,1]",
        "int64[1,unk__1 + unk__2]",
    ]


@pytest.mark.parametrize("name", ["a-b", "batch size", "3", "?", "min", "lambda", "__import__('os').abort()"])
def test_a_name_stays_a_name_and_out_of_expressions(name):
    model = parse("g (float[N] x) => (y) { same = Relu(x) y = Concat<axis = 0>(x, same) }")
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = name
    types = types_in(shape_inference.infer_shapes(model, **STRICT).graph)
    assert (types["same"], types["y"]) == (f"float[{name}]", "float[unk__0]")


@pytest.mark.parametrize(
    ("inputs", "node", "message"),
    [
        ("float[2, 3] a", "y = Reshape(a, eight)", r"6 elements of \[2, 3\] do not fit shape \[8\]"),
        ("float[3] a", "y = Gather(a, eight)", "index 8 is out of range for axis 0 of size 3"),
        ("float[2] a, float[3] b", "y = Add(a, b)", r"shapes \[2\] and \[3\] do not broadcast"),
        ("float[2, 3] a, float[2, 4] b", "y = Concat<axis = 0>(a, b)", "may differ only on axis 0"),
        ("float[2, 3] a", "y = Transpose<perm = [0, 0]>(a)", "does not order 2 axes"),
        ("float[3] a", "y = Split(a, eight)", "sum of split and the size of axis 0 differ: 8 and 3"),
        ("float[3] a", "y = Concat(a, a)", "attribute 'axis' is required"),
        ("float[2, 3] a, float[3] s", "y = BatchNormalization<training_mode = 1>(a, s, s, s, s)", "gives 3 outputs"),
        ("float[3] a", "y = ConstantOfShape<value = float {1}>(eight)", r"with the shape \[1\], but has \[\]"),
        ("float[3] a", "y = Add(a)", "has 1 input, but takes 2"),
        ("float[3] a", "y = Relu(lost)", "input 'lost' is not defined"),
    ],
)
def test_a_contradiction_raises_only_in_strict_mode(inputs, node, message):
    text = f"main ({inputs}) => (z) <int64[1] eight = {{8}}> {{ [culprit] {node} z = Neg(a) }}"
    with pytest.raises(InferenceError, match=rf"node 'culprit' \(\w+-\d+\) in graph 'main': .*{message}"):
        infer(text, strict_mode=True)
    types = infer(text, strict_mode=False)
    assert types["z"] == types["a"]
    assert types.get("y") in ("float[]", None)


def test_no_operator_model_is_refused_without_data_prop():
    for case in operator_cases():
        inferred = shape_inference.infer_shapes(case.model, check_type=True, strict_mode=True)
        assert all(output.HasField("type") for output in inferred.graph.output)


def test_element_types_are_checked_on_request():
    text = "g (float[2] a, int64[2] b) => (y) { other = local.Unknown(a) y = Add(a, b) }"
    assert infer(text, strict_mode=True)["y"] == "float[2]"
    with pytest.raises(InferenceError, match=r"node #1 \(Add-14\).*input B is int64, but A made T float"):
        infer(text, check_type=True)


def test_inference_goes_on_after_an_unknown_operator():
    types = infer("""g (float[N] x) => (y) <float[N, 2] told> {
        told, untold = local.Unknown(x)
        y = Relu(told)
        lost = Relu(untold)
        cast = Cast<to = 7>(untold)
        sum = Add(untold, x)
    }""")
    assert (types["y"], types.get("lost"), types["cast"], types["sum"]) == ("float[N,2]", None, "int64[]", "float[]")


@pytest.mark.parametrize(
    ("declared", "merged"),
    [("float[batch, ?]", "float[batch,4]"), ("float[-1, width]", "float[N,4]"), ("float[N, 4]", "float[N,4]")],
)
def test_declarations_are_kept_and_completed(declared, merged):
    types = infer(f"g (float[N, 4] x) => (y) <{declared} t> {{ t = Relu(x) y = Neg(t) }}")
    assert (types["t"], types["y"]) == (merged, "float[N,4]")


def test_a_declared_name_is_taken_up_for_a_size_that_depends_on_data():
    assert infer("g (float[N] x) => (y) <int64[1, K] t> { t = NonZero(x) y = Neg(t) }")["y"] == "int64[1,K]"


@pytest.mark.parametrize(
    ("stale", "corrected"),
    [
        ("float[batch, 3]", "float[batch,4]"),
        ("int64[batch, 4]", "float[batch,4]"),
        ("float[4]", "float[N,4]"),
        ("seq(float[4])", "float[N,4]"),
    ],
)
def test_a_stale_declaration_is_replaced_or_refused(stale, corrected):
    text = f"g (float[N, 4] x) => (y) <{stale} t> {{ t = Relu(x) y = Neg(t) }}"
    types = infer(text, strict_mode=False)
    assert (types["t"], types["y"]) == (corrected, "float[N,4]")
    with pytest.raises(InferenceError, match=r"Relu-14.*'t' is declared .*, but is float\[N, 4\]"):
        infer(text)


def test_a_declared_name_contradicts_a_multiple_of_itself():
    text = "g (float[N] x) => (float[N] y) { y = Concat<axis = 0>(x, x) }"
    assert infer(text, strict_mode=False)["y"] == "float[2*N]"
    with pytest.raises(InferenceError, match=r"declared float\[N\], but is float\[2\*N\]"):
        infer(text)


def test_what_else_a_declaration_holds_is_kept():
    model = parse("g (float[2] x) => (float[?] y) { y = Relu(x) }")
    output = model.graph.output[0]
    output.doc_string, output.type.denotation = "doc", "TENSOR"
    output.type.tensor_type.shape.dim[0].denotation = "DATA_BATCH"
    inferred = shape_inference.infer_shapes(model)
    output.type.tensor_type.shape.dim[0].dim_value = 2
    assert inferred == model


@pytest.mark.parametrize(("ir_version", "expected"), [(3, "float[3,2]"), (10, "float[unk__0,unk__1]")])
def test_an_initializer_that_a_caller_may_replace_is_no_constant(ir_version, expected):
    model = parse("g (float[6] x, int64[2] s = {3, 2}) => (y) { y = Reshape(x, s) }", ir_version=ir_version)
    assert types_in(shape_inference.infer_shapes(model, **STRICT).graph)["y"] == expected


def test_an_opaque_type_flows_unless_its_name_is_not_text():
    model = parse("g (x) => (y) { y = Identity(x) }")
    model.graph.input[0].type.opaque_type.name = "blob"
    assert shape_inference.infer_shapes(model).graph.output[0].type.opaque_type.name == "blob"
    if api_implementation.Type() != "python":  # which refuses to parse such text
        broken = model.SerializeToString().replace(b"blob", b"bl\xffb")
        assert shape_inference.infer_shapes(broken).SerializeToString() == broken


def test_sparse_initializers_and_constants_get_their_dense_type():
    values, indices = numpy_helper.from_array(np.ones(1, "f"), "s"), numpy_helper.from_array(np.zeros(1, np.int64))
    sparse = helper.make_sparse_tensor(values, indices, [2, 3])
    model = parse("g () => (y) { y = Relu(s) }")
    model.graph.sparse_initializer.append(sparse)
    model.graph.node.append(helper.make_node("Constant", [], ["c"], sparse_value=sparse))
    types = types_in(shape_inference.infer_shapes(model, **STRICT).graph)
    assert types["y"] == types["c"] == "float[2,3]"


def test_each_way_to_pass_a_model_gives_the_same_result():
    model = onnxsmith.load_model_from_string(small_model())
    inferred = shape_inference.infer_shapes(model)
    assert types_in(inferred.graph)["sum"] == "float[N,64]"
    assert model.SerializeToString() == small_model()
    theirs = onnx.load_model_from_string(small_model())
    assert shape_inference.infer_shapes(small_model()) == shape_inference.infer_shapes(theirs) == inferred
    for target in (model, theirs):
        shape_inference.infer_shapes_in_place(target)
        assert target.SerializeToString() == inferred.SerializeToString()
    with pytest.raises(TypeError, match="infer_shapes_path"):
        shape_inference.infer_shapes("model.onnx")
    with pytest.raises(TypeError, match="call infer_shapes"):
        shape_inference.infer_shapes_path(model)


def test_an_error_leaves_the_model_unchanged():
    model = parse("g (float[2] a, float[3] b) => (y) { t = Relu(a) y = Add(t, b) }")
    before = model.SerializeToString()
    with pytest.raises(InferenceError):
        shape_inference.infer_shapes_in_place(model, strict_mode=True)
    assert model.SerializeToString() == before


@pytest.mark.parametrize("output", ["", "other/out.onnx"])
def test_an_external_shape_is_read_only_where_its_file_is_known(tmp_path, output):
    model = parse("g (float[6] x) => (y) { y = Reshape(x, s) }")
    model.graph.initializer.append(numpy_helper.from_array(np.array([3, 2]), "s"))
    path = tmp_path / "in.onnx"
    onnx.save(onnx.load_from_string(model.SerializeToString()), path, save_as_external_data=True, size_threshold=0)
    unloaded = onnx.load(path, load_external_data=False)
    assert types_in(shape_inference.infer_shapes(unloaded, **STRICT).graph)["y"] == "float[unk__0,unk__1]"
    bare = onnxsmith.load(path, load_external_data=False)
    assert types_in(shape_inference.infer_shapes(bare, **STRICT).graph)["y"] == "float[3,2]"
    with onnxsmith.open_model(path) as opened:
        shape_inference.infer_shapes_in_place(opened.proto)
        assert types_in(opened.proto.graph)["y"] == "float[3,2]"
    (tmp_path / "other").mkdir()
    shape_inference.infer_shapes_path(path, output and tmp_path / output)
    saved = onnxsmith.load(tmp_path / (output or path))
    assert types_in(saved.graph)["y"] == "float[3,2]"
    assert numpy_helper.to_array(saved.graph.initializer[0]).tolist() == [3, 2]


def test_weights_are_not_read():
    weight = helper.make_tensor("w", TensorProto.FLOAT, [1 << 20], bytes(4 << 20), raw=True)
    model = parse("g () => (y) { y = Add(c, w) }")
    model.graph.initializer.append(weight)
    model.graph.node.insert(0, helper.make_node("Constant", [], ["c"], value=weight))
    shape_inference.infer_shapes(model)
    tracemalloc.start()
    try:
        shape_inference.infer_shapes_in_place(model, **STRICT)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert types_in(model.graph)["y"] == f"float[{1 << 20}]"
    assert peak < 1 << 20


def test_an_external_shape_is_not_read_from_a_file_that_has_changed(tmp_path):
    model = parse("g (float[6] x) => (y) { y = Reshape(x, s) }")
    model.graph.initializer.append(numpy_helper.from_array(np.array([3, 2]), "s"))
    theirs = onnx.load_from_string(model.SerializeToString())
    onnx.save(theirs, tmp_path / "in.onnx", save_as_external_data=True, size_threshold=0, location="data")
    bare = onnxsmith.load(tmp_path / "in.onnx", load_external_data=False)
    assert types_in(shape_inference.infer_shapes(bare, **STRICT).graph)["y"] == "float[3,2]"
    (tmp_path / "data").write_bytes(np.array([1, 6]).tobytes())
    assert types_in(shape_inference.infer_shapes(bare, **STRICT).graph)["y"] == "float[unk__0,unk__1]"
