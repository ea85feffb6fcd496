"""Writes pieces to an open file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from onnxsmith._files.encoding import Deferred, Piece, size_of
from onnxsmith._files.external import Meter
from onnxsmith._files.source import BLOCK, Span

_STEP = 64 * BLOCK


def _reserve(path: str, start: int, length: int) -> None:
    """Allocate blocks ahead, which is much quicker than a write at a time."""
    # In append mode the C library does not imitate the call, slowly, where the file system lacks it.
    with suppress(AttributeError, OSError), open(path, "ab", buffering=0) as file:
        os.posix_fallocate(file.fileno(), start, length)


def _copy_in_kernel(span: Span, file: IO[bytes], meter: Meter) -> int:
    """Copy as much of `span` as the system will without handing it to us, and say how much that was."""
    done = 0
    file.flush()
    with span.source.opened() as source:
        while done < span.length:
            count = 0
            # A real fault, such as a full disk, comes again when the rest is written in the ordinary way.
            with suppress(AttributeError, OSError):
                wanted = min(_STEP, span.length - done)
                count = os.copy_file_range(source.fileno(), file.fileno(), wanted, span.offset + done)
            if not count:
                break
            done += count
            meter.advance(count)
    return done


def write_pieces(file: IO[bytes], pieces: Sequence[Piece], meter: Meter, own_path: str | None = None) -> None:
    """Write `pieces`. With `own_path`, `file` is a new, plain file there, which allows quicker ways."""
    size = size_of(pieces) if own_path else 0
    position = reserved = 0
    for planned in pieces:
        piece = planned.read() if isinstance(planned, Deferred) else planned
        position += len(piece)
        if position > reserved and size >= BLOCK and own_path:
            # Only a step ahead, as the size of what is deferred is not sure yet.
            start, reserved = reserved, min(position + _STEP, size)
            _reserve(own_path, start, reserved - start)
        if isinstance(piece, Span):
            done = _copy_in_kernel(piece, file, meter) if own_path and piece.length >= BLOCK // 16 else 0
            for block in Span(piece.source, piece.offset + done, piece.length - done).blocks():
                file.write(block)
                meter.advance(len(block))
        elif piece:
            file.write(piece)
            meter.advance(len(piece))
        del piece  # before the next is fetched
