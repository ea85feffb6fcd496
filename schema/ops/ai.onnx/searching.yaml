# Searching, sorting and running totals along an axis.

ArgMax:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: int64, doc: TODO}
  types: {T: numbers_ir3}
  attributes:
    axis: {type: int, default: 0, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    12:
      note: TODO
      attributes:
        select_last_index: {type: int, default: 0, doc: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: false}
      outputs:
        reduced: {differentiable: false}
      types: {T: numbers_ir4}

ArgMin:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: int64, doc: TODO}
  types: {T: numbers_ir3}
  attributes:
    axis: {type: int, default: 0, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    12:
      note: TODO
      attributes:
        select_last_index: {type: int, default: 0, doc: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: false}
      outputs:
        reduced: {differentiable: false}
      types: {T: numbers_ir4}

TopK:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Values: {type: T, doc: TODO}
    Indices: {type: I, doc: TODO}
  types: {T: floats_ir3, I: int64}
  attributes:
    axis: {type: int, default: -1, doc: TODO}
    k: {type: int, required: true, doc: TODO}
  changes:
    10:
      note: TODO
      inputs:
        K: {type: int64, doc: TODO}
      attributes: {k: null}
    11:
      note: TODO
      inputs:
        X: {differentiable: true}
        K: {differentiable: false}
      outputs:
        Values: {differentiable: true}
        Indices: {differentiable: false}
      types: {T: numbers_ir3}
      attributes:
        largest: {type: int, default: 1, doc: TODO}
        sorted: {type: int, default: 1, doc: TODO}
    24: {types: {T: numbers_ir4}}

Unique:
  doc: TODO
  since: 11
  inputs:
    X: {type: T, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T, differentiable: false, doc: TODO}
    indices: {type: int64, optional: true, differentiable: false, doc: TODO}
    inverse_indices: {type: int64, optional: true, differentiable: false, doc: TODO}
    counts: {type: int64, optional: true, differentiable: false, doc: TODO}
  types: {T: tensors_ir3}
  attributes:
    axis: {type: int, doc: TODO}
    sorted: {type: int, default: 1, doc: TODO}
  changes:
    28: {types: {T: tensors_ir4}}

NonZero:
  doc: TODO
  since: 9
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: int64, doc: TODO}
  types: {T: tensors_ir3}
  changes:
    13:
      note: TODO
      inputs:
        X: {differentiable: false}
      outputs:
        Y: {differentiable: false}
      types: {T: tensors_ir4}

CumSum:
  doc: TODO
  since: 11
  inputs:
    x: {type: T, differentiable: true, doc: TODO}
    axis: {type: T2, differentiable: false, doc: TODO}
  outputs:
    y: {type: T, differentiable: true, doc: TODO}
  types: {T: [wide_ints, float, double], T2: indices}
  attributes:
    exclusive: {type: int, default: 0, doc: TODO}
    reverse: {type: int, default: 0, doc: TODO}
  changes:
    14: {types: {T: wide_numbers_ir4}}

CumProd:
  doc: TODO
  since: 26
  inputs:
    x: {type: T, differentiable: true, doc: TODO}
    axis: {type: T2, differentiable: false, doc: TODO}
  outputs:
    y: {type: T, differentiable: true, doc: TODO}
  types: {T: wide_numbers_ir4, T2: indices}
  attributes:
    exclusive: {type: int, default: 0, doc: TODO}
    reverse: {type: int, default: 0, doc: TODO}

LogCumSumExp:
  doc: TODO
  since: 29
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir4}
  attributes:
    axis: {type: int, default: 0, doc: TODO}
  determinism: unknown
