"""`onnxsmith run`."""

import multiprocessing.spawn
import os
import runpy
import sys
from collections.abc import Callable
from importlib.util import find_spec

from onnxsmith._alias import install_as_onnx
from onnxsmith._cli.own_operators import import_operators
from onnxsmith._cli.terminal import FAILED, FINE, UsageError, complain


def run_program(words: list[str]) -> int:
    """Do what `python WORDS` does, under the alias."""
    packages = []
    while len(words) > 1 and words[0] == "--ops":
        packages.append(words[1])
        words = words[2:]
    is_module = words[:1] == ["-m"]
    program, *arguments = words[is_module:] or [""]
    sys.argv = [program, *arguments]
    sys.path.insert(0, os.getcwd() if is_module else os.path.dirname(os.path.realpath(program)))
    try:
        _install(packages)
    except UsageError as error:
        complain(str(error))
        return FAILED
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

    def __init__(self, packages: list[str]) -> None:
        self._packages = packages

    def __reduce__(self) -> tuple[Callable[[list[str]], None], tuple[list[str]]]:
        return _install, (self._packages,)


def _install(packages: list[str]) -> None:
    """Install the alias here and in multiprocessing's workers, which import the program afresh unless forked."""
    install_as_onnx()
    import_operators(packages)
    packages = [os.path.abspath(package) if os.path.isdir(package) else package for package in packages]
    # A worker unpickles this data before it imports anything of the program's.
    preparation = multiprocessing.spawn.get_preparation_data
    multiprocessing.spawn.get_preparation_data = lambda name: {**preparation(name), "onnxsmith": _Alias(packages)}
    if "forkserver" in multiprocessing.get_all_start_methods():
        # The server would import the program, and with it onnx, before any worker's data arrives.
        multiprocessing.set_forkserver_preload([])


def _has_module(name: str) -> bool:
    try:
        return find_spec(name) is not None
    except (ModuleNotFoundError, ValueError):
        return False
