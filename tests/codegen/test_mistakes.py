"""Each mistake in a schema names its file and line, what is wrong, and the nearest valid name."""

import pytest

from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.load import load_spec
from onnxsmith_codegen.load.document import read_document
from onnxsmith_codegen.load.operators import OperatorReader
from onnxsmith_codegen.load.rules import RuleNames
from onnxsmith_codegen.load.typesets import TypeNames
from onnxsmith_codegen.model import TypeSet
from support.schemas import copy_schema, edit

OPERATOR = """\
Scale:
  doc: Multiplies by a constant.
  since: 1
  inputs:
    X: {type: T, doc: The values.}
    N: {type: int64, optional: true, doc: A count.}
  outputs:
    Y: {type: T, doc: The products.}
  types: {T: reals}
  attributes:
    factor: {type: float, default: 1, doc: The constant.}
    mode: {type: string, default: no, choices: [no, yes], doc: Whether to round.}
  shape: same_as(X)
  changes:
    2:
      note: The factor doubles.
      attributes:
        factor: {default: 2}
        mode: null
      input_order: [N, X]
"""


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    spec = load_spec(copy_schema(tmp_path_factory.mktemp("spec"), operators=False))
    types = TypeNames(spec.dtypes, [TypeSet(("tensor(float)", "tensor(double)"), "reals")])
    return OperatorReader(types, RuleNames(), spec.attribute_kinds)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "ops.yaml").write_text(OPERATOR)
    return tmp_path / "ops.yaml"


def test_deltas_merge_remove_and_reorder(reader, path):
    [operator] = reader.read("my.domain", [read_document(path)])
    first, second = operator.versions
    assert [(a.name, a.default, a.choices) for a in first.attributes] == [
        ("factor", 1.0, ()),
        ("mode", "no", ("no", "yes")),
    ]
    assert [(a.name, a.default, a.doc) for a in second.attributes] == [("factor", 2.0, "The constant.")]
    assert [(p.name, p.type, p.option) for p in second.inputs] == [
        ("N", "tensor(int64)", "optional"),
        ("X", "T", "single"),
    ]
    assert second.shape == first.shape


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"  \n\n"),
        lambda text: b"---\n" + text.rstrip() + b"\n---\n",
        lambda text: text.replace(b"true", b"True"),
    ],
)
def test_a_file_as_editors_save_it_means_the_same(reader, path, resave):
    clean = reader.read("my.domain", [read_document(path)])
    path.write_bytes(resave(OPERATOR.encode()))
    assert reader.read("my.domain", [read_document(path)]) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("outputs:", "outpts:", "unknown key 'outpts'. Did you mean 'outputs'?"),
        ("  since: 1", "  doc: Again.", "duplicate key 'doc'; the first is on line 2"),
        ("since: 1", "since: one", "expected an integer, found 'one'"),
        ("T: reals", "T: reels", "unknown type or type set 'reels'. Did you mean 'reals'?"),
        ("T: reals", "T: sequence(reals)", "unknown type constructor 'sequence'. Did you mean 'seq'?"),
        ("T: reals", "T: [map(int64, float)]", "needs quotes"),
        ("type: int64", "type: int46", "Did you mean 'int"),
        ("type: int64", "type: reals", "stands for several types"),
        ("type: float", "type: flaot", "unknown attribute type 'flaot'. Did you mean 'float'?"),
        ("default: 1,", "default: big,", "expected a number, found 'big'"),
        ("default: 1,", "default: 1, required: true,", "both be required and have a default"),
        ("default: no", "default: non", "unknown choice 'non'. Did you mean 'no'?"),
        ("choices: [no, yes], ", "", "needs `choices`"),
        ("doc: The values.", "doc: Values, any of them.", "Text with a comma needs quotes"),
        (", doc: The values.", "", "the key 'doc' is missing"),
        ("doc: The values.", "doc: TODO", "incomplete"),
        ("{type: T, doc: The values.}", "{type: T, variadic: true, doc: Many.}", "must come last"),
        ("same_as(X)", "same_ass(X)", "unknown shape rule 'same_ass'. Did you mean 'same_as'?"),
        ("same_as(X)", "same_as(X, Y, Z)", "gets 3 here"),
        ("    2:", "    1:", "must be later than version 1"),
        ("{default: 2}", "{default: 1}", "this changes nothing: 'default'"),
        ("mode: null", "mood: null", "unknown entry to remove 'mood'. Did you mean 'mode'?"),
        ("[N, X]", "[X, N]", "already in that order"),
        ("[N, X]", "[N]", "must name each of X, N once"),
        ("  since: 1", "\tsince: 1", "not valid YAML"),
        ("T: reals", "T: *nowhere", "unknown anchor"),
        ("T: reals", "T: " + "[" * 100_000, "nested deeper than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_operator_mistakes(reader, path, old, new, message):
    line = edit(path, old, new)
    with pytest.raises(SpecError) as caught:
        reader.read("my.domain", [read_document(path)])
    assert str(caught.value).startswith(f"{path}:{line}: ")
    assert message in str(caught.value)


def test_an_operator_stands_once(reader, path):
    with pytest.raises(SpecError, match=r"Scale is already defined at .*ops\.yaml:1"):
        reader.read("my.domain", map(read_document, [path, path]))


def test_aliases_cannot_multiply_without_bound(reader, path):
    levels = [f"l{i + 1}: &l{i + 1} [{', '.join([f'*l{i}'] * 9)}]" for i in range(12)]
    path.write_text("\n".join(["l0: &l0 [a]", *levels]))
    with pytest.raises(SpecError, match="aliases expand past the limit"):
        reader.read("my.domain", [read_document(path)])


def test_utf16_is_named(reader, path):
    path.write_text(OPERATOR, encoding="utf-16")
    with pytest.raises(SpecError, match="not UTF-8"):
        reader.read("my.domain", [read_document(path)])


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("proto/ir.proto", "optional GraphProto g", "optional GrahpProto g", "Did you mean 'GraphProto'?"),
        ("proto/ir.proto", "int64 i = 3", "int64 i = 2", "already been used"),
        ("proto/ir.proto", "int64 i = 3", "int64 lambda = 3", "Python keyword"),
        ("dtypes.yaml", "{code: 7,", "{code: 77,", "INT64 is already 7"),
        ("dtypes.yaml", "field: int64_data", "field: int64_dta", "Did you mean 'int64_data'?"),
        ("versions.yaml", "default_opset: 28", "default_opset: 280", "expected at most"),
    ],
)
def test_mistakes_in_the_tables(tmp_path, file, old, new, message):
    schema = copy_schema(tmp_path, operators=False)
    line = edit(schema / file, old, new)
    with pytest.raises(SpecError) as caught:
        load_spec(schema)
    assert str(caught.value).startswith(f"{schema / file}:{line}: ")
    assert message in str(caught.value)
