"""What `convert_version` promises of a whole model."""

import numpy as np
import onnx
import pytest
from google.protobuf.internal import api_implementation

import onnxsmith
from conversion.oracles import assert_same, check, model_at, op_types, opset_of, outputs, seeded_feeds, theirs
from conversion.test_steps import ROWS, classifier
from onnxsmith import TensorProto, checker, helper, inliner, numpy_helper, parser
from onnxsmith._cli import main
from onnxsmith.version_converter import ConvertError, convert_version
from support.runtime import runtime_outputs
from support.schemas import run_python

MEAN = "(float[N, 4] x) => (float[N, 1] y) <int64[1] a = {1}> { [mean] m = ReduceMean(x, a) [act] y = Relu(m) }"


def assert_converts(model, target, **options):
    before = model.SerializeToString()
    converted = convert_version(model, target, **options)
    assert model.SerializeToString() == before
    assert opset_of(converted) == target
    check(converted)
    checker.check_model(converted, full_check=True)
    feeds = seeded_feeds(model)
    assert_same(outputs(converted, feeds), outputs(model, feeds))
    return converted


def with_functions(graph, *functions, opset=18):
    model = model_at(opset, graph)
    for text in functions:
        model.functions.append(
            parser.parse_function(f'<domain: "local", opset_import: ["": {opset}, "local": 1]> {text}')
        )
    return model


def test_a_constant_input_becomes_an_attribute_and_back():
    lowered = assert_converts(model_at(18, MEAN), 17)
    assert (op_types(lowered), len(lowered.graph.initializer)) == (["ReduceMean", "Relu"], 0)
    assert op_types(assert_converts(lowered, 18)) == ["Constant", "ReduceMean", "Relu"]


def test_onnx_s_own_message_is_taken():
    assert convert_version(theirs(model_at(18, MEAN)), 13) == convert_version(model_at(18, MEAN), 13)


def test_names_metadata_and_declarations_are_kept():
    model = model_at(18, MEAN)
    graph = model.graph
    graph.value_info.append(helper.make_tensor_value_info("m", TensorProto.FLOAT, ["N", 1]))
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        part.doc_string = "Said."
        part.metadata_props.add(key="from", value="torch")
    graph.input[0].type.denotation = "TENSOR"
    graph.input[0].type.tensor_type.shape.dim[0].denotation = "DATA_BATCH"
    graph.initializer.append(numpy_helper.from_array(np.float32(1), "scale"))
    annotation = graph.quantization_annotation.add(tensor_name="m")
    annotation.quant_parameter_tensor_names.add(key="SCALE_TENSOR", value="scale")
    converted = assert_converts(model, 13)

    model.ir_version, model.opset_import[0].version = 7, 13
    del graph.initializer[0], graph.node[0].input[1]
    graph.node[0].attribute.append(helper.make_attribute("axes", [1]))
    assert converted == model


def test_one_of_several_new_nodes_takes_the_name():
    model = model_at(13, "(float[2, 3, 4] x) => (float[2, 3, 4] y) { [soft] y = Softmax<axis = 1>(x) }")
    model.graph.node[0].metadata_props.add(key="k", value="v")
    nodes = assert_converts(model, 12).graph.node
    assert [(node.op_type, node.name, len(node.metadata_props)) for node in nodes if node.name] == [
        ("Softmax", "soft", 1)
    ]


def test_constants_are_folded_shared_and_removed_only_if_the_conversion_made_or_orphaned_them():
    text = """(float[N, 4] x) => (float[N, 1] y, int64[1] kept) <int64[1] idle = {5}, int64[1] half = {1}> {
        a = Constant<value_ints = [0]>() b = Add(a, half) kept = Identity(a) dead = Neg(x)
        g = Gelu(x) h = Gelu(g) y = ReduceMax(h, b) }"""
    converted = assert_converts(model_at(20, text), 17)
    assert [tensor.name for tensor in converted.graph.initializer] == ["idle"]
    made = [node.output[0] for node in converted.graph.node]
    assert {"a", "dead"} < set(made)
    assert "b" not in made
    assert not {"Cast", "CastLike"} & set(op_types(converted))
    assert op_types(converted).count("Identity") == 1
    constants = [node.attribute[0].SerializeToString() for node in converted.graph.node if node.op_type == "Constant"]
    assert len(constants) == len(set(constants))


