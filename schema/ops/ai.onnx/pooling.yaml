# Pooling over windows and over whole feature maps.

AveragePool:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    auto_pad: {type: string, default: NOTSET, choices: any, doc: TODO}
    kernel_shape: {type: ints, required: true, doc: TODO}
    pads: {type: ints, doc: TODO}
    strides: {type: ints, doc: TODO}
  changes:
    7:
      note: TODO
      attributes:
        count_include_pad: {type: int, default: 0, doc: TODO}
    10:
      note: TODO
      attributes:
        ceil_mode: {type: int, default: 0, doc: TODO}
    11:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
    19:
      note: TODO
      attributes:
        dilations: {type: ints, doc: TODO}
    22: {types: {T: floats_ir4}}

MaxPool:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    auto_pad: {type: string, default: NOTSET, choices: any, doc: TODO}
    kernel_shape: {type: ints, required: true, doc: TODO}
    pads: {type: ints, doc: TODO}
    strides: {type: ints, doc: TODO}
  changes:
    8:
      note: TODO
      outputs:
        Indices: {type: I, optional: true, doc: TODO}
      types: {I: int64}
      attributes:
        storage_order: {type: int, default: 0, doc: TODO}
    10:
      note: TODO
      attributes:
        ceil_mode: {type: int, default: 0, doc: TODO}
        dilations: {type: ints, doc: TODO}
    11: {note: TODO}
    12:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
        Indices: {differentiable: false}
      types: {T: [floats_ir3, ints_8bit]}
    22: {types: {T: [floats_ir4, ints_8bit]}}

LpPool:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    auto_pad: {type: string, default: NOTSET, choices: any, doc: TODO}
    kernel_shape: {type: ints, doc: TODO}
    p: {type: float, default: 2.0, doc: TODO}
    pads: {type: ints, doc: TODO}
    strides: {type: ints, doc: TODO}
  changes:
    2:
      note: TODO
      attributes:
        kernel_shape: {required: true}
        p: {type: int, default: 2}
    11:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
    18:
      note: TODO
      attributes:
        ceil_mode: {type: int, default: 0, doc: TODO}
        dilations: {type: ints, doc: TODO}
    22: {types: {T: floats_ir4}}

MaxUnpool:
  doc: TODO
  since: 9
  inputs:
    X: {type: T1, doc: TODO}
    I: {type: T2, doc: TODO}
    output_shape: {type: T2, optional: true, doc: TODO}
  outputs:
    output: {type: T1, doc: TODO}
  types: {T1: floats_ir3, T2: int64}
  attributes:
    kernel_shape: {type: ints, required: true, doc: TODO}
    pads: {type: ints, doc: TODO}
    strides: {type: ints, doc: TODO}
  changes:
    11:
      note: TODO
      inputs:
        X: {differentiable: true}
        I: {differentiable: false}
        output_shape: {differentiable: false}
      outputs:
        output: {differentiable: true}
    22: {types: {T1: floats_ir4}}

GlobalAveragePool:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

GlobalMaxPool:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

GlobalLpPool:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    p: {type: float, default: 2.0, doc: TODO}
  changes:
    2:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      attributes:
        p: {type: int, default: 2}
    22: {types: {T: floats_ir4}}
