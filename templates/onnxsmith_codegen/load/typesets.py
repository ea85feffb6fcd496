"""Expand type expressions such as `seq(floats_ir4)` into ONNX type strings."""

import keyword
import re
from collections.abc import Iterable, Sequence

from onnxsmith_codegen.errors import unknown
from onnxsmith_codegen.limits import MAX_DEPTH
from onnxsmith_codegen.load.document import Entry
from onnxsmith_codegen.model import ElementType, TypeSet

_CONTAINERS = ("seq", "optional")
_OF_ELEMENTS = ("tensor", "sparse_tensor")


class TypeNames:
    """The element types and named sets that an expression may use."""

    def __init__(self, dtypes: Sequence[ElementType], sets: Iterable[TypeSet] = ()) -> None:
        self.dtypes = {dtype.text for dtype in dtypes}
        self._by_numpy_name = {dtype.numpy: dtype.text for dtype in reversed(dtypes)}
        self.sets = {typeset.name: typeset for typeset in sets if typeset.name}

    def read_sets(self, document: Entry) -> tuple[TypeSet, ...]:
        """Learn the named sets in a mapping, and return them."""
        rows = document.mapping()
        for name, entry in rows.items():
            if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or keyword.iskeyword(name):
                raise entry.error(f"{name!r} is no valid name: use lower-case letters, digits and underscores.")
            if name in self.dtypes or name in self.sets:
                raise entry.error(f"{name!r} already names a type or a set.")
            self.sets[name] = TypeSet(self.resolve(entry).members, name)
        return tuple(self.sets[name] for name in rows)

    def resolve(self, entry: Entry) -> TypeSet:
        """The set that one expression, or a list of them, stands for."""
        terms = entry.items() if isinstance(entry.value, list) else [entry]
        if not terms:
            raise entry.error("a set of types cannot be empty.")
        if len(terms) == 1 and terms[0].text() in self.sets:
            return self.sets[terms[0].text()]
        return TypeSet(tuple(dict.fromkeys(member for term in terms for member in self._expand(term.text(), term))))

    def _expand(self, text: str, entry: Entry) -> tuple[str, ...]:
        text = text.strip()
        if text in self.sets:
            return self.sets[text].members
        if text in self.dtypes:
            return (f"tensor({text})",)
        if text.count("(") != text.count(")"):
            raise entry.error(f"unbalanced parentheses in {text!r}. A type with a comma needs quotes inside brackets.")
        if text.count("(") > MAX_DEPTH:
            raise entry.error(f"the type is nested deeper than the limit of {MAX_DEPTH}.")
        call = re.fullmatch(r"(\w+)\((.*)\)", text)
        if call is None:
            if text in self._by_numpy_name:
                raise entry.error(f"{text!r} is numpy's name. Did you mean {self._by_numpy_name[text]!r}?")
            raise unknown(entry.place, "type or type set", text, [*self.sets, *self.dtypes])
        head, inner = call.groups()
        if head in _CONTAINERS:
            return tuple(f"{head}({member})" for member in self._expand(inner, entry))
        if head in _OF_ELEMENTS:
            return tuple(f"{head}({element})" for element in self._elements(inner, entry))
        if head == "map":
            keys, _, values = inner.partition(",")
            pairs = [(key, value) for key in self._elements(keys, entry) for value in self._elements(values, entry)]
            return tuple(f"map({key}, {value})" for key, value in pairs)
        raise unknown(entry.place, "type constructor", head, [*_CONTAINERS, *_OF_ELEMENTS, "map"])

    def _elements(self, text: str, entry: Entry) -> list[str]:
        members = self._expand(text, entry)
        if not all(member.startswith("tensor(") for member in members):
            raise entry.error(f"expected element types, but {text.strip()!r} holds other types.")
        return [member.removeprefix("tensor(").removesuffix(")") for member in members]
