import numpy as np
import onnx
import pytest

import onnxsmith
from graph_tools.running import X, add_sparse, function, names, operators, parse, run, theirs
from onnxsmith import compose, utils
from support import deep_model, real_model, small_model
from support.runtime import runtime_outputs

TEXT = """g (float[3] x, float[3] u, bool c) => (float[3] y, float[3] z)
    <float[1] w = {1}, float[1] v = {10}, float[3] s, float[3] k, float[1] head, float[2] tail> {
    s = Add(x, w)
    k = local.Outer(u)
    undeclared = Neg(s)
    head, tail = Split(k, sizes)
    y = If(c) <then_branch = a () => (float[3] r) { r = Mul(undeclared, v) },
               else_branch = b () => (float[3] t) { t = local.Inner(sparse) }>
    z = Concat <axis = 0> (tail, head)
}"""
FUNCTIONS = "".join(
    map(function, ["Outer (p) => (q) { q = local.Inner(p) }", "Inner (p) => (q) { q = Abs(p) }", "Idle () => () {}"])
)


@pytest.fixture
def model():
    model = parse(TEXT + FUNCTIONS)
    model.graph.initializer.append(onnxsmith.numpy_helper.from_array(np.array([1, 2]), "sizes"))
    add_sparse(model.graph, "sparse")
    return model


def test_a_plain_cut_equals_that_of_onnx(model):
    model.graph.ClearField("sparse_initializer")
    before = model.SerializeToString()
    expected = onnx.utils.Extractor(theirs(model)).extract_model(["x", "u"], ["z", "s"])
    inner = [value for value in expected.graph.value_info if value.name not in ("x", "u", "z", "s")]
    del expected.graph.value_info[:]
    expected.graph.value_info.extend(inner)
    for source in model, theirs(model):
        assert theirs(utils.Extractor(source).extract_model(["x", "u"], ["z", "s"])) == expected
    assert model.SerializeToString() == before


def test_what_subgraphs_capture_and_call_is_kept(model):
    part = utils.Extractor(model).extract_model(["s", "c"], ["y"])
    assert (operators(part.graph), names(part.graph.initializer)) == (["Neg", "If"], ["v"])
    assert names(part.functions) == ["Inner"]
    assert run(part, s=X, c=True) == {"y": (-10 * X).tolist()}
    assert run(part, s=X, c=False) == {"y": [0, 5, 0]}


def test_cutting_one_output_of_a_node_that_is_still_needed(model):
    part = utils.Extractor(model).extract_model(["u", "head"], ["z"])
    assert run(part, u=X, head=np.float32([7])) == {"z": [2, 3, 7]}


def test_initializers_can_be_inputs_and_outputs(model):
    part = utils.Extractor(model).extract_model(["x", "w"], ["s", "v"])
    assert run(part, x=X, w=np.float32([2])) == {"s": (X + 2).tolist(), "v": [10]}
    assert run(part, x=X)["s"] == (X + 1).tolist()


def test_old_models_keep_their_initializers_among_the_inputs():
    model = parse("g (float[3] x, float[1] w) => (float[3] y) <float[1] w = {1}> { y = Add(x, w) }", 8, 3)
    assert run(utils.Extractor(model).extract_model(["x"], ["y"]), x=X) == {"y": (X + 1).tolist()}


def test_quantization_annotations_bring_their_parameters(model):
    for name in "s", "k":
        model.graph.quantization_annotation.add(tensor_name=name).quant_parameter_tensor_names.add(key="S", value="v")
    part = utils.Extractor(model).extract_model(["x"], ["s"])
    assert [entry.tensor_name for entry in part.graph.quantization_annotation] == ["s"]
    assert names(part.graph.initializer) == ["w", "v"]


@pytest.mark.parametrize(
    ("inputs", "outputs", "message"),
    [
        (["x"], ["y"], "depend on 'c'"),
        (["x"], ["undeclared"], "type of 'undeclared' is not known"),
        (["x"], ["tails"], "no value 'tails'. Did you mean 'tail'"),
        (["x", "x"], ["s"], "input names repeat 'x'"),
    ],
)
def test_a_bad_cut_is_refused(model, inputs, outputs, message):
    with pytest.raises(ValueError, match=message):
        utils.Extractor(model).extract_model(inputs, outputs)


def test_a_long_chain_needs_no_recursion():
    model = onnxsmith.load_from_string(deep_model(5000))
    assert utils.Extractor(model).extract_model(["v0"], ["v5000"]).graph.node == model.graph.node


@pytest.mark.parametrize("external", [False, True])
@pytest.mark.parametrize("target", ["part.onnx", "other/part.onnx"])
def test_files_are_cut_at_inferred_values_with_their_weights(tmp_path, external, target):
    source = onnx.load_from_string(small_model())
    w, b = map(onnx.numpy_helper.to_array, source.graph.initializer)
    onnx.save(source, tmp_path / "model.onnx", save_as_external_data=external, location="weights", size_threshold=0)
    (tmp_path / "other").mkdir()
    utils.extract_model(tmp_path / "model.onnx", tmp_path / target, ["x"], ["sum"])
    assert [len(t.raw_data) for t in onnx.load(tmp_path / target, load_external_data=False).graph.initializer] == [
        w.nbytes,
        b.nbytes,
    ]
    x = np.ones((2, 64), np.float32)
    np.testing.assert_allclose(run(tmp_path / target, x=x)["sum"], x @ w + b, rtol=1e-5)


