"""Running graphs in numpy: an interpreter, and the kernels that the schema names."""
