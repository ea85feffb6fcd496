# Convolutions.

Conv:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
    W: {type: T, doc: TODO}
    B: {type: T, optional: true, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    auto_pad: {type: string, default: NOTSET, choices: any, doc: TODO}
    dilations: {type: ints, doc: TODO}
    group: {type: int, default: 1, doc: TODO}
    kernel_shape: {type: ints, doc: TODO}
    pads: {type: ints, doc: TODO}
    strides: {type: ints, doc: TODO}
  changes:
    11:
      note: TODO
      inputs:
        X: {differentiable: true}
        W: {differentiable: true}
        B: {differentiable: true}
      outputs:
        Y: {differentiable: true}
    22: {types: {T: floats_ir4}}

ConvTranspose:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
    W: {type: T, doc: TODO}
    B: {type: T, optional: true, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    auto_pad: {type: string, default: NOTSET, choices: any, doc: TODO}
    dilations: {type: ints, doc: TODO}
    group: {type: int, default: 1, doc: TODO}
    kernel_shape: {type: ints, doc: TODO}
    output_padding: {type: ints, doc: TODO}
    output_shape: {type: ints, doc: TODO}
    pads: {type: ints, doc: TODO}
    strides: {type: ints, doc: TODO}
  changes:
    11:
      note: TODO
      inputs:
        X: {differentiable: true}
        W: {differentiable: true}
        B: {differentiable: true}
      outputs:
        Y: {differentiable: true}
    22: {types: {T: floats_ir4}}

DeformConv:
  doc: TODO
  since: 19
  inputs:
    X: {type: T, doc: TODO}
    W: {type: T, doc: TODO}
    offset: {type: T, doc: TODO}
    B: {type: T, optional: true, doc: TODO}
    mask: {type: T, optional: true, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    dilations: {type: ints, doc: TODO}
    group: {type: int, default: 1, doc: TODO}
    kernel_shape: {type: ints, doc: TODO}
    offset_group: {type: int, default: 1, doc: TODO}
    pads: {type: ints, doc: TODO}
    strides: {type: ints, doc: TODO}
  changes:
    22: {types: {T: floats_ir4}}

CausalConvWithState:
  doc: TODO
  since: 27
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
    weight: {type: T, differentiable: true, doc: TODO}
    bias: {type: T, optional: true, differentiable: true, doc: TODO}
    past_state: {type: T, optional: true, differentiable: false, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
    present_state: {type: T, differentiable: false, doc: TODO}
  types: {T: floats_ir4_to_32bit}
  attributes:
    activation: {type: string, default: none, choices: any, doc: TODO}
  determinism: unknown
  changes:
    29:
      note: TODO
      attributes:
        dilation: {type: int, default: 1, doc: TODO}

Col2Im:
  doc: TODO
  since: 18
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
    image_shape: {type: int64, differentiable: false, doc: TODO}
    block_shape: {type: int64, differentiable: false, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: tensors_ir4}
  attributes:
    dilations: {type: ints, doc: TODO}
    pads: {type: ints, doc: TODO}
    strides: {type: ints, doc: TODO}
