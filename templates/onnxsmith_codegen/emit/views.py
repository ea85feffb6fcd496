"""Emit the subpackage `views`: for each distinct signature of an operator, a class that reads a node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from onnxsmith_codegen.emit.rendering import Files, render
from onnxsmith_codegen.emit.source import Code, Group, call, identifiers
from onnxsmith_codegen.model import Attribute, Domain, Operator, OperatorVersion, Parameter

_ANNOTATIONS = {
    "int": "int",
    "float": "float",
    "string": "str",
    "tensor": "_base.TensorProto",
    "sparse_tensor": "_base.SparseTensorProto",
    "graph": "_base.GraphProto",
    "type_proto": "_base.TypeProto",
}
_READERS = {"single": "_base.Single", "optional": "_base.Optional", "variadic": "_base.Variadic"}
# A member of one of these names would hide what the class body still needs.
_RESERVED = ("node", "int", "float", "str", "tuple")


@dataclass(frozen=True)
class Member:
    """An input, output or attribute."""

    name: str
    reader: Group
    doc: str


@dataclass(frozen=True)
class View:
    """One class."""

    name: str
    doc: str
    members: tuple[Member, ...]


@dataclass(frozen=True)
class Family:
    """The classes of one operator, and the call that lists them by version."""

    name: str
    views: tuple[View, ...]
    listing: Group


def emit_views(domains: Sequence[Domain]) -> Files:
    files = {"views/__init__.py": render("package.py", doc="Typed, read-only views of nodes, by domain.")}
    folders = identifiers((domain.name for domain in domains), ["base"])
    for domain in domains:
        folder = f"views/{folders[domain.name]}"
        homes: dict[str, str] = {}
        names = identifiers((operator.name for operator in domain.operators), _RESERVED)
        taken = set(names.values())
        for subject, module in identifiers(domain.by_subject).items():
            families = [_family(operator, names[operator.name], taken) for operator in domain.by_subject[subject]]
            doc = f"Views of {domain.name}: {subject.replace('_', ' ')}."
            files[f"{folder}/_{module}.py"] = render("views.py", doc=doc, families=families)
            for family in families:
                homes |= dict.fromkeys([family.name, *(view.name for view in family.views)], f"_{module}")
        doc = f"The views of {domain.name}. Each is imported when first asked for."
        files[f"{folder}/__init__.py"] = render("lazy_index.py", doc=doc, homes=homes)
    return files


def _family(operator: Operator, name: str, taken: set[str]) -> Family:
    views: dict[str, View] = {}
    by_version = {}
    for version in operator.versions:
        members = tuple(_members(version))
        signature = repr(sorted((member.name, repr(member.reader)) for member in members))
        if signature in views:
            class_name = views[signature].name
        else:
            (class_name,) = identifiers([f"{name}_{version.since}"], taken).values()
            taken.add(class_name)
        views[signature] = View(class_name, version.doc, members)
        by_version[version.since] = Code(class_name)
    listing = call("_base.Views", operator.versions[0].domain, operator.name, by_version)
    return Family(name, tuple(views.values()), listing)


def _members(version: OperatorVersion) -> Iterator[Member]:
    """Where names clash, attributes keep theirs before inputs do, as in the builders, and inputs before outputs."""
    attributes = identifiers((attribute.name for attribute in version.attributes), _RESERVED)
    taken = [*_RESERVED, *attributes.values()]
    for side, parameters in ("input", version.inputs), ("output", version.outputs):
        names = identifiers((parameter.name for parameter in parameters), taken)
        taken += names.values()
        for position, parameter in enumerate(parameters):
            yield _parameter(names[parameter.name], parameter, side, position)
    for attribute in version.attributes:
        yield _attribute(attributes[attribute.name], attribute)


def _parameter(name: str, parameter: Parameter, side: str, position: int) -> Member:
    return Member(name, call(_READERS[parameter.option], side, position), parameter.doc)


def _attribute(name: str, attribute: Attribute) -> Member:
    kind = attribute.kind.removesuffix("s")
    annotation = _ANNOTATIONS[kind] if kind == attribute.kind else f"tuple[{_ANNOTATIONS[kind]}, ...]"
    if attribute.required:
        reader = call(f"_base.Attribute[{annotation}]", attribute.name, attribute.kind)
    else:
        annotation += " | None" * (attribute.default is None)
        reader = call(f"_base.Attribute[{annotation}]", attribute.name, attribute.kind, attribute.default)
    return Member(name, reader, attribute.doc)
