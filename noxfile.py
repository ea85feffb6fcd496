"""Development tasks. `nox -l` lists them."""

import os
import shutil
from pathlib import Path

import nox

nox.needs_version = ">=2025.2.9"
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"
nox.options.sessions = ["tests", "lint"]

PROJECT = nox.project.load_toml("pyproject.toml")


def install(session: nox.Session, *groups: str) -> None:
    """Install the checkout, editable, with the generator and some dependency groups."""
    session.install("-e", ".[generate]", *nox.project.dependency_groups(PROJECT, *groups))


@nox.session
def generate(session: nox.Session) -> None:
    """Regenerate generated/ and docs/operators/ from schema/. With `-- --check`, fail if that would change anything."""
    # The project itself is not installed: it cannot be built while generated/ is missing.
    session.install(*PROJECT["project"]["optional-dependencies"]["generate"])
    sources = {"PYTHONPATH": os.pathsep.join(["templates", "runtime"])}
    session.run("python", "-m", "onnxsmith_codegen", "--reference", "docs/operators", *session.posargs, env=sources)


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests that need no download of a model."""
    install(session, "test")
    session.run("pytest", *(session.posargs or ["-n", "auto", "--dist", "loadfile"]))


@nox.session
def models(session: nox.Session) -> None:
    """Run the tests on real models. The first run downloads about 550 MB."""
    install(session, "test")
    session.run("pytest", "-m", "models and not (heavy or tools or wheel)", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff on all code, and mypy --strict and import-linter on the three packages."""
    install(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy", "--strict")
    session.run("lint-imports", "--no-cache")


@nox.session(venv_backend="virtualenv")
def bench(session: nox.Session) -> None:
    """Time onnxsmith beside onnx and other peers."""
    install(session, "test", "peers", "tools", "architectures", "olive")
    session.run("python", "tests/benchmarks/run.py", *session.posargs)


@nox.session(venv_backend="virtualenv")
def heavy(session: nox.Session) -> None:
    """Run the tests that need minutes, gigabytes or large peers."""
    install(session, "test", "peers", "tools", "architectures")
    session.run("pytest", "-m", "heavy", *session.posargs)


@nox.session(venv_backend="virtualenv")
def tools(session: nox.Session) -> None:
    """Run exporters and optimisers on onnx, and under the alias with no onnx installed, and compare what they make."""
    install(session, "test", "tools", "architectures", "olive")
    session.run("pytest", "-m", "tools", "tests/alias", "tests/checker", *session.posargs)


@nox.session(venv_backend="virtualenv")
def conformance(session: nox.Session) -> None:
    """Run onnx's own Python tests under the alias, and hold them to tests/conformance/expected.toml."""
    install(session, "test")
    (release,) = (pin for pin in PROJECT["dependency-groups"]["oracles"] if pin.startswith("onnx=="))
    source = session.cache_dir / release.replace("==", "-")
    if not source.exists():
        session.run("pip", "download", "--no-deps", "--no-binary", "onnx", "--dest", session.cache_dir, release)
        shutil.unpack_archive(f"{source}.tar.gz", session.cache_dir, filter="data")
    plugins = {"PYTHONPATH": str(Path("tests").resolve())}
    session.chdir(source / "tests" / "python")
    pytest = "-m", "pytest", "-c", os.devnull, "--rootdir", ".", "-p", "conformance.plugin", "-q", "--tb=short"
    session.run("python", "-m", "onnxsmith", "run", *pytest, *session.posargs, env=plugins)


@nox.session
def wheel(session: nox.Session) -> None:
    """Use the built wheel without onnx, on the oldest and newest Python and protobuf."""
    install(session, "test")
    session.install("uv")
    session.run("pytest", "-m", "wheel", "tests/package", *session.posargs)


@nox.session
def pure_protobuf(session: nox.Session) -> None:
    """Run `tests` and `models` on protobuf's pure-Python back end."""
    session.env["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"
    tests(session)
    if not session.posargs:
        models(session)


@nox.session
def fuzz(session: nox.Session) -> None:
    """Run each fuzzer for three minutes, of which its seeds may take half. Arguments go to libFuzzer."""
    install(session, "test")
    session.install("atheris")
    findings = f"-artifact_prefix={session.create_tmp()}/"
    for fuzzer in sorted(Path("tests/fuzz").glob("fuzz_*.py")):
        session.run("python", fuzzer, "-max_total_time=180", findings, *session.posargs, env={"PYTHONPATH": "tests"})


@nox.session
def sync(session: nox.Session) -> None:
    """Add to schema/ the facts that the installed onnx and onnxruntime have and it lacks."""
    install(session, "oracles")
    session.run("python", "-m", "onnxsmith_codegen.sync", *session.posargs)


@nox.session(venv_backend="none")
def windows(session: nox.Session) -> None:
    """Run the file tests on Python for Windows, under Wine. Needs `wine`, `micromamba` and `uv` on the path."""
    home = Path(".nox/windows").resolve()
    python = home / "python"
    if not python.exists():
        create = "micromamba", "create", "--yes", "--quiet", "--platform", "win-64", "--channel", "conda-forge"
        session.run(*create, "--prefix", python, "python=3.11", env={"CONDA_OVERRIDE_WIN": "10"})
    packages = [*PROJECT["project"]["dependencies"], *nox.project.dependency_groups(PROJECT, "test")]
    platform = "--python-platform", "windows", "--python-version", "3.11", "--only-binary", ":all:"
    session.run("uv", "pip", "install", "--quiet", *platform, "--target", python / "Lib" / "site-packages", *packages)
    environment = {"WINEPREFIX": str(home / "wine"), "WINEDEBUG": "-all", "PYTHONPATH": "runtime;generated;templates"}
    session.run("wine", "winecfg", "-v", "win10", env=environment)
    environment["WINEDLLOVERRIDES"] = "ucrtbase=n"  # Wine's own C runtime lacks functions that numpy calls
    # `silent` gives Python a pipe: under Wine it cannot start if its output goes to a file.
    command = "wine", python / "python.exe", "-m", "pytest", *(session.posargs or ["tests/files"])
    print(session.run(*command, env=environment, silent=True))
