# Activation functions.

Relu:
  doc: Replaces each negative element by zero.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: X.clip(0, highest(X.dtype))
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: floats_ir4}
    14: {types: {T: signed_numbers_ir4}, convert: {widen_integers: true}}

LeakyRelu:
  doc: Multiplies each negative element by alpha and keeps the others.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 0.01, doc: Slope below zero.}
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: np.maximum(X, alpha * X) if 0 < alpha <= 1 else np.where(X < 0, alpha * X, X)
  changes:
    6:
      note: Drops `consumed_inputs` and declares differentiability.
      convert: {ignored: [consumed_inputs]}
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      attributes: {consumed_inputs: null}
    16: {types: {T: floats_ir4}}

PRelu:
  doc: Multiplies each negative element by a learned slope and keeps the others.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
    slope: {type: T, doc: Slopes below zero.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    7:
      note: The slope broadcasts to the shape of X as in numpy.
      convert: {up: slopes_by_channel, down: one_slope}
      inputs:
        slope: {shape: broadcasts_to(same_as(X))}
      expression: np.where(X < 0, slope * X, X)
    9:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
        slope: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: wide_numbers_ir3}
    16: {types: {T: wide_numbers_ir4}}

ThresholdedRelu:
  doc: Keeps the elements above alpha and zeroes the rest.
  since: 10
  inputs:
    X: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    Y: {type: T, differentiable: true, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 1.0, doc: The threshold.}
  expression: np.where(X > alpha, X, 0)
  changes:
    22: {types: {T: floats_ir4}}

Elu:
  doc: Replaces each negative x by alpha * (exp(x) - 1) and keeps the others.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 1.0, doc: Very negative values tend to -alpha.}
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: np.where(X < 0, alpha * np.expm1(X), X)
  changes:
    6:
      note: Drops `consumed_inputs` and declares differentiability.
      convert: {ignored: [consumed_inputs]}
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      attributes: {consumed_inputs: null}
    22: {types: {T: floats_ir4}}

Celu:
  doc: Replaces each negative x by alpha * (exp(x / alpha) - 1) and keeps the others.
  since: 12
  inputs:
    X: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    Y: {type: T, differentiable: true, shape: same_as(X), doc: The activations.}
  types: {T: float}
  attributes:
    alpha: {type: float, default: 1.0, doc: Very negative values tend to -alpha.}
  expression: np.maximum(X, 0) + np.minimum(alpha * np.expm1(X / alpha), 0)
  changes:
    28: {types: {T: floats_ir4}}

Selu:
  doc: Computes gamma * x above zero, and gamma * alpha * (exp(x) - 1) elsewhere.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 1.6732, doc: Weight of the exponential part.}
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
    gamma: {type: float, default: 1.0507, doc: Factor on the whole result.}
  expression: gamma * np.where(X > 0, X, alpha * np.expm1(X))
  changes:
    6:
      note: The defaults have full float32 precision. Drops `consumed_inputs` and declares differentiability.
      convert: {ignored: [consumed_inputs]}
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      attributes:
        alpha: {default: 1.6732632}
        gamma: {default: 1.050701}
        consumed_inputs: null
    22: {types: {T: floats_ir4}}

Gelu:
  doc: Multiplies each element by the standard normal distribution function at that element.
  since: 20
  inputs:
    X: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    Y: {type: T, differentiable: true, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir4}
  attributes:
    approximate: {type: string, default: none, choices: [none, tanh], doc: With tanh a cheaper curve stands in for erf.}
  kernel: gelu

GeGLU:
  doc: Computes Gelu(A) * B for two tensors of one shape.
  since: 29
  inputs:
    A: {type: T, differentiable: true, shape: "[*S]", doc: "The gate, which goes through the activation."}
    B: {type: T, differentiable: true, shape: "[*S]", doc: The values that are gated.}
  outputs:
    Y: {type: T, differentiable: true, shape: "[*S]", doc: The gated values.}
  types: {T: floats_ir4}
  attributes:
    approximate: {type: string, default: none, choices: [none, tanh], doc: With tanh a cheaper curve stands in for erf.}

Swish:
  doc: Computes x * sigmoid(alpha * x) for each element.
  since: 24
  inputs:
    X: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    Y: {type: T, differentiable: true, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir4}
  attributes:
    alpha: {type: float, default: 1.0, doc: Steepness of the sigmoid.}
  expression: X / (1 + np.exp(-alpha * X))

