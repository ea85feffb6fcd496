"""Nodes whose output types are worked out by hand, mostly over named dimensions."""

from typing import NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper

from rules.nodes import ML, floats

TRAINING, PREVIEW = "ai.onnx.preview.training", "ai.onnx.preview"
IMAGE = "float[N,3,H,W]"


class Sample(NamedTuple):
    op_type: str
    domain: str
    versions: list
    inputs: list
    expected: list
    attributes: dict


SAMPLES = []


def sample(name, inputs, expected, domain="", **attributes):
    """`name` is an operator, with `@first-last` for some of its versions. `expected` is its outputs, `;` apart."""
    op_type, _, span = name.partition("@")
    first, _, last = span.partition("-")
    wanted = range(int(first or 1), int(last or 99) + 1)
    known = (schema for schema in HISTORY if (schema.domain, schema.name) == (domain, op_type))
    versions = sorted(schema.since_version for schema in known if schema.since_version in wanted)
    assert versions, name
    SAMPLES.append(Sample(op_type, domain, versions, inputs, expected.split("; "), attributes))


def graph(text):
    return onnx.parser.parse_graph(text)


HISTORY = onnx.defs.get_all_schemas_with_history()

# Products
sample("MatMul", ["float[B,1,M,K]", "float[H,K,5]"], "float[B,H,M,5]")
sample("MatMul", ["float[K]", "float[B,K,5]"], "float[B,5]")
sample("MatMul", ["float[K]", "float[4]"], "float")
sample("Gemm", ["float[4,M]", "float[N,4]", "float[M,N]"], "float[M,N]", transA=1, transB=1)
sample("Gemm@7-13", ["float[]", "float[4,5]", "float[5]"], "float[?,5]")
sample("Gemm@29", ["float[B,4,S]", "float[4,5]"], "float[B,S,5]", transA=1)
sample("GroupedMatMul", ["float[M,4]", "float[8,5,4]", "int64[M,2]"], "float[M,2,5]", transB=1)
sample("Einsum", ["float[B,H,Q,8]", "float[B,H,K,8]"], "float[B,H,Q,K]", equation="...qd, ...kd -> ...qk")
sample("Einsum", ["float[]", "float[4,N]"], "float[?,N]", equation="ij,jk")
sample("Einsum", ["float[2,3,4]"], "float[4,3,2]", equation="baZ")

# Windows
sample("Conv", [IMAGE, "float[8,3,3,3]"], "float[N,8,H,W]", pads=[1] * 4)
sample("Conv", [IMAGE, "float[6,1,3,1]"], "float[N,6,H - 4,W]", group=3, dilations=[2, 1])
sample("Conv", ["float[]", "float[8,3,3]"], "float[?,8,?]")
sample("ConvTranspose", ["float[N,4,L]", "float[4,2,16]"], "float[N,2,8*L]", strides=[8], pads=[4, 4])
sample("ConvTranspose", ["float[N,4,L]", "float[4,2,3]"], "float[N,2,9]", output_shape=[1, 2, 9])
sample("CausalConvWithState@29", ["float[B,4,L]", "float[4,1,3]"], "float[B,4,L]; float[B,4,4]", dilation=2)
for name in ("MaxPool", "AveragePool", "LpPool"):
    sample(name, [IMAGE], "float[N,3,H//2,W - 1]", kernel_shape=[2, 2], strides=[2, 1])
sample("MaxPool@8", ["float[]"], "float[?,?,?]; int64[?,?,?]", kernel_shape=[2])
sample("MaxPool@10", ["float[N,3,L]"], "float[N,3,L]", kernel_shape=[3], dilations=[2], auto_pad="SAME_UPPER")
OVERHANG = {"kernel_shape": [1, 3], "strides": [2, 2], "ceil_mode": 1}
for name, first in (("MaxPool", 10), ("AveragePool", 10), ("LpPool", 18)):
    sample(f"{name}@{first}-21", ["float[N,3,4,4]"], "float[N,3,?,2]", **OVERHANG)
    sample(f"{name}@22", ["float[N,3,4,4]"], "float[N,3,2,2]", **OVERHANG)
sample("GlobalLpPool", [IMAGE], "float[N,3,1,1]")
sample("MaxRoiPool", [IMAGE, "float[R,5]"], "float[R,3,2,4]", pooled_shape=[2, 4])
sample("RoiAlign", [IMAGE, "float[R,4]", "int64[R]"], "float[R,3,7,1]", output_height=7)
sample("MaxUnpool", ["float[N,3,L]", "int64[N,3,L]"], "float[N,3,2*L]", kernel_shape=[2], strides=[2])

