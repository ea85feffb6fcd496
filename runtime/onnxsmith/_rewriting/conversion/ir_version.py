"""The IR version that goes with a converted model."""

from __future__ import annotations

from collections.abc import Iterator

from onnxsmith._core.tensor_search import find_tensors
from onnxsmith._core.walk import names_of, type_levels
from onnxsmith._helper.opsets import find_min_ir_version_for
from onnxsmith._rewriting.models import all_bodies
from onnxsmith_generated import ir_features
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import GraphProto, ModelProto, TypeProto


def ir_version_for(model: ModelProto) -> int:
    """Return that of the first release with the model's opsets, unless its types or its parts need a later one."""
    graphs = [body for body in all_bodies(model) if isinstance(body, GraphProto)]
    needed = max(_feature_versions(model, graphs), default=0)
    has_weights = any(graph.initializer for graph in graphs)
    # Up to IR 3 every weight is listed as an input. In a later version, that would make it a mere default.
    is_early = has_weights and max(needed, model.ir_version) < ir_features.INITIALIZERS_WITHOUT_INPUTS
    if is_early and all(set(names_of(graph.initializer)) <= set(names_of(graph.input)) for graph in graphs):
        return ir_features.OPSET_IMPORTS
    lowest = ir_features.INITIALIZERS_WITHOUT_INPUTS if has_weights else ir_features.OPSET_IMPORTS
    return max(lowest, needed, find_min_ir_version_for(model.opset_import, ignore_unknown=True))


def _feature_versions(model: ModelProto, graphs: list[GraphProto]) -> Iterator[int]:
    functions = model.functions[:]
    features = {
        ir_features.QUANTIZATION_ANNOTATIONS: any(graph.quantization_annotation for graph in graphs),
        ir_features.SPARSE_INITIALIZERS: any(graph.sparse_initializer for graph in graphs),
        ir_features.TRAINING_INFO: model.training_info,
        ir_features.LOCAL_FUNCTIONS: functions,
        ir_features.ATTRIBUTE_DEFAULTS: any(function.attribute_proto for function in functions),
        ir_features.OVERLOADS: any(function.overload for function in functions),
        ir_features.DEVICE_CONFIGURATIONS: model.configuration,
    }
    yield from (version for version, is_used in features.items() if is_used)
    codes = {tensor.data_type for tensor, _ in find_tensors(model)}
    declared = [
        value for graph in graphs for values in (graph.input, graph.output, graph.value_info) for value in values[:]
    ]
    declared += [value for function in functions for value in function.value_info]
    for encoded in {value.type.SerializeToString() for value in declared}:
        for level in type_levels(TypeProto.FromString(encoded)):
            codes.update((level.tensor_type.elem_type, level.sparse_tensor_type.elem_type))
            if level.WhichOneof("value") in ("optional_type", "sparse_tensor_type"):
                yield ir_features.OPTIONAL_AND_SPARSE_TYPES
    yield from (ELEMENT_TYPES[code].since_ir for code in codes & ELEMENT_TYPES.keys())
