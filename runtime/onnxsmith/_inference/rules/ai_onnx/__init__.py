"""Shape rules of ai.onnx."""
