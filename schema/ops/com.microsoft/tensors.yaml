# General operators on tensors.

ExpandDims:
  doc: Inserts one axis of size 1.
  since: 1
  inputs:
    X: {type: T, doc: Tensor to extend.}
    axis: {type: int32, doc: Place of the new axis.}
  outputs:
    Y: {type: T, doc: The same elements with that axis.}
  types: {T: tensors_ir3}
  shape: expand_dims

GatherND:
  doc: Looks up elements or slices by tuples of leading coordinates.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to read.}
    indices: {type: Tind, doc: "Coordinate tuples, along the last axis."}
  outputs:
    output: {type: T, doc: One element or slice for each tuple.}
  types: {T: tensors_ir3, Tind: indices}
  shape: gather_nd

Pad:
  doc: Adds cells at the ends of axes, or removes them where a count is negative.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to pad.}
    pads: {type: int64, doc: "Cells before each axis, then cells after each."}
    value: {type: T, optional: true, doc: Fills new cells in constant mode; zero if absent.}
  outputs:
    output: {type: T, doc: The padded tensor.}
  types: {T: floats_ir3}
  attributes:
    mode: {type: string, default: constant, choices: [constant, reflect, edge], doc: Where new cells get their values.}
  shape: pad

Range:
  doc: Counts from a start toward a limit in equal steps.
  since: 1
  inputs:
    start: {type: T, doc: "First value, a scalar."}
    limit: {type: T, doc: Scalar to stop before.}
    delta: {type: T, optional: true, doc: The step; 1 if absent.}
  outputs:
    Y: {type: T, doc: "The values, as a vector."}
  types: {T: [indices, float, double, int16]}
  shape: range_
  propagates: true

Trilu:
  doc: Keeps one triangle of each matrix in the last two axes and zeroes the rest.
  since: 1
  inputs:
    X: {type: T, shape: "[*B, M, N]", doc: Matrices.}
    k:
      type: int64
      optional: true
      shape: single
      doc: "Offset of the bounding diagonal, positive above the main one; 0 if absent."
  outputs:
    Y: {type: T, shape: same_as(X), doc: The triangular matrices.}
  types: {T: reals_ir4}
  attributes:
    upper: {type: int, default: 1, doc: 1 keeps that diagonal and all above it; 0 keeps it and all below.}

UnfoldTensor:
  doc: Cuts windows out of one axis and lays each along a new last axis.
  since: 1
  inputs:
    input: {type: T, shape: "[*A, D @ dim, *B]", doc: Tensor to cut from.}
  outputs:
    output: {type: T, shape: "[*A, (D - size) // step + 1, *B, size]", doc: The windows.}
  types: {T: tensors_ir4}
  attributes:
    dim: {type: int, default: -1, doc: Axis that the window slides along.}
    size: {type: int, required: true, min: 1, doc: Length of a window.}
    step: {type: int, default: 1, min: 1, doc: Distance between the starts of windows.}

Unique:
  doc: Lists the distinct elements of a vector, in the order of their first occurrence.
  since: 1
  inputs:
    x: {type: T, shape: "[N]", doc: Values that may repeat.}
  outputs:
    y: {type: T, shape: "[?U]", doc: Each distinct value once.}
    idx: {type: int64, shape: "[N]", doc: Where in y each element of x is.}
    counts: {type: int64, shape: "[?U]", doc: How often each element of y occurs.}
  types: {T: tensors_ir3}

IsAllFinite:
  doc: Tells whether some tensors are free of infinities and NaN.
  since: 1
  inputs:
    input: {type: V, variadic: true, doc: Tensors to test.}
  outputs:
    output: {type: T, shape: "[]", doc: The answer.}
  types: {V: floats_ir4, T: bool}
  attributes:
    isinf_only: {type: int, default: 0, doc: 1 overlooks NaN.}
    isnan_only: {type: int, default: 0, doc: 1 overlooks infinities.}
  experimental: true

SampleOp:
  doc: Passes a tensor on unchanged, as an example of a custom operator.
  since: 1
  inputs:
    X: {type: T, doc: Any tensor of numbers.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The same tensor.}
  types: {T: wide_numbers_ir3}
