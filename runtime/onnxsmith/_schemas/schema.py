"""One version of an operator, as the registry holds it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from onnxsmith_generated import records

UNBOUNDED = 2**31 - 1

InferenceFunction: TypeAlias = Callable[[Any], None]

_S = TypeVar("_S", bound="Schema")


def arity(parameters: Sequence[records.Parameter]) -> tuple[int, int]:
    """The fewest and the most values that a node can list for `parameters`."""
    if parameters and parameters[-1].option == "variadic":
        return len(parameters) - 1 + parameters[-1].min_arity, UNBOUNDED
    needed = (count for count, parameter in enumerate(parameters, 1) if parameter.option == "single")
    return max(needed, default=0), len(parameters)


class Schema:
    """An operator's immutable record, and what a schema that was made in Python adds to it."""

    record: records.Operator
    inference_function: InferenceFunction | None = None
    """A user's rule, which takes the place of the record's."""

    @classmethod
    def from_record(cls: type[_S], record: records.Operator) -> _S:
        """The schema of a generated operator record."""
        schema = object.__new__(cls)
        schema.record = record
        return schema

    @classmethod
    def copy_of(cls: type[_S], schema: Schema) -> _S:
        """A schema that shares only the record with `schema`."""
        copy = object.__new__(cls)
        vars(copy).update(vars(schema))
        return copy

    @property
    def since_version(self) -> int:
        return self.record.since

    @property
    def has_type_and_shape_inference_function(self) -> bool:
        return self.inference_function is not None or self.record.shape is not None
