"""`ReferenceEvaluator`, `OpRun` and `load_op`, as programs written for onnx use them."""

import tracemalloc

import numpy as np
import onnx
import pytest

import onnxsmith
from evaluation.comparing import assert_same, evaluate, parsed
from onnxsmith import helper, numpy_helper
from onnxsmith.reference import EvaluationError, FeedError, MissingKernelError, ReferenceEvaluator
from onnxsmith.reference.op_run import OpRun
from onnxsmith.reference.ops import load_op
from onnxsmith.reference.shape_annotation_checker import ShapeAnnotationError
from rules.nodes import floats
from support.schemas import run_python

LOCAL = ', "local" : 1'
AFFINE = "g (float[N, 2] x) => (float[N, 2] y) <float[2] w = {2, 3}> { [scale] s = Mul(x, w) y = Neg(s) }"
SHIFT = """<domain: "local", opset_import: ["" : 21]>
Shift<by: float = 1.0>(x) => (y) { amount = Constant<value_float: float = @by>() y = Add(x, amount) }"""
X, Y = floats([1, 1]), floats([-2, -3])


def test_a_model_runs_from_each_form(tmp_path):
    model, path, bare = parsed(AFFINE), tmp_path / "model.onnx", tmp_path / "bare.onnx"
    model.graph.initializer[0].CopyFrom(numpy_helper.from_array(floats(2, 3), "w"))
    onnxsmith.save(model, path)
    onnxsmith.save(onnxsmith.load(path), bare, save_as_external_data=True, size_threshold=0)
    forms = [model, onnx.load(path), path, str(bare), path.read_bytes(), onnxsmith.open_model(bare)]
    for form in [*forms, onnxsmith.load(bare, load_external_data=False)]:
        assert_same(evaluate(form, {"x": X}), [Y])
    assert_same(evaluate(bare.read_bytes(), {"x": X}, base_dir=tmp_path), [Y])
    assert_same(evaluate(model.graph, {"x": X}, opsets={"ai.onnx": 21}), [Y])
    assert_same(evaluate(model.graph.node[0], {"x": X, "w": X}), [X])


def test_an_open_model_runs_with_the_weights_that_were_assigned(tmp_path):
    onnxsmith.save(parsed(AFFINE), tmp_path / "model.onnx")
    with onnxsmith.open_model(tmp_path / "model.onnx") as opened:
        opened.weights["w"] = floats(5, 7)
        assert evaluate(opened, {"x": X})[0].tolist() == [[-5, -7]]


def test_the_properties_describe_the_model():
    evaluator = ReferenceEvaluator(model := parsed(AFFINE))
    assert (evaluator.input_names, evaluator.output_names, evaluator.opsets) == (["x"], ["y"], {"": 21})
    assert evaluator.input_types == evaluator.output_types == [model.graph.input[0].type]
    assert evaluator.get_result_types("y") == model.graph.output[0].type
    assert evaluator.get_result_types("s", exc=False) is None and not evaluator.has_linked_attribute
    assert str(evaluator) == "ReferenceEvaluator(x) -> y"


def test_any_value_can_be_asked_for(capsys):
    evaluator = ReferenceEvaluator(parsed(AFFINE), verbose=3)
    assert_same(evaluator.run(["s", "w"], {"x": X}), [-Y, floats(2, 3)])
    assert capsys.readouterr().out.startswith("Mul(x, w) -> s\n  s: float32[1, 2]\n")
    values = evaluator.run(None, {"x": X, "w": floats(1, 1)}, intermediate=True)
    assert {name: value.sum() for name, value in values.items()} == {"x": 2, "w": 2, "s": 2, "y": -2}
    with pytest.raises(FeedError, match=r"no value 'ss' to return\. Did you mean 's'"):
        evaluator.run(["ss"], {"x": X})


