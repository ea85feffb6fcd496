"""Shape rules of ai.onnx.preview."""
