"""Shape rules of ai.onnx: control flow."""

from __future__ import annotations

from collections.abc import Sequence

from onnxsmith._inference.dims import Dim, Expr, maximum, names_in, simpler
from onnxsmith._inference.encoding import describe, type_string
from onnxsmith._inference.merging import (
    agree,
    common_type,
    instantiate,
    map_tensor,
    merge_known,
    names_of,
    without_contents,
    without_shape,
)
from onnxsmith._inference.node import Node
from onnxsmith._inference.values import (
    VARIES,
    Contradiction,
    NotKnown,
    OptionalType,
    SequenceType,
    TensorType,
    Types,
    ValueType,
)
from onnxsmith_generated.messages import TensorProto

_ROUNDS = 4  # trials of a loop's body before the shapes that it carries are given up


def if_(node: Node) -> Types:
    """What holds of both branches, or of the one that a known condition takes."""
    taken = condition if isinstance(condition := node.scalar("cond"), int) else None
    then = _run(node, "then_branch", [], node.output_count, dead=taken == 0)
    otherwise = _run(node, "else_branch", [], node.output_count, dead=taken == 1)
    either = [node.either(first, second) for first, second in zip(then, otherwise, strict=True)]
    if taken is None:
        return either
    pairs = zip(either, then if taken else otherwise, strict=True)
    return [merge_known(common, own, lambda new, dim: simpler(dim, new)) for common, own in pairs]


def loop(node: Node) -> Types:
    """Carried values keep the dimensions that the body keeps; the other outputs are stacked."""
    # The body says whether it takes its counter and condition as scalars or as vectors.
    ranks = [len(info.type.tensor_type.shape.dim) for info in node.attribute("body").input[:2]]
    ranks += [0, 0]
    counters = [TensorType(TensorProto.INT64, (1,) * ranks[0]), TensorType(TensorProto.BOOL, (1,) * ranks[1], (1,))]
    initial = [without_contents(value) for value in node.inputs[2:]]
    node.require(node.output_count >= len(initial), f"{len(initial)} values are carried, so as many outputs are needed")
    carried = _settled(node, counters, initial)
    entering = [_in_one_iteration(node, value) for value in carried]
    condition, *results = _run(node, "body", [*counters, *entering], 1 + node.output_count)
    if not agree(condition, TensorType(TensorProto.BOOL)):
        node.fail(f"body's first output is the condition, but is {type_string(condition)}")
    finals = []
    for before, after in zip(carried, results, strict=False):
        final = common_type(before, after)
        if isinstance(final, OptionalType) and not isinstance(after, OptionalType | None):
            final = final.element
        finals.append(instantiate(final, node.fresh))
    trips = node.scalar("M")
    starts = not node.has("cond") or node.scalar("cond") == 1
    counted = starts and isinstance(condition, TensorType) and condition.contents == (1,)
    length = maximum(trips, 0) if counted and isinstance(trips, int | Expr) else node.fresh()
    finals = [_grown(*stages, length) for stages in zip(initial, entering, results, finals, strict=False)]
    return [*finals, *(_stacked(node, value, 0, length) for value in results[len(carried) :])]


def _in_one_iteration(node: Node, carried: ValueType | None) -> ValueType | None:
    """What changes between iterations gets a fresh name."""
    if isinstance(carried, SequenceType) and carried.length is None:
        return SequenceType(carried.element, node.fresh())
    return instantiate(carried, node.fresh)


def _grown(
    initial: ValueType | None, before: ValueType | None, after: ValueType | None, final: ValueType | None, trips: Dim
) -> ValueType | None:
    """`final`, with its length if it is a sequence that gains the same number of items in each iteration."""
    match initial, before, after, final:
        case SequenceType(_, start), SequenceType(_, Expr() as old), SequenceType(_, Expr() as new), SequenceType(
            items
        ):
            if start is not None and isinstance(gain := new - old, int):
                return SequenceType(items, start + gain * trips)
    return final


