"""How the time of the converter, the edits and their commands grows when one part of a model is ten times as large.

A cell has the milliseconds of the larger run, and how many times the smaller run's those are.
"""

import contextlib
import io
import tempfile
from pathlib import Path

import onnxsmith
from harness import measure_briefly
from onnxsmith import edit, views
from onnxsmith._cli import main
from onnxsmith.tools.replace_constants import replace_initializer_by_constant_of_shape
from onnxsmith.version_converter import convert_version

SMALL = 200


def model(nodes, count, inputs="", stored="", functions=""):
    """The nodes lead from `v0` to `v{count}`."""
    return onnxsmith.parser.parse_model(
        f"""<ir_version: 10, opset_import: ["": 18, "local": 1]>
        g (float[N, 8] v0, bool c {inputs}) => (float[N, 8] y) <int64[1] last = {{-1}} {stored}>
        {{ {nodes} y = Identity(v{count}) }} {functions}"""
    )


def each(count, text):
    return " ".join(text.replace("#", str(number)).replace("+", str(number + 1)) for number in range(count))


def chain(count):
    return model(each(count, "m# = ReduceMax(v#, last) v+ = Sub(v#, m#)"), count)


def weights(count):
    stored = each(count, ", float[8] w# = {#, 1, 2, 3, 4, 5, 6, 7}")
    return model(each(count, "v+ = LayerNormalization(v#, w#)"), count, stored=stored)


def shape_arithmetic(count):
    return model(each(count, "s# = Shape<start = -2>(v#) v+ = Reshape<allowzero = 1>(v#, s#)"), count)


def inputs(count):
    return model(each(count, "v+ = Add(v#, i#)"), count, inputs=each(count, ", float[N, 8] i#"))


def branches(count):
    branch = "b () => (float[N, 8] r) { m = ReduceMax(v#, last) r = Sub(v#, m) }"
    return model(each(count, f"v+ = If(c) <then_branch = {branch}, else_branch = {branch}>"), count)


def functions(count):
    body = "a = Constant<value_ints = [-1]>() m = ReduceMax(x, a) y = Sub(x, m)"
    bodies = each(count, f'<domain: "local", opset_import: ["": 18]> F# (x) => (y) {{ {body} }}')
    return model(each(count, "v+ = local.F#(v#)"), count, functions=bodies)


def one_wide_node(count):
    parts = each(count, "p#,").rstrip(",")
    nodes = f"w = Concat<axis = 1>({each(count, 'v0,').rstrip(',')}) {parts} = Split<axis = 1>(w, k) v1 = Sum({parts})"
    return model(nodes, 1, inputs=f", int64[{count}] k")


MODELS = (chain, weights, shape_arithmetic, inputs, branches, functions, one_wide_node)
COLUMNS = ("job", *(build.__name__.replace("_", " ") for build in MODELS))


def command(*words):
    with contextlib.redirect_stdout(io.StringIO()):
        assert main(list(map(str, words))) == 0


def calls(source, folder):
    names = [name for node in source.graph.node[:-1] for name in node.output]
    axes = {(value.name, 0): 2 for value in source.graph.input if value.name[0] in "vi"}
    onnxsmith.save(source, path := folder / "model.onnx")
    return {
        "convert_version up": lambda model: convert_version(model, 23),
        "convert_version down": lambda model: convert_version(model, 11),
        "prune": edit.prune,
        "sort": edit.sort,
        "simplify": edit.simplify,
        "rename every value": lambda model: edit.rename(model, {name: f"{name}/new" for name in names}),
        "add_outputs of every value": lambda model: edit.add_outputs(model, names),
        "set_dims by name": lambda model: edit.set_dims(model, {"N": 2}),
        "set_dims of every input": lambda model: edit.set_dims(model, axes),
        "views.find": lambda model: views.find(model, views.ReduceMax),
        "dummy weights": lambda model: replace_initializer_by_constant_of_shape(model, threshold=4),
        "`onnxsmith convert`": lambda _: command("convert", path, folder / "out.onnx", "--opset", 11),
        "`onnxsmith edit`": lambda _: command("edit", path, folder / "out.onnx", "--set-dims", "N=2", "--simplify"),
    }


def seconds(source):
    data, copy = source.SerializeToString(), onnxsmith.ModelProto()
    with tempfile.TemporaryDirectory() as folder:
        return {
            name: measure_briefly(lambda call=call: call(copy), lambda: copy.ParseFromString(data)).seconds
            for name, call in calls(source, Path(folder)).items()
        }


def rows():
    columns = []
    for build in MODELS:
        small, large = seconds(build(SMALL)), seconds(build(10 * SMALL))
        columns.append({name: f"{large[name] * 1000:.0f} ({large[name] / small[name]:.0f})" for name in small})
    return ([name, *(column[name] for column in columns)] for name in columns[0])
