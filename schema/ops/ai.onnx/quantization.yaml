# Quantisation, and arithmetic on quantised tensors.

QuantizeLinear:
  doc: Computes round(x / scale) + zero point and clamps it to the narrow type. Ties round to even.
  since: 10
  convert: {down: quantize_by_arithmetic}
  inputs:
    x: {type: T1, doc: Real values.}
    y_scale: {type: float, doc: Size of one quantisation step.}
    y_zero_point:
      type: T2
      optional: true
      doc: The code that stands for zero, shaped like the scale; uint8 0 if absent.
  outputs:
    y: {type: T2, doc: "The codes, in the shape of x."}
  types: {T1: [float, int32], T2: ints_8bit}
  shape: quantize_linear
  kernel: quantize_linear
  changes:
    13:
      note: The scale and zero point may vary along `axis`.
      convert: {ignored: [axis], down: quantize_whole_tensor}
      attributes:
        axis: {type: int, default: 1, doc: "Axis along which the scale varies, unless it is a scalar."}
    19:
      note: Adds 8-bit floats and `saturate`. The scale has the element type of x.
      convert: {ignored: [saturate], up: quantize_in_one_type}
      inputs:
        y_scale: {type: T1}
      types: {T1: [floats_ir4_to_32bit, int32], T2: quantized_ir9}
      attributes:
        saturate: {type: int, default: 1, doc: "For 8-bit floats, 1 clamps overflow to the largest finite value."}
    21:
      note: Adds scales by block, and `output_dtype`.
      convert: {ignored: [output_dtype], down: quantize_without_blocks}
      types: {T2: quantized_ir10}
      attributes:
        block_size: {type: int, default: 0, doc: Run of elements on that axis that share a scale; 0 for no blocks.}
        output_dtype: {type: int, default: 0, doc: Code of the element type of y; 0 follows the zero point.}
    23:
      note: The scale has an element type of its own. Adds `precision`.
      convert: {ignored: [precision], down: quantize_in_one_type}
      inputs:
        y_scale: {type: T2}
        y_zero_point: {type: T3}
      outputs:
        y: {type: T3}
      types: {T2: [floats_ir4_to_32bit, int32], T3: quantized_ir11}
      attributes:
        precision: {type: int, default: 0, doc: Code of the element type in which to divide; 0 follows the scale.}
    24: {types: {T2: [floats_ir4_to_32bit, int32, float8e8m0]}}
    25: {types: {T3: quantized_ir13}}
    28: {types: {T3: quantized_ir14}}

DequantizeLinear:
  doc: Turns quantised codes back into real values, as (x - zero point) * scale.
  since: 10
  convert: {down: dequantize_by_arithmetic}
  inputs:
    x: {type: T, doc: The codes.}
    x_scale: {type: float, doc: Size of one quantisation step.}
    x_zero_point: {type: T, optional: true, doc: "The code that stands for zero, shaped like the scale; 0 if absent."}
  outputs:
    y: {type: float, doc: "Real values, in the shape of x."}
  types: {T: [ints_8bit, int32]}
  shape: dequantize_linear
  simplify: keep
  kernel: dequantize_linear
  changes:
    13:
      note: The scale and zero point may vary along `axis`.
      convert: {ignored: [axis], down: dequantize_whole_tensor}
      attributes:
        axis: {type: int, default: 1, doc: "Axis along which the scale varies, unless it is a scalar."}
    19:
      note: Adds 8-bit floats. The result has the element type of the scale.
      convert: same
      inputs:
        x: {type: T1}
        x_scale: {type: T2}
        x_zero_point: {type: T1}
      outputs:
        y: {type: T2}
      types: {T1: [quantized_ir9, int32], T2: floats_ir4_to_32bit, T: null}
    21:
      note: Adds scales by block.
      convert: {down: dequantize_without_blocks}
      types: {T1: [quantized_ir10, int32]}
      attributes:
        block_size: {type: int, default: 0, doc: Run of elements on that axis that share a scale; 0 for no blocks.}
    23:
      note: Adds `output_dtype`.
      convert: {ignored: [output_dtype], down: dequantize_to_scale_type}
      outputs:
        y: {type: T3}
      types: {T1: [quantized_ir11, int32], T3: floats_ir4_to_32bit}
      attributes:
        output_dtype: {type: int, default: 0, doc: Code of the element type of y; 0 follows the scale.}
    24: {types: {T2: [floats_ir4_to_32bit, float8e8m0]}}
    25: {types: {T1: [quantized_ir13, int32]}}
    28: {types: {T1: [quantized_ir14, int32]}}

