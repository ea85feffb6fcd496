# Quantisation, and arithmetic on quantised tensors.

QuantizeLinear:
  doc: TODO
  since: 10
  inputs:
    x: {type: T1, doc: TODO}
    y_scale: {type: float, doc: TODO}
    y_zero_point: {type: T2, optional: true, doc: TODO}
  outputs:
    y: {type: T2, doc: TODO}
  types: {T1: [float, int32], T2: ints_8bit}
  changes:
    13:
      note: TODO
      attributes:
        axis: {type: int, default: 1, doc: TODO}
    19:
      note: TODO
      inputs:
        y_scale: {type: T1}
      types: {T1: [floats_ir4_to_32bit, int32], T2: quantized_ir9}
      attributes:
        saturate: {type: int, default: 1, doc: TODO}
    21:
      note: TODO
      types: {T2: quantized_ir10}
      attributes:
        block_size: {type: int, default: 0, doc: TODO}
        output_dtype: {type: int, default: 0, doc: TODO}
    23:
      note: TODO
      inputs:
        y_scale: {type: T2}
        y_zero_point: {type: T3}
      outputs:
        y: {type: T3}
      types: {T2: [floats_ir4_to_32bit, int32], T3: quantized_ir11}
      attributes:
        precision: {type: int, default: 0, doc: TODO}
    24: {types: {T2: [floats_ir4_to_32bit, int32, float8e8m0]}}
    25: {types: {T3: quantized_ir13}}
    28: {types: {T3: quantized_ir14}}

DequantizeLinear:
  doc: TODO
  since: 10
  inputs:
    x: {type: T, doc: TODO}
    x_scale: {type: float, doc: TODO}
    x_zero_point: {type: T, optional: true, doc: TODO}
  outputs:
    y: {type: float, doc: TODO}
  types: {T: [ints_8bit, int32]}
  changes:
    13:
      note: TODO
      attributes:
        axis: {type: int, default: 1, doc: TODO}
    19:
      note: TODO
      inputs:
        x: {type: T1}
        x_scale: {type: T2}
        x_zero_point: {type: T1}
      outputs:
        y: {type: T2}
      types: {T1: [quantized_ir9, int32], T2: floats_ir4_to_32bit, T: null}
    21:
      note: TODO
      types: {T1: [quantized_ir10, int32]}
      attributes:
        block_size: {type: int, default: 0, doc: TODO}
    23:
      note: TODO
      outputs:
        y: {type: T3}
      types: {T1: [quantized_ir11, int32], T3: floats_ir4_to_32bit}
      attributes:
        output_dtype: {type: int, default: 0, doc: TODO}
    24: {types: {T2: [floats_ir4_to_32bit, float8e8m0]}}
    25: {types: {T1: [quantized_ir13, int32]}}
    28: {types: {T1: [quantized_ir14, int32]}}

DynamicQuantizeLinear:
  doc: TODO
  since: 11
  inputs:
    x: {type: T1, doc: TODO}
  outputs:
    y: {type: T2, doc: TODO}
    y_scale: {type: float, doc: TODO}
    y_zero_point: {type: T2, doc: TODO}
  types: {T1: float, T2: uint8}

Pack:
  doc: TODO
  since: 29
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: TStorage, doc: TODO}
  types: {T: uint8, TStorage: [uint8, uint32]}
  attributes:
    axis: {type: int, default: -1, doc: TODO}
    bits: {type: int, doc: TODO}
    group_size: {type: int, doc: TODO}
    output_type: {type: int, default: 2, doc: TODO}
    radix: {type: int, doc: TODO}
  determinism: unknown

Unpack:
  doc: TODO
  since: 29
  inputs:
    X: {type: TStorage, doc: TODO}
    count: {type: int64, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: uint8, TStorage: [uint8, uint32]}
  attributes:
    axis: {type: int, default: -1, doc: TODO}
    bits: {type: int, doc: TODO}
    group_size: {type: int, doc: TODO}
    radix: {type: int, doc: TODO}
  determinism: unknown

