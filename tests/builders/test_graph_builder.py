"""GraphBuilder, with onnx's checker and onnxruntime as judges."""

import collections
import functools
import inspect
import itertools

import ml_dtypes
import numpy as np
import onnx
import pytest

import onnxsmith
from onnxsmith import BuildError, GraphBuilder, LimitError, TensorProto, helper, numpy_helper
from onnxsmith_generated import opsets
from onnxsmith_generated.opsets import MicrosoftOpset1, MlOpset3, Opset8, Opset13, Opset21
from support.runtime import runtime_outputs
from support.schemas import run_python

X = np.arange(8, dtype=np.float32).reshape(2, 4) - 3


@pytest.fixture
def g():
    return GraphBuilder("net")


@pytest.fixture
def op(g):
    return Opset21(g)


@pytest.fixture
def x(g):
    return g.input("x", np.float32, ["N", 4])


def checked(g):
    model = g.build()
    onnxsmith.checker.check_model(model, full_check=True)
    onnx.checker.check_model(model.SerializeToString(), full_check=True)
    return model


def run(g, **feeds):
    return runtime_outputs(checked(g), feeds)


def constants(g):
    return [numpy_helper.to_array(tensor) for tensor in checked(g).graph.initializer]


def test_values_know_their_types_and_the_model_states_them(g, op, x):
    joined = op.Concat(x, x, axis=0)
    flat = op.Reshape(joined, op.Concat(op.Shape(x, end=1), [-1], axis=0))
    found = op.NonZero(flat)
    assert [(each.dtype, each.shape) for each in (joined, flat, found)] == [
        (np.float32, ("2*N", 4)),
        (np.float32, ("N", 8)),
        (np.int64, (2, None)),
    ]
    items = op.SplitToSequence(x, axis=1)
    assert (items.dtype, items.shape, items.type.WhichOneof("value")) == (None, None, "sequence_type")
    g.output(found, "y")
    graph = checked(g).graph
    assert {info.name for info in graph.value_info} == {node.output[0] for node in graph.node} - {"y"}
    assert next(info.type for info in graph.value_info if info.name == flat.name) == flat.type


def test_unknown_sizes_are_not_taken_for_each_other(g, op, x):
    first, second = (op.Shape(op.NonZero(x), start=1) for _ in range(2))
    assert op.ConstantOfShape(op.Sub(first, first)).shape == (0,)
    assert op.ConstantOfShape(op.Sub(first, second)).shape == (None,)


@pytest.mark.parametrize("dtype", [np.float16, np.float64, np.int32, np.uint8, ml_dtypes.bfloat16])
def test_a_scalar_takes_the_type_of_its_peer(g, op, dtype):
    g.output(op.Add(3, g.input("x", dtype, [2])))
    assert [(each.dtype, each.tolist()) for each in constants(g)] == [(dtype, 3)]


@pytest.mark.parametrize(
    ("make", "dtypes"),
    [
        (lambda op, x: op.Reshape(x, [-1]), [np.int64]),
        (lambda op, x: op.Gather(x, 0), [np.int64]),
        (lambda op, x: op.Pow(x, 2.5), [np.float32]),
        (lambda op, x: op.Sqrt(2), [np.float32]),
        (lambda op, x: op.Range(0, 1, 0.25), [np.float32] * 3),
        (lambda op, x: op.Where(True, np.float64(1), 2), [np.bool_, np.float64, np.float64]),
        (lambda op, x: op.StringConcat("a\0", ["b"]), [object, object]),
        (lambda op, x: op.ReduceSum(x, []), [np.int64]),
    ],
)
def test_python_values_without_a_peer_get_a_fitting_type(g, op, x, make, dtypes):
    g.output(make(op, x))
    assert [each.dtype for each in constants(g)] == dtypes


def test_equal_scalars_share_a_constant_and_only_they(g, op, x):
    for scalar in (0.0, -0.0, 0.0, [0.0]):
        x = op.Add(x, scalar)
    g.constant([1, 2, 3], "unused")
    g.output(x)
    assert [repr(each.tolist()) for each in constants(g)] == ["0.0", "-0.0", "[0.0]"]


def test_an_array_is_copied_when_it_is_passed(g, op, x):
    weights = np.ones(4, np.float32)
    first = op.Add(x, weights)
    weights += 1
    g.output(op.Add(first, weights))
    np.testing.assert_array_equal(run(g, x=X)[0], X + 3)


