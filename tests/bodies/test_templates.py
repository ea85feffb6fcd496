"""The generator's part: templates of a domain of our own become Python, and their mistakes get a place."""

import importlib
import subprocess
import sys
from itertools import count

import jinja2
import numpy as np
import pytest

from bodies.expanding import assert_close, expanded, one_node, run
from onnxsmith import NodeProto, defs, helper
from onnxsmith_codegen.emit.operators import emit_operators
from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.load import load_spec
from onnxsmith_codegen.load.bodies import attach_bodies
from onnxsmith_codegen.load.document import read_document
from onnxsmith_codegen.load.operators import OperatorReader
from onnxsmith_codegen.load.rules import RuleNames
from onnxsmith_codegen.load.typesets import TypeNames
from onnxsmith_codegen.model import Domain
from onnxsmith_codegen.output import write_package
from support import ROOT

OPERATOR = """\
Scale:
  doc: Multiplies by a constant.
  since: 1
  inputs:
    X: {type: float, doc: The values.}
    B: {type: float, optional: true, doc: What is added.}
  outputs:
    Y: {type: float, doc: The products.}
  attributes:
    factor: {type: float, default: 2, doc: The constant.}
    label: {type: string, choices: any, doc: Any text.}
"""
HEADER = '{% body "Scale", contextual=[1], imports={"ai.onnx": 15} %}'
BODY = f"""\
# A comment.
{HEADER}
factor = Constant<value_float: float = @factor>()
{{% if has("B") %}}
    scaled = Mul(X, factor)
    Y = Add(scaled, B)
{{% else %}}
    Y = Mul(X, factor)
{{% endif %}}
{{% endbody %}}
"""
_numbers = count()


@pytest.fixture(scope="module")
def standard():
    return load_spec(ROOT / "schema")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "functions" / "acme").mkdir(parents=True)
    return tmp_path / "functions" / "acme" / "scaling.onnxtxt"


