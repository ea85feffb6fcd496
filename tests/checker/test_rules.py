"""Each rule: its code, its place and its words. Where onnx has a code for the same fault, ours is the same."""

import onnx
import pytest

from checker.samples import branching, calling, parse, plain, sparse, then_branch, weight
from onnxsmith import AttributeProto, TensorProto, TypeProto, helper
from onnxsmith.checker import ValidationError, check_model, find_problems, find_warnings

FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64
declare = helper.make_tensor_value_info


def assert_refused(model, code, text):
    with pytest.raises(ValidationError) as caught:
        check_model(model)
    assert (caught.value.code, text in str(caught.value)) == (code, True), str(caught.value)
    try:
        onnx.checker.check_model(model.SerializeToString())
    except onnx.checker.ValidationError as error:
        assert error.code in (None, code)


def assert_warned(model, code, text):
    check_model(model)
    warnings = find_warnings(model)
    assert (warnings[0].code, text in "\n".join(map(str, warnings))) == (code, True), warnings


def put(message, **fields):
    for name, value in fields.items():
        setattr(message, name, value)


def typed_input(model, proto):
    model.graph.input.append(helper.make_value_info("u", proto))


def store(model, ir_version=10, **fields):
    model.ir_version = ir_version
    model.graph.initializer.add(name="t", **fields)


def add_node(model, op_type, inputs, **attributes):
    model.graph.node.append(helper.make_node(op_type, inputs, ["z"], "new", **attributes))


def act(model):
    return model.graph.node[1]


def alpha(model):
    return act(model).attribute[0]


def cases(*rows):
    return pytest.mark.parametrize(("change", "code", "text"), rows, ids=[row[2] for row in rows])


