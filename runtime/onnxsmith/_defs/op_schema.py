"""`OpSchema`: onnx's view of one version of an operator."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

from onnxsmith._core.errors import SchemaError
from onnxsmith._defs import parts
from onnxsmith._defs.bodies import FunctionBodies
from onnxsmith._schemas.schema import UNBOUNDED, InferenceFunction, Schema, arity
from onnxsmith_generated import records
from onnxsmith_generated.structure import GRAPH_HOLDERS

_DETERMINISM = {
    "deterministic": parts.NodeDeterminism.Deterministic,
    "random": parts.NodeDeterminism.NonDeterministic,
    "unknown": parts.NodeDeterminism.Unknown,
}


class OpSchema(FunctionBodies):
    """One version of an operator. Its facts stand in the immutable `record`; lists and parts are copies."""

    Attribute: TypeAlias = parts.Attribute
    AttrType: TypeAlias = records.AttrType
    DifferentiationCategory: TypeAlias = parts.DifferentiationCategory
    FormalParameter: TypeAlias = parts.FormalParameter
    FormalParameterOption: TypeAlias = parts.FormalParameterOption
    NodeDeterminism: TypeAlias = parts.NodeDeterminism
    SupportType: TypeAlias = parts.SupportType
    TypeConstraintParam: TypeAlias = parts.TypeConstraintParam

    file = "unknown"
    line = 0
    _type_docs: tuple[tuple[str, str], ...] = ()

    def __init__(
        self,
        name: str,
        domain: str,
        since_version: int,
        doc: str = "",
        *,
        inputs: Sequence[parts.FormalParameter] = (),
        outputs: Sequence[parts.FormalParameter] = (),
        type_constraints: Sequence[tuple[str, Sequence[str], str]] = (),
        attributes: Sequence[parts.Attribute] = (),
        node_determinism: parts.NodeDeterminism = parts.NodeDeterminism.Unknown,
    ) -> None:
        for label, value in ("name", name), ("domain", domain), ("doc", doc):
            if not isinstance(value, str):
                raise TypeError(f"an operator's {label} is a string, not {value!r}")
        since_version = operator.index(since_version)
        if node_determinism == parts.NodeDeterminism.Unknown:
            has_graph = any(item.type in GRAPH_HOLDERS for item in attributes)
            node_determinism = _DETERMINISM["random" if has_graph else "deterministic"]
        determinism: Any = {value: key for key, value in _DETERMINISM.items()}[node_determinism]
        self.record = records.Operator(
            name,
            domain,
            since_version,
            doc,
            inputs=tuple(parameter.to_record() for parameter in inputs),
            outputs=tuple(parameter.to_record() for parameter in outputs),
            attributes=tuple(attribute.to_record() for attribute in attributes),
            types={variable: tuple(allowed) for variable, allowed, _ in type_constraints},
            determinism=determinism,
        )
        self._type_docs = tuple((variable, text) for variable, _, text in type_constraints)
        if len(self.record.types) < len(type_constraints):
            raise SchemaError(f"{name} has two type constraints with one name")
        _validate(self.record)

    @property
    def name(self) -> str:
        return self.record.name

    @name.setter
    def name(self, name: str) -> None:
        self.record = self.record._replace(name=name)

    @property
    def domain(self) -> str:
        return self.record.domain

    @domain.setter
    def domain(self, domain: str) -> None:
        self.record = self.record._replace(domain=domain)

    @property
    def doc(self) -> str:
        return self.record.doc

    @doc.setter
    def doc(self, doc: str) -> None:
        self.record = self.record._replace(doc=doc)

    @property
    def deprecated(self) -> bool:
        return self.record.deprecated

    @property
    def support_level(self) -> parts.SupportType:
        return parts.SupportType.EXPERIMENTAL if self.record.experimental else parts.SupportType.COMMON

    @property
    def node_determinism(self) -> parts.NodeDeterminism:
        return _DETERMINISM[self.record.determinism]

    @property
    def non_deterministic(self) -> bool:
        """True unless the operator is known to be deterministic."""
        return self.record.determinism != "deterministic"

    @property
    def inputs(self) -> list[parts.FormalParameter]:
        return [parts.FormalParameter.from_record(parameter, self.record) for parameter in self.record.inputs]

    @property
    def outputs(self) -> list[parts.FormalParameter]:
        return [parts.FormalParameter.from_record(parameter, self.record) for parameter in self.record.outputs]

    @property
    def attributes(self) -> dict[str, parts.Attribute]:
        return {attribute.name: parts.Attribute.from_record(attribute) for attribute in self.record.attributes}

    @property
    def type_constraints(self) -> list[parts.TypeConstraintParam]:
        docs = dict(self._type_docs)
        return [
            parts.TypeConstraintParam(variable, allowed, docs[variable] if docs else self._describe(variable))
            for variable, allowed in self.record.types.items()
        ]

    def _describe(self, variable: str) -> str:
        users = [parameter.name for parameter in self.record.inputs + self.record.outputs if parameter.type == variable]
        return f"The type of {', '.join(users)}." if users else "Not used by any input or output."

    @property
    def min_input(self) -> int:
        return arity(self.record.inputs)[0]

    @property
    def max_input(self) -> int:
        return arity(self.record.inputs)[1]

    @property
    def min_output(self) -> int:
        return arity(self.record.outputs)[0]

    @property
    def max_output(self) -> int:
        return arity(self.record.outputs)[1]

    @staticmethod
    def is_infinite(v: int) -> bool:
        """Whether a `max_input` or `max_output` means that there is no limit."""
        return v == UNBOUNDED

    @property
    def shape_rule(self) -> records.Rule | None:
        return self.record.shape

    @property
    def has_data_propagation_function(self) -> bool:
        """Whether inference follows the contents of small tensors through this operator."""
        return self.inference_function is None and self.record.propagates

    def get_type_and_shape_inference_function(self) -> InferenceFunction:
        """What infers this operator's outputs, given an `InferenceContext`. Another schema may reuse it."""
        from onnxsmith._inference.single import apply_schema

        return self.inference_function or partial(apply_schema, Schema.copy_of(self))

    def set_type_and_shape_inference_function(self, function: InferenceFunction, /) -> OpSchema:
        """Infer this operator's outputs by calling `function` with an `InferenceContext`. Set it before registering."""
        self.inference_function = function
        return self

    def __repr__(self) -> str:
        shown = ("name", "domain", "since_version", "doc", "type_constraints", "inputs", "outputs", "attributes")
        return "OpSchema(\n" + "".join(f"    {field}={getattr(self, field)!r},\n" for field in shown) + ")"


def _validate(record: records.Operator) -> None:
    for parameters in (record.inputs, record.outputs):
        for parameter in parameters[:-1]:
            if parameter.option == "variadic":
                raise RuntimeError(f"{record.name}: {parameter.name!r} is variadic, so it must come last")
    literals = [parameter.type for parameter in record.inputs + record.outputs if parameter.type not in record.types]
    for allowed in (literals, *record.types.values()):
        for text in allowed:
            parts.canonical(text)
