"""The functions of `onnxsmith.helper`, by the kind of message that they make."""
