"""Translate function bodies into Python generators that yield their lines, so that no run needs Jinja."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from jinja2 import nodes

from onnxsmith_codegen.emit.rendering import Files, render
from onnxsmith_codegen.emit.source import INDENT, Code, Group, call, identifiers, import_statement, literal
from onnxsmith_codegen.model import Domain
from onnxsmith_codegen.routines import (
    COMMON,
    CONVERSION_QUERIES,
    NUMBERS,
    QUERIES,
    Assignment,
    Body,
    BodyFile,
    Branch,
    Conversion,
    Invocation,
    Line,
    Routine,
    Statement,
    Step,
)

_RESERVED = ("SOURCE", "Any", "BodyContext", "ConversionContext", "Lines", "TensorProto")
_BINARY = {"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div, "//": ast.FloorDiv, "%": ast.Mod}
_UNARY = {"not": ast.Not, "-": ast.USub, "+": ast.UAdd}
_COMPARISONS = {
    "eq": ast.Eq,
    "ne": ast.NotEq,
    "lt": ast.Lt,
    "lteq": ast.LtE,
    "gt": ast.Gt,
    "gteq": ast.GtE,
    "in": ast.In,
    "notin": ast.NotIn,
}


class BodyEmitter:
    """Emits one domain's bodies into the subpackage `functions.<folder>` of `package`."""

    def __init__(self, domain: Domain, package: str, folder: str) -> None:
        self._domain, self._folder = domain, folder
        self._package = f"{package}.functions.{folder}"
        self._modules = identifiers(template.subject for template in domain.templates)
        self._shared = [domain.common] if domain.common else []
        macros = [macro.name for template in (*domain.templates, *self._shared) for macro in template.macros]
        bodies = [body.name for template in domain.templates for body in template.bodies]
        self._functions = identifiers(bodies, [*macros, *_RESERVED])

    def record(self, body: Body) -> Group:
        """The record by which an operator finds `body`."""
        options = {"contextual": body.contextual, "imports": dict(body.imports)}
        module = f"{self._package}.{self._modules[body.subject]}"
        given = {key: value for key, value in options.items() if value}
        return call("Body", module, self._functions[body.routine], body.opsets, **given)

    def step_record(self, step: Step) -> Group:
        """The record of a step, by which it finds its conversions."""
        options = {
            "moved": dict(step.moved),
            "was": dict(step.was),
            "renamed": {name: dict(choices) for name, choices in step.renamed},
            "negative_axes": step.negative_axes,
            "ignored": step.ignored,
            "widen_integers": step.widen_integers,
            "below": step.below,
            **{side: self._conversion_record(conversion) for side, conversion in step.conversions.items()},
        }
        return call("Step", **{key: value for key, value in options.items() if value})

    def _conversion_record(self, conversion: Conversion) -> Group:
        if not conversion.subject:
            return call("Conversion", "", conversion.name, conversion.opset)
        module = f"{self._package}.{self._modules[conversion.subject]}"
        return call("Conversion", module, self._functions[conversion.name], conversion.opset)

    def files(self) -> Files:
        if not self._modules:
            return {}
        folder, domain = f"functions/{self._folder}", self._domain.name
        files = {
            "functions/__init__.py": render("package.py", doc="The bodies of operators that are functions."),
            f"{folder}/__init__.py": render("package.py", doc=f"The function bodies of {domain}."),
        }
        for template in self._shared:
            files[f"functions/{COMMON}.py"] = self._module(template, "Macros that function bodies share.")
        for template in self._domain.templates:
            doc = f"Function bodies of {domain}: {template.subject.replace('_', ' ')}."
            files[f"{folder}/{self._modules[template.subject]}.py"] = self._module(template, doc)
        return files

    def _module(self, template: BodyFile, doc: str) -> str:
        writer = _Writer()
        functions = [writer.function(macro.name, macro) for macro in template.macros]
        functions += [writer.function(self._functions[body.name], body) for body in template.bodies]
        borrowed = sorted(writer.macros - {macro.name for macro in template.macros})
        return render(
            "functions.py",
            doc=doc,
            source=literal(template.source),
            functions=functions,
            macro_import=borrowed and import_statement(f"..{COMMON}", borrowed),
            uses_any=any(macro.parameters for macro in template.macros),
            records=sorted({"Lines", *map(_context, (*template.macros, *template.bodies))}),
            uses_dtypes=writer.uses_dtypes,
        )


