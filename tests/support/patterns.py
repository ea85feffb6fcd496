"""Operators with shape patterns, compiled in memory, and random patterns for them."""

import ast
import itertools
import sys
import types
from pathlib import Path

from onnxsmith import helper
from onnxsmith._inference.dims import named
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.protos import read_tensor
from onnxsmith._inference.values import TensorType
from onnxsmith._schemas.schema import Schema
from onnxsmith_codegen.emit import PACKAGE
from onnxsmith_codegen.emit.operators import emit_operators
from onnxsmith_codegen.errors import SourceLine
from onnxsmith_codegen.load.document import Entry
from onnxsmith_codegen.load.operators import OperatorReader
from onnxsmith_codegen.load.rules import RuleNames
from onnxsmith_codegen.load.typesets import TypeNames
from onnxsmith_codegen.model import Domain
from onnxsmith_codegen.vocabulary import read_vocabulary

_STANDARD = read_vocabulary(PACKAGE)
_RULES = RuleNames(_STANDARD.rule_needs, _STANDARD.migrations)
_READER = OperatorReader(TypeNames(_STANDARD.dtypes), _RULES, _STANDARD.attribute_kinds, _STANDARD.migrations)
_PLACE = SourceLine(Path("ops.yaml"), 7)
_serials = itertools.count()


def _entry(value):
    if isinstance(value, dict):
        return Entry({key: _entry(inner) for key, inner in value.items()}, _PLACE)
    return Entry(list(map(_entry, value)) if isinstance(value, list) else str(value), _PLACE)


def _parameters(given):
    """`x?` is optional and `x*` variadic. A value is a shape, a mapping of keys, or None."""
    marks = {"?": {"optional": True}, "*": {"variadic": True}}
    entries = {}
    for name, keys in given.items():
        keys = keys if isinstance(keys, dict) else {} if keys is None else {"shape": keys}
        entries[name.rstrip("?*")] = {"type": "T", "doc": "A value.", **marks.get(name[-1], {}), **keys}
    return entries


def _attribute(value):
    """A mapping of keys, a type, or a default."""
    if not isinstance(value, dict):
        value = {"type": value} if isinstance(value, str) else {"type": "int", "default": value}
    return {"doc": "A setting.", **({"choices": "any"} if value["type"].startswith("string") else {}), **value}


class Compiled:
    """One operator. A mistake in it raises `SpecError`."""

    def __init__(self, inputs, outputs, attributes=None, **keys):
        definition = {"doc": "An operator.", "since": 1, "inputs": _parameters(inputs), "outputs": _parameters(outputs)}
        definition["attributes"] = {name: _attribute(value) for name, value in (attributes or {}).items()}
        definition["types"] = {variable: ["float", "int64", "int32"] for variable in "TU"}
        operators = _READER.read("com.test", [_entry({"Op": definition | keys})])
        self.source = emit_operators([Domain("com.test", 1, True, operators)], (), "")["operators/com_test/ops.py"]
        self._module = types.ModuleType(f"compiled_patterns_{next(_serials)}")
        exec(compile(self.source, "ops.py", "exec"), vars(self._module))
        self.records = self._module.Op()

    def infer(self, *inputs, outputs=None, **attributes):
        """The output types, and what is wrong. An input is None, a type, or a list of sizes and names."""
        record = self.records[-1]
        names = ["" if value is None else f"x{position}" for position, value in enumerate(inputs)]
        results = [f"y{position}" for position in range(outputs or len(record.outputs))]
        node = helper.make_node("Op", names, results, domain="com.test", **attributes)
        inference = Inference({"com.test": record.since})
        sys.modules[self._module.__name__] = self._module
        try:
            found = inference.run_node(
                node, dict(zip(names, map(_type, inputs), strict=True)), Schema.from_record(record)
            )
        finally:
            del sys.modules[self._module.__name__]
        return found, [problem.message for problem in inference.problems]

    def shapes(self, *inputs, **options):
        """The outputs' shapes as text, `;` apart, with `?` for an open size. Or else the first problem."""
        found, problems = self.infer(*inputs, **options)
        return problems[0] if problems else "; ".join(_spelled(value and value.dims) for value in found)


UNRANKED = TensorType(1)


