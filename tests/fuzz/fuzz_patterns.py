"""Any text as a shape pattern is refused with `SpecError`, or compiles to code that runs and only asks its node."""

import random

import atheris

with atheris.instrument_imports(include=["onnxsmith_codegen"]):
    from onnxsmith_codegen.errors import SpecError
    from support import fuzzing
    from support.patterns import UNRANKED, assert_only_calls_the_node, compiled_with, constant, random_patterns


def test_one_input(data):
    texts = [*data.decode(errors="replace").split("\0"), *[""] * 5][:5]
    try:
        operator = compiled_with(*(text or None for text in texts))
    except SpecError:
        return
    assert_only_calls_the_node(operator.source)
    operator.infer([2, "N"], [2], constant(1), [4, 2], outputs=3, width=2, sizes=[1, 2])
    operator.infer(UNRANKED)


if __name__ == "__main__":
    rng = random.Random(0)
    seeds = ["\0".join(text or "" for text in random_patterns(rng)).encode() for _ in range(200)]
    fuzzing.run(test_one_input, seeds)
