"""Read a schema folder into a `Spec`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from onnxsmith_codegen.errors import SpecError, unknown
from onnxsmith_codegen.load.bodies import attach_bodies
from onnxsmith_codegen.load.departures import read_departures
from onnxsmith_codegen.load.document import Entry, read_document
from onnxsmith_codegen.load.dtypes import read_block_formats, read_dtypes
from onnxsmith_codegen.load.migrations import read_migrations
from onnxsmith_codegen.load.operators import OperatorReader
from onnxsmith_codegen.load.protos import compile_protos, find_constant, find_enum, find_message, read_protos
from onnxsmith_codegen.load.rules import RuleNames, read_needs
from onnxsmith_codegen.load.steps import require_steps
from onnxsmith_codegen.load.typesets import TypeNames
from onnxsmith_codegen.load.versions import read_features, read_previews, read_releases
from onnxsmith_codegen.model import DEFAULT_DOMAIN, Domain, Spec


def load_spec(schema: Path, *, facts_only: bool = False) -> Spec:
    """Read and validate everything under `schema`. The first mistake raises `SpecError`.

    `facts_only` is for a schema between two releases: it gets no bodies or steps, and its `.proto` files may lag.
    """
    protos = schema / "proto"
    descriptors = compile_protos(protos)
    tensor = find_message(descriptors, "TensorProto", protos)
    dtypes = read_dtypes(schema / "dtypes.yaml", tensor, find_enum(tensor, "DataType", protos))
    types = TypeNames(dtypes)
    typesets = types.read_sets(read_document(schema / "typesets.yaml"))

    kinds = find_enum(find_message(descriptors, "AttributeProto", protos), "AttributeType", protos)
    needs = read_needs(read_document(schema / "rules.yaml"))
    reader = OperatorReader(
        types,
        RuleNames(needs),
        [kind.name.lower() for kind in kinds.value if kind.number],
        standard=True,
        reads_steps=not facts_only,
    )
    versions = read_document(schema / "versions.yaml").record(
        ["default_opset", "unlisted_domains", "previews", "withdrawn", "ir_features", "releases"]
    )
    withdrawn = versions["withdrawn"].record(["before", "operators"])
    newest_ir = None if facts_only else find_constant(descriptors, "IR_VERSION", protos)
    releases = tuple(read_releases(versions["releases"], newest_ir))
    released = dict(releases[-1].opsets)
    domains = tuple(_domains(schema / "ops", reader, released, versions["unlisted_domains"]))
    default = next(domain for domain in domains if domain.name == DEFAULT_DOMAIN)
    if not facts_only:
        require_steps(domains)
    extensions = yaml_files(schema / "extensions")
    enumerations = read_document(schema / "enumerations.yaml").mapping()
    return Spec(
        protos=read_protos(descriptors, protos),
        dtypes=dtypes,
        block_formats=read_block_formats(schema / "block_formats.yaml"),
        enumerations={name: tuple(word.text() for word in words.items()) for name, words in enumerations.items()},
        typesets=typesets,
        releases=releases,
        previews=read_previews(versions["previews"], released),
        default_opset=versions["default_opset"].integer(1, released[DEFAULT_DOMAIN]),
        withdrawn=tuple((name.text(), withdrawn["before"].integer(1)) for name in withdrawn["operators"].items()),
        ir_features=tuple(read_features(versions["ir_features"])),
        rules=reader.rules.rules,
        rule_needs=needs,
        extensions=replace(default, operators=reader.read(DEFAULT_DOMAIN, map(read_document, extensions))),
        departures=tuple(read_departures(schema / "departures.yaml", domains)),
        migrations=read_migrations(read_document(schema / "migrations.yaml")),
        domains=domains if facts_only else attach_bodies(schema / "functions", domains, dtypes),
    )


def yaml_files(folder: Path) -> list[Path]:
    """The operator files of a domain, without the hidden ones that editors leave."""
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))


def _domains(root: Path, reader: OperatorReader, released: Mapping[str, int], hidden: Entry) -> Iterator[Domain]:
    for stray in (*yaml_files(root), *(path for folder in root.glob("[!.]*/[!.]*/") for path in yaml_files(folder))):
        raise SpecError(
            stray, f"operator files stand directly in the folder of their domain, as {DEFAULT_DOMAIN}'s do."
        )
    names = sorted({*released, *(path.name for path in root.glob("[!.]*") if path.is_dir())})
    unlisted = {entry.text() for entry in hidden.items()}
    for entry in hidden.items():
        # A domain may be named before it has a folder, but not one that is nearly another's.
        if entry.text() not in names and get_close_matches(entry.text(), names, cutoff=0.9):
            raise unknown(entry.place, "domain", entry.text(), names)
    for name in names:
        operators = reader.read(name, map(read_document, yaml_files(root / name)))
        latest = max([released.get(name, 1), *(operator.versions[-1].since for operator in operators)])
        yield Domain(name, latest, name not in unlisted, operators)