@pytest.mark.skipif(api_implementation.Type() == "python", reason="this back end cannot hold the input")
def test_a_name_that_is_not_utf_8_is_refused():
    model = onnxsmith.ModelProto.FromString(model_at(18, MEAN).SerializeToString().replace(b"mean", b"me\xffn"))
    with pytest.raises(ConvertError, match="not UTF-8"):
        convert_version(model, 17)


def test_new_names_avoid_the_model_s():
    text = "(float[3] x) => (float[1, 3] y) { axes__1 = Neg(x) y = Unsqueeze<axes = [0]>(axes__1) }"
    assert_converts(model_at(11, text), 13)


def test_subgraphs_are_converted_with_the_constants_around_them():
    text = """(bool c, float[N, 4] x) => (float[N, 1] y) <int64[1] a = {1}> { b = Constant<value_ints = [-1]>()
        y = If<then_branch = t () => (float[N, 1] p) { p = ReduceMax(x, a) },
               else_branch = e () => (float[N, 1] q) { q = If<then_branch = u () => (float[N, 1] r) { g = Gelu(x)
                   r = ReduceMin(g, b) }, else_branch = v () => (float[N, 1] s) { s = ReduceSum(x, b) }>(c) }>(c) }"""
    converted = assert_converts(model_at(20, text), 11)
    assert (op_types(converted), len(converted.graph.initializer)) == (["If"], 0)


@pytest.mark.parametrize(
    ("source", "target", "text"),
    [
        (16, 15, "(float[2] x) => (float[2] y) { y = Identity(x) }"),
        (15, 14, "(float[2] x) => (int64[1] y) { y = Shape(x) }"),
        (20, 19, "(int64[1] x) => (float[N] y) { y = ConstantOfShape(x) }"),
    ],
)
def test_a_node_that_needs_no_change_is_untouched(source, target, text):
    model = model_at(source, text)
    assert assert_converts(model, target).graph == model.graph


def test_a_subgraph_is_never_computed_in_another_opset_than_its_own():
    text = """() => (float[?, ?, ?] y) <bool c = {1}> { y = If<
        then_branch = t () => (float[1, 2, 2] p) <float[1, 2, 2] w = {1, 2, 3, 4}> { p = Softmax(w) },
        else_branch = e () => (float[1, 1, 1] q) { q = Constant<value = float[1, 1, 1] {0}>() }>(c) }"""
    with pytest.raises(ConvertError, match="different shapes"):
        convert_version(model_at(13, text), 10)


def test_a_sparse_initializer_is_kept_and_can_be_read():
    model = model_at(18, "(float[2, 4] x) => (float[1, 1] y) { s = Add(x, w) y = ReduceMax(s, a) }")
    model.graph.sparse_initializer.append(numpy_helper.sparse_from_array(np.float32([0, 0, 5, 0]), "w"))
    model.graph.sparse_initializer.append(numpy_helper.sparse_from_array(np.int64([0, 1]), "a"))
    converted = convert_version(model, 13)
    assert converted.graph.sparse_initializer[:] == model.graph.sparse_initializer[:1]
    assert_same(runtime_outputs(converted, seeded_feeds(model)), runtime_outputs(model, seeded_feeds(model)))


def test_a_function_is_converted_for_all_its_calls():
    model = with_functions(
        "(float[N, 4] x) => (float[?, ?] y) { a = local.F<k = [0]>(x) y = local.F<k = [1]>(a) }",
        "F <k> (p) => (q) { m = ReduceMean<axes: ints = @k>(p) q = local.G(p, m) }",
        "G (p, m) => (q) { q = Sub(p, m) }",
        opset=13,
    )
    converted = assert_converts(model, 18)
    assert [(function.name, opset_of(function)) for function in converted.functions] == [("F", 18), ("G", 18)]
    assert converted.functions[0].node[0].attribute[0].ref_attr_name == "k"


def test_calls_that_need_different_bodies_get_a_function_each():
    model = with_functions(
        """(float[N, 4] x) => (float[?, ?] y) <int64[1] zero = {0}, int64[1] one = {1}> {
            a = local.F(x, zero) b = local.F(x, one) c = local.F(b, zero) d = local.F(x) y = Sum(a, b, c, d) }""",
        "F (p, axes) => (q) { q = ReduceMax(p, axes) }",
    )
    converted = assert_converts(model, 13)
    assert op_types(converted) == ["F", "F_1", "F", "F_2", "Sum"]


