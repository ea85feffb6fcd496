# Searching, sorting and running totals along an axis.

ArgMax:
  doc: Finds where along an axis the largest element is.
  since: 1
  inputs:
    data: {type: T, doc: Values to search.}
  outputs:
    reduced: {type: int64, doc: Positions along the axis.}
  types: {T: numbers_ir3}
  attributes:
    axis: {type: int, default: 0, doc: Axis to search along.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce
  kernel: arg_max
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axis]}}
    12:
      note: Adds `select_last_index`.
      convert: {down: first_of_reversed}
      attributes:
        select_last_index: {type: int, default: 0, doc: 1 settles a tie for the last position instead of the first.}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: false}
      outputs:
        reduced: {differentiable: false}
      types: {T: numbers_ir4}

ArgMin:
  doc: Finds where along an axis the smallest element is.
  since: 1
  inputs:
    data: {type: T, doc: Values to search.}
  outputs:
    reduced: {type: int64, doc: Positions along the axis.}
  types: {T: numbers_ir3}
  attributes:
    axis: {type: int, default: 0, doc: Axis to search along.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce
  kernel: arg_min
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axis]}}
    12:
      note: Adds `select_last_index`.
      convert: {down: first_of_reversed}
      attributes:
        select_last_index: {type: int, default: 0, doc: 1 settles a tie for the last position instead of the first.}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: false}
      outputs:
        reduced: {differentiable: false}
      types: {T: numbers_ir4}

TopK:
  doc: Picks the k most extreme elements along an axis. Of equal ones the earlier wins.
  since: 1
  inputs:
    X: {type: T, doc: Values to pick from.}
  outputs:
    Values: {type: T, doc: The picked elements; the axis has size k.}
    Indices: {type: I, doc: Where along the axis each came from.}
  types: {T: floats_ir3, I: int64}
  attributes:
    axis: {type: int, default: -1, doc: Axis to pick along.}
    k: {type: int, required: true, doc: How many to pick.}
  shape: top_k(k)
  kernel: top_k
  changes:
    10:
      note: The count moves from an attribute to an input.
      convert: {up: top_k_with_input}
      inputs:
        K: {type: int64, decides_shape: true, doc: "How many to pick, as a vector of one element."}
      attributes: {k: null}
      shape: top_k(K)
    11:
      note: Adds `largest` and `sorted`. A negative axis counts from the end.
      convert: {negative_axes: [axis], ignored: [sorted], widen_integers: true, down: top_k_of_negated}
      inputs:
        X: {differentiable: true}
        K: {differentiable: false}
      outputs:
        Values: {differentiable: true}
        Indices: {differentiable: false}
      types: {T: numbers_ir3}
      attributes:
        largest: {type: int, default: 1, doc: "1 picks the largest, 0 the smallest."}
        sorted: {type: int, default: 1, doc: 1 puts the most extreme first; 0 promises no order.}
    24: {types: {T: numbers_ir4}}

Unique:
  doc: Lists the distinct elements, or the distinct slices along an axis.
  since: 11
  inputs:
    X: {type: T, differentiable: false, doc: Values that may repeat.}
  outputs:
    Y: {type: T, differentiable: false, doc: Each distinct item once.}
    indices: {type: int64, optional: true, differentiable: false, doc: Where in X each item of Y first occurs.}
    inverse_indices: {type: int64, optional: true, differentiable: false, doc: Where in Y each item of X is.}
    counts: {type: int64, optional: true, differentiable: false, doc: How often each item of Y occurs.}
  types: {T: tensors_ir3}
  attributes:
    axis: {type: int, doc: Axis whose slices are compared; single elements if absent.}
    sorted: {type: int, default: 1, doc: "1 gives ascending order, 0 the order of first occurrence."}
  shape: unique
  kernel: unique
  changes:
    28: {types: {T: tensors_ir4}}

NonZero:
  doc: Lists the coordinates of the elements that are not zero, in row-major order.
  since: 9
  inputs:
    X: {type: T, doc: Values to search.}
  outputs:
    Y: {type: int64, doc: "Coordinates, [rank, count]."}
  types: {T: tensors_ir3}
  shape: non_zero
  kernel: non_zero
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: false}
      outputs:
        Y: {differentiable: false}
      types: {T: tensors_ir4}

CumSum:
  doc: Keeps a running total along an axis.
  since: 11
  inputs:
    x: {type: T, differentiable: true, shape: "[*A, D @ $axis, *B]", doc: Values to accumulate.}
    axis: {type: T2, differentiable: false, shape: single, doc: Axis to run along.}
  outputs:
    y: {type: T, differentiable: true, shape: same_as(x), doc: The running results.}
  types: {T: [wide_ints, float, double], T2: indices}
  attributes:
    exclusive: {type: int, default: 0, doc: 1 leaves each element out of its own result.}
    reverse: {type: int, default: 0, doc: 1 runs from the end to the start.}
  kernel: cum_sum
  changes:
    14: {types: {T: wide_numbers_ir4}}

CumProd:
  doc: Keeps a running product along an axis.
  since: 26
  inputs:
    x: {type: T, differentiable: true, shape: "[*A, D @ $axis, *B]", doc: Values to accumulate.}
    axis: {type: T2, differentiable: false, shape: single, doc: Axis to run along.}
  outputs:
    y: {type: T, differentiable: true, shape: same_as(x), doc: The running results.}
  types: {T: wide_numbers_ir4, T2: indices}
  attributes:
    exclusive: {type: int, default: 0, doc: 1 leaves each element out of its own result.}
    reverse: {type: int, default: 0, doc: 1 runs from the end to the start.}
  kernel: cum_prod

LogCumSumExp:
  doc: Computes log(cumsum(exp(x))) along an axis without overflow.
  since: 29
  inputs:
    X: {type: T, differentiable: true, shape: "[*A, D @ axis, *B]", doc: Values to accumulate.}
  outputs:
    Y: {type: T, differentiable: true, shape: same_as(X), doc: The running results.}
  types: {T: floats_ir4}
  attributes:
    axis: {type: int, default: 0, doc: Axis to run along.}
  determinism: unknown