def test_a_node_holds_the_attributes_that_were_passed(g, op, x):
    made = [op.Softmax(x), op.Softmax(x, axis=-1), op.Elu(x, alpha=0), op.Elu(x, alpha=-0.0)]
    g.output(op.Transpose(op.Sum(*made), perm=np.array([1, 0])))
    found = [[repr(helper.get_attribute_value(each)) for each in node.attribute] for node in checked(g).graph.node]
    assert found == [[], ["-1"], ["0.0"], ["-0.0"], [], ["[1, 0]"]]
    assert inspect.signature(op.Softmax).parameters["axis"].default == -1


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda g, op, x: op.Add(x, np.int64(1)), "Add-14: input B is int64, but A made T float"),
        (lambda g, op, x: op.Add(x, np.float64(1)), "Add-14: input B is double"),
        (lambda g, op, x: op.Relu("text"), "Relu-14: input X"),
        (lambda g, op, x: op.Add(x, "1.5"), "Add-14: input B: FLOAT cannot hold text"),
        (lambda g, op, x: op.Add(x, [1, 2, 3]), r"Add-14: shapes \[N, 4\] and \[3\] do not broadcast"),
        (lambda g, op, x: op.Mul(np.int32(2), 0.5), "Mul-14: input B: INT32 cannot hold the value 0.5"),
        (lambda g, op, x: op.Add(np.uint8(2), 256), "UINT8 cannot hold the value 256"),
        (lambda g, op, x: op.QuantizeLinear(x, 0.1, 0), "y_zero_point: a Python value does not say which type"),
        (lambda g, op, x: op.Reshape(x, [op.Size(x), 1]), "Reshape-21: input shape: a list cannot hold values"),
        (lambda g, op, x: op.Concat([x, x], axis=0), r"Concat-13: input inputs: .* as `\*values`"),
        (lambda g, op, x: op.Cast(x, to=np.float16), "An element type goes by its code"),
        (lambda g, op, x: op.Elu(x, alpha=1e39), "does not fit the 32 bits"),
        (lambda g, op, x: g.input("\ud800", np.float32, []), "cannot be written as UTF-8"),
        (
            lambda g, op, x: op.If(True, then_branch=lambda: g.input("z", x.dtype, x.shape), else_branch=lambda: x),
            "the inputs of a subgraph or a function are its arguments",
        ),
        (lambda g, op, x: op.Add(x, None), "Add-14: input B is required"),
        (lambda g, op, x: op.Add(x, {}), "input B: expected a value.* not dict"),
        (lambda g, op, x: op.Sum(x, None, x), "Sum-13: .*None"),
        (lambda g, op, x: op.Sum(), "Sum-13: has 0 inputs"),
        (lambda g, op, x: op.Softmax(x, axis=2), "Softmax-13: axis 2 is out of range"),
        (lambda g, op, x: op.Softmax(x, axis=1.0), "Softmax-13: attribute 'axis'"),
        (lambda g, op, x: op.Softmax(x, axis=2**70), "Softmax-13: an attribute does not fit"),
        (lambda g, op, x: op.Elu(x, alpha="1"), "attribute 'alpha': expected a number"),
        (lambda g, op, x: op.Concat(x, axis=None), "attribute 'axis' is required"),
        (lambda g, op, x: op.Transpose(x, perm=1), "attribute 'perm': expected a list"),
        (lambda g, op, x: op.Gelu(x, approximate="fast"), "'fast' is not one of 'none', 'tanh'"),
        (lambda g, op, x: op.Cast(x, to=999), "Cast-21: 999 is not an element type"),
        (lambda g, op, x: op.Dropout(x, outputs=3), "Dropout-13: it gives 1 to 2 outputs, not 3"),
        (lambda g, op, x: op.Dropout(x, outputs="mask"), r"a list of names among \['output', 'mask'\]"),
        (lambda g, op, x: op.Split(x, num_outputs=10**12), "Split-18: it gives 1 to 1,000,000 outputs"),
        (lambda g, op, x: op.Split(x), "Pass outputs=N"),
        (lambda g, op, x: op.Relu(GraphBuilder().input("other", np.float32, [])), "'other' belongs to another graph"),
        (lambda g, op, x: Opset13(g), "uses version 21 of domain ''"),
        (lambda g, op, x: g.input("x", np.float32, []), "the name 'x' is taken"),
        (lambda g, op, x: g.input("", np.float32, []), "a name is text"),
        (lambda g, op, x: g.input("z", np.float32), "the rank of input 'z' is not known"),
        (lambda g, op, x: g.input("z", "float", []), "32 bits in ONNX and 64 in numpy"),
        (lambda g, op, x: g.input("z", "datetime64", []), "not an element type"),
        (lambda g, op, x: g.input("z", np.float32, "NC"), "a shape is a list"),
        (lambda g, op, x: g.input("z", np.float32, [2.5]), "a dimension is a size"),
        (lambda g, op, x: g.input("z", helper.make_tensor_type_proto(999, [])), "the type is not valid"),
        (lambda g, op, x: g.constant(TensorProto(data_type=1, dims=[3], float_data=[1])), "constant: "),
        (lambda g, op, x: g.constant(TensorProto(data_type=1, data_location=1)), "its data is in a file"),
        (lambda g, op, x: g.output(x, "y", shape=[3]), r"declared \?\[3\], but is float\[N, 4\]"),
        (lambda g, op, x: g.build(), "has no outputs"),
    ],
)
def test_a_mistake_is_refused_and_building_goes_on(g, op, x, mistake, message):
    with pytest.raises(BuildError, match=message):
        mistake(g, op, x)
    g.output(op.Neg(x), "y")
    assert not checked(g).graph.initializer


