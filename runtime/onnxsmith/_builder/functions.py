"""Local functions from Python callables."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from onnxsmith._builder.draft import BuildError, Draft, DraftValue, Function, Namespace, Operation
from onnxsmith._builder.operands import CONVERSION_ERRORS, as_value
from onnxsmith._builder.tracing import set_results
from onnxsmith._builder.writing import write_function
from onnxsmith._inference.values import Contradiction
from onnxsmith_generated.messages import NodeProto


def call_function(
    draft: Draft, domain: str, name: str, body: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Any:
    """Trace `body` for these arguments, and add a node that calls the function that it makes."""
    outer, inner = draft.space, Namespace()
    inputs: list[DraftValue] = []

    def passed(argument: object) -> object:
        before = len(inputs)
        if isinstance(argument, list | tuple):
            items = list(map(passed, argument))
            return _like(argument, items) if len(inputs) > before else argument
        if isinstance(argument, dict):
            entries = {key: passed(item) for key, item in argument.items()}
            return entries if len(inputs) > before else argument
        if not isinstance(argument, DraftValue):
            return argument
        try:
            inputs.append(as_value(draft, argument))
        except CONVERSION_ERRORS as error:
            raise BuildError(f"function {name!r}: {error}.") from None
        inner.root.inputs.append(DraftValue(inner.new_name("input"), argument.known, inner.root))
        return inner.root.inputs[-1]

    args, kwargs = list(map(passed, args)), {key: passed(kwargs[key]) for key in sorted(kwargs)}
    with draft.inside(inner, inner.root):
        results = body(*args, **kwargs)
        try:
            set_results(draft, results, f"function {name!r}")
        except Contradiction as error:
            raise BuildError(f"{error}.") from None
    if not inner.root.outputs:
        raise BuildError(f"function {name!r} must return at least one value.")
    function = _shared(draft, domain, name, write_function(inner.root, draft.opsets))
    call = NodeProto(op_type=function.proto.name, domain=domain)
    block = outer.block
    made = [DraftValue(outer.new_name(name), value.known, block) for value in inner.root.outputs]
    block.nodes.append((Operation(domain, call.SerializeToString(), function), made[0].label, inputs, made, None))
    return _like(results, made) if isinstance(results, list | tuple) else made[0]


def _like(original: Sequence[Any], items: list[Any]) -> Any:
    """A list, tuple or named tuple such as `original`, of `items`."""
    make: Any = getattr(original, "_make", type(original))
    return make(items)


def _shared(draft: Draft, domain: str, name: str, function: Function) -> Function:
    """The function that already has this body, or else `function` under a name of its own."""
    key = domain, name, function.proto.SerializeToString()
    if key not in draft.functions:
        names = draft.function_names
        function.proto.domain = domain
        function.proto.name = names.new_name(name) if name in names.names else names.claim(name)
        draft.functions[key] = function
    return draft.functions[key]
