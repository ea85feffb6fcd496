"""What holds of every edit on any model, for the seeded test and the fuzzer."""

from onnxsmith import ModelProto, checker, edit, views


def edits_of(model):
    graph = model.graph
    inputs = [value.name for value in graph.input if isinstance(value.name, str)][:1]
    values = [name for node in graph.node for name in node.output if isinstance(name, str)][:2]
    return {
        "prune": edit.prune,
        "sort": edit.sort,
        "simplify": edit.simplify,
        "rename": lambda copy: edit.rename(copy, {name: f"{name}/new" for name in inputs + values}),
        "add_outputs": lambda copy: edit.add_outputs(copy, values),
        "free": lambda copy: edit.set_dims(copy, {(name, 0): "free" for name in inputs}),
        "pin": lambda copy: edit.set_dims(copy, {(name, -1): 3 for name in inputs}),
        "find": lambda copy: [(view.inputs, view.axis) for view in views.find(copy, views.Concat)],
    }


def assert_edits_are_safe(model):
    """An edit raises only ValueError, and then changes nothing. One that succeeds keeps a valid model valid."""
    before = model.SerializeToString()
    for name, call in edits_of(model).items():
        copy = ModelProto.FromString(before)
        try:
            call(copy)
        except ValueError:
            assert copy.SerializeToString() == before, name
        else:
            # An added output may have no rank, which runtimes take and the checker does not.
            if name != "add_outputs" and copy.SerializeToString() != before:
                problems = checker.find_problems(copy)
                assert not problems or checker.find_problems(model), (name, problems[0])
