"""Emit the functions that add one operator's node to a graph: one for each distinct signature."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from onnxsmith_codegen.emit.rendering import render
from onnxsmith_codegen.emit.source import Code, Group, call, identifiers, import_statement, literal, subscript
from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.model import Attribute, Operator, OperatorVersion

_ANNOTATIONS = {
    "int": "int",
    "float": "float",
    "string": "str | bytes",
    "tensor": "Tensor",
    "sparse_tensor": "SparseTensor",
    "graph": "Subgraph",
    "type_proto": "Type",
}
_STANDARD_NAMES = {"collections.abc": ("Sequence",), "typing": ("Literal", "overload")}
_BASE = "onnxsmith_generated.opsets.base"
_BASE_NAMES = ("Operand", "Opset", "SparseTensor", "Subgraph", "Tensor", "Type", "Value", "default")
_LOCALS = ("self", "outputs", "made")
_ANY_NUMBER = "tuple[Value, ...]"
_LONGEST_INLINE_CHOICES = 60


@dataclass(frozen=True)
class Header:
    """What a `def` says before its colon."""

    parameters: Group
    result: str


@dataclass(frozen=True)
class Builder:
    """One function."""

    overloads: tuple[Header, ...]
    header: Header
    doc: str
    node: Group
    """The call that adds the node."""
    returned: str | None
    """An expression of that call's result `made`, unless it is returned as it is."""


class BuilderModule:
    """The builders of the operators of one subject."""

    def __init__(self, operators: Sequence[Operator]) -> None:
        self._used = {"Opset", "Value"}
        self._aliases: dict[tuple[str | int, ...], str] = {}
        self._builders: list[Builder] = []
        self.functions: dict[tuple[str, int], str] = {}
        """The function for each operator and version. A deprecated version has none."""
        for operator, stem in zip(operators, identifiers(op.name for op in operators).values(), strict=True):
            for versions in _by_signature(operator):
                function = f"{stem}_{versions[0].since}"
                self._builders.append(self._builder(function, versions))
                self.functions |= {(operator.name, version.since): function for version in versions}

    def render(self, doc: str) -> str:
        standard = {module: sorted(self._used.intersection(names)) for module, names in _STANDARD_NAMES.items()}
        return render(
            "builders.py",
            doc=doc,
            standard_imports=[import_statement(module, names) for module, names in standard.items() if names],
            base_import=import_statement(_BASE, (name for name in _BASE_NAMES if name in self._used)),
            aliases=self._aliases,
            builders=self._builders,
        )

    def _builder(self, function: str, versions: Sequence[OperatorVersion]) -> Builder:
        version = versions[0]
        for attribute in version.attributes:
            if attribute.kind.removesuffix("s") not in _ANNOTATIONS:
                problem = f"the builders have no Python type yet for {attribute.name!r}, which is {attribute.kind}."
                raise SpecError(version.place, problem)
        keywords = identifiers((attribute.name for attribute in version.attributes), _LOCALS)
        names = identifiers((parameter.name for parameter in version.inputs), [*_LOCALS, *keywords.values()])
        positional = list(self._inputs(version, names))
        attributes = [self._attribute(attribute, keywords[attribute.name]) for attribute in version.attributes]
        variadic = [parameter.name for parameter in version.inputs if parameter.option == "variadic"]

        def header(result: str, *outputs: str) -> Header:
            named = [*attributes, *(("", Code(f"outputs: {text}")) for text in outputs)]
            star = ["*"] if named and not variadic else []
            leading = [("", Code(text)) for text in ("self: Opset", *positional, *star)]
            return Header(Group(f"{function}(", (*leading, *named), ")"), result)

        inputs = [Code("*" * (name in variadic) + identifier) for name, identifier in names.items()]
        given = {name: Code(identifier) for name, identifier in keywords.items()}
        node = call("self._node", version.name, inputs, given)
        node_with_outputs = call("self._node", version.name, inputs, given, Code("outputs"))
        doc = _docstring(versions, names, keywords)
        options = [parameter.option for parameter in version.outputs]
        if "variadic" in options or not options:
            return Builder((), header(_ANY_NUMBER, "int | None = None"), doc, node_with_outputs, None)
        count = options.count("single") or len(options)
        result = "Value" if count == 1 else f"tuple[{', '.join(['Value'] * count)}]"
        returned = ", ".join(f"made[{index}]" for index in range(count))
        if "optional" not in options:
            return Builder((), header(result), doc, node, returned)
        self._used.update(("Sequence", "overload"))
        asked = f"int | Sequence[{self._choices(tuple(parameter.name for parameter in version.outputs))}]"
        return Builder(
            (header(result, "None = None"), header(_ANY_NUMBER, asked)),
            header(f"Value | {_ANY_NUMBER}" if count == 1 else _ANY_NUMBER, "int | Sequence[str] | None = None"),
            doc,
            node_with_outputs,
            "made[0] if outputs is None else made" if count == 1 else None,
        )

    def _inputs(self, version: OperatorVersion, names: dict[str, str]) -> Iterator[str]:
        for position, parameter in enumerate(version.inputs):
            self._used.add("Operand")
            name = names[parameter.name]
            if parameter.option == "variadic":
                # The values of a mixed list are grouped by position, so one may be left out.
                yield f"*{name}: Operand" + ("" if parameter.homogeneous else " | None")
            elif parameter.option == "single":
                yield f"{name}: Operand"
            else:
                last = all(later.option != "single" for later in version.inputs[position:])
                yield f"{name}: Operand | None" + (" = None" if last else "")

    def _attribute(self, attribute: Attribute, name: str) -> tuple[str, object]:
        kind = attribute.kind.removesuffix("s")
        annotation = self._choices(attribute.choices) if attribute.choices else _ANNOTATIONS[kind]
        self._used.add(annotation)
        if kind != attribute.kind:
            self._used.add("Sequence")
            annotation = f"Sequence[{annotation}]"
        if attribute.default is not None:
            self._used.add("default")
            return f"{name}: {annotation} = ", call("default", attribute.default)
        return "", Code(f"{name}: {annotation}" + ("" if attribute.required else " | None = None"))

    def _choices(self, choices: tuple[str | int, ...]) -> str:
        self._used.add("Literal")
        inline = literal(subscript("Literal", choices))
        if len(inline) <= _LONGEST_INLINE_CHOICES:
            return inline
        return self._aliases.setdefault(choices, f"_Choices{len(self._aliases) + 1}")


