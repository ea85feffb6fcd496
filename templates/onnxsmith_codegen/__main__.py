"""`python -m onnxsmith_codegen`: regenerate `generated/` from `schema/`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from onnxsmith_codegen.emit import PACKAGE, emit_package
from onnxsmith_codegen.emit.reference import emit_reference
from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.load import load_spec
from onnxsmith_codegen.output import outdated, write_package


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="onnxsmith_codegen", description="Generate the package from its schema.")
    parser.add_argument("--schema", type=Path, default=Path("schema"), help="the schema folder")
    parser.add_argument("--output", type=Path, default=Path("generated"), help="the folder that gets the package")
    parser.add_argument("--reference", type=Path, help="a folder that gets the operator reference")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if the output is out of date")
    arguments = parser.parse_args(argv)
    try:
        spec = load_spec(arguments.schema)
        folders = {arguments.output / PACKAGE: emit_package(spec)}
        if arguments.reference:
            folders[arguments.reference] = emit_reference(spec)
        for folder, files in folders.items():
            changed = outdated(files, folder) if arguments.check else write_package(files, folder)
            if arguments.check and changed:
                print(f"{folder} is out of date: {', '.join(changed)}. Run `nox -s generate`.", file=sys.stderr)
                return 1
            print(f"{folder}: {len(files)} files, {len(changed)} changed")
    except (SpecError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
