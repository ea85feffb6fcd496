"""`python -m onnxsmith_codegen.sync`: follow a new release of onnx or onnxruntime."""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from onnxsmith_codegen.errors import SpecError


def main(argv: Sequence[str] | None = None) -> int:
    description = "Add to the schema the facts that the installed onnx and onnxruntime have and it lacks."
    parser = argparse.ArgumentParser(prog="onnxsmith_codegen.sync", description=description)
    parser.add_argument("--schema", type=Path, default=Path("schema"), help="the schema folder")
    arguments = parser.parse_args(argv)
    if find_spec("onnx") is None:
        print("There is nothing to compare with. Install the release of onnx that you want to follow.", file=sys.stderr)
        return 2
    from onnxsmith_codegen.sync.update import sync

    try:
        print(sync(arguments.schema))
    except (SpecError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
