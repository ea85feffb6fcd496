"""Read the small part of Jinja that function bodies use. Templates are never run: they are translated to Python."""

from __future__ import annotations

import keyword
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
from jinja2 import nodes
from jinja2.ext import Extension
from jinja2.parser import Parser

from onnxsmith_codegen.errors import SourceLine, SpecError, unknown
from onnxsmith_codegen.load.document import read_text
from onnxsmith_codegen.routines import (
    BUILTINS,
    CONVERSION_QUERIES,
    NUMBERS,
    QUERIES,
    Assignment,
    Branch,
    Invocation,
    Line,
    Loop,
    Routine,
    Statement,
)

_PLAIN = (
    *(nodes.Const, nodes.List, nodes.Tuple, nodes.Getitem, nodes.Slice),
    *(nodes.BinExpr, nodes.UnaryExpr, nodes.Concat, nodes.Compare, nodes.Operand),
)
_ALONE = "a tag, a macro or `require` must be alone on its line. Within a line, write {{ a if test else b }}."


class _BodyTag(Extension):
    """`{% body "Name", key=value %} ... {% endbody %}`, and the same with `conversion`."""

    tags = {"body", "conversion"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        tag = next(parser.stream)
        arguments = [parser.parse_expression()]
        keywords = []
        while parser.stream.skip_if("comma"):
            key = parser.stream.expect("name").value
            parser.stream.expect("assign")
            keywords.append(nodes.Keyword(key, parser.parse_expression()))
        statements = parser.parse_statements((f"name:end{tag.value}",), drop_needle=True)
        call = nodes.Call(nodes.Name(tag.value, "load"), arguments, keywords, None, None)
        return nodes.CallBlock(call, [], [], statements, lineno=tag.lineno)


def parse_template(path: Path) -> Iterator[nodes.Macro | nodes.CallBlock]:
    """The macros, the bodies and the conversions of a file."""
    environment = jinja2.Environment(extensions=[_BodyTag], trim_blocks=True, lstrip_blocks=True)
    try:
        tree = environment.parse(read_text(path))
    except jinja2.TemplateSyntaxError as error:
        raise SpecError(SourceLine(path, error.lineno), f"not a valid template: {error.message}") from None
    except RecursionError:
        raise SpecError(path, "the template is nested too deeply.") from None
    for node in tree.body:
        if isinstance(node, nodes.Macro | nodes.CallBlock):
            yield node
            continue
        stray = next((line for line, _ in _lines(node)), None) if isinstance(node, nodes.Output) else node.lineno
        if stray:
            raise SpecError(SourceLine(path, stray), "only comments may stand outside a body or a macro.")


def _lines(output: nodes.Output) -> Iterator[tuple[int, list[str | nodes.Expr]]]:
    """The lines that are neither blank nor comments, without their indentation. All but an unfinished one end in LF."""
    lines: list[tuple[int, list[str | nodes.Expr]]] = []
    finished = True
    for node in output.nodes:
        pieces = re.findall(r".*\n|.+", node.data) if isinstance(node, nodes.TemplateData) else [node]
        for offset, piece in enumerate(pieces):
            if finished:
                lines.append((node.lineno + offset, []))
            if kept := piece.lstrip() if finished and isinstance(piece, str) else piece:
                lines[-1][1].append(kept)
            finished = isinstance(piece, str) and piece.endswith("\n")
    for number, line in lines:
        if line and not (isinstance(line[0], str) and line[0].startswith("#")):
            yield number, line


@dataclass(frozen=True)
class Use:
    """Something that can be checked only against an operator: a query with its subject, or a line of text."""

    query: str | None
    text: str | None
    place: SourceLine


Macros = dict[str, tuple[Routine, list[Use]]]


@dataclass
class RoutineReader:
    """Reads one body or macro."""

    path: Path
    constants: Collection[str]
    macros: Macros
    uses: list[Use] = field(default_factory=list)

    def read(self, name: str, node: nodes.Macro | nodes.CallBlock, *, needs_text: bool = True) -> Routine:
        parameters = tuple(self._new_name(parameter) for parameter in node.args)
        if len(set(parameters)) < len(parameters):
            raise self._error(node, "two parameters have one name.")
        for default in node.defaults:
            if not isinstance(default, nodes.Const):
                raise self._error(default, "a default must be a plain number or string.")
        statements = self._block(node.body, set(parameters))
        if needs_text and not any(use.query is None for use in self.uses):
            raise self._error(node, f"{name} holds no text.")
        converts = any(use.query in CONVERSION_QUERIES for use in self.uses)
        return Routine(name, parameters, tuple(node.defaults), statements, converts)

    def _error(self, node: nodes.Node, problem: str) -> SpecError:
        return SpecError(SourceLine(self.path, node.lineno), problem)

    def _new_name(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Name):
            raise self._error(node, "expected a single name.")
        check_name(node.name, SourceLine(self.path, node.lineno), self.macros)
        return node.name

    def _block(self, block: Sequence[nodes.Node], names: set[str]) -> tuple[Statement, ...]:
        """Adds to `names` those that the block sets on every path."""
        statements: list[Statement] = []
        for node in block:
            if isinstance(node, nodes.Output):
                statements += (self._line(pieces, SourceLine(self.path, line), names) for line, pieces in _lines(node))
            elif isinstance(node, nodes.If):
                statements.append(self._branch(node, names))
            elif isinstance(node, nodes.For) and not (node.else_ or node.test or node.recursive):
                variable = self._new_name(node.target)
                self._expression(node.iter, names)
                assert isinstance(node.iter, nodes.Expr)
                statements.append(Loop(variable, node.iter, self._block(node.body, {*names, variable})))
            elif isinstance(node, nodes.Assign) and isinstance(node.node, nodes.Expr):
                self._expression(node.node, names)
                names.add(variable := self._new_name(node.target))
                statements.append(Assignment(variable, node.node))
            else:
                raise self._error(node, "only `if`, a plain `for` and `set name = value` can stand in a body.")
        return tuple(statements)

    def _branch(self, node: nodes.If, names: set[str]) -> Branch:
        cases, scopes = [], []
        for case in (node, *node.elif_):
            self._expression(case.test, names)
            assert isinstance(case.test, nodes.Expr)
            scopes.append(set(names))
            cases.append((case.test, self._block(case.body, scopes[-1])))
        otherwise = self._block(node.else_, names)
        names.intersection_update(*scopes)
        return Branch(tuple(cases), otherwise)

    def _line(self, pieces: list[str | nodes.Expr], place: SourceLine, names: set[str]) -> Statement:
        first, last = pieces[0], pieces[-1]
        if not isinstance(last, str) or not last.endswith("\n"):
            raise SpecError(place, _ALONE)
        kept = tuple(piece for piece in (*pieces[:-1], last.rstrip()) if piece != "")
        if len(kept) == 1 and isinstance(first, nodes.Call) and isinstance(first.node, nodes.Name):
            if first.node.name in self.macros:
                macro, uses = self.macros[first.node.name]
                self._arguments(first, len(macro.parameters) - len(macro.defaults), len(macro.parameters), names)
                self.uses = list(dict.fromkeys(self.uses + uses))
                return Invocation(first)
            if first.node.name == "require":
                self._arguments(first, 2, 2, names)
                return Invocation(first)
        for piece in kept:
            if not isinstance(piece, str):
                self._expression(piece, names)
        self.uses.append(Use(None, "".join(piece if isinstance(piece, str) else "\0" for piece in kept), place))
        return Line(kept, place.line)

    def _expression(self, node: nodes.Node, names: Collection[str]) -> None:
        if isinstance(node, nodes.Name):
            known = {*names, *NUMBERS, *self.constants}
            if node.name not in known:
                raise unknown(SourceLine(self.path, node.lineno), "name", node.name, known)
        elif isinstance(node, nodes.Call):
            self._call(node, names)
        elif isinstance(node, _PLAIN) or (isinstance(node, nodes.CondExpr) and node.expr2):
            for child in node.iter_child_nodes():
                self._expression(child, names)
        else:
            raise self._error(node, "a body cannot use filters, tests, dots, dictionaries or `if` without `else`.")

    def _call(self, node: nodes.Call, names: Collection[str]) -> None:
        if not isinstance(node.node, nodes.Name):
            raise self._error(node, "only a function's name can be called.")
        name, functions = node.node.name, {**QUERIES, **CONVERSION_QUERIES, **BUILTINS}
        if name in self.macros or name == "require":
            raise self._error(node, _ALONE)
        if name not in functions:
            raise unknown(SourceLine(self.path, node.lineno), "function", name, [*functions, *self.macros, "require"])
        self._arguments(node, *functions[name], names)
        if name not in BUILTINS:
            subject = node.args[0].value if node.args and isinstance(node.args[0], nodes.Const) else None
            self.uses.append(Use(name, subject, SourceLine(self.path, node.lineno)))

    def _arguments(self, call: nodes.Call, fewest: int, most: int, names: Collection[str]) -> None:
        if call.kwargs or call.dyn_args or call.dyn_kwargs or not fewest <= len(call.args) <= most:
            count = str(most) if fewest == most else f"{fewest} to {most}"
            raise self._error(call, f"this call takes {count} argument(s), by position.")
        for argument in call.args:
            self._expression(argument, names)


def check_name(name: str, place: SourceLine, macros: Collection[str]) -> None:
    """Refuse a name that could not keep its spelling and meaning in Python."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise SpecError(place, f"write the name {name!r} in lower-case ASCII letters, digits and underscores.")
    taken = {*NUMBERS, *QUERIES, *BUILTINS, *macros, "require", "node", "float", "int", "pow", "str"}
    if name in taken or keyword.iskeyword(name):
        raise SpecError(place, f"the name {name!r} is taken.")
