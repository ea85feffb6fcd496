"""onnx's small tools for editing a model."""
