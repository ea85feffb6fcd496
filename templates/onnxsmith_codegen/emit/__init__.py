"""Render a `Spec` into the files of the generated package."""

from collections.abc import Sequence

from onnxsmith_codegen import vocabulary
from onnxsmith_codegen.emit.columns import emit_columns
from onnxsmith_codegen.emit.operators import emit_operators
from onnxsmith_codegen.emit.opsets import emit_opsets
from onnxsmith_codegen.emit.rendering import Files, render
from onnxsmith_codegen.emit.views import emit_views
from onnxsmith_codegen.model import Domain, Spec, TypeSet
from onnxsmith_codegen.structure import Structure

PACKAGE = "onnxsmith_generated"
_PACKAGE_FORMAT = 2

_RENDERED_FROM_SPEC = (
    "messages.py",
    "messages.pyi",
    "names.py",
    "dtypes.py",
    "enumerations.py",
    "typesets.py",
    "versions.py",
    "ir_features.py",
    "departures.py",
    "records.py",
    "expression_helpers.py",
    "rules.py",
    "shape_context.py",
)


def emit_package(spec: Spec) -> Files:
    extensions = emit_operators([spec.extensions], spec.typesets, f"{PACKAGE}.extensions")
    return {
        "__init__.py": render("package.py", doc="The ONNX specification as Python: messages, types and operators."),
        "py.typed": "",
        **{name: render(name, spec=spec, package_format=_PACKAGE_FORMAT) for name in _RENDERED_FROM_SPEC},
        **emit_columns(spec),
        "structure.py": render("structure.py", structure=Structure.of(spec)),
        **emit_operators(spec.domains, spec.typesets, PACKAGE),
        "extensions/__init__.py": render("package.py", doc="What runtimes add to the default domain."),
        **{f"extensions/{path}": text for path, text in extensions.items()},
        "opsets/base.py": render("opset_base.py"),
        **emit_opsets(spec.domains),
        "views/base.py": render("view_base.py"),
        **emit_views(spec.domains),
        vocabulary.FILE: vocabulary.write_vocabulary(spec),
    }


def emit_user_package(domains: Sequence[Domain], standard_typesets: Sequence[TypeSet]) -> Files:
    """A package that refers to itself only relatively, so that it may have any name and place."""
    names = ", ".join(domain.name for domain in domains)
    return {
        "__init__.py": render(
            "user_package.py",
            doc=f"The operators of {names}. Importing this registers them.",
            package_format=_PACKAGE_FORMAT,
        ),
        "py.typed": "",
        **emit_operators(domains, standard_typesets, ""),
        **emit_opsets(domains),
        **emit_views(domains),
    }
