"""Adding one node: its arguments are converted and checked, and its outputs inferred."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from onnxsmith._builder.attributes import PLAIN_CONVERTERS, converter, write_attributes
from onnxsmith._builder.draft import ABSENT, Block, BuildError, Draft, DraftValue, Operation
from onnxsmith._builder.operands import CONVERSION_ERRORS, resolve_inputs
from onnxsmith._builder.outputs import Outputs, choose_outputs, implied_count
from onnxsmith._builder.tracing import TraceError, Tracer
from onnxsmith._inference.encoding import describe
from onnxsmith._inference.keys import LARGEST_KEPT, NodeKey, remember
from onnxsmith._inference.merging import fresh_names_of, merge_known
from onnxsmith._inference.node import Node
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.signature import signature_of
from onnxsmith._inference.values import Contradiction, Types, ValueType
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema, arity
from onnxsmith_generated.messages import NodeProto
from onnxsmith_generated.opsets.base import Default


class _Answer(NamedTuple):
    operation: Operation
    types: Sequence[ValueType | None]
    returned: Sequence[int] | None
    """The positions of the outputs that the caller gets; None for all."""
    absent: Sequence[int]
    subgraphs: Mapping[str, Block] | None


_answers: dict[Hashable, _Answer] = {}


class _Operator:
    """One version of an operator, ready to make nodes of."""

    def __init__(self, schema: Schema) -> None:
        self.record = record = schema.record
        self._schema = schema
        self.signature = signature_of(schema)
        self.fewest_inputs, _ = arity(record.inputs)
        self._is_variadic = any(parameter.option == "variadic" for parameter in record.outputs)
        self._usual_outputs = choose_outputs(record.outputs, None)
        self.converters = {attribute.name: converter(attribute) for attribute in record.attributes}
        self.bulky = {each.name for each in record.attributes if each.kind.removesuffix("s") not in PLAIN_CONVERTERS}

    def convert(self, attributes: Mapping[str, object]) -> dict[str, Any]:
        given = {}
        for name, value in attributes.items():
            if value is not None and not isinstance(value, Default):
                try:
                    given[name] = self.converters[name](value)
                except CONVERSION_ERRORS as error:
                    raise Contradiction(f"attribute {name!r}: {error}") from None
        return given

    def answer(
        self, draft: Draft, inputs: Sequence[DraftValue], given: Mapping[str, Any], asked: Outputs, key: Hashable
    ) -> _Answer:
        """Check and infer a node. The answer is kept under `key` if it holds for every such node."""
        record, signature = self.record, self.signature
        proto = NodeProto(op_type=record.name, domain=record.domain or None)
        try:
            attributes = write_attributes(proto, given, signature.kinds)
        except ValueError as error:
            raise Contradiction(f"an attribute does not fit: {error}") from None
        present = [value is not ABSENT for value in inputs]
        tracer = Tracer(draft, inputs, given if self.bulky else {})
        node = Node(signature, attributes, [value.known for value in inputs], present, 0, tracer)
        try:
            _refuse(list(signature.misfits(attributes, present, self._usual_outputs[0])))
            if asked is None and self._is_variadic:
                asked = implied_count(signature, node, tracer)
            chosen = self._usual_outputs if asked is None else choose_outputs(record.outputs, asked)
            node.output_count, returned, absent = chosen
            if record.output_counts and node.output_count not in record.output_counts:
                counts = " or ".join(map(str, record.output_counts))
                raise Contradiction(f"it gives {counts} outputs, not {node.output_count}")
            findings: list[Finding] = []
            types = signature.infer(node, findings, shapes=True, use_rule=True)
            if findings:
                excused = draft.dead and not tracer.graphs
                _refuse([finding for finding in findings if not (excused and finding.kind == "shape")], inputs)
            if signature.needs_body and not tracer.graphs:
                types = self._through_body(draft, proto, node, types)
            subgraphs = tracer.finish() if self.bulky else None
        except BaseException as error:
            tracer.discard()
            if isinstance(error, TraceError) and error.__cause__:
                raise error.__cause__ from None
            raise
        answer = _Answer(Operation(record.domain, proto.SerializeToString()), types, returned, absent, subgraphs)
        if key is not None and node.reusable and not findings and len(answer.operation.fields) <= LARGEST_KEPT:
            remember(_answers, key, answer)
        return answer

    def _through_body(self, draft: Draft, proto: NodeProto, node: Node, declared: Types) -> Types:
        """The outputs as inference finds them in the operator's function body."""
        from onnxsmith._inference.engine import Inference  # slow to import, and most operators have a rule

        call = NodeProto()
        call.CopyFrom(proto)
        call.input.extend(f"x{position}" if given else "" for position, given in enumerate(node.present))
        call.output.extend(f"y{position}" for position in range(node.output_count))
        imports = self.record.body.imports if self.record.body else {}
        inference = Inference({**imports, **draft.opsets})
        found = inference.run_node(call, dict(zip(call.input, node.inputs, strict=True)), self._schema)
        # A size that the body leaves open is another for each node.
        node.reusable &= not fresh_names_of(found)
        return list(map(merge_known, declared, found))


