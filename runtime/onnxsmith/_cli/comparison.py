"""What differs between two messages. It walks their descriptors, so a new field is compared too."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from google.protobuf.unknown_fields import UnknownFieldSet

from onnxsmith._cli.tensor_comparison import tensor_change
from onnxsmith._cli.wording import shortened, value_text
from onnxsmith._core.type_text import type_text
from onnxsmith._files.payloads import TYPED_FIELDS
from onnxsmith_generated.messages import GraphProto, NodeProto, TensorProto, TypeProto, ValueInfoProto

Path = tuple[str, ...]


class Difference(NamedTuple):
    sign: str
    """`-` for what only the first has, `+` for what only the second has, `~` for a change, `?` for unreadable data."""
    path: Path
    detail: str


_STORAGE = frozenset({"dims", "data_type", "raw_data", "external_data", "data_location", *TYPED_FIELDS})
_ORDER_MATTERS = frozenset({"input", "output", "node"})

# How the items of a list are paired. Others pair by position.
_KEYS: dict[str, Callable[[Any], object]] = {
    "AttributeProto": lambda attribute: attribute.name,
    "FunctionProto": lambda function: f"{function.domain}.{function.name}:{function.overload}".strip(".:"),
    "NodeProto": lambda node: next(filter(None, node.output), node.name),
    "OperatorSetIdProto": lambda opset: opset.domain,
    "SparseTensorProto": lambda sparse: sparse.values.name,
    "StringStringEntryProto": lambda entry: entry.key,
    "TensorAnnotation": lambda annotation: annotation.tensor_name,
    "TensorProto": lambda tensor: tensor.name,
    "ValueInfoProto": lambda value: value.name,
}


def differences(first: Any, second: Any, path: Path = (), *, ignored: Collection[str] = ()) -> Iterator[Difference]:
    """How a tensor is stored, and whether a default is spelled out, make no difference. Nor do `ignored` fields."""
    is_tensor = isinstance(first, TensorProto)
    # Stand-ins of two open models never equal each other, so this shortcut skips no weights.
    if first.DESCRIPTOR.name not in ("ModelProto", "GraphProto") and _same_bytes(first, second):
        return
    if is_tensor:
        try:
            if detail := tensor_change(first, second):
                yield Difference("~", path, detail)
        except ValueError as error:
            yield Difference("?", path, str(error))
    if isinstance(first, TypeProto) and type_text(first) != type_text(second):
        yield Difference("~", path, f"{type_text(first)} -> {type_text(second)}")
        return
    for field in first.DESCRIPTOR.fields:
        if field.name not in ignored and not (is_tensor and field.name in _STORAGE):
            yield from _field_differences(first, second, field, path, ignored)
    if _unknown(UnknownFieldSet(first)) != _unknown(UnknownFieldSet(second)):
        yield Difference("~", path, "fields of a newer IR version differ")


def _same_bytes(first: Any, second: Any) -> bool:
    return bool(first.SerializeToString() == second.SerializeToString())


def _unknown(fields: Any) -> list[object]:
    return [(f.field_number, f.data if isinstance(f.data, int | bytes) else _unknown(f.data)) for f in fields]


def _field_differences(
    first: Any, second: Any, field: Any, path: Path, ignored: Collection[str]
) -> Iterator[Difference]:
    old, new, here = getattr(first, field.name), getattr(second, field.name), (*path, field.name)
    if field.message_type is None:
        # By repr, so that NaN equals itself and the two zeros differ.
        if repr(old) != repr(new):
            names = field.enum_type and field.enum_type.values_by_number
            yield Difference("~", here, f"{names[old].name} -> {names[new].name}" if names else _change(old, new))
    elif not field.has_presence:
        yield from _list_differences(old, new, field, path, ignored)
    elif first.HasField(field.name) and second.HasField(field.name):
        yield from differences(old, new, here, ignored=ignored)
    elif first.HasField(field.name):
        yield Difference("-", here, _summary(old))
    elif second.HasField(field.name):
        yield Difference("+", here, _summary(new))


def _change(old: Any, new: Any) -> str:
    texts = [shortened(value_text(value), 200) for value in (old, new)]
    if texts[0] != texts[1]:
        return " -> ".join(texts)
    index, pair = next(item for item in enumerate(zip_longest(old, new)) if repr(item[1][0]) != repr(item[1][1]))
    return f"from position {index}: {' -> '.join(map(value_text, pair))}"


def _labelled(items: Sequence[Any], field: Any) -> dict[str, Any]:
    key, seen, labelled = _KEYS.get(field.message_type.name), Counter[str](), {}
    for index, item in enumerate(items):
        label = f"{field.name} {key(item)!r}" if key else f"{field.name} {index}"
        seen[label] += 1
        labelled[label if seen[label] == 1 else f"{label} #{seen[label]}"] = item
    return labelled


def _list_differences(
    first: Sequence[Any], second: Sequence[Any], field: Any, path: Path, ignored: Collection[str]
) -> Iterator[Difference]:
    old, new = _labelled(first, field), _labelled(second, field)
    for label, item in old.items():
        if label in new:
            yield from differences(item, new[label], (*path, label), ignored=ignored)
        else:
            yield Difference("-", (*path, label), _summary(item))
    for label, item in new.items():
        if label not in old:
            yield Difference("+", (*path, label), _summary(item))
    in_attribute = field.containing_type.name == "AttributeProto"
    if (in_attribute or field.name in _ORDER_MATTERS) and [k for k in old if k in new] != [k for k in new if k in old]:
        yield Difference("~", (*path, field.name), "the order differs")


def _summary(message: Any) -> str:
    if isinstance(message, NodeProto):
        return f"{message.op_type}({', '.join(map(str, message.input))})"
    if isinstance(message, ValueInfoProto):
        return type_text(message.type)
    if isinstance(message, GraphProto | TensorProto | TypeProto):
        return value_text(message)
    values = [value for field, value in message.ListFields() if field.name not in ("name", "key", "domain", "type")]
    return shortened(", ".join(map(value_text, values)), 200)
