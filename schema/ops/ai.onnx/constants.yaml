# Tensors made from attributes or a few scalars.

Constant:
  doc: TODO
  since: 1
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    value: {type: tensor, required: true, doc: TODO}
  changes:
    9: {types: {T: tensors_ir3}}
    11:
      note: TODO
      attributes:
        sparse_value: {type: sparse_tensor, doc: TODO}
        value: {required: null}
    12:
      note: TODO
      attributes:
        value_float: {type: float, doc: TODO}
        value_floats: {type: floats, doc: TODO}
        value_int: {type: int, doc: TODO}
        value_ints: {type: ints, doc: TODO}
        value_string: {type: string, choices: any, doc: TODO}
        value_strings: {type: strings, choices: any, doc: TODO}
    13: {types: {T: tensors_ir4}}
    19: {types: {T: tensors_ir9}}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

ConstantOfShape:
  doc: TODO
  since: 9
  inputs:
    input: {type: T1, doc: TODO}
  outputs:
    output: {type: T2, doc: TODO}
  types: {T1: int64, T2: reals_ir3}
  attributes:
    value: {type: tensor, doc: TODO}
  changes:
    20: {types: {T2: reals_ir9}}
    21: {types: {T2: reals_ir10}}
    23: {types: {T2: reals_ir11}}
    24: {types: {T2: reals_ir12}}
    25: {types: {T2: reals_ir13}}

EyeLike:
  doc: TODO
  since: 9
  inputs:
    input: {type: T1, doc: TODO}
  outputs:
    output: {type: T2, doc: TODO}
  types: {T1: reals_ir3, T2: reals_ir3}
  attributes:
    dtype: {type: int, doc: TODO}
    k: {type: int, default: 0, doc: TODO}
  changes:
    22: {types: {T1: reals_ir4, T2: reals_ir4}}

Range:
  doc: TODO
  since: 11
  inputs:
    start: {type: T, doc: TODO}
    limit: {type: T, doc: TODO}
    delta: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: [indices, float, double, int16]}
  changes:
    27:
      note: TODO
      types: {T: [floats_ir4, indices, int16]}
      attributes:
        stash_type: {type: int, default: 1, doc: TODO}