@dataclass
class _Writer:
    """Writes the functions of one module, and notes what they need imported."""

    macros: set[str] = field(default_factory=set)
    uses_dtypes: bool = False

    def function(self, name: str, routine: Routine) -> str:
        defaults = [f" = {self._code(default).text}" for default in routine.defaults]
        defaults = [""] * (len(routine.parameters) - len(defaults)) + defaults
        parameters = [Code(f"{each}: Any{default}") for each, default in zip(routine.parameters, defaults, strict=True)]
        header = literal(call(name, Code(f"node: {_context(routine)}"), *parameters), "def ", tail=" -> Lines:")
        lines = [header, *self._block(routine.statements, INDENT)]
        # One that only has requirements is a generator all the same.
        if not any(line.lstrip().startswith("yield ") for line in lines):
            lines.append(" " * INDENT + "yield from ()")
        return "\n".join(lines)

    def _block(self, statements: Sequence[Statement], indent: int) -> Iterator[str]:
        margin = " " * indent
        if not statements:
            yield f"{margin}pass"
        for statement in statements:
            if isinstance(statement, Line):
                pieces = [piece if isinstance(piece, str) else self._code(piece) for piece in statement.pieces]
                text = pieces[0] if len(pieces) == 1 and isinstance(pieces[0], str) else call("node.join", *pieces)
                yield margin + literal((Code("SOURCE"), statement.number, text), "yield ", indent)
            elif isinstance(statement, Invocation):
                yield margin + self._invocation(statement.call, indent)
            elif isinstance(statement, Assignment):
                yield f"{margin}{statement.name} = {self._code(statement.value).text}"
            elif isinstance(statement, Branch):
                for position, (test, block) in enumerate(statement.cases):
                    yield f"{margin}{'elif' if position else 'if'} {self._code(test).text}:"
                    yield from self._block(block, indent + INDENT)
                if statement.otherwise:
                    yield f"{margin}else:"
                    yield from self._block(statement.otherwise, indent + INDENT)
            else:
                yield f"{margin}for {statement.variable} in {self._code(statement.values).text}:"
                yield from self._block(statement.statements, indent + INDENT)

    def _invocation(self, node: nodes.Call, indent: int) -> str:
        name, arguments = _callee(node), map(self._code, node.args)
        if name == "require":
            return literal(call("node.require", *arguments), indent=indent)
        self.macros.add(name)
        return literal(call(name, Code("node"), *arguments), "yield from ", indent)

    def _code(self, node: nodes.Expr) -> Code:
        return Code(ast.unparse(self._tree(node)))

    def _tree(self, node: nodes.Node) -> ast.expr:
        tree = self._tree
        match node:
            case nodes.Const():
                # `unparse` writes a name as it is, which leaves quotes and escapes to `literal`.
                return ast.Name(literal(node.value))
            case nodes.Name() if node.name.isupper():
                self.uses_dtypes = True
                return ast.Name(f"TensorProto.{node.name}")
            case nodes.Name():
                return ast.Name(f"node.{node.name}" if node.name in NUMBERS else node.name)
            case nodes.List() | nodes.Tuple():
                return (ast.List if isinstance(node, nodes.List) else ast.Tuple)(list(map(tree, node.items)))
            case nodes.And() | nodes.Or():
                kind = ast.And if isinstance(node, nodes.And) else ast.Or
                left = tree(node.left)
                chained = left.values if isinstance(left, ast.BoolOp) and isinstance(left.op, kind) else [left]
                return ast.BoolOp(kind(), [*chained, tree(node.right)])
            case nodes.Pow():
                return _call("pow", tree(node.left), tree(node.right))
            case nodes.BinExpr():
                left, right = tree(node.left), tree(node.right)
                if node.operator == "+" and ast.List in (type(left), type(right)):
                    return ast.List([*_items(left), *_items(right)])
                return ast.BinOp(left, _BINARY[node.operator](), right)
            case nodes.UnaryExpr():
                return ast.UnaryOp(_UNARY[node.operator](), tree(node.node))
            case nodes.Compare(ops=[nodes.Operand(op="eq" | "ne" as kind, expr=nodes.Const(value=None))]):
                return ast.Compare(tree(node.expr), [ast.Is() if kind == "eq" else ast.IsNot()], [ast.Name("None")])
            case nodes.Compare():
                operators = [_COMPARISONS[operand.op]() for operand in node.ops]
                return ast.Compare(tree(node.expr), operators, [tree(operand.expr) for operand in node.ops])
            case nodes.CondExpr(expr2=nodes.Expr() as otherwise):
                return ast.IfExp(tree(node.test), tree(node.expr1), tree(otherwise))
            case nodes.Getitem():
                return ast.Subscript(tree(node.node), tree(node.arg))
            case nodes.Slice():
                return ast.Slice(*(tree(part) if part else None for part in (node.start, node.stop, node.step)))
            case nodes.Concat():
                return _call("node.join", *map(tree, node.nodes))
        assert isinstance(node, nodes.Call)
        name = _callee(node)
        owner = "node." if name in (*QUERIES, *CONVERSION_QUERIES, "listed") else "int." if name == "bit_length" else ""
        return _call(owner + name, *map(tree, node.args))


def _context(routine: Routine) -> str:
    return "ConversionContext" if routine.converts else "BodyContext"


def _callee(node: nodes.Call) -> str:
    assert isinstance(node.node, nodes.Name)
    return node.node.name


def _items(values: ast.expr) -> list[ast.expr]:
    return values.elts if isinstance(values, ast.List) else [ast.Starred(values)]


def _call(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function), list(arguments), [])
