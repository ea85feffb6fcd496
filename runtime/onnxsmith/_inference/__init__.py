"""Type and shape inference: one engine for `shape_inference`, the checker and the builder."""
