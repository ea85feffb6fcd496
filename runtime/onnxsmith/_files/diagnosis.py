"""Says what is wrong with bytes that are not the message they should be."""

import re
from contextlib import suppress
from typing import Any

from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from onnxsmith._core.depth import too_deep
from onnxsmith._core.limits import MAX_MESSAGE_DEPTH
from onnxsmith._core.wire import DELIMITED, IrregularError, record_at
from onnxsmith._files.errors import PARSE_FAILURES, FileFormatError
from onnxsmith._files.kinds import TELLING_FIELDS, has_telling_field
from onnxsmith_generated import messages

_BLANK = rb"(?:\xef\xbb\xbf)?\s*"
_FAILED_DOWNLOADS = {
    _BLANK + rb"\Z": "the file is empty",
    _BLANK + rb"version https://git-lfs": (
        "this is a Git LFS pointer, not the file that it stands for. Run `git lfs pull`, or download the file itself"
    ),
    _BLANK + rb"(?i:<!doctype html|<html[\s>]|<head>|<\?xml|<!--)": (
        "this is a saved web page (HTML). Download the raw file, not the page that shows it"
    ),
}
_OTHER_FORMATS = {
    rb"PK\x03\x04": "this is a zip archive, such as a PyTorch checkpoint. Unpack it, or export it to ONNX",
    rb"\x1f\x8b": "this is a gzip archive. Unpack it first",
    rb"GGUF": "this is a GGUF file, not ONNX",
    rb"(?s:.{4})ORTM": "this is onnxruntime's own format (.ort), not ONNX",
    rb'(?s:.{4})\0{4}\{"': "this is a safetensors file, not ONNX",
    _BLANK + rb'\{\s*"': "this seems to be JSON. If it is a model, pass format='json'",
    _BLANK + rb"ir_version\s*:": "this seems to be protobuf text. Pass format='textproto'",
    _BLANK + rb"<\s*ir_version": "this seems to be ONNX's textual syntax. Pass format='onnxtxt'",
}


def _recognise(data: bytes, signatures: dict[bytes, str]) -> str | None:
    return next((meaning for pattern, meaning in signatures.items() if re.match(pattern, data)), None)


def refuse_failed_download(data: bytes) -> None:
    """Fail on what is left where a download went wrong, whatever format was expected."""
    if problem := _recognise(data, _FAILED_DOWNLOADS):
        raise FileFormatError(f"{problem}.")


def _other_kind(data: bytes, expected: str) -> str | None:
    for name in TELLING_FIELDS:
        if name == expected:
            continue
        with suppress(*PARSE_FAILURES):
            other = getattr(messages, name).FromString(data)
            if has_telling_field(other) and not len(UnknownFieldSet(other)):
                return f"this seems to be a {name}, not a {expected}"
    return None


def refuse_impostor(data: bytes, message: Message) -> None:
    """Fail if `message`, which parsed but does not look right, is something else and not merely incomplete."""
    expected = message.DESCRIPTOR.name
    refuse_failed_download(data)
    if problem := _other_kind(data, expected):
        raise FileFormatError(f"{problem}.")
    if len(UnknownFieldSet(message)) and not message.ListFields():
        raise FileFormatError(f"this is not an ONNX {expected}: it has none of its fields.")


def nests_too_deep(data: bytes, descriptor: Any) -> bool:
    """Whether the well-formed part of `data` passes the depth limit."""
    pending = [(descriptor, 0, len(data), 0)]
    while pending:
        descriptor, position, stop, depth = pending.pop()
        if depth > MAX_MESSAGE_DEPTH:
            return True
        with suppress(IrregularError):
            while position < stop:
                tag, content, position = record_at(data, position)
                field = descriptor.fields_by_number.get(tag >> 3) if tag & 7 == DELIMITED and tag < 1 << 31 else None
                # Each further level takes at least two bytes.
                could_reach_limit = position - content >= 2 * (MAX_MESSAGE_DEPTH - depth)
                if field and field.message_type and could_reach_limit and position <= stop:
                    pending.append((field.message_type, content, position, depth + 1))
    return False


def _truncation(data: bytes, descriptor: Any) -> str | None:
    position = 0
    while position < len(data):
        try:
            # The padding completes a header that is itself cut off.
            tag, _, length = record_at(data[position : position + 20] + b"\1\1", 0)
        except IrregularError:
            return None
        at_last_byte = position == len(data) - 1 and position > 0
        if not at_last_byte and (tag >> 31 or tag >> 3 not in descriptor.fields_by_number):
            return None
        position += length
    if position == len(data):
        return None
    return f"the file is truncated: it has {len(data):,} bytes and needs at least {position:,}. Fetch it again"


def explain(data: bytes, descriptor: Any) -> Exception:
    """The error for bytes that protobuf refused."""
    if nests_too_deep(data, descriptor):
        return too_deep()
    problem = (
        _recognise(data, _FAILED_DOWNLOADS | _OTHER_FORMATS)
        or _other_kind(data, descriptor.name)
        or _truncation(data, descriptor)
        or f"the data is corrupt, or is not an ONNX {descriptor.name}"
    )
    return FileFormatError(f"{problem}.")
