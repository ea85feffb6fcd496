"""Real architectures as their exporters write them, with two narrow layers and random weights.

Making a file needs torch and transformers; using a cached one does not. `python -m support.architectures` makes all.
"""

from dataclasses import dataclass

import numpy as np

from support.models import cached_file

VOCABULARY, WIDTH, HEADS, HEAD_SIZE = 96, 32, 4, 8
# Axes whose size follows from others. An exporter only has a name for them.
SUMS = {"total": ("past", "seq")}


@dataclass(frozen=True)
class Architecture:
    model_class: str
    config: dict
    inputs: dict  # name: axes, each a number or a name
    sizes: list  # the named axes' sizes in each run; the model is exported at the first
    outputs: tuple = ("last_hidden_state",)


def text_encoder(model_class, **config):
    inputs = {"input_ids": ("batch", "seq"), "attention_mask": ("batch", "seq")}
    sizes = [{"batch": 2, "seq": 7}, {"batch": 1, "seq": 1}, {"batch": 3, "seq": 18}]
    return Architecture(model_class, {"vocab_size": VOCABULARY} | config, inputs, sizes)


def cache_inputs(layers, heads, kind="past", length="past"):
    axes = ("batch", heads, length, HEAD_SIZE)
    return {f"{kind}_{part}_{layer}": axes for layer in range(layers) for part in ("key", "value")}


def decoder(model_class, cached_heads=HEADS, layers=2, **config):
    inputs = {"input_ids": ("batch", "seq"), "attention_mask": ("batch", "total")} | cache_inputs(layers, cached_heads)
    sizes = [{"batch": 2, "seq": 3, "past": 5}, {"batch": 1, "seq": 6, "past": 0}, {"batch": 3, "seq": 1, "past": 11}]
    config = {"vocab_size": VOCABULARY, "num_hidden_layers": layers} | config
    return Architecture(model_class, config, inputs, sizes, ("logits",))


def encoder_decoder(model_class, source, sizes, **config):
    inputs = source | {"decoder_input_ids": ("batch", "target")}
    outputs = ("logits", "encoder_last_hidden_state")
    return Architecture(model_class, {"vocab_size": VOCABULARY} | config, inputs, sizes, outputs)


def translator(model_class, **config):
    source = {"input_ids": ("batch", "seq"), "attention_mask": ("batch", "seq")}
    sizes = [
        {"batch": 2, "seq": 7, "target": 5},
        {"batch": 1, "seq": 3, "target": 1},
        {"batch": 3, "seq": 12, "target": 9},
    ]
    return encoder_decoder(model_class, source, sizes, **config)


def speech(model_class, **config):
    sizes = [{"batch": 2, "samples": 400}, {"batch": 1, "samples": 173}, {"batch": 3, "samples": 641}]
    config = {"conv_dim": (16, 16, 16), "conv_stride": (5, 2, 2), "conv_kernel": (10, 3, 2)} | config
    config |= {"num_conv_pos_embeddings": 8, "num_conv_pos_embedding_groups": 2}
    return Architecture(model_class, config, {"input_values": ("batch", "samples")}, sizes)


def vision(model_class, outputs=("last_hidden_state",), side=None, **config):
    """`side` is the height and width of a model that takes only one."""
    sizes = [
        {"batch": 2, "height": 64, "width": 96},
        {"batch": 1, "height": 45, "width": 70},
        {"batch": 3, "height": 83, "width": 33},
    ]
    return Architecture(
        model_class, config, {"pixel_values": ("batch", 3, side or "height", side or "width")}, sizes, outputs
    )


NARROW = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": 2}
BLOCKS = NARROW | {"intermediate_size": 48}
GROUPED = BLOCKS | {"num_key_value_heads": 2, "head_dim": HEAD_SIZE}
TOKENS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
TWO_STACKS = {"d_model": WIDTH} | {
    f"{stack}_{key}": value
    for stack in ("encoder", "decoder")
    for key, value in (("layers", 2), ("attention_heads", HEADS), ("ffn_dim", 48))
}
RESIDUAL = {"embedding_size": 8, "hidden_sizes": [8, 16], "depths": [1, 1]}
BOXES = ("logits", "pred_boxes")

