"""Every limit on what onnxsmith accepts. `docs/limits.md` explains each."""

MAX_MESSAGE_BYTES = 2**31 - 1
"""The largest message that protobuf's readers take."""

MAX_MESSAGE_DEPTH = 100
"""How deep messages nest below the outermost one: the default of protobuf's readers in every language."""

MAX_EXPRESSION_LENGTH = 400
"""Characters in a symbolic dimension. A longer one becomes a fresh name."""

MAX_TRACKED_ELEMENTS = 256
"""The largest tensor whose contents inference follows."""

MAX_FOLDED_ELEMENTS = 4096
"""The largest stored tensor that conversion reads, and about the largest constant that it computes."""

MAX_RANK = 1024
"""The highest rank that inference derives from the length of a shape tensor. Past it the rank is unknown."""

MAX_INFERRED_NODES = 2_000_000
"""Nodes that one inference may visit through function calls."""

MAX_INLINED_NODES = 2_000_000
"""Nodes that inlining may copy out of function bodies."""

MAX_FOLDED_BYTES = 2**20
"""The largest constant that `simplify` reads or computes."""

MAX_FOLDED_TOTAL = 2**28
"""Bytes of constants that one `simplify` folds in all."""

MAX_DATA_REUSE = 64
"""How many times over the external tensors of one model may claim the bytes of their data files (1 MiB at least)."""

MAX_DRAWN_CELLS = 200_000
"""Boxes in a drawing, and points at which its edges pass a row."""

MAX_NODE_OUTPUTS = 1_000_000
"""The most outputs that a builder gives one node."""
