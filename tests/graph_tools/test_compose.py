import itertools

import numpy as np
import onnx
import pytest
from google.protobuf.internal import api_implementation

import onnxsmith
from graph_tools.running import X, add_sparse, function, names, nest_ifs, nested_ifs, operators, parse, run, theirs
from onnxsmith import compose, helper, inliner, utils
from onnxsmith._core.errors import LimitError

# The pure-Python back end recurses when it builds so deep a message.
TOO_DEEP = 100 if api_implementation.Type() == "python" else 30_000
DOUBLE = function("Double (p) => (q) { q = Add(p, p) }")
FIRST = """first (float[N] x, float[N] u) => (float[N] y, float[N] z) <float[1] w = {1}, float[N] s> {
    [add] s = Add(x, w)
    [neg] y = Neg(s)
    [call] z = local.Double(u)
}"""
SECOND = """second (float[N] i, float[N] j, bool c) => (float[N] o) <float[1] v = {10}> {
    [sum] k = Add(i, j)
    [choose] o = If(c) <
        then_branch = yes () => (float[N] r) <float[1] inner = {2}> { [scale] r = Mul(i, inner) },
        else_branch = no () => (float[N] t) { [shift] t = Add(k, v) }>
}"""


@pytest.fixture
def first():
    return parse(FIRST + DOUBLE)


@pytest.fixture
def second():
    return parse(SECOND)


def test_a_merge_equals_that_of_onnx(first, second):
    ours = compose.merge_models(first, second, [("y", "j")], doc_string="doc")
    assert theirs(ours) == onnx.compose.merge_models(theirs(first), theirs(second), [("y", "j")], doc_string="doc")
    assert ours == compose.merge_models(theirs(first), theirs(second), [("y", "j")], doc_string="doc")
    assert ours.graph == compose.merge_graphs(first.graph, second.graph, [("y", "j")], doc_string="doc")
    assert (first, second) == (parse(FIRST + DOUBLE), parse(SECOND))


@pytest.mark.parametrize(("a", "b"), [("", ""), ("a/", ""), ("", "b/"), ("a/", "b/")])
def test_subgraphs_follow_the_connections_and_prefixes(first, second, a, b):
    merged = compose.merge_models(first, second, [("y", "i"), ("z", "j")], prefix1=a, prefix2=b)
    assert names(merged.functions) == [f"{a}Double"]
    for condition, expected in (True, -(X + 1) * 2), (False, -(X + 1) + 2 * X + 10):
        assert run(merged, **{f"{a}x": X, f"{a}u": X, f"{b}c": condition}) == {f"{b}o": expected.tolist()}


def test_choosing_inputs_and_outputs_leaves_out_the_rest(first, second):
    merged = compose.merge_models(first, second, [("y", "i")], ["ax", "bj", "bc"], ["ay", "bo"], "a", "b")
    assert operators(merged.graph) == ["Add", "Neg", "Add", "If"]
    assert run(merged, ax=X, bj=X, bc=False) == {"ay": (-X - 1).tolist(), "bo": [9, 9, 9]}


def test_names_that_only_subgraphs_and_nodes_share_are_made_distinct(second):
    first = parse("""g (float[N] inner, bool d) => (float[N] r) {
        [sum] r = If(d) <then_branch = a () => (float[N] j) { j = Neg(inner) },
                         else_branch = b () => (float[N] v) { v = Abs(inner) }> }""")
    merged = compose.merge_models(first, second, [("r", "i")])
    assert run(merged, inner=X, d=True, j=X, c=True) == {"o": (-2 * X).tolist()}


def test_a_connected_input_loses_its_default_and_keeps_being_an_output(first):
    second = parse("g (float[N] i) => (float[N] i, float[N] o) <float[3] i = {0, 0, 0}> { o = Abs(i) }")
    merged = compose.merge_models(first, second, [("z", "i")])
    assert run(merged, x=X, u=X) == {"y": (-X - 1).tolist(), "i": (2 * X).tolist(), "o": abs(2 * X).tolist()}


