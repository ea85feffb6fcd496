"""`OpSchema`: onnx's view of an operator's record, its body and its inference."""