@cases(
    (lambda m: m.ClearField("ir_version"), "ir-version-missing", "model: ir_version is not set"),
    (lambda m: put(m, ir_version=-1), "ir-version-invalid", "must be positive"),
    (lambda m: put(m, ir_version=99), "ir-version-unsupported", "ir_version is 99"),
    (lambda m: put(m, ir_version=2), "ir-version-invalid", "opset imports need IR version 3"),
    (lambda m: put(m, ir_version=3), "initializer-not-an-input", "initializer 'w' is not an input"),
    (lambda m: m.ClearField("opset_import"), "opset-import-missing", "imports no opset"),
    (lambda m: put(m.opset_import[0], version=99), "opset-version-unsupported", "version 99 of domain ''"),
    (lambda m: m.opset_import.add(domain="ai.onnx", version=99), "opset-version-unsupported", "the newest known"),
    (lambda m: m.opset_import.add(domain="own", version=2**40), "opset-version-unsupported", "out of range"),
    (lambda m: [m.metadata_props.add(key="k") for _ in "12"], "metadata-props-duplicate-key", "the key 'k'"),
    (lambda m: m.ClearField("graph"), "required-field-empty", "it has no graph"),
    (lambda m: m.graph.ClearField("name"), "required-field-empty", "the graph's name is empty"),
    (lambda m: m.graph.input.append(m.graph.input[0]), "not-ssa", "two inputs are named 'x'"),
    (lambda m: m.graph.input.append(declare("", FLOAT, [])), "required-field-empty", "the name of input #1"),
    (lambda m: m.graph.output[0].ClearField("type"), "required-field-missing", "output 'y': the type is missing"),
    (lambda m: m.graph.input.append(declare("u", FLOAT, None)), "required-field-missing", "'u': the shape is missing"),
    (lambda m: m.graph.input.append(declare("u", 99, [])), "data-type-invalid", "99 is unknown"),
    (lambda m: m.graph.value_info.append(declare("sum", 0, [2])), "data-type-invalid", "value_info 'sum'"),
    (
        lambda m: m.graph.value_info.add(name="sum").type.tensor_type.shape.dim.add(),
        "required-field-missing",
        "the element type is missing",
    ),
    (
        lambda m: m.graph.input.append(declare("u", TensorProto.INT2, [])),
        "data-type-requires-newer-ir-version",
        "int2 needs IR version 13",
    ),
    (lambda m: typed_input(m, TypeProto(sequence_type={})), "required-field-missing", "what it holds"),
    (lambda m: typed_input(m, TypeProto(opaque_type={})), "required-field-empty", "the opaque type's name"),
    (
        lambda m: typed_input(m, helper.make_map_type_proto(FLOAT, m.graph.input[0].type)),
        "data-type-invalid",
        "keys are integers or strings, not float",
    ),
    (
        lambda m: put(m.graph.output[0], name="yy"),
        "graph-output-not-produced",
        "'yy' is not defined. Did you mean 'y'?",
    ),
    (lambda m: put(m.graph.output[0].type.tensor_type, elem_type=INT64), "declaration-mismatch", "declared int64"),
    (lambda m: m.graph.input.append(declare("w", INT64, [2])), "declaration-mismatch", "'w' is declared int64"),
    (lambda m: m.graph.initializer.append(weight("w")), "not-ssa", "two initializers are named 'w'"),
    (lambda m: m.graph.initializer.append(weight("")), "required-field-missing", "the name of initializer #1"),
    (
        lambda m: m.graph.initializer.append(weight("sum")),
        "not-ssa",
        "'add' (Add-14) in graph 'main': 'sum' is already",
    ),
    (lambda m: m.graph.sparse_initializer.append(sparse([1], [0], [2], "w")), "not-ssa", "named 'w'"),
    (lambda m: m.graph.sparse_initializer.append(sparse([1], [2], [2])), "sparse-tensor-invalid", "initializer 's'"),
    (lambda m: store(m, dims=[2], data_type=FLOAT), "tensor-data-invalid", "initializer 't': FLOAT[2] takes 2"),
    (
        lambda m: store(m, 8, data_type=TensorProto.INT4, raw_data=b"\1"),
        "data-type-requires-newer-ir-version",
        "int4 needs IR version 10",
    ),
    (lambda m: m.graph.node.reverse(), "input-not-defined", "from node 'add', which stands later"),
    (lambda m: act(m).input.__setitem__(0, "summ"), "input-not-defined", "Did you mean 'sum'?"),
    (lambda m: act(m).input.__setitem__(0, "y"), "input-not-defined", "The graph has a cycle"),
    (lambda m: act(m).input.__setitem__(0, ""), "node-schema-mismatch", "input X is required"),
    (lambda m: act(m).input.append("x"), "node-schema-mismatch", "has 2 inputs, but takes 1"),
    (lambda m: add_node(m, "Sum", ["x", ""]), "node-schema-mismatch", "none of its data_0 may have an empty name"),
    (lambda m: put(act(m), op_type=""), "required-field-empty", "op_type is empty"),
    (lambda m: put(act(m), op_type="elu"), "operator-not-registered", "Did you mean 'Elu'?"),
    (lambda m: put(act(m), domain="own"), "opset-import-missing", "domain 'own' is not among"),
    (lambda m: add_node(m, "Upsample", ["x", "w"]), "operator-deprecated", "'new' (Upsample-10)"),
    (lambda m: add_node(m, "ImageScaler", ["x"]), "operator-not-registered", "no operator 'ImageScaler'"),
    (lambda m: add_node(m, "Cast", ["x"]), "node-schema-mismatch", "attribute 'to' is required"),
    (lambda m: put(alpha(m), name="alfa"), "node-schema-mismatch", "Did you mean 'alpha'?"),
    (lambda m: put(alpha(m), name=""), "required-field-empty", "the name of an attribute"),
    (lambda m: alpha(m).ClearField("type"), "required-field-missing", "attribute 'alpha': its type is missing"),
    (lambda m: put(alpha(m), i=1), "attribute-invalid", "its type is FLOAT, but it holds FLOAT and INT"),
    (lambda m: act(m).attribute.append(alpha(m)), "node-schema-mismatch", "'alpha' is given more than once"),
    (
        lambda m: m.graph.node.add(op_type="Constant", output=["z"]).attribute.add(
            name="value", type=AttributeProto.TENSOR
        ),
        "node-schema-mismatch",
        "holds nothing",
    ),
    (
        lambda m: add_node(m, "Constant", [], value=TensorProto(data_type=FLOAT, raw_data=b"abc")),
        "tensor-data-invalid",
        "'new' (Constant-21) in graph 'main': attribute 'value': FLOAT[] takes 4 bytes",
    ),
    (
        lambda m: (m.opset_import.add(domain="own", version=1), m.graph.node.add(op_type="Idle", domain="own")),
        "node-schema-mismatch",
        "node #2 (Idle) in graph 'main': has neither inputs nor outputs",
    ),
)
def test_a_fault_in_a_graph_is_refused(change, code, text):
    change(model := plain())
    assert_refused(model, code, text)


