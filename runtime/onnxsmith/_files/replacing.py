"""Puts a finished file in another's place, on file systems that rename and on those that do not."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

from onnxsmith._files.errors import FileChangedError
from onnxsmith._files.source import Spool
from onnxsmith._files.stand_ins import open_stores

CAN_REPLACE_OPEN_FILES = os.name != "nt"

PREFIX, SUFFIX = ".onnxsmith-", ".tmp"

_CANNOT_RENAME = frozenset({errno.EBUSY, errno.EXDEV, errno.EACCES, errno.EPERM})
"""A mount point; a file that is open on Windows; another user's file in a shared folder."""

# FUSE and NFS give such names to a replaced file that is still open.
_HIDDEN = ".fuse_hidden", ".nfs"
_ACL = "system.posix_acl_access"


def is_temporary(path: str) -> bool:
    """Whether `path` is one of the files that a save works with, or leaves behind for a while."""
    name = os.path.basename(path)
    return (name.startswith(PREFIX) and name.endswith(SUFFIX)) or name.startswith(_HIDDEN)


def copy_access(original: str, path: str) -> None:
    """Give `path` the owner, mode and ACL of `original`, as far as the system allows."""
    status = os.stat(original)
    for owner, group in (-1, status.st_gid), (status.st_uid, -1):
        with suppress(AttributeError, OSError):
            os.chown(path, owner, group)
    with suppress(OSError):
        # A cache's files are read-only, and the one that takes the place of a link to them is the user's own.
        os.chmod(path, stat.S_IMODE(status.st_mode) | (stat.S_IWUSR if os.path.islink(original) else 0))
    with suppress(AttributeError, OSError):
        os.setxattr(path, _ACL, os.getxattr(original, _ACL))


def flush_to_disk(descriptor: int) -> None:
    """Wait until a file would outlast a power cut."""
    if sys.platform == "darwin":
        import fcntl

        # There `fsync` stops at the drive's cache. Not every file system has the stronger call.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def flush_folders(paths: Iterable[str]) -> None:
    """Make the renames so far outlast a power cut, where a folder can be opened, which it cannot on Windows."""
    for folder in {os.path.dirname(path) for path in paths}:
        with suppress(OSError):
            descriptor = os.open(folder or os.curdir, os.O_RDONLY)
            try:
                flush_to_disk(descriptor)
            finally:
                os.close(descriptor)


def copy_aside(paths: Iterable[str], *, overwriting: bool = False) -> None:
    """Keep the files at `paths`, about to be replaced, for the open models that could not go on reading them."""
    stores, spool = open_stores(), None
    real_paths = set(map(os.path.realpath, paths)) if stores else ()
    for store in stores:
        if isinstance(store.file, str) or (source := store.file.source).path not in real_paths:
            continue
        if overwriting or not (source.is_open and CAN_REPLACE_OPEN_FILES):
            spool = spool or Spool()
            # A file that has already changed is past saving, and says so when it is read.
            with suppress(FileChangedError):
                store.file = spool.add(store.file.blocks())
            source.close()


def copy_content(original: str, path: str) -> None:
    """Overwrite the file at `path`, which stays the same file, with the content of `original`."""
    import shutil

    copy_aside([path], overwriting=True)
    shutil.copyfile(original, path)
    with open(path, "rb+") as file:
        flush_to_disk(file.fileno())


def must_overwrite(error: OSError, path: str) -> bool:
    """Whether a rename failed because the file at `path` has to stay."""
    return error.errno in _CANNOT_RENAME and os.path.isfile(path) and not os.path.islink(path)


def rename_over(ready: str, path: str) -> bool:
    """Give `ready` the name `path`. False if the file there can only be overwritten."""
    try:
        os.replace(ready, path)
    except OSError as error:
        if must_overwrite(error, path):
            return False
        raise
    return True