SwiGLU:
  doc: Computes Swish(A) * B for two tensors of one shape.
  since: 28
  inputs:
    A: {type: T, differentiable: true, shape: "[*S]", doc: "The gate, which goes through the activation."}
    B: {type: T, differentiable: true, shape: "[*S]", doc: The values that are gated.}
  outputs:
    Y: {type: T, differentiable: true, shape: "[*S]", doc: The gated values.}
  types: {T: floats_ir4}
  attributes:
    alpha: {type: float, default: 1.0, doc: Steepness of the sigmoid.}

HardSwish:
  doc: Computes x * clip(x / 6 + 0.5, 0, 1) for each element.
  since: 14
  inputs:
    X: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    Y: {type: T, differentiable: true, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  expression: X * (X / 6 + 0.5).clip(0, 1)
  changes:
    22: {types: {T: floats_ir4}}

Mish:
  doc: Computes x * tanh(log(1 + exp(x))) for each element.
  since: 18
  inputs:
    X: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    Y: {type: T, differentiable: true, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  expression: X * np.tanh(np.log1p(np.exp(X)))
  changes:
    22: {types: {T: floats_ir4}}

Sigmoid:
  doc: Computes 1 / (1 + exp(-x)) for each element.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: 1 / (1 + np.exp(-X))
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: floats_ir4}

HardSigmoid:
  doc: Computes clip(alpha * x + beta, 0, 1) for each element.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 0.2, doc: Slope of the ramp.}
    beta: {type: float, default: 0.5, doc: Height of the ramp at zero.}
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: (alpha * X + beta).clip(0, 1)
  changes:
    6:
      note: Drops `consumed_inputs` and declares differentiability.
      convert: {ignored: [consumed_inputs]}
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      attributes: {consumed_inputs: null}
    22: {types: {T: floats_ir4}}

Softplus:
  doc: Computes log(1 + exp(x)) for each element, a smooth Relu.
  since: 1
  inputs:
    X: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    Y: {type: T, differentiable: true, shape: same_as(X), doc: The activations.}
  types: {T: floats_ir3}
  expression: X.clip(0, np.inf) + np.log1p(np.exp(-np.abs(X)))
  changes:
    22: {types: {T: floats_ir4}}

Softsign:
  doc: Computes x / (1 + abs(x)) for each element.
  since: 1
  inputs:
    input: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: The activations.}
  types: {T: floats_ir3}
  expression: input / (1 + np.abs(input))
  changes:
    22: {types: {T: floats_ir4}}

Shrink:
  doc: Zeroes the elements within lambd of zero, and moves the others toward zero by bias.
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: The activations.}
  types: {T: numbers_ir3}
  attributes:
    bias: {type: float, default: 0.0, doc: How far the surviving elements move.}
    lambd: {type: float, default: 0.5, doc: Half the width of the band that is zeroed.}
  expression: np.where(input < -lambd, input + bias, np.where(input > lambd, input - bias, 0))

Softmax:
  doc: Turns scores into probabilities, by scaling their exponentials to sum to one.
  since: 1
  inputs:
    input: {type: T, shape: "[*A, D @ axis, *B]", doc: Scores.}
  outputs:
    output: {type: T, shape: same_as(input), doc: Probabilities.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, default: 1, doc: This axis and all later ones are taken together as one set of scores.}
  kernel: softmax_1
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axis]}}
    13:
      note: Works along the one axis, the last by default, instead of on all axes from it on.
      convert: {up: flattened, down: transposed}
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}
      attributes:
        axis: {default: -1, doc: Axis along which the scores compete.}
      kernel: softmax

LogSoftmax:
  doc: Turns scores into log-probabilities, by subtracting the logarithm of the sum of their exponentials.
  since: 1
  inputs:
    input: {type: T, shape: "[*A, D @ axis, *B]", doc: Scores.}
  outputs:
    output: {type: T, shape: same_as(input), doc: Log-probabilities.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, default: 1, doc: This axis and all later ones are taken together as one set of scores.}
  kernel: log_softmax_1
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axis]}}
    13:
      note: Works along the one axis, the last by default, instead of on all axes from it on.
      convert: {up: flattened, down: transposed}
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}
      attributes:
        axis: {default: -1, doc: Axis along which the scores compete.}
      kernel: log_softmax

Hardmax:
  doc: Marks the first of the highest scores with 1 and all others with 0.
  since: 1
  inputs:
    input: {type: T, shape: "[*A, D @ axis, *B]", doc: Scores.}
  outputs:
    output: {type: T, shape: same_as(input), doc: Zeros and ones.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, default: 1, doc: This axis and all later ones are taken together as one set of scores.}
  kernel: hardmax_1
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axis]}}
    13:
      note: Works along the one axis, the last by default, instead of on all axes from it on.
      convert: {up: flattened, down: transposed}
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}
      attributes:
        axis: {default: -1, doc: Axis along which the scores compete.}
      kernel: hardmax
