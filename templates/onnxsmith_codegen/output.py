"""Bring a generated package on disk up to date."""

import os
import shutil
import tempfile
from pathlib import Path

from onnxsmith_codegen.emit.rendering import HEADER, Files
from onnxsmith_codegen.errors import SpecError

MANIFEST = "generated.txt"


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
    # Only the top counts: a folder that has a generated one somewhere inside it is not generated itself.
    headers = (data.partition(b"\n")[0] for name, data in contents.items() if "/" not in name)
    if contents and not any(HEADER.encode() in header for header in headers):
        raise SpecError(package, "this folder holds files that were not generated. Choose a new or empty one.")


def merge_package(files: Files, package: Path) -> list[str]:
    """Write `files` into a folder that may also hold a user's own. Returns the files that changed.

    Only a file that an earlier run listed, and that still has its header, is replaced or removed.
    """
    new = {name: text.encode() for name, text in files.items()}
    new[MANIFEST] = "\n".join([HEADER, *sorted(files), ""]).encode()
    ours = _generated_earlier(package)
    changed = [name for name, data in new.items() if _contents(package / name) != data]
    hidden = sorted({f"{name.partition('/')[0]}.py" for name in files if "/" in name})
    for name in [*changed, *hidden]:
        if name not in ours and os.path.lexists(package / name):
            raise SpecError(package / name, "this file was not generated, and is in the way. Move or rename it.")
    stale = sorted(ours - new.keys())
    if changed:
        package.mkdir(parents=True, exist_ok=True)
        # Everything is written before anything is replaced, so a full disk leaves the old package.
        with tempfile.TemporaryDirectory(prefix=".new-", dir=package) as scratch:
            for number, name in enumerate(changed):
                Path(scratch, str(number)).write_bytes(new[name])
                (package / name).parent.mkdir(parents=True, exist_ok=True)
            for number, name in enumerate(changed):
                Path(scratch, str(number)).replace(package / name)
    for name in stale:
        (package / name).unlink()
    return sorted([*changed, *stale])


def _contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _generated_earlier(package: Path) -> set[str]:
    listed = (_contents(package / MANIFEST) or b"").decode(errors="replace").splitlines()[1:]
    inside = (name for name in (MANIFEST, *listed) if (package / name).resolve().is_relative_to(package.resolve()))
    return {name for name in inside if (_contents(package / name) or b"").startswith(HEADER.encode())}
