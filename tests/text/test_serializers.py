"""What the three text serializers refuse, and how they say so."""

import json
import math
import pickle
import struct

import numpy as np
import onnx
import pytest
from google.protobuf import __version__ as protobuf_version
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory, text_format
from google.protobuf.internal import api_implementation

from onnxsmith import GraphProto, ModelProto, NodeProto, TensorProto, helper, numpy_helper
from onnxsmith._core.errors import LimitError, ParseError
from onnxsmith._core.limits import MAX_MESSAGE_DEPTH
from onnxsmith._core.walk import all_messages
from onnxsmith.serialization import registry
from support import small_model

every_format = pytest.mark.parametrize("form", ["json", "textproto", "onnxtxt"])
protobuf_formats = pytest.mark.parametrize("form", ["json", "textproto"])
needs_upb = pytest.mark.skipif(api_implementation.Type() == "python", reason="this back end cannot hold the input")


def write(form, message):
    return registry.get(form).serialize_proto(message)


def read(form, text, kind=ModelProto):
    return registry.get(form).deserialize_proto(text, kind())


@pytest.fixture
def model():
    model = ModelProto.FromString(small_model())
    model.doc_string = "two\nlines, é"
    return model


@every_format
def test_bom_crlf_and_str_read_as_clean_text(form, model):
    text = write(form, model)
    for variant in (b"\xef\xbb\xbf" + text, text.replace(b"\n", b"\r\n"), text.decode(), "\ufeff" + text.decode()):
        assert read(form, variant) == model


@every_format
def test_utf16_is_named(form, model):
    with pytest.raises(ParseError, match=r"line 1, column 1: .*UTF-16"):
        read(form, write(form, model).decode().encode("utf-16"))


@every_format
def test_fills_the_given_message_even_of_the_onnx_package(form, model):
    target = onnx.ModelProto(producer_name="stale")
    assert registry.get(form).deserialize_proto(write(form, model), target) is target
    assert target.SerializeToString() == model.SerializeToString()


@protobuf_formats
def test_text_is_what_onnx_writes(form, model):
    model.graph.node.append(
        helper.make_node("A", [], ["'\"\\\0"], a=[0.1, -np.inf], b=2**40, c=b"\xff'", d=GraphProto())
    )
    expected = onnx.serialization.registry.get(form).serialize_proto(model)
    # Older versions of protobuf escape what is not ASCII. We write the same text with every version.
    assert write(form, model) == expected.replace(rb"\303\251", "é".encode())


@protobuf_formats
def test_messages_that_are_not_onnx_survive_a_round_trip(form):
    message = descriptor_pb2.FieldDescriptorProto(name="x", proto3_optional=True)
    assert read(form, write(form, message), type(message)) == message
    message.options.MergeFromString(b"\xf8\x06\x01")
    with pytest.raises(ValueError, match="unknown fields of this FieldDescriptorProto"):
        write(form, message)


@protobuf_formats
def test_every_scalar_type_that_a_later_ir_could_add(form):
    kinds = {name: code for name, code in descriptor_pb2.FieldDescriptorProto.Type.items() if code not in (10, 11, 14)}
    file = descriptor_pb2.FileDescriptorProto(name="later.proto", package="onnx")
    fields = file.message_type.add(name="Later").field
    for name, code in kinds.items():
        fields.add(name=name.lower(), number=code, type=code, label=1)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    kind = message_factory.GetMessageClass(pool.FindMessageTypeByName("onnx.Later"))
    values = {"TYPE_STRING": "a", "TYPE_BYTES": b"a", "TYPE_BOOL": True}
    message = kind(**{name.lower(): values.get(name, 7) for name in kinds})
    as_json = json_format.MessageToJson(message, preserving_proto_field_name=True)
    assert write(form, message).decode() == (as_json if form == "json" else text_format.MessageToString(message))
    assert read(form, write(form, message), kind) == message


@every_format
@pytest.mark.parametrize("count", [1, 2000])
def test_the_largest_float32_survives_a_round_trip(form, count):
    node = helper.make_node("A", [], [], f=[float(np.finfo(np.float32).min)] * count)
    assert read(form, write(form, node), NodeProto) == node


