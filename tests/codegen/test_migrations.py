"""Operator YAML from earlier releases goes on generating, and packages from them say what to do."""

import pytest

from onnxsmith_codegen.emit import PACKAGE
from onnxsmith_codegen.load.rules import RuleNames
from onnxsmith_codegen.user_domain import generate_domain
from onnxsmith_codegen.vocabulary import read_vocabulary
from support.patterns import UNRANKED, Compiled, constant
from support.schemas import edit, run_python

RULES_OF_0_1_0 = """
    accumulate affine_grid align_regions along_axes arithmetic attend attend_flexibly attend_grouped attend_linearly
    attend_multi_head attend_paged attend_projected attend_unpadded branch broadcast broadcast_of cast cast_like
    class_loss classify classify_by_margins columns_to_image compress concat concat_sequence constant
    constant_of_shape convolve convolve_causally convolve_channels_last convolve_deformed convolve_transposed
    count_ngrams crop_or_pad decode_image depth_to_space dequantize dequantize_packed dequantize_to determinant
    distances einsum embed_and_normalize empty_sequence encode_categories encode_labels erase_item expand flatten
    fourier gate gate_halves gated_position_bias gather gather_elements gather_quantized gather_slices gemm
    gemm_batched gemm_quantized gemm_typed generate generate_like gradient grouped_matmul identity insert_item
    join_features loop make_optional make_sequence map_to_row matmul matmul_widened mel_weights modulo non_zero
    normalize_batch normalize_groups normalize_image_groups normalize_instances normalize_layer normalize_locally
    normalize_strings normalize_sum number_range one_hot optimize pack pad per_feature pool pool_globally
    pool_regions pool_with_overhang position_bias project project_by_rows project_either_way quantize
    quantize_dynamically recur reduce regress reinterpret remove_padding reshape resize restore_padding
    reverse_sequences rotate rows_to_maps same_as sample_classes sample_grid scalar scan scatter_elements
    scatter_slices select_features sequence_map shape_of short_time_fourier size_of slice_axes space_to_depth split
    split_strings split_to_sequence squeeze suppress_boxes swap_labels take_item tile top_k transpose
    transposed_matmul triangle unique unpack unpool unsqueeze unwrap_optional update_cache upsample_image
    vectorize_map walk_trees window with_broadcast with_features with_scalars
""".split()  # noqa: SIM905

SPEC = """
domain: com.old
Cut:
  doc: Cuts a tensor.
  since: 1
  inputs: {input: {type: float, doc: Any tensor.}}
  outputs: {parts: {type: float, variadic: true, doc: The parts.}}
  attributes:
    axis: {type: int, default: 0, doc: The axis.}
    split: {type: ints, doc: The sizes.}
  shape: split
Widest:
  doc: Keeps the greatest of each channel.
  since: 1
  inputs: {X: {type: float, doc: Feature maps.}}
  outputs: {Y: {type: float, doc: One value for each.}}
  shape: pool_globally
Scaled:
  doc: Scales a tensor.
  since: 1
  inputs: {X: {type: float, doc: Any tensor.}}
  outputs: {Y: {type: float, doc: The result.}}
  attributes:
    alpha: {type: float, doc: A factor.}
  shape: with_broadcast(X)
"""


@pytest.fixture
def package(tmp_path):
    (tmp_path / "old.yaml").write_text(SPEC)
    generate_domain(tmp_path / "old.yaml", tmp_path / "old_ops")
    return tmp_path / "old_ops"


def test_every_rule_name_of_0_1_0_leads_to_a_rule_or_to_patterns():
    rules, migrations = {rule.name for rule in RuleNames().rules}, read_vocabulary(PACKAGE).migrations
    today = {name: migrations[name].get("shape") if name in migrations else name for name in RULES_OF_0_1_0}
    assert [name for name, rule in today.items() if rule not in rules and "outputs" not in migrations[name]] == []
    # Otherwise a user who names one of today's rules would get another.
    assert [name for name, rule in today.items() if name in rules and rule != name] == []


def test_earlier_rule_names_give_the_shapes_and_outputs_that_they_gave(package):
    script = """
import onnxsmith
from old_ops.opsets import OldOpset1
g = onnxsmith.GraphBuilder()
op, x = OldOpset1(g), g.input("x", "float32", ["N", 5, 7])
print([part.shape for part in op.Cut(x, axis=1, split=[2, 3])], op.Widest(x).shape, op.Scaled(x).shape)
"""
    assert run_python(script, package.parent) == "[('N', 2, 7), ('N', 3, 7)] ('N', 5, 1) ('N', 5, 7)\n"


