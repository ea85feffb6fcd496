"""Nodes that no runtime takes, and what the error says."""

import re

import numpy as np
import pytest
from onnx import TensorProto

from onnxsmith.shape_inference import InferenceError
from rules.nodes import MICROSOFT, ML, floats, infer, one_node
from rules.samples import IMAGE, PREVIEW, TRAINING, graph

REFUSALS = []


def refused(op_type, inputs, message, domain="", *, outputs=1, **attributes):
    model = one_node(op_type, inputs, attributes, outputs=outputs, domain=domain, opset=None if domain else 29)
    REFUSALS.append(pytest.param(model, message, id=op_type))


refused("MatMul", ["float[N,3]", "float[4,5]"], "the inner dimensions of [N, 3] and [4, 5] differ")
refused("MatMul", ["float", "float[4]"], "its rank must be at least 1")
refused("MatMul", ["float[2,1,1]", "float[3,1,1]"], "do not broadcast")
refused("Gemm", ["float[2,3]", "float[3,4]", "float[3]"], "input C is float[3], which does not broadcast to [2, 4]")
refused(
    "GroupedMatMul",
    ["float[M,4]", "float[8,5,4]", "int64[M,2]"],
    "input weights is float[8, 5, 4], but its axis 1 must be 4, not 5",
)
refused("Det", ["float[2,3]"], "input X is float[2, 3], but its axis 1 must be 2, not 3, by its pattern [*B, M, M]")
refused("Trilu", ["float[3]"], "at least 2")
refused("Einsum", ["float[2,3]", "float[4,5]"], "subscript j differ: 3 and 4", equation="ij,jk")
refused("Einsum", ["float[2,3]"], "subscript i differ", equation="ii")
refused("Einsum", ["float[2,3]"], "2 terms for 1 inputs", equation="ij,jk")
refused("Einsum", ["float[2,3]"], "the term 'ijk' does not fit", equation="ijk")
refused("Einsum", ["float[2,3]"], "that no input has", equation="ij->k")
refused("Einsum", ["float[2,3]"], "repeats a subscript", equation="ij->ii")
refused("Einsum", ["float[2,3]"], "must be letters", equation="i..j")

refused("Conv", [IMAGE, "float[8,4,3,3]"], "differ: 3 and 4")
refused("Conv", [IMAGE, "float[8,1,3,3]"], "filters must be a multiple of 3, but is 8", group=3)
refused("Conv", [IMAGE, "float[8,3,3]"], "must have rank 4")
refused("Conv", [IMAGE, "float[8,3,3,3]", "float[3]"], "input B is float[3], but must have the shape [8]")
refused("Conv", [IMAGE, "float[8,3,3,3]"], "strides is [1], but must be 2 numbers", strides=[1])
refused("Conv", [IMAGE, "float[8,3,3,3]"], "of at least 1", strides=[0, 1])
refused("Conv", [IMAGE, "float[8,3,3,3]"], "pads is [1, 1], but must be 4", pads=[1, 1])
refused("Conv", [IMAGE, "float[8,3,3,3]"], "kernel_shape and the filters' sizes differ", kernel_shape=[5, 5])
refused("Conv", ["float[N,3,2]", "float[8,3,3]"], "does not fit an axis of 2")
refused("ConvTranspose", [IMAGE, "float[4,2,3,3]"], "the channels of X and W differ")
refused("ConvTranspose", [IMAGE, "float[3,2,3,3]"], "must have 2 sizes", output_shape=[5])
refused("DeformConv", ["float[1,1,3,3]", "float[1,1,2,2]", "float[1,4,2,2]"], "must have the shape [1, 8, 2, 2]")
refused("CausalConvWithState", ["float[B,4,L]", "float[4,1,3]", None, "float[B,4,3]"], "past_state", outputs=2)
refused("Col2Im", ["float[1,4,5]", [3, 3], [2, 2]], "differ: 5 and 4")
refused("MaxPool", [IMAGE], "must have rank 3", kernel_shape=[2])
refused("MaxPool", [IMAGE], "must have positive sizes", kernel_shape=[0, 2])
refused("AveragePool", ["float[1,1,1]"], "a dimension would be -1", kernel_shape=[3])
refused("GlobalMaxPool", ["float[3]"], "input X is float[3], but its rank must be at least 2")
refused("RoiAlign", [IMAGE, "float[R,5]", "int64[R]"], "input rois is float[R, 5], but its axis 1 must be 4, not 5")

