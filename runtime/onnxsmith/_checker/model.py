"""Checks a whole model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from onnxsmith._checker.extras import check_devices, check_training
from onnxsmith._checker.fields import check_text
from onnxsmith._checker.functions import check_function
from onnxsmith._checker.graphs import Checker, function_place
from onnxsmith._checker.opsets import check_imports
from onnxsmith._checker.tensors import Setting
from onnxsmith._core.columns import GraphColumns
from onnxsmith._core.depth import MAX_GRAPH_DEPTH
from onnxsmith._core.functions import function_key
from onnxsmith._files.binary import ProtobufSerializer
from onnxsmith._files.folder import DataFolder
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.problems import Finding, Place
from onnxsmith_generated import ir_features
from onnxsmith_generated.messages import IR_VERSION, FunctionProto, ModelProto, OperatorSetIdProto

_MODEL = Place("model")
# From this nesting on, the types in a subgraph can take a model past the depth that protobuf reads.
_NEAR_THE_LIMIT = MAX_GRAPH_DEPTH - 4


def usable_version(ir_version: int) -> int:
    """The IR version to check by. A wrong one is reported once, not at every tensor."""
    return ir_version if ir_version > 0 else IR_VERSION


def check_model(
    model: ModelProto,
    folder: DataFolder | None,
    *,
    shapes: bool,
    compare_opsets: bool,
    custom_domains: bool,
    columns: GraphColumns | None,
    in_memory: bool,
) -> Checker:
    """Run every check, and return what holds the findings. `columns` are the main graph's, if it was just read."""
    setting = Setting(usable_version(model.ir_version), folder, in_memory)
    imports = model.opset_import[:]
    if not imports and setting.ir_version < ir_features.OPSET_IMPORTS:
        imports = [OperatorSetIdProto(version=1)]
    opsets, functions = opset_versions(imports), model.functions[:]
    checker = Checker(opsets, setting, functions, shapes=shapes, custom_domains=custom_domains)
    checker.report(_MODEL, _check_header(model))
    if model.HasField("graph"):
        checker.in_model, checker.main_graph = True, model.graph
        if columns:
            checker.columns.add(model.graph, columns)
            checker.main_initializers = columns.initializers
        checker.run_graph(model.graph)
        if model.training_info:
            before = len(checker.problems)
            check_training(checker, model)
            checker.of_training = set(map(id, checker.problems[before:]))
        checker.in_model = False
    _check_functions(checker, functions, compare_opsets)
    if model.configuration:
        before = len(checker.problems)
        check_devices(checker, model, _MODEL)
        checker.of_devices = set(map(id, checker.problems[before:]))
    if checker.deepest >= _NEAR_THE_LIMIT:
        ProtobufSerializer().serialize_proto(model)
    return checker


def _check_functions(checker: Checker, functions: Sequence[FunctionProto], compare_opsets: bool) -> None:
    shared = dict(checker.opsets)
    seen = set()
    for function in functions:
        identity = function_key(function)
        if identity in seen:
            problem = f"domain {function.domain!r} has two functions of this name and overload"
            checker.report(function_place(function), [Finding("function-invalid", problem)])
        seen.add(identity)
        check_function(checker, function, shared if compare_opsets else {})


def _check_header(model: ModelProto) -> Iterator[Finding]:
    version = model.ir_version
    if not version:
        yield Finding("ir-version-missing", "ir_version is not set")
    elif version < 0:
        yield Finding("ir-version-invalid", f"ir_version is {version}, but must be positive")
    elif version > IR_VERSION:
        yield Finding("ir-version-unsupported", f"ir_version is {version}, but the newest known is {IR_VERSION}")
    texts = [model.producer_name, model.producer_version, model.domain, model.doc_string]
    if entries := model.metadata_props[:]:
        for key, count in Counter(entry.key for entry in entries).items():
            if count > 1:
                yield Finding("metadata-props-duplicate-key", f"metadata_props has the key {key!r} more than once")
        texts += [text for entry in entries for text in (entry.key, entry.value)]
    yield from check_text("the text", texts)
    has_opsets = usable_version(version) >= ir_features.OPSET_IMPORTS
    if has_opsets and not model.opset_import:
        yield Finding("opset-import-missing", "it imports no opset")
    elif model.opset_import and not has_opsets:
        problem = f"opset imports need IR version {ir_features.OPSET_IMPORTS}, not {version}"
        yield Finding("ir-version-invalid", problem)
    yield from check_imports(model.opset_import[:])
    if not model.HasField("graph"):
        yield Finding("required-field-empty", "it has no graph")
