"""Any text is read or refused with a documented error, and what is read prints and reads back the same."""

import random

import atheris

with atheris.instrument_imports(include=["onnxsmith._text"]):
    from onnxsmith import ModelProto, parser, printer
    from onnxsmith._core.errors import LimitError
    from onnxsmith._text.onnxtxt import tensor_data  # noqa: F401 - otherwise imported too late to be instrumented

from support.fuzzing import run
from support.random_messages import fill

SEEDS = [
    "g () => () <float16[2] a = {1.5, -2.0}, int4[3] b = {1, -2, 3}> { y = Elu <alpha = 1, k = [1, 2.5]> (x, ) }",
    "#@ defaults: raw\ng () => () <float[70] a = {" + "1.25e-3, " * 70 + "}, int16[70] b = {" + "-12, " * 70 + "}> {}",
    "g () => () {\n" + '[n] y, "z" = a.B:c <k: int = 1> (x)\n' * 3 + "y = A () #@ wire f80601\n}",
]


def test_one_input(data):
    try:
        model = parser.parse_model(data)
    except (parser.ParseError, LimitError):
        return
    try:
        text = printer.to_text(model)
    except ValueError as error:
        assert "is not UTF-8" in str(error)
        return
    assert parser.parse_model(text).SerializeToString() == model.SerializeToString()


if __name__ == "__main__":
    rng = random.Random(0)
    printed = [printer.to_text(fill(rng, ModelProto(), 4)) for _ in range(100)]
    run(test_one_input, [text.encode() for text in SEEDS + printed])
