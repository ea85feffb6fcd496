"""Read a user's own domains, from one file or from a folder."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from onnxsmith_codegen.errors import SpecError, unknown
from onnxsmith_codegen.load import yaml_files
from onnxsmith_codegen.load.bodies import attach_bodies
from onnxsmith_codegen.load.document import Entry, read_document
from onnxsmith_codegen.load.operators import OperatorReader
from onnxsmith_codegen.load.rules import RuleNames
from onnxsmith_codegen.load.typesets import TypeNames
from onnxsmith_codegen.model import Domain
from onnxsmith_codegen.vocabulary import Vocabulary

_SETTINGS = ("domain", "typesets")


def load_user_spec(spec: Path, standard: Vocabulary) -> tuple[Domain, ...]:
    """Read and validate all that `spec` holds. The first mistake raises `SpecError`."""
    types = TypeNames(standard.dtypes, standard.typesets)
    documents: dict[str, list[Entry]] = {}
    for path, implied in _files(spec):
        document = read_document(path)
        if path.stem == "typesets" and path != spec:
            types.read_sets(document)
            continue
        entries = dict(document.mapping())
        _refuse_misspelt_settings(entries)
        if "typesets" in entries:
            types.read_sets(entries.pop("typesets"))
        domain = entries.pop("domain", Entry(implied, document.place))
        if entries:
            documents.setdefault(_domain_name(domain, standard), []).append(Entry(entries, document.place))
    if not documents:
        raise SpecError(spec, "there are no operators here.")

    rules = RuleNames(standard.rule_needs, standard.migrations)
    reader = OperatorReader(types, rules, standard.attribute_kinds, standard.migrations)
    domains = []
    for name in sorted(documents):
        operators = reader.read(name, documents[name])
        domains.append(Domain(name, max(operator.versions[-1].since for operator in operators), True, operators))
    for stray in spec.glob("[!.]*.onnxtxt"):
        raise SpecError(stray, f"function bodies go in the folder functions/{domains[0].name}.")
    return attach_bodies(spec / "functions", domains, standard.dtypes, standard.domains)


def _refuse_misspelt_settings(entries: Mapping[str, Entry]) -> None:
    """Any other key names an operator, so a slip would be reported as a mistake inside one."""
    for key, entry in entries.items():
        if key in _SETTINGS or (isinstance(entry.value, dict) and "since" in entry.value):
            continue
        if isinstance(entry.value, str) or get_close_matches(key.lower(), _SETTINGS):
            raise unknown(entry.place, "key", key, _SETTINGS)


def _files(spec: Path) -> Iterator[tuple[Path, str | None]]:
    """Each YAML file, type sets first, with the domain that its place implies."""
    in_folder = spec.is_dir()
    loose = [*yaml_files(spec), *yaml_files(spec / "ops")] if in_folder else [spec]
    for path in sorted(loose, key=lambda path: path.stem != "typesets"):
        # Any file has a name, so only one with a dot is taken for a domain's.
        yield path, next((name for name in (path.stem, path.resolve().parent.name) if "." in name.strip(".")), None)
    for folder in sorted((spec / "ops").glob("[!.]*/")) if in_folder else ():
        yield from ((path, folder.name) for path in yaml_files(folder))


def _domain_name(entry: Entry, standard: Vocabulary) -> str:
    if entry.value is None:
        raise entry.error("say which domain these operators are in, with a line such as `domain: com.example`.")
    name = entry.finished()
    if any(domain.name == name and domain.listed for domain in standard.domains):
        raise entry.error(f"{name} is a domain of the standard. Choose a name of your own, such as com.example.")
    return name
