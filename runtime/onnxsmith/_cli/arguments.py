"""The commands and their options."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

from onnxsmith._cli.terminal import FAILED, complain
from onnxsmith._files.serializers import EXTENSIONS
from onnxsmith_generated.versions import RELEASES

_OPS_HELP = "import this generated package of operators first, by its name or folder; may be repeated"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"{message}. See `{self.prog} --help`.")
        self.exit(FAILED)


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"onnxsmith {version('onnxsmith')}, following ONNX {RELEASES[-1].name}")
        parser.exit()


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a number from 0 up, not {text!r}")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="onnxsmith", description="Inspect, check, compare and convert ONNX models.")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, *positionals: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        for positional in positionals:
            added.add_argument(positional, metavar=positional.upper())
        added.add_argument("--ops", action="append", default=[], metavar="PACKAGE", help=_OPS_HELP)
        return added

    info = command("info", "show opsets, inputs, outputs, operators and weights", "model")
    info.add_argument("--json", action="store_true", help="print JSON")

    check = command("check", "list every problem, with its place", "model")
    check.add_argument("--full", action="store_true", help="check shapes too")
    check.add_argument("--strict", action="store_true", help="exit with 1 for warnings too")
    check.add_argument("--json", action="store_true", help="print JSON")

    convert = command("convert", "write a model in another format, layout or opset", "input", "output")
    convert.add_argument("--from", dest="source_format", choices=EXTENSIONS, help="by default, from the extension")
    layout = convert.add_mutually_exclusive_group()
    layout.add_argument("--external-data", action="store_true", help="move large weights to OUTPUT.data")
    layout.add_argument("--location", metavar="FILE", help="move them to this file, relative to OUTPUT")
    layout.add_argument("--file-per-tensor", action="store_true", help="move each to a file of its own")
    layout.add_argument("--inline", action="store_true", help="move all weights into the model file")
    convert.add_argument("--size-threshold", type=_count, metavar="BYTES", help="move out those of this size and more")
    convert.add_argument("--opset", type=_count, metavar="N", help="convert the operators to this opset, up or down")
    convert.add_argument("--domain", default="", help="whose opset that is; by default ai.onnx's")
    convert.add_argument("--infer-shapes", action="store_true", help="add the type and shape of every value")

    diff = command("diff", "show what differs in graph, attributes, metadata and weights", "a", "b")
    diff.add_argument("--ignore-value-info", action="store_true", help="leave out the types and shapes of inner values")

    op = command("op", "show an operator's signature, types, docs and history", "name")
    op.epilog = "NAME may include the domain and the version: com.microsoft.Attention, Softmax-11."
    op.add_argument("--opset", type=_count, metavar="N", help="as of this version; by default the newest")
    op.add_argument("--domain", help="by default, the first that has the operator")

    draw = command("draw", "draw the graph as SVG, with shapes on its edges", "model")
    draw.add_argument("-o", "--output", required=True, metavar="FILE", help="an .svg file, or - for standard output")
    draw.add_argument("--around", metavar="NAME", help="only the part around this node or value")
    draw.add_argument("--radius", type=_count, default=3, metavar="N", help="how many edges away (default 3)")

    extract = command("extract", "cut out the part between some values", "model", "output")
    extract.add_argument("--inputs", nargs="*", metavar="NAME", help="where it starts; by default, the model's inputs")
    extract.add_argument("--outputs", nargs="+", metavar="NAME", help="where it ends; by default, the model's outputs")

    edit = command("edit", "pin sizes, rename, add outputs, sort, simplify or prune", "input", "output")
    edit.add_argument("--sort", action="store_true", help="put the nodes in order")
    for option, metavar, summary in (
        ("--set-dims", "DIM=SIZE", "DIM is a dimension's name or INPUT:AXIS, and SIZE a number or a name"),
        ("--add-outputs", "NAME", "make these values outputs"),
        ("--rename", "OLD=NEW", "rename values; the other options take the old names"),
    ):
        edit.add_argument(option, nargs="+", action="extend", metavar=metavar, help=summary)
    edit.add_argument("--simplify", action="store_true", help="fold constants, drop idle nodes, and prune")
    edit.add_argument("--prune", action="store_true", help="remove what no output needs")

    for writer in (convert, extract, edit):
        writer.add_argument("--to", dest="target_format", choices=EXTENSIONS, help="by default, from the extension")
        writer.epilog = "If OUTPUT is -, the model goes to standard output, by default as onnxtxt."

    generate = command("generate", "turn your own operators' YAML into a typed package", "spec")
    generate.add_argument("-o", "--output", required=True, metavar="DIR", help="the package's folder")

    run = command("run", "run a Python program in which `import onnx` gives onnxsmith", "program")
    run.usage = "onnxsmith run [--ops PACKAGE] (SCRIPT | -m MODULE) [ARGS ...]"
    return parser
