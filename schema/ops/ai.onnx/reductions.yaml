# Reductions over a set of axes.

ReduceSum:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: T, doc: TODO}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: TODO}
        axes: null

ReduceMean:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: T, doc: TODO}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: TODO
      inputs:
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: TODO}
        axes: null

ReduceProd:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: T, doc: TODO}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: TODO
      inputs:
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: TODO}
        axes: null

ReduceMin:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: T, doc: TODO}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    12: {types: {T: [wide_numbers_ir3, ints_8bit]}}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: [wide_numbers_ir4, ints_8bit]}
    18:
      note: TODO
      inputs:
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: TODO}
        axes: null
    20: {types: {T: [wide_numbers_ir4, ints_8bit, bool]}}

ReduceMax:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: T, doc: TODO}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    12: {types: {T: [wide_numbers_ir3, ints_8bit]}}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: [wide_numbers_ir4, ints_8bit]}
    18:
      note: TODO
      inputs:
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: TODO}
        axes: null
    20: {types: {T: [wide_numbers_ir4, ints_8bit, bool]}}

ReduceL1:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: T, doc: TODO}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: TODO
      inputs:
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: TODO}
        axes: null

ReduceL2:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: T, doc: TODO}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: TODO
      inputs:
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: TODO}
        axes: null

ReduceSumSquare:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: T, doc: TODO}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: TODO
      inputs:
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: TODO}
        axes: null

ReduceLogSum:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: T, doc: TODO}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: TODO
      inputs:
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: TODO}
        axes: null
    28: {types: {T: floats_ir4}}

ReduceLogSumExp:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reduced: {type: T, doc: TODO}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: TODO
      inputs:
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: TODO}
        axes: null
    28: {types: {T: floats_ir4}}
