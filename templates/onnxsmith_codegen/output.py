"""Bring a generated package on disk up to date."""

import shutil
import tempfile
from pathlib import Path

from onnxsmith_codegen.emit.rendering import HEADER, Files
from onnxsmith_codegen.errors import SpecError


def _read(package: Path) -> dict[str, bytes]:
    paths = (path for path in package.rglob("*") if path.is_file() and path.parent.name != "__pycache__")
    return {path.relative_to(package).as_posix(): path.read_bytes() for path in paths}


def outdated(files: Files, package: Path) -> list[str]:
    """The files that writing would add, change or remove."""
    old, new = _read(package), {name: text.encode() for name, text in files.items()}
    return sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))


def write_package(files: Files, package: Path) -> list[str]:
    """Replace the folder `package` by `files`, whole or not at all. Returns the files that changed."""
    changed = outdated(files, package)
    if not changed:
        return changed
    _require_generated(package)
    package = package.resolve()
    package.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{package.name}-", dir=package.parent))
    new, old = scratch / "new", scratch / "old"
    try:
        for name, text in files.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(text.encode())
        if package.exists():
            package.rename(old)
        new.rename(package)
    finally:
        if old.exists() and not package.exists():
            old.rename(package)
        shutil.rmtree(scratch)
    return changed


def _require_generated(package: Path) -> None:
    """Refuse to replace a folder of someone's own work."""
    contents = _read(package)
    if contents and not any(data.startswith(HEADER.encode()) for data in contents.values()):
        raise SpecError(package, "this folder holds files that were not generated. Choose a new or empty one.")
