"""Read the table of what the checker only warns of."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from onnxsmith_codegen.load.document import items_in, read_document
from onnxsmith_codegen.model import Departure, Domain


def read_departures(path: Path, domains: Sequence[Domain]) -> Iterator[Departure]:
    """The entries, whose operators and attributes must exist."""
    table = read_document(path).record(["corrupt_data", "departures"])
    corrupt = tuple(code.text() for code in table["corrupt_data"].items())
    known: dict[str, set[str]] = {}
    for domain in domains:
        for operator in domain.operators:
            names = (attribute.name for version in operator.versions for attribute in version.attributes)
            known.setdefault(operator.name, set()).update(names)
    for entry in table["departures"].items():
        record = entry.record([], ["codes", "operators", "attributes", "when", "passes_full_check"])
        if "codes" not in record and "when" not in record:
            raise entry.error("a departure needs `codes` or `when`.")
        operators = tuple(name.choice("operator", known) for name in items_in(record, "operators"))
        attributes = {name for operator in operators for name in known[operator]}
        yield Departure(
            codes=tuple(code.text() for code in items_in(record, "codes")),
            excluded_codes=() if "codes" in record else corrupt,
            operators=operators,
            attributes=tuple(name.choice("attribute", attributes) for name in items_in(record, "attributes")),
            when=record["when"].text() if "when" in record else "",
            passes_full_check="passes_full_check" not in record or record["passes_full_check"].flag(),
        )
