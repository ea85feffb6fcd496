"""Lay an acyclic graph out in rows: assign rows, order each to cut crossings, then straighten the edges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from statistics import fmean, median

from onnxsmith._errors import LimitError
from onnxsmith._limits import MAX_DRAWN_CELLS

ROW_GAP = 18
COLUMN_GAP = 18

_ORDERING_SWEEPS = 4
_PLACING_SWEEPS = 12

Point = tuple[float, float]


@dataclass(eq=False)
class Cell:
    """A box, or a point at which an edge passes a row."""

    width: float = 0
    height: float = 0
    row: int = 0
    x: float = 0
    y: float = 0
    above: list[Cell] = field(default_factory=list)
    below: list[Cell] = field(default_factory=list)


@dataclass
class Layout:
    width: float
    height: float
    boxes: list[Cell]
    """Their `x` and `y` are centres."""
    links: list[tuple[Cell, Cell]]
    """The pieces of all edges, each between neighbouring rows."""
    row_heights: list[float]


def arrange(sizes: Sequence[Point], edges: Sequence[tuple[int, int]]) -> Layout:
    boxes = [Cell(width, height) for width, height in sizes]
    targets: defaultdict[int, list[int]] = defaultdict(list)
    for source, target in edges:
        targets[source].append(target)
    _assign_rows(boxes, targets)
    spans = (max(boxes[end].row for end in ends) - boxes[start].row - 1 for start, ends in targets.items() if ends)
    if len(boxes) + sum(spans) > MAX_DRAWN_CELLS:
        raise LimitError(f"the drawing would pass the limit of {MAX_DRAWN_CELLS:,} boxes and bends. Use --around.")
    rows: list[list[Cell]] = [[] for _ in range(max((box.row + 1 for box in boxes), default=0))]
    for index, box in enumerate(boxes):
        rows[box.row].append(box)
        _connect(box, [boxes[target] for target in targets[index]], rows)
    _order(rows)
    _place(rows)

    cells = [cell for row in rows for cell in row]
    left = min((cell.x - cell.width / 2 for cell in cells), default=0)
    heights, top = [max((cell.height for cell in row), default=0) for row in rows], 0.0
    for row, height in zip(rows, heights, strict=True):
        for cell in row:
            cell.x, cell.y = cell.x - left, top + height / 2
        top += height + ROW_GAP
    width = max((cell.x + cell.width / 2 for cell in cells), default=0)
    return Layout(width, max(top - ROW_GAP, 0), boxes, [(cell, end) for cell in cells for end in cell.below], heights)


def _assign_rows(boxes: Sequence[Cell], targets: dict[int, list[int]]) -> None:
    try:
        upwards = list(TopologicalSorter({index: targets[index] for index in range(len(boxes))}).static_order())
    except CycleError:
        raise ValueError("the graph has a cycle, so it has no top and bottom. `onnxsmith check` shows where.") from None
    for index in reversed(upwards):
        for target in targets[index]:
            boxes[target].row = max(boxes[target].row, boxes[index].row + 1)
    # Let side branches sink to where they are used, so that they do not all crowd the top.
    for index in upwards:
        if targets[index]:
            boxes[index].row = min(boxes[target].row for target in targets[index]) - 1


def _connect(source: Cell, ends: Sequence[Cell], rows: Sequence[list[Cell]]) -> None:
    """Edges from one box share a trunk, which has a cell in each row that it passes."""
    trunk = source
    for end in sorted(ends, key=lambda cell: cell.row):
        while trunk.row < end.row - 1:
            bend = Cell(row=trunk.row + 1, above=[trunk])
            trunk.below.append(bend)
            rows[bend.row].append(bend)
            trunk = bend
        trunk.below.append(end)
        end.above.append(trunk)


def _order(rows: Sequence[list[Cell]]) -> None:
    def spread(row: list[Cell]) -> None:
        for position, cell in enumerate(row):
            cell.x = (position + 0.5) / len(row)

    for row in rows:
        spread(row)
    for sweep in range(2 * _ORDERING_SWEEPS):
        side = "above" if sweep % 2 else "below"
        for row in rows if sweep % 2 else reversed(rows):
            row.sort(key=lambda cell: fmean(other.x for other in getattr(cell, side) or [cell]))
            spread(row)


def _place(rows: Sequence[list[Cell]]) -> None:
    for sweep in range(_PLACING_SWEEPS):
        for row in rows if sweep % 2 else reversed(rows):
            neighbours = [(cell.above or cell.below) if sweep % 2 else (cell.below or cell.above) for cell in row]
            _pack(row, [median(c.x for c in near or [cell]) for cell, near in zip(row, neighbours, strict=True)])


def _pack(row: Sequence[Cell], wishes: Sequence[float]) -> None:
    """Put each cell as near its wish as order and widths allow, by merging neighbours that would overlap."""
    offsets = [0.0]
    for left, right in pairwise(row):
        offsets.append(offsets[-1] + (left.width + right.width) / 2 + COLUMN_GAP)
    blocks: list[tuple[float, int]] = []
    for wish, offset in zip(wishes, offsets, strict=False):
        total, count = wish - offset, 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            earlier_total, earlier_count = blocks.pop()
            total, count = total + earlier_total, count + earlier_count
        blocks.append((total, count))
    starts = (total / count for total, count in blocks for _ in range(count))
    for cell, start, offset in zip(row, starts, offsets, strict=False):
        cell.x = start + offset
