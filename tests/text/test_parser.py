"""Reading onnxtxt as people and onnx write it."""

import re

import numpy as np
import onnx
import pytest

from onnxsmith import AttributeProto, helper, numpy_helper, parser

MODEL = """
<ir_version: 10, opset_import: ["": 21, "my.ops": 1], producer_name: "p", producer_version: "1", domain: "d",
 model_version: 3, doc_string: "two
lines, \\"quoted\\" # and no comment", metadata_props: ["k": "v"]>
"main graph" (float[N, ?, 3] x, bool flag, float[1] bias = {0.5}, untyped) => (float[] y)  # a comment
<int64[2] shape = {1, # inside a list }
   -1}, float[3] w = ["location": "w.bin"], string[2] names = {"a", "}"}, seq(map(int64, float[2])) later> {
   [first] a, , b = my.ops.Scale:fast <by = 2.0, tags = ["x", "y"]> (x, , "a name")
   y = If (flag) <then_branch = yes () => (r) { r = Neg (a) }, else_branch: graph = no () => (r) { r = Abs (b) }>
}
<domain: "my.ops", overload: "fast", opset_import: ["": 21], doc_string: "d">
Scale <tags, by: float = 1> (float[N] x, unused, other) => (a, gap, b) <float k> {
   k = Constant <value_float: float = @by> ()
   a = Mul (x, k)
}
"""


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("model", MODEL),
        ("model", "g () => () {}"),
        ("graph", "g (optional(seq(float)) a, sparse_tensor(int8[2, N]) b, undefined[1] c) => () {}"),
        ("graph", "g (opaque(a.b, c) a, opaque(c) b, opaque() c) => () {}"),
        ("graph", "g () => () {\n" + '["n 1"] "a,b", "" = Relu (x)\n["n 2"] c, "" = Relu ("a,b", "")\n' * 3 + "}"),
        ("graph", "g () => () {\n" + "y = A (x)\n" * 3 + "<k = 1>\ny = A (x)\n}"),
        ("graph", "g () => () {\n" + 'y = A <s = "(x)\n"> (z)\n' * 3 + "}"),
        ("function", "f <a, b = 1> (x) => (y) { y = A <c = @a, d: ints = @b> (x) }"),
        ("node", "= Print ()"),
        ("node", "y, = A (x, ) <a = inf, b = -inf, c = nan, d = 1e5, e = -1.E-3, f = 010, g: ints = []>"),
        ("node", "y = A <a = float[2] n {1, -0}, b = seq(float), c = float16 {15360}, d = complex64 {1, 2}> ()"),
        ("node", 'y = A <a = float[2] = ["location": "f"], b = uint64 {18446744073709551615}> ()'),
    ],
)
def test_same_message_as_onnx(kind, text):
    ours, theirs = (getattr(module, f"parse_{kind}")(text) for module in (parser, onnx.parser))
    assert ours.SerializeToString() == theirs.SerializeToString()


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("y = Elu <alpha = 1> (x)", "FLOAT", 1.0),
        ("y = Constant <value_floats = [1, 2]> ()", "FLOATS", [1.0, 2.0]),
        ("y = Transpose <perm = []> (x)", "INTS", []),
        ("y = Softmax <axis = 1> (x)", "INT", 1),
        ("y = other.Elu <alpha = 1> (x)", "INT", 1),
        ("y = Elu <alpha: int = 1> (x)", "INT", 1),
        ("y = A <a = [1, 2.5]> (x)", "FLOATS", [1.0, 2.5]),
    ],
)
def test_attribute_type_follows_the_schema(text, kind, value):
    (attribute,) = parser.parse_node(text).attribute
    assert AttributeProto.AttributeType.Name(attribute.type) == kind
    assert helper.get_attribute_value(attribute) == value


