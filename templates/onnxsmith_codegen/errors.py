"""Mistakes in a schema, reported with their place."""

import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

_MOST_LISTED = 16


@dataclass(frozen=True)
class SourceLine:
    """A line of a schema file."""

    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class SpecError(Exception):
    """A mistake that the schema's author can fix."""

    def __init__(self, place: SourceLine | Path, problem: str) -> None:
        super().__init__(f"{place}: {problem}")


class SpecWarning(UserWarning):
    """Something in a schema that is allowed, but more often an oversight."""


def warn(place: SourceLine, problem: str) -> None:
    warnings.warn_explicit(problem, SpecWarning, str(place.path), place.line)


def unknown(place: SourceLine, what: str, name: str, known: Iterable[str]) -> SpecError:
    """Describe a name that does not exist, and offer the nearest that does, or all of a few that are far from it."""
    spellings = {each.lower(): each for each in known}
    nearest = get_close_matches(name.lower(), spellings, n=1, cutoff=0.5 if len(spellings) <= _MOST_LISTED else 0)
    listed = f" Expected one of: {', '.join(spellings.values())}." if spellings else ""
    hint = f" Did you mean {spellings[nearest[0]]!r}?" if nearest else listed
    return SpecError(place, f"unknown {what} {name!r}.{hint}")


def require_known(place: SourceLine, what: str, name: str, known: Collection[str]) -> str:
    """Return `name`, if it is among those that exist."""
    if name not in known:
        raise unknown(place, what, name, known)
    return name
