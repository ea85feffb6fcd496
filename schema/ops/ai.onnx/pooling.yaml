# Pooling over windows and over whole feature maps.

AveragePool:
  doc: Averages each window that slides over the spatial axes.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, C, ...]."}
  outputs:
    Y: {type: T, doc: "One value for each window, [N, C, ...]."}
  types: {T: floats_ir3}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    kernel_shape: {type: ints, required: true, doc: Size of the window on each spatial axis.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: pool
  kernel: average_pool
  changes:
    7:
      note: Adds `count_include_pad`.
      convert: same
      attributes:
        count_include_pad: {type: int, default: 0, doc: 1 counts padding cells in the divisor.}
    10:
      note: Adds `ceil_mode`.
      convert: {down: pool_without_ceil_mode}
      attributes:
        ceil_mode: {type: int, default: 0, doc: 1 keeps a last window that only partly fits.}
      shape: pool_with_overhang
    11:
      note: Spells out the SAME paddings and the default of `strides`. Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
    19:
      note: Adds `dilations`.
      convert: {down: pool_without_dilations}
      attributes:
        dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    22:
      note: With `ceil_mode`, a window that would begin in the trailing padding is dropped.
      convert: {down: pool_without_late_window}
      types: {T: floats_ir4}
      shape: pool

MaxPool:
  doc: Takes the largest value of each window that slides over the spatial axes.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, C, ...]."}
  outputs:
    Y: {type: T, doc: "One value for each window, [N, C, ...]."}
  types: {T: floats_ir3}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    kernel_shape: {type: ints, required: true, doc: Size of the window on each spatial axis.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: pool
  kernel: max_pool
  changes:
    8:
      note: Adds the output `Indices`, and `storage_order`.
      convert: {ignored: [storage_order]}
      outputs:
        Indices: {type: I, optional: true, doc: Where each maximum is in the flattened input.}
      types: {I: int64}
      attributes:
        storage_order: {type: int, default: 0, doc: "Flattening used for Indices, 0 by rows and 1 by columns."}
    10:
      note: Adds `ceil_mode` and `dilations`.
      convert: {down: pool_without_ceil_mode}
      attributes:
        ceil_mode: {type: int, default: 0, doc: 1 keeps a last window that only partly fits.}
        dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
      shape: pool_with_overhang
    11: {note: States that `strides` and `dilations` default to 1., convert: same}
    12:
      note: Spells out the SAME paddings and declares differentiability.
      convert: {widen_integers: true}
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
        Indices: {differentiable: false}
      types: {T: [floats_ir3, ints_8bit]}
    22:
      note: With `ceil_mode`, a window that would begin in the trailing padding is dropped.
      convert: {down: pool_without_late_window}
      types: {T: [floats_ir4, ints_8bit]}
      shape: pool

LpPool:
  doc: Takes the p-norm of each window that slides over the spatial axes.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, C, ...]."}
  outputs:
    Y: {type: T, doc: "One value for each window, [N, C, ...]."}
  types: {T: floats_ir3}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    kernel_shape: {type: ints, doc: Size of the window on each spatial axis.}
    p: {type: float, default: 2.0, doc: Order of the norm.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: pool
  changes:
    2:
      note: Makes `p` an integer and requires `kernel_shape`.
      convert: same
      attributes:
        kernel_shape: {required: true}
        p: {type: int, default: 2}
      kernel: lp_pool
    11:
      note: Spells out the SAME paddings and the default of `strides`. Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
    18:
      note: Adds `ceil_mode` and `dilations`.
      convert: {down: pool_without_ceil_mode}
      attributes:
        ceil_mode: {type: int, default: 0, doc: 1 keeps a last window that only partly fits.}
        dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
      shape: pool_with_overhang
    22:
      note: With `ceil_mode`, a window that would begin in the trailing padding is dropped.
      convert: {down: pool_without_late_window}
      types: {T: floats_ir4}
      shape: pool

MaxUnpool:
  doc: Puts pooled maxima back where MaxPool found them, with zeros everywhere else.
  since: 9
  inputs:
    X: {type: T1, doc: "Pooled values, [N, C, ...]."}
    I: {type: T2, doc: The Indices that MaxPool gave with them.}
    output_shape:
      type: T2
      optional: true
      decides_shape: true
      doc: Full shape of the result; worked out from the window if absent.
  outputs:
    output: {type: T1, doc: The sparse feature maps.}
  types: {T1: floats_ir3, T2: int64}
  attributes:
    kernel_shape: {type: ints, required: true, doc: Size of the window on each spatial axis.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: max_unpool
  kernel: max_unpool
  changes:
    11:
      note: States that `strides` defaults to 1. Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
        I: {differentiable: false}
        output_shape: {differentiable: false}
      outputs:
        output: {differentiable: true}
    22: {types: {T1: floats_ir4}}

GlobalAveragePool:
  doc: Averages each feature map over all its spatial axes.
  since: 1
  inputs:
    X: {type: T, differentiable: true, shape: "[N, C, *S]", doc: Feature maps.}
  outputs:
    Y: {type: T, differentiable: true, shape: "[N, C, *ones(S)]", doc: One value for each map.}
  types: {T: floats_ir3}
  kernel: global_average_pool
  changes:
    22: {types: {T: floats_ir4}}

GlobalMaxPool:
  doc: Takes the largest value of each feature map.
  since: 1
  inputs:
    X: {type: T, differentiable: true, shape: "[N, C, *S]", doc: Feature maps.}
  outputs:
    Y: {type: T, differentiable: true, shape: "[N, C, *ones(S)]", doc: One value for each map.}
  types: {T: floats_ir3}
  kernel: global_max_pool
  changes:
    22: {types: {T: floats_ir4}}

GlobalLpPool:
  doc: Takes the p-norm of each feature map.
  since: 1
  inputs:
    X: {type: T, shape: "[N, C, *S]", doc: Feature maps.}
  outputs:
    Y: {type: T, shape: "[N, C, *ones(S)]", doc: One value for each map.}
  types: {T: floats_ir3}
  attributes:
    p: {type: float, default: 2.0, doc: Order of the norm.}
  kernel: global_lp_pool
  changes:
    2:
      note: Makes `p` an integer and declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      attributes:
        p: {type: int, default: 2}
    22: {types: {T: floats_ir4}}