def test_attribute_type_follows_the_imported_version():
    body = "{\ny = Clip <min = 1> (x)\ny = Clip <min = 1> (x)\n}"
    model = parser.parse_model(f'<opset_import: ["": 6]> g () => () {body} <opset_import: ["": 13]> f () => () {body}')
    assert model.graph.node[0].attribute[0].type == AttributeProto.FLOAT
    assert model.functions[0].node[0].attribute[0].type == AttributeProto.INT


@pytest.mark.parametrize(
    ("literal", "values"),
    [
        ("float16[1] c = {1.5}", [1.5]),
        ("float16[2] c = {15360, 0}", [1, 0]),
        ("bfloat16[3] c = {-2.0, 0, inf}", [-2, 0, np.inf]),
        ("float4e2m1[3] c = {0.5, -6.0, 1.0}", [0.5, -6, 1]),
        ("int4[3] c = {1, -2, 3}", [1, -2, 3]),
        ("int4[3] c = {225, 3}", [1, -2, 3]),
        ("int4 c = {-2}", -2),
        ("uint2[2] c = {3, 1}", [3, 1]),
        ("float[2] c = {+1, .5,}", [1, 0.5]),
        ("int64[40] c = {" + "9007199254740993, " * 40 + "}", [2**53 + 1] * 40),
    ],
)
def test_tensor_literals_give_their_values(literal, values):
    (tensor,) = parser.parse_graph(f"g () => () <{literal}> {{}}").initializer
    assert numpy_helper.to_array(tensor).tolist() == values