def test_a_function_that_nothing_calls_is_converted_too():
    model = with_functions(MEAN, "F <k> (p) => (q) { q = Unsqueeze<axes: ints = @k>(p) }", opset=18)
    model.functions[0].opset_import[0].version = 11
    assert op_types(convert_version(model, 18).functions[0]) == ["Constant", "Unsqueeze"]


@pytest.mark.parametrize(("length", "error"), [(2, checker.ValidationError), (2000, onnxsmith.LimitError)])
def test_calls_without_end_are_refused(length, error):
    chain = (f"F{index} () => (q) {{ q = local.F{(index + 1) % length}() }}" for index in range(length))
    with pytest.raises(error):
        convert_version(with_functions("() => (float y) { y = local.F0() }", *chain), 13)


def test_the_inliner_converts_a_function_that_only_takes_more_types():
    model = with_functions("(float[2] x) => (float[2] y) { y = local.F(x) }", "F (p) => (q) { q = Relu(p) }", opset=13)
    model.functions[0].opset_import[0].version = 6
    assert op_types(inliner.inline_local_functions(model, convert_version=True)) == ["Relu"]


def test_training_info_is_converted_and_what_it_sets_is_no_constant():
    model = model_at(13, "(float[2] x) => (float[2] y) <float low = {0}, int64[1] a = {0}> { y = Clip(x, low) }")
    info = model.training_info.add()
    info.algorithm.CopyFrom(parser.parse_graph("step () => (float next) { next = ReduceSum<keepdims = 0>(y, a) }"))
    info.update_binding.add(key="low", value="next")
    converted = convert_version(model, 10)
    assert converted.graph.node[0].input == ["x", "low"]
    assert converted.training_info[0].update_binding == info.update_binding
    assert converted.training_info[0].algorithm.node[0].input == ["y"]
    checker.check_model(converted, full_check=True)


def test_an_input_is_a_constant_only_if_the_caller_says_so_and_stays_an_input():
    model = model_at(18, MEAN.replace("x)", "x, int64[1] a)", 1))
    with pytest.raises(ConvertError, match="known only at run time"):
        convert_version(model, 17)
    converted = assert_converts(model, 17, constant_defaults=True)
    assert (converted.graph.input, converted.graph.initializer) == (model.graph.input, model.graph.initializer)


def test_the_alias_takes_listed_initializers_for_constants():
    text = onnxsmith.printer.to_text(model_at(18, MEAN.replace("x)", "x, int64[1] a)", 1)))
    run_python(
        f"""import onnxsmith; onnxsmith.install_as_onnx()
import onnx.parser, onnx.version_converter
graph = onnx.version_converter.convert_version(onnx.parser.parse_model({text!r}), 13).graph
assert graph.node[0].input == ["x"] and [value.name for value in graph.input] == ["x", "a"]"""
    )


@pytest.fixture
def with_data_file(tmp_path):
    model = theirs(model_at(18, "(float[N, 4] x) => (float[N, 1] y) { p = MatMul(x, w) y = ReduceMean(p, a) }"))
    for name, array in {"w": np.ones((4, 2000), np.float32), "a": np.int64([1])}.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
    onnx.save(model, tmp_path / "m.onnx", save_as_external_data=True, location="m.data", size_threshold=0)
    return tmp_path / "m.onnx"


def test_axes_in_a_data_file_are_read_and_the_weights_stay_there(with_data_file):
    model = onnxsmith.load(with_data_file, load_external_data=False)
    converted = convert_version(model, 17)
    assert converted.graph.node[1].attribute[0].ints == [1]
    assert converted.graph.initializer[:] == model.graph.initializer[:1]


def test_axes_in_a_data_file_that_cannot_be_found_are_an_error(with_data_file):
    model = onnxsmith.ModelProto.FromString(with_data_file.read_bytes())
    with pytest.raises(ConvertError, match="its input axes cannot be read"):
        convert_version(model, 17)
    assert convert_version(model, 21).graph == model.graph


