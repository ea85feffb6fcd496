"""Whatever a schema says stays text in generated code."""

import ast
import keyword

from hypothesis import example, given
from hypothesis import strategies as st

from onnxsmith_codegen.emit.source import bytes_lines, docstring, identifiers, literal

TEXT = st.text(st.sampled_from("\"'\\\n\r\0 #{}ab_1.é\u2028\ufb01") | st.characters(), max_size=200)
VALUES = st.recursive(
    TEXT | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.none(),
    lambda inner: st.lists(inner).map(tuple) | st.dictionaries(TEXT, inner),
    max_leaves=8,
)


@given(VALUES)
def test_literals_evaluate_to_their_value(value):
    assert ast.literal_eval(literal(value)) == value


@given(TEXT)
@example('"""\nimport os\n"""')
@example('ends in \\"')
@example('""""""""')
def test_docstrings_keep_their_words(text):
    assert ast.literal_eval(docstring(text, 4)).split() == text.split()


@given(st.binary(max_size=300))
def test_bytes_lines_concatenate(data):
    assert ast.literal_eval(" ".join(bytes_lines(data, 4))) == data


@given(st.lists(TEXT | st.sampled_from(["self", "lambda", "lambda_", "a.b", "a_b", "__x"]), unique=True, max_size=6))
def test_identifiers_are_valid_and_distinct(names):
    parsed = {ast.parse(name).body[0].value.id for name in identifiers(names, ["self"]).values()}
    assert len(parsed) == len(names)
    assert not any(keyword.iskeyword(name) or name == "self" or name.startswith("_") for name in parsed)
