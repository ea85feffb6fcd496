# Normalisation layers.

BatchNormalization:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
    scale: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
    mean: {type: T, doc: TODO}
    var: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
    mean: {type: T, optional: true, doc: TODO}
    var: {type: T, optional: true, doc: TODO}
    saved_mean: {type: T, optional: true, doc: TODO}
    saved_var: {type: T, optional: true, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, required: true, doc: TODO}
    epsilon: {type: float, default: 1.0e-05, doc: TODO}
    is_test: {type: int, default: 0, doc: TODO}
    momentum: {type: float, default: 0.9, doc: TODO}
    spatial: {type: int, default: 1, doc: TODO}
  changes:
    6:
      note: TODO
      attributes: {consumed_inputs: null}
    7:
      note: TODO
      attributes: {is_test: null}
    9:
      note: TODO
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
      note: TODO
      inputs:
        input_mean: {type: U, differentiable: true, doc: TODO}
        input_var: {type: U, differentiable: true, doc: TODO}
        mean: null
        var: null
      outputs:
        running_mean: {type: U, optional: true, differentiable: false, doc: TODO}
        running_var: {type: U, optional: true, differentiable: false, doc: TODO}
        mean: null
        var: null
        saved_mean: null
        saved_var: null
      types: {T: floats_ir4, U: floats_ir4}
      attributes:
        training_mode: {type: int, default: 0, doc: TODO}
    15:
      note: TODO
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
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
    scale: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
    epsilon: {type: float, default: 1.0e-05, doc: TODO}
  changes:
    6:
      note: TODO
      inputs:
        input: {differentiable: true}
        scale: {differentiable: true}
        B: {differentiable: true}
      outputs:
        output: {differentiable: true}
      attributes: {consumed_inputs: null}
    22: {types: {T: floats_ir4}}

LayerNormalization:
  doc: TODO
  since: 17
  inputs:
    X: {type: T, doc: TODO}
    Scale: {type: T, doc: TODO}
    B: {type: T, optional: true, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
    Mean: {type: U, optional: true, doc: TODO}
    InvStdDev: {type: U, optional: true, doc: TODO}
  types: {T: floats_ir4, U: [bfloat16, float]}
  attributes:
    axis: {type: int, default: -1, doc: TODO}
    epsilon: {type: float, default: 1.0e-05, doc: TODO}
    stash_type: {type: int, default: 1, doc: TODO}

GroupNormalization:
  doc: TODO
  since: 18
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
    scale: {type: T, differentiable: true, doc: TODO}
    bias: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir4}
  attributes:
    epsilon: {type: float, default: 1.0e-05, doc: TODO}
    num_groups: {type: int, required: true, doc: TODO}
  deprecated: true
  changes:
    21:
      note: TODO
      attributes:
        stash_type: {type: int, default: 1, doc: TODO}
      deprecated: null

RMSNormalization:
  doc: TODO
  since: 23
  inputs:
    X: {type: T, doc: TODO}
    scale: {type: V, doc: TODO}
  outputs:
    Y: {type: V, doc: TODO}
  types: {T: floats_ir4, V: floats_ir4}
  attributes:
    axis: {type: int, default: -1, doc: TODO}
    epsilon: {type: float, default: 1.0e-05, doc: TODO}
    stash_type: {type: int, default: 1, doc: TODO}

MeanVarianceNormalization:
  doc: TODO
  since: 9
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    axes: {type: ints, default: [0, 2, 3], doc: TODO}
  changes:
    13:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: floats_ir4}
    29:
      note: TODO
      attributes:
        epsilon: {type: float, default: 1.0e-09, doc: TODO}

LpNormalization:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, default: -1, doc: TODO}
    p: {type: int, default: 2, doc: TODO}
  changes:
    22: {types: {T: floats_ir4}}

LRN:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 0.0001, doc: TODO}
    beta: {type: float, default: 0.75, doc: TODO}
    bias: {type: float, default: 1.0, doc: TODO}
    size: {type: int, required: true, doc: TODO}
  changes:
    13:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: floats_ir4}
