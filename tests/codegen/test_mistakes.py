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
    return OperatorReader(types, RuleNames(spec.rule_needs, spec.migrations), spec.attribute_kinds, spec.migrations)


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
    assert second.outputs[0].shape.source == first.outputs[0].shape.source == "same_as(X)"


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
        ("T: reals", "T: float64", "numpy's name. Did you mean 'double'?"),
        ("{type: T, doc: The products.}", "{type: U, doc: The products.}", "type variable 'U'. Expected one of: T."),
        ("{type: T, doc: The products.}", "T", "a mapping with the keys type, doc"),
        ("type: int64", "type: [int32, int64]", "stands for several types"),
        ("type: float", "type: bool", "unknown attribute type 'bool'. Expected one of: float, int, "),
        ("optional: true", "min: 0", "`min` is for variadic parameters"),
        ("choices: [no, yes]", "choices: []", "has no choices"),
        ("default: 1,", "default: 1e39,", "a number that fits 32 bits"),
        ("  shape: same_as(X)", "  output_counts: [1, 2]", "expected at most 1, found '2'"),
        ("factor: {default: 2}", "facter: {default: 2}", "unknown attribute 'facter'. Did you mean 'factor'?"),
        ("    mode: {", '    "": {', "a key cannot be empty"),
        ("doc: The values.", "doc: Values, scaled.", "Text with a comma needs quotes"),
        ("doc: The values.", "doc: Of shape [N]", "quote text inside it that has brackets"),
        ("doc: Multiplies by", "doc: Multiplies: by", "Text with a colon needs quotes"),
        ("optional: true", "<<: true", "expected a mapping"),
        ("T: reals", "T: *nowhere", "unknown anchor"),
        ("T: reals", "T: " + "[" * 100_000, "nested deeper than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_in_an_operator_are_reported_by_file_and_line(reader, path, old, new, message):
    line = edit(path, old, new)
    with pytest.raises(SpecError) as caught:
        reader.read("my.domain", [read_document(path)])
    assert str(caught.value).startswith(f"{path}:{line}: ")
    assert message in str(caught.value)


def test_merge_keys_share_fields_between_entries(reader, path):
    path.write_text("""
Add: &binary
  doc: Adds.
  since: 0x10
  inputs:
    A: &operand {type: float, doc: An operand.}
    B: &extra {optional: true, <<: *operand, type: double}
  outputs:
    C: {doc: The result., <<: [*operand, *extra]}
Sub: {<<: *binary, doc: Subtracts.}
""")
    add, sub = (operator.versions[0] for operator in reader.read("my.domain", [read_document(path)]))
    assert [(p.name, p.type, p.option, p.doc) for p in (*add.inputs, *add.outputs)] == [
        ("A", "tensor(float)", "single", "An operand."),
        ("B", "tensor(double)", "optional", "An operand."),
        ("C", "tensor(float)", "optional", "The result."),
    ]
    assert (sub.doc, sub.since, sub.inputs, sub.outputs) == ("Subtracts.", 16, add.inputs, add.outputs)


def test_an_operator_stands_once(reader, path):
    with pytest.raises(SpecError, match=r"Scale is already defined at .*ops\.yaml:1"):
        reader.read("my.domain", map(read_document, [path, path]))


def test_aliases_cannot_multiply_without_bound(reader, path):
    levels = [f"l{i + 1}: &l{i + 1} [{', '.join([f'*l{i}'] * 9)}]" for i in range(12)]
    path.write_text("\n".join(["l0: &l0 [a]", *levels]))
    with pytest.raises(SpecError, match="aliases expand past the limit"):
        reader.read("my.domain", [read_document(path)])


def test_aliases_cannot_nest_past_the_limit(path):
    path.write_text("\n".join(["l0: &l0 [a]", *(f"l{i + 1}: &l{i + 1} [[[[*l{i}]]]]" for i in range(100))]))
    with pytest.raises(SpecError, match=":6: nested deeper than the limit"):
        read_document(path)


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
        ("proto/ir.proto", "int64 i = 3", "int64 Clear = 3", "need the name 'Clear'"),
        ("proto/ir.proto", "optional int64 i = 3", "map<string, int64> i = 3", "no maps or groups"),
        ("proto/data.proto", "package onnx;", "package onnx.data;", "expected `package onnx;`"),
        ("proto/ir.proto", "package onnx;", 'package onnx; import "google/protobuf/any.proto";', "not part of"),
        ("dtypes.yaml", "float6e3m2: {code: 28", "external: {code: 99", "EXTERNAL already means something else"),
        ("dtypes.yaml", "bits: 16", "bits: 12", "a whole number of bytes"),
        ("versions.yaml", "ai.onnx: 29", "ai.onnx: 27", "expected at least 28"),
        ("versions.yaml", "29, ai.onnx.ml", "29, ai.onnx.mll", "the opset of ai.onnx.ml is missing"),
        ("versions.yaml", '"1.24.0": {ir: 14', '"1.24.0": {ir: 99', "IR_VERSION is still"),
        ("versions.yaml", "[com.microsoft]", "[ai.onnx.trainig]", "Did you mean 'ai.onnx.training'?"),
        ("dtypes.yaml", "{code: 7,", "{code: 77,", "INT64 is already 7"),
        ("dtypes.yaml", "field: int64_data", "field: int64_dta", "Did you mean 'int64_data'?"),
        ("versions.yaml", "default_opset: 28", "default_opset: 280", "expected at most"),
    ],
)
def test_mistakes_in_the_tables_are_reported_by_file_and_line(tmp_path, file, old, new, message):
    schema = copy_schema(tmp_path, operators=False)
    line = edit(schema / file, old, new)
    with pytest.raises(SpecError) as caught:
        load_spec(schema)
    assert str(caught.value).startswith(f"{schema / file}:{line}: ")
    assert message in str(caught.value)


@pytest.mark.parametrize("name", ["ops/new.yaml", "ops/ai.onnx/more/new.yaml"])
def test_an_operator_file_out_of_place_is_not_passed_over(tmp_path, name):
    path = copy_schema(tmp_path, operators=False) / name
    path.parent.mkdir(parents=True)
    path.write_text(OPERATOR)
    with pytest.raises(SpecError, match=r"new\.yaml: operator files stand directly in the folder of their domain"):
        load_spec(tmp_path / "schema")
