"""`onnxsmith check`."""

from argparse import Namespace

from onnxsmith._checker.api import examine
from onnxsmith._checker.problems import Problem
from onnxsmith._cli.terminal import FINE, FOUND, complain, progress, show, show_json
from onnxsmith._cli.wording import counted


def run(arguments: Namespace) -> int:
    with progress("Checking"):
        problems, warnings, unchecked = examine(arguments.model, arguments.full)
    note = f"not checked, for lack of schemas: {', '.join(unchecked)}. `--ops PACKAGE` adds your own."
    if arguments.json:
        show_json([*(_as_data(each, "error") for each in problems), *(_as_data(each, "warning") for each in warnings)])
        if unchecked:
            complain(note)
    else:
        for problem in problems:
            show(str(problem), (f" [{problem.code}]", "dim"))
        for warning in warnings:
            show(("warning: ", "yellow"), str(warning), (f" [{warning.code}]", "dim"))
        if unchecked:
            show((note, "yellow"))
        verdict = (counted(len(problems), "problem"), "bold red") if problems else ("no problems", "green")
        show(f"{arguments.model}: ", verdict, (f", {counted(len(warnings), 'warning')}" if warnings else "", "yellow"))
    return FOUND if problems or (warnings and arguments.strict) else FINE


def _as_data(problem: Problem, severity: str) -> dict[str, object]:
    place = problem.place
    return {
        "severity": severity,
        "code": problem.code,
        "message": problem.message,
        "place": str(place),
        "node": place.name or None,
        "node_index": place.node_index,
        "operator": place.op_type or None,
        "version": place.version or None,
    }
