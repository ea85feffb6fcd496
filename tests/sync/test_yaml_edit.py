import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.sync.yaml_edit import read_tree, same, write_tree

TEXT = """\
# Top.
first:   # Beside a key.
    # Above a key.
    doc: >-
        Folded, and # no comment.
    list:
    - x
    - y
    flow: {a: "1 # no comment", b: it's}  # Beside a value.

# Between.
second: {
  c: 2,  # Inside braces.
}
# Bottom.
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "file.yaml"
    path.write_text(TEXT)
    return path


def test_comments_and_layout_survive(path):
    tree = read_tree(path)
    tree["first"]["flow"]["new"] = "a, b"
    tree["first"]["last"] = {"k": None}
    tree["second"]["c"] = "3"
    write_tree(path, tree)
    expected = TEXT.replace("it's}  # Beside a value.", '"it\'s", new: "a, b"}  # Beside a value.\n    last: {k: null}')
    assert path.read_text() == expected.replace("{\n  c: 2,  # Inside braces.\n}", "{c: 3}  # Inside braces.")


def test_inputs_take_their_new_order(path):
    path.write_text("op:\n  inputs:\n    a: {k: v}\n    b: {k: v}\n")
    write_tree(path, {"op": {"inputs": {name: {"k": "v"} for name in "bca"}}})
    assert list(read_tree(path)["op"]["inputs"]) == ["b", "c", "a"]


def test_line_ends_mode_and_links_are_kept(path):
    path.write_bytes(b"\xef\xbb\xbfa: 1\r\nb: 2")
    path.chmod(0o640)
    mode, link = path.stat().st_mode, path.with_name("link.yaml")
    link.symlink_to(path)
    write_tree(link, {"a": "1", "b": "2", "c": "3"})
    assert path.read_bytes() == b"a: 1\r\nb: 2\r\nc: 3\r\n"
    assert link.is_symlink() and path.stat().st_mode == mode


@pytest.mark.parametrize("text", ["a: &shared {k: 1}\nb: *shared\n", "a: &shared\n  k: 1\nb: *shared\n"])
def test_an_edit_that_would_reach_further_is_refused(path, text):
    path.write_text(text)
    with pytest.raises(SpecError, match="cannot be edited safely"):
        write_tree(path, {"a": {"k": "2"}, "b": {"k": "1"}})
    assert path.read_text() == text
    assert list(path.parent.iterdir()) == [path]


keys = st.sampled_from(["a", "b", "inputs", "types", "1.10", "null", "x: y"])
scalars = st.none() | st.text("ab -#:,{[\"'\\\né~.", max_size=4)
trees = st.dictionaries(
    keys,
    st.recursive(scalars | st.lists(scalars, max_size=2), lambda inner: st.dictionaries(keys, inner), max_leaves=6),
)


@settings(max_examples=80)
@given(old=trees, new=trees)
def test_any_tree_can_be_edited_into_any_other(tmp_path, old, new):
    path = tmp_path / "tree.yaml"
    path.unlink(missing_ok=True)
    for tree in (old, new):
        write_tree(path, tree)
        assert same(read_tree(path), tree)
