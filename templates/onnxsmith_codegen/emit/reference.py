"""Emit the manual's operator reference: a page for each domain, and an index."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import Any

from onnxsmith_codegen.emit.rendering import Files, render_page
from onnxsmith_codegen.emit.source import literal
from onnxsmith_codegen.model import Attribute, Operator, OperatorVersion, Parameter, Spec, TypeSet, without_tensor


def emit_reference(spec: Spec) -> Files:
    domains = [domain for domain in spec.domains if domain.operators]
    pages = {
        f"{domain.name}.md": render_page(
            "reference.md",
            domain=domain,
            subjects=[(subject, list(group)) for subject, group in groupby(domain.operators, lambda op: op.subject)],
            rows=_rows,
            history=_history,
            text=_text,
        )
        for domain in domains
    }
    return {
        "README.md": render_page("reference_index.md", domains=domains, typesets=spec.typesets, listed=_listed),
        "rules.md": render_page("reference_rules.md", rules=list(_rules(spec))),
        **pages,
    }


def _rules(spec: Spec) -> Iterator[tuple[str, ...]]:
    examples: dict[str, str] = {}
    for domain in spec.domains:
        for operator in domain.operators:
            for rule in filter(None, (version.shape for version in operator.versions)):
                examples.setdefault(rule.function, f"[{operator.name}]({domain.name}.md#{operator.name.lower()})")
    for named in sorted(spec.rules, key=lambda rule: rule.name):
        parameters = f"({', '.join(named.parameters)})" if named.parameters else ""
        needs = _needs(spec.rule_needs.get(named.name, {}))
        yield named.name + parameters, _text(named.doc.split("\n\n")[0]), needs, examples.get(named.name, "")


def _needs(needs: Mapping[str, Any]) -> str:
    def spelled(key: str) -> str:
        if key.isdecimal():
            return "an input" if key == "0" else f"{int(key) + 1} inputs"
        return " or ".join(f"`{name}`" for name in key.split("|"))

    leads = {"inputs": "", "attributes": "attribute ", "values": "input or attribute "}
    parts = [lead + ", ".join(map(spelled, needs[section])) for section, lead in leads.items() if section in needs]
    choices = {name: words for name, words in needs.get("arguments", {}).items() if isinstance(words, list)}
    return "; ".join([*parts, *(f"`{name}` is one of {', '.join(words)}" for name, words in choices.items())])


def _text(prose: str) -> str:
    """Keep prose from becoming markup, but for its code spans."""
    pieces = re.split(r"(`[^`]*`)", " ".join(prose.split()))
    return "".join(
        re.sub(r"(\|)" if odd % 2 else r"([|*<\\]|(?<=\])\()", r"\\\1", piece) for odd, piece in enumerate(pieces)
    )


def _listed(members: tuple[str, ...]) -> str:
    return ", ".join(map(without_tensor, members))


def _allowed(types: TypeSet) -> str:
    return f"[{types.name}](README.md#type-sets)" if types.name else _listed(types.members)


def _parameter(role: str, parameter: Parameter) -> tuple[str, ...]:
    role = role if parameter.option == "single" else f"{parameter.option} {role}"
    chosen = f", by `{parameter.dtype.source}`" if parameter.dtype else ""
    shape = _text(f"`{parameter.shape.source}`") if parameter.shape else ""
    return role, parameter.name, _listed((parameter.type,)) + chosen, shape, _text(parameter.doc)


def _attribute(attribute: Attribute) -> tuple[str, ...]:
    default = "" if attribute.default is None else f" = `{' '.join(literal(attribute.default).split())}`"
    choices = f" One of: {', '.join(map(str, attribute.choices))}." if attribute.choices else ""
    least = "" if attribute.minimum is None else f" At least {attribute.minimum}."
    role = "required attribute" if attribute.required else "attribute"
    return role, attribute.name, attribute.kind + default, "", _text(attribute.doc + choices + least)


def _rows(version: OperatorVersion) -> Iterator[tuple[str, ...]]:
    yield from (_parameter("input", parameter) for parameter in version.inputs)
    yield from (_parameter("output", parameter) for parameter in version.outputs)
    yield from map(_attribute, version.attributes)
    yield from (("type", variable, _allowed(allowed), "", "") for variable, allowed in version.types)


def _history(operator: Operator) -> Iterator[tuple[int, str]]:
    for before, after in pairwise(operator.versions):
        retyped = [
            f"{name} becomes {_allowed(types)}." for name, types in after.types if (name, types) not in before.types
        ]
        yield after.since, " ".join([_text(after.note), *retyped]).strip() or "How it is inferred or computed changes."
