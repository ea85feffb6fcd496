"""Writes pieces to an open file."""

from __future__ import annotations

import mmap
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from onnxsmith._files.encoding import Deferred, Piece, size_of
from onnxsmith._files.progress import Meter
from onnxsmith._files.source import BLOCK, Span

_STEP = 64 * BLOCK
_WORTH_KERNEL_COPY = 8 * BLOCK


def _reserve(path: str, start: int, length: int) -> None:
    """Allocate blocks ahead, which is much quicker than a write at a time."""
    # In append mode the C library does not imitate the call, slowly, where the file system lacks it.
    with suppress(AttributeError, OSError), open(path, "ab", buffering=0) as file:
        os.posix_fallocate(file.fileno(), start, length)


def _suits_kernel(span: Span, destination: int) -> bool:
    """A copy within the kernel pays only for a large range whose pages line up in both files."""
    return span.length >= _WORTH_KERNEL_COPY and (destination - span.offset) % mmap.PAGESIZE == 0


def _copy_in_kernel(span: Span, file: IO[bytes], meter: Meter) -> Span:
    """Copy as much of `span` as the system will, and return the rest. Writing that reports what went wrong."""
    file.flush()
    done = 0
    with span.source.opened() as source:
        while done < span.length:
            count = 0
            with suppress(AttributeError, OSError):
                size = min(_STEP, span.length - done)
                count = os.copy_file_range(source.fileno(), file.fileno(), size, span.offset + done)
            if not count:
                break
            done += count
            meter.advance(count)
    return Span(span.source, span.offset + done, span.length - done)


def write_pieces(file: IO[bytes], pieces: Sequence[Piece], meter: Meter, own_path: str | None = None) -> None:
    """Write `pieces`. With `own_path`, `file` is a new, plain file there, which allows a quicker way."""
    size = size_of(pieces) if own_path else 0
    position = reserved = 0
    for planned in pieces:
        piece = planned.read() if isinstance(planned, Deferred) else planned
        position += len(piece)
        if position > reserved and size >= BLOCK and own_path:
            # Only a step ahead, as the size of what is deferred is not sure yet.
            start, reserved = reserved, min(position + _STEP, size)
            _reserve(own_path, start, reserved - start)
        if own_path and isinstance(piece, Span) and _suits_kernel(piece, position - len(piece)):
            piece = _copy_in_kernel(piece, file, meter)
        # Blocks that are aligned in the new file are quicker to write.
        blocks = piece.blocks((len(piece) - position) % BLOCK) if isinstance(piece, Span) else (piece,)
        for block in filter(None, blocks):
            file.write(block)
            meter.advance(len(block))
        piece = block = b""  # Freed before the next is fetched.
        del blocks
