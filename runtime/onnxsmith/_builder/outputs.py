"""Which outputs a node gets."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from onnxsmith._builder.tracing import Tracer
from onnxsmith._core.limits import MAX_NODE_OUTPUTS
from onnxsmith._inference.node import Node
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.signature import Signature
from onnxsmith._inference.values import Contradiction
from onnxsmith._schemas.schema import UNBOUNDED, arity
from onnxsmith_generated.records import AttrType, Parameter

Outputs: TypeAlias = int | Sequence[str] | None


def choose_outputs(parameters: Sequence[Parameter], asked: Outputs) -> tuple[int, Sequence[int] | None, Sequence[int]]:
    """How many outputs the node lists, which the caller gets (None for all), and which it leaves empty."""
    names = [parameter.name for parameter in parameters]
    required = [index for index, parameter in enumerate(parameters) if parameter.option == "single"]
    fewest, most = arity(parameters)
    if isinstance(asked, numbers.Integral):
        fewest, limit = max(fewest, 1), min(most, MAX_NODE_OUTPUTS)
        if not fewest <= int(asked) <= limit:
            raise Contradiction(f"it gives {fewest} to {limit:,} outputs, not {asked}")
        return int(asked), None, ()
    if asked is None:
        returned = required or list(range(len(names)))
    elif most == UNBOUNDED:
        raise Contradiction(f"outputs must be a number, not {asked!r}")
    else:
        wanted = list(asked) if isinstance(asked, Iterable) and not isinstance(asked, str) else []
        if not wanted or not all(name in names for name in wanted):
            raise Contradiction(f"outputs must be a number, or a list of names among {names}, not {asked!r}")
        returned = [names.index(name) for name in wanted]
    count = max(fewest, max(returned, default=-1) + 1)
    absent = [index for index in range(count) if index not in required and index not in returned]
    return count, None if returned == list(range(count)) else returned, absent


def implied_count(signature: Signature, node: Node, tracer: Tracer) -> int:
    """How many outputs a variadic operator has, going by its other arguments."""
    record = signature.record
    count = None
    if record.outputs_counted_by:
        count = next(filter(None, (_count_in(node, name) for name in record.outputs_counted_by)), None)
    elif tracer.graphs:
        findings: list[Finding] = []
        node.output_count = len(node.inputs)  # as many as any rule asks for before it gets there
        count = tracer.count_results(lambda: signature.infer(node, findings, shapes=True, use_rule=True))
        if findings:
            raise Contradiction(findings[0].message)
        if count is not None:
            count -= record.control_results
    if count is None:
        raise Contradiction("its arguments do not say how many outputs it has. Pass outputs=N")
    return count


def _count_in(node: Node, name: str) -> int | None:
    """An integer attribute is the count. A list, as an attribute or an input, has an entry for each output."""
    count: int | None = (
        node.attribute(name) if node.signature.kinds.get(name) == AttrType.INT else len(node.values(name) or ())
    )
    return count
