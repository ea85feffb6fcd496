"""onnxruntime as an oracle: on the CPU, with one thread, and silent."""

import onnxruntime

LEVELS = {
    "none": onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL,
    "basic": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC,
    "extended": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED,
    "all": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL,
}


def runtime_session(model, *, optimize="all", save_to=None, disabled_optimizers=()):
    """Load a path, or a message of either library. `save_to` receives the model as onnxruntime has rewritten it."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = LEVELS[optimize]
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    if save_to:
        options.optimized_model_filepath = str(save_to)
    return onnxruntime.InferenceSession(
        model.SerializeToString() if hasattr(model, "graph") else model,
        options,
        ["CPUExecutionProvider"],
        enable_fallback=False,
        disabled_optimizers=list(disabled_optimizers),
    )


def runtime_outputs(model, feeds, *, optimize="all"):
    """The outputs of one run, in the graph's order."""
    return runtime_session(model, optimize=optimize).run(None, feeds)


def value_session(model):
    """Gives the value of every node output by name, without any of onnxruntime's own rewriting."""
    exposed = type(model)()
    exposed.CopyFrom(model)
    graph = exposed.graph
    del graph.value_info[:], graph.output[:]
    names = [graph.output.add(name=name).name for node in graph.node for name in node.output if name]
    runtime = runtime_session(exposed, optimize="none")
    return lambda feeds: dict(zip(names, runtime.run(None, feeds), strict=True))
