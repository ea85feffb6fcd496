# Reductions over a set of axes.

ReduceSum:
  doc: Adds up the elements along some axes.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce(add)
  propagates: true
  expression: np.sum(data, axis=reduced_axes(axes, noop_with_empty_axes), keepdims=keepdims)
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    13:
      note: The axes move from an attribute to an input, and `noop_with_empty_axes` is new.
      convert: {down: reduce_without_noop}
      inputs:
        data: {differentiable: true}
        axes: {type: int64, optional: true, differentiable: false, decides_shape: true, doc: Axes to reduce.}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: "With no axes given, 0 reduces all and 1 reduces none."}
        axes: null

ReduceMean:
  doc: Averages the elements along some axes.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce
  kernel: reduce_mean
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: The axes move from an attribute to an input, and `noop_with_empty_axes` is new.
      convert: {down: reduce_without_noop}
      inputs:
        axes: {type: int64, optional: true, differentiable: false, decides_shape: true, doc: Axes to reduce.}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: "With no axes given, 0 reduces all and 1 reduces none."}
        axes: null

ReduceProd:
  doc: Multiplies the elements along some axes together.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce(multiply)
  propagates: true
  expression: np.prod(data, axis=reduced_axes(axes, noop_with_empty_axes), keepdims=keepdims)
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: The axes move from an attribute to an input, and `noop_with_empty_axes` is new.
      convert: {down: reduce_without_noop}
      inputs:
        axes: {type: int64, optional: true, differentiable: false, decides_shape: true, doc: Axes to reduce.}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: "With no axes given, 0 reduces all and 1 reduces none."}
        axes: null

ReduceMin:
  doc: Finds the smallest element along some axes.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce(least)
  propagates: true
  expression: >-
    np.min(data, axis=reduced_axes(axes, noop_with_empty_axes), keepdims=keepdims, initial=highest(data.dtype))
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    12: {types: {T: [wide_numbers_ir3, ints_8bit]}, convert: {widen_integers: true}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: [wide_numbers_ir4, ints_8bit]}
    18:
      note: The axes move from an attribute to an input, and `noop_with_empty_axes` is new.
      convert: {down: reduce_without_noop}
      inputs:
        axes: {type: int64, optional: true, differentiable: false, decides_shape: true, doc: Axes to reduce.}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: "With no axes given, 0 reduces all and 1 reduces none."}
        axes: null
    20:
      note: Takes bool, with false below true.
      convert: {down: reduce_bool_as_numbers}
      types: {T: [wide_numbers_ir4, ints_8bit, bool]}

ReduceMax:
  doc: Finds the largest element along some axes.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce(greatest)
  propagates: true
  expression: np.max(data, axis=reduced_axes(axes, noop_with_empty_axes), keepdims=keepdims, initial=lowest(data.dtype))
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    12: {types: {T: [wide_numbers_ir3, ints_8bit]}, convert: {widen_integers: true}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: [wide_numbers_ir4, ints_8bit]}
    18:
      note: The axes move from an attribute to an input, and `noop_with_empty_axes` is new.
      convert: {down: reduce_without_noop}
      inputs:
        axes: {type: int64, optional: true, differentiable: false, decides_shape: true, doc: Axes to reduce.}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: "With no axes given, 0 reduces all and 1 reduces none."}
        axes: null
    20:
      note: Takes bool, with false below true.
      convert: {down: reduce_bool_as_numbers}
      types: {T: [wide_numbers_ir4, ints_8bit, bool]}

ReduceL1:
  doc: Adds up the magnitudes along some axes.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce
  expression: np.sum(np.abs(data), axis=reduced_axes(axes, noop_with_empty_axes), keepdims=keepdims)
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: The axes move from an attribute to an input, and `noop_with_empty_axes` is new.
      convert: {down: reduce_without_noop}
      inputs:
        axes: {type: int64, optional: true, differentiable: false, decides_shape: true, doc: Axes to reduce.}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: "With no axes given, 0 reduces all and 1 reduces none."}
        axes: null

ReduceL2:
  doc: Takes the Euclidean length along some axes.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce
  kernel: reduce_l2
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: The axes move from an attribute to an input, and `noop_with_empty_axes` is new.
      convert: {down: reduce_without_noop}
      inputs:
        axes: {type: int64, optional: true, differentiable: false, decides_shape: true, doc: Axes to reduce.}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: "With no axes given, 0 reduces all and 1 reduces none."}
        axes: null

ReduceSumSquare:
  doc: Adds up the squares along some axes.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce
  expression: np.sum(data * data, axis=reduced_axes(axes, noop_with_empty_axes), keepdims=keepdims)
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: The axes move from an attribute to an input, and `noop_with_empty_axes` is new.
      convert: {down: reduce_without_noop}
      inputs:
        axes: {type: int64, optional: true, differentiable: false, decides_shape: true, doc: Axes to reduce.}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: "With no axes given, 0 reduces all and 1 reduces none."}
        axes: null

ReduceLogSum:
  doc: Computes log(sum(x)) along some axes.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce
  expression: np.log(np.sum(data, axis=reduced_axes(axes, noop_with_empty_axes), keepdims=keepdims))
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: The axes move from an attribute to an input, and `noop_with_empty_axes` is new.
      convert: {down: reduce_without_noop}
      inputs:
        axes: {type: int64, optional: true, differentiable: false, decides_shape: true, doc: Axes to reduce.}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: "With no axes given, 0 reduces all and 1 reduces none."}
        axes: null
    28:
      note: Integers are no longer accepted.
      convert: {up: integers_in_double}
      types: {T: floats_ir4}

ReduceLogSumExp:
  doc: Computes log(sum(exp(x))) along some axes.
  since: 1
  inputs:
    data: {type: T, doc: Values to reduce.}
  outputs:
    reduced: {type: T, doc: One result for each position on the other axes.}
  types: {T: wide_numbers_ir3}
  attributes:
    axes: {type: ints, doc: Axes to reduce; all if absent.}
    keepdims: {type: int, default: 1, doc: 1 leaves a reduced axis in place with size 1; 0 removes it.}
  shape: reduce
  kernel: reduce_log_sum_exp
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
      outputs:
        reduced: {differentiable: true}
      types: {T: wide_numbers_ir4}
    18:
      note: The axes move from an attribute to an input, and `noop_with_empty_axes` is new.
      convert: {down: reduce_without_noop}
      inputs:
        axes: {type: int64, optional: true, differentiable: false, decides_shape: true, doc: Axes to reduce.}
      attributes:
        noop_with_empty_axes: {type: int, default: 0, doc: "With no axes given, 0 reduces all and 1 reduces none."}
        axes: null
    28:
      note: Integers are no longer accepted.
      convert: {up: integers_in_double}
      types: {T: floats_ir4}
