"""Join graphs and models, put prefixes before their names, and add a dimension to their outputs."""

from onnxsmith._rewriting.merging import check_overlapping_names, merge_graphs, merge_models
from onnxsmith._rewriting.prefixing import add_prefix, add_prefix_graph
from onnxsmith._rewriting.unsqueezing import expand_out_dim, expand_out_dim_graph

__all__ = [
    "add_prefix",
    "add_prefix_graph",
    "check_overlapping_names",
    "expand_out_dim",
    "expand_out_dim_graph",
    "merge_graphs",
    "merge_models",
]