def constant(*values, dims=None):
    tensor = helper.make_tensor("", 7, [len(values)] if dims is None else dims, values)
    return read_tensor(tensor)


def _type(value):
    if not isinstance(value, list):
        return value
    return TensorType(1, tuple(named(size) if isinstance(size, str) else size for size in value))


def _spelled(dims):
    return "None" if dims is None else f"[{', '.join('?' if '?' in str(size) else str(size) for size in dims)}]"


# Names and a choice that would do harm if they became code.
ATTRIBUTES = {
    "k": 2,
    "axis": 0,
    "width": "int",
    "node": 1,
    "lambda": 0,
    '"); exit(`': 3,
    "sizes": "ints",
    "mode": {"type": "string", "default": "a"},
}
_SIZES = ["N", "M", "N", "M", "range", "1", "2", "k", "width", "node", "lambda", '`"); exit(```', "$n", "sizes[0]"]
_CONDITIONS = [
    "k",
    "not axis",
    "has(b)",
    "has(width)",
    "k > 1",
    "mode == 'a'",
    "mode != '\"\\\n{x}'",
    "k and not lambda",
]


def compiled_with(a, b, rest, y, z):
    """The operator that the random patterns are for."""
    inputs = {"a": a, "b?": b, "n?": {"type": "int64"}, "rest*": {"min": 0, **({"shape": rest} if rest else {})}}
    return Compiled(inputs, {"y": y, "z*": z}, ATTRIBUTES)


def random_patterns(rng):
    """Arguments for `compiled_with`. They parse, though their names may not agree."""

    def size(is_input, depth=0):
        roll = rng.random() + depth / 4
        if roll < 0.2:
            return (
                f"{size(is_input, depth + 1)} {rng.choice(['+', '-', '*', '*', '/', '//'])} {size(is_input, depth + 1)}"
            )
        if roll < 0.25:
            return f"({size(is_input, depth + 1)} if {rng.choice(_CONDITIONS)} else {size(is_input, depth + 1)})"
        if roll < 0.3:
            return rng.choice([f"min({size(is_input, depth + 1)}, 2)", "len(S)", "prod(S)"])
        if roll < 0.4 and not depth:
            return "_" if is_input else rng.choice(["?", "?U"])
        return rng.choice(_SIZES[: 4 if rng.random() < 0.6 else None])

    def shape(is_input, depth=0):
        roll = rng.random() + depth / 8
        if roll < 0.15:
            return f"{shape(is_input, depth + 1)} if {rng.choice(_CONDITIONS)} else {shape(is_input, depth + 1)}"
        if roll < 0.25 and is_input and not depth:
            forms = ["single", "same_as(a)", "broadcasts_to([N, M])", "[N] or [N, M]", "[*S, N @ axis, *R]"]
            return rng.choice([*forms, "[*R, k * M @ $n, *S]"])
        if roll < 0.25 and not is_input:
            return rng.choice(["same_as(b)", "broadcast(a, b, rest)", "[*S, 1, *ones(S), *sizes]", "[*$n]"])
        items = [size(is_input) for _ in range(rng.randint(0, 2))]
        if rng.random() < 0.4:
            items.insert(rng.randint(0, len(items)), "*S")
        return f"[{', '.join(items)}]"

    first = rng.choice([shape(True), "[N, M]", "[*S, N, M]", "[N, *S]"])
    return first, rng.choice([shape(True), None]), rng.choice([shape(True), None, None]), shape(False), shape(False)


def assert_only_calls_the_node(source):
    """Whatever a pattern held, its function calls nothing but the node's methods and `range`."""
    functions = [each for each in ast.parse(source).body if isinstance(each, ast.FunctionDef)]
    for each in ast.walk(ast.Module([function for function in functions if function.name.startswith("_")], [])):
        assert not isinstance(each, ast.Import | ast.ImportFrom | ast.Lambda | ast.JoinedStr)
        if isinstance(each, ast.Attribute):
            assert ast.unparse(each.value) == "node"
            assert not each.attr.startswith("_")
        if isinstance(each, ast.Call):
            assert isinstance(each.func, ast.Attribute) or ast.unparse(each.func) == "range"
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
            assert each.id not in ("node", "range")
