"""Checks of declared types."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from onnxsmith._checker.fields import about, empty, missing
from onnxsmith._core.type_text import dtype_text
from onnxsmith._core.walk import type_levels
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.protos import bare_type
from onnxsmith._inference.values import TensorType
from onnxsmith._tensors.layout import ElementTypeError, element_type
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import TypeProto, ValueInfoProto

_MAP_KEYS = {
    code
    for code, element in ELEMENT_TYPES.items()
    if element.kind == "string" or (element.kind in ("int", "uint") and element.bits >= 8)
}


@lru_cache(32)
def element_types_of(ir_version: int) -> frozenset[int]:
    """The element types that a model of this IR version may use."""
    return frozenset(code for code, element in ELEMENT_TYPES.items() if element.since_ir <= ir_version)


def check_element_type(code: int, ir_version: int) -> Iterator[Finding]:
    """It must be known, and no newer than the model."""
    try:
        element = element_type(code)
    except ElementTypeError as error:
        yield Finding("data-type-invalid", str(error))
        return
    if element.since_ir > ir_version:
        problem = f"{element.text} needs IR version {element.since_ir}, but the model's ir_version is {ir_version}"
        yield Finding("data-type-requires-newer-ir-version", problem)


def check_type(declared: TypeProto, ir_version: int, *, complete: bool) -> Iterator[Finding]:
    """A type is stated down to its elements, or not at all. A `complete` one is stated, and a tensor has a rank."""
    for level, proto in enumerate(type_levels(declared)):
        match kind := proto.WhichOneof("value"):
            case "tensor_type" | "sparse_tensor_type":
                tensor = getattr(proto, kind)
                if tensor.HasField("elem_type"):
                    yield from check_element_type(tensor.elem_type, ir_version)
                else:
                    yield missing("the element type")
                if complete and not level and not tensor.HasField("shape"):
                    problem = "the shape is missing. State at least the rank; the dimensions may stay open."
                    yield Finding("required-field-missing", problem)
            case "map_type":
                key = proto.map_type.key_type
                if key not in _MAP_KEYS:
                    yield Finding("data-type-invalid", f"a map's keys are integers or strings, not {dtype_text(key)}")
            case "opaque_type":
                if complete and not proto.opaque_type.name:
                    yield empty("the opaque type's name")
            case None:
                if complete or level:
                    yield missing("the type of what it holds" if level else "the type")


def are_sound(types: Iterable[bytes], ir_version: int) -> bool:
    """Whether nothing is wrong with any of these serialized types, which need not be complete."""
    usual, distinct = element_types_of(ir_version), set(types)
    if all(isinstance(bare, TensorType) and bare.dtype in usual for bare in set(map(bare_type, distinct))):
        return True
    return not any(any(check_type(TypeProto.FromString(each), ir_version, complete=False)) for each in distinct)


def check_declarations(
    role: str, infos: Iterable[ValueInfoProto], ir_version: int, *, complete: bool = False
) -> Iterator[Finding]:
    """The types in a list of value infos. Those of a main graph's inputs and outputs must be `complete`."""
    usual = element_types_of(ir_version)
    for info in infos:
        tensor = info.type.tensor_type
        if tensor.elem_type not in usual or (complete and not tensor.HasField("shape")):
            yield from about(f"{role} {info.name!r}", check_type(info.type, ir_version, complete=complete))
