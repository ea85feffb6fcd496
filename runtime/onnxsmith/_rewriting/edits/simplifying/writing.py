"""The backward pass, which chooses the nodes that stay and the constants to store; and writing that into the model."""

from __future__ import annotations

from onnxsmith._core.messages import append_copies, copy_all
from onnxsmith._helper.arrays import from_array
from onnxsmith._helper.types import make_tensor_value_info
from onnxsmith._inference.protos import read_tensor
from onnxsmith._rewriting.constants import constant_node
from onnxsmith._rewriting.edits.pruning import forget
from onnxsmith._rewriting.edits.simplifying.constants import bytes_of, can_store
from onnxsmith._rewriting.edits.simplifying.plan import PlannedGraph, PlannedNode, Value
from onnxsmith._rewriting.models import boundary_names, is_graph, keep_only, own_names
from onnxsmith_generated.messages import GraphProto

_NODE_BYTES = 64
"""About what a node takes in a file, so that a constant this small costs nothing."""


class Allowance:
    """The bytes by which stored constants may still grow: at first 4 KiB and a twentieth of the graph's weights."""

    def __init__(self, graph: GraphProto) -> None:
        sizes = (bytes_of(read_tensor(tensor)) or 0 for tensor in graph.initializer)
        self._left = 4096 + sum(sizes) // 20

    def grants(self, growth: int) -> bool:
        """Whether there is room for this much, which is then taken."""
        growth = max(growth - _NODE_BYTES, 0)
        if growth > self._left:
            return False
        self._left -= growth
        return True


def count_readers(plan: PlannedGraph) -> None:
    """Count the nodes that read each value. An output counts as one."""
    for step in plan.steps:
        if not all(value is None or value.same_as for value in step.outputs):
            for value in set(filter(None, step.inputs)):
                value.readers += 1
        for inner in step.subgraphs:
            count_readers(inner)
    for value in plan.outputs:
        (value.same_as or value).readers += 1


class Outcome:
    """What stays of one plan. Making it changes no message; `write` does, and cannot fail."""

    def __init__(self, plan: PlannedGraph, allowance: Allowance) -> None:
        self._plan = plan
        self._steps: list[PlannedNode] = []
        self._inner: list[Outcome] = []
        self._credit()
        self._hand_over_names()
        folded: list[Value] = []
        for step in reversed(plan.steps):
            if wanted := [value for value in step.outputs if value and value.is_needed]:
                if self._stores(step, wanted, allowance):
                    folded += reversed(wanted)
                else:
                    self._keep(step, allowance)
        self._steps.reverse()
        stored = [value for value in (*reversed(folded), *plan.made) if value.is_needed]
        self._tensors = [from_array(value.array, value.name) for value in stored if value.array is not None]

    def _credit(self) -> None:
        """A folded value may be as large as the stored constants that only it reads."""
        for step in self._plan.steps:
            computed = [value for value in step.outputs if value and value.array is not None and step.inputs]
            for value in computed:
                freed = sum(each.frees for each in set(filter(None, step.inputs)) if each.readers == 1)
                value.frees = freed // len(computed)

    def _hand_over_names(self) -> None:
        """An output that only repeats a value of this body gives that value its name."""
        own = set(self._plan.steps)
        for value in self._plan.outputs:
            value.is_needed = True
        for value in self._plan.scope.maps[0].values():
            value.is_needed |= value.is_pinned
            source = value.same_as
            is_free = source and source.step in own and not source.is_pinned
            is_alone = value.step and len(value.step.outputs) == 1
            if source and is_free and is_alone and value.is_pinned and not value.is_hidden:
                source.name, source.is_pinned, source.is_needed, value.is_needed = value.name, True, True, False

    def _stores(self, step: PlannedNode, wanted: list[Value], allowance: Allowance) -> bool:
        if not step.inputs or not all(can_store(self._plan, value) for value in wanted):
            return False
        return allowance.grants(sum(value.array.nbytes - value.frees for value in wanted if value.array is not None))

    def _keep(self, step: PlannedNode, allowance: Allowance) -> None:
        self._steps.append(step)
        for value in filter(None, step.inputs):
            value.is_needed = True
        self._inner += (Outcome(inner, allowance) for inner in step.subgraphs)

    def write(self, lists_weights: bool) -> None:
        """Change the body. Initializers that are no longer read are left for pruning."""
        body, branches = self._plan.body, self._plan.branches
        for inner in self._inner:
            inner.write(lists_weights)
        names = own_names(body).union(*map(own_names, branches))
        present = {id(node): node for node in body.node}
        in_nodes = () if self._plan.takes_initializers else self._tensors
        nodes = copy_all(body.node, [constant_node(tensor.name, tensor) for tensor in in_nodes])
        for step in self._steps:
            _rewire(step)
            nodes += [step.node] if id(step.node) in present else copy_all(body.node, [step.node])
        keep_only(body.node, nodes)
        declared = {value.name for value in body.value_info}.union(boundary_names(body.output))
        for branch in branches:
            append_copies(body.value_info, [value for value in branch.value_info if value.name not in declared])
        if is_graph(body):
            for branch in branches:
                append_copies(body.initializer, branch.initializer)
                append_copies(body.sparse_initializer, branch.sparse_initializer)
            if self._plan.takes_initializers:
                append_copies(body.initializer, self._tensors)
                if lists_weights:
                    append_copies(
                        body.input, [make_tensor_value_info(t.name, t.data_type, t.dims) for t in self._tensors]
                    )
        forget(body, names - own_names(body))


def _rewire(step: PlannedNode) -> None:
    node = step.node
    for field, values in (node.input, step.inputs), (node.output, step.outputs):
        if (names := [value.name if value else "" for value in values]) != field[:]:
            field[:] = names
    if step.dropped_attribute:
        keep_only(node.attribute, [each for each in node.attribute if each.name != step.dropped_attribute])
