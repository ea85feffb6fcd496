"""Operators as classes: a caller's own, and ours in that form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from onnxsmith._core.messages import append_copies, is_message
from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.walk import captured_names, subgraphs
from onnxsmith._evaluation.attributes import as_attribute, attribute_value, default_value
from onnxsmith._evaluation.bounds import Bounds
from onnxsmith._evaluation.compiling import Compiler
from onnxsmith._evaluation.computations import Computation
from onnxsmith._evaluation.errors import EvaluationTypeError, MissingKernelError
from onnxsmith._evaluation.folding import run_node
from onnxsmith._evaluation.running import SCOPE, Run, owned
from onnxsmith._helper.arrays import to_array
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import arity
from onnxsmith_generated.messages import AttributeProto, GraphProto, NodeProto, TypeProto
from onnxsmith_generated.records import Operator


class OpRun:
    """Subclass this, under the operator's name, and pass the class in `new_ops`.

    `_run` gets the inputs by position and the attributes by name, and returns a tuple of the outputs.
    """

    op_domain: ClassVar[str] = ""
    op_schema: ClassVar[Any] = None
    """An `OpSchema` that gives the attributes' defaults; by default the registered one."""

    def __init__(self, onnx_node: NodeProto, run_params: dict[str, Any], schema: Any = None) -> None:
        self.onnx_node, self.run_params = onnx_node, run_params
        operator = schema.record if schema else self._operator(run_params.get("opsets"))
        values = {each.name: default_value(each) for each in operator.attributes} if operator else {}
        values |= {attribute.name: self._value(attribute) for attribute in onnx_node.attribute}
        self.attributes_names_ = set(values)
        vars(self).update({name: list(value) if type(value) is tuple else value for name, value in values.items()})

    def _value(self, attribute: AttributeProto) -> Any:
        value = attribute_value(attribute, self.run_params.get("read", to_array))
        make_evaluator = self.run_params.get("evaluator_cls")
        return make_evaluator(value) if make_evaluator and is_message(value, GraphProto) else value

    @classmethod
    def _operator(cls, opsets: Mapping[str, int] | None = None) -> Operator | None:
        domain = short_domain(cls.op_domain)
        schema = cls.op_schema or registry.find(cls.infer_name()[0], (opsets or latest_opsets()).get(domain, 1), domain)
        return schema.record if schema else None

    @classmethod
    def infer_name(cls) -> tuple[str, int]:
        """The operator and the version that the class's name says, as `Relu_14` does; else the newest version."""
        name, _, version = cls.__name__.rpartition("_")
        if name and version.isdecimal():
            return name, int(version)
        return cls.__name__, latest_opsets().get(short_domain(cls.op_domain), 1)

    @property
    def input(self) -> Sequence[str]:
        return self.onnx_node.input

    @property
    def output(self) -> Sequence[str]:
        return self.onnx_node.output

    @property
    def op_type(self) -> str:
        return self.onnx_node.op_type

    @property
    def domain(self) -> str:
        return self.onnx_node.domain

    @staticmethod
    def implicit_inputs(graph: GraphProto) -> list[str]:
        """The values that a graph takes from around it."""
        return sorted(captured_names([graph]))

    def need_context(self) -> bool:
        """Whether `_run` also gets `context`: the values that the node's subgraphs take from around it, by name."""
        return False

    def _run(self, *args: Any, **kwargs: Any) -> Any:
        raise MissingKernelError(f"class {type(self).__name__} has no method _run")

    def run(self, *args: Any, context: dict[str, Any] | None = None) -> tuple[Any, ...]:
        """Return the outputs for these inputs."""
        attributes = {name: vars(self)[name] for name in self.attributes_names_}
        results = self._run(*args, **attributes, **({} if context is None else {"context": context}))
        if not isinstance(results, tuple):
            raise EvaluationTypeError(f"{type(self).__name__}._run must return a tuple, not {type(results).__name__}")
        for result in results:
            if not (result is None or isinstance(result, np.ndarray | list | dict) or np.isscalar(result)):
                kind = type(result).__name__
                raise EvaluationTypeError(f"{type(self).__name__}._run gave a {kind}, which is no value of ONNX")
        return results

    @classmethod
    def make_node(cls, n_inputs: int | None = None, n_outputs: int | None = None, **kwargs: Any) -> NodeProto:
        """A node with these attributes, and by default with only the inputs and outputs that it must have."""
        operator = cls._operator()
        if n_inputs is None:
            n_inputs = arity(operator.inputs)[0] if operator else 1
        inputs = [f"x{index}" for index in range(n_inputs)]
        outputs = [f"y{index}" for index in range(n_outputs or _output_count(operator, [], kwargs))]
        node = NodeProto(op_type=cls.infer_name()[0], domain=cls.op_domain, input=inputs, output=outputs)
        kinds = {each.name: each.code for each in operator.attributes} if operator else {}
        given = {name: value for name, value in kwargs.items() if value is not None}
        append_copies(node.attribute, [as_attribute(name, value, kinds.get(name)) for name, value in given.items()])
        return node

    @classmethod
    def create(
        cls, n_inputs: int | None = None, n_outputs: int | None = None, verbose: int = 0, **kwargs: Any
    ) -> OpRun:
        """An instance for the node that `make_node` gives."""
        opsets = latest_opsets() | {short_domain(cls.op_domain): cls.infer_name()[1]}
        return cls(cls.make_node(n_inputs, n_outputs, **kwargs), {"opsets": opsets, "verbose": verbose})

    @classmethod
    def eval(cls, *args: Any, n_outputs: int | None = None, verbose: int = 0, **kwargs: Any) -> Any:
        """Compute the operator once. Returns its output, or a tuple if there are several."""
        count = n_outputs or _output_count(cls._operator(), args, kwargs)
        results = cls.create(len(args), count, verbose, **kwargs).run(*args)
        return results[0] if len(results) == 1 else results


