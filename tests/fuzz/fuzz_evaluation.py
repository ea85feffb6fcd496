"""Under its bounds, the evaluator runs any model or refuses it with a documented error, in little memory."""

import atheris

with atheris.instrument_imports(include=["onnxsmith._evaluation"]):
    import importlib
    import pkgutil

    from onnxsmith import ModelProto, _evaluation

    for module in pkgutil.walk_packages(_evaluation.__path__, _evaluation.__name__ + "."):
        importlib.import_module(module.name)  # otherwise imported too late to be instrumented

from google.protobuf.message import DecodeError

from support import operator_cases
from support.evaluating import run_within_bounds
from support.fuzzing import run


def test_one_input(data):
    try:
        model = ModelProto.FromString(data)
    except DecodeError:
        return
    run_within_bounds(model)


if __name__ == "__main__":
    run(test_one_input, [case.model.SerializeToString() for case in operator_cases()])
