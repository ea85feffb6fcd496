# Normalisation and residual connections.

SkipLayerNormalization:
  doc: Adds a residual and a bias, then applies layer normalisation over the last axis.
  since: 1
  inputs:
    input: {type: T, shape: "[*S, D]", doc: Tokens.}
    skip: {type: T, shape: broadcasts_to(same_as(input)), doc: The residual to add.}
    gamma: {type: T, shape: "[D]", doc: Gain of each feature.}
    beta: {type: T, optional: true, shape: "[D]", doc: Shift of each feature.}
    bias: {type: T, optional: true, shape: "[D]", doc: Added to each feature before normalising.}
  outputs:
    output: {type: T, shape: same_as(input), doc: The normalised sum.}
    mean: {type: U, optional: true, shape: "[*S, 1]", doc: "Mean of each token, for training."}
    inv_std_var:
      type: U
      optional: true
      shape: "[*S, 1]"
      doc: "One over each token's standard deviation, for training."
    input_skip_bias_sum: {type: T, optional: true, shape: same_as(input), doc: The sum before normalising.}
  types: {T: floats_ir4_to_32bit, U: float}
  attributes:
    epsilon: {type: float, default: 1.0e-12, doc: Added under the square root to keep the divisor above zero.}

SkipSimplifiedLayerNormalization:
  doc: Adds a residual and a bias, then applies RMS normalisation over the last axis.
  since: 1
  inputs:
    input: {type: T, shape: "[*S, D]", doc: Tokens.}
    skip: {type: T, shape: broadcasts_to(same_as(input)), doc: The residual to add.}
    gamma: {type: T, shape: "[D]", doc: Gain of each feature.}
    bias: {type: T, optional: true, shape: "[D]", doc: Added to each feature before normalising.}
  outputs:
    output: {type: T, shape: same_as(input), doc: The normalised sum.}
    mean: {type: U, optional: true, shape: "[*S, 1]", doc: "Mean of each token, for training."}
    inv_std_var:
      type: U
      optional: true
      shape: "[*S, 1]"
      doc: "One over each token's standard deviation, for training."
    input_skip_bias_sum: {type: T, optional: true, shape: same_as(input), doc: The sum before normalising.}
  types: {T: floats_ir4_to_32bit, U: float}
  attributes:
    epsilon: {type: float, default: 1.0e-12, doc: Added under the square root to keep the divisor above zero.}

GroupNorm:
  doc: Standardises each group of channels, scales and shifts by channel, and can apply SiLU.
  since: 1
  inputs:
    X: {type: T, doc: "Images, with the channels where channels_last says."}
    gamma: {type: M, doc: Gain of each channel.}
    beta: {type: M, doc: Shift of each channel.}
  outputs:
    Y: {type: T, doc: "The results, in the same shape."}
  types: {T: [float16, float], M: [float16, float]}
  attributes:
    activation: {type: int, required: true, doc: 1 applies SiLU to the result.}
    channels_last: {type: int, default: 1, doc: "1 if the channels are the last axis, 0 if the second."}
    epsilon: {type: float, default: 1.0e-05, doc: Added under the square root to keep the divisor above zero.}
    groups: {type: int, required: true, doc: Number of groups; it divides the channels.}
  shape: group_norm

SkipGroupNorm:
  doc: Adds a residual and a bias, then applies GroupNorm.
  since: 1
  inputs:
    X: {type: T, doc: "Images, with the channels where channels_last says."}
    gamma: {type: M, doc: Gain of each channel.}
    beta: {type: M, doc: Shift of each channel.}
    skip: {type: T, doc: The residual to add.}
    bias: {type: T, optional: true, doc: Added to each channel before normalising.}
  outputs:
    Y: {type: T, doc: "The results, in the same shape."}
    S: {type: T, optional: true, doc: The sum before normalising.}
  types: {T: [float16, float], M: [float16, float]}
  attributes:
    activation: {type: int, required: true, doc: 1 applies SiLU to the result.}
    channels_last: {type: int, default: 1, doc: "1 if the channels are the last axis, 0 if the second."}
    epsilon: {type: float, default: 1.0e-05, doc: Added under the square root to keep the divisor above zero.}
    groups: {type: int, required: true, doc: Number of groups; it divides the channels.}
  shape: group_norm

GatedRMSNorm:
  doc: Applies RMS normalisation to each run of features, and multiplies by an activated gate.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
    scale: {type: T, doc: Gain; its length is that of a run.}
    gate: {type: T, doc: "Gate values, in the shape of X."}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The results.}
  types: {T: floats_ir4_to_32bit}
  attributes:
    activation:
      type: string
      default: silu
      choices: [silu, swish, sigmoid]
      doc: Applied to the gate; silu and swish are the same.
    epsilon: {type: float, default: 1.0e-05, doc: Added under the square root to keep the divisor above zero.}

