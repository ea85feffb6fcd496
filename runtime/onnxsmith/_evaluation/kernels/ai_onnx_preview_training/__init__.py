"""The kernels of ai.onnx.preview.training."""
