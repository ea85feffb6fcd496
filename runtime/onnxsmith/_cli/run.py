"""`onnxsmith run`."""

import multiprocessing.spawn
import os
import runpy
import sys
from collections.abc import Callable
from importlib.util import find_spec

from onnxsmith._alias import install_as_onnx
from onnxsmith._cli.terminal import FAILED, FINE, complain


def run_program(words: list[str]) -> int:
    """Do what `python WORDS` does, under the alias."""
    is_module = words[0] == "-m"
    program, *arguments = words[is_module:] or [""]
    sys.argv = [program, *arguments]
    sys.path.insert(0, os.getcwd() if is_module else os.path.dirname(os.path.realpath(program)))
    _install()
    if not (_has_module(program) if is_module else os.path.exists(program)):
        complain(f"there is no {'module' if is_module else 'script'} {program!r}. See `onnxsmith run --help`.")
        return FAILED
    if is_module:
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        # Python makes `__file__` absolute, so that a script's source is still found after it changes folder.
        runpy.run_path(os.path.abspath(program), run_name="__main__")
    return FINE


class _Alias:
    """Installs the alias in the process that unpickles it."""

    def __reduce__(self) -> tuple[Callable[[], None], tuple[()]]:
        return _install, ()


def _install() -> None:
    """Install the alias here and in multiprocessing's workers, which import the program afresh unless forked."""
    install_as_onnx()
    # A worker unpickles this data before it imports anything of the program's.
    preparation = multiprocessing.spawn.get_preparation_data
    multiprocessing.spawn.get_preparation_data = lambda name: {**preparation(name), "onnxsmith": _Alias()}
    if "forkserver" in multiprocessing.get_all_start_methods():
        # The server would import the program, and with it onnx, before any worker's data arrives.
        multiprocessing.set_forkserver_preload([])


def _has_module(name: str) -> bool:
    try:
        return find_spec(name) is not None
    except (ModuleNotFoundError, ValueError):
        return False
