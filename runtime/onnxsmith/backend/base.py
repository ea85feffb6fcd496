"""The classes that a runtime's backend derives from. They check what they are given, and run nothing."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Sequence
from typing import Any

from onnxsmith._checker.api import DEFAULT_CONTEXT, CheckerContext, check_model, check_node
from onnxsmith_generated.messages import IR_VERSION, ModelProto, NodeProto

__all__ = ["Backend", "BackendRep", "Device", "DeviceType", "namedtupledict"]


class DeviceType:
    """The kinds of device."""

    CPU = 0
    CUDA = 1


class Device:
    """A device, read from text such as `CPU` or `CUDA:1`."""

    def __init__(self, device: str) -> None:
        kind, has_number, number = device.partition(":")
        self.type: int = getattr(DeviceType, kind)
        self.device_id = int(number) if has_number else 0


def namedtupledict(typename: str, field_names: Sequence[str], *args: Any, **kwargs: Any) -> type[tuple[Any, ...]]:
    """Make a named tuple class that can be indexed by name too, even by a name that is no identifier."""
    positions = {name: position for position, name in enumerate(field_names)}

    def item(self: tuple[Any, ...], key: Any) -> Any:
        return tuple.__getitem__(self, positions[key] if isinstance(key, str) else key)

    base = namedtuple(typename, field_names, *args, **{"rename": True, **kwargs})  # type: ignore[misc]
    return type(typename, (base,), {"__slots__": (), "__getitem__": item})


class BackendRep:
    """A model that a backend has made ready to run many times."""

    def run(self, inputs: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Return the model's outputs. A backend overrides this."""
        return (None,)


class Backend:
    """A runtime. It overrides `prepare`, and `run_node` if it can run a node alone."""

    @classmethod
    def is_compatible(cls, model: ModelProto, device: str = "CPU", **kwargs: Any) -> bool:
        """Whether the backend can run `model`."""
        return True

    @classmethod
    def supports_device(cls, device: str) -> bool:
        """Whether the backend can run on `device`."""
        return True

    @classmethod
    def prepare(cls, model: ModelProto, device: str = "CPU", **kwargs: Any) -> BackendRep | None:
        """Check `model`. A backend goes on to return it ready to run."""
        check_model(model)
        return None

    @classmethod
    def run_model(cls, model: ModelProto, inputs: Any, device: str = "CPU", **kwargs: Any) -> tuple[Any, ...]:
        """Prepare `model`, and run it once."""
        prepared = cls.prepare(model, device, **kwargs)
        if prepared is None:
            raise NotImplementedError(f"{cls.__name__}.prepare returns nothing to run")
        return prepared.run(inputs)

    @classmethod
    def run_node(
        cls,
        node: NodeProto,
        inputs: Any,
        device: str = "CPU",
        outputs_info: Sequence[tuple[Any, tuple[int, ...]]] | None = None,
        **kwargs: Any,
    ) -> tuple[Any, ...] | None:
        """Check `node`, at the keyword `opset_version` or else the latest. A backend goes on to run it.

        `outputs_info` has the dtype and the shape of each output.
        """
        version = kwargs.get("opset_version")
        check_node(node, DEFAULT_CONTEXT if version is None else CheckerContext(IR_VERSION, {"": version}))
        return None