def test_reads_what_onnx_writes_but_cannot_read():
    named = onnx.numpy_helper.from_array(np.ones(1, np.float32), "a b")
    external = onnx.TensorProto(name="", data_type=1, data_location=1, external_data=[{"key": "k", "value": "v"}])
    graph = onnx.helper.make_graph([], "a graph", [], [], [onnx.helper.make_tensor("", 1, [], [1])])
    types = [onnx.helper.make_tensor_type_proto(1, [2])]
    node = onnx.helper.make_node("A", [], ["y"], a=named, b=[external], c=graph, d=[graph], e=types, f="a\r\nb")
    a, *others = parser.parse_node(onnx.printer.to_text(node)).attribute
    assert (a.t.name, a.t.float_data) == ("a b", [1])
    assert [item.SerializeToString() for item in others] == [item.SerializeToString() for item in node.attribute[1:]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("y = Relu(x^", "',' or ')'"),
        ("y = Relu ^x", "expected '('"),
        ("y = Relu(x)^;", "found ';'"),
        ('y = A<s = ^"open>(x)', "never closed"),
        ("y = A<i = ^9223372036854775808>(x)", "int64"),
        ("y = A<i = ^" + "9" * 5000 + ">(x)", "int64"),
        ("y = A<f = ^1e39>(x)", "float32"),
        ("y = A<i: int = ^1.5>(x)", "an integer"),
        ("y = A<i: ^integer = 1>(x)", "an attribute type"),
        ("y = A<i = ^[]>(x)", "needs a type"),
        ("y = A<t = ^float[N] {1}>(x)", "a number for each dimension"),
        ("y = A<t = float[2] {1, ^two}>(x)", "expected a number, found 'two'"),
        ("y = A<t = float[2] {^1 2}>(x)", "expected a number"),
        ("y = A<t = float[99] {" + "1.5, " * 98 + "^1e39}>(x)", "fits in float32"),
        ("y = A<t = int64[99] {" + "1, " * 98 + "^1.5}>(x)", "an integer"),
        ("y = A<t = uint32 {^-1}>(x)", "fits in uint64"),
        ("y = A<t = int8 ^{300}>(x)", "int8 cannot hold the value 300"),
        ("y = A<t = int4[2] ^{1, 9}>(x)", "int4 cannot hold the value 9"),
        ("y = A<t = float16 ^{-2}>(x)", "bit pattern -2"),
        ("y = A<t = float16 ^{1e9}>(x)", "cannot hold"),
        ("y = A<t = float8e4m3fn[2] ^{448.0, -1000.0}>(x)", "cannot hold the value -1000.0"),
        ("y = A<t = float4e2m1 ^{inf}>(x)", "cannot hold the value inf"),
        ("y = A(^/encoder/Add)", "needs double quotes"),
        ("y = A<t = float16[2] {1.5, ^2}>(x)", "write 2.0"),
        ("y = A<t: tensor = int4[2]^...>(x)", "left them out"),
        ("y = A<g = g (^flaot[2] x) => () {}>(x)", "expected a type, found 'flaot'"),
        ("y = A(x) #@ ^doc: 1", "no field named"),
        ("y = A(x) #@ name: 'n'; ^.attribute[0] unset i", "has no part '.attribute[0]'"),
        ("y = A(x) #@ ^wire zz", "note"),
        ("y = A(^#@ name: 'n'", "note where none can stand"),
        ('y = A("^\ud800")', "surrogate"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_error_names_the_place_marked_with_a_caret(line, message):
    text = "g () => () {\n" + line.replace("^", "") + "}"
    with pytest.raises(parser.ParseError, match=rf"^line 2, column {line.index('^') + 1}: .*{re.escape(message)}"):
        parser.parse_graph(text.replace("}", "\n}") if "#@" in line else text)


def test_text_after_the_end_is_an_error():
    with pytest.raises(parser.ParseError, match="column 13: expected the end of the text"):
        parser.parse_node("y = Relu(x) z = Relu(y)")


def test_every_truncation_is_a_parse_error_or_a_shorter_model():
    whole = [end for end in range(len(MODEL)) if parses(MODEL[:end])]
    assert {MODEL[:end].rstrip()[-2:] for end in whole} == {"\n}"}


def parses(text):
    try:
        parser.parse_model(text)
    except parser.ParseError:
        return False
    return True


def test_a_narrow_float_keeps_an_infinity_that_it_can_hold():
    assert parser.parse_node("y = A<t = float8e5m2[2] {inf, -inf}>(x)").attribute[0].t.int32_data == [0x7C, 0xFC]


def test_an_operator_may_follow_an_empty_domain():
    assert parser.parse_node("y = .Abs(x)") == parser.parse_node("y = Abs(x)")


@pytest.mark.parametrize("name", ["w", "a/b", "a, b", 'a"b', "a\\b", "é", "a) = B (", "#@ ", "x" * 255, "x" * 256])
def test_lines_that_repeat_read_as_their_tokens_do(name):
    name = '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
    values = f"float[N, 2] {name},\n float[?] u,\n untyped,\n float[N, 2] v,\n float[] last,\n"
    nodes = f"""[{name}] {name}, z, "" = Split <axis: int = 1> (x, {name}, "")
        [""] a = Split <axis: int = 1> ({name})
        b = Tag <text: string = "("> ()
        c = Tag <text: string = "> ()\n"> (b)
        d = Tag # (not these)\n (c)
        """
    function = f"f (x) => (y) <{values}> {{\n{nodes * 2}}}"
    text = f"g ({values}) => ({values}) <{values} int64[1] {name} = {{7}},\n {values}> {{\n{nodes * 2}}} {function}"
    by_tokens = re.sub(r"(\)|[a-z\"],)\n(?!\")", r"\1 # ends the line\n", text).replace(" = {7}", "={7}")
    model = parser.parse_model(text)
    assert len(model.graph.node) == len(model.functions[0].node) == 10
    assert model.SerializeToString() == parser.parse_model(by_tokens).SerializeToString()


def test_the_default_domain_gives_attribute_types_under_either_name():
    model = parser.parse_model('<opset_import: ["ai.onnx": 10]> g () => () { y = Pad <value = 1> (x) }')
    assert model.graph.node[0].attribute[0].type == AttributeProto.FLOAT


def test_an_error_has_its_place_and_its_problem_apart():
    with pytest.raises(parser.ParseError) as caught:
        parser.parse_node("y =\n  Relu x")
    assert (caught.value.line, caught.value.column, caught.value.problem) == (2, 8, "expected '(', found 'x'")
