"""`onnxsmith edit`."""

from __future__ import annotations

import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout

from onnxsmith._cli.outputs import STANDARD_OUTPUT, destination, model_format
from onnxsmith._cli.terminal import FINE, UsageError, progress, show
from onnxsmith._cli.wording import counted
from onnxsmith._core.type_text import declared_dims, type_text
from onnxsmith._core.walk import initializer_names
from onnxsmith._files.open_model import open_model
from onnxsmith._rewriting.edits.editable import message_of
from onnxsmith._rewriting.edits.names import rename
from onnxsmith._rewriting.edits.outputs import add_outputs
from onnxsmith._rewriting.edits.pruning import prune
from onnxsmith._rewriting.edits.simplifying.simplify import simplify
from onnxsmith._rewriting.edits.sizes import Size, set_dims
from onnxsmith._rewriting.edits.sorting import sort
from onnxsmith._rewriting.models import all_bodies, is_graph
from onnxsmith_generated.messages import ModelProto

_EDITS = ("sort", "set_dims", "add_outputs", "rename", "simplify", "prune")


def run(arguments: Namespace) -> int:
    if not any(getattr(arguments, name) for name in _EDITS):
        raise UsageError(f"say what to do, with {', '.join('--' + name.replace('_', '-') for name in _EDITS)}.")
    form = model_format(arguments.output, arguments.target_format)
    with (
        destination(arguments.output) as output,
        progress("Editing") as report,
        open_model(arguments.input) as model,
    ):
        changes = list(_edit(message_of(model), arguments))
        model.save(output, form, progress=report)
    with redirect_stdout(sys.stderr if arguments.output == STANDARD_OUTPUT else sys.stdout):
        for line in changes or ["Nothing changed."]:
            show(line)
    return FINE


def _edit(model: ModelProto, arguments: Namespace) -> Iterator[str]:
    """Make the edits in an order in which all names are those of the input file, and yield what changed."""
    names, sizes = _pairs(arguments.rename, "OLD=NEW"), _pairs(arguments.set_dims, "DIM=SIZE")
    if arguments.sort:
        orders = [(body, body.node[:]) for body in all_bodies(model)]
        sort(model)
        if moved := sum(old is not new for body, nodes in orders for old, new in zip(nodes, body.node, strict=True)):
            yield f"sorted: {counted(moved, 'node')} in a new place"
    before = _interface(model)
    if sizes:
        set_dims(model, {_dimension(model, key): _size(size) for key, size in sizes.items()})
    if arguments.add_outputs:
        add_outputs(model, arguments.add_outputs)
    for what, text in _interface(model).items():
        if before.get(what) != text:
            yield f"{what}: {before[what]} -> {text}" if what in before else f"new {what}: {text}"
    if names:
        rename(model, names)
        yield from (f"renamed: {old} -> {new}" for old, new in names.items() if old != new)
    if arguments.simplify or arguments.prune:
        counts = _counts(model)
        (simplify if arguments.simplify else prune)(model)
        after = _counts(model)
        for what in counts | after:
            if counts[what] != after[what]:
                yield f"{what}: {counts[what]:,} -> {after[what]:,}"


def _pairs(words: Sequence[str] | None, form: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for word in words or ():
        key, _, value = word.partition("=")
        if not key or not value or "=" in value:
            raise UsageError(f"expected {form}, with one '=', not {word!r}.")
        if pairs.setdefault(key, value) != value:
            raise UsageError(f"{key!r} is given twice, as {pairs[key]!r} and as {value!r}.")
    return pairs


def _dimension(model: ModelProto, key: str) -> str | tuple[str, int]:
    axis = re.fullmatch(r"(.+):(-?[0-9]+)", key)
    is_name = any(key in (declared_dims(value.type.tensor_type) or ()) for value in model.graph.input)
    return (axis[1], int(axis[2])) if axis and not is_name else key


def _size(text: str) -> Size:
    return int(text) if re.fullmatch(r"-?[0-9]+", text) else text


def _interface(model: ModelProto) -> dict[str, str]:
    sides = {"input": model.graph.input, "output": model.graph.output}
    return {f"{side} {value.name}": type_text(value.type) for side, values in sides.items() for value in values}


def _counts(model: ModelProto) -> Counter[str]:
    bodies = all_bodies(model)
    operators = Counter(f"{node.domain}.{node.op_type}".lstrip(".") for body in bodies for node in body.node)
    return Counter(
        {
            "nodes": operators.total(),
            **{f"  {operator}": count for operator, count in operators.most_common()},
            "initializers": sum(len(initializer_names(body)) for body in bodies if is_graph(body)),
            "functions": len(model.functions),
            "opset imports": len(model.opset_import),
        }
    )
