"""Read what an operator's entry tells `edit.simplify`."""

import re
from collections.abc import Collection

from onnxsmith_codegen.load.document import Entry
from onnxsmith_codegen.model import NoOp

_CASE = re.compile(r"(?P<input>\S+)(?: if (?P<argument>\S+) (?:= (?P<number>\S+)|ascends))?")
_TREATMENTS = ("keep", "constant", "reshape", "expand", "slice", "branch", "sum")


def read_treatment(entry: Entry) -> str:
    return entry.choice("way to simplify", _TREATMENTS)


def read_no_op(entry: Entry, inputs: Collection[str], attributes: Collection[str]) -> NoOp:
    case = _CASE.fullmatch(entry.text())
    if case is None:
        raise entry.error(f"expected `X`, `X if Y = NUMBER` or `X if Y ascends`, found {entry.text()!r}.")
    argument, number = (Entry(case[part], entry.place) for part in ("argument", "number"))
    return NoOp(
        input=Entry(case["input"], entry.place).choice("input", inputs),
        argument=argument.choice("attribute or input", [*inputs, *attributes]) if argument.value else "",
        equals=number.real() if number.value else None,
    )