DequantizePacked:
  doc: TODO
  since: 29
  inputs:
    x: {type: uint8, doc: TODO}
  outputs:
    y: {type: T, doc: TODO}
  types: {T: floats_ir4}
  attributes:
    format: {type: string, required: true, choices: any, doc: TODO}
    output_dtype: {type: int, default: 1, doc: TODO}
    shape: {type: ints, required: true, doc: TODO}

MatMulInteger:
  doc: TODO
  since: 10
  inputs:
    A: {type: T1, differentiable: false, doc: TODO}
    B: {type: T2, differentiable: false, doc: TODO}
    a_zero_point: {type: T1, optional: true, differentiable: false, doc: TODO}
    b_zero_point: {type: T2, optional: true, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T3, differentiable: false, doc: TODO}
  types: {T1: ints_8bit, T2: ints_8bit, T3: int32}

QLinearMatMul:
  doc: TODO
  since: 10
  inputs:
    a: {type: T1, differentiable: false, doc: TODO}
    a_scale: {type: float, differentiable: false, doc: TODO}
    a_zero_point: {type: T1, differentiable: false, doc: TODO}
    b: {type: T2, differentiable: false, doc: TODO}
    b_scale: {type: float, differentiable: false, doc: TODO}
    b_zero_point: {type: T2, differentiable: false, doc: TODO}
    y_scale: {type: float, differentiable: false, doc: TODO}
    y_zero_point: {type: T3, differentiable: false, doc: TODO}
  outputs:
    y: {type: T3, differentiable: false, doc: TODO}
  types: {T1: ints_8bit, T2: ints_8bit, T3: ints_8bit}
  changes:
    21:
      note: TODO
      inputs:
        a_scale: {type: TS}
        b_scale: {type: TS}
        y_scale: {type: TS}
      types: {TS: floats_ir4_to_32bit, T1: quantized_ir9, T2: quantized_ir9, T3: quantized_ir9}

ConvInteger:
  doc: TODO
  since: 10
  inputs:
    x: {type: T1, doc: TODO}
    w: {type: T2, doc: TODO}
    x_zero_point: {type: T1, optional: true, doc: TODO}
    w_zero_point: {type: T2, optional: true, doc: TODO}
  outputs:
    y: {type: T3, doc: TODO}
  types: {T1: ints_8bit, T2: ints_8bit, T3: int32}
  attributes:
    auto_pad: {type: string, default: NOTSET, choices: any, doc: TODO}
    dilations: {type: ints, doc: TODO}
    group: {type: int, default: 1, doc: TODO}
    kernel_shape: {type: ints, doc: TODO}
    pads: {type: ints, doc: TODO}
    strides: {type: ints, doc: TODO}

QLinearConv:
  doc: TODO
  since: 10
  inputs:
    x: {type: T1, doc: TODO}
    x_scale: {type: float, doc: TODO}
    x_zero_point: {type: T1, doc: TODO}
    w: {type: T2, doc: TODO}
    w_scale: {type: float, doc: TODO}
    w_zero_point: {type: T2, doc: TODO}
    y_scale: {type: float, doc: TODO}
    y_zero_point: {type: T3, doc: TODO}
    B: {type: T4, optional: true, doc: TODO}
  outputs:
    y: {type: T3, doc: TODO}
  types: {T1: ints_8bit, T2: ints_8bit, T3: ints_8bit, T4: int32}
  attributes:
    auto_pad: {type: string, default: NOTSET, choices: any, doc: TODO}
    dilations: {type: ints, doc: TODO}
    group: {type: int, default: 1, doc: TODO}
    kernel_shape: {type: ints, doc: TODO}
    pads: {type: ints, doc: TODO}
    strides: {type: ints, doc: TODO}
