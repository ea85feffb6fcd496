"""What a sync did, and what it leaves to a person."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from onnxsmith_codegen.load import yaml_files
from onnxsmith_codegen.load.document import PLACEHOLDER, Entry, read_document, read_text


@dataclass(frozen=True)
class Report:
    written: list[str] = field(default_factory=list)
    to_write: list[str] = field(default_factory=list)
    to_check: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        sections = {
            "Written": self.written,
            f"To write in place of {PLACEHOLDER}, before you generate or sync again": self.to_write,
            "To do or check by hand": self.to_check,
        }
        blocks = ["\n  ".join([f"{title}:", *lines]) for title, lines in sections.items() if lines]
        return "\n\n".join(blocks) or "The schema is up to date."


def placeholders(schema: Path) -> Iterator[str]:
    """The place and path of everything in the operator files that is still to be written."""
    for folder in sorted((schema / "ops").glob("[!.]*")):
        for path in yaml_files(folder):
            if PLACEHOLDER in read_text(path):
                yield from _placeholders(read_document(path), ())


def _placeholders(entry: Entry, keys: tuple[str, ...]) -> Iterator[str]:
    if entry.value == PLACEHOLDER:
        yield f"{entry.place}: {'.'.join(keys)}"
    elif isinstance(entry.value, dict):
        for key, child in entry.value.items():
            yield from _placeholders(child, (*keys, key))
