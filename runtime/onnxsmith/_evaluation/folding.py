"""One node on constant inputs, for the tools that fold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from onnxsmith._core.functions import function_key
from onnxsmith._core.opset_imports import short_domain
from onnxsmith._evaluation.bounds import Bounds
from onnxsmith._evaluation.compiling import Compiler
from onnxsmith._evaluation.declarations import accepted_feed
from onnxsmith._evaluation.errors import EvaluationError, at_node
from onnxsmith._evaluation.running import Program, Run, ValueScope, owned
from onnxsmith._helper.arrays import Folder, to_array
from onnxsmith_generated.messages import FunctionProto, NodeProto, TypeProto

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
    bounds, or would draw random numbers.
    """
    bounds = bounds._replace(allows_random=False)
    local = {function_key(function): function for function in functions}
    compiler = Compiler({short_domain(domain): version for domain, version in opsets.items()}, bounds, local)
    program = compiler.node(node)
    if len(inputs) != len(program.inputs):
        raise at_node(node, EvaluationError(f"it has {len(program.inputs)} inputs, but gets {len(inputs)} values"))
    return run_node(program, inputs, captured or {}, Run(bounds, partial(to_array, base_dir=base_dir)))


def run_node(program: Program, inputs: Sequence[Any], captured: Mapping[str, Any], run: Run) -> list[Any]:
    """Run the program of one node on a caller's values."""
    scope = ValueScope(run, {})
    given = [*captured.items(), *zip(program.inputs, inputs, strict=True)]
    scope.update({name: accepted_feed(name, value, TypeProto()) for name, value in given if name})
    with np.errstate(all="ignore"):
        return [*map(owned, program.run(scope))]
