"""Parse one `shape` or `dtype` of an input or output. docs/shape-patterns.md describes the language."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from onnxsmith_codegen.errors import SpecError, unknown
from onnxsmith_codegen.limits import MAX_DEPTH, MAX_PATTERN_LENGTH
from onnxsmith_codegen.load.document import Entry
from onnxsmith_codegen.model import Attribute
from onnxsmith_codegen.patterns import RUNS, Kind, Term

_TOKEN = re.compile(r"`(?:[^`]|``)+`|'[^']*'|\w+|//|[=!<>]=|\S")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_MOST_DIGITS = 18
_INPUT_FORMS = ("same_as", "broadcasts_to", "single")
_OUTPUT_FORMS = ("same_as", "broadcast")


def spelled(name: str) -> str:
    """How a pattern refers to the input or attribute `name`."""
    is_plain = name.isascii() and name.isidentifier() and name not in ("_", "not")
    return name if is_plain else f"`{name.replace('`', '``')}`"


@dataclass(frozen=True)
class PatternReader:
    """Reads the patterns of one operator version."""

    inputs: Collection[str]
    attributes: Mapping[str, Attribute]
    dtypes: Collection[str]

    def shape(self, entry: Entry, *, of_input: bool) -> Term:
        if isinstance(entry.value, list):
            raise entry.error('a pattern needs quotes, as in shape: "[N, C]".')
        parser = _Parser(self, entry, of_input)
        return parser.whole(parser.shape)

    def dtype(self, entry: Entry) -> Term:
        parser = _Parser(self, entry, of_input=False)
        return parser.whole(parser.dtype)


class _Parser:
    """Recursive descent, with one method for each kind of term."""

    def __init__(self, known: PatternReader, entry: Entry, of_input: bool) -> None:
        self._known, self._entry, self._of_input = known, entry, of_input
        self._text = entry.finished()
        if len(self._text) > MAX_PATTERN_LENGTH:
            raise entry.error(f"a pattern may have at most {MAX_PATTERN_LENGTH} characters.")
        self._tokens = list(_TOKEN.finditer(self._text))
        self._position = self._depth = 0

    def whole(self, read: Callable[[], Term]) -> Term:
        term = read()
        if self._peek():
            raise self._expected("the end")
        return replace(term, source=self._text)

    def shape(self) -> Term:
        return self._conditional(self._alternatives)

    def dtype(self) -> Term:
        return self._conditional(lambda: self._chain("logic", ("or",), self._dtype_source))

    def _peek(self, ahead: int = 0) -> str:
        position = self._position + ahead
        return self._tokens[position][0] if position < len(self._tokens) else ""

    def _accept(self, *tokens: str) -> str:
        token = self._peek()
        self._position += token in tokens
        return token if token in tokens else ""

    def _require(self, token: str) -> None:
        if not self._accept(token):
            raise self._expected(repr(token))

    def _error(self, problem: str) -> SpecError:
        return self._entry.error(f"in the pattern {self._text!r}: {problem}")

    def _expected(self, what: str) -> SpecError:
        rest = repr(self._text[self._tokens[self._position].start() :]) if self._peek() else "the end"
        return self._error(f"expected {what}, found {rest}.")

    def _term(self, start: int, kind: Kind, word: str, *parts: Term) -> Term:
        """The term whose first token is at `start`, and whose last one has just been read."""
        term = Term(kind, word, parts, self._text[self._tokens[start].start() : self._tokens[self._position - 1].end()])
        if term.depth > MAX_DEPTH:
            raise self._too_deep()
        return term

    def _too_deep(self) -> SpecError:
        return self._error(f"this nests more than {MAX_DEPTH} deep.")

    def _nested(self, read: Callable[[], Term]) -> Term:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._too_deep()
        term = read()
        self._depth -= 1
        return term

    def _name(self, what: str, known: Collection[str] | None = None) -> str:
        token = self._peek()
        is_quoted = len(token) > 2 and token[0] == "`"
        if not (is_quoted or token.isidentifier()):
            raise self._expected(f"the name of {what}")
        self._position += 1
        name = token[1:-1].replace("``", "`") if is_quoted else token
        if known is not None and name not in known:
            raise unknown(self._entry.place, what.split(" ", 1)[1], name, known)
        return name

    def _function(self, known: Collection[str]) -> str:
        """The name of the function that is called here, if one is."""
        if self._peek(1) != "(" or not self._peek().isidentifier():
            return ""
        name = self._name("a function", known)
        self._require("(")
        return name

    def _listed(self, read: Callable[[], Term], closing: str, *, may_be_empty: bool = False) -> list[Term]:
        terms = [] if may_be_empty and self._peek() == closing else [self._nested(read)]
        while self._accept(","):
            terms.append(self._nested(read))
        if not self._accept(closing):
            raise self._expected(f"',' or {closing!r}")
        return terms

    def _closed(self, read: Callable[[], Term]) -> Term:
        term = self._nested(read)
        self._require(")")
        return term

    def _chain(self, kind: Kind, operators: tuple[str, ...], read: Callable[[], Term]) -> Term:
        start, term = self._position, read()
        while operator := self._accept(*operators):
            term = self._term(start, kind, operator, term, read())
        return term

    def _conditional(self, read: Callable[[], Term]) -> Term:
        start, term = self._position, read()
        if not self._accept("if"):
            return term
        condition = self._condition()
        self._require("else")
        return self._term(start, "if", "", condition, term, self._nested(lambda: self._conditional(read)))

    def _alternatives(self) -> Term:
        start, shapes = self._position, [self._one_shape()]
        while self._of_input and self._accept("or"):
            shapes.append(self._one_shape())
        if len(shapes) == 1:
            return shapes[0]
        fixed = [shape for shape in shapes if shape.kind == "axes" and not _runs(shape.parts)]
        if len({len(shape.parts) for shape in fixed}) < len(shapes):
            raise self._error("the rank chooses between alternatives, so each needs a fixed rank of its own.")
        return self._term(start, "alternatives", "", *shapes)

    def _one_shape(self) -> Term:
        start = self._position
        if self._accept("("):
            return self._closed(self.shape)
        if self._accept("["):
            return self._axes(start)
        if not self._peek().isidentifier():
            raise self._expected("a shape such as [N, C]")
        form = self._name("a kind of shape", _INPUT_FORMS if self._of_input else _OUTPUT_FORMS)
        if form == "single":
            return self._term(start, "single", "")
        self._require("(")
        if form == "same_as":
            return self._term(start, "same_as", "", self._closed(self._input))
        if form == "broadcast":
            return self._term(start, "broadcast", "", *self._listed(self._input, ")"))
        self._of_input = False
        target = self._closed(self._one_shape)
        self._of_input = True
        return self._term(start, "broadcasts_to", "", target)

    def _axes(self, start: int) -> Term:
        items = self._listed(self._item, "]", may_be_empty=True)
        if any(item.kind == "at" for item in items):
            if len(items) != 3 or _runs(items) != [0, 2]:
                raise self._error("an axis with @ stands between two runs, as in [*A, D @ axis, *B].")
        elif self._of_input and len(_runs(items)) > 1:
            raise self._error("nothing says where the first run ends. Keep one run, or write [*A, D @ axis, *B].")
        return self._term(start, "axes", "", *items)

    def _item(self) -> Term:
        start = self._position
        if self._accept("*"):
            return self._term(start, "any run", "") if self._of_input and self._accept("_") else self._run()
        size = self._term(start, "any", "") if self._of_input and self._accept("_") else self._size()
        if not (self._of_input and self._accept("@")):
            return size
        if self._accept("$"):
            axis = self._input()
        elif self._peek()[:1].isdigit():
            axis = self._number()
        else:
            axis = self._term(start, "setting", self._attribute(self._name("an attribute", self._known.attributes)))
        return self._term(start, "at", "", size, axis)

    def _run(self) -> Term:
        start = self._position
        if self._accept("$"):
            return self._term(start, "value run", self._input().word)
        if self._function(["ones"]):
            return self._term(start, "ones", "", self._closed(self._run))
        name = self._label("a run")
        if name in self._known.attributes:
            return self._term(start, "value run", self._attribute(name, "ints"))
        return self._term(start, "run", name)

    def _size(self) -> Term:
        return self._conditional(lambda: self._chain("arithmetic", ("+", "-"), self._product))

    def _product(self) -> Term:
        return self._chain("arithmetic", ("*", "/", "//"), self._factor)

    def _factor(self) -> Term:
        start = self._position
        if self._accept("("):
            return self._closed(self._size)
        if self._accept("$"):
            name = self._input().word
            return self._element(start, name) if self._accept("[") else self._term(start, "value", name)
        if self._peek() == "?" and self._of_input:
            raise self._error("? is for outputs. On an input, write _ for any size.")
        if self._accept("?"):
            is_named = self._peek().isidentifier() and self._tokens[start].end() == self._tokens[start + 1].start()
            return self._term(start, "open", self._label("a size") if is_named else "")
        if self._peek()[:1].isdigit():
            return self._number()
        if function := self._function(["min", "max", "len", "prod"]):
            if function in ("min", "max"):
                return self._term(start, "extreme", function, *self._listed(self._size, ")"))
            return self._term(start, "len" if function == "len" else "prod", "", self._closed(self._run))
        name = self._label("a size")
        if name not in self._known.attributes:
            return self._term(start, "size", name)
        if self._accept("["):
            return self._element(start, self._attribute(name, "ints"))
        return self._term(start, "attribute", self._attribute(name))

    def _element(self, start: int, name: str) -> Term:
        index = self._number()
        self._require("]")
        return self._term(start, "item", name, index)

    def _label(self, what: str) -> str:
        if self._peek() == "_":
            raise self._error("_ stands only for a whole axis of an input. On an output, write ? for an open size.")
        if self._peek() == ".":
            raise self._error("write a run of axes with a star, as in [*B, K].")
        return self._name(what)

    def _number(self, *, signed: bool = False) -> Term:
        start = self._position
        sign = self._accept("-") if signed else ""
        digits = self._peek()
        if not (digits.isascii() and digits.isdigit() and len(digits) <= _MOST_DIGITS):
            raise self._expected(f"a whole number of at most {_MOST_DIGITS} digits")
        self._position += 1
        return self._term(start, "number", str(int(sign + digits)))

    def _input(self) -> Term:
        return self._term(self._position, "input", self._name("an input", self._known.inputs))

    def _attribute(self, name: str, *kinds: str) -> str:
        kind, wanted = self._known.attributes[name].kind, kinds or ("int",)
        if kind not in wanted:
            raise self._error(f"the attribute {name!r} is {kind}, and here only {' or '.join(wanted)} can stand.")
        return name

    def _condition(self) -> Term:
        return self._chain("logic", ("or",), lambda: self._chain("logic", ("and",), self._test))

    def _test(self) -> Term:
        start, known = self._position, self._known
        if self._accept("not"):
            return self._term(start, "not", "", self._nested(self._test))
        if self._accept("("):
            return self._closed(self._condition)
        if self._function(["has"]):
            return self._term(start, "has", "", *self._listed(self._given, ")", may_be_empty=True))
        if self._peek()[:1].isdigit():
            return self._number()
        if self._peek() in known.inputs and self._peek() not in known.attributes:
            raise self._error(f"{self._peek()!r} is an input. Ask for it with has({self._peek()}).")
        setting = self._term(start, "setting", self._name("an attribute", known.attributes))
        attribute = known.attributes[self._attribute(setting.word, "int", "string")]
        operator = self._accept(*_COMPARISONS)
        if attribute.kind == "int" and not operator:
            return setting
        if operator not in ("==", "!=") and (attribute.kind == "string" or attribute.may_be_absent):
            raise self._error(f"compare {attribute.name!r} with == or !=.")
        value = self._number(signed=True) if attribute.kind == "int" else self._string()
        if attribute.choices and value.word not in map(str, attribute.choices):
            raise unknown(self._entry.place, "choice", value.word, map(str, attribute.choices))
        return self._term(start, "comparison", operator, setting, value)

    def _given(self) -> Term:
        known = [*self._known.inputs, *self._known.attributes]
        return self._term(self._position, "string", self._name("an input or attribute", known))

    def _string(self) -> Term:
        token = self._peek()
        if len(token) < 2 or token[0] != "'":
            raise self._expected("text in single quotes")
        self._position += 1
        return self._term(self._position - 1, "string", token[1:-1])

    def _dtype_source(self) -> Term:
        start, known = self._position, self._known
        name = self._name("an attribute, input or element type", [*known.attributes, *known.inputs, *known.dtypes])
        if name in known.attributes:
            return self._term(start, "setting", self._attribute(name))
        return self._term(start, "dtype", name, *[Term("input", name)] * (name in known.inputs))


def _runs(items: Collection[Term]) -> list[int]:
    return [position for position, item in enumerate(items) if item.kind in RUNS]