@pytest.mark.parametrize(
    ("feeds", "problem"),
    [
        ({}, "input 'x' is missing"),
        ({"X": X}, "no input 'X'. Did you mean 'x'"),
        ({"x": X.astype(np.float64)}, "input 'x': it has double elements, but is declared as float"),
        ({"x": floats(1, 1)}, r"input 'x': it has the shape \[2\], but is declared as \[N, 2\]"),
        ({"x": floats([1, 1, 1])}, r"input 'x': it has the shape \[1, 3\]"),
        ({"x": None}, "input 'x': it takes an array"),
        ({"x": [["a", "b"]]}, "input 'x'"),
    ],
)
def test_a_wrong_feed_is_named(feeds, problem):
    with pytest.raises(FeedError, match=problem):
        evaluate(parsed(AFFINE), feeds)


def test_plain_numbers_take_the_declared_type_and_a_shape_without_sizes_or_names_is_any():
    assert_same(evaluate(parsed(AFFINE), {"x": [[1, 1]]}), [Y])
    assert_same(evaluate(parsed("g (float[?] x) => (y) { y = Neg(x) }"), {"x": X}), [-X])


def test_an_error_names_the_nodes_that_lead_to_it():
    with pytest.raises(MissingKernelError, match=r"node 'odd' \(Rellu\).*Did you mean 'Relu'"):
        ReferenceEvaluator(parsed("g (x) => (y) { [odd] y = Rellu(x) }"))
    with pytest.raises(NotImplementedError, match=r"FastGelu-1 of domain 'com\.microsoft' has no kernel"):
        ReferenceEvaluator(parsed("g (x) => (y) { y = com.microsoft.FastGelu(x) }", imports=', "com.microsoft" : 1'))
    branch = "b () => (z) { [inner] z = Add(x, nothing) }"
    model = parsed(f"g (c, x) => (y) {{ [outer] y = If<then_branch = {branch}, else_branch = {branch}>(c) }}")
    with pytest.raises(EvaluationError, match=r"'outer' \(If\): node 'inner' \(Add\): no input.* gives 'nothing'"):
        evaluate(model, {"c": True, "x": X})


def test_nodes_run_in_any_order_but_not_in_a_circle():
    assert_same(evaluate(parsed("g (x) => (y) { y = Neg(a) a = Abs(x) }"), {"x": Y}), [Y])
    with pytest.raises(EvaluationError, match="Neg"):
        ReferenceEvaluator(parsed("g (x) => (y) { y = Neg(a) a = Abs(y) }"))


def test_changing_a_result_changes_no_feed_weight_or_later_run():
    text = """g (float[2] x) => (a, b, w, c) <float[1] w = {2}> {
        a = Identity(x) b = SequenceConstruct(x) c = Constant<value_ints = [7]>() }"""
    evaluator, x = ReferenceEvaluator(parsed(text)), floats(1, 2)
    a, [b], w, c = evaluator.run(None, {"x": x})
    for result in a, b, w, c:
        result[...] = 0
    assert x.flags.writeable
    assert_same(evaluator.run(None, {"x": x}), [floats(1, 2), [floats(1, 2)], floats(2), np.array([7])])


def test_weights_are_read_when_needed_and_values_are_freed_after_their_last_use():
    size, count = 1 << 18, 20
    nodes = [helper.make_node("Add", [f"v{index}", f"w{index}"], [f"v{index + 1}"]) for index in range(count)]
    weights = [numpy_helper.from_array(np.ones(size, np.float32), f"w{index}") for index in range(count)]
    graph = helper.make_graph(nodes, "g", [], [helper.make_empty_tensor_value_info(f"v{count}")], weights)
    evaluate(graph, {"v0": floats(0)}, opsets={"": 21})
    tracemalloc.start()
    [total] = evaluate(graph, {"v0": floats(0)}, opsets={"": 21})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total[0] == count and peak < 5 * total.nbytes