def test_a_value_has_no_truth(op, x):
    with pytest.raises(TypeError, match="Use If or Where"):
        bool(op.Less(x, 0))


def test_optional_outputs_by_number_and_by_name(g, op):
    steps = g.input("steps", np.float32, [5, 1, 2])
    arguments = steps, np.ones((1, 12, 2), np.float32), np.ones((1, 12, 3), np.float32)
    every = op.LSTM(*arguments, hidden_size=3)
    cell, hidden = op.LSTM(*arguments, hidden_size=3, outputs=["Y_c", "Y_h"])
    (first,) = op.LSTM(*arguments, hidden_size=3, outputs=1)
    for value in (*every, first, hidden, cell):
        g.output(value)
    assert [list(map(bool, node.output)) for node in g.build().graph.node] == [[True] * 3, [False, True, True], [True]]
    results = run(g, steps=np.ones((5, 1, 2), np.float32))
    for whole, asked in zip(results[:3], results[3:], strict=True):
        np.testing.assert_array_equal(whole, asked)


def test_any_value_can_be_an_output_any_number_of_times(g, op, x):
    y = op.Neg(x)
    named = {"copy": x, "y": y, "again": y, "seven": 7, "kept": g.constant([1.5], "w")}
    for name, value in named.items():
        g.output(value, name)
    assert [info.name for info in checked(g).graph.output] == list(named)
    assert [each.tolist() for each in run(g, x=X)] == [X.tolist(), (-X).tolist(), (-X).tolist(), 7, [1.5]]


def test_an_output_of_unknown_rank_needs_a_shape(g, op, x):
    y = op.Reshape(x, g.input("shape", np.int64, [None]))
    with pytest.raises(BuildError, match="the rank of output 'y' is not known"):
        g.output(y, "y")
    assert g.output(y, "y", shape=["rows", None]).shape == ("rows", None)
    checked(g)


def test_a_declaration_that_spoils_an_earlier_node_is_found(g, op):
    x = g.input("x", np.float32, [None])
    g.output(op.Add(x, [1, 2, 3]))
    g.declare(x, shape=[2])
    with pytest.raises(onnxsmith.checker.ValidationError, match="do not broadcast"):
        g.build()


def test_build_runs_no_second_pass(g, op, x, monkeypatch):
    monkeypatch.setattr("onnxsmith._inference.engine.Inference.run_graph", None)
    g.output(op.Relu(x), "y")
    first = g.build()
    g.output(op.Neg(x), "z")
    assert (len(first.graph.node), len(g.build().graph.node)) == (1, 2)


def test_scopes_prefix_the_names_of_nodes_and_values(g, op, x):
    g.input("a/b/Add_3", np.float32, [])
    for name in "bc":
        with g.scope("a"), g.scope(name):
            x = g.rename(op.Add(x, g.constant(1.0, "bias")), "sum")
            with pytest.raises(BuildError, match=f"Not-1 in 'a/{name}'"):
                op.Not(x)
    g.output(op.Relu(x), "y")
    graph = checked(g).graph
    assert [tensor.name for tensor in graph.initializer] == ["a/b/bias", "a/c/bias"]
    assert [(node.name.rpartition("_")[0], node.output[0]) for node in graph.node] == [
        ("a/b/Add", "a/b/sum"),
        ("a/c/Add", "a/c/sum"),
        ("Relu", "y"),
    ]


