"""Read the tables of releases and of the file format's features."""

from collections.abc import Collection, Iterator

from onnxsmith_codegen.load.document import Entry
from onnxsmith_codegen.model import DEFAULT_DOMAIN, Release, domain_in_models


def read_releases(table: Entry, newest_ir: int | None) -> Iterator[Release]:
    """The rows, each of which must have all that the one above it has."""
    if not table.mapping():
        raise table.error("there must be at least one release.")
    ir_version, opsets = 1, {DEFAULT_DOMAIN: 1}
    for name, entry in table.mapping().items():
        record = entry.record(["ir", "opsets"])
        given = record["opsets"].mapping()
        if missing := [domain for domain in opsets if domain not in given]:
            raise entry.error(f"the opset of {missing[0]} is missing.")
        # Domains keep their order, because `helper.VERSION_TABLE` lists their opsets without names.
        opsets = {domain: given[domain].integer(opsets.get(domain, 1)) for domain in (*opsets, *given)}
        ir_version = record["ir"].integer(ir_version)
        if newest_ir is not None and ir_version > newest_ir:
            raise record["ir"].error(f"IR_VERSION is still {newest_ir} in the .proto files. Raise it there first.")
        yield Release(name, ir_version, tuple(opsets.items()))


def read_previews(table: Entry, released: Collection[str]) -> dict[str, list[str]]:
    """For each released domain, its previews."""
    previews: dict[str, list[str]] = {}
    for name, entry in table.mapping().items():
        previews.setdefault(domain_in_models(entry.choice("released domain", released)), []).append(name)
    return previews


def read_features(table: Entry) -> Iterator[tuple[str, int]]:
    """The features of the file format, whose names become constants."""
    for name, entry in table.mapping().items():
        if not name.isidentifier():
            raise entry.error(f"{name!r} is no valid name: use letters, digits and underscores.")
        yield name, entry.integer(1)
