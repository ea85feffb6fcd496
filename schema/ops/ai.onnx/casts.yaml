# Passing a value on, as it is or as another element type.

Identity:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  changes:
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    14:
      note: TODO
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
  doc: TODO
  since: 1
  inputs:
    input: {type: T1, doc: TODO}
  outputs:
    output: {type: T2, doc: TODO}
  types: {T1: reals_ir3, T2: reals_ir3}
  attributes:
    to: {type: string, required: true, choices: any, doc: TODO}
  changes:
    6:
      note: TODO
      attributes:
        to: {type: int, choices: null}
    9: {types: {T1: castable_ir3, T2: castable_ir3}}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T1: castable_ir4, T2: castable_ir4}
    19:
      note: TODO
      types: {T1: castable_ir9, T2: castable_ir9}
      attributes:
        saturate: {type: int, default: 1, doc: TODO}
    21: {types: {T1: castable_ir10, T2: castable_ir10}}
    23: {types: {T1: castable_ir11, T2: castable_ir11}}
    24:
      note: TODO
      types: {T1: castable_ir12, T2: castable_ir12}
      attributes:
        round_mode: {type: string, default: up, choices: any, doc: TODO}
    25: {types: {T1: castable_ir13, T2: castable_ir13}}
    28: {types: {T1: castable_ir14, T2: castable_ir14}}

CastLike:
  doc: TODO
  since: 15
  inputs:
    input: {type: T1, differentiable: true, doc: TODO}
    target_type: {type: T2, differentiable: false, doc: TODO}
  outputs:
    output: {type: T2, differentiable: true, doc: TODO}
  types: {T1: castable_ir4, T2: castable_ir4}
  changes:
    19:
      note: TODO
      types: {T1: castable_ir9, T2: castable_ir9}
      attributes:
        saturate: {type: int, default: 1, doc: TODO}
    21: {types: {T1: castable_ir10, T2: castable_ir10}}
    23: {types: {T1: castable_ir11, T2: castable_ir11}}
    24:
      note: TODO
      types: {T1: castable_ir12, T2: castable_ir12}
      attributes:
        round_mode: {type: string, default: up, choices: any, doc: TODO}
    25: {types: {T1: castable_ir13, T2: castable_ir13}}

BitCast:
  doc: TODO
  since: 26
  inputs:
    input: {type: T1, differentiable: false, doc: TODO}
  outputs:
    output: {type: T2, differentiable: false, doc: TODO}
  types: {T1: [reals_ir13, complexes], T2: [reals_ir13, complexes]}
  attributes:
    to: {type: int, required: true, doc: TODO}