# Resizing and padding
sample("Upsample@1-1", [IMAGE], "float[N,3,2*H,3*W]", height_scale=2.0, width_scale=3.0)
sample("Upsample@7-7", [IMAGE], "float[N,3,2*H,W]", scales=[1.0, 1.0, 2.0, 1.0])
sample("Upsample@9", [IMAGE, floats(1, 1, 2, 1)], "float[N,3,2*H,W]")
sample("Resize@10-10", [IMAGE, floats(1, 1, 2, 0.5)], "float[N,3,2*H,W//2]")
sample("Resize@11", ["float[N,L]", floats(), floats(1, 1 / 300)], "float[N,L//300]")
sample("Resize@11", ["float[N,L]", floats(), floats(1, 0.7)], "float[N,?]")
sample("Resize@11", ["float[]", floats(), floats(), [2, 5]], "float[2,5]")
sample("Resize@11", ["float[10,11]", floats(), floats(0.7, 0.7)], "float[?,7]")
sample("Resize@13", ["float[N,L]", None, "float[]"], "float[?,?]")
sample("Resize@18", [IMAGE, None, None, "int64[2]"], "float[N,3,?,?]", axes=[-2, -1])
CROP = {"coordinate_transformation_mode": "tf_crop_and_resize"}
sample("Resize@11", ["float[4,4]", floats(0, 0, 1, 0.5), floats(2, 2)], "float[8,?]", **CROP)
sample("Pad@1-1", ["float[N,L]"], "float[N,L + 3]", paddings=[0, 1, 0, 2])
sample("Pad@2-2", ["float[N,L]"], "float[N,L + 3]", pads=[0, 1, 0, 2])
sample("Pad@11", ["float[N,L]", [0, -1, 0, 0]], "float[N,L - 1]")
sample("Pad@11", ["float[]", "int64[6]"], "float[?,?,?]")
sample("Pad@18", ["float[N,L]", "int64[2]", None, [-1]], "float[N,?]")
sample("CenterCropPad", [IMAGE, [8, 9]], "float[N,3,8,9]", axes=[2, 3])
sample("DepthToSpace", ["float[N,8,H,W]"], "float[N,2,2*H,2*W]", blocksize=2)
sample("SpaceToDepth", [IMAGE], "float[N,12,H//2,W//2]", blocksize=2)
sample("GridSample", [IMAGE, "float[N,P,Q,2]"], "float[N,3,P,Q]")
sample("AffineGrid", ["float[N,3,4]", "int64[]"], "float[N,?,?,?,3]")
sample("ImageDecoder", ["uint8[N]"], "uint8[?,?,1]", pixel_format="Grayscale")

# Normalisation and recurrence
sample("BatchNormalization@6-9", [IMAGE, *["float[3]"] * 4], IMAGE + "; float[3]" * 4)
sample("BatchNormalization@1-1", [IMAGE, *["float[3]"] * 4], IMAGE, consumed_inputs=[0])
sample("BatchNormalization@7-7", ["float[N,3,4]", *["float[3,4]"] * 4], "float[N,3,4]", spatial=0)
sample("BatchNormalization@14", ["float[]", *["float[3]"] * 4], "float[]; float[3]; float[3]", training_mode=1)
sample("GroupNormalization@18-18", ["float[N,6,L]", "float[2]", "float[2]"], "float[N,6,L]", num_groups=2)
sample("LayerNormalization", ["double[N,S,4]", "double[4]"], "double[N,S,4]; float[N,S,1]; float[N,S,1]")
STATE = "; float[2,B,5]"
sample(
    "LSTM", ["float[S,B,3]", "float[2,20,3]", "float[2,20,5]"], "float[S,2,B,5]" + STATE * 2, direction="bidirectional"
)
sample("GRU@1-7", ["float[S,B,3]", "float[1,15,3]", "float[1,15,5]"], "float[S,1,B,5]; float[1,B,5]", hidden_size=5)
sample("RNN@14", ["float[B,S,3]", "float[]", "float[]"], "float[B,S,1,5]; float[B,1,5]", hidden_size=5, layout=1)

# Attention
PACKED = ["float[B,S,32]", "float[B,S,16]", "float[B,S,6]", None, "float[B,2,P,8]", "float[B,2,P,3]"]
CACHES = "float[B,2,P + S,8]; float[B,2,P + S,3]"
sample("Attention", PACKED, f"float[B,S,12]; {CACHES}; float[B,4,S,P + S]", q_num_heads=4, kv_num_heads=2)
SCORES = graph("scores (float[] s) => (float[] t) { t = Relu(s) }")
sample(
    "FlexAttention", ["float[B,4,Q,8]", "float[B,2,K,8]", "float[B,2,K,3]"], "float[B,4,Q,3]", PREVIEW, score_mod=SCORES
)
HEADS = {"q_num_heads": 2, "kv_num_heads": 2, "v_num_heads": 4, "update_rule": "linear"}
STATES = "float[B,T,12]; float[B,4,4,3]; float[B,T,4,4,3]"
sample("LinearAttention@29", ["float[B,T,8]", "float[B,T,8]", "float[B,T,12]"], STATES, **HEADS)

