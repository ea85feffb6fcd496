# Gradients and optimisers.

Gradient:
  doc: TODO
  since: 1
  inputs:
    Inputs: {type: T1, variadic: true, mixed: true, doc: TODO}
  outputs:
    Outputs: {type: T2, variadic: true, mixed: true, doc: TODO}
  types: {T1: tensors_ir3, T2: floats_ir3}
  attributes:
    xs: {type: strings, required: true, choices: any, doc: TODO}
    y: {type: string, required: true, choices: any, doc: TODO}
    zs: {type: strings, choices: any, doc: TODO}

Momentum:
  doc: TODO
  since: 1
  inputs:
    R: {type: T1, doc: TODO}
    T: {type: T2, doc: TODO}
    inputs: {type: T3, variadic: true, mixed: true, doc: TODO}
  outputs:
    outputs: {type: T3, variadic: true, mixed: true, doc: TODO}
  types: {T1: [float, double], T2: int64, T3: [float, double]}
  attributes:
    alpha: {type: float, required: true, doc: TODO}
    beta: {type: float, required: true, doc: TODO}
    mode: {type: string, required: true, choices: any, doc: TODO}
    norm_coefficient: {type: float, required: true, doc: TODO}

Adagrad:
  doc: TODO
  since: 1
  inputs:
    R: {type: T1, doc: TODO}
    T: {type: T2, doc: TODO}
    inputs: {type: T3, variadic: true, mixed: true, doc: TODO}
  outputs:
    outputs: {type: T3, variadic: true, mixed: true, doc: TODO}
  types: {T1: [float, double], T2: int64, T3: [float, double]}
  attributes:
    decay_factor: {type: float, default: 0.0, doc: TODO}
    epsilon: {type: float, default: 1.0e-06, doc: TODO}
    norm_coefficient: {type: float, default: 0.0, doc: TODO}

Adam:
  doc: TODO
  since: 1
  inputs:
    R: {type: T1, doc: TODO}
    T: {type: T2, doc: TODO}
    inputs: {type: T3, variadic: true, mixed: true, doc: TODO}
  outputs:
    outputs: {type: T3, variadic: true, mixed: true, doc: TODO}
  types: {T1: [float, double], T2: int64, T3: [float, double]}
  attributes:
    alpha: {type: float, default: 0.9, doc: TODO}
    beta: {type: float, default: 0.999, doc: TODO}
    epsilon: {type: float, default: 1.0e-06, doc: TODO}
    norm_coefficient: {type: float, default: 0.0, doc: TODO}
    norm_coefficient_post: {type: float, default: 0.0, doc: TODO}
