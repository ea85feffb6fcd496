"""What a body is to become: its values, and the nodes that compute them."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable
from dataclasses import dataclass, field

from onnxsmith._inference.values import Shape, TensorType, ValueType
from onnxsmith._rewriting.models import AnyBody
from onnxsmith._tensors.dtypes import Array
from onnxsmith_generated.messages import GraphProto, NodeProto, TensorProto
from onnxsmith_generated.records import Operator


@dataclass(eq=False, slots=True)
class Value:
    """One value. Nodes refer to it, and not to its name, until the plan is written."""

    name: str
    type: ValueType | None = None
    """What holds on every run. Nothing that the model merely declares is in it."""
    step: PlannedNode | None = None
    stored: TensorProto | None = None
    """The model's tensor, if the value is a constant that it stores."""
    array: Array | None = None
    """The elements, once they are read or computed."""
    same_as: Value | None = None
    """An earlier value that its readers take instead."""
    is_pinned: bool = False
    """Whether it must exist under its own name, as an output must."""
    is_hidden: bool = False
    """Whether a subgraph defines the name too, so that it must not be used in new places."""
    is_needed: bool = False
    readers: int = 0
    frees: int = 0
    """Bytes of stored constants that go if nothing reads this value."""

    @property
    def shape(self) -> Shape | None:
        """The dimensions of a tensor of known rank."""
        return self.type.dims if isinstance(self.type, TensorType) else None

    @property
    def is_constant(self) -> bool:
        return self.stored is not None or self.array is not None


@dataclass(eq=False, slots=True)
class PlannedNode:
    """One node. None stands for an input or output that it leaves out."""

    node: NodeProto
    operator: Operator | None
    inputs: list[Value | None]
    outputs: list[Value | None] = field(default_factory=list)
    subgraphs: list[PlannedGraph] = field(default_factory=list)
    dropped_attribute: str | None = None


@dataclass(eq=False)
class PlannedGraph:
    """One graph or function."""

    body: AnyBody
    opsets: dict[str, int]
    takes_initializers: bool
    scope: ChainMap[str, Value]
    known: ChainMap[Hashable, list[Value | None]]
    """The outputs of each distinct computation that has run by now, here or in the graphs around."""
    nested_names: set[str]
    steps: list[PlannedNode] = field(default_factory=list)
    outputs: list[Value] = field(default_factory=list)
    branches: list[GraphProto] = field(default_factory=list)
    """Copies of the branches whose contents move in here."""
    made: list[Value] = field(default_factory=list)
    """Constants that no node gave."""
