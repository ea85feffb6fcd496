# Tensors made from attributes or a few scalars.

Constant:
  doc: Gives a tensor that is stored in the node, in exactly one attribute.
  since: 1
  outputs:
    output: {type: T, doc: The stored tensor.}
  types: {T: floats_ir3}
  attributes:
    value: {type: tensor, required: true, doc: Any tensor.}
  shape: constant
  propagates: true
  kernel: constant
  simplify: constant
  changes:
    9: {types: {T: tensors_ir3}}
    11:
      note: Adds `sparse_value` as another way to store the tensor.
      convert: same
      attributes:
        sparse_value: {type: sparse_tensor, doc: "Any tensor, stored sparsely."}
        value: {required: null}
    12:
      note: Adds short forms for scalars and vectors.
      convert: same
      attributes:
        value_float: {type: float, doc: A float32 scalar.}
        value_floats: {type: floats, doc: A float32 vector.}
        value_int: {type: int, doc: An int64 scalar.}
        value_ints: {type: ints, doc: An int64 vector.}
        value_string: {type: string, choices: any, doc: A string scalar.}
        value_strings: {type: strings, choices: any, doc: A string vector.}
    13: {types: {T: tensors_ir4}}
    19: {types: {T: tensors_ir9}}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

ConstantOfShape:
  doc: Fills a tensor of a given shape with one value.
  since: 9
  convert: {down: tiled_constant}
  inputs:
    input: {type: T1, decides_shape: true, doc: "The shape, as a vector."}
  outputs:
    output: {type: T2, doc: The filled tensor.}
  types: {T1: int64, T2: reals_ir3}
  attributes:
    value: {type: tensor, doc: A tensor of one element that gives value and type; float32 zero if absent.}
  shape: constant_of_shape
  propagates: true
  kernel: constant_of_shape
  changes:
    20: {types: {T2: reals_ir9}, convert: {down: expanded_constant}}
    21: {types: {T2: reals_ir10}}
    23: {types: {T2: reals_ir11}}
    24: {types: {T2: reals_ir12}}
    25: {types: {T2: reals_ir13}}

EyeLike:
  doc: Makes a matrix with ones on one diagonal and zeros elsewhere.
  since: 9
  inputs:
    input: {type: T1, shape: "[M, N]", doc: Matrix whose shape is used.}
  outputs:
    output: {type: T2, shape: "[M, N]", dtype: dtype if has(dtype) else input, doc: The new matrix.}
  types: {T1: reals_ir3, T2: reals_ir3}
  attributes:
    dtype: {type: int, doc: Code of the result's element type; the input's if absent.}
    k: {type: int, default: 0, doc: "Offset of the diagonal, positive above the main one."}
  kernel: eye_like
  changes:
    22: {types: {T1: reals_ir4, T2: reals_ir4}}

Range:
  doc: Counts from a start toward a limit in equal steps.
  since: 11
  convert: {down: range_from_places}
  inputs:
    start: {type: T, decides_shape: true, doc: "First value, a scalar."}
    limit: {type: T, decides_shape: true, doc: Scalar to stop before.}
    delta: {type: T, decides_shape: true, doc: "The step, a scalar."}
  outputs:
    output: {type: T, doc: "The values, as a vector."}
  types: {T: [indices, float, double, int16]}
  shape: range_
  propagates: true
  kernel: range_
  changes:
    27:
      note: Adds 16-bit floats and `stash_type`.
      convert: same
      types: {T: [floats_ir4, indices, int16]}
      attributes:
        stash_type: {type: int, default: 1, doc: Code of the element type in which 16-bit floats are accumulated.}
