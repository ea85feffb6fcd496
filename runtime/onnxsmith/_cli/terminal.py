"""Output for people and for pipes. Every string passes through `printable`, and none is read as markup."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from unicodedata import east_asian_width

from onnxsmith._core.errors import printable

FINE, FOUND, FAILED = 0, 1, 2

Segment = str | bytes | tuple[str, str]
"""Text, or text with the name of a rich style."""


class UsageError(Exception):
    """The command cannot do what its arguments ask."""


def columns(text: str) -> int:
    """How wide `text` is in a font of fixed width, where an East Asian character takes two columns."""
    return len(text) if text.isascii() else len(text) + sum(east_asian_width(char) in "WF" for char in text)


def _parts(segment: Segment) -> tuple[str, str]:
    text, style = segment if isinstance(segment, tuple) else (segment, "")
    encoding = sys.stdout.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding), style


def show(*segments: Segment) -> None:
    """Print one line, styled only on a terminal."""
    parts = list(map(_parts, segments))
    if not sys.stdout.isatty():
        print("".join(text for text, _ in parts).rstrip())
        return
    import rich
    from rich.text import Text

    rich.get_console().print(Text.assemble(*parts), soft_wrap=True)


def show_table(title: str, rows: Sequence[Sequence[Segment]], right: Iterable[int] = ()) -> None:
    """Print aligned rows under a heading, or nothing if there are none. The columns in `right` align right."""
    if not rows:
        return
    show()
    show((title, "bold"))
    cells = [list(map(_parts, row)) for row in rows]
    widths = [max(columns(text) for text, _ in column) for column in zip(*cells, strict=True)]
    pads = [str.rjust if index in right else str.ljust for index in range(len(widths))]
    for row in cells:
        padded = [
            ("  " + pad(text, width + len(text) - columns(text)), style)
            for (text, style), pad, width in zip(row, pads, widths, strict=True)
        ]
        show(*padded[:-1], (padded[-1][0].rstrip(), padded[-1][1]))


def show_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2, default=printable))


def complain(message: str) -> None:
    lines = [printable(line.strip()) for line in message.strip().split("\n")]
    print(f"onnxsmith: {' '.join(lines)}", file=sys.stderr)


@contextmanager
def progress(task: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar on a terminal while the block runs. It pulses until the callback says how much is done."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        bar = bars.add_task(task, total=None)
        yield lambda done, total: bars.update(bar, completed=done, total=total)