ARCHITECTURES = {
    "bert": text_encoder("BertModel", **BLOCKS),
    "distilbert": text_encoder("DistilBertModel", **NARROW, hidden_dim=48),
    "roberta": text_encoder("RobertaModel", **BLOCKS),
    "deberta": text_encoder(
        "DebertaV2Model", **BLOCKS, relative_attention=True, pos_att_type=["p2c", "c2p"], position_buckets=16
    ),
    "mpnet": text_encoder("MPNetModel", **BLOCKS),
    "gpt2": decoder("GPT2LMHeadModel", **NARROW),
    "llama": decoder("LlamaForCausalLM", 2, **GROUPED),
    "qwen3": decoder("Qwen3ForCausalLM", 2, **GROUPED),
    "gemma": decoder("GemmaForCausalLM", 2, **GROUPED),
    "phi": decoder("PhiForCausalLM", **BLOCKS),
    "gpt_neox": decoder("GPTNeoXForCausalLM", **BLOCKS),
    "opt": decoder("OPTForCausalLM", **NARROW, ffn_dim=48, word_embed_proj_dim=WIDTH, max_position_embeddings=64),
    "bloom": decoder("BloomForCausalLM", **NARROW),
    "t5": translator(
        "T5ForConditionalGeneration", d_model=WIDTH, d_kv=HEAD_SIZE, d_ff=48, num_layers=2, num_heads=HEADS
    ),
    "bart": translator("BartForConditionalGeneration", **TWO_STACKS, max_position_embeddings=64),
    "whisper": encoder_decoder(
        "WhisperForConditionalGeneration",
        {"input_features": ("batch", 8, 40), "decoder_attention_mask": ("batch", "target")},
        [{"batch": 2, "target": 5}, {"batch": 1, "target": 1}, {"batch": 3, "target": 9}],
        **TWO_STACKS,
        **TOKENS,
        num_mel_bins=8,
        max_source_positions=20,
    ),
    "wav2vec2": speech("Wav2Vec2Model", **BLOCKS),
    "wavlm": speech("WavLMModel", **BLOCKS),
    "conformer": speech("Wav2Vec2ConformerModel", **BLOCKS, max_source_positions=200, conv_depthwise_kernel_size=5),
    "vit": vision("ViTModel", side=32, **BLOCKS, image_size=32, patch_size=8),
    "dinov2": vision("Dinov2Model", **NARROW, image_size=32, patch_size=8),
    "swin": vision("SwinModel", side=32, image_size=32, embed_dim=8, depths=[2], num_heads=[2], window_size=4),
    "resnet": vision("ResNetModel", **RESIDUAL),
    "convnext": vision("ConvNextModel", num_stages=2, hidden_sizes=[8, 16], depths=[1, 1]),
    "mobilenet": vision("MobileNetV1Model", depth_multiplier=0.03125, tf_padding=False),
    "segformer": vision(
        "SegformerForSemanticSegmentation",
        ("logits",),
        num_encoder_blocks=2,
        depths=[1, 1],
        sr_ratios=[2, 1],
        hidden_sizes=[8, 16],
        patch_sizes=[7, 3],
        strides=[4, 2],
        num_attention_heads=[1, 2],
        mlp_ratios=[2, 2],
        decoder_hidden_size=16,
    ),
    "yolos": vision(
        "YolosForObjectDetection", BOXES, **BLOCKS, image_size=[32, 48], patch_size=8, num_detection_tokens=5
    ),
    "detr": vision(
        "DetrForObjectDetection",
        BOXES,
        **TWO_STACKS,
        num_queries=5,
        use_timm_backbone=False,
        use_pretrained_backbone=False,
        backbone=None,
        backbone_config={"model_type": "resnet", **RESIDUAL},
    ),
    "llama_32_layers": decoder("LlamaForCausalLM", 2, 32, **GROUPED | {"num_hidden_layers": 32}),
}

# torch's two exporters; onnxruntime's graph optimiser on the second, and its dynamic quantiser on the first.
VARIANTS = ("torchscript", "dynamo", "optimized", "quantized")
# The deep decoder is for benchmarks, and stays out.
EXPORTS = [(name, variant) for variant in VARIANTS for name in ARCHITECTURES if name != "llama_32_layers"]


def exported(name, variant="torchscript"):
    """The path of one variant of an architecture, with its weights inside. Copy it before you change it."""

    def write(path):
        from support import exporting

        if variant == "optimized":
            exporting.optimize(exported(name, "dynamo"), path)
        elif variant == "quantized":
            exporting.quantize(exported(name, "torchscript"), path)
        else:
            exporting.export(ARCHITECTURES[name], feeds(name)[0], path, dynamo=variant == "dynamo")

    return cached_file(f"{name}-{variant}.onnx", write)


def sizes(name, *, empty_batch=False):
    """The size of each named axis, for each run. A decoder's second run has an empty cache.

    With `empty_batch` there is only one run, which many models refuse: `Reshape` cannot find a -1 beside a 0.
    """
    runs = ARCHITECTURES[name].sizes
    runs = [runs[0] | {"batch": 0}] if empty_batch else runs
    return [
        run | {axis: sum(run[part] for part in parts) for axis, parts in SUMS.items() if run.keys() >= set(parts)}
        for run in runs
    ]


def feeds(name, *, empty_batch=False):
    """Seeded inputs for each of `sizes`."""
    random = np.random.default_rng(0)

    def array(input_name, shape):
        if input_name.endswith("_ids"):
            return random.integers(3, VOCABULARY, shape)
        if input_name.endswith("_mask"):
            return np.ones(shape, np.int64)
        return random.standard_normal(shape, np.float32)

    inputs = ARCHITECTURES[name].inputs
    return [
        {input_name: array(input_name, [run.get(axis, axis) for axis in axes]) for input_name, axes in inputs.items()}
        for run in sizes(name, empty_batch=empty_batch)
    ]


if __name__ == "__main__":
    for export in [("llama_32_layers", "torchscript"), *EXPORTS]:
        print(exported(*export))
