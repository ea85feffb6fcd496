"""`python tests/benchmarks/chart.py`: draw the README's chart from the figures in docs/speed.md."""

import math
from html import escape
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
MODELS = {"minilm": "#6366f1", "piper": "#10b981", "kokoro": "#f59e0b"}
# Each group of bars: its caption, its job, and what follows the model's name in the page's input column.
JOBS = (
    ("load", "load", ""),
    ("save", "save", ""),
    ("check_model, weights inline", "check_model", ""),
    ("check_model, data file", "check_model(path)", ", data file"),
    ("infer_shapes, weights inline", "infer_shapes", ""),
    ("infer_shapes, data file", "infer_shapes", ", data file"),
)
LEFT, LEVEL, DECADE, BAR, GAP, TOP = 170, 390, 200, 12, 12, 46


def ratios():
    """The ratio to onnx that the page gives for each job and input."""
    found = {}
    for line in (DOCS / "speed.md").read_text(encoding="utf-8").splitlines():
        cells = [cell.strip(" `") for cell in line.split("|")[1:-1]]
        if len(cells) == 6:
            found[cells[0], cells[1]] = cells[4]
    return found


def text(x, y, words, anchor="start"):
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def shapes(height):
    yield text(12, 20, "Speed over onnx's; left of 1x is slower (log scale)")
    for index, (model, colour) in enumerate(MODELS.items()):
        x = 440 + 80 * index
        yield f'<rect x="{x}" y="11" width="10" height="10" fill="{colour}"/>{text(x + 14, 20, model)}'
    for tick in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20):
        x = LEVEL + DECADE * math.log10(tick)
        yield f'<path d="M{x:.0f} {TOP - 8}V{height - 24}" stroke="#e2e8f0"/>'
        yield text(x, height - 8, f"{tick}x", "middle")
    measured = ratios()
    for row, (caption, job, suffix) in enumerate(JOBS):
        top = TOP + row * (len(MODELS) * BAR + GAP)
        yield text(LEFT - 10, top + 22, caption, "end")
        for index, (model, colour) in enumerate(MODELS.items()):
            ratio, y = measured[job, model + suffix], top + index * BAR
            length = DECADE * math.log10(float(ratio.removesuffix("x")))
            yield f'<path d="M{LEVEL} {y}h{length:.0f}v{BAR - 1}H{LEVEL}z" fill="{colour}"/>'
            yield text(LEVEL + max(length, 0) + 4, y + 10, ratio)


if __name__ == "__main__":
    height = TOP + len(JOBS) * (len(MODELS) * BAR + GAP) + 20
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="690" height="{height}" style="font: 11px sans-serif">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        *shapes(height),
        "</svg>",
    ]
    (DOCS / "images/speed.svg").write_text("\n".join(lines) + "\n", encoding="utf-8")
