"""Shape rules of ai.onnx: signal."""

from __future__ import annotations

from onnxsmith._inference.dims import at_least
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect_single, positive_input, replaced, shape_of_rank
from onnxsmith._inference.values import Shape, TensorType, tensor


def dft(node: Node) -> TensorType:
    """A transform along one axis. The last axis holds the parts of a number."""
    expect_single(node, "dft_length", "axis")
    shape = shape_of_rank(node, "input", 2)
    _check_parts(node, shape)
    onesided, inverse = node.attribute("onesided"), node.attribute("inverse")
    signal, parts = shape[:-1], 1 if onesided and inverse else 2
    if onesided:
        node.unify(shape[-1], 2 if inverse else 1, "the parts of a number in the input and in a one-sided transform")
    given = node.ints("axis")
    if given is None and node.has("axis") and len(signal) > 1:
        resized = onesided or node.has("dft_length")
        return tensor((*(node.fresh_shape(len(signal)) if resized else signal), parts))
    axis = node.axis(given[0] if given else -2, len(shape))
    node.require(axis < len(signal), "axis may not be the last one, which holds the parts of a number")
    if node.has("dft_length"):
        length = positive_input(node, "dft_length")
    else:
        length = node.size(2 * (signal[axis] - 1)) if onesided and inverse else signal[axis]
    return tensor((*replaced(signal, axis, length // 2 + 1 if onesided and not inverse else length), parts))


def stft(node: Node) -> TensorType:
    """A spectrum for each frame of each signal."""
    # Exporters leave out the last axis of a real signal, and runtimes accept that.
    shape = node.fresh_shape(3) if node.tensor("signal").dims is None else shape_of_rank(node, "signal", 2, 3)
    if len(shape) == 3:
        _check_parts(node, shape)
        node.object_unless(shape[2] != 2 or not node.attribute("onesided"), "a complex signal needs onesided=0")
    batch, samples = shape[:2]
    frame = node.shape("window", 1)[0] if node.has("window") else samples
    if node.has("frame_length"):
        length = positive_input(node, "frame_length")
        frame = node.unify(length, frame, "frame_length and the window's length") if node.has("window") else length
    node.require(not at_least(frame, samples + 1), f"a frame of {frame} is longer than the signal of {samples}")
    frames = (samples - frame) // positive_input(node, "frame_step") + 1
    return tensor((batch, frames, frame // 2 + 1 if node.attribute("onesided") else frame, 2))


def _check_parts(node: Node, shape: Shape) -> None:
    if isinstance(shape[-1], int) and shape[-1] not in (1, 2):
        node.fail(f"the last dimension of {list(shape)} must be 1 for a real signal or 2 for a complex one")
