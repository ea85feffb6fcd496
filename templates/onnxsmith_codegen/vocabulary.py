"""The names of the standard that a user's schema may refer to.

They are stored in the generated package, since an installed wheel has no `schema/`.
"""

import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from onnxsmith_codegen.errors import SourceLine
from onnxsmith_codegen.model import (
    Attribute,
    Domain,
    ElementType,
    Migrations,
    Operator,
    OperatorVersion,
    RuleNeeds,
    Spec,
    TypeSet,
)

FILE = "vocabulary.json"


@dataclass(frozen=True)
class Vocabulary:
    dtypes: tuple[ElementType, ...]
    typesets: tuple[TypeSet, ...]
    attribute_kinds: tuple[str, ...]
    migrations: Migrations
    rule_needs: RuleNeeds
    domains: tuple[Domain, ...]
    """Of their operators, only the names and the names of the attributes are known."""


def write_vocabulary(spec: Spec) -> str:
    """JSON with one entry a line, so that a change to the schema makes a small diff."""
    tables: dict[str, list[object]] = {
        "dtypes": [vars(dtype) for dtype in spec.dtypes],
        "typesets": [(typeset.name, typeset.members) for typeset in spec.typesets],
        "attribute_kinds": list(spec.attribute_kinds),
        "migrations": list(spec.migrations.items()),
        "rule_needs": list(spec.rule_needs.items()),
        "domains": [(domain.name, domain.latest, domain.listed) for domain in spec.domains],
        "operators": [
            (domain.name, operator.name, sorted({each.name for v in operator.versions for each in v.attributes}))
            for domain in spec.domains
            for operator in domain.operators
        ],
    }
    blocks = (f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for name, rows in tables.items())
    return "{\n" + ",\n".join(blocks) + "\n}\n"


def read_vocabulary(package: str) -> Vocabulary:
    """What `write_vocabulary` stored in an installed package."""
    tables = json.loads(files(package).joinpath(FILE).read_bytes())
    return Vocabulary(
        dtypes=tuple(ElementType(**row) for row in tables["dtypes"]),
        typesets=tuple(TypeSet(tuple(members), name) for name, members in tables["typesets"]),
        attribute_kinds=tuple(tables["attribute_kinds"]),
        migrations=dict(tables["migrations"]),
        rule_needs=dict(tables["rule_needs"]),
        domains=tuple(
            Domain(name, latest, listed, tuple(_outline(*row) for row in tables["operators"] if row[0] == name))
            for name, latest, listed in tables["domains"]
        ),
    )


def _outline(domain: str, name: str, attribute_names: list[str]) -> Operator:
    attributes = tuple(Attribute(attribute, "", "", False, None, ()) for attribute in attribute_names)
    place = SourceLine(Path(FILE), 1)
    version = OperatorVersion(name, domain, 1, "", "", (), (), attributes, (), None, "unknown", False, False, place)
    return Operator(name, "", (version,))
