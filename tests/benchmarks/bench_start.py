"""Starting up, looking schemas up, and generating."""

import shutil
import tempfile

import onnx

import onnxsmith
from harness import Job, new_process
from support import ROOT


def jobs():
    script = "import {0}; {0}.defs.get_schema('Conv')"
    ours, theirs = (new_process("-c", script.format(name)) for name in ("onnxsmith", "onnx"))
    yield Job("new process: import, `get_schema`", "Conv", ours, theirs, target=5)

    calls = {
        "get_schema": lambda defs: defs.get_schema("Conv", 13),
        "has": lambda defs: defs.has("Conv"),
        "get_all_schemas": lambda defs: defs.get_all_schemas(),
        "get_all_schemas_with_history": lambda defs: defs.get_all_schemas_with_history(),
    }
    for name, call in calls.items():
        yield Job(f"`defs.{name}`", "", lambda c=call: c(onnxsmith.defs), lambda c=call: c(onnx.defs))

    with tempfile.TemporaryDirectory() as folder:
        generate = new_process("-m", "onnxsmith_codegen", "--schema", ROOT / "schema", "--output", f"{folder}/out")
        yield Job("a full generate", "`schema/`", generate, reset=lambda: shutil.rmtree(f"{folder}/out", True))
