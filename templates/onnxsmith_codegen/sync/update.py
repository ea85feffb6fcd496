"""The steps of a sync. Each leaves its file valid, so an interrupted one can be run again."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from onnxsmith_codegen.load import load_spec
from onnxsmith_codegen.load.document import read_document
from onnxsmith_codegen.model import Spec
from onnxsmith_codegen.sync import upstream
from onnxsmith_codegen.sync.facts import Described
from onnxsmith_codegen.sync.operators import OperatorUpdater, is_current
from onnxsmith_codegen.sync.protos import missing_declarations
from onnxsmith_codegen.sync.report import Report, placeholders
from onnxsmith_codegen.sync.type_names import TypeSpeller
from onnxsmith_codegen.sync.yaml_edit import Tree, read_tree, write_tree

NEW_OPERATORS = "unsorted.yaml"


def sync(schema: Path) -> Report:
    """Write the new facts into the folder `schema`. One that is still incomplete is only reported on."""
    report = Report(to_write=list(placeholders(schema)))
    if report.to_write:
        return report
    _add_dtypes(schema / "dtypes.yaml", report)
    spec = load_spec(schema, facts_only=True)
    _add_releases(schema / "versions.yaml", spec, report)

    described = upstream.onnx_operators()
    if find_spec("onnxruntime"):
        described += upstream.onnxruntime_operators()
    else:
        report.to_check.append("onnxruntime is not installed, so its operators were not compared.")
    update_operators(schema, spec, described, report)

    ours = [FileDescriptorProto.FromString(proto.descriptor) for proto in spec.protos]
    for line in missing_declarations(ours, upstream.proto_files()):
        report.to_check.append(f"{schema / 'proto'}: declare, with a comment, in {line}")
    if report.written:
        report.to_write.extend(placeholders(schema))
    return report


def _add_dtypes(path: Path, report: Report) -> None:
    rows = read_tree(path)
    new = {text: upstream.dtype_row(text, code) for text, code in upstream.dtype_codes().items() if text not in rows}
    if new:
        write_tree(path, rows | new)
        report.written.extend(f"element type {text}: new" for text in new)
        report.to_check.append(f"{path}: the `ir` of {', '.join(new)} is that of its first use by an operator.")


def _add_releases(path: Path, spec: Spec, report: Report) -> None:
    ours, theirs = {release.name for release in spec.releases}, upstream.releases()
    if new := [name for name in theirs if name not in ours]:
        versions = read_tree(path)
        write_tree(path, versions | {"releases": theirs | versions["releases"]})
        report.written.extend(f"release {name}: new" for name in new)
        report.to_check.append(f"{path}: raise `default_opset` once onnxruntime loads a newer opset.")


def update_operators(schema: Path, spec: Spec, described: Iterable[Described], report: Report) -> None:
    """Write the versions in `described` that `spec`, which was read from `schema`, lacks or has less of."""
    histories: dict[tuple[str, str], list[Described]] = defaultdict(list)
    for version in sorted(described, key=lambda version: (version.domain, version.name, version.since)):
        histories[version.domain, version.name].append(version)
    operators = {(domain.name, operator.name): operator for domain in spec.domains for operator in domain.operators}
    read = cache(read_document)

    updater = OperatorUpdater(TypeSpeller(spec.typesets), report)
    edits: dict[Path, Tree] = defaultdict(dict)
    for (domain, name), history in histories.items():
        operator = operators.get((domain, name))
        if operator and is_current(operator, history):
            continue
        path = operator.versions[0].place.path if operator else schema / "ops" / domain / NEW_OPERATORS
        if entry := updater.entry((operator, read(path).mapping()[name]) if operator else None, history):
            edits[path][name] = entry
    for path, entries in edits.items():
        write_tree(path, (read_tree(path) if path.exists() else {}) | entries)
        if path.name == NEW_OPERATORS:
            report.to_check.append(f"{path}: move each operator to the file of its subject.")

    compared = {domain for domain, _ in histories}
    for (domain, name), operator in operators.items():
        known = {version.since for version in histories.get((domain, name), ())}
        for ours in operator.versions:
            if domain in compared and ours.since not in known:
                report.to_check.append(f"{domain} {name}-{ours.since}: left alone, though upstream lacks it.")