refused("Resize", [IMAGE], "exactly one of scales and sizes")
refused("Resize", ["float[2]", None, floats(2), [4]], "exactly one of scales and sizes")
refused("Resize", [IMAGE, None, floats(2, 2)], "scales has 2 elements, but must have 4")
refused("Resize", ["float[2]", None, floats(0)], "must be positive")
refused("Resize", ["float[2]", None, floats(np.nan)], "must be positive")
refused("Resize", [IMAGE, None, None, [4, 4]], "name one axis twice", axes=[3, -1])
refused("Pad", ["float[2,2]", [1, 1]], "pads has 2 elements, but must have 4")
refused("Pad", ["float[2]", [-2, -1]], "a dimension would be -1")
refused("Pad", ["float[2]", np.ones((2, 1), np.int64)], "input pads is int64[2, 1]")
refused("Resize", ["float[2]", None, "float[2,2]", [4]], "input scales is float[2, 2]")
refused("AffineGrid", ["float[N,2,3]", "int64[4,1]"], "input size is int64[4, 1]")
refused("Col2Im", ["float[1,4,4]", "int64[2,1]", [2, 2]], "input image_shape is int64[2, 1]")
refused("TopK", ["float[4]", "int64[1,1]"], "input K is int64[1, 1]", outputs=2)
refused("DepthToSpace", [IMAGE], "axis 1 of input input must be a multiple of 4, but is 3", blocksize=2)
refused("SpaceToDepth", ["float[N,3,5,4]"], "axis 2 of input input must be a multiple of 2, but is 5", blocksize=2)
refused("SpaceToDepth", [IMAGE], "blocksize must be at least 1, but is -2", blocksize=-2)
refused("GridSample", [IMAGE, "float[N,P,Q,3]"], "differ: 3 and 2")
refused("AffineGrid", ["float[N,2,3]", [1, 1, 2, 2, 2]], "theta")
refused("NonMaxSuppression", ["float[1,6,4]", "float[1,2,5]"], "scores")

refused("Softmax", ["float[N,3]"], "axis 2 is out of range for rank 2", axis=2)
refused("CumSum", ["float[N,3]", 2], "axis 2 is out of range")
refused("BatchNormalization", [IMAGE, "float[3]", "float[3]", "float[4]", "float[3]"], "the mean differ")
refused("BatchNormalization", [IMAGE, *["float[3]"] * 4], "only training_mode", outputs=3)
refused("InstanceNormalization", [IMAGE, "float[4]", "float[3]"], "scale")
refused("GroupNormalization", [IMAGE, "float[3]", "float[3]"], "multiple of 2", num_groups=2)
refused("LayerNormalization", ["float[N,4]", "float[5]"], "Scale")
refused("PRelu", ["float[N,1]", "float[3]"], "does not broadcast")
refused("Clip", ["float[N,2]", "float[2]"], "must hold one element")
refused("SwiGLU", ["float[N,2]", "float[N,1]"], "input B is float[N, 1], but its axis 1 must be 2, not 1")
refused("LSTM", ["float[S,B,3]", "float[1,15,3]", "float[1,20,5]"], "must have the shape [1, 20, 3]", hidden_size=5)
refused("GRU", ["float[S,B,3]", "float[1,15,3]", "float[1,15,5]"], "[2, 15, 3]", direction="bidirectional")
refused("ReverseSequence", ["float[3,4]", "int64[3]"], "sequence_lens")
refused("Attention", ["float[B,S,8]"] * 3, "q_num_heads must be a positive number, but is missing")
refused("Attention", ["float[B,3,S,8]", *["float[B,2,S,8]"] * 2], "query heads must be a multiple of 2")
refused("Attention", ["float[B,2,S,4]", *["float[B,2,S,8]"] * 2], "the head sizes of Q and K differ")
refused("Attention", [*["float[B,2,3,8]"] * 3, "bool[3,4]"], "attn_mask")
refused("RotaryEmbedding", ["float[B,2,S,8]", *["float[B,S,3]"] * 2], "cos_cache")
refused("LinearAttention", ["float[B,T,8]"] * 3, "decay must be given", outputs=2, q_num_heads=2, kv_num_heads=2)
SHRINK = graph("shrink (float[] s) => (float[] t) { t = ReduceSum(s) }")
refused("FlexAttention", ["float[2,2,3,8]"] * 3, "score_mod must give one float[2, 2, 3, 3]", PREVIEW, score_mod=SHRINK)

