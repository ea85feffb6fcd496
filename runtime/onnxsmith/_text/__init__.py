"""The text formats: JSON, textproto and onnxtxt."""
