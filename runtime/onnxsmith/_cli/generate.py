"""`onnxsmith generate`: the one place where the runtime reaches the generator."""

import warnings
from argparse import Namespace
from pathlib import Path

from onnxsmith._cli.terminal import FINE, UsageError, progress, show
from onnxsmith._cli.wording import counted


def run(arguments: Namespace) -> int:
    try:
        from onnxsmith_codegen.errors import SpecError, SpecWarning
        from onnxsmith_codegen.user_domain import generate_domain
    except ModuleNotFoundError as error:
        raise UsageError(f"generating needs {error.name}. Install onnxsmith with its extra [generate].") from None
    try:
        with progress("Generating"), warnings.catch_warnings(record=True) as doubts:
            warnings.simplefilter("always", SpecWarning)
            changed = generate_domain(Path(arguments.spec), Path(arguments.output))
    except SpecError as error:
        raise UsageError(str(error)) from None
    for doubt in doubts:
        show(("warning: ", "yellow"), f"{doubt.filename}:{doubt.lineno}: {doubt.message}")
    show(f"{arguments.output}: {counted(len(changed), 'file')} changed")
    return FINE