def test_a_part_that_fails_the_check_is_not_saved(tmp_path):
    text = "g (float[3] x, int64[N] s) => (float[3] y) { t = Reshape(x, s) y = Neg <bad = 1> (t) }"
    onnxsmith.save(parse(text), tmp_path / "model.onnx")
    arguments = tmp_path / "model.onnx", tmp_path / "part.onnx", ["t"], ["y"]
    with pytest.raises(onnxsmith.checker.ValidationError, match=r"input 't': the shape is missing[^\n]*$"):
        utils.extract_model(*arguments)
    assert not arguments[1].exists()
    utils.extract_model(*arguments, check_model=False)
    assert arguments[1].exists()


def test_a_part_keeps_the_faults_and_the_metadata_of_its_model(tmp_path):
    model = parse("g (float[3] x) => (float[3] y) { a = Abs(x) [n] b = Neg <bad = 1> (a) [n] y = Unheard(b) }")
    model.doc_string, model.domain, model.model_version = "About it.", "org.example", 7
    model.metadata_props.add(key="labels", value="cat,dog")
    model.graph.metadata_props.add(key="stage", value="final")
    onnxsmith.save(model, tmp_path / "model.onnx")
    utils.extract_model(tmp_path / "model.onnx", tmp_path / "part.onnx", ["a"], ["y"])
    part = onnxsmith.load(tmp_path / "part.onnx")
    assert part.graph.node[:] == model.graph.node[1:]
    assert (part.doc_string, part.domain, part.model_version) == ("About it.", "org.example", 7)
    assert (part.metadata_props, part.graph.metadata_props) == (model.metadata_props, model.graph.metadata_props)


def test_a_value_inside_a_branch_is_an_error_that_names_the_branch():
    model = parse(
        """g (bool c, float x) => (float y) { [pick] y = If(c) <
            then_branch = t () => (float p) { p = Abs(x) }, else_branch = e () => (float q) { q = Neg(x) }> }"""
    )
    with pytest.raises(ValueError, match=r"'q' is inside else_branch of node 'pick' \(If\)"):
        utils.Extractor(model).extract_model(["x"], ["q"])


@pytest.mark.parametrize("target", ["model.onnx", "other/../model.onnx", "link.onnx"])
def test_a_part_never_replaces_its_model(tmp_path, target):
    (source := tmp_path / "model.onnx").write_bytes(small_model())
    (tmp_path / "other").mkdir()
    (tmp_path / "link.onnx").symlink_to(source)
    with pytest.raises(ValueError, match="would replace the whole model"):
        utils.extract_model(source, tmp_path / target, ["x"], ["sum"])
    assert source.read_bytes() == small_model()


def test_missing_arguments_are_refused(tmp_path):
    path = tmp_path / "model.onnx"
    with pytest.raises(ValueError, match="no model at"):
        utils.extract_model(path, "out.onnx", ["x"], ["y"])
    path.write_bytes(small_model())
    with pytest.raises(ValueError, match="output_names is empty"):
        utils.extract_model(path, tmp_path / "out.onnx", ["x"], [])


@pytest.mark.models
def test_minilm_cut_in_two_and_merged_computes_the_same(tmp_path):
    path = real_model("minilm")
    whole = onnxsmith.load(path)
    # The residual stream halfway through, which the second half takes besides the mask.
    middle = "/encoder/layer.2/output/LayerNorm/Add_1_output_0"
    inputs, output = names(whole.graph.input), whole.graph.output[0].name
    utils.extract_model(path, tmp_path / "a.onnx", inputs, [middle])
    utils.extract_model(path, tmp_path / "b.onnx", [middle, "attention_mask"], [output])
    halves = [onnxsmith.load(tmp_path / name) for name in ("a.onnx", "b.onnx")]
    assert all(100 < len(half.graph.node) < len(whole.graph.node) - 100 for half in halves)
    merged = compose.merge_models(*halves, [(middle, middle)], prefix2="b/")
    tokens = np.array([[101, 7592, 2088, 102, 0]])
    feeds = dict(zip(inputs, (tokens, (tokens > 0).astype(np.int64), np.zeros_like(tokens)), strict=True))
    (expected,) = runtime_outputs(path, feeds, optimize="none")
    (actual,) = runtime_outputs(merged, {**feeds, "b/attention_mask": feeds["attention_mask"]}, optimize="none")
    np.testing.assert_array_equal(actual, expected)


def test_a_part_too_large_for_one_file_gets_a_data_file(tmp_path, monkeypatch):
    source = onnx.load_from_string(small_model())
    w, b = map(onnx.numpy_helper.to_array, source.graph.initializer)
    onnx.save(source, tmp_path / "model.onnx", save_as_external_data=True, location="weights")
    monkeypatch.setattr("onnxsmith._files.encoding.MAX_MESSAGE_BYTES", w.nbytes)
    utils.extract_model(tmp_path / "model.onnx", tmp_path / "part.onnx", ["x"], ["sum"])
    assert (tmp_path / "part.onnx").stat().st_size < w.nbytes
    x = np.ones((2, 64), np.float32)
    np.testing.assert_allclose(run(tmp_path / "part.onnx", x=x)["sum"], x @ w + b, rtol=1e-5)
