"""Checks of the parts of a model that runtimes may ignore: training information and device configurations."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from onnxsmith._checker.fields import about, empty, repeated
from onnxsmith._checker.graphs import Checker, place_of
from onnxsmith._core.walk import initializer_names, names_of
from onnxsmith._inference.problems import Finding, Place
from onnxsmith_generated.messages import DeviceConfigurationProto, ModelProto, NodeProto, StringStringEntryProto

_TRAINING = "training-info-invalid"
_DEVICES = "device-configuration-invalid"


def check_training(checker: Checker, model: ModelProto) -> None:
    """Check the training graphs and their bindings. The main graph must be the last that `checker` ran."""
    main = {name: checker.table.types[number] for name, number in checker.annotations[-1].values.items() if name}
    checker.needs_interface = False
    weights, results = set(initializer_names(model.graph)), set(names_of(model.graph.output))
    for index, info in enumerate(model.training_info):
        if info.HasField("initialization"):
            checker.run_graph(info.initialization)
        if info.HasField("algorithm"):
            checker.run_graph(info.algorithm, main)
        own_weights, own_results = set(initializer_names(info.algorithm)), set(names_of(info.algorithm.output))
        for field, bindings, outputs in (
            ("initialization_binding", info.initialization_binding, [set(names_of(info.initialization.output))]),
            ("update_binding", info.update_binding, [own_results, results]),
        ):
            findings = _check_bindings(bindings, [weights, own_weights], outputs)
            checker.report(Place(f"training_info #{index}"), about(field, findings))


def _check_bindings(
    bindings: Sequence[StringStringEntryProto], weights: Iterable[set[str]], outputs: Iterable[set[str]]
) -> Iterator[Finding]:
    for name in repeated([entry.key for entry in bindings]):
        yield Finding(_TRAINING, f"{name!r} is bound twice")
    for entry in bindings:
        if not any(entry.key in names for names in weights):
            yield Finding(_TRAINING, f"{entry.key!r} is not an initializer")
        if not any(entry.value in names for names in outputs):
            yield Finding(_TRAINING, f"{entry.value!r} is not an output of its graph")


def check_devices(checker: Checker, model: ModelProto, place: Place) -> None:
    """Check the model's device configurations, and what the nodes that `checker` has met say of them."""
    checker.report(place, _check_configurations(model.configuration))
    known = {configuration.name for configuration in model.configuration}
    for body_place, body in checker.bodies.items():
        for index, node in enumerate(body.node[:]):
            if node.device_configurations:
                checker.report(place_of(body_place, node, index, checker.opsets), _check_placement(node, known))


def _check_configurations(configurations: Sequence[DeviceConfigurationProto]) -> Iterator[Finding]:
    for name in repeated([configuration.name for configuration in configurations]):
        yield Finding(_DEVICES, f"two device configurations are named {name!r}")
    for index, configuration in enumerate(configurations):
        if not configuration.name:
            yield empty(f"the name of device configuration #{index}")
        count, named = configuration.num_devices, len(configuration.device)
        if count < 1 or named not in (0, count):
            problem = f"device configuration {configuration.name!r} has num_devices {count}, and names {named}"
            yield Finding(_DEVICES, problem)


def _check_placement(node: NodeProto, known: Collection[str]) -> Iterator[Finding]:
    values = {*node.input, *node.output}
    for placement in node.device_configurations:
        if placement.configuration_id not in known:
            yield Finding(_DEVICES, f"the model has no device configuration {placement.configuration_id!r}")
        for sharding in placement.sharding_spec:
            if sharding.tensor_name not in values:
                yield Finding(_DEVICES, f"it shards {sharding.tensor_name!r}, which is none of its inputs and outputs")
