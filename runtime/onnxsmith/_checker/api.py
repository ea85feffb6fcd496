"""The checks that users call, of a model and of each part of one."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping
from contextlib import ExitStack

from onnxsmith._checker import attributes, functions, tensors, types
from onnxsmith._checker import model as models
from onnxsmith._checker.fields import empty
from onnxsmith._checker.graphs import Checker
from onnxsmith._checker.nodes import lone_node_key
from onnxsmith._checker.problems import Problem, Report, UnreadableError, collect, refuse
from onnxsmith._checker.reading import read_bytes, read_file
from onnxsmith._core.errors import ParseError
from onnxsmith._core.limits import MAX_MESSAGE_BYTES
from onnxsmith._core.messages import require
from onnxsmith._core.walk import attribute_graphs
from onnxsmith._files.errors import FileFormatError
from onnxsmith._files.folder import DataFolder
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.keys import remember
from onnxsmith._inference.problems import Finding, Place
from onnxsmith._schemas import registry
from onnxsmith_generated.messages import (
    IR_VERSION,
    AttributeProto,
    FunctionProto,
    GraphProto,
    ModelProto,
    NodeProto,
    OperatorSetIdProto,
    SparseTensorProto,
    TensorProto,
    ValueInfoProto,
)
from onnxsmith_generated.versions import DOMAINS

MAXIMUM_PROTOBUF = MAX_MESSAGE_BYTES


class CheckerContext:
    """The IR version and the opsets under which a part of a model is checked."""

    def __init__(self, ir_version: int = -1, opset_imports: Mapping[str, int] | None = None) -> None:
        self.ir_version = ir_version
        self.opset_imports = dict(opset_imports or {})


class LexicalScopeContext:
    """The names of the values that a graph sees from the graphs around it."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = frozenset(names)


DEFAULT_CONTEXT = CheckerContext(IR_VERSION, {"": DOMAINS[""].latest})
LEXICAL_SCOPE_CONTEXT = LexicalScopeContext()
_sound_nodes: dict[Hashable, None] = {}


def examine(
    model: ModelProto | str | bytes | os.PathLike[str],
    full_check: bool = False,
    skip_opset_compatibility_check: bool = False,
    check_custom_domain: bool = False,
    check_external_data_files: bool = True,
) -> Report:
    """Run every check on a model. A file that cannot be read raises as in `load`."""
    with ExitStack() as cleanup:
        folder = columns = None
        in_memory = not isinstance(model, str | os.PathLike)
        if isinstance(model, str | os.PathLike):
            if check_external_data_files:
                folder = cleanup.enter_context(DataFolder.of_model(model))
            model, columns = read_file(os.fsdecode(model), cleanup)
        elif isinstance(model, bytes | bytearray | memoryview):
            model, columns = read_bytes(model, cleanup)
        model = require(model, ModelProto)
        compare_opsets = not skip_opset_compatibility_check
        return collect(
            models.check_model(
                model,
                folder,
                shapes=full_check,
                compare_opsets=compare_opsets,
                custom_domains=check_custom_domain,
                columns=columns,
                in_memory=in_memory,
            )
        )


def find_problems(
    model: ModelProto | str | bytes | os.PathLike[str],
    full_check: bool = False,
    skip_opset_compatibility_check: bool = False,
    check_custom_domain: bool = False,
    check_external_data_files: bool = True,
) -> list[Problem]:
    """Everything that `check_model` would refuse, as data. A file that cannot be read raises as in `load`."""
    options = full_check, skip_opset_compatibility_check, check_custom_domain, check_external_data_files
    return list(examine(model, *options).problems)


def find_warnings(
    model: ModelProto | str | bytes | os.PathLike[str],
    full_check: bool = False,
    skip_opset_compatibility_check: bool = False,
    check_custom_domain: bool = False,
    check_external_data_files: bool = True,
) -> list[Problem]:
    """The departures from the specification that `check_model` lets pass, because runtimes accept them."""
    options = full_check, skip_opset_compatibility_check, check_custom_domain, check_external_data_files
    return list(examine(model, *options).warnings)


def check_strictly(model: ModelProto) -> None:
    """Raise for any departure from the specification, shapes included."""
    report = examine(model, full_check=True)
    refuse([*report.problems, *report.warnings])


def check_model(
    model: ModelProto | str | bytes | os.PathLike[str],
    full_check: bool = False,
    skip_opset_compatibility_check: bool = False,
    check_custom_domain: bool = False,
    check_external_data_files: bool = True,
) -> None:
    """Raise unless a model follows the specification, or departs from it only as runtimes allow.

    Args:
        model: A message, its bytes, or the path of a file in any format and of any size.
        full_check: Check shapes too.
        skip_opset_compatibility_check: Let a function use another version of an operator than the model would.
        check_custom_domain: Refuse an operator of any domain that has neither a schema nor a function.
        check_external_data_files: With a path, check that the data files hold what the model refers to.

    Raises:
        ValidationError: With the first few problems; `code` names the first one's rule. Where types or shapes
            contradict each other, it is an `InferenceError` too.
        LimitError: If the model nests or expands past a limit.
    """
    options = full_check, skip_opset_compatibility_check, check_custom_domain, check_external_data_files
    try:
        problems = find_problems(model, *options)
    except (OSError, FileFormatError, ParseError) as error:
        raise UnreadableError(str(error)) from error
    refuse(problems, os.fsdecode(model) if isinstance(model, str | os.PathLike) else None)


