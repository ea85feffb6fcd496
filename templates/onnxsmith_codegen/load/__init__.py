"""Read a schema folder into a `Spec`."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from onnxsmith_codegen.load.bodies import attach_bodies
from onnxsmith_codegen.load.document import Entry, read_document
from onnxsmith_codegen.load.dtypes import read_dtypes
from onnxsmith_codegen.load.operators import OperatorReader
from onnxsmith_codegen.load.protos import compile_protos, find_enum, find_message, read_protos
from onnxsmith_codegen.load.rules import RuleNames
from onnxsmith_codegen.load.typesets import TypeNames
from onnxsmith_codegen.model import DEFAULT_DOMAIN, Domain, Release, Spec


def load_spec(schema: Path) -> Spec:
    """Read and validate everything under `schema`. The first mistake raises `SpecError`."""
    protos = schema / "proto"
    descriptors = compile_protos(protos)
    tensor = find_message(descriptors, "TensorProto", protos)
    dtypes = read_dtypes(schema / "dtypes.yaml", tensor, find_enum(tensor, "DataType", protos))
    types = TypeNames(dtypes)
    typesets = types.read_sets(read_document(schema / "typesets.yaml"))

    kinds = find_enum(find_message(descriptors, "AttributeProto", protos), "AttributeType", protos)
    reader = OperatorReader(types, RuleNames(), [kind.name.lower() for kind in kinds.value if kind.number])
    versions = read_document(schema / "versions.yaml").record(
        ["default_opset", "unlisted_domains", "withdrawn", "releases"]
    )
    withdrawn = versions["withdrawn"].record(["before", "operators"])
    releases = tuple(_releases(versions["releases"]))
    unlisted = {entry.text() for entry in versions["unlisted_domains"].items()}
    released = dict(releases[-1].opsets)
    domains = tuple(_domains(schema / "ops", reader, released, unlisted))
    return Spec(
        protos=read_protos(descriptors, protos),
        dtypes=dtypes,
        typesets=typesets,
        releases=releases,
        default_opset=versions["default_opset"].integer(1, released[DEFAULT_DOMAIN]),
        withdrawn=tuple((name.text(), withdrawn["before"].integer(1)) for name in withdrawn["operators"].items()),
        domains=attach_bodies(schema / "functions", domains, dtypes),
    )


def yaml_files(folder: Path) -> list[Path]:
    """The operator files of a domain, without the hidden ones that editors leave."""
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))


def _releases(table: Entry) -> Iterator[Release]:
    if not table.mapping():
        raise table.error("there must be at least one release.")
    for name, entry in table.mapping().items():
        record = entry.record(["ir", "opsets"])
        opsets = {domain: opset.integer(minimum=1) for domain, opset in record["opsets"].mapping().items()}
        if DEFAULT_DOMAIN not in opsets:
            raise entry.error(f"the opset of {DEFAULT_DOMAIN} is missing.")
        yield Release(name, record["ir"].integer(minimum=1), tuple(opsets.items()))


def _domains(
    root: Path, reader: OperatorReader, released: Mapping[str, int], unlisted: Iterable[str]
) -> Iterator[Domain]:
    for name in sorted({*released, *(path.name for path in root.glob("[!.]*") if path.is_dir())}):
        operators = reader.read(name, map(read_document, yaml_files(root / name)))
        latest = max([released.get(name, 1), *(operator.versions[-1].since for operator in operators)])
        yield Domain(name, latest, name not in unlisted, operators)
