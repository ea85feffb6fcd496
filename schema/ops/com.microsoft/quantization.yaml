# Quantisation, and other operators on quantised tensors.

QuantizeLinear:
  doc: Computes round(x / scale) + zero point and clamps it to the narrow type.
  since: 1
  inputs:
    x: {type: T1, doc: Real values.}
    y_scale: {type: T1, doc: Size of one quantisation step.}
    y_zero_point:
      type: T2
      optional: true
      doc: The code that stands for zero, shaped like the scale; uint8 0 if absent.
  outputs:
    y: {type: T2, doc: "The codes, in the shape of x."}
  types: {T1: [float16, float], T2: [ints_16bit, ints_8bit, ints_4bit]}
  attributes:
    axis: {type: int, doc: "Axis along which the scale varies, unless it is a scalar."}
  shape: quantize_linear

DequantizeLinear:
  doc: Turns quantised codes back into real values, as (x - zero point) * scale.
  since: 1
  inputs:
    x: {type: T1, doc: The codes.}
    x_scale: {type: T2, doc: Size of one quantisation step.}
    x_zero_point: {type: T1, optional: true, doc: "The code that stands for zero, shaped like the scale; 0 if absent."}
  outputs:
    y: {type: T2, doc: "Real values, in the shape of x."}
  types: {T1: [ints_16bit, ints_8bit, ints_4bit, int32], T2: [float16, float]}
  attributes:
    axis: {type: int, doc: "Axis along which the scale varies, unless it is a scalar."}
  shape: dequantize_linear
  simplify: keep

QuantizeBFP:
  doc: Encodes a tensor as block floating point, in which neighbouring values share an exponent.
  since: 1
  inputs:
    x: {type: T1, shape: "[*S]", doc: Real values.}
  outputs:
    y: {type: T2, shape: "[?]", doc: "The encoding, as a vector."}
    shape: {type: T3, shape: "[len(S)]", doc: Shape of the real tensor.}
    strides: {type: T3, shape: "[len(S)]", doc: Strides of the real tensor.}
  types: {T1: floats_ir4_to_32bit, T2: uint8, T3: int64}
  attributes:
    bfp_type: {type: int, required: true, doc: Number of the block format.}
    block_dim: {type: int, default: -1, doc: Axis that the blocks run along.}

