"""Writes pieces to an open file."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import IO

from onnxsmith._files.encoding import Piece
from onnxsmith._files.external import Meter
from onnxsmith._files.source import BLOCK, Span

_STEP = 64 * BLOCK


def _copy_in_kernel(span: Span, file: IO[bytes], meter: Meter) -> int:
    """Copy as much of `span` as the system will without handing it to us, and say how much that was."""
    done = 0
    file.flush()
    # A real fault, such as a full disk, comes again when the rest is written in the ordinary way.
    with span.source.opened() as source:
        while done < span.length:
            count = 0
            with suppress(AttributeError, OSError):
                wanted = min(_STEP, span.length - done)
                count = os.copy_file_range(source.fileno(), file.fileno(), wanted, span.offset + done)
            if not count:
                break
            done += count
            meter.advance(count)
    return done


def write_pieces(file: IO[bytes], pieces: Iterable[Piece], meter: Meter, *, direct: bool) -> None:
    """Write `pieces`. `direct` says that `file` does nothing but pass bytes to its descriptor."""
    for piece in pieces:
        if isinstance(piece, Span):
            done = _copy_in_kernel(piece, file, meter) if direct and piece.length >= BLOCK // 16 else 0
            for block in Span(piece.source, piece.offset + done, piece.length - done).blocks():
                file.write(block)
                meter.advance(len(block))
        elif piece:
            file.write(piece if isinstance(piece, bytes) else piece.read())
            meter.advance(len(piece))
