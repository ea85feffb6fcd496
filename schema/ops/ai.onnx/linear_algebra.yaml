# Products of matrices and tensors.

MatMul:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  changes:
    9: {types: {T: wide_numbers_ir3}}
    13:
      note: TODO
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: wide_numbers_ir4}

GroupedMatMul:
  doc: TODO
  since: 29
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
    weights: {type: T, differentiable: true, doc: TODO}
    group_indices: {type: Tind, differentiable: false, doc: TODO}
    bias: {type: T, optional: true, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir4, Tind: indices}
  attributes:
    transB: {type: int, default: 0, doc: TODO}

Gemm:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
    C: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 1.0, doc: TODO}
    beta: {type: float, default: 1.0, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
    transA: {type: int, default: 0, doc: TODO}
    transB: {type: int, default: 0, doc: TODO}
  changes:
    6: {note: TODO}
    7:
      note: TODO
      attributes: {broadcast: null}
    9: {types: {T: wide_numbers_ir3}}
    11:
      note: TODO
      inputs:
        C: {optional: true}
    13:
      note: TODO
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
        C: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: wide_numbers_ir4}
    29: {note: TODO, determinism: unknown}

Einsum:
  doc: TODO
  since: 12
  inputs:
    Inputs: {type: T, variadic: true, differentiable: true, doc: TODO}
  outputs:
    Output: {type: T, differentiable: true, doc: TODO}
  types: {T: numbers_ir3}
  attributes:
    equation: {type: string, required: true, choices: any, doc: TODO}
  changes:
    28: {types: {T: numbers_ir4}}

Det:
  doc: TODO
  since: 11
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Trilu:
  doc: TODO
  since: 14
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
    k: {type: int64, optional: true, differentiable: false, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: tensors_ir4}
  attributes:
    upper: {type: int, default: 1, doc: TODO}