def test_only_the_domains_in_use_are_imported(g, op, x):
    ml, microsoft = MlOpset3(g), MicrosoftOpset1(g)
    opsets.PreviewOpset1(g)
    g.output(op.Neg(ml.Binarizer(microsoft.QuickGelu(x), threshold=1.5)))
    imports = {opset.domain: opset.version for opset in g.build().opset_import}
    assert imports == {"": 21, "ai.onnx.ml": 3, "com.microsoft": 1}
    np.testing.assert_array_equal(run(g, x=X)[0], -1.0 * (X > 1.5))


@pytest.mark.parametrize(
    ("opset", "make", "ir_version"),
    [
        (Opset8, lambda g, op, x: op.Relu(x), 3),
        (Opset8, lambda g, op, x: op.Add(x, 1), 4),
        (Opset13, lambda g, op, x: op.Add(x, 1), 7),
        (Opset13, lambda g, op, x: g.function(op.Relu)(x), 8),
        (Opset13, lambda g, op, x: g.input("narrow", "float8_e4m3fn", []), 9),
        (Opset21, lambda g, op, x: op.Relu(x), 10),
    ],
)
def test_the_lowest_ir_version_that_suffices(g, x, opset, make, ir_version):
    g.output(make(g, opset(g), x))
    assert checked(g).ir_version == ir_version


def test_branches_may_return_outer_values_and_constants(g, op, x):
    flag = g.input("flag", bool, [])
    for value in op.If(flag, then_branch=lambda: (x, x, 1), else_branch=lambda: [op.Mul(x, 2), op.Neg(x), 2]):
        g.output(value)
    assert [each.tolist() for each in run(g, x=X, flag=np.array(True))] == [X.tolist(), X.tolist(), 1]
    assert [each.tolist() for each in run(g, x=X, flag=np.array(False))] == [(2 * X).tolist(), (-X).tolist(), 2]


def test_a_body_is_traced_once_unless_shapes_change(g, op):
    seen = []

    def body(grow):
        def step(number, going, rows):
            seen.append(rows.shape)
            with g.scope(str(grow)):
                row = g.constant([[1.0, 2.0]], "row")
            return going, op.Concat(rows, row, axis=0) if grow else op.Add(rows, row)

        return step

    (steady,) = op.Loop(3, None, np.zeros((1, 2), np.float32), body=body(grow=False))
    assert (seen, steady.shape) == ([(1, 2)], (1, 2))
    (grown,) = op.Loop(3, None, steady, body=body(grow=True))
    assert (seen[-1], grown.shape) == ((None, 2), (None, 2))
    g.output(grown)
    assert run(g)[0].tolist() == [[3, 6], [1, 2], [1, 2], [1, 2]]


def test_scan_and_sequence_map_take_python_functions_as_bodies(g, op, x):
    def step(total, row):
        total = op.Add(total, row)
        return total, total

    total, running = op.Scan(np.zeros(4, np.float32), x, body=step, num_scan_inputs=1)
    assert (total.shape, running.shape) == ((4,), ("N", 4))
    (doubled,) = op.SequenceMap(op.SplitToSequence(running), body=lambda item: op.Mul(item, 2))
    g.output(op.ConcatFromSequence(doubled, axis=0))
    np.testing.assert_array_equal(run(g, x=X)[0], 2 * X.cumsum(0))


def test_mistakes_in_subgraphs_are_refused_and_leave_no_node(g, op, x):
    flag, leaked = g.input("flag", bool, []), []

    def leak():
        leaked.append(g.rename(op.Neg(x), "inner"))
        return leaked[-1]

    with pytest.raises(BuildError, match=r"If-21: .*must be the same"):
        op.If(flag, then_branch=leak, else_branch=lambda: 1)
    with pytest.raises(BuildError, match="If-21: else_branch has 2 outputs, but must have 1"):
        op.If(flag, then_branch=leak, else_branch=lambda: (x, x))
    with pytest.raises(BuildError, match=r"a result of else_branch: .* not NoneType"):
        op.If(flag, then_branch=leak, else_branch=lambda: None)
    with pytest.raises(BuildError, match=r"Loop-21: body is called with 3 values \(int64\[\], bool\[\], float\[N, 4\]"):
        op.Loop(3, None, x, body=lambda x: x)
    with pytest.raises(ZeroDivisionError):
        op.If(flag, then_branch=leak, else_branch=lambda: 1 / 0)
    with pytest.raises(BuildError, match="the values that it returns"):
        op.If(flag, then_branch=leak, else_branch=lambda: g.output(x))
    g.output(op.If(flag, then_branch=leak, else_branch=lambda: x)[0])
    with pytest.raises(BuildError, match="'inner' belongs to another graph"):
        op.Relu(leaked[-1])
    assert len(checked(g).graph.node) == 1


