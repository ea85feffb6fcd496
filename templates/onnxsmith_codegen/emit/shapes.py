"""Compile the patterns of one operator version to the statements of a function of a `ShapeContext`.

Each input is matched in turn. What it cannot check yet, since a later input binds the name, is checked after all.
A variable holds None while its size or run is not known.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from onnxsmith_codegen.emit.source import INDENT, LINE_LENGTH, Code, call, identifiers, literal
from onnxsmith_codegen.model import OperatorVersion, Parameter
from onnxsmith_codegen.patterns import RUNS, Term

_RESERVED = ("node", "position", "rank", "range", "Dims")
_PRECEDENCE = {"if": 0, "or": 1, "and": 2, "not": 3, "comparison": 4, "+": 5, "-": 5, "*": 6, "//": 6}
_TIGHTEST = 7


def shape_statements(version: OperatorVersion) -> list[str]:
    """The function's body, indented."""
    return _Compiler(version).compile()


class _Compiler:
    def __init__(self, version: OperatorVersion) -> None:
        self._version = version
        self._attributes = {attribute.name: attribute for attribute in version.attributes}
        self._inputs = [(each, each.shape) for each in version.inputs if each.shape]
        shapes = [each.shape for each in (*version.inputs, *version.outputs) if each.shape]
        self._terms = [term for shape in shapes for term in shape.walk()]
        self._runs = {term.word for term in self._terms if term.kind == "run"}
        keys = [*filter(None, map(_variable_key, self._terms)), *(f"{each.name} shape" for each in version.outputs)]
        self._variables = identifiers(dict.fromkeys(keys), _RESERVED)
        self._lines: list[str] = []
        self._indent = INDENT
        self._bound: set[str] = set()
        self._started: set[str] = set()
        """The names whose variable exists before they are bound."""
        self._origins: dict[str, str] = {}
        self._needed: set[str] = set()
        self._is_put_off = False

    def compile(self) -> list[str]:
        self._set_dtypes()
        self._read_settings()
        put_off = []
        for index, (parameter, shape) in enumerate(self._inputs):
            self._needed, self._is_put_off = self._needed_after(index), False
            self._input(parameter, shape)
            if self._is_put_off:
                put_off.append((parameter, shape))
        self._needed = set()
        for parameter, shape in put_off:
            self._input(parameter, shape)
        self._outputs()
        return self._lines

    def _write(self, value: object, lead: str = "", tail: str = "", *, inner: bool = False) -> None:
        indent = self._indent + INDENT * inner
        self._lines.append(" " * indent + literal(value, lead, indent, tail))

    def _assign(self, key: str, value: object) -> None:
        self._write(value, f"{self._variables[key]} = ")

    def _set_dtypes(self) -> None:
        """These come first, so that they stand when a shape is refused."""
        for position, output in enumerate(self._version.outputs):
            if output.dtype is None:
                continue
            is_variadic = output.option == "variadic"
            if is_variadic:
                self._write(Code(f"for position in range({position}, node.output_count):"))
            elif output.option == "optional":
                self._write(Code(f"if node.output_count > {position}:"))
            setting = call("node.set_dtype", Code("position") if is_variadic else position, self._value(output.dtype))
            self._write(setting, inner=output.option != "single")

    def _read_settings(self) -> None:
        """Give a variable to each attribute, value and open size."""
        for key, term in {key: term for term in self._terms if (key := _variable_key(term))}.items():
            attribute = call("node.attribute", term.word)
            if term.kind == "attribute":
                self._assign(key, call("node.size", attribute) if self._attributes[key].may_be_absent else attribute)
            elif term.kind == "size" and key in self._attributes:
                self._assign(key, attribute)
                self._started.add(key)
            elif term.kind == "value":
                self._assign(key, call("node.value", term.word))
            elif term.kind == "open":
                self._assign(key, call("node.fresh"))

    def _needed_after(self, index: int) -> set[str]:
        """The names that are worth a variable when the input at `index` is matched."""
        parameter, own = self._inputs[index]
        later = [*(shape for _, shape in self._inputs[index + 1 :]), *(each.shape for each in self._version.outputs)]
        needed = {name for shape in later if shape for name in shape.names}
        for _, shape in self._inputs[: index + 1]:
            binding = Counter(place.word for place in shape.places if place.kind in ("size", "run"))
            binding.update(place.parts[1].word for place in shape.places if place.kind == "multiple")
            needed.update(Counter(shape.names) - binding)
        for axes in (term for term in own.walk() if term.kind == "axes"):
            needed.update(name for name, count in Counter(axes.names).items() if count > 1)
        return needed | set(own.names) if parameter.option == "variadic" else needed

    def _input(self, parameter: Parameter, shape: Term) -> None:
        if parameter.option != "variadic":
            self._shape(parameter, parameter.name, shape)
            return
        # Its values must agree with each other, so what the first one binds is passed on to the next.
        new = [name for name in dict.fromkeys(shape.names) if name in self._needed - self._bound]
        for name in new:
            if name not in self._started:
                self._assign(name, None)
        self._started.update(new)
        self._write(call("node.positions", parameter.name), "for position in ", ":")
        self._lines += self._block(parameter, Code("position"), shape) or [self._inner("pass")]
        for name in new if parameter.min_arity == 0 else ():
            if name in self._bound - self._runs:
                self._assign(name, self._unknown(name))

    def _inner(self, line: str) -> str:
        return " " * (self._indent + INDENT) + line

    def _block(self, parameter: Parameter, key: object, shape: Term) -> list[str]:
        outer, self._lines = self._lines, []
        self._indent += INDENT
        self._shape(parameter, key, shape)
        self._indent -= INDENT
        lines, self._lines = self._lines, outer
        return lines

    def _unknown(self, name: str) -> object:
        """What a name is worth where nothing has bound it."""
        if name in self._started:
            variable = Code(self._variables[name])
            return variable if name in self._runs else call("node.size", variable)
        return None if name in self._runs else call("node.fresh")

    def _shape(self, parameter: Parameter, key: object, shape: Term) -> None:
        match shape.kind, shape.parts:
            case "axes", items:
                self._axes(parameter, key, items)
            case "single", _:
                self._write(call("node.expect_single", key))
            case "same_as", _:
                self._write(call("node.expect", key, (self._value(shape),), run=0))
            case "broadcasts_to", (target,) if self._bound.issuperset(target.names):
                self._write(call("node.expect_broadcast", key, self._value(target)))
            case "broadcasts_to", _:
                self._is_put_off = True
            case "if", (condition, *branches):
                self._branches(parameter, key, [self._text(condition)], branches)
            case _, branches:
                ranks = [len(branch.parts) for branch in branches]
                self._write(call("node.rank_among", key, *ranks), "rank = ")
                self._branches(parameter, key, [f"rank == {rank}" for rank in ranks[:-1]], branches)

    def _branches(self, parameter: Parameter, key: object, tests: Sequence[str], shapes: Sequence[Term]) -> None:
        before, blocks = self._bound, []
        for shape in shapes:
            self._bound = set(before)
            blocks.append((self._block(parameter, key, shape), self._bound))
        self._bound = before.union(*(bound for _, bound in blocks))
        heads = [f"if {tests[0]}:", *(f"elif {test}:" for test in tests[1:]), "else:"]
        for head, (lines, bound) in zip(heads, blocks, strict=True):
            for name in sorted(self._bound - bound):
                lines.append(self._inner(literal(self._unknown(name), f"{self._variables[name]} = ")))
            if lines or head != "else:":
                self._lines += [" " * self._indent + head, *(lines or [self._inner("pass")])]

    def _axes(self, parameter: Parameter, key: object, items: Sequence[Term]) -> None:
        placed = next((item for item in items if item.kind == "at"), None)
        places = [item.parts[0] if item is placed else item for item in items]
        targets: list[Term | None] = []
        wanted: list[object] = []
        for place in places:
            name = place.parts[1] if place.kind == "multiple" else place
            is_known = self._bound.issuperset(place.names) and place.kind not in ("any", "any run")
            binds = name.kind in ("size", "run") and name.word in self._needed if name is place else not is_known
            binds = binds and not any(target and name.word in target.names for target in targets)
            targets.append(place if binds else None)
            if is_known or (name is place and name.word in self._started):
                wanted.append(self._value(place))
            else:
                wanted.append(None)
            self._is_put_off |= not is_known and not binds and not self._needed.isdisjoint(place.names)
        learnt = {target.names[0] for target in targets if target}
        method = "match" if learnt else "expect"
        runs = [position for position, item in enumerate(items) if item.kind in RUNS]
        if placed:
            axis = placed.parts[1]
            position = call("node.constant", axis.word) if axis.kind == "input" else self._value(axis)
            statement = call(f"node.{method}_around", key, position, tuple(wanted))
        else:
            statement = call(f"node.{method}", key, tuple(wanted), **({"run": runs[0]} if runs else {}))
        if method == "expect":
            self._write(statement)
            return
        # A multiple's variable first holds the whole size.
        names = [self._variables[target.names[0]] if target else "_" for target in targets]
        # Matching an absent input makes open sizes, which keep the answer out of the cache.
        is_guarded = parameter.option == "optional" and learnt <= self._bound
        if is_guarded:
            self._write(call("node.has", key), "if ", ":")
        self._write(statement, f"({names[0]},) = " if len(names) == 1 else f"{', '.join(names)} = ", inner=is_guarded)
        for position, target in enumerate(targets):
            if target:
                self._bind(target, _axis_text(parameter, position, len(items), runs))

    def _bind(self, place: Term, origin: str) -> None:
        name = place.names[0]
        if place.kind == "multiple":
            whole, factor = Code(self._variables[name]), self._value(place.parts[0])
            self._assign(name, call("node.quotient", whole, factor, origin))
        elif name not in self._bound:
            # Branches may bind one name on different axes.
            self._origins[name] = origin if self._origins.get(name, origin) == origin else name
        self._bound.add(name)

    def _outputs(self) -> None:
        outputs = list(self._version.outputs)
        while outputs and not outputs[-1].shape:
            outputs.pop()
        shapes: list[object] = []
        usual = max((count for count, each in enumerate(outputs, 1) if each.option == "single"), default=0)
        for position, output in enumerate(outputs):
            if position == usual > 0 and output.option == "optional":
                self._write(Code(f"if node.output_count == {usual}:"))
                self._write(shapes, "return ", inner=True)
            shape = output.shape and self._value(output.shape)
            if output.option == "variadic":
                shape = Code(f"*({_flat(shape)} for _ in range({position}, node.output_count))")
            elif output.shape and output.shape.kind == "if" and 2 * INDENT + len(_flat(shape)) >= LINE_LENGTH:
                shape = Code(self._variables[f"{output.name} shape"])
                self._write(Code("Dims"), f"{shape.text}: ")
                self._choose(shape.text, output.shape, "if")
            shapes.append(shape)
        self._write(shapes, "return ")

    def _choose(self, variable: str, shape: Term, keyword: str) -> None:
        """A choice that is too long for one line, as statements."""
        is_last = shape.kind != "if"
        self._write(Code("else:" if is_last else f"{keyword} {self._text(shape.parts[0])}:"))
        self._write(self._value(shape if is_last else shape.parts[1]), f"{variable} = ", inner=True)
        if not is_last:
            self._choose(variable, shape.parts[2], "elif")

    def _text(self, term: Term, precedence: int = 0) -> str:
        """A term on one line, in brackets if it binds less tightly than `precedence`."""
        text = _flat(self._value(term))
        return f"({text})" if _precedence(term) < precedence else text

    def _value(self, term: Term) -> object:
        """The Python expression of a term, as `literal` takes it."""
        word, parts = term.word, term.parts
        match term.kind:
            case "open" if not word:
                return call("node.fresh")
            case "size" | "run" | "attribute" | "value" | "open":
                return Code(self._variables[_variable_key(term)])
            case "number":
                return int(word)
            case "string" | "input":
                return word
            case "setting":
                return call("node.attribute", word)
            case "value run":
                return call("node.values", word)
            case "item":
                return call("node.item", word, self._value(parts[0]))
            case "dtype":
                return call("node.dtype", word) if parts else word
            case "has":
                return call("node.has", *map(self._value, parts))
            case "extreme":
                return call(f"node.{word}imum", *map(self._value, parts))
            case "len" | "prod" | "ones" | "same_as" | "broadcast":
                method = {"len": "length", "prod": "product", "same_as": "dims"}.get(term.kind, term.kind)
                return call(f"node.{method}", *map(self._value, parts))
            case "axes":
                pieces = list(self._pieces(parts))
                return call("node.join", *pieces) if len(pieces) > 1 else pieces[0] if pieces else ()
            case "not":
                return Code(f"not {self._text(parts[0], _TIGHTEST)}")
            case "if":
                return Code(f"{self._text(parts[1], 1)} if {self._text(parts[0])} else {self._text(parts[2])}")
            case "arithmetic" if word == "/":
                what = self._origins.get(parts[0].word) if parts[0].kind == "size" else None
                return call("node.quotient", *map(self._value, parts), what or parts[0].source)
            case _:
                own = _precedence(term)
                return Code(f"{self._text(parts[0], own)} {word} {self._text(parts[1], own + 1)}")

    def _pieces(self, items: Iterable[Term]) -> Iterator[object]:
        """Each run, and a tuple of each stretch of sizes between runs."""
        sizes: list[object] = []
        for item in items:
            if item.kind not in RUNS:
                size = self._value(item)
                sizes.append(call("node.size", size) if self._may_be_negative(item) else size)
                continue
            if sizes:
                yield tuple(sizes)
                sizes = []
            yield self._value(item)
        if sizes:
            yield tuple(sizes)

    def _may_be_negative(self, size: Term) -> bool:
        attributes = [self._attributes[word] for word in size.words("attribute", "size") if word in self._attributes]
        is_signed = any(attribute.minimum is None or attribute.minimum < 0 for attribute in attributes)
        return is_signed or "-" in size.words("arithmetic") or bool(size.words("item"))


def _variable_key(term: Term) -> str:
    """What tells a term's variable from all others; empty if it has none."""
    if term.kind == "value":
        return f"${term.word}"
    return term.word if term.kind in ("size", "run", "attribute", "open") else ""


def _flat(value: object) -> str:
    return literal(value, indent=-(2**31))


def _precedence(term: Term) -> int:
    operator = term.word if term.kind in ("arithmetic", "multiple", "logic") else term.kind
    return _PRECEDENCE.get(operator, _TIGHTEST)


def _axis_text(parameter: Parameter, position: int, count: int, runs: Sequence[int]) -> str:
    if len(runs) > 1:
        return f"the chosen axis of input {parameter.name}"
    return f"axis {position - count if runs and position > runs[0] else position} of input {parameter.name}"
