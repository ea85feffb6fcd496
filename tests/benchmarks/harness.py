"""Time one job on onnxsmith and on a peer, in turns, in one run."""

import ctypes
import gc
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SHORTEST_SAMPLE = 0.005
SECONDS_A_JOB = 1.0
FEWEST_ROUNDS, MOST_ROUNDS = 3, 15


@dataclass(frozen=True)
class Job:
    """One row of the table. Prepare inputs in `jobs()`; only the two callables are timed."""

    name: str
    """The call, such as "load"."""
    input: str
    """What it is called on, such as "minilm"."""
    ours: Callable[[], object]
    theirs: Callable[[], object] | None = None
    """None where no peer does the job."""
    target: float | None = None
    """The ratio to reach: their time over ours."""
    peer: str = "onnx"
    reset: Callable[[], object] | None = None
    """Called, untimed, before each call of either side: to delete an output or restore an input."""


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int | None


def new_process(*arguments):
    """A callable that runs `python ARGUMENTS` to its end. Bytecode is cached, as it is for installed packages."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)


def _release_memory():
    """Give freed memory back to the system, so that no call inherits warm pages from the one before it."""
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
    if trim:
        trim(0)


def _sample(call, reset, repeats):
    """Seconds for one call. Freeing its result is not counted."""
    if reset:
        reset()
    _release_memory()
    start = time.perf_counter()
    for _ in range(repeats):
        result = call()
    seconds = time.perf_counter() - start
    del result
    if seconds > SECONDS_A_JOB:
        gc.collect()  # or the other side would pay for this much garbage
    return seconds / repeats


def _status_bytes(key):
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(key))
    return int(line.split()[1]) * 1024


def _peak_bytes(call, reset):
    """How far one call raises resident memory, mapped pages included. Measured on Linux only."""
    if sys.platform != "linux":
        return None
    if reset:
        reset()
    gc.collect()
    _release_memory()
    Path("/proc/self/clear_refs").write_text("5")
    before = _status_bytes("VmRSS")
    call()
    return max(_status_bytes("VmHWM") - before, 0)


def measure(job):
    """The median time and the peak memory of our side, then of theirs if there is one."""
    sides = [call for call in (job.ours, job.theirs) if call]
    gc.collect()
    warm_up = [_sample(call, job.reset, 1) for call in sides]
    if max(warm_up) < SECONDS_A_JOB:
        warm_up = [_sample(call, job.reset, 1) for call in sides]
    repeats = [1 if job.reset else max(int(SHORTEST_SAMPLE / seconds), 1) for seconds in warm_up]
    rounds = min(max(int(SECONDS_A_JOB / sum(warm_up)), FEWEST_ROUNDS), MOST_ROUNDS)
    samples = [[_sample(call, job.reset, n) for call, n in zip(sides, repeats, strict=True)] for _ in range(rounds)]
    medians = map(statistics.median, zip(*samples, strict=True))
    return [Measurement(seconds, _peak_bytes(call, job.reset)) for seconds, call in zip(medians, sides, strict=True)]


def measure_briefly(call, reset):
    """The peak memory of a first call, and the best time of the next few: only one, if it is slow."""
    peak, samples = _peak_bytes(call, reset), []
    while len(samples) < FEWEST_ROUNDS and sum(samples) < SECONDS_A_JOB / 4:
        samples.append(_sample(call, reset, 1))
    return Measurement(min(samples), peak)