@pytest.fixture
def generate(standard, path, tmp_path, monkeypatch):
    """Takes a template's bytes or text to the operator's schema, by way of a new package."""
    (tmp_path / "ops.yaml").write_text(OPERATOR)
    reader = OperatorReader(TypeNames(standard.dtypes), RuleNames(), standard.attribute_kinds)
    domain = Domain("acme", 1, True, reader.read("acme", [read_document(tmp_path / "ops.yaml")]))

    def generate(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        domains = attach_bodies(tmp_path / "functions", [domain], standard.dtypes, standard.domains)
        package = f"acme_bodies_{next(_numbers)}"
        write_package(emit_operators(domains, (), package), tmp_path / package)
        monkeypatch.syspath_prepend(tmp_path)
        return defs.OpSchema.from_record(importlib.import_module(f"{package}.operators").history("acme", "Scale")[0])

    return generate


def with_nodes(nodes):
    return f"{HEADER}\n{nodes}\n{{% endbody %}}\n"


def constant_of(schema):
    return helper.get_attribute_value(schema.function_for(NodeProto(), [], {}).node[0].attribute[0])


@pytest.mark.parametrize(
    "saved", [BODY.encode(), BODY.replace("\n", "\r\n").encode("utf-8-sig"), BODY.strip().encode()]
)
def test_a_body_of_ones_own_runs(generate, saved):
    schema, x = generate(saved), np.float32([1, 2])
    for inputs, attributes, expected in (([x], {}, 2 * x), ([x, x], {"factor": 3.0}, 4 * x)):
        model, feeds = one_node("Scale", inputs, domain="acme", **attributes)
        assert_close(run(expanded(model, schema, 21), feeds), [expected])


@pytest.mark.parametrize("text", ["'''", '"""', "\\", "{x} %s \\N{", '"); raise SystemExit #', "é\u202e\x0c\u2028"])
def test_text_stays_text(generate, text):
    quoted = text.replace("\\", "\\\\").replace('"', '\\"')
    assert constant_of(generate(with_nodes(f'Y = Constant<value_string = "{quoted}">()'))) == text.encode()


@pytest.mark.parametrize(
    "expression",
    [
        "1 - (2 - 3) * -4",
        "-7 // 2 % 5",
        "(-2) ** 2 ** 3",
        "0 or 3 and 4 or 5",
        "(1 if 0 else 2) if not 1 < 2 <= 1 else 3",
        "([1] + [2, 3] * 2)[1::2][-1]",
        "4 if 2 not in (1, 3) and 'a' ~ 1 == 'a1' else 5",
    ],
)
def test_expressions_mean_what_they_mean_in_jinja(generate, expression):
    schema = generate(with_nodes(f"Y = Constant<value_int = {{{{ {expression} }}}}>()"))
    assert constant_of(schema) == jinja2.Environment().compile_expression(expression)()


def test_a_body_can_call_macros_of_the_common_file(generate, path):
    macro = "{% macro numbers(out, count=3) %}\n{{ out }} = Constant<value_ints = {{ range(count) }}>()\n{% endmacro %}"
    (path.parents[1] / "common.onnxtxt").write_text(macro)
    assert constant_of(generate(with_nodes('{{ numbers("Y") }}'))) == [0, 1, 2]


@pytest.mark.parametrize(
    ("old", "new", "line", "problem"),
    [
        ("# A comment.", "Y = Neg(X)", 1, "only comments"),
        ('"Scale"', '"Scael"', 2, "unknown operator 'Scael'. Did you mean 'Scale'"),
        ("contextual=[1]", "contextual=[2]", 2, "no version 2"),
        ("contextual=[1]", "contextual={1: [3]}", 2, "opsets 1 to 1"),
        ("contextual=[1]", "contextual=1", 2, "write versions as"),
        ("contextual=[1]", "contextual=[1], fixed=[1]", 4, "must be `contextual`"),
        ("contextual=[1], ", "", 2, "say which versions"),
        ("contextual=", "context=", 2, "Did you mean 'contextual'"),
        ('"ai.onnx": 15', '"onnx": 15', 2, "Did you mean 'ai.onnx'"),
        (', imports={"ai.onnx": 15}', "", 3, "Add imports"),
        ("{% endbody %}", "{% endbody %}\n" + with_nodes("Y = Neg(X)"), 11, "already has a body"),
        ("@factor", "@facter", 3, "unknown attribute 'facter'. Did you mean 'factor'"),
        ("value_float:", "value_flaot:", 3, "Did you mean 'value_float'"),
        ("@factor", '"open', 3, "must end on the line"),
        ("@factor", '{{ attribute("label") }}', 3, "Pass this on as @label"),
        ("@factor", "{{ FLAOT }}", 3, "Did you mean 'FLOAT'"),
        ("@factor", "{{ opset.real }}", 3, "cannot use"),
        ("@factor", "{{ opset | abs }}", 3, "cannot use"),
        ("@factor", '{{ open("x") }}', 3, "unknown function 'open'"),
        ("@factor", "{% if opset %}1{% endif %}", 3, "alone on its line"),
        ('has("B")', 'has("C")', 4, "unknown input, output or attribute 'C'"),
        ('has("B")', "has()", 4, "takes 1 argument"),
        ('has("B")', 'has("B"', 4, "not a valid template"),
        ("Add(", "Addd(", 6, "Did you mean 'Add'"),
        ("Add(scaled", "Add(scald", 6, "unknown value 'scald'. Did you mean 'scaled'"),
        ("Y = ", "Z = ", 2, "gives the output 'Y'"),
        ("{% endif %}", "{% set n = 1 %}\n{% endif %}\n{% set m = n %}", 11, "unknown name 'n'"),
        ("{% endif %}", "{% endif %}\n{% set class = 1 %}", 10, "'class' is taken"),
        ("{% endif %}", '{% endif %}\n{% include "other" %}', 10, "only `if`"),
    ],
)
def test_mistakes_in_a_body_are_reported_by_file_and_line(generate, path, old, new, line, problem):
    with pytest.raises(SpecError, match=problem) as caught:
        generate(BODY.replace(old, new))
    assert str(caught.value).startswith(f"{path}:{line}: ")


@pytest.mark.parametrize("misplaced", ["acne/scaling.onnxtxt", "scaling.onnxtxt"])
def test_a_file_in_the_wrong_place_is_not_passed_over(generate, path, misplaced):
    stray = path.parents[1] / misplaced
    stray.parent.mkdir(exist_ok=True)
    stray.write_text(BODY)
    with pytest.raises(SpecError, match="acme"):
        generate("")


@pytest.mark.parametrize(
    ("old", "new", "place", "problem"),
    [
        ("Mul(X, factor)", "Mul(X; factor)", "acme/scaling.onnxtxt:8", r"found ';'.* Y = Mul\(X; factor\)"),
        ("Mul(X, factor)", "Mul(X, factor", "acme/scaling.onnxtxt:8", r"expected ',' or '\)'"),
        ("@factor>()", "@factor>(X", "acme/scaling.onnxtxt:3", r"expected ',' or '\)'"),
        ("@factor", "{{ [opset] }}", "acme/scaling.onnxtxt:3", r"expected a number.* = \[15\]"),
        ("{% endif %}", "{% endif %}\n{{ broken() }}", "common.onnxtxt:2", "found '!'"),
    ],
)
def test_a_syntax_error_in_the_text_names_its_line(generate, path, old, new, place, problem):
    (path.parents[1] / "common.onnxtxt").write_text("{% macro broken() %}\nZ = Neg(X)!\n{% endmacro %}")
    schema = generate(BODY.replace(old, new))
    with pytest.raises(defs.SchemaError, match=f"^functions/{place}: the body of Scale-1 .*{problem}"):
        schema.function_for(NodeProto(), [], {})


def test_bodies_need_neither_jinja_nor_the_generator():
    script = "import sys, onnxsmith; assert onnxsmith.defs.get_schema('Elu').function_body.node; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"jinja2", "onnxsmith_codegen"} & set(modules)
