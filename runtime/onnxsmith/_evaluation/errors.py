"""Why a model could not be evaluated."""

from onnxsmith._core.errors import LimitError
from onnxsmith._core.order import node_label
from onnxsmith_generated.messages import NodeProto


class EvaluationError(RuntimeError, ValueError):
    """A node cannot be computed from its inputs. The other errors of the evaluator are kinds of this one."""


class FeedError(EvaluationError):
    """An input is missing, unknown, or not of its declared type; or an output is unknown."""


class MissingKernelError(EvaluationError, NotImplementedError):
    """An operator has no expression, kernel or body."""


class BoundError(EvaluationError, LimitError):
    """A run would pass a bound that its caller set."""


class ShapeAnnotationError(EvaluationError):
    """A value does not have the shape or the element type that the model declares for it."""


class MisshapenFeedError(FeedError, ShapeAnnotationError):
    """Both at once, so that a program catches it whether or not it asked for annotations to be checked."""


class EvaluationTypeError(EvaluationError, TypeError):
    """Programs written for onnx's evaluator catch the TypeError of a kernel."""


class EvaluationIndexError(EvaluationError, IndexError):
    """Likewise its IndexError."""


_ALSO: dict[type, type[EvaluationError]] = {TypeError: EvaluationTypeError, IndexError: EvaluationIndexError}


def at_node(node: NodeProto, error: Exception) -> EvaluationError:
    """Return `error` as one of the evaluator's, with the node's name in front."""
    kind = type(error) if isinstance(error, EvaluationError) else _ALSO.get(type(error), EvaluationError)
    return kind(f"{node_label(node)}: {str(error) or type(error).__name__}")