IMAGES, TOKENS = ["N", 4, "H", "W"], ["B", "S", 8]
NONE = {"type": "string", "default": "none"}

# The rule, the operator's inputs with a node's shapes for them, its attributes, and the shapes that 0.1.0 gave.
REPLACED = [
    ("accumulate", {"x": TOKENS, "axis": constant(1)}, {}, "[B, S, 8]"),
    ("align_regions", {"X": IMAGES, "rois": ["R", 4]}, {"output_height": 2, "output_width": 3}, "[R, 4, 2, 3]"),
    ("broadcast", {"lhs": ["N", 1], "top-k": [3], "rest*": [2, 1, 1]}, {}, "[2, N, 3]"),
    ("broadcast_of(a, b)", {"a": ["N", 1], "scale": [7], "b": [3]}, {}, "[N, 3]"),
    ("class_loss", {"p": TOKENS, "t": ["B", 8]}, {"reduction": NONE}, "[B, 8]; [B, S, 8]"),
    ("class_loss", {"p": TOKENS, "t": ["B", 8]}, {}, "[]"),
    ("convolve_causally", {"input": ["B", 4, "L"], "weight": [4, 1, 3]}, {}, "[B, 4, L]; [B, 4, 2]"),
    ("decode_image", {"data": ["N"]}, {}, "[?, ?, 3]"),
    ("depth_to_space", {"input": IMAGES}, {"blocksize": 2, "C": 9}, "[N, 1, 2*H, 2*W]"),
    ("dequantize_to", {"q": TOKENS}, {"to": 1}, "[B, S, 8]"),
    ("determinant", {"X": ["N", 3, 3]}, {}, "[N]"),
    ("distances", {"A": ["M", 3], "B": ["K", 3]}, {}, "[M, K]"),
    (
        "embed_and_normalize",
        {"input_ids": ["B", "S"], "s": [], "w": [9, 8], "p": [5, 8]},
        {},
        "[B, S, 8]; [B]; [B, S, 8]",
    ),
    ("gate", {"A": UNRANKED, "B": TOKENS}, {}, "[B, S, 8]"),
    ("gate_halves", {"x": TOKENS}, {}, "[B, S, 4]"),
    ("gate_halves", {"x": TOKENS, "up": TOKENS}, {}, "[B, S, 8]"),
    ("gated_position_bias", {"query_layer": TOKENS}, {"num_heads": 2}, "[B, 2, S, S]"),
    ("gated_position_bias", {"query_layer": ["T", 8], "token_offset?": ["B", "S"]}, {"num_heads": 2}, "[B, 2, S, S]"),
    ("gemm_quantized", {"A": ["M", 3], "B": [5, 3], "C": [5]}, {"transB": 1}, "[M, 5]"),
    ("gemm_typed", {"A": [3, "M"], "B": [3, 5]}, {"transA": 1, "dtype": 1}, "[M, 5]"),
    ("generate", {"shape": constant(2, 3)}, {"dtype": 1}, "[2, 3]"),
    ("generate_like", {"input": TOKENS}, {}, "[B, S, 8]"),
    ("generate_like(2)", {"input": UNRANKED}, {"dtype": "int"}, "[?, ?]"),
    ("grouped_matmul", {"input": ["M", 4], "weights": [3, 4, 5], "group_indices": ["M", 2]}, {}, "[M, 2, 5]"),
    ("mel_weights", {"num_mel_bins": constant(4)}, {"dft_length": 16, "output_datatype": 7}, "[9, 4]"),
    ("normalize_groups(group)", {"X": IMAGES, "scale": [2]}, {"num_groups": 2}, "[N, 4, H, W]"),
    ("normalize_groups(channel)", {"X": IMAGES, "scale": [4]}, {"num_groups": 2}, "[N, 4, H, W]"),
    ("normalize_instances", {"input": IMAGES, "B": [4]}, {}, "[N, 4, H, W]"),
    ("normalize_layer", {"x": TOKENS, "B": [8]}, {"axis": 1, "stash_type": 1}, "[B, S, 8]; [B, 1, 1]; [B, 1, 1]"),
    ("normalize_layer", {"x": TOKENS}, {"axis": -1}, "[B, S, 8]"),
    ("normalize_locally", {"X": IMAGES}, {"size": 3}, "[N, 4, H, W]"),
    ("normalize_sum", {"x": TOKENS, "skip": [8]}, {}, "[B, S, 8]; [B, S, 1]; [B, S, 1]; [B, S, 8]"),
    ("pool_globally", {"x": IMAGES}, {"channels_last": 1}, "[N, 1, 1, W]"),
    ("position_bias", {"bias_table": [9, 2]}, {"query_length": 3, "key_length": 5}, "[1, 2, 3, 5]"),
    ("project(N, M)", {"x": TOKENS}, {"K": 8, "N": 3, "M": 5}, "[B, S, 3]; [B, S, 5]; [B, S, 8]"),
    ("project_by_rows(2)", {"A": TOKENS, "B": [5, 4]}, {}, "[B, S, 5]"),
    ("project_either_way", {"A": TOKENS}, {"K": 3, "N": 8}, "[B, S, 3]"),
    ("project_either_way", {"A": TOKENS}, {"K": 8, "N": 3, "transB": 1}, "[B, S, 3]"),
    ("quantize_dynamically", {"x": UNRANKED}, {}, "None; []; []"),
    ("remove_padding", {"input": TOKENS}, {}, "[?, 8]; [B, S]; [B + 1]; [1]"),
    ("restore_padding", {"input": ["T", 8], "token_offset": ["B", "S"]}, {}, "[B, S, 8]"),
    ("same_as(lambda)", {"x": [2], "lambda": TOKENS}, {}, "[B, S, 8]; [B, S, 8]"),
    ("same_as(1)", {"x": [2], "y": TOKENS}, {}, "[B, S, 8]"),
    ("sample_classes", {"input": ["N", 5]}, {"sample_size": 3, "dtype": 6}, "[N, 3]"),
    ("scalar", {"x": TOKENS}, {}, "[]"),
    ("space_to_depth", {"input": ["N", 3, 4, 6]}, {"blocksize": 2}, "[N, 12, 2, 3]"),
    ("split_strings", {"X": ["N"]}, {}, "[N, ?]; [N]"),
    ("suppress_boxes", {"boxes": ["B", "S", 4]}, {}, "[?, 3]"),
    ("triangle", {"x": TOKENS}, {}, "[B, S, 8]"),
    ("window", {"size": constant(5)}, {"output_datatype": 7}, "[5]"),
    ("with_broadcast(slope)", {"x": TOKENS, "slope": [8]}, {}, "[B, S, 8]"),
    ("with_features(bias)", {"x": TOKENS, "bias": [8]}, {}, "[B, S, 8]"),
    ("with_features", {"x": []}, {}, "[]"),
    ("with_scalars", {"x": TOKENS, "low": []}, {}, "[B, S, 8]; [B, S, 8]"),
]


