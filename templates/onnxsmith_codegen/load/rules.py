"""Resolve the shape rules that operators name, without importing the runtime."""

import ast
import re
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

from onnxsmith_codegen.errors import SourceLine, SpecError, unknown
from onnxsmith_codegen.load.document import Entry, read_text
from onnxsmith_codegen.model import Rule

_PACKAGE = "onnxsmith._inference.rules"


class RuleNames:
    """The public functions of the runtime's rule modules."""

    def __init__(self) -> None:
        self._functions: dict[str, tuple[str, ast.arguments]] = {}
        runtime, *inner = _PACKAGE.split(".")
        found = find_spec(runtime)
        for root in (found and found.submodule_search_locations) or ():
            folder = Path(root, *inner)
            for path in sorted(folder.rglob("[!_]*.py")):
                self._scan(path, ".".join(path.relative_to(folder).with_suffix("").parts))

    @property
    def modules(self) -> tuple[tuple[str, str], ...]:
        return tuple((name, module) for name, (module, _) in self._functions.items())

    def _scan(self, path: Path, module: str) -> None:
        try:
            statements = ast.parse(read_text(path)).body
        except SyntaxError as error:
            raise SpecError(SourceLine(path, error.lineno or 1), f"{error.msg}.") from None
        for statement in statements:
            if isinstance(statement, ast.FunctionDef) and not statement.name.startswith("_"):
                if statement.name in self._functions:
                    other, _ = self._functions[statement.name]
                    raise SpecError(SourceLine(path, statement.lineno), f"{other} also has a rule {statement.name!r}.")
                self._functions[statement.name] = module, statement.args

    def resolve(self, entry: Entry, inputs: Collection[str]) -> Rule:
        """Read `rule`, `rule(arguments)`, or the same with a user's `package.module.function`."""
        call = re.fullmatch(r"(?:([\w.]+)\.)?(\w+)\s*(?:\((.*)\))?", entry.finished())
        if call is None:
            raise entry.error("expected a rule such as broadcast or same_as(X).")
        module, function = call[1], call[2]
        words = [word.strip() for word in call[3].split(",")] if call[3] else []
        arguments = tuple(int(word) if re.fullmatch(r"-?[0-9]+", word) else word for word in words)
        if module is None:
            if function not in self._functions:
                raise unknown(entry.place, "shape rule", function, self._functions)
            _, signature = self._functions[function]
            names = [parameter.arg for parameter in signature.args[1:]]
            too_many = len(arguments) > len(names) and signature.vararg is None
            if too_many or len(arguments) < len(names) - len(signature.defaults):
                raise entry.error(f"the rule is {function}({', '.join(names)}), but it gets {len(arguments)} here.")
            for parameter, argument in zip(signature.args[1:], arguments, strict=False):
                # To a rule, an input that the operator lacks is merely absent, so a slip would pass in silence.
                names_input = parameter.annotation is not None and ast.unparse(parameter.annotation) == "Key"
                if names_input and isinstance(argument, str) and argument not in inputs:
                    raise unknown(entry.place, "input", argument, inputs)
        return Rule(module or "", function, arguments)
