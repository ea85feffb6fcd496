"""Render a `Spec` into the files of the generated package."""

from onnxsmith_codegen.emit.operators import emit_operators
from onnxsmith_codegen.emit.rendering import Files, render
from onnxsmith_codegen.model import Spec

PACKAGE = "onnxsmith_generated"

_RENDERED_FROM_SPEC = (
    "messages.py",
    "messages.pyi",
    "names.py",
    "dtypes.py",
    "typesets.py",
    "versions.py",
    "records.py",
)


def emit_package(spec: Spec) -> Files:
    return {
        "__init__.py": render("package.py", doc="The ONNX specification as Python: messages, types and operators."),
        "py.typed": "",
        **{name: render(name, spec=spec) for name in _RENDERED_FROM_SPEC},
        **emit_operators(spec.domains, spec.typesets, PACKAGE),
    }
