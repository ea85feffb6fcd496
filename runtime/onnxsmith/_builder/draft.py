"""A model before it is a message: values, nodes and blocks, whose names may still change."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn, TypeAlias

import numpy as np

from onnxsmith._core.depth import GRAPH_LEVELS
from onnxsmith._core.errors import LimitError
from onnxsmith._core.limits import MAX_MESSAGE_DEPTH
from onnxsmith._inference.encoding import describe, plain_name, type_message
from onnxsmith._inference.values import TensorType, ValueType
from onnxsmith._tensors.dtypes import numpy_dtype
from onnxsmith_generated.messages import FunctionProto, TensorProto, TypeProto
from onnxsmith_generated.opsets.base import Value

# The dimensions of a graph's values lie six messages below the model.
_MAX_NESTING = (MAX_MESSAGE_DEPTH - 6) // GRAPH_LEVELS


class BuildError(ValueError):
    """A step in building a graph would make it invalid. The graph is as it was before that step."""


class DraftValue(Value):
    """A value, with where it was made and what inference knows of it."""

    __slots__ = ("block", "known", "label", "tensor")

    def __init__(self, label: str, known: ValueType | None, block: Block, tensor: TensorProto | None = None) -> None:
        self.label = label
        self.known = known
        self.block = block
        self.tensor = tensor
        """The contents of an initializer."""

    @property
    def name(self) -> str:
        return self.label

    @property
    def elem_type(self) -> int:
        return self.known.dtype if isinstance(self.known, TensorType) else 0

    @property
    def dtype(self) -> np.dtype[Any] | None:
        return numpy_dtype(self.elem_type) if self.elem_type else None

    @property
    def shape(self) -> tuple[int | str | None, ...] | None:
        if not isinstance(self.known, TensorType) or self.known.dims is None:
            return None
        return tuple(dim if isinstance(dim, int) else plain_name(dim) for dim in self.known.dims)

    @property
    def type(self) -> TypeProto:
        return type_message(self.known)

    def __repr__(self) -> str:
        return f"<Value {self.label!r}: {describe(self.known)}>"

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self!r} is neither true nor false until the model runs. Use If or Where.")


class Function(NamedTuple):
    """A finished local function."""

    proto: FunctionProto
    callees: Sequence[Function]
    ir_version: int


class Operation(NamedTuple):
    """What a node does. Many nodes share one."""

    domain: str
    fields: bytes
    """A `NodeProto` that has no name, inputs or outputs, and whose traced subgraphs are empty."""
    function: Function | None = None


DraftNode: TypeAlias = tuple[Operation, str, Sequence[DraftValue], Sequence[DraftValue], Mapping[str, "Block"] | None]
"""The operation, name, inputs, outputs and traced subgraphs."""


class Block:
    """The main graph, a function's body or a subgraph."""

    def __init__(self, parent: Block | None = None, *, open_inputs: bool = False) -> None:
        self.parent = parent
        self.open_inputs = open_inputs
        """Whether the user adds its inputs. Otherwise they are the arguments of a callable."""
        self.inputs: list[DraftValue] = []
        self.nodes: list[DraftNode] = []
        self.outputs: dict[DraftValue, None] = {}

    def sees(self, other: Block) -> bool:
        """Whether the values of `other` may be used here."""
        return other is self or (self.parent is not None and self.parent.sees(other))


ABSENT = DraftValue("", None, Block())
"""An optional input or output that a node leaves out."""


class Namespace:
    """The main graph or one function, with its subgraphs: where each name stands for one value."""

    def __init__(self) -> None:
        self.root = self.block = Block()
        self.prefix = ""
        self.constants: dict[Hashable, DraftValue] = {}
        """Those that serve again, by what they were made from."""
        self.names: set[str] = set()
        self.chosen: dict[str, None] = {}
        """The names that the user gave, in order."""
        self._count = 0

    def new_name(self, stem: str) -> str:
        while True:
            name = f"{self.prefix}{stem}_{self._count}"
            self._count += 1
            if name not in self.names:
                self.names.add(name)
                return name

    def require_free(self, name: str) -> None:
        if name in self.names:
            raise BuildError(f"the name {name!r} is taken. Choose another, or use a name scope.")

    def claim(self, name: str) -> str:
        self.require_free(name)
        self.names.add(name)
        self.chosen[name] = None
        return name

    def release(self, names: Sequence[str]) -> None:
        self.names.difference_update(names)
        for name in names:
            self.chosen.pop(name, None)


class Draft:
    """All that has been built, and where the next node goes."""

    def __init__(self, add_standard: Callable[[str, list[DraftValue], dict[str, object]], DraftValue]) -> None:
        self.add_standard = add_standard
        """Adds a node of the default domain that the user did not ask for by name."""
        self.main = self.space = Namespace()
        self.main.root.open_inputs = True
        self.opsets: dict[str, int] = {}
        self.functions: dict[tuple[str, str, bytes], Function] = {}
        """By domain, the name asked for, and body."""
        self.function_names = Namespace()
        self.holds_messages = False
        """Whether a subgraph came as a message, whose nodes no step has seen."""
        self.revised = False
        """Whether a step changed what earlier ones relied on: the type of a value, or which names are taken."""
        self.dead = False
        """Whether the current block never runs, so that only its element types matter."""
        self._depth = 0

    def require_opset(self, domain: str, version: int) -> None:
        if self.opsets.setdefault(domain, version) != version:
            used = f"version {self.opsets[domain]} of domain {domain!r}"
            raise BuildError(f"this graph uses {used}, so it cannot also use version {version}.")

    @contextmanager
    def inside(self, space: Namespace, block: Block, *, dead: bool = False) -> Iterator[None]:
        """Send new nodes to `block` of `space`."""
        if self._depth >= _MAX_NESTING:
            raise LimitError(f"subgraphs and functions nest more than {_MAX_NESTING} deep")
        before = self.space, space.block, self.dead, self._depth
        self.space, space.block, self.dead, self._depth = space, block, self.dead or dead, self._depth + 1
        try:
            yield
        finally:
            self.space, space.block, self.dead, self._depth = before