def test_halves_may_share_the_name_at_the_cut_and_equal_functions(first):
    second = parse("g (float[N] z) => (float[N] o) <float[N] z> { o = local.Double(z) }" + DOUBLE)
    merged = compose.merge_models(first, second, [("z", "z")])
    assert (names(merged.functions), names(merged.graph.value_info)) == (["Double"], ["s", "z"])
    assert run(merged, x=X, u=X)["o"] == (4 * X).tolist()


def test_sparse_initializers_are_prefixed_and_merged():
    model = parse("g (float[3] x) => (float[3] y) { y = Add(x, sparse) }")
    add_sparse(model.graph, "sparse")
    merged = compose.merge_models(model, model, [("y", "x")], prefix2="b/")
    assert run(merged, x=X) == {"b/y": [1, 8, 3]}


def test_weights_that_were_not_loaded_follow_into_the_result(tmp_path):
    def load_without_weights(name, weights):
        model = parse("g (float[3] x) => (float[3] y) { y = Mul(x, w) }")
        model.graph.initializer.append(onnxsmith.numpy_helper.from_array(np.float32(weights), "w"))
        (tmp_path / name).mkdir()
        onnxsmith.save(model, tmp_path / name / "m.onnx", save_as_external_data=True, size_threshold=0)
        return onnxsmith.load(tmp_path / name / "m.onnx", load_external_data=False)

    model = compose.add_prefix(load_without_weights("a", [2, 2, 2]), "a/")
    model = compose.merge_models(model, load_without_weights("b", [1, 10, 100]), [("a/y", "x")], prefix2="b/")
    model = utils.Extractor(inliner.inline_local_functions(model)).extract_model(["a/x"], ["b/y"])
    onnxsmith.save(compose.expand_out_dim(model, 0), tmp_path / "m.onnx")
    assert run(tmp_path / "m.onnx", **{"a/x": X}) == {"b/y": [[2, -40, 600]]}


def test_overlapping_names_are_those_of_onnx(first):
    add_sparse(first.graph, "w")
    for io_map in None, [("y", "x")]:
        expected = onnx.compose.check_overlapping_names(theirs(first.graph), theirs(first.graph), io_map)
        found = compose.check_overlapping_names(first.graph, first.graph, io_map)
        assert found == [(kind, sorted(filter(None, shared))) for kind, shared in expected]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"io_map": [("s", "i")]}, "'s' is not an output of the first graph"),
        ({"io_map": [("y", "k")]}, "'k' is not an input of the second graph"),
        ({"io_map": [("y", "i"), ("z", "i")]}, "'i' twice"),
        ({"io_map": [("y", "c")]}, "'y' is float, but the input 'c' is bool"),
        ({"outputs": ["oo"]}, "'oo' is not an output of either graph. Did you mean 'o'"),
        ({"inputs": ["x", "j", "c"]}, "depend on 'u'"),
    ],
)
def test_bad_connections_are_refused(first, second, options, message):
    with pytest.raises(ValueError, match=message):
        compose.merge_models(first, second, **{"io_map": [("y", "i")], **options})


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (parse(FIRST), "both graphs have values named 's', 'u'"),
        (parse(SECOND, opset=20), "opset of domain ''"),
        (parse(SECOND + function("Double (p) => (q) { q = Neg(p) }")), "the function .*'Double'"),
    ],
)
def test_models_that_disagree_are_refused(first, other, message):
    with pytest.raises(ValueError, match=message):
        compose.merge_models(first, other, [])


@pytest.mark.parametrize("other", [9, 11])
def test_a_merge_has_the_higher_ir_version(first, other):
    merged = compose.merge_models(first, parse(SECOND, ir_version=other), [("y", "i")])
    assert merged.ir_version == max(first.ir_version, other)


