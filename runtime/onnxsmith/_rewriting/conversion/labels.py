"""The conversions of LabelEncoder, whose tables no template can spell."""

from __future__ import annotations

from typing import Any

import numpy as np

from onnxsmith._helper.attributes import make_attribute
from onnxsmith._rewriting.conversion.context import Context
from onnxsmith._rewriting.conversion.nodes import SELF
from onnxsmith_generated.messages import AttributeProto, NodeProto, TensorProto

_LISTS = {"floats": AttributeProto.FLOATS, "int64s": AttributeProto.INTS, "strings": AttributeProto.STRINGS}
_KINDS = {"float32": "floats", "int64": "int64s", "object": "strings"}


def keys_from_classes(node: Context) -> list[NodeProto]:
    """Version 1 maps strings to their places in a list, or the reverse. Of equal strings the last counts."""
    classes = node.stored("classes_strings") or []
    if node.dtype("X") == TensorProto.STRING:
        places = {name: place for place, name in enumerate(classes)}
        return [_encoder(keys_strings=list(places), values_int64s=list(places.values()))]
    return [_encoder(keys_int64s=list(range(len(classes))), values_strings=classes)]


def classes_from_keys(node: Context) -> list[NodeProto]:
    """Possible where the integers are 0, 1, ... in some order."""
    is_encoding = node.has("keys_strings")
    names, places = map(
        node.stored, ("keys_strings", "values_int64s") if is_encoding else ("values_strings", "keys_int64s")
    )
    is_numbering = names and places and sorted(places) == list(range(len(names)))
    node.require(
        is_numbering and (not is_encoding or len(set(names)) == len(names)), "it does more than number strings"
    )
    return [_encoder(classes_strings=[name for _, name in sorted(zip(places, names, strict=True))])]


def without_repeats(node: Context) -> list[NodeProto]:
    """Of equal keys, runtimes take the first before version 4, which takes the last."""
    keys_name, values_name = _given(node, "keys"), _given(node, "values")
    keys, values = node.stored(keys_name), node.stored(values_name)
    table = _table(keys[::-1], values[::-1])
    return [_encoder(**{keys_name: table[0], values_name: table[1]})] if len(table[0]) < len(keys) else []


def lists_from_tensors(node: Context) -> list[NodeProto]:
    """Leaves no key twice either."""
    (keys_kind, keys), (values_kind, values) = _as_list(node, "keys"), _as_list(node, "values")
    node.require(all(key == key for key in keys), "version 2 matches only one of the NaNs with a key of NaN")
    kept_keys, kept_values = _table(keys, values)
    if len(kept_keys) == len(keys) and not any(node.has(f"{role}_tensor") for role in ("keys", "values", "default")):
        return []
    encoder = _encoder(**{f"keys_{keys_kind}": kept_keys, f"values_{values_kind}": kept_values})
    if node.has("default_tensor"):
        (default,) = node.stored("default_tensor").ravel().tolist()
        encoder.attribute.append(make_attribute(f"default_{values_kind.removesuffix('s')}", default))
    return [encoder]


def _given(node: Context, role: str) -> str:
    names = [name for kind in ("tensor", *_LISTS) if node.has(name := f"{role}_{kind}")]
    node.require(names, f"it has no {role}")
    return names[0]


def _as_list(node: Context, role: str) -> tuple[str, list[Any]]:
    stored = node.stored(name := _given(node, role))
    if not isinstance(stored, np.ndarray):
        return name.removeprefix(f"{role}_"), stored
    node.require(stored.dtype.name in _KINDS, f"version 2 has no {role} of {stored.dtype.name}")
    return _KINDS[stored.dtype.name], stored.ravel().tolist()


def _table(keys: list[Any], values: list[Any]) -> tuple[list[Any], list[Any]]:
    """Each key once, with the last of its values."""
    table = dict(zip(keys, values, strict=True))
    return list(table), list(table.values())


def _encoder(**lists: list[Any]) -> NodeProto:
    attributes = (
        make_attribute(name, items, attr_type=_LISTS[name.partition("_")[2]]) for name, items in lists.items()
    )
    return NodeProto(op_type=SELF, input=["X"], output=["Y"], attribute=attributes)