DynamicQuantizeLinear:
  doc: Quantises to uint8 with a scale and zero point fitted to the range of the values, widened to hold zero.
  since: 11
  inputs:
    x: {type: T1, doc: Real values.}
  outputs:
    y: {type: T2, shape: same_as(x), doc: The codes.}
    y_scale: {type: float, shape: "[]", doc: The fitted step.}
    y_zero_point: {type: T2, shape: "[]", doc: The code that stands for zero.}
  types: {T1: float, T2: uint8}
  kernel: dynamic_quantize_linear

Pack:
  doc: Squeezes small codes into words along an axis, low bits first. Each row starts a new word.
  since: 29
  inputs:
    X: {type: T, doc: "Codes, one in each byte."}
  outputs:
    Y: {type: TStorage, doc: The words; only the size of the axis differs.}
  types: {T: uint8, TStorage: [uint8, uint32]}
  attributes:
    axis: {type: int, default: -1, doc: Axis that the rows lie along.}
    bits: {type: int, doc: "Width of a code, 1 to 8; instead of radix and group_size."}
    group_size: {type: int, doc: How many codes are stored together as digits of one number.}
    output_type: {type: int, default: 2, doc: "Code of the element type of a word, uint8 or uint32."}
    radix: {type: int, doc: "Number of values that a code can take, 2 to 256."}
  shape: pack
  kernel: pack
  determinism: unknown

Unpack:
  doc: Recovers the codes that Pack squeezed into words.
  since: 29
  inputs:
    X: {type: TStorage, doc: The words.}
    count: {type: int64, decides_shape: true, doc: Scalar number of codes in each row.}
  outputs:
    Y: {type: T, doc: "Codes, one in each byte."}
  types: {T: uint8, TStorage: [uint8, uint32]}
  attributes:
    axis: {type: int, default: -1, doc: Axis that the rows lie along.}
    bits: {type: int, doc: "Width of a code, 1 to 8; instead of radix and group_size."}
    group_size: {type: int, doc: How many codes are stored together as digits of one number.}
    radix: {type: int, doc: "Number of values that a code can take, 2 to 256."}
  shape: unpack
  kernel: unpack
  determinism: unknown
  simplify: keep

DequantizePacked:
  doc: Decodes a tensor that is stored in one of the GGUF block formats.
  since: 29
  inputs:
    x: {type: uint8, doc: "The blocks, as a vector of bytes."}
  outputs:
    y: {type: T, doc: Real values.}
  types: {T: floats_ir4}
  attributes:
    format:
      type: string
      required: true
      choices:
        [gguf:q4_0, gguf:q4_1, gguf:q5_0, gguf:q5_1, gguf:q8_0, gguf:q8_1, gguf:q2_k, gguf:q3_k, gguf:q4_k, gguf:q5_k,
         gguf:q6_k, gguf:q8_k, gguf:iq2_xxs, gguf:iq2_xs, gguf:iq3_xxs, gguf:iq1_s, gguf:iq4_nl, gguf:iq3_s, gguf:iq2_s,
         gguf:iq4_xs, gguf:iq1_m, gguf:tq1_0, gguf:tq2_0, gguf:mxfp4, gguf:nvfp4, gguf:q1_0, gguf:q2_0]
      doc: Layout of a block.
    output_dtype: {type: int, default: 1, doc: Code of the element type of y.}
    shape: {type: ints, required: true, doc: Shape of y.}
  shape: dequantize_packed
  simplify: keep
  kernel: dequantize_packed

