"""Look up and register operator schemas."""

from __future__ import annotations

from typing import overload

from onnxsmith._core.errors import SchemaError
from onnxsmith._defs.op_schema import OpSchema
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import UNBOUNDED, Schema

__all__ = [
    "AI_ONNX_PREVIEW_DOMAIN",
    "AI_ONNX_PREVIEW_TRAINING_DOMAIN",
    "ONNX_DOMAIN",
    "ONNX_ML_DOMAIN",
    "OpSchema",
    "SchemaError",
    "deregister_schema",
    "get_all_schemas",
    "get_all_schemas_with_history",
    "get_function_ops",
    "get_schema",
    "has",
    "onnx_ml_opset_version",
    "onnx_opset_version",
    "register_schema",
]

ONNX_DOMAIN = ""
ONNX_ML_DOMAIN = "ai.onnx.ml"
AI_ONNX_PREVIEW_DOMAIN = "ai.onnx.preview"
AI_ONNX_PREVIEW_TRAINING_DOMAIN = "ai.onnx.preview.training"


def _version_and_domain(second: int | str, domain: str) -> tuple[int, str]:
    """The second argument of a look-up is either the version or the domain."""
    return (UNBOUNDED, second) if isinstance(second, str) else (second, domain)


@overload
def has(op_type: str, domain: str = "") -> bool: ...
@overload
def has(op_type: str, max_inclusive_version: int, domain: str = "") -> bool: ...
def has(op_type: str, max_inclusive_version: int | str = UNBOUNDED, domain: str = "") -> bool:  # type: ignore[misc]
    """Whether the operator exists, in any version or up to the given one."""
    return registry.find(op_type, *_version_and_domain(max_inclusive_version, domain)) is not None


@overload
def get_schema(op_type: str, domain: str = "") -> OpSchema: ...
@overload
def get_schema(op_type: str, max_inclusive_version: int, domain: str = "") -> OpSchema: ...
def get_schema(op_type: str, max_inclusive_version: int | str = UNBOUNDED, domain: str = "") -> OpSchema:  # type: ignore[misc]
    """The newest schema of an operator, or the newest up to the given version."""
    version, domain = _version_and_domain(max_inclusive_version, domain)
    schema = registry.find(op_type, version, domain)
    if schema is None:
        raise SchemaError(registry.explain_missing(op_type, version, domain))
    return OpSchema.copy_of(schema)


def get_all_schemas(*, include_unlisted: bool = False) -> list[OpSchema]:
    """The newest schema of each operator. `include_unlisted` adds vendors' domains, such as com.microsoft."""
    return [OpSchema.copy_of(versions[-1]) for versions in registry.histories(include_unlisted=include_unlisted)]


def get_all_schemas_with_history(*, include_unlisted: bool = False) -> list[OpSchema]:
    """Every version of each operator. `include_unlisted` adds vendors' domains, such as com.microsoft."""
    histories = registry.histories(include_unlisted=include_unlisted)
    return [OpSchema.copy_of(schema) for versions in histories for schema in versions]


def get_function_ops() -> list[OpSchema]:
    """The newest schema of each operator that has a function body."""
    return [schema for schema in get_all_schemas() if schema.has_function or schema.has_context_dependent_function]


def register_schema(schema: OpSchema) -> None:
    """Register a copy of `schema`, adding its domain or widening that domain's range of versions."""
    registry.add(Schema.copy_of(schema))


def deregister_schema(op_type: str, version: int, domain: str) -> None:
    """Remove the schema that has exactly this `since_version`."""
    registry.remove(op_type, version, domain)


def onnx_opset_version() -> int:
    """The newest version of the default domain."""
    return registry.version_ranges()[ONNX_DOMAIN][1]


def onnx_ml_opset_version() -> int:
    """The newest version of ai.onnx.ml."""
    return registry.version_ranges()[ONNX_ML_DOMAIN][1]
