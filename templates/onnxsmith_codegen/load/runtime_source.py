"""Find rules and kernels by parsing the runtime's source, which cannot be imported before it is generated for."""

import ast
from importlib.util import find_spec
from pathlib import Path

from onnxsmith_codegen.errors import SourceLine, SpecError
from onnxsmith_codegen.load.document import read_text


def folders_of(package: str) -> list[Path]:
    """Where a package of the runtime is."""
    runtime, *inner = package.split(".")
    found = find_spec(runtime)
    return [Path(root, *inner) for root in (found and found.submodule_search_locations) or ()]


def public_functions(path: Path) -> list[ast.FunctionDef]:
    """The functions at the top of a module, but for those that start with an underscore."""
    try:
        statements = ast.parse(read_text(path)).body
    except SyntaxError as error:
        raise SpecError(SourceLine(path, error.lineno or 1), f"{error.msg}.") from None
    return [each for each in statements if isinstance(each, ast.FunctionDef) and not each.name.startswith("_")]
