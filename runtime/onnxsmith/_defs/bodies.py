"""The part of `OpSchema` that deals with operators defined as functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.records import Operator

# Looking up a schema must not load protobuf, so the methods import what they need.
if TYPE_CHECKING:
    from onnxsmith_generated.messages import FunctionProto, NodeProto, TypeProto

_MOST_FIXED = 1024
_fixed: dict[tuple[int, int], tuple[Operator, bytes]] = {}
"""Bodies that serve every node, by record and opset. Each keeps its record alive, so that its id stays its own."""


class FunctionBodies(Schema):
    """As in onnx, the getters take and give serialized messages, and give no bytes where there is no body."""

    @property
    def has_function(self) -> bool:
        """Whether one body serves every node."""
        return bool(self.function_opset_versions)

    @property
    def has_context_dependent_function(self) -> bool:
        """Whether there is a body that depends on a node's attributes and input types."""
        return bool(self.context_dependent_function_opset_versions)

    @property
    def all_function_opset_versions(self) -> list[int]:
        return list(self.record.body.opsets) if self.record.body else []

    @property
    def function_opset_versions(self) -> list[int]:
        body = self.record.body
        return list(body.opsets) if body and not body.contextual else []

    @property
    def context_dependent_function_opset_versions(self) -> list[int]:
        body = self.record.body
        return list(body.opsets) if body and body.contextual else []

    @property
    def function_body(self) -> FunctionProto:
        """The body for the last of `function_opset_versions`, or an empty function."""
        from onnxsmith_generated.messages import FunctionProto

        return FunctionProto.FromString(self._function_body)

    @property
    def _function_body(self) -> bytes:
        body = self.record.body
        return self.get_function_with_opset_version(body.opsets[-1]) if body else b""

    def get_function_with_opset_version(self, opset_version: int, /) -> bytes:
        """The body that serves every node, for this version of the operator's domain."""
        body = self.record.body
        if body is None or body.contextual:
            return b""
        key = id(self.record), opset_version
        if (known := _fixed.get(key)) is None:
            if len(_fixed) >= _MOST_FIXED:
                _fixed.clear()
            known = _fixed[key] = self.record, self._serialized(opset_version, b"", ())
        return known[1]

    def get_context_dependent_function(self, node: bytes, input_types: Sequence[bytes], /) -> bytes:
        """The body for a `NodeProto` whose inputs have these `TypeProto`s, at the operator's own version."""
        return self.get_context_dependent_function_with_opset_version(self.record.since, node, input_types)

    def get_context_dependent_function_with_opset_version(
        self, opset_version: int, node: bytes, input_types: Sequence[bytes], /
    ) -> bytes:
        """The body for a `NodeProto` whose inputs have these `TypeProto`s, for this version of the domain."""
        body = self.record.body
        return self._serialized(opset_version, node, input_types) if body and body.contextual else b""

    def _serialized(self, opset: int, node: bytes, input_types: Sequence[bytes]) -> bytes:
        from onnxsmith._bodies.expansion import NoBodyError, serialized_body
        from onnxsmith_generated.messages import NodeProto, TypeProto

        types = list(map(TypeProto.FromString, input_types))
        try:
            return serialized_body(self.record, NodeProto.FromString(node), types, {self.record.domain: opset})
        except NoBodyError:
            return b""

    def function_for(
        self, node: NodeProto, input_types: Sequence[TypeProto | None], opsets: Mapping[str, int]
    ) -> FunctionProto:
        """The body, of either kind, for `node` in a model that imports `opsets`. A `ValueError` says why there is none.

        It refers to attributes by name: whoever inlines it gives those that the node omits their defaults.
        """
        from onnxsmith._bodies.expansion import serialized_body
        from onnxsmith_generated.messages import FunctionProto

        return FunctionProto.FromString(serialized_body(self.record, node, input_types, opsets))
