"""Reading the lists of names that callers give, and showing such lists in errors."""

from __future__ import annotations

from collections.abc import Iterable


def pairs(given: Iterable[tuple[str, str]], argument: str) -> list[tuple[str, str]]:
    """Return pairs of names as a list. A name of two letters would otherwise pass for a pair."""
    listed = list(given)
    for pair in listed:
        if isinstance(pair, str) or len(pair) != 2:
            raise ValueError(f"{argument} must be a list of pairs of names, but it has {pair!r}")
    return listed


def quoted(names: Iterable[str]) -> str:
    """Return a short list of names for an error message."""
    ordered = sorted(names, key=str)
    return ", ".join(map(repr, ordered[:8])) + (f" and {len(ordered) - 8} more" if len(ordered) > 8 else "")


def require_text(names: Iterable[object]) -> None:
    """Refuse names that could not be written. Protobuf gives bytes for one that is not UTF-8."""
    for name in names:
        if isinstance(name, bytes) or (isinstance(name, str) and name != name.encode(errors="ignore").decode()):
            raise ValueError(f"the name {name!r} is not UTF-8 text")
        if not isinstance(name, str):
            raise TypeError(f"a name must be a string, not {name!r}")