def test_largest_float32_in_json_crosses_both_ways():
    node = helper.make_node("A", [], [], f=float(np.finfo(np.float32).max))
    assert read("json", json_format.MessageToJson(node), NodeProto) == node
    assert json_format.Parse(write("json", node), NodeProto()) == node


def with_unknown_field(model):
    model.graph.node[1].MergeFromString(b"\xf8\x06\x01")
    return model


@protobuf_formats
def test_unknown_fields_are_refused_by_place(form, model):
    with pytest.raises(
        ValueError, match=rf"{form} cannot hold the unknown fields \[111\] of ModelProto.graph.node\[1\]"
    ):
        write(form, with_unknown_field(model))


def test_onnxtxt_keeps_unknown_fields_in_any_message(model):
    model.training_info.add().algorithm.node.add()
    for _, part in list(all_messages(model)):
        part.MergeFromString(b"\xf8\x06\x01")
    assert read("onnxtxt", write("onnxtxt", model)).SerializeToString() == model.SerializeToString()


@needs_upb
@every_format
@pytest.mark.parametrize(
    ("old", "place"), [(b"shift", r"node\[1\].name"), (b"Relu", "op_type"), (b"lines", "doc_string")]
)
def test_a_name_that_is_not_utf8_is_refused_by_place(form, model, old, place):
    broken = ModelProto.FromString(model.SerializeToString().replace(old, old[:-1] + b"\xff"))
    with pytest.raises(ValueError, match=rf"{form} cannot hold ModelProto.*{place}: .* is not UTF-8"):
        write(form, broken)


@needs_upb
@every_format
@pytest.mark.parametrize("bits", [0xFFC00000, 0x7FC00001])
def test_a_nan_keeps_its_bits_or_is_refused(form, bits):
    (nan,) = struct.unpack("<f", struct.pack("<I", bits))
    graph = GraphProto(initializer=[TensorProto(data_type=TensorProto.FLOAT, dims=[1], float_data=[nan])])
    assert numpy_helper.to_array(read(form, write(form, graph), GraphProto).initializer[0]).view(np.uint32) == bits
    assert math.isnan(graph.initializer[0].float_data[0])

    node = helper.make_node("A", [], [], f=nan, g=[nan])
    if form == "json" or (form == "textproto" and bits & 1):
        with pytest.raises(ValueError, match=r"NaN in NodeProto.attribute\[0\].f"):
            write(form, node)
    else:
        assert read(form, write(form, node), NodeProto).SerializeToString() == node.SerializeToString()


@pytest.mark.parametrize(
    ("form", "text", "message"),
    [
        ("json", '{\n "ir_version": 1,\n oops}', "line 3, column 2: not valid JSON"),
        ("json", '{"graph": {"node": [{},\n {"nmae": 1}]}}', "line 2, column 3: NodeProto has no field 'nmae'"),
        ("json", '{"irVersion": 1,\n "ir_version": 2}', "line 2, column 2: 'ir_version' is given twice"),
        ("json", '{"domain": "a",\n "domain": "b"}', "line 2, column 2: 'domain' is given twice"),
        ("json", '{"domain": "[", "ir_version":\n 1.5}', "line 2, column 2: .*ir_version"),
        ("json", '{"graph":\n {"node": {}}}', "line 2, column 11: expected an array"),
        ("json", '{"graph": {"initializer": [{"raw_data":\n"A?A="}]}}', "line 2, column 1: expected base64"),
        pytest.param("json", '{"ir_version":\n ' + "9" * 5000 + "}", "line 2, column 2: .*ir_version", id="long"),
        ("json", "\n[]", "line 2, column 1: expected an object"),
        ("textproto", "ir_version: 1\n  nmae: 2", 'line 2, column 3: .*no field named "nmae"'),
        ("textproto", "ir_version: 1\nir_version: 2", "line 2, .*multiple"),
        ("textproto", 'graph {\n  name: "g"\n', 'line 2, .*Expected "}"'),
    ],
)
def test_errors_give_the_place_and_are_protobufs_too(form, text, message):
    with pytest.raises(ParseError, match=f"^{message}") as caught:
        read(form, text)
    assert isinstance(caught.value, (json_format if form == "json" else text_format).ParseError)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def outcome(parse, *arguments):
    """Some spellings are refused by older versions of protobuf, and then by us too."""
    try:
        return parse(*arguments)
    except (json_format.ParseError, text_format.ParseError):
        if int(protobuf_version.split(".")[0]) >= 6:
            raise
        return "refused"


