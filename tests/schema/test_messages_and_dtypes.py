"""The messages, element types and releases, fact by fact against onnx."""

import copy
import pickle

import numpy as np
import onnx
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto

import onnxsmith
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.versions import RELEASES
from support import small_model
from support.schemas import run_python


def declarations(package):
    descriptors = (kind.DESCRIPTOR.file for kind in (package.ModelProto, package.MapProto, package.OperatorProto))
    files = [FileDescriptorProto.FromString(descriptor.serialized_pb) for descriptor in descriptors]
    return {(file.package, item.name): item for file in files for item in [*file.message_type, *file.enum_type]}


def test_every_message_and_enum_equals_onnxs():
    assert declarations(onnxsmith) == declarations(onnx)


def test_constants_equal_onnxs():
    names = [name for name in dir(onnx) if name.isupper() and isinstance(getattr(onnx, name), int)]
    assert "IR_VERSION" in names
    assert {name: getattr(onnxsmith, name) for name in names} == {name: getattr(onnx, name) for name in names}
    assert onnxsmith.Version.items() == onnx.Version.items()
    assert onnxsmith.TensorProto.DataType.Name(onnxsmith.TensorProto.INT4) == "INT4"


def test_dtypes_equal_onnxs():
    assert onnxsmith._mapping.TENSOR_TYPE_MAP == onnx._mapping.TENSOR_TYPE_MAP
    for element in ELEMENT_TYPES.values():
        assert element.field == onnx.helper.tensor_dtype_to_field(element.code)
        if element.kind != "string":
            zeros = np.zeros(8, onnx._mapping.TENSOR_TYPE_MAP[element.code].np_dtype)
            assert len(onnx.numpy_helper.from_array(zeros).raw_data) == element.bits


def test_releases_equal_onnxs():
    assert [(r.name, r.ir_version, *r.opsets.values()) for r in RELEASES] == onnx.helper.VERSION_TABLE


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_messages_pickle_and_copy(duplicate):
    model = onnxsmith.ModelProto.FromString(small_model())
    tensor_type = model.graph.input[0].type.tensor_type
    for message in (model, tensor_type, tensor_type.shape.dim[0], onnxsmith.TensorProto.Segment(begin=1)):
        twin = duplicate(message)
        assert (type(twin), twin) == (type(message), message)
        assert twin is not message


def test_echoing_a_model_does_not_print_its_weights():
    model = onnxsmith.ModelProto.FromString(small_model())
    assert "node=<3>" in repr(model)
    assert len(repr(model)) < 300
    assert "raw_data" in str(model)


@pytest.mark.parametrize("order", [("onnx", "onnxsmith"), ("onnxsmith", "onnx")])
def test_lives_beside_onnx(order):
    imports = "".join(f"import {name}; {name}.ModelProto\n" for name in order)
    script = "print(onnx.NodeProto.FromString(onnxsmith.NodeProto(name='n').SerializeToString()).name)"
    assert run_python(imports + script) == "n\n"
