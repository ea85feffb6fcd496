"""Resolve the shape rules that operators name, without importing the runtime."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from onnxsmith_codegen.errors import SourceLine, SpecError, unknown, warn
from onnxsmith_codegen.load.document import Entry, flag_in, plain, read_text
from onnxsmith_codegen.load.runtime_source import folders_of, public_functions
from onnxsmith_codegen.model import Domain, NamedRule, Rule, RuleNeeds

_PACKAGE = "onnxsmith._inference.rules"
_NEEDS = {"inputs": "input", "attributes": "attribute", "values": "input or attribute"}


@dataclass(frozen=True)
class RuleCall:
    """An operator's `shape`, as it is written."""

    entry: Entry
    module: str
    function: str
    arguments: tuple[int | str, ...]

    def miscounted(self, names: Sequence[str]) -> SpecError:
        rule = f"{self.function}({', '.join(names)})"
        return self.entry.error(f"the rule is {rule}, but it gets {len(self.arguments)} here.")

    def lacking(self, key: str, what: str = "input or attribute") -> SpecError:
        needed = f"{int(key) + 1} inputs or more" if key.isdecimal() else f"an {what} named {key.replace('|', ' or ')}"
        advice = "Give the operator that, or write its shapes as patterns."
        return self.entry.error(f"the rule {self.function} needs {needed}. {advice}")


def read_call(entry: Entry) -> RuleCall:
    """Read `rule`, `rule(arguments)`, or the same with a user's `package.module.function`."""
    if isinstance(entry.value, list) or str(entry.value).startswith("["):
        raise entry.error("a pattern is the `shape` of an input or output. The operator's own `shape` names a rule.")
    call = re.fullmatch(r"(?:([\w.]+)\.)?(\w+)\s*(?:\((.*)\))?", entry.finished())
    if call is None:
        raise entry.error("expected a rule such as gemm or matmul(A, B).")
    words = [word.strip() for word in call[3].split(",")] if call[3] else []
    arguments = tuple(int(word) if re.fullmatch(r"-?[0-9]{1,19}", word) else word for word in words)
    return RuleCall(entry, call[1] or "", call[2], arguments)


def read_needs(document: Entry) -> RuleNeeds:
    """The table in `rules.yaml`."""
    for entry in document.mapping().values():
        entry.record([], [*_NEEDS, "arguments"])
    return {name: plain(entry) for name, entry in document.mapping().items()}


class RuleNames:
    """The public functions of the runtime's rule modules. `earlier` are other names that a user may have meant."""

    def __init__(self, needs: RuleNeeds | None = None, earlier: Collection[str] = ()) -> None:
        self._needs, self._earlier = needs or {}, earlier
        self._functions: dict[str, tuple[str, ast.FunctionDef]] = {}
        for folder in folders_of(_PACKAGE):
            for path in sorted(folder.rglob("[!_]*.py")):
                self._scan(path, ".".join(path.relative_to(folder).with_suffix("").parts))

    @property
    def rules(self) -> tuple[NamedRule, ...]:
        return tuple(
            NamedRule(name, module, _spelled_parameters(function.args), ast.get_docstring(function) or "")
            for name, (module, function) in self._functions.items()
        )

    def _scan(self, path: Path, module: str) -> None:
        for function in public_functions(path):
            if function.name in self._functions:
                other, _ = self._functions[function.name]
                raise SpecError(SourceLine(path, function.lineno), f"{other} also has a rule {function.name!r}.")
            self._functions[function.name] = module, function

    def resolve(self, entry: Entry, inputs: Mapping[str, Entry], attributes: Collection[str]) -> Rule:
        """The rule that `entry` names, after checking that an operator with these inputs and attributes suits it."""
        call = read_call(entry)
        if not call.module:
            if call.function not in self._functions:
                raise unknown(entry.place, "shape rule", call.function, [*self._functions, *self._earlier])
            # To a rule, what the operator lacks is merely absent, so a slip would pass in silence.
            known = {"inputs": _input_keys(inputs), "attributes": list(attributes), "values": [*inputs, *attributes]}
            needs = self._needs.get(call.function, {})
            _check_arguments(call, self._functions[call.function][1].args, needs.get("arguments", {}), known)
            for section, what in _NEEDS.items():
                for key in needs.get(section, ()):
                    if not set(key.split("|")).intersection(known[section]):
                        raise call.lacking(key, what)
        return Rule(call.module, call.function, call.arguments, entry.place)


def warn_of_missing_functions(domains: Sequence[Domain], package: Path) -> None:
    """A user's rule may be written after its package is generated, so one that is not there yet is no mistake."""
    versions = (version for domain in domains for operator in domain.operators for version in operator.versions)
    for rule in dict.fromkeys(version.shape for version in versions if version.shape):
        path = package / f"{rule.module.removeprefix('.').replace('.', '/')}.py"
        if re.fullmatch(r"(\.\w+)+", rule.module) and path.is_file():
            names = set(re.findall(r"\w+|import \*", read_text(path)))
            if names.isdisjoint([rule.function, "import *"]):
                warn(rule.place, f"{path} has no function {rule.function!r}.")


def _input_keys(inputs: Mapping[str, Entry]) -> list[str]:
    """The names and positions by which a rule can find an input. None looks far into a variadic one."""
    is_open = any(flag_in(entry.mapping(), "variadic") for entry in inputs.values())
    return [*inputs, *map(str, range(len(inputs) + 16 * is_open))]


def _spelled_parameters(signature: ast.arguments) -> tuple[str, ...]:
    names = [parameter.arg for parameter in signature.args[1:]]
    defaults = [""] * (len(names) - len(signature.defaults))
    defaults += [f"={ast.unparse(default)}" for default in signature.defaults]
    rest = [f"*{signature.vararg.arg}"] if signature.vararg else []
    return (*map(str.__add__, names, defaults), *rest)


def _check_arguments(
    call: RuleCall, signature: ast.arguments, allowed: Mapping[str, Any], known: Mapping[str, Sequence[str]]
) -> None:
    parameters, given = signature.args[1:], call.arguments
    too_many = len(given) > len(parameters) and signature.vararg is None
    if too_many or len(given) < len(parameters) - len(signature.defaults):
        raise call.miscounted([parameter.arg for parameter in parameters])
    for parameter, default in zip(parameters[::-1], signature.defaults[::-1], strict=False):
        is_used = parameters.index(parameter) >= len(given) and _annotation(parameter) == "Key"
        if is_used and (key := str(ast.literal_eval(default))) not in known["inputs"]:
            raise call.lacking(key, "input")
    rest = [signature.vararg] * len(given) if signature.vararg else []
    for parameter, argument in zip([*parameters, *rest], given, strict=False):
        annotation = _annotation(parameter)
        choices = "inputs" if annotation == "Key" else allowed.get(parameter.arg)
        if annotation == "int" and isinstance(argument, str):
            raise call.entry.error(f"{call.function} takes a number as {parameter.arg}, not {argument!r}.")
        if choices is None or (isinstance(argument, int) and "int" in annotation):
            continue
        what, names = (_NEEDS[choices], known[choices]) if isinstance(choices, str) else (parameter.arg, choices)
        if str(argument) not in names:
            raise unknown(call.entry.place, what, str(argument), [name for name in names if not name.isdecimal()])


def _annotation(parameter: ast.arg) -> str:
    return ast.unparse(parameter.annotation) if parameter.annotation else ""
