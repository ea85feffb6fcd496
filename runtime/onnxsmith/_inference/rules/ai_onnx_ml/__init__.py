"""Shape rules of ai.onnx.ml."""
