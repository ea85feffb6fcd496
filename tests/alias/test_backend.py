"""`backend.base`, and the functions behind onnx's commands."""

import sys

import numpy as np
import pytest

import onnxsmith
from onnxsmith.backend.base import Backend, BackendRep, Device, DeviceType, namedtupledict
from onnxsmith.bin import checker as commands
from onnxsmith.checker import ValidationError
from onnxsmith.reference import ReferenceEvaluator

GELU = onnxsmith.helper.make_node("Gelu", ["x"], ["y"])
NEGATION = '<ir_version: 10, opset_import: ["" : 18]> g (float[1] x) => (float[1] y) { y = Neg(x) }'


class Prepared(BackendRep):
    def __init__(self, model):
        self.evaluator = ReferenceEvaluator(model)

    def run(self, inputs):
        return namedtupledict("Outputs", ["y"])(*self.evaluator.run(None, inputs))


class InNumpy(Backend):
    @classmethod
    def prepare(cls, model, device="CPU"):
        super().prepare(model, device)
        return Prepared(model)


def test_a_backend_that_prepares_can_run_a_model_and_refuses_an_invalid_one():
    model = onnxsmith.parser.parse_model(NEGATION)
    assert InNumpy.run_model(model, {"x": np.ones(1, np.float32)})["y"].tolist() == [-1]
    with pytest.raises(ValidationError):
        InNumpy.prepare(onnxsmith.ModelProto())
    with pytest.raises(NotImplementedError, match="returns nothing"):
        Backend.run_model(model, {})


def test_a_node_is_checked_at_the_opset_that_is_given():
    assert Backend.run_node(GELU, []) is None
    with pytest.raises(ValidationError, match="Gelu"):
        Backend.run_node(GELU, [], opset_version=13)


def test_a_device_has_a_type_and_a_number():
    assert vars(Device("CPU")) == {"type": DeviceType.CPU, "device_id": 0}
    assert vars(Device("CUDA:2")) == {"type": DeviceType.CUDA, "device_id": 2}


def test_outputs_are_found_by_position_and_by_any_name():
    outputs = namedtupledict("Outputs", ["a", "b/0"])(1, 2)
    assert (outputs.a, outputs["b/0"], outputs[-1], outputs[:1]) == (1, 2, 2, (1,))


@pytest.mark.parametrize(
    ("command", "valid"), [(commands.check_model, onnxsmith.parser.parse_model(NEGATION)), (commands.check_node, GELU)]
)
def test_a_command_raises_only_for_an_invalid_file(tmp_path, monkeypatch, command, valid):
    monkeypatch.setattr(sys, "argv", ["check", str(path := tmp_path / "message.pb")])
    path.write_bytes(valid.SerializeToString())
    command()
    path.write_bytes(valid.SerializeToString().replace(b"Neg", b"Not").replace(b"Gelu", b"Glue"))
    with pytest.raises(ValidationError):
        command()
