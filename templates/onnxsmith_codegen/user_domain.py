"""Turn a user's own operators into a package of schemas, builders and function bodies."""

import keyword
from pathlib import Path

from onnxsmith_codegen.emit import PACKAGE, emit_user_package
from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.load.rules import warn_of_missing_functions
from onnxsmith_codegen.load.user_spec import load_user_spec
from onnxsmith_codegen.output import merge_package
from onnxsmith_codegen.vocabulary import read_vocabulary


def generate_domain(spec: Path, output: Path) -> list[str]:
    """Make the folder `output` a package for the YAML file or folder `spec`. Returns the files that changed.

    The user's own files in `output` stay as they are. A mistake raises `SpecError` before anything is written. What
    is only suspect gives a `SpecWarning`.
    """
    spec, output = Path(spec), Path(output)
    name = output.resolve().name
    if not name.isidentifier() or keyword.iskeyword(name):
        raise SpecError(output, f"this folder becomes the package, and Python cannot import one called {name!r}.")
    standard = read_vocabulary(PACKAGE)
    domains = load_user_spec(spec, standard)
    warn_of_missing_functions(domains, output)
    return merge_package(emit_user_package(domains, standard.typesets), output)
