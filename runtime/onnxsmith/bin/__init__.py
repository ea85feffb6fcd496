"""The functions behind onnx's commands. `onnxsmith check` is the command that this package installs."""