def test_metadata_is_united(first, second):
    helper.set_model_props(first, {"a": "1", "b": "2"})
    helper.set_model_props(second, {"b": "2", "c": "3"})
    assert [entry.key for entry in compose.merge_models(first, second, []).metadata_props] == ["a", "b", "c"]
    helper.set_model_props(second, {"b": "other"})
    with pytest.raises(ValueError, match="metadata for 'b'"):
        compose.merge_models(first, second, [])


def test_a_model_is_not_a_graph(first):
    with pytest.raises(TypeError, match="expected a GraphProto"):
        compose.merge_graphs(first, first.graph, [])


@pytest.mark.parametrize("flags", list(itertools.product([False, True], repeat=6)))
def test_every_choice_of_prefixes_equals_onnx_and_keeps_subgraphs_connected(first, second, flags):
    expected = onnx.compose.add_prefix(theirs(first), "p/", *flags)
    assert theirs(compose.add_prefix(first, "p/", *flags)) == expected
    assert theirs(compose.add_prefix_graph(first.graph, "p/", *flags)).node[:2] == expected.graph.node[:2]
    assert first == parse(FIRST + DOUBLE)
    onnx.checker.check_model(theirs(compose.add_prefix(second, "p/", *flags)), full_check=True)


@pytest.mark.parametrize("convert", [theirs, lambda message: message])
def test_in_place_changes_the_argument(first, convert):
    model = convert(first)
    assert compose.add_prefix(model, "p/", inplace=True) is model
    assert compose.expand_out_dim(model, 0, inplace=True) is model
    assert run(model, **{"p/x": X, "p/u": X}) == {"p/y": [(-X - 1).tolist()], "p/z": [(2 * X).tolist()]}


def test_a_subgraph_s_own_input_hides_the_outer_value():
    model = parse("""g (float[3] x, int64 n) => (float[3] y) {
        y = Loop(n, "", x) <body = step (int64 i, bool go, float[3] x) => (bool go_on, float[3] next) {
            go_on = Identity(go)
            next = Add(x, x) }> }""")
    prefixed = compose.add_prefix(model, "p/", rename_edges=False)
    assert run(prefixed, **{"p/x": X, "p/n": 3}) == {"p/y": (8 * X).tolist()}


def test_a_prefix_reaches_annotations_shardings_and_training(first):
    first.graph.quantization_annotation.add(tensor_name="s").quant_parameter_tensor_names.add(key="SCALE", value="w")
    first.graph.node[0].device_configurations.add().sharding_spec.add(tensor_name="x")
    step = parse("step () => (float[1] next) { next = local.Double(w) }").graph
    first.training_info.append(helper.make_training_info(step, [("w", "next")], None, None))
    model = compose.add_prefix(first, "p/")
    annotation, training = model.graph.quantization_annotation[0], model.training_info[0]
    assert (annotation.tensor_name, annotation.quant_parameter_tensor_names[0].value) == ("p/s", "p/w")
    assert model.graph.node[0].device_configurations[0].sharding_spec[0].tensor_name == "p/x"
    assert training.algorithm.node[0] == helper.make_node("p/Double", ["p/w"], ["p/next"], domain="local")
    assert (training.update_binding[0].key, training.update_binding[0].value) == ("p/w", "p/next")


def test_an_operator_is_not_taken_for_a_function_of_its_name():
    model = parse("g (float[3] x) => (float[3] y) { y = local.Neg(x) }" + function("Neg (p) => (q) { q = Neg(p) }"))
    assert run(compose.add_prefix(model, "p_"), p_x=X) == {"p_y": (-X).tolist()}


@pytest.mark.skipif(api_implementation.Type() == "python", reason="that back end does not parse such a name")
def test_a_name_that_is_not_utf8_is_a_value_error(first):
    model = onnxsmith.ModelProto.FromString(first.SerializeToString().replace(b"neg", b"n\xffg"))
    with pytest.raises(ValueError, match=r"b'n\\xffg' .* UTF-8"):
        compose.add_prefix(model, "p/")


