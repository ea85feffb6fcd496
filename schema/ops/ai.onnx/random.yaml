# Operators that draw random numbers.

RandomNormal:
  doc: Draws a tensor of a given shape from a normal distribution.
  since: 1
  outputs:
    output: {type: T, shape: "[*shape]", dtype: dtype, doc: The draws.}
  types: {T: floats_ir3}
  attributes:
    dtype: {type: int, default: 1, doc: Code of the result's element type.}
    mean: {type: float, default: 0.0, doc: Centre of the distribution.}
    scale: {type: float, default: 1.0, doc: Its standard deviation.}
    seed: {type: float, doc: Starts the random generator; left to the runtime if absent.}
    shape: {type: ints, required: true, doc: Shape of the result.}
  kernel: random_normal
  determinism: random
  changes:
    22: {types: {T: floats_ir4}}

RandomNormalLike:
  doc: Draws from a normal distribution, in the shape of another tensor.
  since: 1
  inputs:
    input: {type: T1, doc: Tensor whose shape is used.}
  outputs:
    output: {type: T2, shape: same_as(input), dtype: dtype if has(dtype) else input, doc: The draws.}
  types: {T1: tensors_ir3, T2: floats_ir3}
  attributes:
    dtype: {type: int, doc: Code of the result's element type; the input's if absent.}
    mean: {type: float, default: 0.0, doc: Centre of the distribution.}
    scale: {type: float, default: 1.0, doc: Its standard deviation.}
    seed: {type: float, doc: Starts the random generator; left to the runtime if absent.}
  kernel: random_normal_like
  determinism: random
  changes:
    22: {types: {T1: tensors_ir4, T2: floats_ir4}}

RandomUniform:
  doc: Draws a tensor of a given shape evenly from an interval.
  since: 1
  outputs:
    output: {type: T, shape: "[*shape]", dtype: dtype, doc: The draws.}
  types: {T: floats_ir3}
  attributes:
    dtype: {type: int, default: 1, doc: Code of the result's element type.}
    high: {type: float, default: 1.0, doc: End of the interval.}
    low: {type: float, default: 0.0, doc: Start of the interval.}
    seed: {type: float, doc: Starts the random generator; left to the runtime if absent.}
    shape: {type: ints, required: true, doc: Shape of the result.}
  kernel: random_uniform
  determinism: random
  changes:
    22: {types: {T: floats_ir4}}

RandomUniformLike:
  doc: Draws evenly from an interval, in the shape of another tensor.
  since: 1
  inputs:
    input: {type: T1, doc: Tensor whose shape is used.}
  outputs:
    output: {type: T2, shape: same_as(input), dtype: dtype if has(dtype) else input, doc: The draws.}
  types: {T1: tensors_ir3, T2: floats_ir3}
  attributes:
    dtype: {type: int, doc: Code of the result's element type; the input's if absent.}
    high: {type: float, default: 1.0, doc: End of the interval.}
    low: {type: float, default: 0.0, doc: Start of the interval.}
    seed: {type: float, doc: Starts the random generator; left to the runtime if absent.}
  kernel: random_uniform_like
  determinism: random
  changes:
    22: {types: {T1: tensors_ir4, T2: floats_ir4}}

Bernoulli:
  doc: Tosses a biased coin for each element.
  since: 15
  inputs:
    input: {type: T1, doc: Chance of a 1 at each position.}
  outputs:
    output: {type: T2, shape: same_as(input), dtype: dtype if has(dtype) else input, doc: Zeros and ones.}
  types: {T1: floats_ir3, T2: reals_ir4}
  attributes:
    dtype: {type: int, doc: Code of the result's element type; the input's if absent.}
    seed: {type: float, doc: Starts the random generator; left to the runtime if absent.}
  determinism: random
  changes:
    22: {types: {T1: floats_ir4}}

Multinomial:
  doc: Draws class numbers for each row of scores, with replacement.
  since: 7
  inputs:
    input: {type: T1, shape: "[N, C]", doc: Log-probabilities up to a constant.}
  outputs:
    output: {type: T2, shape: "[N, sample_size]", dtype: dtype, doc: The draws.}
  types: {T1: floats_ir3, T2: indices}
  attributes:
    dtype: {type: int, default: 6, doc: Code of the result's element type.}
    sample_size: {type: int, default: 1, min: 1, doc: Number of draws for each row.}
    seed: {type: float, doc: Starts the random generator; left to the runtime if absent.}
  kernel: multinomial
  determinism: random
  changes:
    22: {types: {T1: floats_ir4}}

Dropout:
  doc: In training, zeroes elements at random and scales up the rest to keep the mean. Otherwise passes them on.
  since: 1
  inputs:
    data: {type: T, doc: Values to thin out.}
  outputs:
    output: {type: T, shape: same_as(data), doc: The values after dropping.}
    mask: {type: T, optional: true, shape: same_as(data), doc: Which elements were kept.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
    is_test: {type: int, default: 0, doc: 1 passes the values on unchanged.}
    ratio: {type: float, default: 0.5, doc: Chance that an element is zeroed.}
  determinism: random
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    7:
      note: Drops `is_test`.
      convert: {ignored: [is_test], down: marked_as_test}
      attributes: {is_test: null}
      no_op: [data]
      kernel: dropout
    10:
      note: The mask is bool.
      convert: {up: dropout_with_bool_mask, down: dropout_with_numeric_mask}
      outputs:
        mask: {type: T1}
      types: {T1: bool}
    12:
      note: The ratio moves to an input, and `training_mode` and `seed` are new.
      convert: {down: dropout_outside_training}
      inputs:
        ratio: {type: T1, optional: true, shape: single, doc: "Chance that an element is zeroed; 0.5 if absent."}
        training_mode: {type: T2, optional: true, shape: single, doc: "That turns the dropping on; false if absent."}
      outputs:
        mask: {type: T2}
      types: {T1: floats_ir3, T2: bool}
      attributes:
        seed: {type: int, doc: Starts the random generator; left to the runtime if absent.}
        ratio: null
      no_op: [data if training_mode = 0]
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
        ratio: {differentiable: false}
        training_mode: {differentiable: false}
      outputs:
        output: {differentiable: true}
        mask: {differentiable: false}
      types: {T: floats_ir4}
    22: {types: {T: floats_ir9, T1: floats_ir9}}
