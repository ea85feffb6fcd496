"""Join graphs and models, put prefixes before their names, and add a dimension to their outputs."""

from onnxsmith._graph.merging import check_overlapping_names, merge_graphs, merge_models
from onnxsmith._graph.prefixing import add_prefix, add_prefix_graph
from onnxsmith._graph.unsqueezing import expand_out_dim, expand_out_dim_graph

__all__ = [
    "add_prefix",
    "add_prefix_graph",
    "check_overlapping_names",
    "expand_out_dim",
    "expand_out_dim_graph",
    "merge_graphs",
    "merge_models",
]