class OpRunExpand(OpRun):
    """A subclass in `new_ops` makes the operator of its name run through its function body, and not its kernel."""


def latest_opsets() -> dict[str, int]:
    return {domain: last for domain, (_, last) in registry.version_ranges(include_unlisted=True).items()}


def _output_count(operator: Operator | None, inputs: Sequence[Any], attributes: Mapping[str, Any]) -> int:
    """As many outputs as the arguments call for."""
    if operator is None:
        return 1
    given = {**dict(zip((each.name for each in operator.inputs), inputs, strict=False)), **attributes}
    for name in operator.outputs_counted_by:
        if (counter := given.get(name)) is not None:
            return counter if isinstance(counter, int) else len(counter)
    for graph in attributes.values():
        if is_message(graph, GraphProto) and operator.outputs[-1].option == "variadic":
            return len(graph.output) - operator.control_results
    return max(arity(operator.outputs)[0], 1)


def class_computation(
    kind: type[OpRun], run_params: dict[str, Any], node: NodeProto, compiler: Compiler
) -> Computation:
    """Return the computation by which a node runs as an instance of a caller's class."""
    if issubclass(kind, OpRunExpand):
        return compiler.standard_computation(node, prefer_body=True)
    instance = kind(node, run_params | {"opsets": dict(compiler.opsets)})
    captured = captured_names(subgraphs(node))

    def run(*inputs: Any) -> tuple[Any, ...]:
        # Such classes may write to their inputs, and so get copies of feeds and shared constants.
        arguments = map(owned, inputs[:-1])
        if instance.need_context():
            return instance.run(*arguments, context={name: owned(inputs[-1][name]) for name in captured})
        return instance.run(*arguments)

    return Computation(run, [SCOPE])


class _Standard(OpRun):
    """An operator that runs as its schema says."""

    _prefers_body: ClassVar[bool] = False

    def _run(self, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        context = kwargs.pop("context", {})
        attributes = {name: getattr(value, "proto", value) for name, value in kwargs.items()}
        node = self.make_node(len(args), len(self.output), **attributes)
        name, version = self.infer_name()
        domain = short_domain(self.op_domain)
        overrides = {(domain, name): _through_body} if self._prefers_body else {}
        program = Compiler(latest_opsets() | {domain: version}, overrides=overrides).node(node)
        return tuple(run_node(program, args, context, Run(Bounds())))


def _through_body(node: NodeProto, compiler: Compiler) -> Computation:
    return compiler.standard_computation(node, prefer_body=True)


def load_op(
    domain: str,
    op_type: str,
    version: int | None = None,
    custom: Any = None,
    node: NodeProto | None = None,
    input_types: Sequence[TypeProto] | None = None,
    expand: bool = False,
    evaluator_cls: Any = None,
) -> type[OpRun]:
    """Return the class of an operator in an opset, by default the newest. Raises MissingKernelError if it cannot run.

    With `expand` it runs through its function body. `node`, `input_types` and `evaluator_cls` are onnx's arguments, and
    are not needed: a body is made when the inputs are known.
    """
    if custom is not None:
        raise ValueError("pass a function or a class of your own to ReferenceEvaluator, in `functions` or `new_ops`")
    opsets = latest_opsets() | ({} if version is None else {short_domain(domain): version})
    return _standard_class(Compiler(opsets).schema(op_type, domain), opsets[short_domain(domain)], expand)


@lru_cache(maxsize=1024)
def _standard_class(schema: Any, opset: int, expand: bool) -> type[OpRun]:
    members = {"op_domain": schema.record.domain, "op_schema": schema, "_prefers_body": expand}
    return type(f"{schema.record.name}_{opset}", (_Standard,), members)
