"""Where commands write. A slip of the hand must not replace a model or its weights."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import IO

from onnxsmith._cli.terminal import UsageError, show
from onnxsmith._files.serializers import EXTENSIONS, registry

STANDARD_OUTPUT = "-"


def model_format(output: str, chosen: str | None) -> str | None:
    """The format to write a model in. A name's extension must be one that says it."""
    if output == STANDARD_OUTPUT:
        return chosen or "onnxtxt"
    extension = os.path.splitext(output)[1]
    if extension and not chosen and not registry.get_format_from_file_extension(extension):
        known = " ".join(sorted(set().union(*EXTENSIONS.values())))
        raise UsageError(f"{output}: no format has the extension {extension}. Pass --to, or use: {known}")
    return chosen


@contextmanager
def destination(output: str) -> Iterator[str | IO[bytes]]:
    """The path, or for `-` standard output. A terminal gets the text last, with control characters spelled out."""
    if output != STANDARD_OUTPUT:
        yield output
    elif not sys.stdout.isatty():
        yield sys.stdout.buffer
    else:
        yield (written := BytesIO())
        for line in written.getvalue().removesuffix(b"\n").split(b"\n"):
            show(line)
