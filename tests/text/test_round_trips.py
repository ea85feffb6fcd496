"""What goes into a text format comes out again, and the other side can read it."""

import random

import numpy as np
import onnx
import pytest
from google.protobuf import json_format, text_format

import onnxsmith
from onnxsmith import helper, numpy_helper, parser, printer
from onnxsmith._core.walk import all_messages
from onnxsmith.serialization import registry
from onnxsmith_generated import messages
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from support import operator_cases, real_model
from support.random_messages import fill, random_array

FORMATS = ("json", "textproto", "onnxtxt")
ONNXTXT_CLASSES = (messages.ModelProto, messages.GraphProto, messages.FunctionProto, messages.NodeProto)
ALL_CLASSES = [getattr(messages, name) for name in dir(messages) if hasattr(getattr(messages, name), "ListFields")]

pytestmark = pytest.mark.filterwarnings("ignore:.*experimental")


def through(form, message):
    serializer = registry.get(form)
    return serializer.deserialize_proto(serializer.serialize_proto(message), type(message)())


def samples(classes, count):
    rng = random.Random(0)
    return [fill(rng, kind(), rng.randint(1, 5)) for kind in classes for _ in range(count)]


def fields_below(descriptor, found):
    for field in descriptor.fields:
        if field.full_name not in found:
            found.add(field.full_name)
            if field.message_type:
                fields_below(field.message_type, found)
    return found


@pytest.mark.parametrize("form", FORMATS)
def test_every_field_of_the_descriptor_survives(form):
    classes, count = (ONNXTXT_CLASSES, 120) if form == "onnxtxt" else (ALL_CLASSES, 40)
    used, defined = set(), set()
    for message in samples(classes, count):
        assert through(form, message).SerializeToString() == message.SerializeToString()
        used.update(field.full_name for _, part in all_messages(message) for field, _ in part.ListFields())
        fields_below(message.DESCRIPTOR, defined)
    assert used == defined


def test_onnx_reads_any_onnxtxt_that_we_write():
    for message in samples(ONNXTXT_CLASSES, 40):
        kind = type(message).__name__
        theirs = onnx.serialization.registry.get("onnxtxt").deserialize_proto(
            printer.to_text(message), getattr(onnx, kind)()
        )
        ours, theirs = ((m.graph.node if kind == "ModelProto" else getattr(m, "node", [m])) for m in (message, theirs))
        assert [(n.input[:], n.op_type, n.output[:]) for n in theirs] == [
            (n.input[:], n.op_type, n.output[:]) for n in ours
        ]


@pytest.mark.parametrize(("form", "parse"), [("json", json_format.Parse), ("textproto", text_format.Parse)])
def test_protobuf_reads_what_we_write(form, parse):
    for message in samples(ALL_CLASSES, 6):
        text = registry.get(form).serialize_proto(message).decode()
        assert parse(text, type(message)()).SerializeToString() == message.SerializeToString()


@pytest.mark.parametrize(
    ("form", "write"),
    [
        ("json", json_format.MessageToJson),
        ("json", lambda message: json_format.MessageToJson(message, use_integers_for_enums=True, indent=None)),
        ("textproto", text_format.MessageToString),
        ("textproto", lambda message: text_format.MessageToString(message, as_one_line=True)),
    ],
)
def test_we_read_what_protobuf_writes(form, write):
    for message in samples(ALL_CLASSES, 6):
        read = registry.get(form).deserialize_proto(write(message), type(message)())
        assert read.SerializeToString() == message.SerializeToString()


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("element", ELEMENT_TYPES.values(), ids=lambda element: element.text)
def test_each_element_type_keeps_its_bits(form, element):
    arrays = [random_array(random.Random(1), element, shape) for shape in [(), (0, 2), (1,), (5,), (3, 401)]]
    raw = [numpy_helper.from_array(array, "raw") for array in arrays]
    typed = [helper.make_tensor("typed", element.code, array.shape, array) for array in arrays]
    for tensors in (raw + typed, typed + raw):
        graph = helper.make_graph([], "g", [], [], tensors)
        back = through(form, graph)
        assert list(map(content, back.initializer)) == list(map(content, graph.initializer))
        if form == "onnxtxt":
            assert back.SerializeToString() == graph.SerializeToString()


@pytest.mark.parametrize("element", ELEMENT_TYPES.values(), ids=lambda element: element.text)
def test_onnx_reads_the_values_of_each_element_type(element):
    array = random_array(random.Random(2), element, (3, 41))
    if array.dtype.kind in "fc":
        array = np.nan_to_num(array)
    graph = helper.make_graph([], "g", [], [], [numpy_helper.from_array(array, "t")])
    (tensor,) = onnx.parser.parse_graph(printer.to_text(graph)).initializer
    assert content(tensor) == content(graph.initializer[0])


def content(tensor):
    array = numpy_helper.to_array(tensor)
    return tensor.name, array.dtype, array.shape, array.tolist() if array.dtype == object else array.tobytes()


def as_onnx_keeps_it(model):
    """The bytes of a model without what onnx's syntax drops, and with every tensor stored one way."""
    model = onnxsmith.ModelProto.FromString(model.SerializeToString())
    for _, part in list(all_messages(model)):
        if isinstance(part, onnxsmith.TensorProto):
            part.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(part), part.name))
        for field, value in part.ListFields():
            is_graph_name = field.full_name == "onnx.GraphProto.name"
            if (
                is_graph_name
                or field.name in ("doc_string", "metadata_props")
                or (isinstance(value, str) and not value)
            ):
                part.ClearField(field.name)
    return model.SerializeToString()


def check_both_sides(form, model):
    ours, theirs = registry.get(form), onnx.serialization.registry.get(form)
    wire, text = model.SerializeToString(), ours.serialize_proto(model)
    assert ours.deserialize_proto(text, onnxsmith.ModelProto()).SerializeToString() == wire
    their_text = theirs.serialize_proto(model)
    if form == "textproto" and len(text) > 10**8:
        # onnx needs hundreds of bytes of memory for each byte of a tensor that it reads from textproto.
        same = text == their_text
        assert same
        return
    read_by_them = theirs.deserialize_proto(text, onnx.ModelProto())
    if form != "onnxtxt":
        assert read_by_them.SerializeToString() == wire
        assert ours.deserialize_proto(their_text, onnxsmith.ModelProto()).SerializeToString() == wire
        return
    assert as_onnx_keeps_it(read_by_them) == as_onnx_keeps_it(model)
    if b"..." in their_text and b"..." not in text:
        with pytest.raises(parser.ParseError, match="left them out"):
            ours.deserialize_proto(their_text, onnxsmith.ModelProto())
    else:
        assert as_onnx_keeps_it(ours.deserialize_proto(their_text, onnxsmith.ModelProto())) == as_onnx_keeps_it(model)


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("step", [16, pytest.param(1, marks=pytest.mark.heavy)])
def test_operator_models_survive_a_round_trip(form, step):
    for case in operator_cases()[::step]:
        check_both_sides(form, case.model)


@pytest.mark.models
@pytest.mark.heavy
@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("name", ["piper", "minilm", "kokoro"])
def test_real_models_survive_a_round_trip(form, name):
    check_both_sides(form, onnx.load(real_model(name)))
