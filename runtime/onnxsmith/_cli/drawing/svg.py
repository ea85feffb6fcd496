"""Write a laid-out picture as SVG."""

from __future__ import annotations

from html import escape

from onnxsmith._cli.drawing.layout import Cell, Layout, Point
from onnxsmith._cli.drawing.picture import Box, Picture
from onnxsmith._cli.terminal import columns

_MARGIN = 16
_LINE = 15
_CHARACTER = 6.7
_PADDING = {"value": 1}
_DEFAULT_PADDING = 6

_STYLE = """
text { font: 11px "DejaVu Sans Mono", Menlo, Consolas, monospace; text-anchor: middle; fill: #475569 }
.title { font-weight: bold; fill: #0f172a }
.node rect { fill: #eef2ff; stroke: #6366f1 }
.focus rect { fill: #fef3c7; stroke: #d97706; stroke-width: 2 }
.port rect { fill: #ecfdf5; stroke: #10b981 }
.cut rect { fill: #ffffff; stroke: #94a3b8; stroke-dasharray: 4 3 }
.value rect { fill: #ffffff }
.value .title { font-weight: normal; fill: #0f766e }
.edge { fill: none; stroke: #64748b }
"""


def size_of(box: Box) -> Point:
    padding = _PADDING.get(box.kind, _DEFAULT_PADDING)
    return max(map(columns, box.lines)) * _CHARACTER + 4 * padding, len(box.lines) * _LINE + 2 * padding


def render(picture: Picture, layout: Layout) -> str:
    width, height = round(layout.width + 2 * _MARGIN), round(layout.height + 2 * _MARGIN)
    placed = list(zip(picture.boxes, layout.boxes, strict=True))
    pointed_at = {cell for box, cell in placed if box.kind != "value"}
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f"<title>{escape(picture.title)}</title>",
        f"<style>{_STYLE}</style>",
        '<marker id="tip" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="6" markerHeight="6" orient="auto">'
        '<path d="M0 0L6 3L0 6z" fill="#64748b"/></marker>',
        f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
        f'<g transform="translate({_MARGIN} {_MARGIN})">',
        *(_link(start, end, layout, arrow=end in pointed_at) for start, end in layout.links),
        *(_box(box, cell) for box, cell in placed),
        "</g>",
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def _link(start: Cell, end: Cell, layout: Layout, *, arrow: bool) -> str:
    """Straight within a row, and curved between two, so that it crosses no box."""
    leaves, enters = start.y + layout.row_heights[start.row] / 2, end.y - layout.row_heights[end.row] / 2
    middle = (leaves + enters) / 2
    x_from, x_to = _towards(start, end.x), _towards(end, start.x)
    curve = f"C{x_from:.1f} {middle:.1f} {x_to:.1f} {leaves:.1f} {x_to:.1f} {enters - 6:.1f}"
    path = f"M{x_from:.1f} {start.y + start.height / 2:.1f}V{leaves:.1f}{curve}V{end.y - end.height / 2:.1f}"
    tip = ' marker-end="url(#tip)"' if arrow else ""
    return f'<path class="edge" d="{path}"{tip}/>'


def _towards(cell: Cell, x: float) -> float:
    """Where on a cell's side an edge attaches that comes from `x`."""
    reach = cell.width / 3
    return cell.x + max(-reach, min((x - cell.x) / 2, reach))


def _box(box: Box, cell: Cell) -> str:
    left, top = cell.x - cell.width / 2, cell.y - cell.height / 2
    baseline = cell.y - len(box.lines) * _LINE / 2 + 11
    corner = 12 if box.kind in ("port", "cut") else 4
    texts = "".join(
        f'<text class="{"detail" if row else "title"}" x="{cell.x:.1f}" y="{baseline + row * _LINE:.1f}">'
        f"{escape(line)}</text>"
        for row, line in enumerate(box.lines)
    )
    frame = f'<rect x="{left:.1f}" y="{top:.1f}" width="{cell.width:.1f}" height="{cell.height}" rx="{corner}"/>'
    return f'<g class="{box.kind}"><title>{escape(box.tooltip)}</title>{frame}{texts}</g>'