def test_the_name_map_is_used_and_filled(first):
    name_map = {"x": "given"}
    graph = compose.add_prefix_graph(first.graph, "p/", rename_inputs=False, name_map=name_map)
    assert graph.node[0].input == ["given", "p/w"]
    assert name_map == {"x": "given", "w": "p/w", "s": "p/s", "y": "p/y", "z": "p/z"}


def test_a_prefix_may_not_make_two_values_one():
    text = "g (float[3] px) => (float[3] y) { x = Neg(px) y = Add(x, px) }"
    model = parse(text)
    with pytest.raises(ValueError, match="'px'"):
        compose.add_prefix(model, "p", rename_inputs=False, inplace=True)
    assert model == parse(text)


@pytest.mark.parametrize("axis", [0, 1])
def test_expanding_equals_onnx_for_fixed_shapes(axis):
    model = parse("g (float[3] x) => (float[3] y, float[3] z) { y = Neg(x) z = Abs(y) }")
    assert theirs(compose.expand_out_dim(model, axis)) == onnx.compose.expand_out_dim(theirs(model), axis)
    assert compose.expand_out_dim_graph(model.graph, axis) == compose.expand_out_dim(model, axis).graph


@pytest.mark.parametrize("opset", [11, 21])
def test_expanding_twice_keeps_named_dimensions_at_any_opset(opset):
    model = parse("g (float[N] x) => (float[N] y) { y = Neg(x) }", opset)
    expanded = compose.expand_out_dim(compose.expand_out_dim(compose.expand_out_dim(model, -1), 0), 0)
    assert helper.printable_type(expanded.graph.output[0].type) == "FLOAT, 1x1xNx1"
    onnx.checker.check_model(theirs(expanded), full_check=True)
    assert run(expanded, x=X) == {"y": [[[[-1], [2], [-3]]]]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("g (float[3] x) => (float[3] x) {}", "also inputs"),
        ("g (float x) => (float y) { y = Neg(x) }", "rank 0"),
        ("g (float[3] x) => (seq(float[3]) y) { y = SequenceConstruct(x) }", "not a tensor"),
    ],
)
def test_outputs_that_cannot_be_expanded_are_refused(text, message):
    with pytest.raises(ValueError, match=message):
        compose.expand_out_dim(parse(text), 1)


@pytest.mark.parametrize(
    "tool",
    [
        lambda model: compose.add_prefix(model, "p"),
        lambda model: compose.expand_out_dim(model, 0),
        lambda model: compose.merge_models(model, onnxsmith.ModelProto(ir_version=10), []),
        lambda model: utils.Extractor(model).extract_model([], ["y"]),
        inliner.inline_local_functions,
    ],
)
def test_nesting_past_the_limit_is_refused_before_it_is_copied(tool):
    assert tool(nested_ifs(30)).graph.node
    with pytest.raises(LimitError, match="nested"):
        tool(nested_ifs(TOO_DEEP))


@pytest.mark.parametrize(
    "make",
    [
        lambda graph: helper.make_model(graph),
        lambda graph: helper.make_model(graph, opset_imports=[]),
        lambda graph: helper.make_graph(graph.node, "g", [], []),
        lambda graph: helper.make_function("d", "F", [], [], graph.node, []),
        lambda graph: helper.make_node("If", [], [], then_branch=graph),
        lambda graph: helper.make_attribute("branches", [graph]),
        lambda graph: helper.make_training_info(graph, [], None, None),
    ],
)
def test_the_helpers_refuse_such_nesting_too(make):
    assert b"inner" in make(nested_ifs(30).graph).SerializeToString()
    with pytest.raises(LimitError, match="nested"):
        make(nested_ifs(TOO_DEEP).graph)


