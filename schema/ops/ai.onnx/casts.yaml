# Passing a value on, as it is or as another element type.

Identity:
  doc: Passes a value on unchanged.
  since: 1
  inputs:
    input: {type: T, doc: Any value.}
  outputs:
    output: {type: T, doc: The same value.}
  types: {T: tensors_ir3}
  shape: identity
  propagates: true
  kernel: identity
  no_op: [input]
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    14:
      note: Takes sequences too.
      convert: same
      inputs:
        input: {type: V}
      outputs:
        output: {type: V}
      types: {V: [values_ir3, bfloat16], T: null}
    16: {types: {V: [tensors_ir4, containers_ir3]}}
    19: {types: {V: [tensors_ir9, containers_ir3]}}
    21: {types: {V: [tensors_ir10, containers_ir3]}}
    23: {types: {V: [tensors_ir11, containers_ir3]}}
    24: {types: {V: [tensors_ir12, containers_ir3]}}
    25: {types: {V: [tensors_ir13, containers_ir3]}}

Cast:
  doc: Converts each element to another type.
  since: 1
  inputs:
    input: {type: T1, doc: Values to convert.}
  outputs:
    output: {type: T2, doc: "The converted values, in the same shape."}
  types: {T1: reals_ir3, T2: reals_ir3}
  attributes:
    to:
      type: string
      required: true
      choices: [FLOAT16, FLOAT, DOUBLE, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, BOOL]
      doc: Name of the element type to convert to.
  shape: cast
  propagates: true
  no_op: [input]
  changes:
    6:
      note: The target type is a code instead of a name.
      convert: {up: type_by_code}
      attributes:
        to: {type: int, doc: Code of the element type to convert to., choices: null}
      kernel: cast
    9:
      note: Converts between numbers and their text.
      convert: same
      types: {T1: castable_ir3, T2: castable_ir3}
    13:
      note: Spells out what values out of range become, and declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T1: castable_ir4, T2: castable_ir4}
    19:
      note: Adds 8-bit floats and `saturate`.
      convert: {ignored: [saturate]}
      types: {T1: castable_ir9, T2: castable_ir9}
      attributes:
        saturate: {type: int, default: 1, doc: "For 8-bit floats, 1 clamps overflow to the largest finite value."}
      kernel: cast_19
    21: {types: {T1: castable_ir10, T2: castable_ir10}}
    23: {types: {T1: castable_ir11, T2: castable_ir11}}
    24:
      note: Adds float8e8m0 and `round_mode`. Saturation clamps infinities for the fnuz types too.
      convert: {ignored: [round_mode], down: clamped_infinities}
      types: {T1: castable_ir12, T2: castable_ir12}
      attributes:
        round_mode: {type: string, default: up, choices: [up, down, nearest], doc: Which way to round to float8e8m0.}
      kernel: cast
    25: {types: {T1: castable_ir13, T2: castable_ir13}}
    28: {types: {T1: castable_ir14, T2: castable_ir14}}

CastLike:
  doc: Converts each element to the element type of another tensor.
  since: 15
  inputs:
    input: {type: T1, differentiable: true, doc: Values to convert.}
    target_type: {type: T2, differentiable: false, doc: Any tensor of the wanted type; its values are not read.}
  outputs:
    output: {type: T2, differentiable: true, doc: "The converted values, in the same shape."}
  types: {T1: castable_ir4, T2: castable_ir4}
  shape: cast_like
  propagates: true
  kernel: cast_like
  no_op: [input]
  changes:
    19:
      note: Adds 8-bit floats and `saturate`.
      convert: {ignored: [saturate]}
      types: {T1: castable_ir9, T2: castable_ir9}
      attributes:
        saturate: {type: int, default: 1, doc: "For 8-bit floats, 1 clamps overflow to the largest finite value."}
      kernel: cast_like_19
    21: {types: {T1: castable_ir10, T2: castable_ir10}}
    23: {types: {T1: castable_ir11, T2: castable_ir11}}
    24:
      note: Adds float8e8m0 and `round_mode`. Saturation clamps infinities for the fnuz types too.
      convert: {ignored: [round_mode], down: clamped_infinities}
      types: {T1: castable_ir12, T2: castable_ir12}
      attributes:
        round_mode: {type: string, default: up, choices: [up, down, nearest], doc: Which way to round to float8e8m0.}
      kernel: cast_like
    25: {types: {T1: castable_ir13, T2: castable_ir13}}

BitCast:
  doc: Reads the bits of each element as another type of the same width.
  since: 26
  inputs:
    input: {type: T1, differentiable: false, doc: Values whose bits are kept.}
  outputs:
    output: {type: T2, differentiable: false, doc: The same bits under the new type.}
  types: {T1: [reals_ir13, complexes], T2: [reals_ir13, complexes]}
  attributes:
    to: {type: int, required: true, doc: Code of the new element type.}
  shape: bit_cast
  kernel: bit_cast
