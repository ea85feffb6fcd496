"""Checks that any message may need."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from onnxsmith._inference.problems import Finding

T = TypeVar("T", bound=Hashable)


def missing(what: str) -> Finding:
    """A required field that is not set."""
    return Finding("required-field-missing", f"{what} is missing")


def empty(what: str) -> Finding:
    """A required name that is empty."""
    return Finding("required-field-empty", f"{what} is empty")


def repeated(names: Sequence[T]) -> list[T]:
    """The names that occur more than once. An empty one does not count."""
    if len(set(names)) == len(names):
        return []
    return [name for name, count in Counter(names).items() if count > 1 and name]


def about(what: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    """`findings`, each starting with the part that it is about."""
    return (Finding(finding.kind, f"{what}: {finding.message}") for finding in findings)


def check_text(what: str, texts: Iterable[str]) -> Sequence[Finding]:
    """Each string must be UTF-8. Protobuf gives bytes for one that is not. `texts` is read twice."""
    try:
        "".join(texts)
    except TypeError:
        return [Finding("string-not-utf8", f"{what} {text!r} is not UTF-8") for text in texts if type(text) is not str]
    return ()