@pytest.mark.parametrize(("is_open", "reads"), [(False, [1, 2, 2, 2]), (True, [1, 2, 3, 4])])
def test_from_the_second_run_on_weights_are_kept_unless_they_are_on_disk(tmp_path, is_open, reads):
    model = parsed("g (float[1] x) => (float[] y, float[] w) { y = Add(x, w) }")
    model.graph.initializer.append(numpy_helper.from_array(ones := np.ones(1 << 13, np.float32), "w"))
    onnxsmith.save(model, tmp_path / "model.onnx")

    class Counting(ReferenceEvaluator):
        count = 0

        def retrieve_external_data(self, initializer):
            self.count += 1
            return super().retrieve_external_data(initializer)

    evaluator = Counting(tmp_path / "model.onnx" if is_open else model)
    for expected in reads:
        assert_same(results := evaluator.run(None, {"x": floats(1)}), [ones + 1, ones])
        results[1][...] = 0
        assert evaluator.count == expected


def test_a_value_lives_until_the_subgraph_that_captures_it_has_run():
    branches = "then_branch = t () => (p) { p = Neg(a) }, else_branch = e () => (a) {}"
    model = parsed(f"g (c, x) => (y) {{ a = Abs(x) b = Relu(a) y = If<{branches}>(c) }}")
    assert_same(evaluate(model, {"c": True, "x": Y}), [Y])
    assert_same(evaluate(model, {"c": False, "x": Y}), [-Y])


def test_a_function_gets_each_call_s_attributes_or_its_defaults():
    model = parsed(f"g (x) => (y) {{ a = local.Shift<by = 10.0>(x) y = local.Shift(a) }}\n{SHIFT}", imports=LOCAL)
    assert_same(evaluate(model, {"x": X}), [X + 11])
    alone = ReferenceEvaluator(model.functions[0])
    assert alone.has_linked_attribute and alone.input_types is None
    assert_same(alone.run(None, {"x": X}, attributes={"by": 5}), [X + 5])
    assert_same(evaluate(model.graph, {"x": X}, opsets={"": 21}, functions=[alone]), [X + 11])
    mean = onnxsmith.parser.parse_function(
        '<opset_import: ["" : 13]> F<a>(x) => (y) { y = ReduceMean<axes: ints = @a>(x) }'
    )
    assert_same(ReferenceEvaluator(mean).run(None, {"x": Y}, attributes={"a": []}), [floats([-2.5])])


def test_declared_shapes_are_checked_on_request():
    evaluator = ReferenceEvaluator(parsed("g (float[N] x) => (float[N] y) { y = Concat<axis = 0>(x, x) }"))
    assert_same(evaluator.run(None, {"x": floats(1)}), [floats(1, 1)])
    with pytest.raises(ShapeAnnotationError, match=r"'y': it has the shape \[2\], but N is 1 elsewhere"):
        evaluator.run(None, {"x": floats(1)}, check_shape_annotations=True)


def test_a_class_of_one_s_own_gets_its_attributes_and_cannot_change_a_feed():
    class Scale(OpRun):
        op_domain = "local"

        def _run(self, x, factors=None, label=None):
            assert (factors, label, self.label, self.op_type) == ([2, 3], "twice", "twice", "Scale")
            x *= factors
            return (x,)

    model = parsed('g (x) => (y) { y = local.Scale<factors = [2, 3], label = "twice">(x) }', imports=LOCAL)
    x = X.copy()
    assert_same([*evaluate(model, {"x": x}, new_ops=[Scale]), x], [-Y, X])
    assert_same(Scale.eval(x, factors=[2, 3], label="twice"), -Y)


def test_a_class_replaces_a_standard_operator_also_in_bodies_and_gets_the_schema_s_defaults():
    class ReduceMean(OpRun):
        def _run(self, data, axes=None, keepdims=None, noop_with_empty_axes=None):
            seen.append(keepdims)
            return (data.mean(keepdims=True),)

    seen = []
    evaluate(
        parsed("g (x) => (y) { a = ReduceMean(x) y = MeanVarianceNormalization<axes = [1]>(a) }"),
        {"x": X},
        new_ops=[ReduceMean],
    )
    assert seen[0] == 1 and len(seen) > 1


