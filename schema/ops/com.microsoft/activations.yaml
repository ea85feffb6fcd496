# Activations and dropout, most of them fused with a bias.

Gelu:
  doc: Multiplies each element by the standard normal distribution function at that element.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, doc: "The results, in the same shape."}
  types: {T: floats_ir4}
  shape: same_as(X)

BiasGelu:
  doc: Computes Gelu(A + B).
  since: 1
  inputs:
    A: {type: T, doc: Values of any shape.}
    B: {type: T, doc: Added along the last axis.}
  outputs:
    C: {type: T, doc: The activations.}
  types: {T: floats_ir4}
  shape: bias_gelu(B)

FastGelu:
  doc: Adds a bias, then applies the tanh approximation of Gelu.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
    bias: {type: T, optional: true, doc: Added along the last axis.}
  outputs:
    Y: {type: T, doc: "The results, in the same shape."}
  types: {T: floats_ir4}
  shape: bias_gelu(bias)

QuickGelu:
  doc: Approximates Gelu by x * sigmoid(alpha * x).
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, doc: "The results, in the same shape."}
  types: {T: floats_ir4}
  attributes:
    alpha: {type: float, default: 1.702, doc: Steepness of the sigmoid.}
  shape: same_as(X)

BiasSplitGelu:
  doc: Adds a bias, then multiplies the first half of the features by the Gelu of the second.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
    bias: {type: T, doc: Added along the last axis.}
  outputs:
    Y: {type: T, doc: "The gated values, with half as many features."}
  types: {T: [float16, float]}
  shape: bias_split_gelu

ScaledSiLU:
  doc: Multiplies by a factor, then applies SiLU, rounding after each step.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
    scale: {type: M, optional: true, doc: Scalar factor; alpha if absent.}
  outputs:
    Y: {type: T, doc: "The results, in the same shape."}
  types: {T: floats_ir4_to_32bit, M: floats_ir4_to_32bit}
  attributes:
    alpha: {type: float, default: 1.0, doc: The factor when there is no scale.}
  shape: same_as(X)

SwiGLU:
  doc: Computes gate * sigmoid(alpha * gate) * (up + beta), after clamping both.
  since: 1
  inputs:
    gate: {type: T, doc: "The gate, or both halves side by side."}
    up: {type: T, optional: true, doc: The values that are gated.}
  outputs:
    output: {type: T, doc: The gated values.}
  types: {T: floats_ir4_to_32bit}
  attributes:
    activation_alpha: {type: float, default: 1.0, doc: Steepness of the gate's sigmoid.}
    activation_beta: {type: float, default: 0.0, doc: Added to the values that are gated.}
    limit: {type: float, default: 0.0, doc: Bound at which both halves are clamped; none unless positive.}
    round_activation: {type: int, default: 0, doc: 1 rounds the activated gate to the element type before multiplying.}
  shape: bias_split_gelu

BiasSoftmax:
  doc: Computes Softmax(data + bias).
  since: 1
  inputs:
    data: {type: T, doc: Scores.}
    bias: {type: T, doc: "Added to the scores, often a mask."}
  outputs:
    output: {type: T, doc: Probabilities.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, default: 1, doc: This axis and all later ones are taken together as one set of scores.}
    is_inner_broadcast:
      type: int
      required: true
      doc: 1 repeats the bias over the inner batch axes, 0 over the outer ones.
  shape: same_as(data)

BiasDropout:
  doc: Computes Dropout(data + bias) + residual.
  since: 1
  inputs:
    data: {type: T, doc: Values to thin out.}
    bias: {type: T, doc: Added before dropping.}
    residual: {type: T, optional: true, doc: Added after dropping.}
    ratio: {type: T1, optional: true, doc: Scalar chance that an element is zeroed; 0.5 if absent.}
    training_mode: {type: T2, optional: true, doc: Scalar that turns the dropping on; false if absent.}
  outputs:
    output: {type: T, doc: The values after dropping.}
    mask: {type: T2, optional: true, doc: Which elements were kept.}
  types: {T: floats_ir4, T1: floats_ir4, T2: bool}
  attributes:
    seed: {type: int, doc: Starts the random generator; left to the runtime if absent.}
  open_attributes: true
  shape: same_as(data)
  determinism: random

BitmaskDropout:
  doc: Dropout whose mask takes one bit for each element.
  since: 1
  inputs:
    data: {type: T, doc: Values to thin out.}
    ratio: {type: T1, optional: true, doc: Scalar chance that an element is zeroed; 0.5 if absent.}
    training_mode: {type: T2, optional: true, doc: Scalar that turns the dropping on; false if absent.}
  outputs:
    output: {type: T, doc: The values after dropping.}
    mask: {type: T3, optional: true, doc: "Which elements were kept, 32 to a word."}
  types: {T: floats_ir4, T1: floats_ir4, T2: bool, T3: uint32}
  attributes:
    seed: {type: int, doc: Starts the random generator; left to the runtime if absent.}
  open_attributes: true
  determinism: random

BitmaskBiasDropout:
  doc: BiasDropout whose mask takes one bit for each element.
  since: 1
  inputs:
    data: {type: T, doc: Values to thin out.}
    bias: {type: T, doc: Added before dropping.}
    residual: {type: T, optional: true, doc: Added after dropping.}
    ratio: {type: T1, optional: true, doc: Scalar chance that an element is zeroed; 0.5 if absent.}
    training_mode: {type: T2, optional: true, doc: Scalar that turns the dropping on; false if absent.}
  outputs:
    output: {type: T, doc: The values after dropping.}
    mask: {type: T3, optional: true, doc: "Which elements were kept, 32 to a word."}
  types: {T: floats_ir4, T1: floats_ir4, T2: bool, T3: uint32}
  attributes:
    seed: {type: int, doc: Starts the random generator; left to the runtime if absent.}
  open_attributes: true
  determinism: random
