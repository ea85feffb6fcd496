"""The name under which inference still imports this."""

from onnxsmith._files.stand_ins import is_stand_in as is_left_out

__all__ = ["is_left_out"]
