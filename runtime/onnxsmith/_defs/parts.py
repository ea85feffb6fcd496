"""The parts of an `OpSchema`: parameters, attributes and type constraints."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any, overload

from onnxsmith_generated import records
from onnxsmith_generated.records import AttrType

if TYPE_CHECKING:
    from onnxsmith_generated.messages import AttributeProto


class FormalParameterOption(IntEnum):
    """How many values a parameter stands for."""

    Single = 0
    Optional = 1
    Variadic = 2


class DifferentiationCategory(IntEnum):
    """Whether gradients flow through a parameter."""

    Unknown = 0
    Differentiable = 1
    NonDifferentiable = 2


class SupportType(IntEnum):
    """How settled an operator's definition is."""

    COMMON = 0
    EXPERIMENTAL = 1


class NodeDeterminism(Enum):
    """Whether equal inputs always give equal outputs."""

    Unknown = 0
    NonDeterministic = 1
    Deterministic = 2


def _qualified_name(member: Enum) -> str:
    return f"{type(member).__name__}.{member.name}"


# Generators of docs and code cut the name out of this text, where an `IntEnum` would give a number.
for _kind in (AttrType, FormalParameterOption, DifferentiationCategory, SupportType, NodeDeterminism):
    _kind.__str__ = _kind.__repr__ = _qualified_name  # type: ignore[assignment, method-assign]

_CATEGORIES = {
    None: DifferentiationCategory.Unknown,
    True: DifferentiationCategory.Differentiable,
    False: DifferentiationCategory.NonDifferentiable,
}


@lru_cache(maxsize=1024)
def canonical(text: str) -> str:
    """The one spelling of a type string. Raises ValueError for text that is none."""
    from onnxsmith._core.type_text import parse_type_string, type_text  # looking up a schema must not load protobuf

    return type_text(parse_type_string(text), shapes=False)


class FormalParameter:
    """An input or output of an operator."""

    def __init__(
        self,
        name: str,
        type_str: str,
        description: str = "",
        *,
        param_option: FormalParameterOption = FormalParameterOption.Single,
        is_homogeneous: bool = True,
        min_arity: int = 1,
        differentiation_category: DifferentiationCategory = DifferentiationCategory.Unknown,
    ) -> None:
        self.name = name
        self.type_str = type_str
        self.description = description
        self.option = FormalParameterOption(param_option)
        self.is_homogeneous = is_homogeneous
        self.min_arity = min_arity
        self.differentiation_category = DifferentiationCategory(differentiation_category)
        self._allowed: Sequence[str] = ()

    @classmethod
    def from_record(cls, record: records.Parameter, operator: records.Operator) -> FormalParameter:
        parameter = cls(
            record.name,
            record.type,
            record.doc,
            param_option=FormalParameterOption[record.option.capitalize()],
            is_homogeneous=record.homogeneous,
            min_arity=record.min_arity,
            differentiation_category=_CATEGORIES[record.differentiable],
        )
        parameter._allowed = operator.types.get(record.type, (record.type,))
        return parameter

    def to_record(self) -> records.Parameter:
        option: Any = self.option.name.lower()
        [differentiable] = (flag for flag, category in _CATEGORIES.items() if category == self.differentiation_category)
        return records.Parameter(
            self.name, self.type_str, self.description, option, self.min_arity, self.is_homogeneous, differentiable
        )

    @property
    def types(self) -> set[str]:
        """The type strings that the parameter accepts, once it is part of a schema."""
        return set(map(canonical, self._allowed))

    def __repr__(self) -> str:
        return (
            f"OpSchema.FormalParameter(name={self.name!r}, type_str={self.type_str!r}, "
            f"description={self.description!r}, param_option={self.option}, "
            f"is_homogeneous={self.is_homogeneous}, min_arity={self.min_arity}, "
            f"differentiation_category={self.differentiation_category})"
        )


class Attribute:
    """An attribute of an operator, declared by its type or by its default value."""

    @overload
    def __init__(self, name: str, type: AttrType, description: str = "", *, required: bool = True) -> None: ...
    @overload
    def __init__(self, name: str, default_value: AttributeProto, description: str = "") -> None: ...
    def __init__(  # type: ignore[misc]
        self, name: str, type: Any = None, description: str = "", *, required: bool = True, default_value: Any = None
    ) -> None:
        self.name = name
        self.description = description
        self.choices: tuple[str | int, ...] = ()
        """The allowed values of a string attribute; none for free text."""
        self.default: Any = None
        """The default as a Python value, with a tuple for a list; None where there is none."""
        self._default_name = name
        if isinstance(type, int):
            self.type, self.required = AttrType(type), required
            return
        from onnxsmith._core.messages import adopt
        from onnxsmith._helper.attributes import get_attribute_value
        from onnxsmith_generated.messages import AttributeProto

        default = adopt(type if default_value is None else default_value, AttributeProto)
        self.type, self.required, self._default_name = AttrType(default.type), False, default.name
        self.default = _plain(get_attribute_value(AttributeProto.FromString(default.SerializeToString())))

    @classmethod
    def from_record(cls, record: records.Attribute) -> Attribute:
        attribute = cls(record.name, record.code, record.doc, required=record.required)
        attribute.choices, attribute.default = record.choices, record.default
        return attribute

    def to_record(self) -> records.Attribute:
        kind = self.type.name.lower()
        return records.Attribute(self.name, kind, self.description, self.required, self.default, self.choices)

    @property
    def default_value(self) -> AttributeProto:
        """The default as a message, which is empty where there is none."""
        from onnxsmith._helper.attributes import make_attribute
        from onnxsmith_generated.messages import AttributeProto

        if self.default is None:
            return AttributeProto()
        return make_attribute(self._default_name, self.default, attr_type=self.type.value)

    def __repr__(self) -> str:
        return (
            f"OpSchema.Attribute(name={self.name!r}, type={self.type}, "
            f"description={self.description!r}, default={self.default!r}, required={self.required})"
        )


def _plain(value: object) -> object:
    """A default in the form that the generated records use."""
    if isinstance(value, list):
        return tuple(map(_plain, value))
    if isinstance(value, bytes) and (text := value.decode(errors="replace")).encode() == value:
        return text
    return value


class TypeConstraintParam:
    """A type variable, and the types that it may take."""

    def __init__(self, type_param_str: str, allowed_type_strs: Sequence[str], description: str = "") -> None:
        self.type_param_str = type_param_str
        self.allowed_type_strs = list(allowed_type_strs)
        self.description = description

    def __repr__(self) -> str:
        return (
            f"OpSchema.TypeConstraintParam(type_param_str={self.type_param_str!r}, "
            f"allowed_type_strs={self.allowed_type_strs!r}, description={self.description!r})"
        )
