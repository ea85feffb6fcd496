"""A repeated field of floats as text. Only a long one is worth importing numpy for."""

from collections.abc import Sequence

from onnxsmith._text.floats import write_each

_MANY = 1000


def write_float_field(values: Sequence[float], *, single: bool) -> str:
    """Return float32s (if `single`) or doubles, with a comma and a space between them."""
    if single and len(values) > _MANY:
        from onnxsmith._text import number_lists

        return number_lists.write_float32s(values)
    return write_each(values, single=single)
