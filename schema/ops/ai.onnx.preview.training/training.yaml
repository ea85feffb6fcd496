# Gradients and optimisers.

Gradient:
  doc: Differentiates one value of the graph with respect to others, at a given point.
  since: 1
  inputs:
    Inputs: {type: T1, variadic: true, mixed: true, doc: "The point, one tensor for each name in xs and then in zs."}
  outputs:
    Outputs: {type: T2, variadic: true, mixed: true, doc: One gradient for each name in xs.}
  types: {T1: tensors_ir3, T2: floats_ir3}
  attributes:
    xs: {type: strings, required: true, choices: any, doc: Names of the values to differentiate with respect to.}
    y: {type: string, required: true, choices: any, doc: Name of the value to differentiate.}
    zs: {type: strings, choices: any, doc: Names of the other values that y depends on.}
  shape: gradient

Momentum:
  doc: Takes one step of gradient descent with momentum.
  since: 1
  inputs:
    R: {type: T1, doc: Scalar learning rate.}
    T: {type: T2, doc: Scalar number of steps taken so far.}
    inputs: {type: T3, variadic: true, mixed: true, doc: "All parameters, then their gradients, then their momenta."}
  outputs:
    outputs: {type: T3, variadic: true, mixed: true, doc: "The new parameters, then the new momenta."}
  types: {T1: [float, double], T2: int64, T3: [float, double]}
  attributes:
    alpha: {type: float, required: true, doc: Share of the old momentum that is kept.}
    beta: {type: float, required: true, doc: Weight of the gradient in the new momentum.}
    mode:
      type: string
      required: true
      choices: [standard, nesterov]
      doc: With nesterov the step looks ahead along the momentum.
    norm_coefficient: {type: float, required: true, doc: Strength of the L2 penalty that is added to the gradient.}
  shape: optimizer(1)
  kernel: momentum

Adagrad:
  doc: Takes one step of Adagrad, which slows each parameter by the gradients that it has seen.
  since: 1
  inputs:
    R: {type: T1, doc: Scalar learning rate.}
    T: {type: T2, doc: Scalar number of steps taken so far.}
    inputs:
      type: T3
      variadic: true
      mixed: true
      doc: All parameters, then their gradients, then their sums of squared gradients.
  outputs:
    outputs: {type: T3, variadic: true, mixed: true, doc: "The new parameters, then the new sums."}
  types: {T1: [float, double], T2: int64, T3: [float, double]}
  attributes:
    decay_factor: {type: float, default: 0.0, doc: The rate is divided by 1 + T times this.}
    epsilon: {type: float, default: 1.0e-06, doc: Keeps the divisor of the step above zero.}
    norm_coefficient: {type: float, default: 0.0, doc: Strength of the L2 penalty that is added to the gradient.}
  shape: optimizer(1)
  kernel: adagrad

Adam:
  doc: Takes one step of Adam, which follows running means of the gradient and of its square.
  since: 1
  inputs:
    R: {type: T1, doc: Scalar learning rate.}
    T: {type: T2, doc: Scalar number of steps taken so far.}
    inputs:
      type: T3
      variadic: true
      mixed: true
      doc: All parameters, then their gradients, then the means of those, then the means of their squares.
  outputs:
    outputs: {type: T3, variadic: true, mixed: true, doc: "The new parameters, then the two sets of new means."}
  types: {T1: [float, double], T2: int64, T3: [float, double]}
  attributes:
    alpha: {type: float, default: 0.9, doc: Share of the mean gradient that is kept.}
    beta: {type: float, default: 0.999, doc: Share of the mean square that is kept.}
    epsilon: {type: float, default: 1.0e-06, doc: Keeps the divisor of the step above zero.}
    norm_coefficient: {type: float, default: 0.0, doc: Strength of the L2 penalty that is added to the gradient.}
    norm_coefficient_post: {type: float, default: 0.0, doc: Share by which the parameters shrink after the step.}
  shape: optimizer(2)
  kernel: adam
