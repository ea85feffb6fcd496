"""Simplifying a whole model."""

from __future__ import annotations

from onnxsmith._core.functions import default_graphs, function_key
from onnxsmith._core.walk import captured_names
from onnxsmith._inference.frames import opset_versions
from onnxsmith._rewriting.edits.editable import Model, message_of
from onnxsmith._rewriting.edits.pruning import prune
from onnxsmith._rewriting.edits.simplifying.constants import ConstantFolder
from onnxsmith._rewriting.edits.simplifying.planning import Planner
from onnxsmith._rewriting.edits.simplifying.writing import Allowance, Outcome, count_readers
from onnxsmith._rewriting.models import AnyBody, all_bodies, is_graph, training_names
from onnxsmith_generated import ir_features
from onnxsmith_generated.messages import ModelProto


def simplify(model: Model) -> None:
    """Fold constants and shape arithmetic, share equal values, drop nodes that do nothing, and then prune.

    The result is right for every input that the model took, an empty one included. Nothing is fused. What is random,
    an input's default, a dequantized weight and a large weight are never folded.

    Raises:
        ValueError: The nodes form a cycle, or a value is not defined exactly once.
    """
    message = message_of(model)
    opsets, frozen = opset_versions(message.opset_import), _frozen_names(message)
    functions = set(map(function_key, message.functions))
    lists_weights = message.ir_version < ir_features.INITIALIZERS_WITHOUT_INPUTS
    bodies: list[tuple[AnyBody, dict[str, int]]] = [(message.graph, opsets)]
    bodies += [(function, opsets | opset_versions(function.opset_import)) for function in message.functions]
    folder, allowance, outcomes = ConstantFolder(), Allowance(message.graph), []
    for body, versions in bodies:
        plan = Planner(body, versions, functions, frozen, folder, lists_weights).plan()
        count_readers(plan)
        outcomes.append(Outcome(plan, allowance))
    for outcome in outcomes:
        outcome.write(lists_weights)
    prune(message)


def _frozen_names(model: ModelProto) -> set[str]:
    """The values that training info, quantization annotations, sharding specs and default graphs refer to."""
    bodies = all_bodies(model)
    names = training_names(model) | captured_names(default_graphs(model.functions))
    for body in bodies:
        for annotation in body.quantization_annotation if is_graph(body) else ():
            names.update([annotation.tensor_name], (entry.value for entry in annotation.quant_parameter_tensor_names))
        for node in body.node:
            if node.device_configurations:
                names.update(node.input, node.output)
    return names - {""}
