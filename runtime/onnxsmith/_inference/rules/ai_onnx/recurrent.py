"""Shape rules of ai.onnx: recurrent."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect, positive
from onnxsmith._inference.values import TensorType, tensor


def rnn(node: Node, gates: int, transposed: int = 0) -> list[TensorType]:
    """Every step's hidden state, then the last states. `transposed` weights have the gates last."""
    batch_first = node.attribute("layout")
    first, second, features = node.shape("X", 3)
    steps, batch = (second, first) if batch_first else (first, second)
    directions = 2 if node.attribute("direction") == "bidirectional" else 1
    hidden = positive(node, "hidden_size") if node.has("hidden_size") else node.shape("R", 3)[1 if transposed else 2]
    for name, width in (("W", features), ("R", hidden)):
        expect(node, name, directions, *((width, gates * hidden) if transposed else (gates * hidden, width)))
    state = (batch, directions, hidden) if batch_first else (directions, batch, hidden)
    expect(node, "B", directions, 2 * gates * hidden)
    expect(node, "P", directions, 3 * hidden)
    expect(node, "sequence_lens", batch)
    expect(node, "initial_h", *state)
    expect(node, "initial_c", *state)
    history = (batch, steps, directions, hidden) if batch_first else (steps, *state)
    return [tensor(history), tensor(state), tensor(state)]
