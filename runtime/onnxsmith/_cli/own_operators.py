"""`--ops`: makes a user's generated operators known to a command."""

import os
import sys
from collections.abc import Iterable
from importlib import import_module

from onnxsmith._cli.terminal import UsageError
from onnxsmith._schemas import registry


def import_operators(packages: Iterable[str]) -> None:
    """Import each package, which is a folder, or a name as `import` takes it in the current folder."""
    for package in packages:
        parent, name = os.path.split(os.path.abspath(package)) if os.path.isdir(package) else (os.getcwd(), package)
        if parent not in sys.path:
            sys.path.insert(0, parent)
        revision = registry.revision
        try:
            import_module(name)
        except ImportError as error:
            raise UsageError(f"--ops {package}: {error}") from None
        if registry.revision == revision and not hasattr(sys.modules[name], "register"):
            raise UsageError(f"--ops {package}: it registers no operators. Give what `onnxsmith generate` wrote.")
