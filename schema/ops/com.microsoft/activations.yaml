# Activations and dropout, most of them fused with a bias.

Gelu:
  doc: Multiplies each element by the standard normal distribution function at that element.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The results.}
  types: {T: floats_ir4}

BiasGelu:
  doc: Computes Gelu(A + B).
  since: 1
  inputs:
    A: {type: T, shape: "[*S, D]", doc: Values of any shape.}
    B: {type: T, shape: "[D]", doc: Added along the last axis.}
  outputs:
    C: {type: T, shape: same_as(A), doc: The activations.}
  types: {T: floats_ir4}

FastGelu:
  doc: Adds a bias, then applies the tanh approximation of Gelu.
  since: 1
  inputs:
    X: {type: T, shape: "[*S, D]", doc: Values of any shape.}
    bias: {type: T, optional: true, shape: "[D]", doc: Added along the last axis.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The results.}
  types: {T: floats_ir4}

QuickGelu:
  doc: Approximates Gelu by x * sigmoid(alpha * x).
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The results.}
  types: {T: floats_ir4}
  attributes:
    alpha: {type: float, default: 1.702, doc: Steepness of the sigmoid.}

BiasSplitGelu:
  doc: Adds a bias, then multiplies the first half of the features by the Gelu of the second.
  since: 1
  inputs:
    X: {type: T, shape: "[*S, D]", doc: Values of any shape.}
    bias: {type: T, shape: "[D]", doc: Added along the last axis.}
  outputs:
    Y: {type: T, shape: "[*S, D / 2]", doc: "The gated values, with half as many features."}
  types: {T: [float16, float]}

ScaledSiLU:
  doc: Multiplies by a factor, then applies SiLU, rounding after each step.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
    scale: {type: M, optional: true, doc: Scalar factor; alpha if absent.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The results.}
  types: {T: floats_ir4_to_32bit, M: floats_ir4_to_32bit}
  attributes:
    alpha: {type: float, default: 1.0, doc: The factor when there is no scale.}

SwiGLU:
  doc: Computes gate * sigmoid(alpha * gate) * (up + beta), after clamping both.
  since: 1
  inputs:
    gate: {type: T, shape: "[*S, D]", doc: "The gate, or both halves side by side."}
    up: {type: T, optional: true, shape: "[*S, D]", doc: The values that are gated.}
  outputs:
    output: {type: T, shape: "same_as(gate) if has(up) else [*S, D / 2]", doc: The gated values.}
  types: {T: floats_ir4_to_32bit}
  attributes:
    activation_alpha: {type: float, default: 1.0, doc: Steepness of the gate's sigmoid.}
    activation_beta: {type: float, default: 0.0, doc: Added to the values that are gated.}
    limit: {type: float, default: 0.0, doc: Bound at which both halves are clamped; none unless positive.}
    round_activation: {type: int, default: 0, doc: 1 rounds the activated gate to the element type before multiplying.}

BiasSoftmax:
  doc: Computes Softmax(data + bias).
  since: 1
  inputs:
    data: {type: T, doc: Scores.}
    bias: {type: T, doc: "Added to the scores, often a mask."}
  outputs:
    output: {type: T, shape: same_as(data), doc: Probabilities.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, default: 1, doc: This axis and all later ones are taken together as one set of scores.}
    is_inner_broadcast:
      type: int
      required: true
      doc: 1 repeats the bias over the inner batch axes, 0 over the outer ones.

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
    output: {type: T, shape: same_as(data), doc: The values after dropping.}
    mask: {type: T2, optional: true, shape: same_as(data), doc: Which elements were kept.}
  types: {T: floats_ir4, T1: floats_ir4, T2: bool}
  attributes:
    seed: {type: int, doc: Starts the random generator; left to the runtime if absent.}
  open_attributes: true
  determinism: random

BitmaskDropout:
  doc: Dropout whose mask takes one bit for each element.
  since: 1
  inputs:
    data: {type: T, shape: "[*S]", doc: Values to thin out.}
    ratio: {type: T1, optional: true, shape: single, doc: "Chance that an element is zeroed; 0.5 if absent."}
    training_mode: {type: T2, optional: true, shape: single, doc: "That turns the dropping on; false if absent."}
  outputs:
    output: {type: T, shape: "[*S]", doc: The values after dropping.}
    mask: {type: T3, optional: true, shape: "[(prod(S) + 31) // 32]", doc: "Which elements were kept, 32 to a word."}
  types: {T: floats_ir4, T1: floats_ir4, T2: bool, T3: uint32}
  attributes:
    seed: {type: int, doc: Starts the random generator; left to the runtime if absent.}
  open_attributes: true
  determinism: random

BitmaskBiasDropout:
  doc: BiasDropout whose mask takes one bit for each element.
  since: 1
  inputs:
    data: {type: T, shape: "[*S]", doc: Values to thin out.}
    bias: {type: T, doc: Added before dropping.}
    residual: {type: T, optional: true, doc: Added after dropping.}
    ratio: {type: T1, optional: true, shape: single, doc: "Chance that an element is zeroed; 0.5 if absent."}
    training_mode: {type: T2, optional: true, shape: single, doc: "That turns the dropping on; false if absent."}
  outputs:
    output: {type: T, shape: "[*S]", doc: The values after dropping.}
    mask: {type: T3, optional: true, shape: "[(prod(S) + 31) // 32]", doc: "Which elements were kept, 32 to a word."}
  types: {T: floats_ir4, T1: floats_ir4, T2: bool, T3: uint32}
  attributes:
    seed: {type: int, doc: Starts the random generator; left to the runtime if absent.}
  open_attributes: true
  determinism: random
