"""Writes the files of `support.architectures`. Only this module imports torch and transformers."""

import warnings

import onnx
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic
from optimum.exporters.onnx.model_patcher import eager_mask_without_vmap
from transformers.masking_utils import AttentionMaskInterface

from support.runtime import runtime_session

OPSET = 18

# The usual mask is made with `vmap`, which TorchScript cannot trace.
AttentionMaskInterface.register("eager", eager_mask_without_vmap)
torch.set_num_threads(1)


class FlatModel(torch.nn.Module):
    """Takes and gives tensors only, the cache's included."""

    def __init__(self, architecture):
        super().__init__()
        model_class = getattr(transformers, architecture.model_class)
        self.model = model_class(model_class.config_class(**architecture.config, attn_implementation="eager"))
        self.architecture = architecture

    def forward(self, *tensors):
        arguments = dict(zip(self.architecture.inputs, tensors, strict=True))
        past = [arguments.pop(name) for name in cache_names(self.architecture)]
        if past:
            arguments["past_key_values"] = cache = transformers.DynamicCache()
            for key, value in zip(past[::2], past[1::2], strict=True):
                layer = transformers.DynamicLayer()
                layer.lazy_initialization(key)
                layer.keys, layer.values = key, value
                cache.layers.append(layer)
        elif "decoder_input_ids" in arguments:
            arguments["use_cache"] = False
            # Without one, BART makes a mask that torch.export refuses.
            arguments.setdefault("decoder_attention_mask", torch.ones_like(arguments["decoder_input_ids"]))
        result = self.model(**arguments)
        present = [tensor for layer in cache.layers for tensor in (layer.keys, layer.values)] if past else []
        return *(result[name] for name in self.architecture.outputs), *present


def cache_names(architecture):
    return [name for name in architecture.inputs if name.startswith("past_")]


def export(architecture, feeds, path, *, dynamo, opset=OPSET):
    torch.manual_seed(0)
    model = FlatModel(architecture).eval()
    open_axes = {
        name: {position: axis for position, axis in enumerate(axes) if isinstance(axis, str)}
        for name, axes in architecture.inputs.items()
    }
    if dynamo:
        options = {"dynamic_shapes": (tuple(open_axes.values()),), "external_data": False, "verbose": False}
    else:
        options = {"dynamic_axes": open_axes}
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            model,
            tuple(map(torch.from_numpy, feeds.values())),
            path,
            input_names=list(feeds),
            output_names=[
                *architecture.outputs,
                *(name.replace("past", "present") for name in cache_names(architecture)),
            ],
            opset_version=opset,
            dynamo=dynamo,
            **options,
        )


def optimize(source, path):
    # The last level adds layouts that depend on the processor.
    runtime_session(source, optimize="extended", save_to=path)


def quantize(source, path):
    graph = onnx.load(source).graph
    stored = {tensor.name for tensor in graph.initializer}
    # The quantiser refuses filters that are computed, as those with weight normalisation are.
    computed = [node.name for node in graph.node if node.op_type == "Conv" and node.input[1] not in stored]
    # On x86 without VNNI, onnxruntime's sums of products saturate unless the weights have 7 bits.
    quantize_dynamic(source, path, nodes_to_exclude=computed, reduce_range=True)
