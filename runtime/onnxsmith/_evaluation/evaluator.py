"""`ReferenceEvaluator`: onnx's interface to the interpreter."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from onnxsmith._core.errors import did_you_mean, printable
from onnxsmith._core.functions import function_key
from onnxsmith._core.messages import append_copies, is_message
from onnxsmith._core.opset_imports import imported_versions, short_domain
from onnxsmith._core.walk import all_nodes, names_of, refuse_too_deep
from onnxsmith._evaluation.attributes import as_attribute, referred_kinds, with_attributes
from onnxsmith._evaluation.bounds import Bounds
from onnxsmith._evaluation.compiling import Compiler, Override
from onnxsmith._evaluation.declarations import DeclarationCheck, accepted_feed, declared_types
from onnxsmith._evaluation.errors import EvaluationError, FeedError
from onnxsmith._evaluation.op_run import OpRun, class_computation, latest_opsets
from onnxsmith._evaluation.running import Program, Run, ValueScope, owned, read_only
from onnxsmith._files.loading import load_from_string
from onnxsmith._files.open_model import OpenModel, open_model
from onnxsmith._helper.arrays import Folder, to_array
from onnxsmith._tensors.dtypes import Array
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto, NodeProto, TensorProto, TypeProto

Evaluable = ModelProto | GraphProto | FunctionProto | NodeProto


class ReferenceEvaluator:
    """Computes the outputs of a model, a graph, a function or a node in numpy.

    A model may also be a path, bytes, an `open_model` or a `ModelContainer`. A graph needs `opsets`, and a node has the
    newest by default. `functions` are local functions besides the model's, and `new_ops` are subclasses of `OpRun`,
    which come before any other definition of their operators.

    From 2 up, `verbose` prints each node, and from 3 up its outputs.

    `max_bytes` bounds the size of each value, and `max_iterations` how often subgraphs and functions run in one `run`.
    `base_dir` is the folder of any external data that was not loaded.
    """

    proto: Evaluable
    """What is evaluated. Weights are read from it during a run, so do not change it."""

    def __init__(
        self,
        proto: Evaluable | OpenModel | bytes | str | os.PathLike[str],
        opsets: Mapping[str, int] | None = None,
        functions: Iterable[ReferenceEvaluator | FunctionProto] | None = None,
        verbose: int = 0,
        new_ops: Iterable[type[OpRun]] | None = None,
        check_shape_annotations: bool = False,
        *,
        max_bytes: int | None = None,
        max_iterations: int | None = None,
        base_dir: Folder = None,
    ) -> None:
        # An open model's files stay open for as long as it is referred to.
        self._source = open_model(proto) if isinstance(proto, str | os.PathLike) else proto
        self.proto = _message(self._source)
        self._contained = getattr(proto, "large_initializers", None)
        self.verbose, self._checks_shapes, self._base_dir = verbose, check_shape_annotations, base_dir
        self._body = _body(self.proto)
        self._opsets = _opsets(self.proto, opsets)
        local = [*getattr(self.proto, "functions", ()), *map(_function, functions or ())]
        self._new_ops = list(new_ops or ())
        bounds = Bounds(max_bytes, max_iterations)
        self._compiler = Compiler(self._opsets, bounds, {function_key(each): each for each in local}, self._overrides())
        # What refers to attributes is compiled when `run` has them.
        is_open = not is_message(self.proto, ModelProto) and self.has_linked_attribute
        self._program = None if is_open else self._compiled({})
        self._has_run = False
        self._kept: dict[int, tuple[TensorProto, Array]] = {}
        """Decoded weights by the `id` of their message, which is held so that it keeps that."""

    def _overrides(self) -> dict[tuple[str, str], Override]:
        run_params = {"verbose": self.verbose, "evaluator_cls": self._inner, "read": self.retrieve_external_data}
        overrides: dict[tuple[str, str], Override] = {}
        for kind in self._new_ops:
            if not (isinstance(kind, type) and issubclass(kind, OpRun)):
                raise TypeError(f"new_ops takes subclasses of OpRun, not {kind!r}")
            overrides.setdefault(
                (short_domain(kind.op_domain), kind.__name__), partial(class_computation, kind, run_params)
            )
        return overrides

    def _inner(self, graph: GraphProto) -> ReferenceEvaluator:
        """The evaluator that a caller's class gets for a graph attribute."""
        functions, (max_bytes, max_iterations, _) = self._compiler.functions.values(), self._compiler.bounds
        bounds: dict[str, Any] = {"max_bytes": max_bytes, "max_iterations": max_iterations}
        return type(self)(
            graph, self._opsets, functions, self.verbose, self._new_ops, base_dir=self._base_dir, **bounds
        )

    def _compiled(self, attributes: Mapping[str, Any]) -> Program:
        kinds = referred_kinds(self._body) if attributes else {}
        given = {name: as_attribute(name, value, kinds.get(name) or None) for name, value in attributes.items()}
        if is_message(self._body, FunctionProto):
            return self._compiler.function(self._body, given)
        return self._compiler.graph(with_attributes(self._body, given, self._compiler.bounds) if given else self._body)

    def __str__(self) -> str:
        return f"{type(self).__name__}({', '.join(self.input_names)}) -> {', '.join(self.output_names)}"

    @property
    def proto_(self) -> Evaluable:
        """onnx's name for `proto`."""
        return self.proto

    @property
    def input_names(self) -> list[str]:
        return self._body.input[:] if is_message(self._body, FunctionProto) else names_of(self._body.input)

    @property
    def output_names(self) -> list[str]:
        return self._body.output[:] if is_message(self._body, FunctionProto) else names_of(self._body.output)

    @property
    def input_types(self) -> list[TypeProto] | None:
        """The declared types; None for a function or a node."""
        return [value.type for value in self._body.input] if is_message(self._body, GraphProto) else None

    @property
    def output_types(self) -> list[TypeProto] | None:
        """The declared types; None for a function or a node."""
        return [value.type for value in self._body.output] if is_message(self._body, GraphProto) else None

    @property
    def opsets(self) -> dict[str, int]:
        return dict(self._opsets)

    @property
    def has_linked_attribute(self) -> bool:
        """Whether a node refers to an attribute of the function that it is in."""
        return bool(referred_kinds(self._body))

    def get_result_types(self, name: str, exc: bool = True) -> TypeProto | None:
        """The declared type of a value. If there is none, raises EvaluationError, or without `exc` returns None."""
        declared = declared_types(self._body)
        if exc and name not in declared:
            raise EvaluationError(f"no type is declared for {name!r}.{did_you_mean(name, declared)}")
        return declared.get(name)

    def retrieve_external_data(self, initializer: TensorProto) -> Array:
        """The values of one of the model's tensors, wherever they are stored."""
        if self._contained:
            for entry in getattr(initializer, "external_data", ()):
                if entry.key == "location" and entry.value in self._contained:
                    held: Array = read_only(self._contained[entry.value])
                    return held
        return to_array(initializer, self._base_dir)

    def _kept_weight(self, tensor: Any) -> Array:
        """Only what the message itself holds is kept: weights in files may not fit in memory together."""
        if not is_message(tensor, TensorProto) or tensor.data_location == TensorProto.EXTERNAL:
            return self.retrieve_external_data(tensor)
        if id(tensor) not in self._kept:
            self._kept[id(tensor)] = tensor, read_only(self.retrieve_external_data(tensor))
        return self._kept[id(tensor)][1]

    def run(
        self,
        output_names: Sequence[str] | None,
        feed_inputs: Mapping[str, Any],
        attributes: Mapping[str, Any] | None = None,
        intermediate: bool = False,
        check_shape_annotations: bool | None = None,
    ) -> Any:
        """Return a list of the values in `output_names`, or of all outputs; with `intermediate`, all values by name.

        A tensor is an array, a sequence a list, a map a dict, and an empty optional None.
        `attributes` are a function's.
        """
        program = self._program or self._compiled(attributes or {})
        checks_shapes = self._checks_shapes if check_shape_annotations is None else check_shape_annotations
        observers: list[Callable[..., None]] = [self._print] if self.verbose > 1 else []
        # One run needs the memory of only a few weights. Whoever runs again pays with memory for not decoding again.
        read = self._kept_weight if self._has_run and self._program else self.retrieve_external_data
        self._has_run = True
        scope = ValueScope(Run(self._compiler.bounds, read, observers), program.stored)
        scope.update(self._feeds(program, feed_inputs))
        if checks_shapes:
            check = DeclarationCheck()
            check(program, (), scope)
            observers.append(lambda program, node, scope: check(program, node.output, scope))
        wanted = None
        if intermediate or output_names is not None:
            known = dict.fromkeys(
                [*scope, *program.stored, *(name for step in program.steps for name in step[2] if name)]
            )
            for name in output_names or ():
                if name not in known:
                    raise FeedError(f"there is no value {name!r} to return.{did_you_mean(name, known)}")
            wanted = list(known if intermediate else output_names or ())
        with np.errstate(all="ignore"):
            values = [*map(owned, program.run(scope, wanted))]
        return dict(zip(wanted or (), values, strict=True)) if intermediate else values

    def _feeds(self, program: Program, given: Mapping[str, Any]) -> dict[str, Any]:
        declared = dict(zip(program.inputs, self.input_types or [TypeProto()] * len(program.inputs), strict=True))
        # A graph that is no model's may take further values from around it.
        if is_message(self.proto, ModelProto):
            for name in given.keys() - declared.keys() - program.stored.keys():
                raise FeedError(f"the model has no input {name!r}.{did_you_mean(str(name), map(printable, declared))}")
        feeds = {name: accepted_feed(name, value, declared.get(name) or TypeProto()) for name, value in given.items()}
        for name, type_proto in declared.items():
            if name not in feeds and name not in program.stored:
                # An operator's body lists the optional inputs that its node leaves out too.
                is_unread = is_message(self._body, FunctionProto) and name not in _read_names(self._body)
                if not (is_unread or type_proto.HasField("optional_type")):
                    raise FeedError(f"input {name!r} is missing from the feeds")
                feeds[name] = None
        return feeds

    def _print(self, program: Program, node: NodeProto, scope: ValueScope) -> None:
        inputs, outputs = (", ".join(map(printable, names)) for names in (node.input, node.output))
        print(f"{printable(node.op_type)}({inputs}) -> {outputs}")
        for name in filter(None, node.output if self.verbose > 2 else ()):
            value = scope[name]
            summary = f"{value.dtype}{list(value.shape)}" if isinstance(value, np.ndarray) else type(value).__name__
            print(f"  {printable(name)}: {summary}" + (f" = {value!r}" if self.verbose > 3 else ""))


