# Linear models and support vector machines.

LinearClassifier:
  doc: TODO
  since: 1
  inputs:
    X: {type: T1, doc: TODO}
  outputs:
    Y: {type: T2, doc: TODO}
    Z: {type: float, doc: TODO}
  types: {T1: ml_numbers, T2: [int64, string]}
  attributes:
    classlabels_ints: {type: ints, doc: TODO}
    classlabels_strings: {type: strings, choices: any, doc: TODO}
    coefficients: {type: floats, required: true, doc: TODO}
    intercepts: {type: floats, doc: TODO}
    multi_class: {type: int, default: 0, doc: TODO}
    post_transform: {type: string, default: NONE, choices: any, doc: TODO}

LinearRegressor:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: float, doc: TODO}
  types: {T: ml_numbers}
  attributes:
    coefficients: {type: floats, doc: TODO}
    intercepts: {type: floats, doc: TODO}
    post_transform: {type: string, default: NONE, choices: any, doc: TODO}
    targets: {type: int, default: 1, doc: TODO}

SVMClassifier:
  doc: TODO
  since: 1
  inputs:
    X: {type: T1, doc: TODO}
  outputs:
    Y: {type: T2, doc: TODO}
    Z: {type: float, doc: TODO}
  types: {T1: ml_numbers, T2: [int64, string]}
  attributes:
    classlabels_ints: {type: ints, doc: TODO}
    classlabels_strings: {type: strings, choices: any, doc: TODO}
    coefficients: {type: floats, doc: TODO}
    kernel_params: {type: floats, doc: TODO}
    kernel_type: {type: string, default: LINEAR, choices: any, doc: TODO}
    post_transform: {type: string, default: NONE, choices: any, doc: TODO}
    prob_a: {type: floats, doc: TODO}
    prob_b: {type: floats, doc: TODO}
    rho: {type: floats, doc: TODO}
    support_vectors: {type: floats, doc: TODO}
    vectors_per_class: {type: ints, doc: TODO}

SVMRegressor:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: float, doc: TODO}
  types: {T: ml_numbers}
  attributes:
    coefficients: {type: floats, doc: TODO}
    kernel_params: {type: floats, doc: TODO}
    kernel_type: {type: string, default: LINEAR, choices: any, doc: TODO}
    n_supports: {type: int, default: 0, doc: TODO}
    one_class: {type: int, default: 0, doc: TODO}
    post_transform: {type: string, default: NONE, choices: any, doc: TODO}
    rho: {type: floats, doc: TODO}
    support_vectors: {type: floats, doc: TODO}
