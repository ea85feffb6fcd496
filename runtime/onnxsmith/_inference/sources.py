"""The types of a graph's inputs and initializers."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from onnxsmith._core.columns import DeclarationColumns
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.protos import read_sparse_tensor
from onnxsmith._inference.table import Declared, TypeTable
from onnxsmith._inference.values import SparseType, TensorType, ValueType
from onnxsmith_generated.messages import GraphProto, TensorProto


def source_types(
    graph: GraphProto,
    input_columns: DeclarationColumns,
    table: TypeTable,
    read: Callable[[TensorProto], TensorType],
    given: Sequence[ValueType | None],
    declared: Declared,
    findings: list[Finding],
    *,
    overridable: bool,
) -> dict[str, int]:
    """The number of each source's type.

    `given` is what a subgraph's node passes in, and `declared` what its `value_info` and outputs state.
    If initializers are `overridable`, one that is also an input is only a default.
    """
    inputs = table.declarations(*input_columns) if input_columns.names else {}
    sources = {tensor.name: table.number(read(tensor)) for tensor in graph.initializer[:]}
    for sparse in graph.sparse_initializer[:]:
        name, value = sparse.values.name, read_sparse_tensor(sparse)
        # Runtimes make it dense, unless the model says that it stays sparse.
        claims = (*inputs.get(name, ()), *declared.get(name, ()))
        stays = any(isinstance(table.types[claim], SparseType) for claim in claims)
        sources[name] = table.number(value if stays else value.element)
    if not sources and not inputs:
        return sources
    for name in filter(declared.__contains__, sources):
        if name not in inputs:
            sources[name] = table.settled(name, sources[name], declared[name], findings)
    arguments = dict(zip(inputs, given, strict=False))
    for name, stated in inputs.items():
        is_default = name in sources and name not in arguments
        number = table.settled(
            name, sources[name] if is_default else table.number(arguments.get(name)), stated, findings
        )
        if is_default and overridable:
            default = table.types[number]
            bare = TensorType(default.dtype) if isinstance(default, TensorType) else None
            number = table.settled(name, table.number(bare), stated, [])
        merged = table.settled(name, number, declared[name], findings) if name in declared else number
        # Only an input's own declaration says what the model takes.
        sources[name] = merged if name in arguments else number
    sources.pop("", None)
    return sources