check_model_path = check_model


def check_graph(
    graph: GraphProto,
    ctx: CheckerContext = DEFAULT_CONTEXT,
    lexical_scope_ctx: LexicalScopeContext = LEXICAL_SCOPE_CONTEXT,
) -> None:
    """Raise `ValidationError` unless `graph` would be a valid main graph."""
    require(graph, GraphProto)
    checker = _checker(ctx)
    checker.run_graph(graph, _visible(lexical_scope_ctx))
    refuse(collect(checker).problems)


def check_node(
    node: NodeProto,
    ctx: CheckerContext = DEFAULT_CONTEXT,
    lexical_scope_ctx: LexicalScopeContext = LEXICAL_SCOPE_CONTEXT,
) -> None:
    """Raise `ValidationError` unless `node` fits its operator. Its inputs count as defined."""
    require(node, NodeProto)
    outer = _visible(lexical_scope_ctx)
    key = lone_node_key(node, outer), registry.revision, ctx.ir_version, *ctx.opset_imports.items()
    if key not in _sound_nodes:
        checker = _checker(ctx)
        checker.check_lone_node(node, outer)
        refuse(collect(checker).problems)
        if key[0] is not None:
            remember(_sound_nodes, key, None)


def check_function(
    function: FunctionProto,
    ctx: CheckerContext | None = None,
    lexical_scope_ctx: LexicalScopeContext = LEXICAL_SCOPE_CONTEXT,
) -> None:
    """Raise `ValidationError` unless `function` is valid, and agrees with the opsets of `ctx` if that is given.

    A function sees no outer values, so `lexical_scope_ctx` has no effect.
    """
    require(function, FunctionProto)
    checker = _checker(ctx or CheckerContext(IR_VERSION, opset_versions(function.opset_import)))
    functions.check_function(checker, function, dict(checker.opsets))
    refuse(collect(checker).problems)


def check_attribute(
    attr: AttributeProto,
    ctx: CheckerContext = DEFAULT_CONTEXT,
    lexical_scope_ctx: LexicalScopeContext = LEXICAL_SCOPE_CONTEXT,
) -> None:
    """Raise `ValidationError` unless `attr` has a name and one valid value of its type."""
    require(attr, AttributeProto)
    if findings := attributes.check_attribute(attr, _setting(ctx)):
        _refuse_part("", findings)
    for graph in attribute_graphs(attr):
        checker = _checker(ctx)
        checker.needs_interface = False
        checker.run_graph(graph, _visible(lexical_scope_ctx))
        refuse(collect(checker).problems)


def check_tensor(tensor: TensorProto, ctx: CheckerContext = DEFAULT_CONTEXT) -> None:
    """Raise `ValidationError` unless the data of `tensor` fits its type and dims. Data files are not opened."""
    require(tensor, TensorProto)
    if findings := tensors.check_tensor(tensor, _setting(ctx)):
        _refuse_part(f"tensor {tensor.name!r}", findings)


def check_sparse_tensor(sparse: SparseTensorProto, ctx: CheckerContext = DEFAULT_CONTEXT) -> None:
    """Raise `ValidationError` unless the values and indices of `sparse` fit each other and its dims."""
    require(sparse, SparseTensorProto)
    _refuse_part(f"sparse tensor {sparse.values.name!r}", tensors.check_sparse_tensor(sparse, _setting(ctx)))


def check_value_info(value_info: ValueInfoProto, ctx: CheckerContext = DEFAULT_CONTEXT) -> None:
    """Raise `ValidationError` unless `value_info` could declare an input of a main graph."""
    require(value_info, ValueInfoProto)
    findings = [*types.check_type(value_info.type, models.usable_version(ctx.ir_version), complete=True)]
    if not value_info.name:
        findings.insert(0, empty("its name"))
    if findings:
        _refuse_part(f"value {value_info.name!r}", findings)


def _setting(ctx: CheckerContext) -> tensors.Setting:
    return tensors.Setting(models.usable_version(ctx.ir_version))


def _checker(ctx: CheckerContext) -> Checker:
    imports = [OperatorSetIdProto(domain=domain, version=version) for domain, version in ctx.opset_imports.items()]
    return Checker(opset_versions(imports), _setting(ctx))


def _visible(scope: LexicalScopeContext) -> dict[str, None]:
    # The onnx package's own context has no names.
    return dict.fromkeys(getattr(scope, "names", ()))


def _refuse_part(what: str, findings: Iterable[Finding]) -> None:
    refuse([Problem(Place(what), finding.kind, finding.message) for finding in findings])