# Indexing and searching
sample("GatherElements", ["float[]", "int64[N,2]"], "float[N,2]")
sample("GatherND@12", ["float[B,S,4]", "int64[B,P,1]"], "float[B,P,4]", batch_dims=1)
sample("GatherND", ["float[B,S,4]", "int64[P,D]"], "float[]")
sample("ScatterND", ["float[B,S,4]", "int64[]", "float[]"], "float[B,S,4]")
sample("OneHot", ["int64[N,S]", 5.7, floats(0, 1)], "float[N,5,S]", axis=1)
sample("TopK@1-1", ["float[N,9]"], "float[N,3]; int64[N,3]", k=3)
sample("NonZero", ["float[N,S]"], "int64[2,?]")
sample("NonZero", ["float"], "int64[?,?]")
sample("Compress", ["float[N,3]", "bool[N]"], "float[?,3]", axis=0)
sample("Compress", ["float[N,3]", "bool[M]"], "float[?]")
sample("Unique", ["float[N,3]"], "float[?]; int64[?]; int64[3*N]; int64[?]")
sample("Unique", ["float[N,3]"], "float[?,3]; int64[?]; int64[N]; int64[?]", axis=0)
sample("NonMaxSuppression", ["float[B,N,4]", "float[B,C,N]"], "int64[?,3]")

# Signals, random values and quantisation
sample("DFT@17-17", ["float[B,L,1]"], "float[B,L//2 + 1,2]", onesided=1)
sample("DFT@20", ["float[B,P,L,2]", None, "int64"], "float[B,P,L,2]")
sample("DFT@20", ["float[B,P,L,2]", 8, "int64"], "float[?,?,?,2]")
sample("STFT", ["float[B,L]", 5, "float[20]"], "float[B,L//5 - 3,11,2]")
for name in ("RandomNormal", "RandomUniform"):
    sample(name, [], "double[2,3]", shape=[2, 3], dtype=TensorProto.DOUBLE)
    sample(f"{name}Like", ["float16[N,3]"], "float16[N,3]")
    sample(f"{name}Like", ["int64[]"], "float[]", dtype=TensorProto.FLOAT)
sample("Multinomial", ["float[N,C]"], "int32[N,4]", sample_size=4)
sample("QuantizeLinear@21", ["float[]", "float"], "int4[]", output_dtype=TensorProto.INT4)
sample("Pack", ["uint8[N,L]"], "uint8[N,(L + 1)//2]", bits=4)

# Containers and text
sample("SequenceEmpty", [], "seq(float[])")
sample("SequenceEmpty", [], "seq(int64[])", dtype=TensorProto.INT64)
sample("SequenceConstruct", ["float[N,2]", "float[N,3]"], "seq(float[N,?])")
sample("SequenceInsert", ["seq(float[4,2])", "float[4,3]"], "seq(float[4,?])")
sample("SequenceErase", ["seq(float[4,2])"], "seq(float[4,2])")
sample("SequenceAt", ["seq(float[4,?])", 0], "float[4,?]")
sample("SequenceLength", ["seq(float[])"], "int64")
sample("SplitToSequence", ["float[N,6]"], "seq(float[N])", axis=1, keepdims=0)
sample("SplitToSequence", ["float[N,6]", 3], "seq(float[N,3])", axis=1)
sample("SplitToSequence", ["float[N,6]", 4], "seq(float[N,?])", axis=1)
sample("SplitToSequence", ["float[N,6]", [2, 2, 2]], "seq(float[N,2])", axis=1)
sample("ConcatFromSequence", ["seq(float[4,2])"], "float[4,?]", axis=-1)
sample("ConcatFromSequence", ["seq(float[4,2])"], "float[4,2,?]", axis=-1, new_axis=1)
sample("Optional", ["float[N]"], "optional(float[N])")
sample("Optional", [], "optional(int64[2])", type=helper.make_tensor_type_proto(TensorProto.INT64, [2]))
sample("OptionalGetElement", ["optional(float[N])"], "float[N]")
sample("OptionalHasElement", ["optional(float[N])"], "bool")
sample("StringNormalizer", ["string[1,4]"], "string[1,4]")
sample("StringNormalizer", ["string[4]"], "string[?]", stopwords=["a"])
sample("StringSplit", ["string[N]"], "string[N,?]; int64[N]")

# Training
sample("SoftmaxCrossEntropyLoss", ["float[N,5,L]", "int64[]"], "float[N,L]; float[N,5,L]", reduction="none")
sample(
    "Gradient", ["float[N,2]", "double[3]", "int64"], "float[N,2]; double[3]", TRAINING, xs=["a", "b"], zs=["c"], y="d"
)
sample("Adagrad", ["float", "int64", "double[N,2]", "double[2]", "double[2]"], "double[N,2]; double[N,2]", TRAINING)

