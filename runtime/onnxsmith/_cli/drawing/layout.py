"""Lay an acyclic graph out in rows: assign rows, order each to cut crossings, then straighten the edges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, pairwise

from onnxsmith._core.errors import LimitError
from onnxsmith._core.limits import MAX_DRAWN_CELLS

ROW_GAP = 18
COLUMN_GAP = 18

_ORDERING_SWEEPS = 4
_PLACING_SWEEPS = 6

Point = tuple[float, float]


@dataclass(eq=False, slots=True)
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


def require_drawable(cells: int) -> None:
    """Refuse a drawing that has at least so many boxes and bends, if they are too many."""
    if cells > MAX_DRAWN_CELLS:
        raise LimitError(f"the drawing would pass the limit of {MAX_DRAWN_CELLS:,} boxes and bends. Use --around.")


def arrange(sizes: Sequence[Point], edges: Sequence[tuple[int, int]]) -> Layout:
    boxes = [Cell(width, height) for width, height in sizes]
    targets: defaultdict[int, list[int]] = defaultdict(list)
    for source, target in edges:
        targets[source].append(target)
    _assign_rows(boxes, targets)
    spans = (max(boxes[end].row for end in ends) - boxes[start].row - 1 for start, ends in targets.items() if ends)
    require_drawable(len(boxes) + sum(spans))
    rows: list[list[Cell]] = [[] for _ in range(max((box.row + 1 for box in boxes), default=0))]
    for index, box in enumerate(boxes):
        rows[box.row].append(box)
        _connect(box, [boxes[target] for target in targets[index]], rows)
    _order(rows)
    _place(rows)
    cells = [cell for row in rows for cell in row]
    _close_gaps(cells)

    heights, top = [max((cell.height for cell in row), default=0) for row in rows], 0.0
    for row, height in zip(rows, heights, strict=True):
        for cell in row:
            cell.y = top + height / 2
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
    crowded = [row for row in rows if len(row) > 1]
    for _ in range(_ORDERING_SWEEPS):
        for row in reversed(crowded):
            row.sort(key=lambda cell: _mean(cell.below or [cell]))
            spread(row)
        for row in crowded:
            row.sort(key=lambda cell: _mean(cell.above or [cell]))
            spread(row)


def _mean(cells: Sequence[Cell]) -> float:
    return cells[0].x if len(cells) == 1 else sum([cell.x for cell in cells]) / len(cells)


def _median(cells: Sequence[Cell]) -> float:
    if len(cells) == 1:
        return cells[0].x
    places = sorted([cell.x for cell in cells])
    middle = len(places) // 2
    return (places[middle] + places[~middle]) / 2


def _place(rows: Sequence[list[Cell]]) -> None:
    spaced = [(row, _offsets(row)) for row in rows]
    for _ in range(_PLACING_SWEEPS):
        for row, offsets in reversed(spaced):
            _pack(row, offsets, [_median(cell.below or cell.above or [cell]) for cell in row])
        for row, offsets in spaced:
            _pack(row, offsets, [_median(cell.above or cell.below or [cell]) for cell in row])


def _offsets(row: Sequence[Cell]) -> list[float]:
    """How far each cell is from the first, when they are as close as they may be."""
    return list(accumulate(((left.width + right.width) / 2 + COLUMN_GAP for left, right in pairwise(row)), initial=0.0))


def _pack(row: Sequence[Cell], offsets: Sequence[float], wishes: Sequence[float]) -> None:
    """Put each cell as near its wish as order and widths allow, by merging neighbours that would overlap."""
    blocks: list[tuple[float, int]] = []
    for index, wish in enumerate(wishes):
        total, count = wish - offsets[index], 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            earlier_total, earlier_count = blocks.pop()
            total, count = total + earlier_total, count + earlier_count
        blocks.append((total, count))
    end = 0
    for total, count in blocks:
        for index in range(end, end := end + count):
            row[index].x = total / count + offsets[index]


def _close_gaps(cells: Sequence[Cell]) -> None:
    """Start at 0, and remove strips that are empty from top to bottom: unconnected parts drift apart."""
    shift, covered = 0.0, 0.0
    for position, cell in enumerate(sorted(cells, key=lambda cell: cell.x - cell.width / 2)):
        left = cell.x - cell.width / 2
        shift = max(shift, left - covered - COLUMN_GAP) if position else left
        cell.x -= shift
        covered = max(covered, cell.x + cell.width / 2)
