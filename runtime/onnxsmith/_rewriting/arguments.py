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
