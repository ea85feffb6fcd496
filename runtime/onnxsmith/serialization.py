"""The formats that messages are saved in, and a registry where users can add their own."""

from onnxsmith._files.serializers import ProtoSerializer, registry

__all__ = ["ProtoSerializer", "registry"]