def test_a_ready_made_subgraph_runs_and_is_checked(g, op, x):
    branch = onnxsmith.parser.parse_graph("branch () => (float[N, 4] z) { z = Neg(x) }")
    g.output(op.If(g.input("flag", bool, []), then_branch=branch, else_branch=lambda: x)[0])
    np.testing.assert_array_equal(run(g, x=X, flag=np.array(True))[0], -X)
    branch.node[0].input[0] = "missing"
    g.output(op.If(True, then_branch=branch, else_branch=lambda: x)[0])
    with pytest.raises(onnxsmith.checker.ValidationError, match="missing"):
        g.build()


def test_new_names_avoid_those_of_a_ready_made_subgraph(g, op, x):
    names = [f"constant_{number}" for number in range(8)]
    nodes = "".join(f"{name} = Neg(x) " for name in names)
    branch = onnxsmith.parser.parse_graph(f"branch () => (float[N, 4] {names[-1]}) {{ {nodes} }}")
    g.output(op.Add(op.If(g.input("flag", bool, []), then_branch=branch, else_branch=branch)[0], 1.0))
    np.testing.assert_array_equal(run(g, x=X, flag=np.array(True))[0], 1 - X)


def test_nesting_stops_where_the_model_could_not_be_read(g, op, x):
    flag = g.input("flag", bool, [])

    def nested(depth):
        return op.If(flag, then_branch=lambda: nested(depth - 1), else_branch=lambda: x)[0] if depth else x

    with pytest.raises(LimitError, match="more than 31 deep"):
        nested(32)
    g.output(nested(31))
    onnxsmith.checker.check_model(g.build().SerializeToString())


def test_python_functions_become_local_functions_that_run(g, op, x):
    offset = g.constant(np.ones(4, np.float32), "offset")

    @g.function
    def halve(x):
        return op.Mul(x, 0.5)

    @g.function
    def shift(x, *, times):
        (moved,) = op.Loop(times, True, x, body=lambda number, going, x: (going, op.Add(halve(x), offset)))
        return moved, x

    first, same = shift(x, times=g.constant(2))
    second, _ = shift(op.Concat(first, same, axis=0), times=g.constant(1))
    g.output(second, "y")
    g.output(halve(op.Cast(x, to=TensorProto.DOUBLE)), "wide")
    assert second.shape == ("2*N", 4)
    assert [function.name for function in g.build().functions] == ["halve", "shift", "halve_0"]
    y, wide = run(g, x=X)
    np.testing.assert_array_equal(y, np.concatenate([X / 4 + 1.5, X]) / 2 + 1)
    assert (wide.dtype, wide.tolist()) == (np.float64, (X / 2).tolist())


def test_mistakes_in_functions_are_refused(g, op, x):
    with pytest.raises(BuildError, match="enters a function only as an argument"):
        g.function(lambda: op.Relu(x))()
    with pytest.raises(BuildError, match="or a function are its arguments"):
        g.function(lambda: g.input("z", np.float32, []))()
    with pytest.raises(BuildError, match="must return at least one value"):
        g.function(lambda x: ())(x)
    with pytest.raises(BuildError, match="Choose another"):
        g.function(op.Relu, domain="")


def test_each_class_has_the_operators_of_its_version():
    schemas = sorted(onnx.defs.get_all_schemas_with_history(), key=lambda schema: schema.since_version)
    classes = [getattr(opsets, name) for name in opsets.__all__ if name != "MicrosoftOpset1"]
    for each in classes:
        current = {s.name: s for s in schemas if s.domain == each._domain and s.since_version <= each._version}
        methods = {name: method for name, method in vars(each).items() if not name.startswith("_")}
        assert methods.keys() == {name for name, schema in current.items() if not schema.deprecated}
        for name, method in methods.items():
            parameters = inspect.signature(method).parameters.values()
            keywords = {it.name: it.default is it.empty for it in parameters if it.kind is it.KEYWORD_ONLY}
            keywords.pop("outputs", None)
            assert keywords == {key: it.required for key, it in current[name].attributes.items()}
            positional = [it.name.rstrip("_") for it in parameters if it.kind is not it.KEYWORD_ONLY]
            assert positional == ["self", *(it.name for it in current[name].inputs)]
    assert {(each._domain, each._version) for each in classes} >= {(s.domain, s.since_version) for s in schemas}


