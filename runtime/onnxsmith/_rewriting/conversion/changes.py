"""The changes that a conversion makes to the graphs of a model or of a function."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from onnxsmith._core.functions import call_key
from onnxsmith._core.messages import append_copies
from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.walk import names_of
from onnxsmith._rewriting.calls import Budget, NameSupply, PendingNode, write_nodes
from onnxsmith._rewriting.conversion.replacements import Replacement
from onnxsmith._rewriting.conversion.scopes import BodyScope, Opsets
from onnxsmith._rewriting.edits.pruning import remove_unused_in, remove_unused_values
from onnxsmith._rewriting.models import AnyBody, keep_only
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto, NodeProto


class Changes:
    """Changes that wait to be made. Those of a subgraph come before those of the graph around it."""

    def __init__(self, opsets: Opsets) -> None:
        self.opsets = opsets
        """What the nodes are converted to."""
        self.calls: list[tuple[NodeProto, str]] = []
        """Each call that goes to another form of its function, with that one's name."""
        self._replaced: list[tuple[AnyBody, Collection[str], Mapping[int, Replacement]]] = []
        self._orphans: set[str] = set()
        self._domains: set[str] = set()
        self._count = 0

    def replace(self, scope: BodyScope, replacements: Mapping[int, Replacement]) -> None:
        """Note what stands for the nodes at some positions of a body."""
        self._replaced.append((scope.body, scope.absent, replacements))
        nodes = scope.body.node
        if unread := [nodes[position].input[index] for position, each in replacements.items() for index in each.unread]:
            scope.ancestors(unread, self._orphans)

    def apply(self, fresh: NameSupply, budget: Budget) -> None:
        for node, name in self.calls:
            node.op_type = name
        for body, absent, replacements in self._replaced:
            nodes, order = body.node, []
            constants: dict[bytes, str] = {}
            for position, node in enumerate(nodes[:]):
                if (replacement := replacements.get(position)) is None:
                    order.append(node)
                    continue
                self._count += 1
                inputs = ["" if name in absent else name for name in node.input[: replacement.input_count]]
                call = PendingNode(call_key(node), node, inputs, node.output[: replacement.output_count], "", False)
                made = replacement.body.instantiate(call, f"__{self._count}", fresh, budget, None)
                self._domains.update(short_domain(domain) for domain, _, _ in replacement.body.keys)
                if not self._orphans.isdisjoint(call.outputs):
                    self._orphans.update(name for each in made for name in each.outputs)
                order += _written(made, replacement, node, body, constants)
            keep_only(nodes, order)

    @property
    def changes_values(self) -> bool:
        return bool(self._replaced)

    def drop_orphans(self, model: ModelProto) -> None:
        """Remove what only the replaced nodes read. The model's inputs stay."""
        if self._orphans:
            remove_unused_values(model, self._orphans.difference(names_of(model.graph.input)))

    def drop_orphans_of(self, body: AnyBody) -> None:
        """The same for a function or a subgraph."""
        if self._orphans:
            remove_unused_in(body, self._orphans)

    def set_imports(self, owner: ModelProto | FunctionProto, targets: Opsets) -> None:
        """Import the targets in place of other versions, and any domain that the new nodes bring."""
        missing = set(self._domains)
        for opset in owner.opset_import:
            missing.discard(domain := short_domain(opset.domain))
            opset.version = targets.get(domain, opset.version)
        for domain in sorted(missing & self.opsets.keys()):
            owner.opset_import.add(domain=domain, version=self.opsets[domain])


def _written(
    made: Sequence[PendingNode], replacement: Replacement, old: NodeProto, body: AnyBody, constants: dict[bytes, str]
) -> list[NodeProto]:
    """Append the nodes that stand for `old` to the body. Equal constants stand once, under the name in `constants`."""
    nodes, written = body.node, []
    can_share = not any(each.holds_graphs for each in made)
    shared: dict[str, str] = {}
    for position, pending in enumerate(made):
        if position in replacement.constants:
            name, tensor = pending.outputs[0], pending.message.attribute[0].t
            if can_share and name not in old.output:
                shared[name] = constants.setdefault(tensor.SerializeToString(), name)
                if shared[name] != name:
                    continue
            if position in replacement.initializers and isinstance(body, GraphProto):
                body.initializer.append(tensor)
                body.initializer[-1].name = name
                continue
        pending.inputs = [shared.get(name, name) for name in pending.inputs]
        write_nodes([pending], nodes)
        written.append(nodes[-1])
        if position == replacement.heir:
            _inherit(written[-1], old)
    return written


def _inherit(new: NodeProto, old: NodeProto) -> None:
    for field in "name", "doc_string":
        if old.HasField(field):
            setattr(new, field, getattr(old, field))
    if old.metadata_props:
        append_copies(new.metadata_props, old.metadata_props)
    if old.device_configurations:
        append_copies(new.device_configurations, old.device_configurations)
        values = {*new.input, *new.output}
        for specs in (configuration.sharding_spec for configuration in new.device_configurations):
            keep_only(specs, [spec for spec in specs if spec.tensor_name in values])
