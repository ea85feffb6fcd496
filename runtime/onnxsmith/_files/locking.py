"""Makes the saves of models with data files in one folder take turns."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from onnxsmith._files.replacing import PREFIX, SUFFIX

LOCK_NAME = f"{PREFIX}lock{SUFFIX}"
PATIENCE_SECONDS = 60.0


def _take(path: str, held: ExitStack) -> bool:
    """Try once. A file of its own is locked, since users lock the folder. The lock ends with its process."""
    if sys.platform == "win32":
        import msvcrt

        # An open file cannot be removed there, so the last one to close it does that.
        held.callback(_remove, path)
        try:
            file = held.enter_context(open(path, "ab", 0))  # noqa: SIM115
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        held.callback(msvcrt.locking, file.fileno(), msvcrt.LK_UNLCK, 1)
        return True
    import fcntl

    flags = os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | flags, 0o666)
    except PermissionError:
        try:
            descriptor = os.open(path, os.O_RDONLY | flags)  # another user's
        except (FileNotFoundError, PermissionError):
            return False
    held.callback(os.close, descriptor)
    with suppress(OSError):
        os.fchmod(descriptor, 0o666)  # whatever the umask, as a kill leaves it to the next user
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # A process that is forked meanwhile would otherwise hold it on.
        held.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
    except BlockingIOError:
        return False
    except OSError as error:
        if error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.EBADF):
            raise
    # The last holder has removed the file that it locked, which may be this one.
    with suppress(FileNotFoundError):
        if os.path.samestat(os.fstat(descriptor), os.stat(path)):
            held.callback(_remove, path)
            return True
    return False


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """Hold the lock of `folder`. One that may not be written to has no data file to replace, and needs none."""
    path, deadline = os.path.join(folder, LOCK_NAME), time.monotonic() + PATIENCE_SECONDS
    try:
        while True:
            with ExitStack() as held:
                if not os.access(folder, os.W_OK) or _take(path, held):
                    yield
                    return
            if time.monotonic() > deadline:
                problem = f"another save has held this lock for {PATIENCE_SECONDS:g} seconds. Nothing was replaced"
                raise TimeoutError(errno.ETIMEDOUT, problem, path)
            time.sleep(0.002)
    except KeyboardInterrupt:
        # It may have come just after the file was made. Only a holder may remove that.
        with suppress(OSError), ExitStack() as held:
            _take(path, held)
        raise
