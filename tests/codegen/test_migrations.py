"""Operator YAML from earlier releases goes on generating, and packages from them say what to do."""

import pytest

from onnxsmith_codegen.emit import PACKAGE
from onnxsmith_codegen.load.rules import RuleNames
from onnxsmith_codegen.user_domain import generate_domain
from onnxsmith_codegen.vocabulary import read_vocabulary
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
