"""Converting a whole model, or only its functions."""

from __future__ import annotations

import operator

from onnxsmith._core.messages import append_copies, require
from onnxsmith._core.opset_imports import imported_versions, short_domain
from onnxsmith._core.walk import Survey, refuse_too_deep, top_graphs
from onnxsmith._rewriting.analysis import Analysis
from onnxsmith._rewriting.calls import Budget, name_supply
from onnxsmith._rewriting.conversion.errors import ConvertError, refused
from onnxsmith._rewriting.conversion.graphs import ConversionPlan
from onnxsmith._rewriting.conversion.ir_version import ir_version_for
from onnxsmith._rewriting.conversion.scopes import Opsets
from onnxsmith._rewriting.models import copy_of_model
from onnxsmith._schemas import registry
from onnxsmith_generated import ir_features
from onnxsmith_generated.messages import FunctionProto, ModelProto


def convert_version(
    model: ModelProto, target_version: int, *, domain: str = "", constant_defaults: bool = False
) -> ModelProto:
    """Return a copy of the model that computes the same in another opset.

    Args:
        model: The model, which is not changed.
        target_version: The opset to convert to, up or down.
        domain: Whose opset that is: the default domain's, `ai.onnx.ml`'s, or that of your own.
        constant_defaults: Take an initializer for a constant even if it is also an input.

    Raises:
        ConvertError: Lists each node that cannot be converted, and names the nearest opset that can be reached.
    """
    require(model, ModelProto)
    refuse_too_deep(model.graph.node)
    result = copy_of_model(model)
    try:
        convert_in_place(result, target_version, domain=domain, constant_defaults=constant_defaults)
    except UnicodeDecodeError as error:
        # Protobuf reads such a name, but does not write it.
        raise ConvertError(f"a node that has to change has a name that is not UTF-8: {error.object!r}") from None
    return result


def convert_in_place(
    model: ModelProto, target_version: int, *, domain: str = "", constant_defaults: bool = False
) -> None:
    """Do what `convert_version` does to the model itself. A refusal leaves it as it was."""
    target, domain = operator.index(target_version), short_domain(domain)
    name = f"domain {domain!r}" if domain else "the default domain"
    known = registry.version_range(domain)
    if known is None:
        raise ConvertError(f"{name} has no schemas. Import the package that `onnxsmith generate` has made for it.")
    if not 1 <= target <= known[1]:
        raise ConvertError(f"{name} has opsets 1 to {known[1]}, so a model cannot be converted to {target}")
    sources = _opsets(model)
    imported = [opsets[domain] for opsets in (sources, *map(_imports, model.functions)) if domain in opsets]
    if not imported:
        raise ConvertError(f"the model does not import {name}")
    if not all(1 <= version <= known[1] for version in imported):
        raise ConvertError(f"the model imports opsets {sorted(set(imported))} of {name}, which has 1 to {known[1]}")

    analysis = Analysis(model, sources, constant_defaults)
    plan = ConversionPlan(model, analysis, sources, {domain: target})
    if plan.obstacles:
        direction = 1 if imported[0] > target else -1
        others = range(target + direction, imported[0] + direction, direction)
        nearest = next(
            (each for each in others if not ConversionPlan(model, analysis, sources, {domain: each}).obstacles), None
        )
        advice = f"The nearest opset that can be reached is {nearest}." if nearest else ""
        error = refused(f"opset {target}" + f" of {name}" * bool(domain), plan.obstacles, advice)
        error.nearest_opset = nearest
        raise error
    if not model.opset_import:
        model.opset_import.add(domain=domain, version=target)
    _apply(plan, model, {domain: target})
    model.ir_version = ir_version_for(model)


def convert_functions(model: ModelProto) -> None:
    """Convert the model's functions to the opsets that it imports, and to the first one's of any other domain."""
    imports = list(map(_imports, model.functions))
    sources = _opsets(model)
    targets = {domain: version for opsets in (*reversed(imports), sources) for domain, version in opsets.items()}
    if any(opsets.items() - targets.items() for opsets in imports):
        plan = ConversionPlan(model, Analysis(model, sources, constant_defaults=False), sources, targets)
        if plan.obstacles:
            raise refused("the model's opsets", plan.obstacles, "Without convert_version their functions are kept.")
        _apply(plan, model, targets)


def _imports(owner: ModelProto | FunctionProto) -> dict[str, int]:
    return imported_versions(owner.opset_import)


def _opsets(model: ModelProto) -> dict[str, int]:
    is_early = not model.opset_import and 0 < model.ir_version < ir_features.OPSET_IMPORTS
    return {"": 1} if is_early else _imports(model)


def _apply(plan: ConversionPlan, model: ModelProto, targets: Opsets) -> None:
    graphs = top_graphs(model) if plan.changes.changes_values else []
    plan.changes.apply(name_supply([(graph, Survey(graph)) for graph in graphs]), Budget())
    plan.changes.drop_orphans(model)
    plan.changes.set_imports(model, targets)
    functions = list(plan.functions)
    del model.functions[:]
    append_copies(model.functions, functions)