@pytest.mark.parametrize(
    "tool",
    [
        lambda model: compose.add_prefix(model, "p"),
        lambda model: compose.expand_out_dim(model, 0),
        lambda model: compose.merge_models(model, onnxsmith.ModelProto(), []),
        inliner.inline_local_functions,
    ],
)
@pytest.mark.parametrize(
    "place",
    [
        lambda model: model.functions.add(),
        lambda model: model.functions.add().attribute_proto.add().g,
        lambda model: model.training_info.add().algorithm,
    ],
)
def test_nesting_is_refused_outside_the_main_graph(tool, place):
    model = onnxsmith.ModelProto()
    nest_ifs(place(model), TOO_DEEP)
    with pytest.raises(LimitError, match="nested"):
        tool(model)


@pytest.mark.skipif(api_implementation.Type() == "python", reason="it refuses to parse such a name")
def test_a_failed_prefix_leaves_the_model_as_it_was(first):
    first.graph.node[-1].MergeFromString(onnxsmith.NodeProto(name="?").SerializeToString().replace(b"?", b"\xff"))
    before = first.SerializeToString()
    with pytest.raises(ValueError, match="UTF-8"):
        compose.add_prefix(first, "p", inplace=True)
    assert first.SerializeToString() == before


def test_connected_sequences_must_hold_one_element_type():
    first = parse("g (int64[2] x) => (seq(int64[2]) y) { y = SequenceConstruct(x) }")
    second = "h (seq(%s[2]) i) => (int64 o) { o = SequenceLength(i) }"
    assert run(compose.merge_models(first, parse(second % "int64"), [("y", "i")]), x=[1, 2]) == {"o": 1}
    with pytest.raises(ValueError, match=r"'y' is sequence of tensor of int64, but the input 'i' is .* float"):
        compose.merge_models(first, parse(second % "float"), [("y", "i")])


def test_io_map_may_be_any_iterable_of_pairs(first, second):
    expected = compose.merge_models(first, second, [("y", "i")])
    assert compose.merge_models(first, second, zip(["y"], ["i"], strict=True)) == expected
    with pytest.raises(ValueError, match="pairs of names, but it has 'yi'"):
        compose.merge_models(first, second, {"yi": "j"})


def test_expanding_imports_the_opset_that_the_functions_have():
    model = parse("g (float[3] x) => (float[3] y) { y = local.Double(x) }" + DOUBLE)
    del model.opset_import[0]
    expanded = compose.expand_out_dim(model, 0)
    assert expanded.opset_import[-1].version == 21
    assert run(expanded, x=X) == {"y": [[2, -4, 6]]}


def test_unloaded_weights_follow_a_chain_of_tools(tmp_path):
    def saved(folder, factor):
        model = parse("g (float[3] x) => (float[3] y) { y = Mul(x, w) }")
        model.graph.initializer.append(onnxsmith.numpy_helper.from_array(np.float32([factor] * 3), "w"))
        (tmp_path / folder).mkdir()
        onnxsmith.save(model, tmp_path / folder / "m.onnx", save_as_external_data=True, size_threshold=0)
        return onnxsmith.load(tmp_path / folder / "m.onnx", load_external_data=False)

    merged = compose.merge_models(saved("a", 2), compose.add_prefix(saved("b", 3), "q"), [("y", "qx")])
    onnxsmith.save(compose.expand_out_dim(inliner.inline_local_functions(merged), 0), tmp_path / "m.onnx")
    assert run(onnxsmith.load(tmp_path / "m.onnx"), x=X) == {"qy": [[6, -12, 18]]}


def test_an_unread_initializer_is_an_edge_only_if_no_other_kind_reports_it():
    stored = parse("g (float a) => (float b) <float k = {1}> { b = Abs(a) }").graph
    also_stored = parse("g (float c) => (float d) <float k = {2}> { d = Abs(c) }").graph
    computed = parse("g (float c) => (float k) { k = Abs(c) }").graph
    assert compose.check_overlapping_names(stored, also_stored) == [("initializer", ["k"])]
    assert compose.check_overlapping_names(stored, computed) == [("edge", ["k"])]
