"""`onnxsmith op`."""

from __future__ import annotations

import shutil
import textwrap
from argparse import Namespace
from collections.abc import Sequence

from onnxsmith._cli.terminal import FINE, Segment, UsageError, show, show_table
from onnxsmith._cli.wording import value_text
from onnxsmith._core.errors import did_you_mean
from onnxsmith._schemas import registry
from onnxsmith_generated.records import Attribute, Operator, Parameter
from onnxsmith_generated.versions import DOMAINS

_WIDEST = 100
_NARROWEST = 40


def run(arguments: Namespace) -> int:
    # As other commands print it: `com.microsoft.Attention`, `Softmax-11`.
    qualified, _, version = arguments.name.rpartition("-")
    if not version.isdecimal():
        qualified, version = arguments.name, ""
    prefix, _, name = qualified.rpartition(".")
    wanted = prefix or arguments.domain
    ranges = registry.version_ranges(include_unlisted=True)
    domains = [domain for domain in ranges if wanted in (None, domain, _full_name(domain))]
    if not domains:
        raise UsageError(f"there is no domain {wanted!r}.{did_you_mean(wanted, ranges)}")
    domain = next((domain for domain in domains if registry.history(name, domain)), None)
    if domain is None:
        # The default domain comes last, so that its spelling of a name is the one suggested.
        known = [other for domain in reversed(domains) for other in registry.operator_names(domain)]
        raise UsageError(f"there is no operator {name!r}.{did_you_mean(name, known)}")
    latest = ranges[domain][1]
    opset = int(version or latest) if arguments.opset is None else arguments.opset
    if opset > latest:
        raise UsageError(f"the newest version of {_full_name(domain)} is {latest}, not {opset}.")
    schema = registry.find(name, opset, domain)
    if schema is None:
        raise UsageError(registry.explain_missing(name, opset, domain))
    _show(schema.record, [each.record for each in registry.history(name, domain)])
    return FINE


def _full_name(domain: str) -> str:
    return DOMAINS[domain].full_name if domain in DOMAINS else domain


def _show(operator: Operator, history: Sequence[Operator]) -> None:
    marks = [mark for mark in ("deprecated", "experimental") if getattr(operator, mark)]
    show(
        (f"{operator.name}-{operator.since}", "bold"),
        (f"  {', '.join([_full_name(operator.domain), *marks])}", "dim"),
    )
    show()
    show(f"  {_names(operator.outputs)} = {operator.name}({_names(operator.inputs)})")
    show()
    for line in _wrapped(operator.doc, indent=2):
        show("  ", line)
    _section("Inputs", list(map(_parameter, operator.inputs)))
    _section("Outputs", list(map(_parameter, operator.outputs)))
    _section("Attributes", [(a.name, _declaration(a), _with_choices(a)) for a in operator.attributes])
    _section("Types", [(variable, _types(allowed)) for variable, allowed in operator.types.items()])
    changes = [_change(before, after) for before, after in zip([None, *history], history, strict=False)]
    _section("Versions", [(str(version.since), change) for version, change in zip(history, changes, strict=True)])


def _width() -> int:
    return min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST)


def _wrapped(text: str, indent: int) -> list[str]:
    return textwrap.wrap(text, max(_width() - indent, _NARROWEST)) or [""]


def _section(title: str, entries: Sequence[tuple[str, ...]]) -> None:
    """A table whose last column wraps. Where that would be too narrow, it goes below the others."""
    indent = 2 + sum(max(map(len, column)) + 2 for column in list(zip(*entries, strict=True))[:-1])
    rows: list[Sequence[Segment]] = []
    for name, *middle, text in entries:
        if _width() - indent < _NARROWEST:
            rows += [[(": ".join([name, *middle]), "cyan")], *([f"    {line}"] for line in _wrapped(text, 6))]
        else:
            first, *rest = _wrapped(text, indent)
            rows += [[(name, "cyan"), *middle, first], *(["", *("" for _ in middle), line] for line in rest)]
    show_table(title, rows)


def _names(parameters: Sequence[Parameter]) -> str:
    forms = {"single": "{}", "optional": "[{}]", "variadic": "*{}"}
    return ", ".join(forms[parameter.option].format(parameter.name) for parameter in parameters)


def _parameter(parameter: Parameter) -> tuple[str, str, str]:
    kind = _types([parameter.type]) + ("" if parameter.option == "single" else f", {parameter.option}")
    shape = f" Shape: {parameter.shape}." if parameter.shape else ""
    dtype = f" Element type: {parameter.dtype}." if parameter.dtype else ""
    return parameter.name, kind, parameter.doc + shape + dtype


def _declaration(attribute: Attribute) -> str:
    if attribute.default is None:
        return attribute.kind + (", required" if attribute.required else "")
    return f"{attribute.kind} = {value_text(attribute.default)}"


def _with_choices(attribute: Attribute) -> str:
    choices = f" One of: {', '.join(map(str, attribute.choices))}." if attribute.choices else ""
    return attribute.doc + choices + ("" if attribute.minimum is None else f" At least {attribute.minimum}.")


def _types(allowed: Sequence[str]) -> str:
    """Type strings with each container named once: `float, int64; seq(float, int64)`."""
    groups: dict[str, list[str]] = {}
    for text in allowed:
        around, is_tensor, element = text.partition("tensor(")
        groups.setdefault(around if is_tensor else "", []).append(element.rstrip(")") if is_tensor else text)
    return "; ".join(f"{around}{', '.join(names)}{')' * around.count('(')}" for around, names in groups.items())


def _change(before: Operator | None, after: Operator) -> str:
    if before is None:
        return "Introduced."
    sentences = [after.note] if after.note else []
    for variable, allowed in after.types.items():
        earlier = before.types.get(variable, allowed)
        for verb, these, those in (("gains", allowed, earlier), ("loses", earlier, allowed)):
            if changed := [text for text in these if text not in those]:
                sentences.append(f"{variable} {verb} {_types(changed)}.")
    return " ".join(sentences) or (
        "How it is inferred or computed changes." if after.types == before.types else "The type variables change."
    )