def _read_names(function: FunctionProto) -> set[str]:
    return {*function.output, *(name for node in all_nodes(function) for name in node.input)}


def _message(source: Any) -> Any:
    if isinstance(source, bytes | bytearray | memoryview):
        return load_from_string(bytes(source))
    return source.proto if isinstance(source, OpenModel) else getattr(source, "model_proto", source)


def _body(proto: Any) -> Any:
    """The graph or function to run. A node becomes a function of its own inputs."""
    if is_message(proto, ModelProto):
        return proto.graph
    if is_message(proto, NodeProto):
        function = FunctionProto(input=dict.fromkeys(filter(None, proto.input)), output=filter(None, proto.output))
        refuse_too_deep([proto])
        append_copies(function.node, [proto])
        return function
    if is_message(proto, GraphProto) or is_message(proto, FunctionProto):
        return proto
    raise TypeError(f"expected a model, a graph, a function, a node, a path or bytes, got {type(proto).__name__}")


def _opsets(proto: Any, given: Mapping[str, int] | None) -> dict[str, int]:
    if given is not None and is_message(proto, ModelProto):
        raise ValueError("a model has its own opsets, so `opsets` must be None")
    if given is None and is_message(proto, GraphProto):
        raise TypeError("a graph needs `opsets`, such as {'': 21}")
    if given is None and is_message(proto, NodeProto):
        return latest_opsets()
    opsets = {short_domain(domain): version for domain, version in (given or {}).items()}
    return opsets | imported_versions(getattr(proto, "opset_import", ()))


def _function(given: Any) -> FunctionProto:
    function = given.proto if isinstance(given, ReferenceEvaluator) else given
    if not is_message(function, FunctionProto):
        raise TypeError(f"`functions` takes functions and their evaluators, not a {type(function).__name__}")
    return function
