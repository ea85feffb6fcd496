"""Steps through the records of a file without reading the large ones."""

from collections.abc import Iterator
from itertools import islice

from onnxsmith._core.wire import DELIMITED, IrregularError, record_at, tag_of
from onnxsmith._files.source import Source
from onnxsmith_generated.messages import ModelProto

LARGE = 1 << 14
"""The size from which stepping over a record's content is quicker than parsing it. Its length takes three bytes."""
_LONGEST_HEADER = 20
_WINDOW = 1 << 17
_PEEK = 1 << 9


class Walker:
    """Lists the records of a file, and reads only the neighbourhood of their headers."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._window = b""
        self._base = 0

    def records(self, start: int, stop: int) -> Iterator[tuple[int, int, int, int]]:
        """Each record's tag, start, start of content and end.

        Small records with one tag come as a single run, with the content's start at 0.
        """
        while start < stop:
            window, base = self._window, self._base
            if start < base or min(start + _LONGEST_HEADER, stop) > base + len(window):
                # After a jump the next record is likely to be large too; reading on, more small ones are.
                adjacent = base <= start <= base + len(window) + LARGE // 2
                size = min(max(4 * len(window), _PEEK), _WINDOW) if adjacent else _PEEK
                window = self._window = self.source.read(start, min(size, self.source.size - start))
                base = self._base = start
            tag, content, end = record_at(window, start - base)
            if end + base > stop:
                raise IrregularError
            if end - content >= LARGE:
                content += base
            else:
                content = 0
                if tag < 128 and tag & 7 == DELIMITED and end < len(window) and window[end] == tag:
                    end = _end_of_run(window, end, min(len(window), stop - base), tag)
            yield tag, start, content, end + base
            start = end + base

    def read(self, start: int, stop: int) -> bytes:
        """A range of the file."""
        base = self._base
        if base <= start and stop <= base + len(self._window):
            return self._window[start - base : stop - base]
        return self.source.read(start, stop - start)


def has_graph(source: Source) -> bool:
    """Whether a file's outermost records are those of a binary model, which has only a few kinds of them."""
    try:
        tags = [record[0] for record in islice(Walker(source).records(0, source.size), 64)]
    except IrregularError:
        return False
    return tag_of(ModelProto.GRAPH_FIELD_NUMBER) in tags


def _end_of_run(data: bytes, position: int, stop: int, tag: int) -> int:
    """Where the records with `tag`, not large and complete before `stop`, give out."""
    last_header = stop - 3
    while position <= last_header and data[position] == tag:
        length = data[position + 1]
        if length < 128:
            end = position + 2 + length
        else:
            high = data[position + 2]
            if high > 127:
                break
            end = position + 3 + (length & 127 | high << 7)
        if end > stop:
            break
        position = end
    return position