MatMulInteger:
  doc: Multiplies 8-bit matrices in int32, after subtracting their zero points.
  since: 10
  inputs:
    A: {type: T1, differentiable: false, doc: "Left factor, [..., M, K]."}
    B: {type: T2, differentiable: false, doc: "Right factor, [..., K, N]."}
    a_zero_point: {type: T1, optional: true, differentiable: false, doc: "Subtracted from A, as a whole or by row."}
    b_zero_point: {type: T2, optional: true, differentiable: false, doc: "Subtracted from B, as a whole or by column."}
  outputs:
    Y: {type: T3, differentiable: false, doc: "The product, [..., M, N]."}
  types: {T1: ints_8bit, T2: ints_8bit, T3: int32}
  shape: matmul
  kernel: mat_mul_integer

QLinearMatMul:
  doc: Multiplies quantised matrices and quantises the product.
  since: 10
  inputs:
    a: {type: T1, differentiable: false, doc: "Left factor, [..., M, K]."}
    a_scale: {type: float, differentiable: false, doc: "Step of a, as a whole or by row."}
    a_zero_point: {type: T1, differentiable: false, doc: Code for zero in a.}
    b: {type: T2, differentiable: false, doc: "Right factor, [..., K, N]."}
    b_scale: {type: float, differentiable: false, doc: "Step of b, as a whole or by column."}
    b_zero_point: {type: T2, differentiable: false, doc: Code for zero in b.}
    y_scale: {type: float, differentiable: false, doc: Step of y.}
    y_zero_point: {type: T3, differentiable: false, doc: Code for zero in y.}
  outputs:
    y: {type: T3, differentiable: false, doc: "The quantised product, [..., M, N]."}
  types: {T1: ints_8bit, T2: ints_8bit, T3: ints_8bit}
  shape: matmul(a, b)
  kernel: q_linear_mat_mul
  changes:
    21:
      note: Adds 8-bit floats, and scales of 16 bits.
      convert: same
      inputs:
        a_scale: {type: TS}
        b_scale: {type: TS}
        y_scale: {type: TS}
      types: {TS: floats_ir4_to_32bit, T1: quantized_ir9, T2: quantized_ir9, T3: quantized_ir9}

ConvInteger:
  doc: Convolves 8-bit integers in int32, after subtracting their zero points.
  since: 10
  inputs:
    x: {type: T1, doc: "Feature maps, [N, C, ...]."}
    w: {type: T2, doc: "Filters, [M, C / group, ...]."}
    x_zero_point: {type: T1, optional: true, doc: "Code for zero in x, a scalar."}
    w_zero_point: {type: T2, optional: true, doc: "Code for zero in w, as a whole or by output channel."}
  outputs:
    y: {type: T3, doc: "New feature maps, [N, M, ...]."}
  types: {T1: ints_8bit, T2: ints_8bit, T3: int32}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    group: {type: int, default: 1, doc: Number of channel groups that are convolved apart.}
    kernel_shape: {type: ints, doc: Spatial size of the filters; read from the weights if absent.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: conv(w)
  kernel: conv_integer

QLinearConv:
  doc: Convolves quantised feature maps and quantises the result.
  since: 10
  inputs:
    x: {type: T1, doc: "Feature maps, [N, C, ...]."}
    x_scale: {type: float, doc: "Step of x, a scalar."}
    x_zero_point: {type: T1, doc: "Code for zero in x, a scalar."}
    w: {type: T2, doc: "Filters, [M, C / group, ...]."}
    w_scale: {type: float, doc: "Step of w, as a whole or by output channel."}
    w_zero_point: {type: T2, doc: "Code for zero in w, as a whole or by output channel."}
    y_scale: {type: float, doc: Step of y.}
    y_zero_point: {type: T3, doc: Code for zero in y.}
    B: {type: T4, optional: true, doc: "Bias of each output channel, [M]."}
  outputs:
    y: {type: T3, doc: "New feature maps, [N, M, ...]."}
  types: {T1: ints_8bit, T2: ints_8bit, T3: ints_8bit, T4: int32}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    group: {type: int, default: 1, doc: Number of channel groups that are convolved apart.}
    kernel_shape: {type: ints, doc: Spatial size of the filters; read from the weights if absent.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: conv(w)
  kernel: q_linear_conv
