"""Add to a schema the facts that the installed onnx and onnxruntime have and it lacks."""
