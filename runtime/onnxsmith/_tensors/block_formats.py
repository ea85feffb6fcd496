"""The sizes of the blocks in which `DequantizePacked` finds a tensor."""

from typing import NamedTuple


class Block(NamedTuple):
    """How many elements a block holds, and in how many bytes."""

    elements: int
    size: int


BLOCKS = {
    "gguf:q1_0": Block(128, 18),
    "gguf:q2_0": Block(64, 18),
    "gguf:q4_0": Block(32, 18),
    "gguf:q4_1": Block(32, 20),
    "gguf:q5_0": Block(32, 22),
    "gguf:q5_1": Block(32, 24),
    "gguf:q8_0": Block(32, 34),
    "gguf:q8_1": Block(32, 36),
    "gguf:q2_k": Block(256, 84),
    "gguf:q3_k": Block(256, 110),
    "gguf:q4_k": Block(256, 144),
    "gguf:q5_k": Block(256, 176),
    "gguf:q6_k": Block(256, 210),
    "gguf:q8_k": Block(256, 292),
    "gguf:iq4_nl": Block(32, 18),
    "gguf:iq4_xs": Block(256, 136),
    "gguf:tq1_0": Block(256, 54),
    "gguf:tq2_0": Block(256, 66),
    "gguf:mxfp4": Block(32, 17),
    "gguf:nvfp4": Block(64, 36),
    "gguf:iq2_xxs": Block(256, 66),
    "gguf:iq2_xs": Block(256, 74),
    "gguf:iq2_s": Block(256, 82),
    "gguf:iq3_xxs": Block(256, 98),
    "gguf:iq3_s": Block(256, 110),
    "gguf:iq1_s": Block(256, 50),
    "gguf:iq1_m": Block(256, 56),
}
