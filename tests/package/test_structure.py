"""Imports go one way, and nothing loads before it is needed."""

import ast
import sys

import pytest

import onnxsmith
from onnxsmith._files.serializers import _Registry
from support import ROOT, small_model
from support.schemas import run_python


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "allowed", "exceptions"),
    [
        ("generated/onnxsmith_generated", {"google", "numpy"}, {}),
        (
            "runtime/onnxsmith",
            {"onnxsmith_generated", "google", "numpy", "ml_dtypes", "rich"},
            {"_cli/generate.py": {"onnxsmith_codegen"}, "_evaluation/kernels/": {"PIL", "gguf"}},
        ),
        (
            "templates/onnxsmith_codegen",
            {"google", "jinja2", "ruamel"},
            {"sync/": {"onnx", "onnxruntime", "numpy", "ml_dtypes"}},
        ),
    ],
)
def test_imports_go_one_way(folder, allowed, exceptions):
    package = ROOT / folder
    for path in package.rglob("*.py"):
        name = path.relative_to(package).as_posix()
        extra = {other for prefix, others in exceptions.items() if name.startswith(prefix) for other in others}
        assert set(imported_packages(path)) - sys.stdlib_module_names <= {package.name, *allowed, *extra}, name


@pytest.mark.parametrize(
    ("work", "absent"),
    [
        ("onnx.defs.get_schema('Conv')", ["google.protobuf", "numpy", "onnxsmith_generated.operators.ai_onnx.pooling"]),
        ("onnx.save(onnx.load(path), path)", ["numpy", "rich", "onnxsmith_generated.operators"]),
        ("onnx.checker.check_model(path)", ["ml_dtypes", "rich"]),
        ("onnx.numpy_helper.to_array(onnx.load(path).graph.initializer[0])", ["ml_dtypes"]),
    ],
)
def test_only_what_is_used_is_imported(tmp_path, work, absent):
    (path := tmp_path / "model.onnx").write_bytes(small_model())
    loaded = run_python(f"import sys, onnxsmith as onnx; path = {str(path)!r}; {work}; print(*sys.modules)").split()
    assert not set(absent) & set(loaded)


def test_every_exported_name_resolves():
    assert all(getattr(onnxsmith, name) is not None for name in onnxsmith.__all__)
    assert set(onnxsmith.__all__) <= set(dir(onnxsmith))
    with pytest.raises(AttributeError, match="no attribute 'lod'"):
        _ = onnxsmith.lod


def test_users_can_register_a_format(tmp_path, monkeypatch):
    class Hex:
        supported_format = "hex"
        file_extensions = (".hex",)

        def serialize_proto(self, proto):
            return proto.SerializeToString().hex().encode()

        def deserialize_proto(self, serialized, proto):
            proto.ParseFromString(bytes.fromhex(serialized.decode()))
            return proto

    registry = onnxsmith.serialization.registry
    monkeypatch.setattr(registry, "__dict__", vars(_Registry()))
    with pytest.raises(ValueError, match="Unsupported format 'hex'"):
        registry.get("hex")
    registry.register(Hex())
    onnxsmith.save(onnxsmith.load_model_from_string(small_model()), tmp_path / "model.HEX")
    assert (tmp_path / "model.HEX").read_text() == small_model().hex()
    assert onnxsmith.load(tmp_path / "model.HEX").SerializeToString() == small_model()


def test_loading_and_saving_import_only_the_serialization_runtime(tmp_path):
    (path := tmp_path / "model.onnx").write_bytes(small_model())
    work = f"onnx.save(onnx.load({str(path)!r}), {str(path)!r}, save_as_external_data=True); onnx.load({str(path)!r})"
    loaded = run_python(f"import sys, onnxsmith as onnx; {work}; print(*sys.modules)").split()
    assert {name.split(".")[1] for name in loaded if name.startswith("onnxsmith.")} <= {"_core", "_tensors", "_files"}
