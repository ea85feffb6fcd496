"""For operators of your own: what a shape function uses, and how a generated package registers itself."""

from collections.abc import Iterable
from importlib.util import resolve_name

from onnxsmith._inference.dims import Dim, ceil_div, maximum, minimum, product, total
from onnxsmith._inference.node import Node
from onnxsmith._inference.values import MapType, OptionalType, SequenceType, TensorType, tensor
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.records import PACKAGE_FORMAT, Conversion, Operator

__all__ = [
    "Dim",
    "MapType",
    "Node",
    "OptionalType",
    "SequenceType",
    "TensorType",
    "ceil_div",
    "maximum",
    "minimum",
    "product",
    "register",
    "tensor",
    "total",
]


def register(package: str, operators: Iterable[Operator], package_format: int = 1) -> None:
    """Make the operators of a generated package known. One that is already registered just so is left as it is."""
    if package_format != PACKAGE_FORMAT:
        raise ImportError(
            f"another version of onnxsmith generated the package {package!r}. Generate it again from its YAML, "
            "with `onnxsmith generate`.",
            name=package,
        )
    for record in operators:
        shape, body = record.shape, record.body
        kernel, step = record.kernel, record.step
        placed = record._replace(
            shape=shape and shape._replace(module=resolve_name(shape.module, package)),
            kernel=kernel and kernel._replace(module=resolve_name(kernel.module, package)),
            body=body and body._replace(module=resolve_name(body.module, package)),
            step=step and step._replace(up=_placed(step.up, package), down=_placed(step.down, package)),
        )
        if all(known.record != placed for known in registry.history(placed.name, placed.domain)):
            registry.add(Schema.from_record(placed))


def _placed(conversion: Conversion | None, package: str) -> Conversion | None:
    return conversion and conversion._replace(module=resolve_name(conversion.module, package))
