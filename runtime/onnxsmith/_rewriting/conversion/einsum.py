"""Einsum as transposes, sums and matrix products, for the opsets that lack it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from onnxsmith._helper.graphs import make_node
from onnxsmith._rewriting.conversion.context import Context
from onnxsmith_generated.messages import NodeProto


class _Operand(NamedTuple):
    name: str
    labels: list[str]
    """One for each axis. Those of the ellipsis are numbered from its end."""


def as_product(node: Context) -> list[NodeProto]:
    """Multiplies the operands from left to right, and sums over each label after its last use."""
    left, arrow, right = node.stored("equation").decode().replace(" ", "").partition("->")
    terms = zip(node.inputs(), left.split(","), strict=True)
    operands = [_Operand(name, _labels(term, node.rank(name))) for name, term in terms]
    every = [label for operand in operands for label in operand.labels]
    spread = sorted({label for label in every if len(label) > 1}, key=lambda label: -int(label[1:]))
    if arrow:
        wanted = _labels(right, len(right.replace("...", "")) + len(spread) * ("..." in right))
    else:
        wanted = spread + sorted(label for label in every if len(label) == 1 and every.count(label) == 1)
    for operand in operands:
        node.require(len(set(operand.labels)) == len(operand.labels), "it takes a diagonal, which is no product")
    writer = _Writer()
    result = operands[0]
    for position, operand in enumerate(operands[1:], 2):
        later = {*wanted, *(label for each in operands[position:] for label in each.labels)}
        result = writer.product(result, operand, later)
    final = writer.arranged(writer.summed(result, wanted), wanted)
    return [*writer.nodes, make_node("Identity", [final], node.outputs())]


def _labels(term: str, rank: int) -> list[str]:
    before, ellipsis, after = term.partition("...")
    hidden = rank - len(before) - len(after)
    if hidden < 0 or (hidden and not ellipsis):
        raise ValueError(f"the term {term!r} does not fit rank {rank}")
    return [*before, *(f".{place}" for place in range(hidden, 0, -1)), *after]


class _Writer:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []

    def add(self, op_type: str, *inputs: str, **attributes: Any) -> str:
        name = f"{op_type.lower()}_{len(self.nodes)}"
        self.nodes.append(make_node(op_type, inputs, [name], **attributes))
        return name

    def integers(self, numbers: Iterable[int]) -> str:
        return self.add("Constant", value_ints=list(numbers))

    def summed(self, operand: _Operand, kept: Iterable[str]) -> _Operand:
        labels = [label for label in operand.labels if label in kept]
        axes = [axis for axis, label in enumerate(operand.labels) if label not in labels]
        return (
            _Operand(self.add("ReduceSum", operand.name, self.integers(axes), keepdims=0), labels) if axes else operand
        )

    def arranged(self, operand: _Operand, labels: Sequence[str]) -> str:
        """The operand with its axes in the order of `labels`, and an axis of 1 for each label that it lacks."""
        name = operand.name
        order = [operand.labels.index(label) for label in labels if label in operand.labels]
        if order != sorted(order):
            name = self.add("Transpose", name, perm=order)
        if missing := [axis for axis, label in enumerate(labels) if label not in operand.labels]:
            name = self.add("Unsqueeze", name, self.integers(missing))
        return name

    def product(self, first: _Operand, second: _Operand, later: set[str]) -> _Operand:
        """MatMul sums over one label, and broadcasts over all but two of the others. Any more are summed after it."""
        first, second = self.summed(first, {*later, *second.labels}), self.summed(second, {*later, *first.labels})
        labels = list(dict.fromkeys(first.labels + second.labels))
        inner = [label for label in labels if label not in later][-1:]
        if not inner:
            return _Operand(self.add("Mul", self.arranged(first, labels), self.arranged(second, labels)), labels)
        # An operand with no label of its own gets an axis of 1, under a label that is summed away below.
        rows = [label for label in first.labels if label not in second.labels][-1:] or ["rows"]
        columns = [label for label in second.labels if label not in first.labels][-1:] or ["columns"]
        batch = [label for label in labels if label not in (*rows, *inner, *columns)]
        sides = self.arranged(first, batch + rows + inner), self.arranged(second, batch + inner + columns)
        return self.summed(_Operand(self.add("MatMul", *sides), batch + rows + columns), later)