refused("GatherElements", ["float[2,3]", "int64[2]"], "must have rank 2")
refused("GatherElements", ["float[2,3]", "int64[2,4]"], "larger than data")
refused("GatherElements", ["float[2]", [2]], "index 2 is out of range")
refused("GatherND", ["float[2,3]", "int64[1,3]"], "too long")
refused("GatherND", ["float[2,3]", [[1, -4]]], "index -4 is out of range for an axis of 3")
refused("ScatterElements", ["float[2,3]", "int64[1,3]", "float[2,3]"], "updates")
refused("ScatterND", ["float[4,3]", "int64[2,1]", "float[2]"], "must have the shape [2, 3]")
refused("TensorScatter", ["float[B,4,8]", "float[B,5,8]"], "exceeds a cache of 4")
refused("OneHot", ["int64[N]", 3, "float[3]"], "values")
refused("TopK", ["float[N,3]", [4]], "K is 4, but the axis has only 3", outputs=2)

refused("DFT", ["float[B,8,3]"], "must be 1 for a real signal or 2")
refused("DFT", ["float[B,8,1]", None, 2], "may not be the last")
refused("STFT", ["float[B,8,1]", 2, None, 16], "longer than the signal")
refused("STFT", ["float[B,L,1]", 0, None, 16], "frame_step must be a positive number")
refused("STFT", ["float[B,L,1]", 2, "float[8]", 16], "differ: 16 and 8")
refused("RandomNormal", [], "a dimension would be -1", shape=[-1])
refused("RandomUniformLike", ["int64[2]"], "output output is int64")
refused("EyeLike", ["float[2,2,2]"], "must have rank 2")
refused("QuantizeLinear", [IMAGE, "float[4]"], "differ: [4] and [3]")
refused("QuantizeLinear", ["float[2,8]", "float[2,3]"], "differ: [2, 3] and [2, 2]", block_size=4)
refused("QuantizeLinear", [IMAGE, "float", "uint8"], "the zero point is uint8", output_dtype=TensorProto.INT8)
refused("DequantizeLinear", ["int8[2,3]", "float[3]", "int8"], "scales and zero points differ")
refused("Pack", ["uint8[8]"], "either bits, or radix")
refused("Pack", ["uint8[8]"], "must fit int64", radix=3, group_size=10**9)
refused("Unpack", ["uint8[2]", 8], "differ: 2 and 3", bits=3)
refused("BitCast", ["float[2]"], "differ in width", to=TensorProto.INT64)

