"""`python -m onnxsmith_codegen`: regenerate `generated/` from `schema/`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from onnxsmith_codegen.emit import PACKAGE, emit_package
from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.load import load_spec
from onnxsmith_codegen.output import outdated, write_package


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="onnxsmith_codegen", description="Generate the package from its schema.")
    parser.add_argument("--schema", type=Path, default=Path("schema"), help="the schema folder")
    parser.add_argument("--output", type=Path, default=Path("generated"), help="the folder that gets the package")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if the output is out of date")
    arguments = parser.parse_args(argv)
    package = arguments.output / PACKAGE
    try:
        files = emit_package(load_spec(arguments.schema))
        changed = outdated(files, package) if arguments.check else write_package(files, package)
    except (SpecError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    if arguments.check and changed:
        print(f"{package} is out of date: {', '.join(changed)}. Run `nox -s generate`.", file=sys.stderr)
        return 1
    print(f"{package}: {len(files)} files, {len(changed)} changed")
    return 0


if __name__ == "__main__":
    sys.exit(main())
