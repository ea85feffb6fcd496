"""What the installed onnx and onnxruntime know, read through their Python interfaces."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
import onnx
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from onnxsmith_codegen.errors import SourceLine
from onnxsmith_codegen.model import DEFAULT_DOMAIN, Attribute, OperatorVersion, Parameter, Scalar, TypeSet
from onnxsmith_codegen.sync.facts import Described, facts_of
from onnxsmith_codegen.sync.yaml_edit import Tree

_RELEASE_COLUMNS = (DEFAULT_DOMAIN, "ai.onnx.ml", "ai.onnx.training")
_DETERMINISM = {"Deterministic": "deterministic", "NonDeterministic": "random", "Unknown": "unknown"}
_DIFFERENTIABLE = {"Differentiable": True, "NonDifferentiable": False, "Unknown": None}


def onnx_operators() -> list[Described]:
    return [
        _described(
            schema,
            inputs=map(_onnx_parameter, schema.inputs),
            outputs=map(_onnx_parameter, schema.outputs),
            defaults={name: attribute.default_value for name, attribute in schema.attributes.items()},
            determinism=_DETERMINISM[schema.node_determinism.name],
            has_body=schema.has_function or schema.has_context_dependent_function,
        )
        for schema in list[Any](onnx.defs.get_all_schemas_with_history())
    ]


def onnxruntime_operators() -> list[Described]:
    """onnxruntime's own domain. It does not tell determinism, differentiability or bodies."""
    from onnxruntime.capi.onnxruntime_pybind11_state import get_all_operator_schema

    return [
        _described(
            schema,
            inputs=_onnxruntime_parameters(schema.inputs, schema.min_input),
            outputs=_onnxruntime_parameters(schema.outputs, schema.min_output),
            defaults={
                name: onnx.AttributeProto.FromString(it._default_value) for name, it in schema.attributes.items()
            },
            determinism="deterministic",
            has_body=False,
            untold=("determinism", "differentiable"),
        )
        for schema in get_all_operator_schema()
        if schema.domain == "com.microsoft"
    ]


def _onnx_parameter(formal: Any) -> Parameter:
    option, differentiable = formal.option.name.lower(), _DIFFERENTIABLE[formal.differentiation_category.name]
    return Parameter(formal.name, formal.type_str, "", option, formal.min_arity, formal.is_homogeneous, differentiable)


def _onnxruntime_parameters(formals: Iterable[Any], least: int) -> Iterator[Parameter]:
    for position, formal in enumerate(formals):
        option = formal.option.name.lower()
        yield Parameter(formal.name, formal.typeStr, "", option, least - position, formal.isHomogeneous, None)


def _described(
    schema: Any,
    *,
    inputs: Iterable[Parameter],
    outputs: Iterable[Parameter],
    defaults: Mapping[str, onnx.AttributeProto],
    determinism: str,
    has_body: bool,
    untold: tuple[str, ...] = (),
) -> Described:
    attributes = sorted(schema.attributes.items())
    version = OperatorVersion(
        name=schema.name,
        domain=schema.domain,
        since=schema.since_version,
        doc="",
        note="",
        inputs=tuple(inputs),
        outputs=tuple(outputs),
        attributes=tuple(
            Attribute(name, attribute.type.name.lower(), "", attribute.required, _default(defaults[name]), ())
            for name, attribute in attributes
        ),
        types=tuple((it.type_param_str, TypeSet(tuple(it.allowed_type_strs))) for it in schema.type_constraints),
        shape=None,
        determinism=determinism,
        deprecated=schema.deprecated,
        experimental=schema.support_level.name == "EXPERIMENTAL",
        place=SourceLine(Path(), 0),
    )
    prose = [schema.doc or "", *(formal.description for formal in [*schema.inputs, *schema.outputs])]
    return Described(
        domain=schema.domain or DEFAULT_DOMAIN,
        name=schema.name,
        since=schema.since_version,
        facts=facts_of(version),
        untold=untold,
        has_body=has_body,
        wording=_fingerprint(" ".join(prose)),
        attribute_wording={name: _fingerprint(attribute.description) for name, attribute in attributes},
    )


def _fingerprint(text: str) -> int:
    return hash(tuple(text.split()))


def _default(attribute: onnx.AttributeProto) -> Scalar | tuple[Scalar, ...] | None:
    def scalar(value: Scalar | bytes) -> Scalar:
        return value.decode() if isinstance(value, bytes) else value

    if not attribute.type:
        return None
    value = onnx.helper.get_attribute_value(attribute)
    return tuple(map(scalar, value)) if isinstance(value, list) else scalar(value)


def releases() -> Tree:
    """The rows of `releases` in versions.yaml."""
    return {
        name: {"ir": str(ir), "opsets": dict(zip(_RELEASE_COLUMNS, map(str, opsets), strict=False))}
        for name, ir, *opsets in onnx.helper.VERSION_TABLE
    }


def dtype_codes() -> dict[str, int]:
    return {name.lower(): code for name, code in onnx.TensorProto.DataType.items() if code}


def dtype_row(text: str, code: int) -> Tree:
    """The row of dtypes.yaml for a new number type."""
    dtype = onnx.helper.tensor_dtype_to_np_dtype(code)
    kind = next((kind for kind in ("uint", "int", "complex") if text.startswith(kind)), "float")
    limits: Any = ml_dtypes.iinfo if kind in ("int", "uint") else ml_dtypes.finfo
    return {
        "code": str(code),
        "kind": kind,
        "bits": str(limits(dtype).bits * (2 if kind == "complex" else 1)),
        "numpy": dtype.name if hasattr(np, dtype.name) else f"ml_dtypes.{dtype.name}",
        "field": onnx.helper.tensor_dtype_to_field(code),
        "ir": str(_first_ir_version(f"tensor({text})")),
    }


def _first_ir_version(type_string: str) -> int:
    """onnx does not record when a type came, so take the first release in which an operator accepts it."""
    opsets = [
        schema.since_version
        for schema in onnx.defs.get_all_schemas_with_history()
        if not schema.domain and any(type_string in it.allowed_type_strs for it in schema.type_constraints)
    ]
    versions = (ir for _, ir, opset, *_ in onnx.helper.VERSION_TABLE if opsets and opset >= min(opsets))
    return next(versions, onnx.IR_VERSION)


def proto_files() -> list[FileDescriptorProto]:
    files = {
        value.DESCRIPTOR.file for value in vars(onnx).values() if hasattr(getattr(value, "DESCRIPTOR", None), "file")
    }
    return [FileDescriptorProto.FromString(file.serialized_pb) for file in sorted(files, key=lambda file: file.name)]
