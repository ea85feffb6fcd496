"""The rows of docs/speed.md: for each area, the name and input of some jobs, in the order in which it yields them."""

MODELS = ("minilm", "piper", "kokoro")
WITH_A_DATA_FILE = tuple(f"{name}, data file" for name in (*MODELS, "decoder"))

HEADLINE = {
    "start": [("new process: import, get_schema", "Conv")],
    "files": [
        *((job, name) for name in ("minilm", "piper") for job in ("load", "save")),
        *((job, "kokoro") for job in ("load", "open_model", "save", "save with external data")),
        ("load with external data", "kokoro"),
        ("save", "tiny"),
    ],
    "checker": [
        *(("check_model", name) for name in MODELS),
        *(("check_model(path)", label) for label in WITH_A_DATA_FILE),
        *(("check_model", label) for label in ("ten nodes", "1,000 functions")),
    ],
    "inference": [
        *(("infer_shapes", name) for name in MODELS),
        *((job, label) for label in WITH_A_DATA_FILE for job in ("infer_shapes", "infer_shapes, data_prop")),
        *(("infer_node_outputs", f"each node of {name}") for name in ("minilm", "piper")),
        ("infer_shapes", "a model for each node of minilm"),
    ],
    "tensors": [("make_tensor", "1M floats")],
    "text": [(job, "piper's graph") for job in ("read textproto", "write onnxtxt", "read onnxtxt")],
    "graph_tools": [("extract_model", "minilm"), ("inline_local_functions", "1,000 functions")],
    "conversion": [("convert_version to 21", name) for name in ("minilm", "minilm, data file", "piper")],
    "evaluation": [("ReferenceEvaluator, run", name) for name in ("llama, narrow", "minilm", "ResNet-50")],
}
