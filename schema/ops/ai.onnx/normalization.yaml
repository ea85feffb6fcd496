# Normalisation layers.

BatchNormalization:
  doc: Standardises each channel with statistics taken over the batch, then scales and shifts it.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, C, ...]."}
    scale: {type: T, doc: "Gain of each channel, [C]."}
    B: {type: T, doc: "Shift of each channel, [C]."}
    mean: {type: T, doc: "Mean of each channel so far, [C]."}
    var: {type: T, doc: "Variance of each channel so far, [C]."}
  outputs:
    Y: {type: T, doc: "The normalised values, in the same shape."}
    mean: {type: T, optional: true, doc: The mean with this batch blended in; training only.}
    var: {type: T, optional: true, doc: The variance with this batch blended in; training only.}
    saved_mean: {type: T, optional: true, doc: "This batch's mean, for the gradient."}
    saved_var: {type: T, optional: true, doc: "This batch's variance, for the gradient."}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, required: true, doc: "A hint about buffer reuse, with no effect on the result."}
    epsilon: {type: float, default: 1.0e-05, doc: Added to the variance to keep the divisor above zero.}
    is_test: {type: int, default: 0, doc: 1 uses the given statistics instead of the batch's.}
    momentum: {type: float, default: 0.9, doc: Share of the old statistics in the blend.}
    spatial: {type: int, default: 1, doc: "1 keeps statistics for each channel, 0 for each cell."}
  output_counts: [1, 5]
  shape: batch_normalization
  changes:
    6:
      note: X need not have four axes. Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    7:
      note: Drops `is_test`; asking for more than Y means training.
      convert: {ignored: [is_test], down: marked_as_test}
      attributes: {is_test: null}
      kernel: batch_normalization_7
    9:
      note: Drops `spatial`; statistics are always by channel. Declares differentiability.
      convert: {up: normalized_by_element}
      inputs:
        X: {differentiable: true}
        scale: {differentiable: true}
        B: {differentiable: true}
        mean: {differentiable: true}
        var: {differentiable: true}
      outputs:
        Y: {differentiable: true}
        mean: {differentiable: false}
        var: {differentiable: false}
        saved_mean: {differentiable: false}
        saved_var: {differentiable: false}
      attributes: {spatial: null}
    14:
      note: >-
        Training is chosen by `training_mode`. The saved statistics are gone, and the running ones are renamed and typed
        apart.
      convert: {up: training_by_attribute, down: training_by_outputs}
      output_counts: [1, 3]
      inputs:
        input_mean: {type: U, differentiable: true, doc: "Mean of each channel so far, [C]."}
        input_var: {type: U, differentiable: true, doc: "Variance of each channel so far, [C]."}
        mean: null
        var: null
      outputs:
        running_mean:
          type: U
          optional: true
          differentiable: false
          doc: The mean with this batch blended in; training only.
        running_var:
          type: U
          optional: true
          differentiable: false
          doc: The variance with this batch blended in; training only.
        mean: null
        var: null
        saved_mean: null
        saved_var: null
      types: {T: floats_ir4, U: floats_ir4}
      attributes:
        training_mode: {type: int, default: 0, doc: 1 uses the batch's statistics and updates the running ones.}
      kernel: batch_normalization
    15:
      note: The scale and bias get an element type of their own.
      convert: same
      inputs:
        scale: {type: T1}
        B: {type: T1}
        input_mean: {type: T2}
        input_var: {type: T2}
      outputs:
        running_mean: {type: T2}
        running_var: {type: T2}
      types: {T1: floats_ir4, T2: floats_ir4, U: null}

InstanceNormalization:
  doc: Standardises each channel of each sample over its spatial axes, then scales and shifts it.
  since: 1
  inputs:
    input: {type: T, shape: "[N, C, *S]", doc: Feature maps.}
    scale: {type: T, shape: "[C]", doc: Gain of each channel.}
    B: {type: T, shape: "[C]", doc: Shift of each channel.}
  outputs:
    output: {type: T, shape: same_as(input), doc: The normalised values.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
    epsilon: {type: float, default: 1.0e-05, doc: Added to the variance to keep the divisor above zero.}
  kernel: instance_normalization
  changes:
    6:
      note: The input need not have four axes. Drops `consumed_inputs` and declares differentiability.
      convert: {ignored: [consumed_inputs]}
      inputs:
        input: {differentiable: true}
        scale: {differentiable: true}
        B: {differentiable: true}
      outputs:
        output: {differentiable: true}
      attributes: {consumed_inputs: null}
    22: {types: {T: floats_ir4}}

LayerNormalization:
  doc: Standardises over the trailing axes, then scales and shifts.
  since: 17
  inputs:
    X: {type: T, shape: "[*P, D @ axis, *Q]", doc: Values to normalise.}
    Scale: {type: T, shape: broadcasts_to(same_as(X)), doc: "Gain, broadcast to X."}
    B: {type: T, optional: true, shape: broadcasts_to(same_as(X)), doc: "Shift, broadcast to X."}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The normalised values.}
    Mean: {type: U, optional: true, shape: "[*P, 1, *ones(Q)]", dtype: stash_type, doc: The means that were subtracted.}
    InvStdDev:
      type: U
      optional: true
      shape: "[*P, 1, *ones(Q)]"
      dtype: stash_type
      doc: One over each standard deviation.
  types: {T: floats_ir4, U: [bfloat16, float]}
  attributes:
    axis: {type: int, default: -1, doc: First of the trailing axes.}
    epsilon: {type: float, default: 1.0e-05, doc: Added to the variance to keep the divisor above zero.}
    stash_type: {type: int, default: 1, doc: Code of the element type in which the statistics are computed.}
  open_attributes: true
  kernel: layer_normalization

GroupNormalization:
  doc: Standardises each group of channels of each sample, then scales and shifts it.
  since: 18
  inputs:
    X: {type: T, differentiable: true, shape: "[N, num_groups * G, *S]", doc: Feature maps.}
    scale: {type: T, differentiable: true, shape: "[num_groups]", doc: Gain of each group.}
    bias: {type: T, differentiable: true, shape: "[num_groups]", doc: Shift of each group.}
  outputs:
    Y: {type: T, differentiable: true, shape: same_as(X), doc: The normalised values.}
  types: {T: floats_ir4}
  attributes:
    epsilon: {type: float, default: 1.0e-05, doc: Added to the variance to keep the divisor above zero.}
    num_groups: {type: int, required: true, min: 1, doc: "Number of groups; it divides C."}
  deprecated: true
  changes:
    21:
      note: The scale and bias are by channel, not by group. Adds `stash_type`.
      convert: {up: scales_by_channel}
      inputs:
        scale: {shape: "[num_groups * G]", doc: Gain of each channel.}
        bias: {shape: "[num_groups * G]", doc: Shift of each channel.}
      attributes:
        stash_type: {type: int, default: 1, doc: Code of the element type in which the statistics are computed.}
      deprecated: null

RMSNormalization:
  doc: Divides by the root mean square over the trailing axes, then scales.
  since: 23
  inputs:
    X: {type: T, shape: "[*P, D @ axis, *Q]", doc: Values to normalise.}
    scale: {type: V, shape: broadcasts_to(same_as(X)), doc: "Gain, broadcast to X."}
  outputs:
    Y: {type: V, shape: same_as(X), doc: The normalised values.}
  types: {T: floats_ir4, V: floats_ir4}
  attributes:
    axis: {type: int, default: -1, doc: First of the trailing axes.}
    epsilon: {type: float, default: 1.0e-05, doc: Added to the mean square to keep the divisor above zero.}
    stash_type: {type: int, default: 1, doc: Code of the element type in which the statistics are computed.}

MeanVarianceNormalization:
  doc: Subtracts the mean over some axes and divides by the standard deviation.
  since: 9
  inputs:
    X: {type: T, doc: Values to normalise.}
  outputs:
    Y: {type: T, doc: "The normalised values, in the same shape."}
  types: {T: floats_ir3}
  attributes:
    axes: {type: ints, default: [0, 2, 3], doc: Axes over which the statistics are taken.}
  shape: along_axes(axes)
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: floats_ir4}
    29:
      note: Adds `epsilon`. The variance is taken of centred values, and in float32 for 16-bit inputs.
      convert: {down: variance_with_epsilon}
      attributes:
        epsilon: {type: float, default: 1.0e-09, doc: Added to the standard deviation before dividing.}

LpNormalization:
  doc: Scales the vectors along an axis to unit length.
  since: 1
  inputs:
    input: {type: T, differentiable: true, shape: "[*A, D @ axis, *B]", doc: Values to normalise.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: The normalised values.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, default: -1, doc: Axis that the vectors lie along.}
    p: {type: int, default: 2, doc: "Norm that measures the length, 1 or 2."}
  kernel: lp_normalization
  changes:
    22: {types: {T: floats_ir4}}

LRN:
  doc: Damps each value by the energy of nearby channels, as x / (bias + alpha / size * sum of squares) ^ beta.
  since: 1
  inputs:
    X: {type: T, shape: "[N, C, *S]", doc: Feature maps.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The normalised values.}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 0.0001, doc: Weight of the sum of squares.}
    beta: {type: float, default: 0.75, doc: Power of the divisor.}
    bias: {type: float, default: 1.0, doc: Constant part of the divisor.}
    size: {type: int, required: true, min: 1, doc: Number of channels in the neighbourhood.}
  kernel: lrn
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: floats_ir4}
