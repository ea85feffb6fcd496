"""Cutting a model down to what lies between some of its values."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence

from onnxsmith._core.functions import called_functions, refuse_deep_functions
from onnxsmith._core.messages import append_copies, require
from onnxsmith._core.walk import Survey, all_value_names, names_of
from onnxsmith._rewriting.arguments import quoted
from onnxsmith._rewriting.named_values import explain_missing, stored_declarations
from onnxsmith._rewriting.parts import Part, producers, select
from onnxsmith._rewriting.renaming import FreshNames
from onnxsmith_generated import ir_features
from onnxsmith_generated.messages import ModelProto, ValueInfoProto


class Extractor:
    """Cuts parts out of one model, which it leaves unchanged.

    The values at a cut need declared types. Most models get them from `shape_inference.infer_shapes`.
    """

    def __init__(self, model: ModelProto) -> None:
        require(model, ModelProto)
        self.model = model
        self.graph = model.graph
        self._whole = whole = Part.whole(model.graph)
        self.initializers = {tensor.name: tensor for tensor in whole.initializer}
        self.value_infos = {value.name: value for value in (*whole.value_info, *whole.output, *whole.input)}
        self.outmap = producers(whole.node)

    def extract_model(self, input_names: Sequence[str], output_names: Sequence[str]) -> ModelProto:
        """Return a new model that computes the named outputs from the named inputs."""
        inputs, outputs = self._declarations(input_names, "input"), self._declarations(output_names, "output")
        part = select(self._whole, self.outmap, inputs, outputs)
        if self.model.ir_version < ir_features.INITIALIZERS_WITHOUT_INPUTS:
            unlisted = set(names_of(part.initializer)).difference(input_names)
            part = part._replace(input=[*inputs, *(value for value in self._whole.input if value.name in unlisted)])
        result = ModelProto(ir_version=self.model.ir_version, producer_name="onnx.utils.extract_model")
        result.graph.name = f"Extracted from {{{self.graph.name}}}"
        self._copy_metadata(result)
        part.append_to(result.graph)
        if cut := self.outmap.keys() & input_names:
            self._set_aside(cut, part, part.copies_in(result.graph))
        append_copies(result.opset_import, self.model.opset_import[:])
        functions = called_functions(self.model.functions[:], [part])
        refuse_deep_functions(functions)
        append_copies(result.functions, functions)
        append_copies(result.configuration, self.model.configuration[:])
        return result

    def _copy_metadata(self, result: ModelProto) -> None:
        for source, target in (self.model, result), (self.graph, result.graph):
            append_copies(target.metadata_props, source.metadata_props[:])
            if source.doc_string:
                target.doc_string = source.doc_string
        for field in ("domain", "model_version"):
            if value := getattr(self.model, field):
                setattr(result, field, value)

    def _set_aside(self, cut: set[str], part: Part, copied: Part) -> None:
        """A node that is kept for one output must no longer define another that has become an input."""
        kept_for_others = {id(self._whole.node[self.outmap[name]]) for name in cut}
        copies = [copy for node, copy in zip(part.node, copied.node, strict=True) if id(node) in kept_for_others]
        if copies:
            fresh = FreshNames(all_value_names(copied, Survey(copied)))
            for node in copies:
                node.output[:] = [fresh.like(f"{name}_unused") if name in cut else name for name in node.output]

    def _declarations(self, names: Sequence[str], role: str) -> list[ValueInfoProto]:
        if isinstance(names, str):
            raise TypeError(f"the {role} names must be a list, not the string {names!r}")
        if len(set(names)) < len(names):
            repeated = [name for name, count in Counter(names).items() if count > 1]
            raise ValueError(f"the {role} names repeat {quoted(repeated)}")
        undeclared = {name for name in names if name not in self.value_infos}
        stored = stored_declarations(self._whole, undeclared) if undeclared else {}
        for name in names:
            if name in undeclared and name not in stored:
                unknown = f"the type of {name!r} is not known. Run shape inference, or add it to value_info."
                raise ValueError(unknown if name in self.outmap else explain_missing(self.model, name))
        return [stored[name] if name in stored else self.value_infos[name] for name in names]


def refuse_replacing(input_path: str | os.PathLike[str], output_path: str | os.PathLike[str]) -> None:
    """Raise ValueError if saving a part would replace the model that it is cut from."""
    if os.path.exists(output_path) and os.path.samefile(input_path, output_path):
        raise ValueError(f"the part would replace the whole model at {os.fspath(input_path)!r}. Choose another path.")


def extract_model(
    input_path: str | os.PathLike[str],
    output_path: str | os.PathLike[str],
    input_names: Sequence[str],
    output_names: Sequence[str],
    check_model: bool = True,
    infer_shapes: bool = True,
) -> None:
    """Save the part of a model file that computes some values from others. Weights are streamed, so any size works.

    Args:
        input_path: The model.
        output_path: Where the part goes. It holds its weights, unless it is too large for one file.
        input_names: The values that become its inputs.
        output_names: The values that become its outputs.
        check_model: Check the part before it is saved. Faults that the model had before are let through.
        infer_shapes: Infer the types at the cut, and not only use those that the model declares.
    """
    extract_file(input_path, output_path, input_names, output_names, check_model, infer_shapes)


def extract_file(
    input_path: str | os.PathLike[str],
    output_path: str | os.PathLike[str],
    input_names: Sequence[str],
    output_names: Sequence[str],
    check_model: bool = True,
    infer_shapes: bool = True,
    *,
    constant_defaults: bool = False,
) -> None:
    """`extract_model`, with the option that the alias passes to inference."""
    # Each of these is slow to import, and `Extractor` needs none.
    from onnxsmith._files.errors import TooLargeError
    from onnxsmith._files.open_model import open_model
    from onnxsmith._inference.model import Options, infer_model

    if not os.path.exists(input_path):
        raise ValueError(f"there is no model at {os.fspath(input_path)!r}")
    for name, value in ("output_path", output_path), ("input_names", input_names), ("output_names", output_names):
        if not value:
            raise ValueError(f"{name} is empty")
    refuse_replacing(input_path, output_path)
    with open_model(input_path) as source:
        if infer_shapes:
            infer_model(source.proto, os.path.dirname(input_path), Options(constant_defaults=constant_defaults))
        part = Extractor(source.proto).extract_model(input_names, output_names)
        if check_model:
            from onnxsmith._checker.inherited import refuse_new_problems

            refuse_new_problems(part, source.proto)
        source.proto = part
        try:
            source.save(output_path, save_as_external_data=False)
        except TooLargeError:
            source.save(output_path)
