"""Every Python example in the manual runs, and every link in it leads somewhere."""

import re

import pytest

from benchmarks.headline import HEADLINE
from support import ROOT, small_model
from support.schemas import run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    (tmp_path / "model.onnx").write_bytes(small_model())
    monkeypatch.chdir(tmp_path)
    run_python("\n".join(examples(page)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_page_on_speed_has_the_rows_that_the_benchmark_prints():
    page = (ROOT / "docs/speed.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([^|]+) \| ([^|]+) \|[^|]*\|[^|]*\| [\d.]+x \|[^|\n]*\|$", page, re.MULTILINE)
    assert rows == [row for area in HEADLINE.values() for row in area]


def test_the_readme_shows_an_operator_as_the_schema_has_it():
    [entry] = re.findall(r"^```yaml\n(.*?)^```", PAGES[0].read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    assert entry in (ROOT / "schema/ops/ai.onnx/activations.yaml").read_text(encoding="utf-8")
