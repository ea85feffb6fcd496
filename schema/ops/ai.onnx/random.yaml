# Operators that draw random numbers.

RandomNormal:
  doc: TODO
  since: 1
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    dtype: {type: int, default: 1, doc: TODO}
    mean: {type: float, default: 0.0, doc: TODO}
    scale: {type: float, default: 1.0, doc: TODO}
    seed: {type: float, doc: TODO}
    shape: {type: ints, required: true, doc: TODO}
  determinism: random
  changes:
    22: {types: {T: floats_ir4}}

RandomNormalLike:
  doc: TODO
  since: 1
  inputs:
    input: {type: T1, doc: TODO}
  outputs:
    output: {type: T2, doc: TODO}
  types: {T1: tensors_ir3, T2: floats_ir3}
  attributes:
    dtype: {type: int, doc: TODO}
    mean: {type: float, default: 0.0, doc: TODO}
    scale: {type: float, default: 1.0, doc: TODO}
    seed: {type: float, doc: TODO}
  determinism: random
  changes:
    22: {types: {T1: tensors_ir4, T2: floats_ir4}}

RandomUniform:
  doc: TODO
  since: 1
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    dtype: {type: int, default: 1, doc: TODO}
    high: {type: float, default: 1.0, doc: TODO}
    low: {type: float, default: 0.0, doc: TODO}
    seed: {type: float, doc: TODO}
    shape: {type: ints, required: true, doc: TODO}
  determinism: random
  changes:
    22: {types: {T: floats_ir4}}

RandomUniformLike:
  doc: TODO
  since: 1
  inputs:
    input: {type: T1, doc: TODO}
  outputs:
    output: {type: T2, doc: TODO}
  types: {T1: tensors_ir3, T2: floats_ir3}
  attributes:
    dtype: {type: int, doc: TODO}
    high: {type: float, default: 1.0, doc: TODO}
    low: {type: float, default: 0.0, doc: TODO}
    seed: {type: float, doc: TODO}
  determinism: random
  changes:
    22: {types: {T1: tensors_ir4, T2: floats_ir4}}

Bernoulli:
  doc: TODO
  since: 15
  inputs:
    input: {type: T1, doc: TODO}
  outputs:
    output: {type: T2, doc: TODO}
  types: {T1: floats_ir3, T2: reals_ir4}
  attributes:
    dtype: {type: int, doc: TODO}
    seed: {type: float, doc: TODO}
  determinism: random
  changes:
    22: {types: {T1: floats_ir4}}

Multinomial:
  doc: TODO
  since: 7
  inputs:
    input: {type: T1, doc: TODO}
  outputs:
    output: {type: T2, doc: TODO}
  types: {T1: floats_ir3, T2: indices}
  attributes:
    dtype: {type: int, default: 6, doc: TODO}
    sample_size: {type: int, default: 1, doc: TODO}
    seed: {type: float, doc: TODO}
  determinism: random
  changes:
    22: {types: {T1: floats_ir4}}

Dropout:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
    mask: {type: T, optional: true, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
    is_test: {type: int, default: 0, doc: TODO}
    ratio: {type: float, default: 0.5, doc: TODO}
  determinism: random
  changes:
    6:
      note: TODO
      attributes: {consumed_inputs: null}
    7:
      note: TODO
      attributes: {is_test: null}
    10:
      note: TODO
      outputs:
        mask: {type: T1}
      types: {T1: bool}
    12:
      note: TODO
      inputs:
        ratio: {type: T1, optional: true, doc: TODO}
        training_mode: {type: T2, optional: true, doc: TODO}
      outputs:
        mask: {type: T2}
      types: {T1: floats_ir3, T2: bool}
      attributes:
        seed: {type: int, doc: TODO}
        ratio: null
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        ratio: {differentiable: false}
        training_mode: {differentiable: false}
      outputs:
        output: {differentiable: true}
        mask: {differentiable: false}
      types: {T: floats_ir4}
    22: {types: {T: floats_ir9, T1: floats_ir9}}
