"""`GraphBuilder`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

from onnxsmith._builder.declaring import ShapeLike, TypeLike, narrowed, require_complete, stated_type
from onnxsmith._builder.draft import BuildError, Draft, DraftValue
from onnxsmith._builder.functions import call_function
from onnxsmith._builder.operands import CONVERSION_ERRORS, as_value, new_constant
from onnxsmith._builder.operators import NodeAdder
from onnxsmith._builder.tensors import as_tensor
from onnxsmith._builder.writing import write_model
from onnxsmith._inference.values import TensorType, ValueType
from onnxsmith._schemas import registry
from onnxsmith_generated.messages import ModelProto
from onnxsmith_generated.opsets.base import AddNode, Operand, Plain, Tensor, Value
from onnxsmith_generated.versions import DEFAULT_OPSET, DOMAINS

P = ParamSpec("P")
R = TypeVar("R")


class GraphBuilder:
    """Builds a model. Nodes come from opsets bound to it, such as `Opset21(builder)`.

    Each step is checked at once, and raises `BuildError` if it would make the model invalid.
    """

    def __init__(self, name: str = "main") -> None:
        self._name = _checked_name(name)
        self._draft = Draft(self._add_standard)

    def use_opset(self, domain: str, version: int) -> AddNode:
        """Fix the version of a domain. Opset classes call this, and add their nodes through the result."""
        return NodeAdder(self._draft, domain, version).add

    def _add_standard(self, op_type: str, inputs: list[DraftValue], attributes: dict[str, object]) -> DraftValue:
        adder = NodeAdder(self._draft, "", self._draft.opsets.get("", DEFAULT_OPSET))
        return adder.add(op_type, inputs, attributes)[0]

    def input(self, name: str, dtype: TypeLike | None, shape: ShapeLike | None = None) -> Value:
        """Add an input. `dtype` is a numpy dtype, an element type's code, or a `TypeProto` for any other type.

        Each entry of `shape` is a size, a name, or None for an unknown size.
        """
        space = self._draft.space
        if not space.block.open_inputs:
            raise BuildError(
                f"input {name!r}: the inputs of a subgraph or a function are its arguments. Add it outside."
            )
        known = stated_type(dtype, shape)
        if space.block is space.root:
            require_complete(known, f"input {name!r}")
        value = DraftValue(space.claim(_checked_name(name)), known, space.block)
        space.block.inputs.append(value)
        return value

    def constant(self, value: Tensor | Plain, name: str | None = None, *, dtype: TypeLike | None = None) -> Value:
        """Copy `value` into a constant, which becomes an initializer if a node uses it.

        Without `dtype`, Python's floats become float32 and its integers int64.
        """
        stated = stated_type(dtype, None)
        if not isinstance(stated, TensorType):
            raise BuildError("a constant must be a tensor.")
        try:
            tensor = as_tensor(value, stated.dtype)
        except CONVERSION_ERRORS as error:
            raise BuildError(f"constant{'' if name is None else f' {name!r}'}: {error}.") from None
        made = new_constant(self._draft, tensor)
        name = (tensor.name or None) if name is None else name
        return made if name is None else self.rename(made, name)

    def output(
        self, value: Operand, name: str | None = None, *, dtype: TypeLike | None = None, shape: ShapeLike | None = None
    ) -> Value:
        """Make `value` the next output. `dtype` and `shape` add to what is inferred, as in `declare`."""
        space = self._draft.main
        if self._draft.space.block is not space.root:
            raise BuildError("the outputs of a subgraph or a function are the values that it returns.")
        source = self._value(value, "output")
        known = narrowed(source, dtype, shape)
        require_complete(known, f"output {name or source.label!r}")
        # A value has one name, so a second takes a copy.
        copied = source.tensor is not None or source in space.root.outputs
        if name is not None and (copied or name != source.label):
            space.require_free(_checked_name(name))
            copied |= source.label in space.chosen
        if copied:
            source = self._add_standard("Identity", [source], {})
        self._learn(source, known)
        if name is not None and name != source.label:
            source.label = space.claim(name)
        space.root.outputs[source] = None
        return source

    def declare(self, value: Value, dtype: TypeLike | None = None, shape: ShapeLike | None = None) -> Value:
        """State what inference cannot know of `value`, and return it. A contradiction is refused."""
        own = self._value(value, "declare")
        self._learn(own, narrowed(own, dtype, shape))
        return own

    def rename(self, value: Value, name: str) -> Value:
        """Give `value` a name within the current name scope, and return it."""
        own, space = self._value(value, "rename"), self._draft.space
        name = space.prefix + _checked_name(name)
        if name != own.label:
            own.label = space.claim(name)
        return own

    @contextmanager
    def scope(self, name: str) -> Iterator[None]:
        """Put `name/` before the names of the nodes, values and constants made inside. Scopes nest."""
        space = self._draft.space
        outer = space.prefix
        space.prefix = f"{outer}{_checked_name(name)}/"
        try:
            yield
        finally:
            space.prefix = outer

    def function(self, body: Callable[P, R], name: str | None = None, *, domain: str = "local") -> Callable[P, R]:
        """Make each call of `body` one node that calls a local function. Serves as a decorator.

        Arguments that are values become its inputs; others are built in. Calls that make the same nodes share it.
        """
        called = _checked_name(getattr(body, "__name__", "function").strip("<>") if name is None else name)
        if domain == DOMAINS[""].full_name or registry.version_range(domain) is not None:
            raise BuildError(f"function {called!r}: domain {domain!r} is one of operators. Choose another.")
        self._draft.require_opset(domain, 1)

        @functools.wraps(body)
        def call(*args: P.args, **kwargs: P.kwargs) -> Any:
            return call_function(self._draft, domain, called, body, args, kwargs)

        return call

    def build(self) -> ModelProto:
        """A new model of all that has been added. Building can go on afterwards."""
        if not self._draft.main.root.outputs:
            raise BuildError(f"graph {self._name!r} has no outputs. Add one with `output`.")
        model = write_model(self._draft, self._name)
        if self._draft.holds_messages or self._draft.revised:
            from onnxsmith._checker import api as checker

            checker.check_strictly(model)
        return model

    def _learn(self, value: DraftValue, known: ValueType | None) -> None:
        nodes = self._draft.space.block.nodes
        # Nothing has used an output of the last node yet. Of very many outputs, only the first are looked through.
        if known != value.known and nodes and value not in nodes[-1][3][:16]:
            self._draft.revised = True
        value.known = known

    def _value(self, operand: object, step: str) -> DraftValue:
        try:
            return as_value(self._draft, operand)
        except CONVERSION_ERRORS as error:
            raise BuildError(f"{step}: {error}.") from None


def _checked_name(name: object) -> str:
    if not isinstance(name, str) or not name:
        raise BuildError(f"a name is text that is not empty, not {name!r}.")
    try:
        name.encode()
    except UnicodeEncodeError:
        raise BuildError(f"the name {name!r} cannot be written as UTF-8.") from None
    return name