@pytest.mark.parametrize(
    "line",
    [
        *("dims: 010", "dims: [1, 2]", "float_data: 1f", "data_location: 1", "name: 'a'", 'name: "a" "b"'),
        *(
            'name: "a" # "b"',
            r'name: "a\\" "b"',
            r'raw_data: "\x4\1\\u\"é"',
            r'name: "\u00e9"',
            "segment: {}",
            r'name: "\\é\\u"',
        ),
    ],
)
def test_other_spellings_of_textproto_are_read_as_by_protobuf(line):
    assert outcome(read, "textproto", line, TensorProto) == outcome(text_format.Parse, line, TensorProto())


@pytest.mark.parametrize(
    "members",
    [{"dims": [1.0, "1e2"]}, {"floatData": ["1.5", 2]}, {"rawData": "-_8"}, {"name": None}, {"data_location": 1}],
)
def test_other_spellings_of_json_are_read_as_by_protobuf(members):
    expected = outcome(json_format.ParseDict, members, TensorProto())
    assert outcome(read, "json", json.dumps(members), TensorProto) == expected


def nested(depth):
    """A graph whose deepest message is `depth` below it."""
    message = graph = GraphProto()
    for level in range(depth):
        message = (
            message.node.add() if level % 3 == 0 else message.attribute.add(type=5) if level % 3 == 1 else message.g
        )
        message.SetInParent()
    return graph


@every_format
def test_the_depth_limit_is_protobufs(form):
    deepest = nested(MAX_MESSAGE_DEPTH)
    assert read(form, write(form, deepest), GraphProto) == deepest
    for depth in (MAX_MESSAGE_DEPTH + 1, 90_000 if api_implementation.Type() == "upb" else 200):
        with pytest.raises(LimitError, match="nested"):
            write(form, nested(depth))


@pytest.mark.parametrize("levels", [34, 30_000])
@pytest.mark.parametrize(
    ("form", "start", "opening", "middle", "closing"),
    [
        ("json", "", '{"node": [{"attribute": [{"g": ', "{}", "}]}]}"),
        ("textproto", "", "node {\nattribute {\ng {\n", "", "}\n}\n}\n"),
        ("textproto", "", "node { attribute { g { ", "", "} } }"),
        ("onnxtxt", "", "g () => () { y = If (c) <b = ", "g () => () {}", "> }"),
        ("onnxtxt", "g () => () { #@ ", "node { attribute { g { ", "", "} } }"),
    ],
)
def test_text_nested_too_deep_is_refused_by_line_and_column(form, start, opening, middle, closing, levels):
    with pytest.raises(LimitError, match=r"^line \d+, column \d+: .*nested"):
        read(form, start + opening * levels + middle + closing * levels + ("\n}" if start else ""), GraphProto)


def test_brackets_in_strings_and_comments_are_no_nesting():
    many = "{<" * 200
    text = f"""name: '{many}' doc_string: "\\"{many}" # {many}"""
    assert read("textproto", text, GraphProto) == GraphProto(name=many, doc_string=f'"{many}')


def test_types_nested_too_deep_are_refused():
    with pytest.raises(LimitError, match="line 1"):
        read("onnxtxt", "g (" + "seq(" * 30_000, GraphProto)


def test_a_lone_surrogate_for_an_enum_is_a_parse_error():
    with pytest.raises(ParseError, match=r"column 17: .* unpaired surrogate"):
        registry.get("json").deserialize_proto(r'{"dataLocation":"\udc00"}', TensorProto())
