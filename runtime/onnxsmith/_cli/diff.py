"""`onnxsmith diff`."""

from argparse import Namespace

from onnxsmith._cli.comparison import differences
from onnxsmith._cli.terminal import FINE, FOUND, UsageError, progress, show
from onnxsmith._cli.wording import counted
from onnxsmith._files.open_model import open_model

_STYLES = {"-": "red", "+": "green", "~": "yellow", "?": "magenta"}


def run(arguments: Namespace) -> int:
    ignored = {"value_info"} if arguments.ignore_value_info else set()
    with progress("Comparing"), open_model(arguments.a) as first, open_model(arguments.b) as second:
        found = list(differences(first.proto, second.proto, ignored=ignored))
    for sign, path, detail in found:
        show((f"{sign} {' > '.join(path) or 'model'}", _STYLES[sign]), f": {detail}" if detail else "")
    if unread := sum(difference.sign == "?" for difference in found):
        others = counted(len(found) - unread, "difference")
        raise UsageError(f"{counted(unread, 'tensor')} could not be compared, and the rest has {others}.")
    show((counted(len(found), "difference") if found else "No differences", "bold"))
    return FOUND if found else FINE
