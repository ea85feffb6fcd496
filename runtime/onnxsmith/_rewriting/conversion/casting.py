"""Whether an operator version takes a node's types, and the casts around the node if it takes only wider ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from onnxsmith._helper.graphs import make_node
from onnxsmith._inference.merging import without_shape
from onnxsmith._inference.values import ValueType
from onnxsmith._rewriting.conversion.errors import Refusal
from onnxsmith._rewriting.conversion.scopes import NodeScope
from onnxsmith._rewriting.renaming import FreshNames
from onnxsmith._schemas import registry
from onnxsmith_generated.dtypes import BY_TEXT, BY_TYPE_STRING, ElementType
from onnxsmith_generated.messages import NodeProto
from onnxsmith_generated.records import Operator, Parameter

# Runtimes have kernels for these most often. Each has the bits of an integer that it holds exactly.
_WIDE_TYPES = {"int32": 31, "int64": 63, "uint32": 32, "uint64": 64, "float": 24, "double": 53}


def _allowed(operator: Operator, parameter: Parameter) -> Sequence[str]:
    return operator.types.get(parameter.type, (parameter.type,))


def takes_all_types_of(operator: Operator, other: Operator) -> bool:
    """Whether every node whose types suit `other` suits `operator`."""
    sides = (operator.inputs, other.inputs), (operator.outputs, other.outputs)
    variables: dict[str, str] = {}
    for ours, theirs in (pair for side in sides for pair in zip(*side, strict=False)):
        if not set(_allowed(other, theirs)).issubset(_allowed(operator, ours)):
            return False
        if variables.setdefault(ours.type, theirs.type) != theirs.type and len(_allowed(other, theirs)) > 1:
            return False
    return True


def _by_parameter(names: Sequence[str], parameters: Sequence[Parameter]) -> Iterator[tuple[str, Parameter]]:
    for position, name in enumerate(names):
        if name:
            yield name, parameters[min(position, len(parameters) - 1)]


def input_types(node: NodeProto, operator: Operator, scope: NodeScope) -> list[ValueType | None]:
    """Return the types of a node's inputs. One that is not known is that of a value with the same type variable."""
    types = [scope.type(name) if name else None for name in node.input]
    values = [*_by_parameter(node.input, operator.inputs), *_by_parameter(node.output, operator.outputs)]
    for position, name in enumerate(node.input):
        if name and types[position] is None:
            own = next(parameter for each, parameter in values if each == name)
            alike = (scope.type(each) for each, parameter in values if parameter.type == own.type and own.homogeneous)
            types[position] = without_shape(next(filter(None, alike), None))
    return types


def with_casts(
    node: NodeProto, operator: Operator, scope: NodeScope, fresh: FreshNames
) -> tuple[list[NodeProto], NodeProto, list[NodeProto]]:
    """Return the casts before a node, the node, and the casts after it. A type that is not known is taken to suit."""
    groups: dict[str, list[tuple[str, Parameter]]] = {}
    for name, parameter in (*_by_parameter(node.input, operator.inputs), *_by_parameter(node.output, operator.outputs)):
        groups.setdefault(parameter.type, []).append((name, parameter))
    wider: dict[str, ElementType] = {}
    for members in groups.values():
        parameter = members[0][1]
        kinds = {scope.type_string(name) for name, _ in members} - {""}
        lacking = kinds.difference(_allowed(operator, parameter))
        if not lacking and (len(kinds) < 2 or not all(each.homogeneous for _, each in members)):
            continue
        # The type of a result that no input shares is set by an attribute, or by a subgraph.
        follows_input = members[0][0] in node.input and "graph" not in [each.kind for each in operator.attributes]
        holder = _holder(kinds, operator, parameter) if follows_input else None
        if holder is None:
            types = " with ".join(sorted(lacking or kinds))
            raise Refusal(f"{operator.name}-{operator.since} does not take {types} for {parameter.name}")
        wider.update({name: holder for name, _ in members if scope.type_string(name) != f"tensor({holder.text})"})
    if not wider:
        return [], node, []
    wide = {name: fresh.like(f"{name}_{holder.text}") for name, holder in wider.items()}
    before = [_cast(name, wide[name], wider[name]) for name in wide if name in node.input]
    after = []
    for name in filter(wide.__contains__, node.output):
        if (element := BY_TYPE_STRING.get(scope.type_string(name))) is None:
            raise Refusal("the type of its output is not known")
        after.append(_cast(wide[name], name, element))
    inner = NodeProto(op_type=node.op_type, domain=node.domain, attribute=node.attribute)
    inner.input.extend(wide.get(name, name) for name in node.input)
    inner.output.extend(wide.get(name, name) for name in node.output)
    return before, inner, after


def _holder(kinds: set[str], operator: Operator, parameter: Parameter) -> ElementType | None:
    """The first wide type that the parameter takes, and that holds every value of these."""
    history = registry.history(operator.name, operator.domain)
    widens_integers = any(schema.record.step and schema.record.step.widen_integers for schema in history)
    for text, bits in _WIDE_TYPES.items():
        wide = BY_TEXT[text]
        if f"tensor({text})" in _allowed(operator, parameter) and all(
            _holds(wide, bits, BY_TYPE_STRING.get(kind), widens_integers) for kind in kinds
        ):
            return wide
    return None


def _holds(wide: ElementType, integer_bits: int, narrow: ElementType | None, widens_integers: bool) -> bool:
    if narrow is None or narrow.kind not in ("float", "int", "uint", "bool"):
        return False
    if narrow.kind == "float":
        return wide.kind == "float" and narrow.bits <= wide.bits
    is_signed = narrow.kind == "int"
    return widens_integers and narrow.bits - is_signed <= integer_bits and not (is_signed and wide.kind == "uint")


def _cast(source: str, result: str, to: ElementType) -> NodeProto:
    # Saturation would turn an infinity that only passes through into a number.
    saturate = 0 if to.kind == "float" and to.bits == 8 else None
    return make_node("Cast", [source], [result], to=to.code, saturate=saturate)
