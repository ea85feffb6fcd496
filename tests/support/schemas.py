"""Work on a copy of the schema."""

import os
import shutil
import subprocess
import sys

from support.models import ROOT


def copy_schema(folder, *, operators=True):
    """A copy of `schema/` in `folder`. Without operators it loads ten times faster."""
    left_out = () if operators else ("ops", "functions")
    schema = shutil.copytree(ROOT / "schema", folder / "schema", ignore=shutil.ignore_patterns(*left_out))
    if not operators:
        (schema / "departures.yaml").write_text("{corrupt_data: [], departures: []}", encoding="utf-8")
    return schema


def edit(path, old, new):
    """Replace the first `old`, and return the line on which it began."""
    text = path.read_text(encoding="utf-8")
    line = text[: text.index(old)].count("\n") + 1
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    return line


def run_python(script, *first_on_path, **environment):
    """Run a script in a new process, and return what it printed."""
    path = filter(None, [*map(str, first_on_path), os.environ.get("PYTHONPATH")])
    environment = {**os.environ, **environment, "PYTHONPATH": os.pathsep.join(path)}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout
