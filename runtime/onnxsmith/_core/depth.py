"""The guard against nesting that protobuf cannot read, and that would overflow its stack in a copy."""

from onnxsmith._core.errors import LimitError
from onnxsmith._core.limits import MAX_MESSAGE_DEPTH

GRAPH_LEVELS = 3
"""How far a subgraph lies below its parent: node, attribute, graph."""

TYPE_LEVELS = 2
"""How far the type of a container's items lies below its own."""

MAX_GRAPH_DEPTH = MAX_MESSAGE_DEPTH // GRAPH_LEVELS


def too_deep() -> LimitError:
    """The error for a message past the depth limit, the same wherever it is met."""
    return LimitError(
        f"messages are nested more than {MAX_MESSAGE_DEPTH} deep, the limit of protobuf's readers "
        f"(a subgraph takes {GRAPH_LEVELS} levels, and a sequence type {TYPE_LEVELS}). "
        "Move inner graphs into functions."
    )


def require_depth(messages: int = 0, *, graphs: int = 0) -> None:
    """Refuse what lies below so many messages, or in a subgraph of that depth."""
    if messages + graphs * GRAPH_LEVELS > MAX_MESSAGE_DEPTH:
        raise too_deep()