def test_a_class_can_run_its_subgraph_on_the_values_around_it():
    class Twice(OpRun):
        op_domain = "local"

        def need_context(self):
            return True

        def _run(self, x, body=None, context=None):
            for _ in range(2):
                [x] = body.run(None, {**context, "a": x})
            return (x,)

    model = parsed(
        "g (x) => (y) { k = Neg(x) y = local.Twice<body = b (a) => (c) { c = Add(a, k) }>(x) }", imports=LOCAL
    )
    assert_same(evaluate(model, {"x": X}, new_ops=[Twice]), [-X])


def test_load_op_gives_the_version_of_an_opset():
    x = np.zeros((1, 2, 2), np.float32)
    assert (load_op("", "Softmax", 12).eval(x).max(), load_op("", "Softmax", 13).eval(x).max()) == (0.25, 0.5)
    assert_same(load_op("", "Softmax", expand=True).eval(x), x + 0.5)
    assert_same([*load_op("", "Split").eval(floats(1, 2), num_outputs=2)], [floats(1), floats(2)])
    assert_same(load_op("", "ConstantOfShape").eval(np.array([1]), value=numpy_helper.from_array(floats(3))), floats(3))
    assert_same(load_op("", "Clip").eval(Y, None, np.float32(-3)), floats([-3, -3]))
    assert load_op("", "Elu").create(alpha=2.0).alpha == 2 and load_op("", "TopK").make_node().output == ["y0", "y1"]
    with pytest.raises(NotImplementedError, match="exists from version 20"):
        load_op("", "Gelu", 19)


def test_only_the_kernels_in_use_are_imported():
    script = "import sys, onnxsmith; onnxsmith.checker, onnxsmith.helper; {}; print(*sys.modules)"
    assert "_evaluation" not in run_python(script.format("pass"))
    loaded = run_python(script.format("onnxsmith.reference.ops.load_op('', 'Size').eval(1)")).split()
    assert [name.rpartition(".")[2] for name in loaded if ".kernels.ai_onnx." in name] == ["shapes"]
    assert not {"ml_dtypes", "PIL", "gguf"} & set(loaded)


def test_an_index_out_of_range_is_also_an_index_error():
    model = parsed("g (float[4] x) => (float y) <int64[1] at = {9}> { y = GatherND(x, at) }")
    with pytest.raises(IndexError, match="the GatherND node") as caught:
        evaluate(model, {"x": np.ones(4, np.float32)})
    assert isinstance(caught.value, EvaluationError)


@pytest.mark.parametrize("result", [np.ones(2), ({1, 2},), ((np.ones(2),),)])
def test_a_class_that_gives_no_tuple_of_values_gets_a_type_error(result):
    class Odd(OpRun):
        op_domain = "local"

        def _run(self):
            return result

    model = parsed("g () => (y) { y = local.Odd() }", imports=', "local": 1')
    with pytest.raises(TypeError, match=r"Odd\._run") as caught:
        evaluate(model, new_ops=[Odd])
    assert isinstance(caught.value, EvaluationError)


def test_a_function_needs_only_the_inputs_that_it_reads():
    text = '<domain: "local", opset_import: ["": 21]> f (x, spare) => (y) { y = Neg(x) }'
    function = onnxsmith.parser.parse_function(text)
    evaluator = ReferenceEvaluator(function)
    assert evaluator.proto_ is function
    assert evaluator.run(None, {"x": np.float32([2])})[0].tolist() == [-2]
    with pytest.raises(FeedError, match="'x' is missing"):
        evaluator.run(None, {"spare": np.float32([2])})
