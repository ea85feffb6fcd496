"""Print the benchmark table as Markdown: `nox -s bench -- [AREA ...] [-k TEXT]`.

`nox -s bench -- headline` prints only the rows of docs/speed.md.
"""

import argparse
import importlib
import subprocess
import sys
from pathlib import Path

from harness import measure
from headline import HEADLINE

HERE = Path(__file__).parent
COLUMNS = ("job", "input", "onnxsmith", "peer", "peer's time", "ratio", "target", "peak MiB, ours / peer's")
HEADLINE_COLUMNS = ("job", "input", "onnxsmith", "onnx", "ratio", "peak MiB, ours / onnx's")


def duration(seconds):
    unit, scale = next(pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)) if seconds >= pair[1])
    return f"{seconds / scale:.{0 if seconds / scale >= 99.5 else 1 if seconds / scale >= 9.95 else 2}f} {unit}"


def row(job):
    results = measure(job)
    peaks = [result.peak_bytes or 0 for result in results]
    memory = " / ".join(f"{peak / 2**20:.0f}" for peak in peaks) if max(peaks) >= 2**20 else ""
    comparison = ["", "", "", ""]
    if job.theirs:
        ratio = results[1].seconds / results[0].seconds
        target = f"{job.target:g}x{' **missed**' if ratio < job.target else ''}" if job.target else ""
        comparison = [job.peer, duration(results[1].seconds), f"{ratio:.{2 if ratio < 10 else 0}f}x", target]
    return [job.name, job.input, duration(results[0].seconds), *comparison, memory]


def print_header(columns):
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)


def print_rows(rows):
    for cells in rows:
        print(f"| {' | '.join(cells)} |", flush=True)


def headline_rows(area, text):
    """Stops at the last row that is wanted, so that later inputs are never prepared."""
    jobs = importlib.import_module(f"bench_{area}").jobs()
    for name, label in HEADLINE[area]:
        if text in f"{name} {label}":
            job = next((job for job in jobs if (job.name.replace("`", ""), job.input) == (name, label)), None)
            if job is None:
                raise LookupError(f"bench_{area} has no job {name!r} on {label!r} at that place in its order")
            _, _, ours, _, theirs, ratio, _, memory = row(job)
            yield [name, label, ours, theirs, ratio, memory]


def print_area(area, text):
    """An area's module has `jobs()`, or a table of its own as `COLUMNS` and `rows()`."""
    module = importlib.import_module(f"bench_{area}")
    if hasattr(module, "rows"):
        columns, rows = module.COLUMNS, () if text else module.rows()
    else:
        columns, rows = COLUMNS, (row(job) for job in module.jobs() if text in f"{job.name} {job.input}")
    print(f"\n### {area}\n")
    print_header(columns)
    print_rows(rows)


def main():
    known = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "areas", nargs="*", metavar="AREA", help=f"any of {', '.join(known)}; all by default. Or headline"
    )
    parser.add_argument("-k", default="", metavar="TEXT", help="only jobs whose name and input contain this")
    parser.add_argument("--headline-of", choices=HEADLINE, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    sys.path.append(str(HERE.parent))
    # A process for each area, so that one's heap does not slow the next.
    again = [sys.executable, __file__, "-k", arguments.k]
    if arguments.headline_of:
        print_rows(headline_rows(arguments.headline_of, arguments.k))
    elif arguments.areas == ["headline"]:
        print_header(HEADLINE_COLUMNS)
        for area in HEADLINE:
            subprocess.run([*again, "--headline-of", area], check=True)
    elif len(arguments.areas) == 1:
        print_area(arguments.areas[0], arguments.k)
    else:
        for area in arguments.areas or known:
            subprocess.run([*again, area], check=True)


if __name__ == "__main__":
    main()
