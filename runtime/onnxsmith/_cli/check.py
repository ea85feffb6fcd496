"""`onnxsmith check`."""

from argparse import Namespace

from onnxsmith._checker.api import find_problems
from onnxsmith._checker.problems import Problem
from onnxsmith._cli.terminal import FINE, FOUND, progress, show, show_json
from onnxsmith._cli.wording import counted


def run(arguments: Namespace) -> int:
    with progress("Checking"):
        problems = find_problems(arguments.model, arguments.full)
    if arguments.json:
        show_json(list(map(_as_data, problems)))
    else:
        for problem in problems:
            show(str(problem), (f" [{problem.code}]", "dim"))
        verdict = (counted(len(problems), "problem"), "bold red") if problems else ("no problems", "green")
        show(f"{arguments.model}: ", verdict)
    return FOUND if problems else FINE


def _as_data(problem: Problem) -> dict[str, object]:
    place = problem.place
    return {
        "code": problem.code,
        "message": problem.message,
        "place": str(place),
        "node": place.name or None,
        "node_index": place.node_index,
        "operator": place.op_type or None,
        "version": place.version or None,
    }
