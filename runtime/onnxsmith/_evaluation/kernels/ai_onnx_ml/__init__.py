"""The kernels of ai.onnx.ml."""