INNER = "node 'inner' (Abs-13) in then_branch of node 'choose' (If-21) in graph 'main'"


@cases(
    (lambda g: g.node[0].input.__setitem__(0, "outter"), "input-not-defined", "Did you mean 'outer'?"),
    (lambda g: g.node[0].input.__setitem__(0, "y"), "input-not-defined", "The graph has a cycle"),
    (lambda g: g.node[0].input.__setitem__(0, "q"), "input-not-defined", f"{INNER}: input 'q'"),
    (lambda g: g.node[0].input.__setitem__(0, "c"), "type-mismatch", f"{INNER}: input X is bool"),
    (lambda g: g.node.append(helper.make_node("Neg", ["x"], ["outer"])), "not-ssa", "'outer' is already defined"),
    (lambda g: g.node.append(helper.make_node("Neg", ["x"], ["p"])), "not-ssa", "'p' is already defined"),
    (lambda g: put(g.output[0], name="outer"), "graph-output-not-produced", "must pass through a node"),
    (lambda g: put(g, name=""), "required-field-empty", "then_branch of node 'choose'"),
    (lambda g: g.initializer.add(name="t", data_type=FLOAT), "tensor-data-invalid", "initializer 't'"),
    (lambda g: g.value_info.append(declare("outer", INT64, [2])), "declaration-mismatch", "'outer' is declared"),
)
def test_a_fault_in_a_subgraph_is_refused(change, code, text):
    change(then_branch(model := branching()))
    assert_refused(model, code, text)


def body(model):
    return model.functions[0]


def call(model):
    return model.graph.node[0]


def add_unused(model, op_type):
    model.functions.append(body(model))
    model.functions[1].name, model.functions[1].node[0].op_type = "Unused", op_type


def recurse(model):
    body(model).opset_import.add(domain="local", version=1)
    body(model).node.append(helper.make_node("Act", ["a"], ["c"], domain="local"))


@cases(
    (lambda m: m.functions.append(body(m)), "function-invalid", "two functions of this name"),
    (lambda m: put(body(m), name=""), "required-field-empty", "the function's name"),
    (lambda m: body(m).ClearField("opset_import"), "opset-import-missing", "the function's opset imports"),
    (lambda m: put(body(m).opset_import[0], version=22), "opset-import-incompatible", "the model version 21"),
    (lambda m: m.opset_import.pop(), "opset-import-missing", "'call' (Act) in graph 'main': domain 'local'"),
    (lambda m: body(m).input.append(""), "required-field-empty", "the name of input #1"),
    (lambda m: (body(m).input.append("a"), call(m).input.append("x")), "not-ssa", "two inputs are named 'a'"),
    (lambda m: (body(m).output.append("b"), call(m).output.append("z")), "function-invalid", "two outputs"),
    (lambda m: body(m).output.__setitem__(0, "a"), "function-invalid", "output 'a' is an input"),
    (lambda m: body(m).output.__setitem__(0, "bb"), "graph-output-not-produced", "Did you mean 'b'?"),
    (lambda m: body(m).attribute.append("k"), "function-invalid", "two attributes are named 'k'"),
    (lambda m: body(m).attribute.__setitem__(0, "kk"), "attribute-reference-invalid", "Did you mean 'kk'?"),
    (lambda m: body(m).attribute_proto.add(name="d"), "required-field-missing", "a default: attribute 'd'"),
    (
        lambda m: body(m).attribute_proto.add(name="d", type=AttributeProto.INT, ref_attr_name="k"),
        "attribute-reference-invalid",
        "is itself a reference",
    ),
    (lambda m: body(m).value_info.append(declare("b", 99, [])), "data-type-invalid", "function 'Act': value_info 'b'"),
    (lambda m: body(m).node.append(helper.make_node("Neg", ["a"], ["c"], "inner")), "node-name-duplicate", "#0 and #1"),
    (lambda m: body(m).node[0].input.__setitem__(0, "x"), "input-not-defined", "in function 'Act' of node 'call'"),
    (lambda m: add_unused(m, "Nope"), "operator-not-registered", "in function 'Unused'"),
    (recurse, "node-schema-mismatch", "calls itself"),
    (lambda m: call(m).input.pop(), "node-schema-mismatch", "input X is required"),
    (lambda m: call(m).output.append("z"), "node-schema-mismatch", "has 2 outputs, but function 'Act' has 1"),
    (lambda m: put(call(m), overload="other"), "operator-not-registered", "has no overload 'other'"),
    (lambda m: call(m).attribute[0].CopyFrom(helper.make_attribute("k", 2)), "node-schema-mismatch", "is INT"),
    (lambda m: (put(call(m), domain=""), put(body(m), domain="")), "operator-not-registered", "the standard's domain"),
    (
        lambda m: (body(m).node.append(helper.make_node("Neg", ["a"], ["c"])), body(m).output.append("c")),
        "node-schema-mismatch",
        "Give an empty name",
    ),
)
def test_a_fault_in_a_function_is_refused(change, code, text):
    change(model := calling())
    assert_refused(model, code, text)


