"""The checks behind `onnxsmith.checker`. Each yields findings whose `kind` is the code that users see."""
