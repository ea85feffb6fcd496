"""One node on constant inputs, for the tools that fold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from onnxsmith._core.functions import call_key, called_functions, function_key
from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.walk import all_nodes
from onnxsmith._evaluation.bounds import Bounds
from onnxsmith._evaluation.compiling import Compiler
from onnxsmith._evaluation.errors import EvaluationError, at_node
from onnxsmith._evaluation.running import Run, Scope, owned, read_only
from onnxsmith._helper.arrays import Folder, to_array
from onnxsmith._schemas import registry
from onnxsmith_generated.messages import FunctionProto, NodeProto

FOLDING_BOUNDS = Bounds(max_bytes=64 << 20, max_iterations=10_000)


def fold_node(
    node: NodeProto,
    inputs: Sequence[Any],
    opsets: Mapping[str, int],
    bounds: Bounds = FOLDING_BOUNDS,
    *,
    functions: Iterable[FunctionProto] = (),
    captured: Mapping[str, Any] | None = None,
    base_dir: Folder = None,
) -> list[Any]:
    """Return a node's outputs: arrays, lists for sequences, and None where the node names none.

    `inputs` has a value for each of the node's, with None for an absent one. `captured` has those that its subgraphs
    take from around it. Raises EvaluationError, and nothing else, if the node cannot be computed, would pass the
    bounds, or is random, also by a node in its subgraphs or functions.
    """
    local = {function_key(function): function for function in functions}
    compiler = Compiler({short_domain(domain): version for domain, version in opsets.items()}, bounds, local)
    program = compiler.node(node)
    if len(inputs) != len(program.inputs):
        raise at_node(node, EvaluationError(f"it has {len(program.inputs)} inputs, but gets {len(inputs)} values"))
    try:
        _refuse_random(node, compiler)
    except (EvaluationError, ValueError) as error:
        raise at_node(node, error) from error
    scope = Scope(Run(bounds, partial(to_array, base_dir=base_dir)), {})
    given = [*(captured or {}).items(), *zip(program.inputs, inputs, strict=True)]
    scope.update({name: read_only(_as_array(value)) for name, value in given if name})
    with np.errstate(all="ignore"):
        return [*map(owned, program.run(scope))]


def _as_array(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, np.generic) else value


def _refuse_random(node: NodeProto, compiler: Compiler) -> None:
    bodies: list[Any] = [SimpleNamespace(node=[node])]
    bodies += called_functions(list(compiler.functions.values()), bodies)
    for inner in (each for body in bodies for each in all_nodes(body) if call_key(each) not in compiler.functions):
        history = registry.history(inner.op_type, short_domain(inner.domain))
        if any(schema.record.determinism == "random" for schema in history):
            raise EvaluationError(f"{inner.op_type} gives other values in each run")