def test_an_operator_that_takes_only_some_counts_of_outputs():
    model = parse("g (float[1, 4] x, float[4] s) => (float[1, 4] y) { y, m = BatchNormalization(x, s, s, s, s) }")
    assert_refused(model, "node-schema-mismatch", "has 2 outputs, but takes 1 or 3")


def test_a_reference_is_found_on_a_node_that_is_otherwise_like_an_earlier_one():
    model = parse("g () => (float y) { x = Constant <value = float {1}> () y = Constant <value = float {1}> () }")
    model.graph.node[1].attribute[0].ref_attr_name = "k"
    assert_warned(model, "attribute-reference-invalid", "node #1 (Constant-21)")


def test_an_input_that_a_call_leaves_out_may_not_reach_a_variadic_one():
    model = parse(
        """g (float[2] x) => (float[2] y) { y = local.F(x) }
        <domain: "local", opset_import: ["": 21]> F (p, r) => (q) { q = Sum(p, r) }""",
        '"": 21, "local": 1',
    )
    assert_refused(model, "node-schema-mismatch", "none of its data_0 may have an empty name")


def test_a_string_is_checked_after_it_is_passed_to_a_function():
    model = parse(
        """g (float[2] x) => (float[2] y) { y = local.F <how = "tan"> (x) }
        <domain: "local", opset_import: ["": 21]> F <how> (a) => (b) { b = Gelu <approximate: string = @how> (a) }""",
        '"": 21, "local": 1',
    )
    assert_refused(model, "attribute-value-not-allowed", "Did you mean 'tanh'?")


def trained():
    model = plain()
    info = model.training_info.add()
    info.initialization.CopyFrom(parse("start () => (float[2] w0) { w0 = RandomNormal <shape = [2]> () }").graph)
    info.algorithm.CopyFrom(parse("step (float[2] goal) => (float[2] w1) { d = Sub(goal, y) w1 = Add(w, d) }").graph)
    info.initialization_binding.add(key="w", value="w0")
    info.update_binding.add(key="w", value="w1")
    return model


@cases(
    (lambda t: put(t.update_binding[0], key="x"), "training-info-invalid", "update_binding: 'x' is not an initializer"),
    (lambda t: put(t.initialization_binding[0], value="w1"), "training-info-invalid", "'w1' is not an output"),
    (lambda t: t.update_binding.add(key="w", value="y"), "training-info-invalid", "'w' is bound twice"),
    (lambda t: put(t.algorithm.input[0].type.tensor_type, elem_type=INT64), "type-mismatch", "in graph 'step'"),
    (lambda t: put(t.initialization.node[0], op_type="Random"), "operator-not-registered", "in graph 'start'"),
)
def test_a_fault_in_training_information_is_a_warning(change, code, text):
    model = trained()
    assert find_problems(model, full_check=True) == []
    change(model.training_info[0])
    assert_warned(model, code, text)