BranchwiseRMSNorm:
  doc: Applies RMS normalisation to each of several residual streams on its own.
  since: 1
  inputs:
    X: {type: T, doc: "Streams, [..., streams, hidden], or with those axes merged."}
    scale: {type: M, optional: true, doc: "Gain of each feature, shared or by stream."}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The results.}
  types: {T: floats_ir4_to_32bit, M: floats_ir4_to_32bit}
  attributes:
    epsilon: {type: float, default: 1.0e-05, doc: Added under the square root to keep the divisor above zero.}
    num_branches: {type: int, default: 0, doc: Number of streams when their axis is merged with the features.}

BiasAdd:
  doc: Adds a bias and a residual to a tensor.
  since: 1
  inputs:
    X: {type: T, shape: "[*S, D]", doc: Values of any shape.}
    bias: {type: T, shape: "[D]", doc: Added along the last axis.}
    skip: {type: T, doc: The residual to add.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The sum.}
  types: {T: [float16, float]}

GatedAdd:
  doc: Computes X + gate * Y, with one gate for each row.
  since: 1
  inputs:
    X: {type: T, doc: Term that is taken whole.}
    Y: {type: T, doc: Term that is gated.}
    gate: {type: T, doc: "The gates, [..., 1], or features to compute them from."}
    gate_weight: {type: T, optional: true, doc: "If given, the gates are sigmoid(gate @ gate_weight)."}
  outputs:
    output: {type: T, shape: same_as(X), doc: The sum.}
  types: {T: floats_ir4_to_32bit}

HyperConnectionPreMix:
  doc: Merges residual streams into a block's input by a weighted sum.
  since: 1
  inputs:
    streams:
      type: T
      shape: "[*R, num_branches * H] if num_branches else [*R, S, H]"
      doc: "The streams, on an axis of their own or side by side."
    pre_mix: {type: M, doc: "Weights, by stream or by feature."}
  outputs:
    output: {type: T, shape: "[*R, H]", doc: The merged features.}
  types: {T: floats_ir4_to_32bit, M: floats_ir4_to_32bit}
  attributes:
    num_branches: {type: int, default: 0, doc: Number of streams when their axis is merged with the features.}
    reduction_scale: {type: float, default: 1.0, doc: Factor on the sum over the streams.}

HyperConnectionPostMix:
  doc: Mixes residual streams with each other and adds a block's output to each.
  since: 1
  inputs:
    streams: {type: T, doc: "Streams, [..., streams, hidden], or with those axes merged."}
    block_output: {type: T, doc: "What the block gave, [..., hidden]."}
    post_mix: {type: M, doc: Weight of that in each stream.}
    stream_mix: {type: M, optional: true, doc: Matrix that mixes the streams; the identity if absent.}
  outputs:
    output: {type: T, shape: same_as(streams), doc: The new streams.}
  types: {T: floats_ir4_to_32bit, M: floats_ir4_to_32bit}
  attributes:
    num_branches: {type: int, default: 0, doc: Number of streams when their axis is merged with the features.}

HyperConnectionLowRankMix:
  doc: Computes the mixing weights of residual streams with a small low-rank network, and merges the streams by them.
  since: 1
  inputs:
    streams: {type: T, shape: "[*R, num_branches * H]", doc: Streams side by side.}
    norm_scale: {type: T, doc: RMS gain of each feature of each stream.}
    down_weight: {type: T, doc: Projection to the low rank.}
    up_weight: {type: T, doc: Projection back from it.}
    inject_weight: {type: T, doc: Projection to post_gate.}
    prev_block_output: {type: T, optional: true, doc: "Output of the block before, to add to the streams first."}
    prev_post_gate: {type: T, optional: true, doc: Weight of that in each stream.}
  outputs:
    pre_output: {type: T, shape: "[*R, H]", doc: "The next block's input."}
    post_gate: {type: T, shape: "[*R, num_branches]", doc: "Weight of that block's output in each stream."}
    streams_out: {type: T, optional: true, shape: same_as(streams), doc: The streams with the earlier output added.}
  types: {T: floats_ir4_to_32bit}
  attributes:
    epsilon: {type: float, default: 1.0e-05, doc: Added under the square root to keep the divisor above zero.}
    gate_div: {type: float, default: 1.0, doc: Divides the logits of post_gate.}
    gate_mul: {type: float, default: 1.0, doc: Multiplies their sigmoid.}
    num_branches: {type: int, required: true, min: 1, doc: Number of streams.}
    reduction_scale: {type: float, default: 1.0, doc: Factor on the sum over the streams.}
    silu_alpha: {type: float, default: 1.0, doc: Factor before the SiLU between the projections.}