def _by_signature(operator: Operator) -> list[list[OperatorVersion]]:
    groups: dict[str, list[OperatorVersion]] = {}
    for version in operator.versions:
        if not version.deprecated:
            signature = (
                [(each.name, each.option, each.homogeneous) for each in version.inputs],
                [(each.name, each.option) for each in version.outputs],
                sorted(
                    (each.name, each.kind, each.required, each.default, each.choices) for each in version.attributes
                ),
            )
            groups.setdefault(repr(signature), []).append(version)
    return list(groups.values())


def _docstring(versions: Sequence[OperatorVersion], inputs: dict[str, str], keywords: dict[str, str]) -> str:
    """The text of the newest version, with what changed since the oldest."""
    newest = versions[-1]
    arguments = [(inputs[parameter.name], parameter.doc) for parameter in newest.inputs]
    arguments += [(keywords[attribute.name], attribute.doc) for attribute in newest.attributes]
    options = {parameter.option for parameter in newest.outputs}
    if "variadic" in options:
        arguments.append(("outputs", "How many outputs to make, where the other arguments do not say."))
    elif "optional" in options:
        arguments.append(("outputs", "How many outputs to make, or their names. The result is then a tuple."))
    sections = {
        "Args": arguments,
        "Returns": [(f"{p.name} (optional)" if p.option == "optional" else p.name, p.doc) for p in newest.outputs],
        "Changes": [(f"Version {version.since}", version.note) for version in versions[1:] if version.note],
    }
    blocks = [
        "\n".join([f"{title}:", *(f"    {name}: {' '.join(text.split())}" for name, text in rows)])
        for title, rows in sections.items()
        if rows
    ]
    return "\n\n".join([newest.doc, *blocks])
