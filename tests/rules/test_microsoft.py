"""The rules of com.microsoft: against onnxruntime where it has a kernel for the CPU, else against its descriptions."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto
from onnxruntime.capi.onnxruntime_pybind11_state import Fail

from onnxsmith import defs
from rules.nodes import MICROSOFT, assert_as_onnxruntime, assert_fits, floats, infer, one_node, spell
from support.runtime import runtime_session

RUNNABLE, DESCRIBED = [], []


def runnable(op_type, inputs, outputs=1, *, exact=True, **attributes):
    """Unless `exact`, some size depends on the data."""
    model = one_node(op_type, inputs, attributes, outputs=outputs, domain=MICROSOFT)
    RUNNABLE.append(pytest.param(model, exact, id=op_type))


def described(op_type, inputs, expected, **attributes):
    expected = expected.split("; ")
    model = one_node(op_type, inputs, attributes, outputs=len(expected), domain=MICROSOFT)
    DESCRIBED.append(pytest.param(model, expected, id=op_type))


def ones(*shape, dtype=np.float32):
    return np.ones(shape, dtype)


def lengths(*values):
    return np.array(values, np.int32)


X, SCALED = "float[2,3,8]", [1.0, np.uint8(0)]

for name in ("Gelu", "QuickGelu", "SampleOp", "ScaledSiLU"):
    runnable(name, [X])
runnable("BiasGelu", [X, "float[8]"])
runnable("FastGelu", [X, "float[8]"])
runnable("GatedRMSNorm", [X, "float[8]", X])
runnable("BranchwiseRMSNorm", [X], num_branches=2)
runnable("Inverse", [np.eye(3, dtype=np.float32)])
runnable("NGramRepeatBlock", ["int64[2,3]", "float[2,9]"], ngram_size=2)
runnable("Range", [1, 9, 3])
runnable("Trilu", [X, 1])
runnable("Pad", [X, [0, 1, 2, 0, 0, 1]])
runnable("Pad", [X, [[0, 1, 2, 0, 0, 1]]])
runnable("GatherND", [X, np.zeros((5, 2), np.int32)])
runnable("GridSample", ["float[2,3,4,5]", "float[2,6,7,2]"])
runnable("CDist", ["float[2,3]", "float[5,3]"])

runnable("FusedMatMul", ["float[2,8,3]", "float[5,8]"], transA=1, transB=1)
runnable("FusedMatMul", ["float[3,2,4,8]", "float[5,2,4,8]"], transBatchA=1, transBatchB=1, transB=1)
runnable("FusedMatMul", ["float[8]", "float[8,5]"], transA=1)
runnable("TransposeMatMul", [X, "float[5,8]"], transB=1)
runnable("FusedGemm", ["float[2,8]", "float[5,8]", "float[5]"], transB=1, activation="Relu")
runnable("FusedConv", ["float[2,3,9,8]", "float[4,3,3,3]"], strides=[2, 1], activation="Relu")
runnable("NhwcMaxPool", ["uint8[2,9,8,3]"], kernel_shape=[2, 3], strides=[2, 2], ceil_mode=1)
runnable("MaxpoolWithMask", ["float[1,2,6,6]", "int32[1,2,6,6]"], kernel_shape=[2, 2], strides=[2, 2])

runnable("DynamicQuantizeMatMul", [X, "int8[8,5]", 1.0])
runnable("MatMulIntegerToFloat", ["uint8[2,3,8]", "int8[8,5]", 1.0, 1.0])
runnable("MatMulInteger16", ["int16[3,8]", "int16[8,5]"])
runnable("MatMulNBits", ["float[2,3,32]", ones(5, 2, 8, dtype=np.uint8), ones(5, 2)], K=32, N=5, block_size=16)
runnable("MatMulBnb4", ["float[3,32]", ones(64, dtype=np.uint8), ones(8)], K=32, N=4, block_size=16, quant_type=1)
runnable("GatherBlockQuantized", [ones(5, 16, dtype=np.uint8), "int64[2,3]", ones(5, 2)], block_size=16)
runnable("GatherBlockQuantized", [ones(5, 32, dtype=np.uint8), "int64[3]", ones(5, 2)], block_size=16, bits=8)
runnable("QGemm", ["uint8[2,8]", *SCALED, "uint8[5,8]", *SCALED], transB=1)
runnable("QGemm", ["uint8[2,8]", *SCALED, "uint8[8,5]", *SCALED, "int32[5]", *SCALED])
runnable("QuantizeLinear", [X, floats(1, 1, 1), np.zeros(3, np.int16)], axis=1)
runnable("DequantizeLinear", ["int16[2,3]", 1.0])
for name in ("QLinearAdd", "QLinearMul"):
    runnable(name, ["uint8[2,1,8]", *SCALED, "uint8[3,1]", *SCALED * 2])
for name in ("QLinearSigmoid", "QLinearLeakyRelu"):
    runnable(name, ["uint8[2,8]", *SCALED * 2])
runnable("QLinearSoftmax", [ones(2, 8, dtype=np.uint8), *SCALED * 2], opset=13)
runnable("QLinearWhere", ["bool[3,1]", "uint8[8]", *SCALED, "uint8[2,1,1]", *SCALED * 2])
runnable("QLinearConcat", [*SCALED, "uint8[2,3]", *SCALED, "uint8[2,5]", *SCALED], axis=-1)
for last, image in enumerate(("uint8[2,3,9,8]", "uint8[2,9,8,3]")):
    runnable("QLinearGlobalAveragePool", [image, *SCALED * 2], channels_last=last)
    runnable("QLinearAveragePool", [image, *SCALED * 2], kernel_shape=[2, 3], strides=[2, 1], channels_last=last)
    runnable("QLinearConv", [image, *SCALED, "uint8[4,3,3,2]", *SCALED * 2], channels_last=last)
STEPS = [floats(1), np.zeros(1, np.uint8)] * 2
runnable("DynamicQuantizeLSTM", [X, "uint8[1,8,20]", "uint8[1,5,20]", *[None] * 5, *STEPS], 3, hidden_size=5)

runnable("SkipLayerNormalization", [X, "float[3,8]", "float[8]", "float[8]"])
runnable("SkipSimplifiedLayerNormalization", ["float[3,8]", "float[3,8]", "float[8]"])
TOKENS, TABLES = ["int32[2,3]"] * 2, [ones(9, 8), ones(5, 8), ones(2, 8), ones(8), ones(8)]
runnable("EmbedLayerNormalization", [*TOKENS, *TABLES, "int32[2,3]"], 3)
CODES = [table.astype(np.uint8) for table in TABLES]
runnable("QEmbedLayerNormalization", [*TOKENS, *CODES, None, *[1.0] * 5, *[np.uint8(0)] * 5], 2)
runnable("RotaryEmbedding", [X, "int64[2,3]", "float[9,2]", "float[9,2]"], num_heads=2)
runnable("MRotaryEmbedding", [X, "int64[3,2,3]", "float[9,4]", "float[9,4]"], mrope_section=[2, 1, 1], num_heads=1)
runnable("MoE", [X, "float[6,2]", ones(2, 8, 8), None, ones(2, 8, 4)], activation_type="swiglu", swiglu_fusion=1)

runnable("Attention", [X, "float[8,20]", "float[20]"], num_heads=2, qkv_hidden_sizes=[4, 4, 12])
runnable("Attention", [X, "float[8,12]", "float[12]", None, "float[2,2,2,5,2]"], 2, num_heads=2)
PAST = [None, None, None, "float[2,2,2,5,2]"]
runnable("QAttention", ["uint8[2,3,8]", "uint8[8,12]", "float[12]", 1.0, 1.0, *PAST], 2, num_heads=2)
runnable("MultiHeadAttention", [X, "float[2,5,8]", "float[2,5,6]"], 3, num_heads=2)
runnable("MultiHeadAttention", [X, "float[2,2,5,4]", "float[2,2,5,4]"], num_heads=2)
runnable("MultiHeadAttention", [X, X, X, None, None, None, "float[2,2,5,4]", "float[2,2,5,4]"], 3, num_heads=2)
STEP = ["float[2,1,8]"] * 3 + [None, None, "float[2,2,9,4]", "float[2,2,9,4]", lengths(3)]
runnable("DecoderMaskedMultiHeadAttention", STEP, 3, num_heads=2, past_present_share_buffer=1)
GROUPS = {"num_heads": 4, "kv_num_heads": 2}
runnable("GroupQueryAttention", ["float[1,3,64]", *[None] * 4, lengths(2), np.int32(3)], 3, **GROUPS)
for past in (5, 9):
    CACHES = [f"float[1,2,{past},8]"] * 2
    runnable(
        "GroupQueryAttention", ["float[1,1,32]", *["float[1,1,16]"] * 2, *CACHES, lengths(5), np.int32(6)], 3, **GROUPS
    )

Y = "float[B,S,8]"
described("BiasAdd", [Y, "float[8]", Y], Y)
described("BiasSoftmax", [Y, "float[8]"], Y, is_inner_broadcast=0)
described("BiasDropout", [Y, "float[8]"], f"{Y}; bool[B,S,8]")
described("BiasSplitGelu", [Y, "float[8]"], "float[B,S,4]")
described("SwiGLU", [Y], "float[B,S,4]")
described("SwiGLU", [Y, Y], Y)
for name in ("ComplexMul", "ComplexMulConj"):
    described(name, ["float[N,1,2]", "float[3,2]"], "float[N,3,2]")
described("MulInteger", ["uint8[N,1]", None, "uint8[3]"], "int32[N,3]")
described("QLinearReduceMean", ["uint8[N,3]", *SCALED * 2], "uint8[N]", axes=[1], keepdims=0)
described("SkipLayerNormalization", [Y, Y, "float[8]"], f"{Y}; float[B,S,1]; float[B,S,1]; {Y}")
described("GroupNorm", ["float[N,H,W,8]", *["float[8]"] * 2], "float[N,H,W,8]", groups=4, activation=0)
SKIPPED = ["float[N,H,W,8]", *["float[8]"] * 2, "float[N,8]"]
described("SkipGroupNorm", SKIPPED, "float[N,H,W,8]; float[N,H,W,8]", groups=4, activation=0)
described("NhwcConv", ["float[N,H,W,3]", "float[8,2,1,3]"], "float[N,H - 1,W,8]")
described("NhwcFusedConv", ["float16[N,H,W,3]", "float16[8,3,2,1]"], "float16[N,H - 1,W,8]")
described("GemmFastGelu", [Y, "float[8,5]"], "float[B,S,5]")
described("FusedMatMulActivation", [Y, "float[5,8]"], "float[B,S,5]", transB=1, activation="Relu")
described("GemmFloat8", ["float[M,8]", "float[8,5]"], "float16[M,5]", dtype=TensorProto.FLOAT16)
described("MatMulBnb4", [Y, "uint8[]", "float[]"], "float[B,S,32]", K=32, N=8, block_size=16, quant_type=1, transB=0)
PACKED, SIZES = ["uint8[]", "float[]"], {"K": 8, "block_size": 16}
described(
    "MatMulNBitsMlp", [Y, Y, "float[8]", *PACKED, None, *PACKED], f"float[B,S,5]; {Y}", N=5, activation="silu", **SIZES
)
QKV = [Y, None, "float[8]", *[*PACKED, None] * 3]
described("MatMulNBitsQkv", QKV, "float[B,S,6]; float[B,S,2]; float[B,S,2]", Nq=6, Nkv=2, **SIZES)
described("MatMulNBitsQLoRA", ["float16[M,8]", *["uint8[]", "float16[]"] * 3], "float16[M,5]", N=5, **SIZES)
described("MatMulPacked", ["float16[M,8]", "uint8[]"], "float16[M,5]", N=5, K=8, packed_type=2)
described("MatMulBlockQuantizedFp8Weight", ["float16[M,8]", "float8e4m3fn[5,8]", "float[]"], "float16[M,5]")
described("MatMulBlockQuantizedFp4Weight", ["float16[M,8]", "uint8[5,4]", "uint8[]", "float"], "float16[M,5]")
described("QMoE", [Y, "float[]", "uint8[]", None, None, "uint8[]"], Y)
described(
    "MoEPacked", ["float16[M,8]", "float[]", "uint8[]", None, "uint8[]"], "float16[M,8]", gate_type=2, down_type=2
)

ORDERS = {"order_input": 1, "order_output": 1}
described("QuantizeWithOrder", [Y, "float"], "int8[B,S,8]", **ORDERS)
described("DequantizeWithOrder", ["int8[M,8]", "float"], "float16[M,8]", to=TensorProto.FLOAT16, **ORDERS)
described("QOrderedGelu", ["int8[M,8]", "float", "float"], "int8[M,8]")
described("QOrderedLayerNormalization", ["int8[M,8]", "float", "float[8]", None, "float"], "int8[M,8]")
MULTIPLIED = ["int8[B,S,8]", "float", "int8[8,5]", "float", "float"]
described("QOrderedMatMul", MULTIPLIED, "int8[B,S,5]", order_A=1, order_B=0, order_Y=1)
ORDERS = {**ORDERS, "order_weight": 0, "num_heads": 2}
described(
    "QOrderedAttention", ["int8[B,S,8]", *["float"] * 4, *["int8[]"] * 3, *["float[]"] * 9], "int8[B,S,8]", **ORDERS
)
LONG = ["int8[B,S,8]", "float", "int8[]", *["float[]"] * 4, "float16[]", "int8[]", *["float[]"] * 3, "int32[]", "float"]
described("QOrderedLongformerAttention", LONG, "int8[B,S,8]", order_global_weight=0, window=4, **ORDERS)

described("LongformerAttention", [Y, *["float[]"] * 5, "int32[]"], Y, num_heads=2, window=4)
described("GemmaRotaryEmbedding", ["float[B,S,8]", *["float16[B,2,S,8]"] * 4], "float16[B,2,S,8]; float16[B,2,S,8]")
described("MultiHeadAttention", ["float[B,S,2,3,4]"], Y, num_heads=2)
described("MultiHeadAttention", [Y, "float[B,L,2,2,4]"], Y, num_heads=2)
DECODED = ["float[B,1,8]", "float[8,24]", "float[24]", None, "float[2,B,2,M,4]", None, "int32[1]"]
described(
    "DecoderMaskedSelfAttention", DECODED, "float[B,1,8]; float[2,B,2,M,4]", num_heads=2, past_present_share_buffer=1
)
OFFSETS = ["int32[B,S]", "int32[]"]
described("PackedAttention", ["float[T,8]", "float[8,12]", "float[12]", *OFFSETS], "float[T,4]", num_heads=2)
described("PackedMultiHeadAttention", ["float[T,2,3,4]", None, None, None, *OFFSETS], "float[T,8]", num_heads=2)
described("PackedMultiHeadAttention", [*["float[T,8]"] * 2, "float[T,6]", None, *OFFSETS], "float[T,6]", num_heads=2)
PAGES = "float16[P,16,2,8]"
PAGED = ["float16[T,64]", None, None, PAGES, PAGES, *["int32[]"] * 3]
described("PagedAttention", PAGED, f"float16[T,32]; {PAGES}; {PAGES}", **GROUPS)
BLOCKS = ["float[B,S,64]", None, None, *["float[B,2,M,8]"] * 2, *["int32[]"] * 4]
described("SparseAttention", BLOCKS, "float[B,S,32]" + "; float[B,2,M,8]" * 2, sparse_block_size=16, **GROUPS)
described("RemovePadding", [Y, "int32[B]"], "float[?,8]; int32[B,S]; int32[B + 1]; int32[1]")
described("RestorePadding", ["float[T,8]", "int32[B,S]"], Y)
described("RelativePositionBias", ["float[32,2]", 5, 7], "float[1,2,5,7]", max_distance=128)
described("GatedRelativePositionBias", [Y, *["float[]"] * 5], "float[B,2,S,S]", num_heads=2)

WORDS = np.array([["a b c", "d"], ["e f", "g"]], object)
runnable("Tokenizer", [WORDS], exact=False, mark=1, mincharnum=1, pad_value="#", separators=[" "])
runnable("Tokenizer", [WORDS[:, :0]], mark=0, mincharnum=1, pad_value="#", separators=[" "])
runnable("MurmurHash3", ["int32[2,3]"])
runnable("MurmurHash3", ["string[4]"], positive=0)
runnable("WordConvEmbedding", [ones(3, 5, dtype=np.int32), "float[4,1,2,6]", "float[4]", "float[9,6]"])
runnable("GatherPacked", ["uint8[5,34]", "int64[2,3]"], K=32, packed_type=8, output_dtype=TensorProto.FLOAT)
NGRAMS, HASHING = {"max_ngram_size": 3, "n_head_per_ngram": 2, "pad_id": 0}, [[3, 5, 7], [11, 13, 17, 19]]
runnable("NGramHashMapping", ["int64[2,5]", *HASHING], 2, **NGRAMS)
REQUESTS = lengths(0, 2, 7)
SEGMENTS = [None, None, None, "int32[7]", None, lengths(1, 2)]
runnable("VarlenNGramHashMapping", ["int64[7]", *HASHING, REQUESTS, *SEGMENTS], 4, state_update_capacity=4, **NGRAMS)
runnable("EngramGate", [*["float[2,3,4,8]"] * 2, X, *["float[4,8]"] * 3], 2)
runnable("MoEGroupRouter", [X, "float[8]"], top_k=2)
runnable("BifurcationDetector", [[1, 2, 3, 4], [1], [0], [2, 3, 9, 9, 9]], 2, exact=False)
runnable("DynamicTimeWarping", ["float[3,4]"], exact=False)
runnable("DynamicTimeWarping", ["float[1,3,4]"], exact=False)
runnable("ConvTransposeWithDynamicPads", ["float[1,2,5,6]", "float[2,3,3,3]", [1, 0, 2, 1]], strides=[2, 1])
runnable("CropAndResize", ["float[1,3,5,6]", "float[2,4]", "int32[2]", lengths(4, 7)])
runnable("GatedAdd", [X, X, "float[2,3,1]"])
runnable("HyperConnectionPreMix", [X, "float[2,3]"])
runnable("HyperConnectionPreMix", [X, "float[2,3,4]"], num_branches=4)
runnable("HyperConnectionPostMix", [X, "float[2,8]", "float[2,3]"])
runnable("MatMulFpQ4", ["float[2,3,32]", "uint8[105]", [32, 5]])
described("MatMulFpQ4", ["float[N,3,32]", "uint8[105]", [32, 5]], "float[N,3,5]")  # its kernel needs AVX-512
LINEAR = {"update_rule": "linear", "kv_num_heads": 2}
runnable("LinearAttention", ["float[2,3,16]", X, "float[2,3,10]"], 2, q_num_heads=4, **LINEAR)
runnable("LinearAttention", ["float[2,3,4]", "float[2,3,4]", "float[2,3,10]"], 2, q_num_heads=1, **LINEAR)
runnable("LinearAttentionGate", [X, "float[8]", "float[8]", X], 2)
HEADS, STATE = ["float[7,2,4]", "float[7,2,4]", "float[7,4,5]"], "float[2,4,5,4]"
RECORDED = [REQUESTS, "float[7,4]", "float[7,4]", STATE, None, None, lengths(1, 2)]
runnable("GatedDeltaNet", [*HEADS, *RECORDED], 3, state_update_capacity=3)
runnable("GatedDeltaNet", ["float[7,36]", None, None, *RECORDED], 3, state_update_capacity=3)
runnable("GatedDeltaNet", [*HEADS, REQUESTS, "float[7,4,4]", *RECORDED[2:]], 3, state_update_capacity=3)
runnable("GatedDeltaNet", [*HEADS, REQUESTS], 2, update_rule="linear")
runnable("GatedDeltaNet", [*["float[2,3,4,4]"] * 2, "float[2,3,4,5]", None, None, None, STATE], 2, update_rule="linear")
runnable("CausalConvWithState", [X, "float[3,1,4]"], 2, dilation=2)
runnable("CausalConvWithState", ["float[2,5,3,2]", "float[6,1,4]"], 2, channels_last=1)
CHUNKS = ["float[7,3]", "float[3,1,4]", REQUESTS, None, "float[2,3,3]", lengths(1, 2)]
runnable("VarlenCausalConvWithState", CHUNKS, 3, state_update_capacity=5)
MEMORY = ["float[1,4,6]", "float[1,7,6]", "float[1,6]", "float[2,9,7]", lengths(9, 9)]
runnable("AttnLSTM", ["float[5,2,3]", "float[1,16,10]", "float[1,16,4]", *[None] * 5, *MEMORY], 3, hidden_size=4)
runnable("ExpandDims", [X, np.int32(-2)])
runnable("UnfoldTensor", ["float[2,9,3]"], dim=1, size=4, step=2)
runnable("Unique", [floats(1, 2, 1)], 3, exact=False)

CACHE = "float[2,N,2,P,4]"
DECODER = onnx.parser.parse_graph(f"""
    decoder (int32[N,L] input_ids, int32[N,L] position_ids, int32[N,T] attention_mask, {CACHE} past_0)
        => (float[N,L,10] logits, float[2,N,2,Q,4] present_0) {{
        words = Constant<value = int64 {{10}}>()
        scores = Constant<value = float[2] {{0, 1}}>()
        wide = Cast<to = 7>(input_ids)
        logits = OneHot(wide, words, scores)
        present_0 = Identity(past_0)
    }}""")
PROMPTS, SEARCH = ones(2, 3, dtype=np.int32), {"decoder": DECODER, "eos_token_id": 9, "pad_token_id": 8}
runnable("GreedySearch", [PROMPTS, lengths(6)], **SEARCH)
runnable("Sampling", [PROMPTS, lengths(6)], vocab_size=10, **SEARCH)
BEAMS = [lengths(7), lengths(1), lengths(5), lengths(4), floats(1)]
runnable("BeamSearch", [PROMPTS, *BEAMS], 3, vocab_size=10, **SEARCH)

ENCODER = onnx.parser.parse_graph("""
    encoder (float[N,80,F] encoder_input_ids, int32[N,L] decoder_input_ids) => (
        float[N,L,10] logits, float[N,80,F] encoder_hidden_states,
        float[N,2,L,4] present_key_self_0, float[N,2,L,4] present_value_self_0,
        float[N,2,L,4] present_key_cross_0, float[N,2,L,4] present_value_cross_0
    ) {
        words = Constant<value = int64 {10}>()
        scores = Constant<value = float[2] {0, 1}>()
        wide = Cast<to = 7>(decoder_input_ids)
        logits = OneHot(wide, words, scores)
        encoder_hidden_states = Identity(encoder_input_ids)
        size = Constant<value = int64[4] {2, 2, 1, 4}>()
        present_key_self_0 = ConstantOfShape(size)
        present_value_self_0 = ConstantOfShape(size)
        present_key_cross_0 = ConstantOfShape(size)
        present_value_cross_0 = ConstantOfShape(size)
    }""")
TRANSCRIBER = onnx.parser.parse_graph("""
    decoder (
        int32[N,L] input_ids, float[N,2,P,4] past_key_self_0, float[N,2,P,4] past_value_self_0,
        float[N,2,F,4] past_key_cross_0, float[N,2,F,4] past_value_cross_0
    ) => (float[N,L,10] logits, float[N,2,P,4] present_key_self_0, float[N,2,P,4] present_value_self_0) {
        words = Constant<value = int64 {10}>()
        scores = Constant<value = float[2] {0, 1}>()
        wide = Cast<to = 7>(input_ids)
        logits = OneHot(wide, words, scores)
        present_key_self_0 = Identity(past_key_self_0)
        present_value_self_0 = Identity(past_value_self_0)
    }""")
SPEECH = {**SEARCH, "encoder": ENCODER, "decoder": TRANSCRIBER, "decoder_start_token_id": 1, "vocab_size": 10}
runnable("WhisperBeamSearch", ["float[2,80,6]", *BEAMS], 3, exact=False, model_type=2, **SPEECH)

described("BitmaskDropout", ["float[B,64]"], "float[B,64]; uint32[2*B]")
described("BitmaskBiasDropout", ["float[3,11]", "float[11]"], "float[3,11]; uint32[2]")
WEIGHTS = ["float[8,8]", "float[8,16]", "float[24]", None, None, None, *["bool"] * 4]
described("DecoderAttention", ["float[L,N,8]", "float[S,N,8]", *WEIGHTS], "float[L,N,8]; float[N,2,?,4]", num_heads=2)
described("TorchEmbedding", ["float[9,8]", "int64[B,S]"], Y)
described("RouterGateUpProj", ["float16[T,8]", "float16[8,14]"], "float16[T,4]; float16[T,5]", router_size=4)
WORDS_OF = ["int64[B,8]", "int64[B,8]", "int32[]", "int64[B,16]", "int64[B,2]", "int64[]", "int64[2]"]
described("SpeculativePrefixCommit", WORDS_OF, "int32[B]; int64[B,16]; int64[B,2]")
described("Rfft", ["float[B,16]"], "float[B,9,2]")
described("Irfft", ["float[B,9,2]"], "float[B,16]", signal_ndim=1)
MIXED = "float16[T,4]; float16[T,3]; float16[T,12]"
described("HyperConnectionLowRankMix", ["float16[T,12]", *["float16[]"] * 4], MIXED, num_branches=3)
TURNED = ["bfloat16[B,S,2,8]", "float[6]", "int64[B,S]", "float[]", "float[]"]
described("RMSNormRotary", TURNED, "bfloat16[B,S,12]; float[B,S,2,6]", rotary_embedding_dim=4, input_width=6)
described("RMSNormRotary", TURNED, "float16[1,B*S,12]", rotary_embedding_dim=4, flatten_batch=1, output_fp16=1)
described("QuantizeBFP", [Y], "uint8[?]; int64[3]; int64[3]", bfp_type=1)
described("DequantizeBFP", ["uint8[N]", [2, 16], [16, 1]], "float[2,16]", bfp_type=1)
described("ReduceSumInteger", ["uint8[B,4]"], "uint32[B]", axes=[1], keepdims=0)
described("ReduceSumInteger", ["int8[B,4]"], "int32[1,4]", axes=[0], keepdims=1)
for name in ("GatedDeltaNetStateReplay", "ConvStateReplay"):
    described(name, ["float[A]", "float[B]", "float[C]", "int64[]"], "float[C]")
WINDOWED = {"q_num_heads": 4, "state_window": 3, **LINEAR}
described("LinearAttention", ["float[B,S,16]", Y, Y], "float[B,S,16]; float[3,B,2,4,4]", **WINDOWED)
described("CausalConvWithState", ["float[B,4,L]", "float[4,1,3]"], "float[B,4,L]; float[5,B,4,2]", state_window=5)
SLICED = {"channels_last": 1, "state_channels_last": 0, "input_channels": 4, "state_update_capacity": 6}
described("CausalConvWithState", [Y, "float[4,1,3]"], "float[B,S,4]; float[B,4,2]; float[B,6,4]", **SLICED)
SNAPSHOTS = ["bfloat16[9,384,3]", "float[9,2,128,64]"]
MAMBA = ["bfloat16[R,514]", *SNAPSHOTS, "bfloat16[]", "bfloat16[]", *["float[]"] * 4, "int32[]"]
VERIFIED = "; ".join(["bfloat16[R,128]", *SNAPSHOTS, "bfloat16[R,384]", "float[R,128]"])
described("Mamba2Verify", MAMBA, VERIFIED, heads=2, n_groups=1)
PICKS = ["float16[B,S,64]", None, None, *["float16[B,2,M,8]"] * 2, None, None, *["int32[]"] * 4]
described("DynamicSparseAttention", PICKS, "float16[B,S,32]" + "; float16[B,2,?,8]" * 2, **GROUPS)
described("SparsePagedAttention", [*PAGED, None, "int32[]", "int32[]"], f"float16[T,32]; {PAGES}; {PAGES}", **GROUPS)
INDEXER = ["float[B,S,32]", Y, *["float[]"] * 4, None, "float[B,P,8]"]
BUDGET = {"policy_mode": "qsa", "compress_ratio": 4, "token_budget": 16}
described("SparseAttentionIndexer", INDEXER, "int32[B,S,19]; float[B,P + S,8]", **BUDGET)
INDEXER = ["float[T,32]", *["float[]"] * 5, "int32[]", "int32[]", *[None] * 4, "float[B,50,8]", "float[B,7,8]"]
PICKED = "int32[T,19]; int32[T]; float[B,50,8]; float[B,7,8]; float[]; int32[B,2]"
described("PackedSparseAttentionIndexer", [*INDEXER, None, "int32[B,2]"], PICKED, state_capacity=50, **BUDGET)
MERGING = {"max_output_entries": 9, "policy_mode": "append_range"}
STORED = ["int32[R,C]", "int32[R]", "int32[N]"]
described("PackedSparseAttentionIndexerMerge", STORED, "int32[N,9]; int32[N]; int32[N]", **MERGING)
described("IsAllFinite", [Y, "float[3]"], "bool")


@pytest.mark.parametrize(("model", "exact"), RUNNABLE)
def test_shapes_are_those_that_onnxruntime_computes(model, exact):
    try:
        assert_as_onnxruntime(model, exact=exact)
    except Fail as error:
        if "not yet supported on this hardware" in str(error):
            pytest.skip("onnxruntime has no kernel for this processor")
        raise


def test_a_router_that_projects_has_the_scores_that_onnxruntime_computes():
    inputs = ["float[3,256]", "float[8]", "float[8,256]"]
    model = one_node("MoEGroupRouter", inputs, {"top_k": 2}, outputs=3, domain=MICROSOFT)
    model.graph.node[0].output[0] = ""
    del model.graph.output[0]
    assert_as_onnxruntime(model)


@pytest.mark.parametrize("transposed", [0, 1])
def test_a_sparse_product_has_the_shape_that_onnxruntime_computes(transposed):
    inputs = ["sparse_tensor(float[3,4])", "float[3,5]" if transposed else "float[4,5]"]
    model = one_node("SparseToDenseMatMul", inputs, {"transA": transposed}, domain=MICROSOFT)
    [inferred] = infer(model)
    model.graph.input[1].type.tensor_type.ClearField("shape")  # onnxruntime's own inference overlooks transA
    model.graph.output[0].type.tensor_type.elem_type = TensorProto.FLOAT
    values, positions, device = floats(1, 2), np.array([[0, 0], [1, 3]]), onnxruntime.OrtDevice.make("cpu", 0)
    sparse = onnxruntime.SparseTensor.sparse_coo_from_numpy([3, 4], values, positions, device)
    feeds = {
        "x0": onnxruntime.OrtValue.ort_value_from_sparse_tensor(sparse),
        "x1": onnxruntime.OrtValue.ortvalue_from_numpy(ones(4 - transposed, 5)),
    }
    [result] = runtime_session(model).run_with_ort_values(None, feeds)
    assert_fits(inferred, result.numpy(), exact=True)


@pytest.mark.parametrize(("model", "expected"), DESCRIBED)
def test_shapes_are_as_described(model, expected):
    assert [spell(output) for output in infer(model)] == expected


def test_each_operator_with_a_rule_is_tested():
    schemas = defs.get_all_schemas(include_unlisted=True)
    ruled = {schema.name for schema in schemas if schema.domain == MICROSOFT and schema.shape_rule}
    assert ruled == {"SparseToDenseMatMul", *(case.id for case in RUNNABLE + DESCRIBED)}
    # What a compiled part gives is known only to its provider.
    assert {schema.name for schema in schemas if schema.domain == MICROSOFT} - ruled == {"EPContext", "Snpe"}