def _settled(node: Node, counters: Sequence[TensorType], carried: Types) -> Types:
    """What holds of the carried values in every iteration."""
    try:
        for _ in range(_ROUNDS if carried else 0):
            inputs = [*counters, *(instantiate(value, node.fresh) for value in carried)]
            results = node.run("body", inputs, trial=True)[1:]
            widened = list(map(common_type, carried, results))
            if widened == carried:
                return carried
            if len(widened) == len(carried):
                carried = widened
    except (NotKnown, Contradiction):
        pass  # the run that counts reports it
    return [without_shape(value) for value in carried]


def scan(node: Node) -> Types:
    """States keep their shapes; scanned inputs lose an axis in the body, and outputs gain one."""
    batched = "sequence_lens" in node.signature.positions
    inputs = node.tensors(1 if batched else 0)
    scanned = node.attribute("num_scan_inputs")
    node.require(0 < scanned <= len(inputs), f"num_scan_inputs is {scanned}, but there are {len(inputs)} inputs")
    states = len(inputs) - scanned
    node.require(node.output_count >= states, f"there are {states} states, so as many outputs are needed")
    batch: Dim | None = None
    if batched:
        batch, inputs = _unstacked(node, inputs, [0] * len(inputs), "the batch sizes")
    length, items = _unstacked(node, inputs[states:], _axes(node, "scan_input_axes", scanned), "the scanned lengths")
    initial = [data.with_shape(data.dims) for data in inputs[:states]]
    results = _run(node, "body", [*initial, *items], node.output_count)
    outputs: Types = []
    for before, after in zip(initial, results, strict=False):
        node.require(agree(before, after), f"a state enters body as {describe(before)} and leaves as {describe(after)}")
        outputs.append(merge_known(before, without_contents(after)))
    axes = _axes(node, "scan_output_axes", node.output_count - states)
    outputs += (_stacked(node, value, axis, length) for value, axis in zip(results[states:], axes, strict=True))
    return outputs if batch is None else [_stacked(node, value, 0, batch) for value in outputs]


def sequence_map(node: Node) -> Types:
    """Each output is a sequence of what the body makes of one item."""
    items = [node.item(index) if isinstance(value, SequenceType) else value for index, value in enumerate(node.inputs)]
    steady = names_of(node.inputs) - {VARIES.text}

    def across_items(item: TensorType) -> TensorType:
        if item.dims is None:
            return item.with_shape(None)
        return item.with_shape(dim if steady.issuperset(names_in(dim)) else VARIES for dim in item.dims)

    length = first.length if isinstance(first := node.input(0), SequenceType) else None
    return [
        SequenceType(map_tensor(value, across_items), length) for value in _run(node, "body", items, node.output_count)
    ]


def _run(node: Node, attribute: str, inputs: Sequence[ValueType | None], count: int, *, dead: bool = False) -> Types:
    results = node.run(attribute, inputs, dead=dead)
    node.require(len(results) == count, f"{attribute} has {len(results)} outputs, but must have {count}")
    return results


def _axes(node: Node, attribute: str, count: int) -> Sequence[int]:
    axes: Sequence[int] = node.attribute(attribute) or [0] * count
    node.require(len(axes) == count, f"{attribute} has {len(axes)} entries, but must have {count}")
    return axes


def _stacked(node: Node, value: ValueType | None, axis: int, length: Dim) -> TensorType | None:
    if value is None:
        return None
    if not isinstance(value, TensorType):
        node.fail(f"only tensors can be stacked, not {type_string(value)}")
    if value.dims is None:
        return value
    axis = node.axis(axis, value.rank + 1)
    return value.with_shape((*value.dims[:axis], length, *value.dims[axis:]))


def _unstacked(
    node: Node, inputs: Sequence[TensorType], axes: Sequence[int], what: str
) -> tuple[Dim, list[TensorType]]:
    """The length that `inputs` share on their `axes`, and one slice of each."""
    length: Dim | None = None
    items = []
    for data, given in zip(inputs, axes, strict=True):
        if data.dims is None:
            items.append(data)
            continue
        axis = node.axis(given, data.rank)
        length = data.dims[axis] if length is None else node.unify(length, data.dims[axis], what)
        items.append(data.with_shape(data.dims[:axis] + data.dims[axis + 1 :]))
    return node.fresh() if length is None else length, items