def test_a_signature_is_emitted_once():
    classes = [getattr(opsets, f"Opset{version}") for version in range(1, onnx.defs.onnx_opset_version() + 1)]
    functions = {(name, each) for cls in classes for name, each in vars(cls).items() if not name.startswith("_")}
    signatures = [(name, str(inspect.signature(each)), each.__code__.co_consts[1:]) for name, each in functions]
    repeated = [name for (name, *_), group in itertools.groupby(sorted(signatures, key=repr)) if len(list(group)) > 1]
    assert repeated == []


def test_only_the_opset_in_use_is_imported():
    loaded = run_python(
        """
import sys
from onnxsmith import GraphBuilder
from onnxsmith_generated.opsets import Opset21
g = GraphBuilder()
g.output(Opset21(g).Mul(g.input("x", "float32", [2]), 2))
g.build()
print(*sys.modules)
"""
    ).split()
    assert [name for name in loaded if name.rpartition(".")[2][:2] in ("v1", "v2")] == [Opset21.__module__]
    assert not {"ml_dtypes", "onnxsmith.checker", "onnxsmith_generated.opsets.com_microsoft"} & set(loaded)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint8", "int32", "uint64", "float16", "float32", "float64"])
def test_short_python_values_convert_as_arrays_of_them_do(dtype):
    def stored(value):
        g = GraphBuilder()
        x = g.input("x", dtype, [])
        try:
            g.output(Opset21(g).Where(g.input("mask", bool, []), x, value))
        except BuildError:
            return None
        return g.build().graph.initializer[0]

    numbers = [0, 1, 2, -1, True, 128, 2**31, 2**64 - 1, 10**400, 0.1, -0.0, 2.0, 65519.0, 65520.0, 1e39, np.inf, "1"]
    for number in numbers:
        # A nested list takes the long way, through numpy.
        for short, long, dims in [(number, [[number]], []), ([1, number], [[1, number]], [2])]:
            found, expected = stored(short), stored(long)
            assert (found is None) == (expected is None), short
            assert found is None or (found.raw_data, found.dims) == (expected.raw_data, dims), short


def test_values_enter_and_leave_a_function_in_containers(g, op, x):
    Pair = collections.namedtuple("Pair", "joined scaled")

    @g.function
    def mix(parts, options, seen):
        seen.append(len(parts))
        return Pair(op.Concat(*parts, axis=0), op.Mul(options["by"], options["factor"]))

    seen = []
    result = mix([x, op.Neg(x)], {"by": x, "factor": 3.0}, seen)
    g.output(result.joined, "joined")
    g.output(result.scaled, "scaled")
    joined, scaled = runtime_outputs(g.build(), {"x": X})
    np.testing.assert_array_equal(joined, np.concatenate([X, -X]))
    np.testing.assert_array_equal(scaled, 3 * X)
    assert seen == [2]


def test_a_constant_kept_from_an_abandoned_pass_cannot_share_its_name(g, op, x):
    weight = functools.cache(lambda: g.constant(X, "w"))
    (grown,) = op.Loop(3, None, x, body=lambda number, going, rows: (going, op.Concat(rows, weight(), axis=0)))
    g.output(op.Concat(grown, g.constant(-X, "w"), axis=0))
    with pytest.raises(onnxsmith.checker.ValidationError, match="'w'"):
        g.build()


def test_a_schema_registered_later_reaches_later_builders():
    def relu():
        g = GraphBuilder()
        return Opset21(g).Relu(g.input("x", np.uint8, [1]))

    with pytest.raises(BuildError):
        relu()
    defs, tensor = onnxsmith.defs, [onnxsmith.defs.OpSchema.FormalParameter("X", "tensor(uint8)")]
    defs.register_schema(defs.OpSchema("Relu", "", 21, inputs=tensor, outputs=tensor))
    try:
        assert relu().dtype == np.uint8
    finally:
        defs.deregister_schema("Relu", 21, "")