# Classical machine learning; test_classical.py holds the rest to onnxruntime.
SPARSE = {"cast_to": "TO_STRING", "map_form": "SPARSE", "max_map": 7}
sample("CastMap", ["map(int64, float)"], "string[1,7]", ML, **SPARSE)
sample("DictVectorizer", ["map(string, double)"], "double[]", ML, string_vocabulary=["a", "b"])
sample("ZipMap", ["float[N,2]"], "seq(map(string, float))", ML, classlabels_strings=["a", "b"])
sample("CategoryMapper", ["string[N]"], "int64[N]", ML, cats_int64s=[1], cats_strings=["a"])
sample("LabelEncoder@1-1", ["int64[N]"], "string[N]", ML, classes_strings=["a"])
sample("LabelEncoder@2", ["string[N]"], "float[N]", ML, keys_strings=["a"], values_floats=[1.0])
sample("FeatureVectorizer", ["int64[N,2]", "int64[N,4]"], "float[N,5]", ML, inputdimensions=[2, 3])
sample("OneHotEncoder", ["string[N,1]"], "float[N,1,2]", ML, cats_strings=["a", "b"])
sample("Imputer", ["float[N,2]"], "float[N,2]", ML, imputed_value_floats=[0.0])
sample("Normalizer", ["int64[N,2]"], "float[N,2]", ML)
sample("Scaler", ["double[N,2]"], "float[N,2]", ML, offset=[0.0, 1.0], scale=[1.0, 1.0])
sample("LinearRegressor", ["double[N,2]"], "float[N,3]", ML, targets=3)
sample("SVMRegressor", ["float[N,2]"], "float[N,1]", ML)
sample("TreeEnsembleRegressor", ["float[N,2]"], "float[N,2]", ML, n_targets=2)
sample("LinearClassifier", ["float[N,1]"], "int64[N]; float[N,2]", ML, coefficients=[1.0], classlabels_ints=[0, 1])
for name in ("SVMClassifier", "TreeEnsembleClassifier"):
    sample(name, ["float[N,2]"], "string[N]; float[N,3]", ML, classlabels_strings=["a", "b", "c"])

# Versions that no test model of the onnx package fits
for name in ("L1", "L2", "LogSum", "LogSumExp", "Max", "Mean", "Min", "Prod", "SumSquare"):
    sample(f"Reduce{name}@1-13", ["float[N,3,L]"], "float[N,1,L]", axes=[1])
sample("ReduceSum@1-11", ["float[N,3,L]"], "float[N,L]", axes=[1], keepdims=0)
sample("Clip@1-6", ["float[N]"], "float[N]", max=6.0)
sample("Scatter", ["float[N,3]", "int64[1,3]", "float[1,3]"], "float[N,3]")
sample("Cast@1-1", ["float[N]"], "int32[N]", to="INT32")
sample("Reshape@1-1", ["float[N,6]"], "float[N,2,3]", shape=[0, 2, 3])
sample("Slice@1-1", ["float[N,6]"], "float[N,2]", starts=[1], ends=[3], axes=[1])
sample("Squeeze@1-11", ["float[N,1]"], "float[N]", axes=[1])
sample("Unsqueeze@1-11", ["float[N]"], "float[N,1]", axes=[1])
sample("Tile@1-1", ["float[N,3]", np.float32(2), np.float32(1)], "float[N,6]")
BRANCHES = {
    name: graph(f"{name} () => (float[] y) {{ y = Constant<value = float[2] {{1, 2}}>() }}")
    for name in ("then_branch", "else_branch")
}
sample("If", ["bool"], "float[2]", **BRANCHES)
STEP = graph(
    "step (int64 i, bool c, float[] s) => (bool d, float[] t, float[] u) { d = Identity(c) t = Relu(s) u = Neg(s) }"
)
sample("Loop", ["int64", "bool", "float[N]"], "float[N]; float[?,N]", body=STEP)
FOLD = graph("fold (float[] s, float[] x) => (float[] t, float[] y) { t = Add(s, x) y = Neg(x) }")
sample("Scan@8-8", [None, "float[B,2]", "float[B,S,2]"], "float[B,2]; float[B,S,2]", body=FOLD, num_scan_inputs=1)
sample("Scan@9", ["float[2]", "float[S,2]"], "float[2]; float[S,2]", body=FOLD, num_scan_inputs=1)
sample(
    "SequenceMap",
    ["seq(float[2,3])"],
    "seq(float[3,2])",
    body=graph("each (float[] x) => (float[] y) { y = Transpose(x) }"),
)