DequantizeBFP:
  doc: Decodes what QuantizeBFP made.
  since: 1
  inputs:
    x: {type: T1, doc: "The encoding, as a vector."}
    shape: {type: T2, doc: Shape of the real tensor.}
    strides: {type: T2, doc: Strides of the real tensor.}
  outputs:
    y: {type: T3, shape: "[*$shape]", dtype: dtype, doc: Real values.}
  types: {T1: uint8, T2: int64, T3: floats_ir4_to_32bit}
  attributes:
    bfp_type: {type: int, required: true, doc: Number of the block format.}
    block_dim: {type: int, default: -1, doc: Axis that the blocks run along.}
    dtype: {type: int, default: 1, doc: Code of the result's element type.}
  simplify: keep

QLinearAdd:
  doc: Adds quantised tensors, broadcasting both, and quantises the sum.
  since: 1
  inputs:
    A: {type: T, doc: Left term.}
    A_scale: {type: float, doc: Step of A.}
    A_zero_point: {type: T, optional: true, doc: Code for zero in A.}
    B: {type: T, doc: Right term.}
    B_scale: {type: float, doc: Step of B.}
    B_zero_point: {type: T, optional: true, doc: Code for zero in B.}
    C_scale: {type: float, doc: Step of C.}
    C_zero_point: {type: T, optional: true, doc: Code for zero in C.}
  outputs:
    C: {type: T, shape: "broadcast(A, B)", doc: The sums.}
  types: {T: ints_8bit}

QLinearMul:
  doc: Multiplies quantised tensors element by element, broadcasting both, and quantises the product.
  since: 1
  inputs:
    A: {type: T, doc: Left factor.}
    A_scale: {type: float, doc: Step of A.}
    A_zero_point: {type: T, optional: true, doc: Code for zero in A.}
    B: {type: T, doc: Right factor.}
    B_scale: {type: float, doc: Step of B.}
    B_zero_point: {type: T, optional: true, doc: Code for zero in B.}
    C_scale: {type: float, doc: Step of C.}
    C_zero_point: {type: T, optional: true, doc: Code for zero in C.}
  outputs:
    C: {type: T, shape: "broadcast(A, B)", doc: The products.}
  types: {T: ints_8bit}

MulInteger:
  doc: Multiplies 8-bit tensors element by element in int32, after subtracting their zero points.
  since: 1
  inputs:
    A: {type: T, doc: Left factor.}
    A_zero_point: {type: T, optional: true, doc: Code for zero in A.}
    B: {type: T, doc: Right factor.}
    B_zero_point: {type: T, optional: true, doc: Code for zero in B.}
  outputs:
    C: {type: T1, shape: "broadcast(A, B)", doc: The products.}
  types: {T: ints_8bit, T1: int32}

QLinearLeakyRelu:
  doc: LeakyRelu from quantised values to quantised values.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
    X_scale: {type: float, doc: Step of X.}
    X_zero_point: {type: T, optional: true, doc: Code for zero in X.}
    Y_scale: {type: float, doc: Step of Y.}
    Y_zero_point: {type: T, optional: true, doc: Code for zero in Y.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The results.}
  types: {T: ints_8bit}
  attributes:
    alpha: {type: float, default: 0.01, doc: Slope below zero.}

QLinearSigmoid:
  doc: Sigmoid from quantised values to quantised values.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
    X_scale: {type: float, doc: Step of X.}
    X_zero_point: {type: T, optional: true, doc: Code for zero in X.}
    Y_scale: {type: float, doc: Step of Y.}
    Y_zero_point: {type: T, optional: true, doc: Code for zero in Y.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The results.}
  types: {T: ints_8bit}

QLinearSoftmax:
  doc: Softmax from quantised scores to quantised probabilities.
  since: 1
  inputs:
    X: {type: T, shape: "[*A, D @ axis, *B]", doc: Scores.}
    X_scale: {type: float, doc: Step of X.}
    x_zero_point: {type: T, optional: true, doc: Code for zero in X.}
    y_scale: {type: float, doc: Step of Y.}
    y_zero_point: {type: T, doc: Code for zero in Y.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: Probabilities.}
  types: {T: ints_8bit}
  attributes:
    axis: {type: int, default: -1, doc: "The axis, with the meaning that Softmax gives it at that opset."}
    opset: {type: int, required: true, doc: Opset of the Softmax that this stands for.}

QLinearWhere:
  doc: Where on quantised tensors.
  since: 1
  inputs:
    condition: {type: B, doc: Which side to choose at each position.}
    X: {type: T, doc: Chosen where the condition is true.}
    x_scale: {type: TF, doc: Step of X.}
    x_zero_point: {type: T, doc: Code for zero in X.}
    Y: {type: T, doc: Chosen where the condition is false.}
    y_scale: {type: TF, doc: Step of Y.}
    y_zero_point: {type: T, doc: Code for zero in Y.}
    z_scale: {type: TF, doc: Step of Z.}
    z_zero_point: {type: T, doc: Code for zero in Z.}
  outputs:
    Z: {type: T, shape: "broadcast(condition, X, Y)", doc: The chosen elements.}
  types: {B: bool, TF: float, T: ints_8bit}

QLinearConcat:
  doc: Joins quantised tensors along an axis, bringing them to one scale.
  since: 1
  inputs:
    Y_scale: {type: TF, doc: Step of Y.}
    Y_zero_point: {type: T8, doc: Code for zero in Y.}
    inputs: {type: TV, variadic: true, mixed: true, doc: "For each tensor, its codes, scale and zero point."}
  outputs:
    Y: {type: T8, doc: The joined tensor.}
  types: {T8: ints_8bit, TF: float, TV: [ints_8bit, float]}
  attributes:
    axis: {type: int, required: true, doc: Axis to join along.}
  shape: concat(2, 3)
  propagates: true

QLinearReduceMean:
  doc: Averages quantised values along some axes and quantises the result.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
    data_scale: {type: float, doc: Step of data.}
    data_zero_point: {type: T, optional: true, doc: Code for zero in data.}
    reduced_scale: {type: float, doc: Step of reduced.}
    reduced_zero_point: {type: T, optional: true, doc: Code for zero in reduced.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: ints_8bit}
  attributes:
    axes: {type: ints, required: true, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, required: true, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce

ReduceSumInteger:
  doc: Adds up 8-bit integers along some axes in 32 bits.
  since: 1
  inputs:
    data: {type: T1, doc: Values to reduce.}
  outputs:
    reduced: {type: T2, doc: One result for each position on the other axes.}
  types: {T1: ints_8bit, T2: [int32, uint32]}
  attributes:
    axes: {type: ints, required: true, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, required: true, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce_sum_integer

QLinearAveragePool:
  doc: AveragePool from quantised values to quantised values.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, with the channels where channels_last says."}
    x_scale: {type: float, doc: Step of X.}
    x_zero_point: {type: T, optional: true, doc: Code for zero in X.}
    y_scale: {type: float, doc: Step of Y.}
    y_zero_point: {type: T, optional: true, doc: Code for zero in Y.}
  outputs:
    Y: {type: T, doc: "One value for each window, [N, C, ...]."}
  types: {T: ints_8bit}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    ceil_mode: {type: int, default: 0, doc: 1 keeps a last window that only partly fits.}
    channels_last: {type: int, default: 0, doc: "1 if the channels are the last axis, 0 if the second."}
    count_include_pad: {type: int, default: 0, doc: 1 counts padding cells in the divisor.}
    kernel_shape: {type: ints, required: true, doc: Size of the window on each spatial axis.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: pool

QLinearGlobalAveragePool:
  doc: GlobalAveragePool from quantised values to quantised values.
  since: 1
  inputs:
    X:
      type: T
      shape: "[N, *S, C] if channels_last else [N, C, *S]"
      doc: "Feature maps, with the channels where channels_last says."
    x_scale: {type: float, doc: Step of X.}
    x_zero_point: {type: T, doc: Code for zero in X.}
    y_scale: {type: float, doc: Step of Y.}
    y_zero_point: {type: T, doc: Code for zero in Y.}
  outputs:
    Y: {type: T, shape: "[N, *ones(S), C] if channels_last else [N, C, *ones(S)]", doc: One value for each map.}
  types: {T: ints_8bit}
  attributes:
    channels_last: {type: int, default: 0, doc: "1 if the channels are the last axis, 0 if the second."}

QLinearConv:
  doc: Convolves quantised feature maps, whose channels may come last, and quantises the result.
  since: 1
  inputs:
    x: {type: T1, doc: "Feature maps, with the channels where channels_last says."}
    x_scale: {type: float, doc: "Step of x, a scalar."}
    x_zero_point: {type: T1, doc: "Code for zero in x, a scalar."}
    w: {type: T2, doc: "Filters, [M, C / group, ...]."}
    w_scale: {type: float, doc: "Step of w, as a whole or by output channel."}
    w_zero_point: {type: T2, doc: "Code for zero in w, as a whole or by output channel."}
    y_scale: {type: float, doc: Step of y.}
    y_zero_point: {type: T3, doc: Code for zero in y.}
    B: {type: T4, optional: true, doc: "Bias of each output channel, [M]."}
  outputs:
    y: {type: T3, doc: "New feature maps, in the same layout."}
  types: {T1: ints_8bit, T2: ints_8bit, T3: ints_8bit, T4: int32}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    channels_last: {type: int, default: 0, doc: "1 if the channels are the last axis, 0 if the second."}
    dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    group: {type: int, default: 1, doc: Number of channel groups that are convolved apart.}
    kernel_shape: {type: ints, doc: Spatial size of the filters; read from the weights if absent.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: conv(w)