@cases(
    (lambda m: put(m.configuration[0], num_devices=3), "device-configuration-invalid", "num_devices 3, and names 2"),
    (lambda m: m.configuration.add(name="pair", num_devices=1), "device-configuration-invalid", "named 'pair'"),
    (lambda m: m.configuration.add(num_devices=1), "required-field-empty", "device configuration #1"),
    (
        lambda m: act(m).device_configurations.add(configuration_id="no"),
        "device-configuration-invalid",
        "'act' (Elu-6)",
    ),
    (
        lambda m: act(m).device_configurations[0].sharding_spec.add(tensor_name="x"),
        "device-configuration-invalid",
        "it shards 'x'",
    ),
)
def test_a_fault_in_a_device_configuration_is_a_warning(change, code, text):
    model = plain()
    model.configuration.add(name="pair", num_devices=2, device=["a", "b"])
    act(model).device_configurations.add(configuration_id="pair").sharding_spec.add(tensor_name="sum")
    assert find_problems(model) == []
    change(model)
    assert_warned(model, code, text)


def with_default(default, nodes="b = If(c) <then_branch: graph = @way, else_branch: graph = @way> after = Neg(a)"):
    return parse(
        f"""g (bool c, float x) => (float y) {{ y = local.F(c, x) }}
        <domain: "local", opset_import: ["": 21]> F <gain: float = 2.0, {default}> (c, a) => (b) {{ {nodes} }}""",
        '"": 21, "local": 1',
    )


@pytest.mark.parametrize(
    ("default", "code", "text"),
    [
        ("way: int = 3", "function-invalid", "is GRAPH, but the default of 'way' is INT"),
        ("way: graph = w () => (float r) { r = Abs(after) }", "input-not-defined", "the default of 'way' uses 'after'"),
        (
            "way: graph = w () => (float r) { r = Abz(a) }",
            "operator-not-registered",
            "in default graph 'w' of function",
        ),
        (
            "way: graph = w () => (float r) { r = Elu <alpha: float = @gain> (a) }",
            "attribute-reference-invalid",
            "the default of 'way' holds a reference, to 'gain'",
        ),
    ],
)
def test_a_default_must_fit_where_it_is_used(default, code, text):
    check_model(with_default("way: graph = w () => (float r) { r = Abs(a) }"), full_check=True)
    assert code in [problem.code for problem in find_problems(with_default(default)) if text in str(problem)]


@pytest.mark.parametrize("text", ["main", "add", "sum", "maker", "remark"])
def test_names_and_the_model_s_texts_must_be_utf8(text):
    model = plain()
    model.producer_name = "maker"
    model.metadata_props.add(key="k", value="remark")
    broken = model.SerializeToString().replace(text.encode(), text.encode()[:-1] + b"\xff")
    with pytest.raises(ValidationError, match="UTF-8|corrupt"):  # noqa: RUF043 - pure-Python protobuf cannot parse it
        check_model(broken)


def test_a_tensor_without_an_element_type_lacks_a_field():
    store(model := plain(), dims=[0])
    assert_refused(model, "required-field-missing", "initializer 't': the element type is missing")


def test_a_sparse_tensor_may_stand_for_more_than_2_to_the_63_elements():
    model, dims = plain(), [2**40, 2**40]
    model.graph.sparse_initializer.append(sparse([1, 2], [[5, 2**39], [2**39, 0]], dims))
    check_model(model)
    model.graph.sparse_initializer.append(sparse([1, 2], [[2**39, 1], [2**39, 0]], dims, "t"))
    assert_refused(model, "sparse-tensor-invalid", "its indices must ascend, but #1 does not")


def test_bytes_that_are_no_model_are_a_value_error_too():
    with pytest.raises(ValidationError) as caught:
        check_model(b"\x0f\x0f\x0f")
    assert isinstance(caught.value, ValueError)


def test_an_error_has_the_phrases_that_tools_search_for():
    put(act(model := plain()), op_type="Elk")
    with pytest.raises(ValidationError) as caught:
        check_model(model)
    assert str(caught.value).endswith("(No Op registered for Elk. Bad node spec for node. Name: act OpType: Elk)")
    put(alpha(model := plain()), name="alfa")
    with pytest.raises(ValidationError, match="Bad node spec for node") as caught:
        check_model(model)
    assert "No Op" not in str(caught.value)