_operator_of = lru_cache(1024)(_Operator)


@lru_cache(64)
def _operators_found(domain: str, version: int, revision: int) -> dict[str, _Operator]:
    """Filled by every builder of this opset, until the registry changes."""
    return {}


def _refuse(findings: Sequence[Finding], inputs: Sequence[DraftValue] = ()) -> None:
    if findings:
        shown = ", ".join("None" if value is ABSENT else describe(value.known) for value in inputs[:8])
        shown += ", ..." * (len(inputs) > 8)
        raise Contradiction(findings[0].message.rstrip(".") + (f". It was given {shown}" if inputs else ""))


class NodeAdder:
    """Adds the nodes of one version of one domain."""

    def __init__(self, draft: Draft, domain: str, version: int) -> None:
        draft.require_opset(domain, version)
        self._draft, self._domain, self._version = draft, domain, version
        self._operators = _operators_found(domain, version, registry.revision)

    def _find(self, op_type: str) -> _Operator:
        schema = registry.find(op_type, self._version, self._domain)
        if schema is None:
            raise BuildError(registry.explain_missing(op_type, self._version, self._domain))
        operator = self._operators[op_type] = _operator_of(schema)
        return operator

    def add(
        self, op_type: str, inputs: list[Any], attributes: Mapping[str, object], outputs: Outputs = None, /
    ) -> tuple[DraftValue, ...]:
        operator = self._operators.get(op_type) or self._find(op_type)
        draft = self._draft
        space = draft.space
        block = space.block
        try:
            types: list[Hashable] = []
            for value in inputs:
                if type(value) is not DraftValue or value.block is not block:
                    inputs = resolve_inputs(draft, operator.record.inputs, operator.record.types, inputs)
                    while len(inputs) > operator.fewest_inputs and inputs[-1] is ABSENT:
                        inputs.pop()
                    types = [value.known or value is ABSENT for value in inputs]
                    break
                types.append(value.known)
            given = operator.convert(attributes) if attributes else attributes
            key: NodeKey | None = None
            if not given or operator.bulky.isdisjoint(given):
                # There is no message yet, so the operation is spelled by the arguments.
                key = (operator, repr(given) if given else None, None if outputs is None else repr(outputs)), *types
            answer = _answers.get(key) or operator.answer(draft, inputs, given, outputs, key)
        except Contradiction as error:
            where = f" in {space.prefix[:-1]!r}" if space.prefix else ""
            raise BuildError(f"{op_type}-{operator.record.since}{where}: {str(error).rstrip('.')}.") from None
        operation, results, returned, absent, subgraphs = answer
        made: tuple[DraftValue, ...] = (
            (DraftValue(space.new_name(op_type), results[0], block),)  # most nodes take this shorter way
            if len(results) == 1
            else tuple(DraftValue(space.new_name(op_type), known, block) for known in results)
        )
        written = [ABSENT if index in absent else value for index, value in enumerate(made)] if absent else made
        block.nodes.append((operation, made[0].label if made else space.new_name(op_type), inputs, written, subgraphs))
        return made if returned is None else tuple(made[index] for index in returned)