def operator_naming(rule, inputs, attributes, output_count):
    parameters = {name: {"type": "U"} if getattr(value, "dtype", 1) == 7 else None for name, value in inputs.items()}
    outputs = {f"out{position}": {"type": "float"} for position in range(output_count)}
    return Compiled(parameters, outputs, attributes, shape=rule)


@pytest.mark.parametrize(("rule", "inputs", "attributes", "expected"), REPLACED, ids=[row[0] for row in REPLACED])
def test_a_rule_that_patterns_replaced_gives_the_shapes_that_it_gave(rule, inputs, attributes, expected):
    operator = operator_naming(rule, inputs, attributes, expected.count(";") + 1)
    assert operator.shapes(*inputs.values()) == expected


def test_each_rule_that_patterns_replaced_is_tested():
    replaced = {name for name, keys in read_vocabulary(PACKAGE).migrations.items() if "outputs" in keys}
    assert replaced == {rule.partition("(")[0] for rule, *_ in REPLACED}


def test_same_as_still_passes_on_an_element_type_that_nothing_else_decides():
    [found], _ = Compiled({"x": None}, {"y": {"type": "U"}}, shape="same_as(x)").infer(constant(1, 2))
    assert (found.dtype, found.dims) == (7, (2,))


def test_each_rule_says_what_it_needs():
    assert {rule.name for rule in RuleNames().rules} == set(read_vocabulary(PACKAGE).rule_needs)


def test_a_generated_package_names_no_private_module(package):
    sources = [path.read_text() for path in package.rglob("*.py")]
    assert any("Rule(" in source for source in sources)
    assert not any("onnxsmith._" in source for source in sources)


def test_a_package_of_an_earlier_format_asks_to_be_generated_again(package):
    edit(package / "__init__.py", "package_format=", "# ")
    script = """
import pytest
with pytest.raises(ImportError, match="'old_ops'. Generate it again"):
    import old_ops
"""
    run_python(script, package.parent)
