"""What a bad file raises. Each class has the bases that programs written for onnx catch."""

from google.protobuf.message import DecodeError

from onnxsmith._core.errors import LimitError, ValidationError

# The last two come from protobuf's pure-Python back end.
PARSE_FAILURES = (DecodeError, RecursionError, UnicodeDecodeError)


class FileFormatError(DecodeError, ValueError):
    """A file is empty, cut short, damaged, or holds something other than what was asked for."""


class ExternalDataError(ValidationError, ValueError):
    """A tensor's data cannot be read from, or written to, the place that is named for it."""


class FileChangedError(OSError):
    """Another writer changed a file while it was in use."""


class NameTakenError(FileChangedError):
    """Another model turns out to use a data file that a save was about to replace."""


class TooLargeError(LimitError):
    """A message that no protobuf reader takes."""


def too_large() -> TooLargeError:
    """The error for a message past the size limit."""
    return TooLargeError(
        "this is more than the 2 GiB that a protobuf message can hold. A larger model keeps its weights "
        "in a data file, which `save` writes when it is given a path."
    )
