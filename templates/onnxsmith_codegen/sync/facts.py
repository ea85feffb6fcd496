"""An operator version's facts as a tree, in the shape of its YAML but with one spelling for each value."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from onnxsmith_codegen.model import Attribute, OperatorVersion, Parameter, Scalar, without_tensor
from onnxsmith_codegen.sync.yaml_edit import ORDERED, Tree


@dataclass(frozen=True)
class Described:
    """An operator version as onnx or onnxruntime describes it."""

    domain: str
    name: str
    since: int
    facts: Tree
    untold: tuple[str, ...]
    """Keys of the facts about which this source says nothing."""
    has_body: bool
    wording: int
    """A hash of the source's prose: a change in it may be a change of meaning."""
    attribute_wording: Mapping[str, int]


def facts_of(version: OperatorVersion) -> Tree:
    """Everything but prose, choices and rules. Each type variable maps to a frozenset of type strings."""
    return _stated(
        inputs={parameter.name: _parameter(parameter) for parameter in version.inputs},
        outputs={parameter.name: _parameter(parameter) for parameter in version.outputs},
        types={variable: frozenset(allowed.members) for variable, allowed in version.types},
        attributes={attribute.name: _attribute(attribute) for attribute in version.attributes},
        determinism=None if version.determinism == "deterministic" else version.determinism,
        deprecated=version.deprecated or None,
        experimental=version.experimental or None,
    )


def _stated(**values: object) -> Tree:
    stated = {key: value for key, value in values.items() if value is not None}
    return {key: str(value).lower() if isinstance(value, int) else value for key, value in stated.items()}


def _parameter(parameter: Parameter) -> Tree:
    variadic = parameter.option == "variadic"
    return _stated(
        type=without_tensor(parameter.type),
        optional=parameter.option == "optional" or None,
        variadic=variadic or None,
        min=parameter.min_arity if variadic and parameter.min_arity != 1 else None,
        mixed=not parameter.homogeneous or None,
        differentiable=parameter.differentiable,
    )


def _attribute(attribute: Attribute) -> Tree:
    value = attribute.default
    default = None if value is None else list(map(_text, value)) if isinstance(value, tuple) else _text(value)
    return _stated(type=attribute.kind, required=attribute.required or None, default=default)


def _text(value: Scalar) -> str:
    """Float attributes have 32 bits, so a float gets the fewest digits that give those bits back."""
    return str(np.float32(value) if isinstance(value, float) else value)


def difference(old: Mapping[str, object], new: Mapping[str, object]) -> Tree:
    """The smallest delta from `old` to `new`, order aside. `None` removes."""
    delta: Tree = {}
    for key, value in new.items():
        before = old.get(key)
        if isinstance(value, dict) and isinstance(before, dict | None):
            if inner := difference(before or {}, value):
                delta[key] = inner
        elif value != before:
            delta[key] = value
    return delta | dict.fromkeys(key for key in old if key not in new)


def applied(base: Mapping[str, object], delta: Tree) -> Tree:
    result: Tree = dict(base)
    for key, value in delta.items():
        if value is None:
            del result[key]
        else:
            result[key] = applied(result.get(key) or {}, value) if isinstance(value, dict) else value
    return result


def losses(old: Tree, new: Tree, path: str = "") -> Iterator[str]:
    """The paths of what `old` states and `new` does not."""
    for key, value in old.items():
        if key not in new or (isinstance(value, frozenset) and not value <= new[key]):
            yield path + key
        elif isinstance(value, dict):
            yield from losses(value, new[key], f"{path}{key}.")


def without(facts: Tree, keys: tuple[str, ...]) -> Tree:
    """The facts, less some keys of the operator and of its inputs and outputs."""

    def kept(record: Tree) -> Tree:
        return {key: value for key, value in record.items() if key not in keys}

    return kept(facts) | {side: {name: kept(record) for name, record in facts[side].items()} for side in ORDERED}
