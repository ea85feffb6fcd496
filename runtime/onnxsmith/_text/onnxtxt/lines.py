"""Reading nodes and declarations as printers lay them out, a line at a time.

But for their names, most lines of a graph repeat an earlier one. Such a line needs no tokens and no message of its
own: its names are put before the bytes of what it repeats, and protobuf parses a whole run of lines at once. Bytes are
held as Latin-1 text until then, so that the names, which are ASCII, need no encoding.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from google.protobuf.message import Message

from onnxsmith._core.wire import header
from onnxsmith._text.onnxtxt.syntax import ELEMENT_CODES
from onnxsmith_generated.columns import FunctionParts, GraphParts
from onnxsmith_generated.messages import GraphProto, NodeProto, ValueInfoProto

_LONGEST = 255
_WORD = rf"[A-Za-z_][A-Za-z0-9_]{{0,{_LONGEST - 1}}}"
# Printable ASCII, but no quote, comma or backslash.
_IN_QUOTES = rf"[ !#-+\--\[\]-~]{{0,{_LONGEST}}}"
_NAME = rf'(?:"{_IN_QUOTES}"|{_WORD})'
_CAPTURED_NAME = rf'"?((?<="){_IN_QUOTES}(?=")|(?<!"){_WORD}(?!"))"?'  # without its quotes
_NAMES = rf"{_NAME}(?:, {_NAME})*"
_SIZE = "[0-9]{1,18}"
_DIM = rf"(?:{_SIZE}|{_WORD}|\?)"

# Each stands alone on its line, with no attributes or notes to follow. Anything else matches as nothing.
_NODE = re.compile(
    rf"(?:\[{_CAPTURED_NAME}\] )?{_CAPTURED_NAME}(?:, ({_NAMES}))? = ([^(]{{1,500}})\(({_NAMES})?\)\n\s*(?=[^\s<#])|"
)
_DECLARATION = re.compile(rf"(\w+\[(?:{_DIM}(?:, {_DIM})*)?\]) {_CAPTURED_NAME},\s*(?=[^\s#])|")
INITIALIZER = re.compile(rf"(\w+)\[({_SIZE}(?:, {_SIZE})*)\] {_CAPTURED_NAME} = ")


def _headers(number: int) -> list[str]:
    """Return what stands before a name in this field, by the name's length."""
    return [header(number, length).decode("latin-1") for length in range(_LONGEST + 1)]


_INPUT, _OUTPUT = _headers(NodeProto.INPUT_FIELD_NUMBER), _headers(NodeProto.OUTPUT_FIELD_NUMBER)
_NODE_NAME, _VALUE_NAME = _headers(NodeProto.NAME_FIELD_NUMBER), _headers(ValueInfoProto.NAME_FIELD_NUMBER)


Known = dict[str, str]
"""The bytes that pieces of text stand for. Empty for one that has to be read by its tokens each time."""

Read = Callable[[str], Message | None]


def read_nodes(text: str, position: int, body: Any, calls: Known, read_call: Read) -> int:
    """Add the plain nodes from `position` on to a graph or function, and return where they end."""
    records = []
    for line in _NODE.finditer(text, position):
        name, output, more_outputs, call, inputs = line.groups()
        if not (record := calls.get(call) or _learn(call, calls, read_call)):
            break
        if name is None:
            record = f"{record}{_OUTPUT[len(output)]}{output}"
        else:
            record = f"{record}{_OUTPUT[len(output)]}{output}{_NODE_NAME[len(name)]}{name}"
        if more_outputs:
            for name in more_outputs.replace('"', "").split(", "):
                record = f"{record}{_OUTPUT[len(name)]}{name}"
        if inputs:
            for name in inputs.replace('"', "").split(", "):
                record = f"{record}{_INPUT[len(name)]}{name}"
        records.append(record)
    _append(body, "node", records)
    return line.start()


def read_declarations(text: str, position: int, body: Any, field: str, types: Known) -> int:
    """Add the plain declarations from `position` on to a field of a graph or function, and return where they end."""
    records = []
    for line in _DECLARATION.finditer(text, position):
        declared, name = line.groups()
        if not (record := types.get(declared) or _learn(declared, types, _declaration)):
            break
        records.append(f"{record}{_VALUE_NAME[len(name)]}{name}")
    _append(body, field, records)
    return line.start()


def _learn(piece: str | None, known: Known, read: Read) -> str:
    if piece is None or piece in known:
        return ""
    message = read(piece)
    record = known[piece] = "" if message is None else message.SerializeToString().decode("latin-1")
    return record


def _declaration(text: str) -> ValueInfoProto | None:
    """Return a declaration without a name for a plain type, such as `float[N, 3]`."""
    word, _, dims = text.removesuffix("]").partition("[")
    if not (code := ELEMENT_CODES.get(word)):
        return None
    value = ValueInfoProto()
    tensor_type = value.type.tensor_type
    tensor_type.elem_type = code
    add = tensor_type.shape.dim.add
    for dim in dims.split(", ") if dims else ():
        if dim.isdigit():
            add().dim_value = int(dim)
        elif dim == "?":
            add()
        else:
            add().dim_param = dim
    return value


def _append(body: Any, field: str, records: list[str]) -> None:
    if records:
        parts = GraphParts if isinstance(body, GraphProto) else FunctionParts
        body.MergeFromString(parts(**{field: [record.encode("latin-1") for record in records]}).SerializeToString())
