"""Every public name in every module of onnx: its presence, signature and defaults, or why it is left out."""

import ast
import importlib
import inspect
from pathlib import Path

import onnx
import pytest

import onnxsmith
from support.schemas import run_python

MODULES_LEFT_OUT = {
    "backend.sample": "a part of onnx's test corpus",
    "backend.test": "onnx's test corpus, which runs without the alias",
    "defs.gen_doc": "a script that writes onnx's documentation",
    "defs.gen_shape_inference_information": "a script that writes onnx's documentation",
    "frontend": "an empty package",
    "fuzz": "onnx's fuzzers",
    "gen_proto": "a script of onnx's build",
    "reference.ops": "the package itself is compared; its modules are onnx's kernels, and `load_op` gives ours",
}
"""Each stands for the modules inside it too."""

NAMES_LEFT_OUT = {
    "gen_proto": "a script of onnx's build",
    "C": "the native module, which the alias has",
    "IO TYPE_CHECKING": "imports from `typing`",
    "DefaultNone Graph OnnxType OpFunction OpFunctionContextDependant RefAttrName": (
        "how onnx's evaluator holds attributes and functions; ours resolves them before an `OpRun` is called"
    ),
    "SparseTensor to_sparse_tensor": "our evaluator makes a sparse tensor dense, as `numpy_helper.to_array` does",
    "SymbolBindings check_shape check_value_against_type": "the inner steps of `check_shape_annotations=True`",
}
LEFT_OUT = {name for names in NAMES_LEFT_OUT for name in names.split()}

ARGUMENTS_LEFT_OUT = {"OpRun.run": {"linked_attributes", "bindings"}}
"""onnx's evaluator passes these to its own kernels. Ours resolves attributes and checks shapes outside them."""

ONLY_UNDER_THE_ALIAS = {
    **dict.fromkeys(("onnx_data_pb", "onnx_data_pb2", "onnx_ml_pb2"), "onnx_pb"),
    **dict.fromkeys(("onnx_operators_pb", "onnx_operators_ml_pb2"), "onnx_pb"),
    "reference.reference_evaluator": "reference",
}
"""Without the alias, their names are in these modules."""


def modules_of_onnx():
    root = Path(onnx.__file__).parent
    paths = [path.relative_to(root).with_suffix("").parts for path in root.rglob("*.py")]
    return sorted(".".join(part for part in parts if part != "__init__") for parts in paths)


def is_within(module, outer):
    return f"{module}.".startswith(f"{outer}.")


def is_public(module):
    return "._" not in f".{module}" and not any(is_within(module, outer) for outer in MODULES_LEFT_OUT)


MODULES = [*filter(is_public, modules_of_onnx()), "_mapping", "reference.ops"]


def counterparts(module):
    ours = ONLY_UNDER_THE_ALIAS.get(module, module)
    return importlib.import_module(f"onnx.{module}".rstrip(".")), importlib.import_module(
        f"onnxsmith.{ours}".rstrip(".")
    )


def public_names(module):
    """What a module exports, and the public functions, classes and constants that it defines besides."""
    defined = {
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and (name.isupper() or getattr(value, "__module__", None) == module.__name__)
    }
    return sorted({*getattr(module, "__all__", ()), *defined})


def parameters(function):
    listed = [p for p in inspect.signature(function).parameters.values() if not p.name.startswith("_")]
    return [
        (p.name, p.kind, p.default if isinstance(p.default, int | float | str | None) else p.default is p.empty)
        for p in listed
    ]


def assert_serves(ours, theirs, name):
    """Ours may add optional keyword arguments, and nothing else."""
    expected = [p for p in parameters(theirs) if p[0] not in ARGUMENTS_LEFT_OUT.get(name, ())]
    found = parameters(ours)
    added = [p for p in inspect.signature(ours).parameters.values() if p.name not in {name for name, *_ in expected}]
    assert [p for p in found if p[0] not in {a.name for a in added}] == expected, name
    assert all(p.kind is p.KEYWORD_ONLY and p.default is not p.empty for p in added), name


@pytest.mark.parametrize("module", MODULES)
def test_names_signatures_and_exceptions_match_those_of_onnx(module):
    theirs, ours = counterparts(module)
    names = [name for name in public_names(theirs) if name not in LEFT_OUT]
    assert [name for name in names if not hasattr(ours, name)] == []
    for name in names:
        original, counterpart = getattr(theirs, name), getattr(ours, name)
        if inspect.isfunction(inspect.unwrap(original)):
            assert_serves(counterpart, original, name)
        elif isinstance(original, int | str):
            assert counterpart == original, name
        elif inspect.isclass(original) and issubclass(original, Exception):
            catching = {key for key, value in vars(ours).items() if any(value is base for base in counterpart.__mro__)}
            catching.update(base.__name__ for base in counterpart.__mro__)
            assert {base.__name__ for base in original.__mro__} <= catching, name
        elif inspect.isclass(original):
            members = [member for member in vars(original) if not member.startswith("_")]
            assert [member for member in members if not hasattr(counterpart, member)] == [], name
            for member in ["__init__", *members]:
                if inspect.isfunction(vars(original).get(member)) and name != "ProtoSerializer":
                    assert_serves(getattr(counterpart, member), getattr(original, member), f"{name}.{member}")


def test_all_that_is_listed_as_left_out_is_in_onnx_and_missing_here():
    assert [outer for outer in MODULES_LEFT_OUT if not any(is_within(name, outer) for name in modules_of_onnx())] == []
    pairs = map(counterparts, MODULES)
    missing = {name for theirs, ours in pairs for name in public_names(theirs) if not hasattr(ours, name)}
    assert missing == LEFT_OUT


def test_the_alias_serves_every_module_with_all_its_names():
    names = {
        f"onnx.{module}".rstrip("."): sorted({*public_names(counterparts(module)[0])} - LEFT_OUT) for module in MODULES
    }
    script = f"""
import importlib, onnxsmith
onnxsmith.install_as_onnx()
for module, names in {names!r}.items():
    print(*(f"{{module}}.{{name}}" for name in names if not hasattr(importlib.import_module(module), name)))
"""
    assert run_python(script).split() == []


def test_the_version_is_the_oracles():
    assert onnxsmith.__version__ == onnx.__version__


def test_type_checkers_see_every_lazy_name():
    tree = ast.parse(Path(onnxsmith.__file__).read_text(encoding="utf-8"))
    typed = {alias.asname for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names}
    assert {*onnxsmith._HOMES, *onnxsmith._SUBMODULES} - {*onnxsmith.MESSAGE_NAMES} == typed - {None}
