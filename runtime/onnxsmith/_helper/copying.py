"""Copying callers' messages, which may be the onnx package's, into ours."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from google.protobuf.message import Message

from onnxsmith._interop import adopt


def copy_into(target: Message, source: object) -> None:
    """Make `target` a copy of `source`, and present in its parent even if empty."""
    target.SetInParent()
    target.CopyFrom(adopt(source, type(target)))


def copy_all(field: Any, sources: Iterable[object] | None) -> None:
    """Append copies to a repeated field. `extend` would serialize and parse each, weights and all."""
    if sources is None:
        return
    add = field.add
    for source in sources:
        target = add()
        target.CopyFrom(source if type(source) is type(target) else adopt(source, type(target)))
