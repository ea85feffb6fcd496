"""Reading the tensors and attributes that a model holds, with the data of small external ones."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from onnxsmith._inference.frames import Attributes
from onnxsmith._inference.protos import read_tensor, tracked_layout
from onnxsmith._inference.values import TensorType, tensor_of
from onnxsmith_generated.messages import AttributeProto, NodeProto, TensorProto


def with_stored_data(tensor: TensorProto, folder: str | None = None) -> TensorProto:
    """A copy of an external tensor with its data, from where it was loaded or else from `folder`.

    If that cannot be had, the tensor itself: reporting lost weights is the checker's job.
    """
    from onnxsmith._files.errors import ExternalDataError
    from onnxsmith._files.locator import read_external

    try:
        return TensorProto(data_type=tensor.data_type, dims=tensor.dims, raw_data=read_external(tensor, folder))
    except ExternalDataError:
        return tensor


class Reader:
    """`load` gives an external tensor's copy with the data in it. Without `shapes`, only element types are read."""

    def __init__(self, load: Callable[[TensorProto], TensorProto], *, shapes: bool) -> None:
        self._load, self._shapes = load, shapes

    def type_of(self, tensor: TensorProto) -> TensorType:
        """The type of a tensor, with its contents if they may describe a shape."""
        if not self._shapes:
            return tensor_of(tensor.data_type)
        value = read_tensor(tensor)
        if value.contents is not None or value.dims is None or tracked_layout(value.dtype, value.dims) is None:
            return value
        return value if (loaded := self._loaded(tensor)) is tensor else read_tensor(loaded)

    def attributes_of(self, node: NodeProto, bindings: Mapping[str, AttributeProto] | None) -> Attributes:
        """A node's attributes, with references replaced by the call's `bindings`, and small tensors loaded."""
        attributes = {}
        for attribute in node.attribute[:]:
            name = attribute.name
            if bindings is not None and (reference := attribute.ref_attr_name):
                if reference not in bindings:
                    continue
                attribute = bindings[reference]
            has_tensor = self._shapes and attribute.type == AttributeProto.TENSOR
            if has_tensor and (loaded := self._loaded(held := attribute.t)) is not held:
                attribute = AttributeProto(name=name, type=attribute.type, t=loaded)
            attributes[name] = attribute
        return attributes

    def _loaded(self, tensor: TensorProto) -> TensorProto:
        if tensor.data_location != TensorProto.EXTERNAL:
            return tensor
        return tensor if tracked_layout(tensor.data_type, tuple(tensor.dims)) is None else self._load(tensor)
