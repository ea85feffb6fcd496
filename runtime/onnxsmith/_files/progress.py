"""Progress callbacks."""

from collections.abc import Callable

Progress = Callable[[int, int], object]
"""Is told the bytes done, and the bytes to do in all."""


class Meter:
    """Counts bytes for a progress callback."""

    def __init__(self, callback: Progress | None, total: int = 0) -> None:
        self._callback = callback
        self.done = 0
        self.total = total

    def advance(self, count: int) -> None:
        """Report `count` more bytes."""
        if self._callback:
            self.reach(self.done + count)

    def reach(self, done: int) -> None:
        """Report that `done` bytes are behind us."""
        self.done = done
        if self._callback:
            self._callback(done, self.total)
