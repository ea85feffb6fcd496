"""Any model is inferred or refused with a documented error, and a second inference changes nothing."""

import atheris

with atheris.instrument_imports(include=["onnxsmith._inference"]):
    import importlib
    import pkgutil

    from onnxsmith import ModelProto, shape_inference
    from onnxsmith._core.errors import LimitError
    from onnxsmith._inference import rules

    for module in pkgutil.walk_packages(rules.__path__, rules.__name__ + "."):
        importlib.import_module(module.name)  # otherwise imported too late to be instrumented

from google.protobuf.message import DecodeError

from support import operator_cases
from support.fuzzing import run


def test_one_input(data):
    try:
        once = shape_inference.infer_shapes(ModelProto.FromString(data), data_prop=True)
    except (DecodeError, LimitError):
        return
    assert shape_inference.infer_shapes(once, data_prop=True).SerializeToString() == once.SerializeToString()


if __name__ == "__main__":
    run(test_one_input, [case.model.SerializeToString() for case in operator_cases()])
