# Reading and writing elements by index.

Gather:
  doc: Looks up whole slices along an axis. The axes of the indices take that axis's place.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to read.}
    indices: {type: Tind, doc: "Positions along the axis, in any shape."}
  outputs:
    output: {type: T, doc: The slices that were looked up.}
  types: {T: tensors_ir3, Tind: indices}
  attributes:
    axis: {type: int, default: 0, doc: Axis that the indices refer to.}
  shape: gather
  propagates: true
  kernel: gather
  changes:
    11: {note: A negative index counts from the end., convert: {down: gather_from_front}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}

GatherElements:
  doc: Looks up single elements, each at its own position but for the coordinate on one axis.
  since: 11
  inputs:
    data: {type: T, doc: Tensor to read.}
    indices: {type: Tind, doc: "Coordinates on the axis, with the rank of data."}
  outputs:
    output: {type: T, doc: "The elements, in the shape of the indices."}
  types: {T: tensors_ir3, Tind: indices}
  attributes:
    axis: {type: int, default: 0, doc: Axis that the indices refer to.}
  shape: gather_elements
  kernel: gather_elements
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}

GatherND:
  doc: Looks up elements or slices by tuples of leading coordinates.
  since: 11
  inputs:
    data: {type: T, doc: Tensor to read.}
    indices: {type: int64, doc: "Coordinate tuples, along the last axis."}
  outputs:
    output: {type: T, doc: One element or slice for each tuple.}
  types: {T: tensors_ir3}
  shape: gather_nd
  kernel: gather_nd
  changes:
    12:
      note: Adds `batch_dims`.
      convert: same
      attributes:
        batch_dims: {type: int, default: 0, doc: Number of leading axes that data and indices walk together.}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    29:
      note: The indices may be int32.
      convert: {widen_integers: true, down: with_wide_indices}
      inputs:
        indices: {type: Tind}
      types: {Tind: indices}

Scatter:
  doc: The former name of ScatterElements.
  since: 9
  inputs:
    data: {type: T, doc: Tensor to start from.}
    indices: {type: Tind, doc: "Coordinates on the axis, with the rank of data."}
    updates: {type: T, doc: "Values to write, in the shape of the indices."}
  outputs:
    output: {type: T, doc: The copy after the writes.}
  types: {T: tensors_ir3, Tind: indices}
  attributes:
    axis: {type: int, default: 0, doc: Axis that the indices refer to.}
  shape: scatter_elements
  kernel: scatter_elements
  changes:
    11:
      note: Deprecated in favour of ScatterElements. A negative index counts from the end.
      convert: {up: as_scatter_elements}
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
        updates: {differentiable: true}
      outputs:
        output: {differentiable: true}
      deprecated: true

ScatterElements:
  doc: Copies a tensor and writes single elements into it, each at its own position but for the coordinate on one axis.
  since: 11
  convert: {down: as_scatter}
  inputs:
    data: {type: T, doc: Tensor to start from.}
    indices: {type: Tind, doc: "Coordinates on the axis, with the rank of data."}
    updates: {type: T, doc: "Values to write, in the shape of the indices."}
  outputs:
    output: {type: T, doc: The copy after the writes.}
  types: {T: tensors_ir3, Tind: indices}
  attributes:
    axis: {type: int, default: 0, doc: Axis that the indices refer to.}
  shape: scatter_elements
  kernel: scatter_elements
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
        updates: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    16:
      note: Adds `reduction`.
      convert: same
      attributes:
        reduction:
          type: string
          default: none
          choices: [none, add, mul]
          doc: How a write combines with what is there; none overwrites.
    18:
      note: Adds the reductions max and min.
      convert: same
      attributes:
        reduction: {choices: [none, add, mul, max, min]}
    29:
      note: Adds the reduction mean, which counts the old value too.
      convert: same
      attributes:
        reduction: {choices: [none, add, mul, max, min, mean]}

ScatterND:
  doc: Copies a tensor and writes elements or slices into it at tuples of leading coordinates.
  since: 11
  inputs:
    data: {type: T, doc: Tensor to start from.}
    indices: {type: int64, doc: "Coordinate tuples, along the last axis."}
    updates: {type: T, doc: One element or slice for each tuple.}
  outputs:
    output: {type: T, doc: The copy after the writes.}
  types: {T: tensors_ir3}
  shape: scatter_nd
  kernel: scatter_nd
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
        updates: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    16:
      note: Adds `reduction`.
      convert: same
      attributes:
        reduction:
          type: string
          default: none
          choices: [none, add, mul]
          doc: How a write combines with what is there; none overwrites.
    18:
      note: Adds the reductions max and min.
      convert: same
      attributes:
        reduction: {choices: [none, add, mul, max, min]}
    29:
      note: Adds the reduction mean, which counts the old value too. The indices may be int32.
      convert: {widen_integers: true, down: with_wide_indices}
      inputs:
        indices: {type: Tind}
      types: {Tind: indices}
      attributes:
        reduction: {choices: [none, add, mul, max, min, mean]}

OneHot:
  doc: Expands each class number into a vector that is "on" at that position and "off" elsewhere.
  since: 9
  inputs:
    indices: {type: T1, doc: Class numbers; one out of range gives a vector that is all off.}
    depth: {type: T2, decides_shape: true, doc: "Number of classes, a single value."}
    values: {type: T3, doc: "The off value, then the on value."}
  outputs:
    output: {type: T3, doc: "The vectors, along a new axis."}
  types: {T1: numbers_ir3, T2: numbers_ir3, T3: tensors_ir3}
  attributes:
    axis: {type: int, default: -1, doc: Place of the new axis.}
  shape: one_hot
  kernel: one_hot_9
  changes:
    11:
      note: Negative class numbers and axes count from the end. Declares differentiability.
      convert: {down: one_hot_from_front}
      inputs:
        indices: {differentiable: false}
        depth: {differentiable: false}
        values: {differentiable: false}
      outputs:
        output: {differentiable: false}
      kernel: one_hot
    28: {types: {T3: tensors_ir4}}