def test_the_command_converts_and_streams_the_weights(with_data_file):
    output = with_data_file.with_name("out.onnx")
    assert main(["convert", str(with_data_file), str(output), "--opset", "13"]) == 0
    converted, feeds = onnxsmith.load(output, load_external_data=False), {"x": np.ones((3, 4), np.float32)}
    assert (opset_of(converted), converted.graph.initializer[0].data_location) == (13, TensorProto.EXTERNAL)
    assert_same(runtime_outputs(output, feeds), [np.full((3, 1), 4, np.float32)])


def test_the_command_lists_what_it_cannot_convert_and_writes_nothing(tmp_path, capsys):
    onnxsmith.save(model_at(18, "(int32[2] x) => (int32[2] y) { [flip] y = BitwiseNot(x) }"), tmp_path / "m.onnx")
    assert main(["convert", str(tmp_path / "m.onnx"), str(tmp_path / "out.onnx"), "--opset", "13"]) == 2
    assert "BitwiseNot 'flip'" in capsys.readouterr().err
    assert not (tmp_path / "out.onnx").exists()


def test_the_error_lists_every_node_and_the_nearest_opset():
    text = """(float[1, 1, 2, 2] x, float[1, 2, 2, 2] g, int64[1] a) => (float[?, ?, ?, ?] y) {
        [sample] s = GridSample(x, g) t = ReduceSum(s, a) y = Gelu(t) }"""
    with pytest.raises(ConvertError) as caught:
        convert_version(model_at(20, text), 11)
    assert str(caught.value).splitlines() == [
        "2 nodes cannot be converted to opset 11. The nearest opset that can be reached is 16.",
        "  GridSample 'sample' in graph 'g': opset 11 has no GridSample",
        "  ReduceSum 't' in graph 'g': its input axes is known only at run time",
    ]
    assert ([obstacle.node for obstacle in caught.value.obstacles], caught.value.nearest_opset) == (["sample", "t"], 16)
    assert isinstance(caught.value, RuntimeError)


@pytest.mark.parametrize(
    ("target", "domain", "problem"),
    [
        (0, "", "has opsets 1 to"),
        (99, "", "has opsets 1 to"),
        (1, "ai.onnx.ml", "does not import"),
        (1, "x", "no schemas"),
    ],
)
def test_a_target_that_is_none_is_refused(target, domain, problem):
    with pytest.raises(ConvertError, match=problem):
        convert_version(model_at(18, MEAN), target, domain=domain)


@pytest.mark.parametrize(("target", "ir_version"), [(7, 3), (9, 4), (11, 6), (13, 7), (17, 8), (21, 10), (23, 11)])
def test_the_ir_version_is_that_of_the_target_whatever_the_metadata(target, ir_version):
    model = model_at(18, MEAN)
    model.graph.node[0].metadata_props.add(key="namespace", value="torch")
    assert assert_converts(model, target).ir_version == ir_version


def test_a_type_a_function_or_a_weight_holds_the_ir_version_up():
    weighted = model_at(18, "(float[2] x) => (float[2] y) <float w = {1}> { y = Add(x, w) }")
    assert convert_version(weighted, 7).ir_version == 4
    weighted.graph.initializer.append(helper.make_tensor("packed", TensorProto.INT4, [1], [1]))
    assert convert_version(weighted, 13).ir_version == 10
    calling = with_functions("(float[2] x) => (float[2] y) { y = local.F(x) }", "F (p) => (q) { q = Neg(p) }")
    assert convert_version(calling, 13).ir_version == 8


def test_the_weights_of_an_early_model_do_not_become_defaults():
    model = model_at(8, "(float[2] x, float w) => (float[2] y) <float w = {1}> { y = Add(x, w) }", ir_version=3)
    assert assert_converts(model, 21).ir_version == 3


def test_an_operator_of_onnxruntime_s_own_stays():
    model = model_at(18, "(float[2, 4] x, float[4] s) => (float[2, 4] y) { y = SimplifiedLayerNormalization(x, s) }")
    assert convert_version(model, 13).graph == model.graph


def test_a_model_of_only_ml_operators_gains_the_default_domain_if_it_needs_it():
    model = model_at(17, classifier(), ml=3)
    del model.opset_import[0]
    converted = convert_version(model, 5, domain="ai.onnx.ml")
    check(converted)
    assert_same(outputs(converted, {"x": ROWS}), outputs(model, {"x": ROWS}))
