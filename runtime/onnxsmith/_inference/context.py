"""onnx's interface for users' inference functions, which speaks in messages."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from onnxsmith._core.errors import InferenceError
from onnxsmith._core.messages import adopt
from onnxsmith._inference.contents import is_integral
from onnxsmith._inference.dims import Dim, Expr
from onnxsmith._inference.encoding import plain_name, type_message
from onnxsmith._inference.merging import instantiate, map_tensor
from onnxsmith._inference.node import Node
from onnxsmith._inference.protos import read_tensor, read_type
from onnxsmith._inference.values import Contradiction, TensorType, ValueType
from onnxsmith_generated.messages import AttributeProto, SparseTensorProto, TensorProto, TensorShapeProto, TypeProto


class _PositionError(InferenceError, RuntimeError):
    """The node has no input or output there. Functions written for onnx catch RuntimeError."""


def _position(index: int) -> int:
    if index < 0:
        raise TypeError(f"a position counts from 0, so it cannot be {index}")
    return index


class InferenceContext:
    """What a function given to `OpSchema.set_type_and_shape_inference_function` sees of a node."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._outputs = [TypeProto() for _ in range(node.output_count)]
        # A dimension that the function copies comes back as the expression that it was.
        self._dims: dict[str, Expr] = {}

    def get_display_name(self) -> str:
        """The node's operator, for messages."""
        return f"node {self._node.op_type}"

    def get_attribute(self, name: str, /) -> AttributeProto | None:
        """An attribute that the node gives."""
        return self._node.attributes.get(name)

    def get_num_inputs(self) -> int:
        """The number of inputs, those left empty included."""
        return len(self._node.inputs)

    def get_num_outputs(self) -> int:
        """The number of outputs."""
        return len(self._outputs)

    def has_input(self, index: int, /) -> bool:
        """Whether the input is given and its type known."""
        return self._node.input(_position(index)) is not None

    def has_output(self, index: int, /) -> bool:
        """Whether the node has this output."""
        return _position(index) < len(self._outputs)

    def get_input_type(self, index: int, /) -> TypeProto | None:
        """An input's type; None if absent or unknown."""
        return self._message(self._input(index))

    def get_input_data(self, index: int, /) -> TensorProto | None:
        """An input's value, if it is a constant."""
        value = self._input(index)
        stored = self._node.surroundings.constant(index)
        if isinstance(stored, TensorProto):
            return stored
        if not isinstance(value, TensorType) or (numbers := self._node.floats(index)) is None:
            return None
        from onnxsmith._helper.values import make_tensor

        return make_tensor("", value.dtype, [dim for dim in value.shape if isinstance(dim, int)], numbers)

    def get_input_sparse_data(self, index: int, /) -> SparseTensorProto | None:
        """An input's value, if it is a sparse constant."""
        self._input(index)
        stored = self._node.surroundings.constant(index)
        return stored if isinstance(stored, SparseTensorProto) else None

    def get_symbolic_input(self, index: int, /) -> TensorShapeProto | None:
        """The elements of a small integer input, as the dimensions of a shape."""
        value = self._input(index)
        if not isinstance(value, TensorType) or value.contents is None or not is_integral(value.dtype):
            return None
        shape = TensorShapeProto()
        for element in value.contents:
            entry = shape.dim.add()
            if isinstance(element, int):
                entry.dim_value = element
            elif isinstance(element, Expr):
                entry.dim_param = self._name(element)
        return shape

    def get_output_type(self, index: int, /) -> TypeProto:
        """A copy of what has been set for an output."""
        return TypeProto.FromString(self._outputs[self._output(index)].SerializeToString())

    def set_output_type(self, index: int, proto: TypeProto, /) -> bool:
        """Give an output its type."""
        self._outputs[self._output(index)].CopyFrom(adopt(proto, TypeProto))
        return True

    def get_graph_attribute_inferencer(self, name: str, /) -> GraphInferencer:
        """What infers the graph in an attribute."""
        if name not in self._node.attributes:
            raise InferenceError(f"the node has no graph attribute {name!r}")
        return GraphInferencer(self, name)

    def _input(self, index: int) -> ValueType | None:
        if _position(index) >= len(self._node.inputs):
            raise _PositionError(f"there is no input {index}")
        return self._node.inputs[index]

    def _output(self, index: int) -> int:
        if not self.has_output(index):
            raise _PositionError(f"there is no output {index}")
        return index

    def _name(self, dim: Expr) -> str:
        text = plain_name(dim) or dim.text
        self._dims[text] = dim
        return text

    def _message(self, value: ValueType | None) -> TypeProto | None:
        return None if value is None else type_message(value, self._name)

    def _value(self, proto: TypeProto | None) -> ValueType | None:
        def restored(dim: Dim) -> Dim:
            return self._dims.get(dim.name or "", dim) if isinstance(dim, Expr) else dim

        value = None if proto is None else read_type(proto)
        value = map_tensor(value, lambda core: core.with_shape(core.dims and map(restored, core.dims)))
        return instantiate(value, self._node.fresh)


class GraphInferencer:
    """Infers the graph in one attribute of a node."""

    def __init__(self, context: InferenceContext, attribute: str) -> None:
        self._context = context
        self._attribute = attribute

    def do_inferencing(
        self, input_types: Sequence[TypeProto | None], input_data: Sequence[TensorProto | None], /
    ) -> list[TypeProto | None]:
        """The types of the graph's outputs, given the types of its inputs and any constant values."""
        context = self._context
        inputs = list(map(context._value, input_types))
        for index, data in enumerate(input_data[: len(inputs)]):
            if data is not None:
                inputs[index] = read_tensor(data)
        return list(map(context._message, context._node.run(self._attribute, inputs)))


def run_for_user(infer: Callable[[Node], Sequence[ValueType | None]], context: InferenceContext) -> None:
    """Set the outputs of a context's node to those that `infer` gives."""
    for index, value in enumerate(infer(context._node)):
        context.set_output_type(index, context._message(value) or TypeProto())


def run_users_rule(function: Callable[[InferenceContext], object], node: Node) -> list[ValueType | None]:
    """The output types that a user's function sets."""
    node.reusable = False  # it may read constants, which the cache does not tell apart
    context = InferenceContext(node)
    try:
        function(context)
    except InferenceError as error:
        raise Contradiction(str(error)) from error
    return list(map(context._value, context._outputs))