refused("SequenceInsert", ["seq(float[2])", "int64[2]"], "must be the same")
refused("SplitToSequence", ["float[6]", [2, 3]], "differ: 5 and 6")
refused("ConcatFromSequence", ["seq(float[2])"], "out of range", axis=1)
refused("Optional", [], "either the input or the attribute")
refused("StringNormalizer", ["string[2,3]"], "the rows of X")
refused(
    "NegativeLogLikelihoodLoss", ["float[4,5]", "int64[5]"], "input target is int64[5], but its axis 0 must be 4, not 5"
)
refused("Adam", ["float", "int64", *["float[2]"] * 3], "each weight needs 4 inputs", TRAINING, outputs=3)
refused("Gradient", ["float[2]"], "name 2 of 1 inputs", TRAINING, xs=["a", "b"], y="c")
refused("LabelEncoder", ["int64[N]"], "the keys are string", ML, keys_strings=["a"], values_floats=[1.0])
refused("LabelEncoder", ["int64[N]"], "keys and values differ", ML, keys_int64s=[1, 2], values_floats=[1.0])
refused("ZipMap", ["float[N,3]"], "scores and labels differ", ML, classlabels_int64s=[0, 1])
refused("Scaler", ["float[N,3]"], "the length of offset", ML, offset=[0.0, 1.0], scale=[1.0, 1.0])
refused("OneHotEncoder", ["int64[N]"], "exactly one cats_* attribute", ML)

refused("CategoryMapper", ["int64[N]"], "cats_int64s and cats_strings must be given", ML)
refused("FlexAttention", ["float[1,2,3,4]"] * 3, "softmax_precision 99 is not", PREVIEW, softmax_precision=99)

refused("Tile", ["float[4]", [2**62]], "a dimension would be 18446744073709551616, which overflows int64")
refused("Pad", ["float[N]", [2**62, 2**62]], "overflows int64")
refused("Einsum", ["float[2,3]", "float[5,2,3]"], "they stand for [1, 2]", equation="...i,...i")
refused("ScatterND", ["bool[4]", "int64[2,1]", "bool[2]"], "there is no mean of bool", reduction="mean")
refused("ScatterElements", ["float[4]", "int64[2]", "float[2]"], "reduction is 'avg'", reduction="avg")
refused("Unpack", ["uint8[N]", "int64[1]"], "input count is int64[1], but must have the shape []", bits=4)
refused("ConvTranspose", [IMAGE, "float[3,2,3,3]"], "exclude each other", auto_pad="VALID", pads=[0] * 4)
HEADS = ["float[1,2,3,4]"] * 3
refused("Attention", HEADS, "left_window_size must be at least -1", left_window_size=-5)
refused("Attention", HEADS, "must be asked for together", outputs=2)
refused("Attention", HEADS, "take neither q_num_heads", q_num_heads=2)
refused("Attention", [*HEADS, None, *HEADS[:2], "int64[1]"], "nonpad_kv_seqlen takes no past")
LINEAR = {"outputs": 2, "q_num_heads": 3, "kv_num_heads": 3}
refused("LinearAttention", [*["float[B,T,6]"] * 3, None, "float[B,T,2]", "float[B,T,1]"], "must be 3 or 6", **LINEAR)
refused("LinearAttention", [*["float[B,T,6]"] * 3, None, "float[B,T,3]", "float[B,T,6]"], "must be 3 or 1", **LINEAR)

refused("BiasGelu", ["float[N,4]", "float[3]"], "input B is float[3], but its axis 0 must be 4, not 3", MICROSOFT)
refused(
    "MatMulNBits",
    ["float[N,8]", "uint8[]", "float[]"],
    "its axis 1 must be 16, not 8",
    MICROSOFT,
    K=16,
    N=4,
    block_size=16,
)
refused("SkipLayerNormalization", ["float[B,2,4]", "float[B,3,4]", "float[4]"], "skip", MICROSOFT)
refused("Attention", ["float[B,S,8]", "float[8,24]"], "must be a multiple of 3, but is 8", MICROSOFT, num_heads=3)


@pytest.mark.parametrize(("model", "message"), REFUSALS)
def test_the_error_names_the_operator_and_the_cause(model, message):
    with pytest.raises(InferenceError, match=f"{model.graph.node[0].op_type}.*{re.escape(message)}"):
        infer(model)
