# Reading and changing shapes, and moving axes.

Shape:
  doc: Gives the size of each axis of a tensor.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to measure.}
  outputs:
    shape: {type: T1, doc: "The sizes, as a vector."}
  types: {T: tensors_ir3, T1: int64}
  shape: shape
  propagates: true
  kernel: shape
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: false}
      outputs:
        shape: {differentiable: false}
      types: {T: tensors_ir4}
    15:
      note: Adds `start` and `end`, which slice the shape as Python does.
      convert: {down: sliced_shape}
      attributes:
        end: {type: int, doc: Axis to stop before; past the last if absent.}
        start: {type: int, default: 0, doc: First axis to report.}
    19: {types: {T: tensors_ir9}}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Size:
  doc: Counts the elements of a tensor.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to measure.}
  outputs:
    size: {type: T1, doc: "The count, a scalar."}
  types: {T: tensors_ir3, T1: int64}
  shape: size
  propagates: true
  kernel: size
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: false}
      outputs:
        size: {differentiable: false}
      types: {T: tensors_ir4}
    19: {types: {T: tensors_ir9}}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Reshape:
  doc: Arranges the same elements, in the same order, in a new shape.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to rearrange.}
  outputs:
    reshaped: {type: T, doc: The elements in the new shape.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
    shape: {type: ints, doc: "The new sizes; one may be -1 for what is left, and 0 copies the old size."}
  shape: reshape
  propagates: true
  kernel: reshape
  no_op: [data]
  changes:
    5:
      note: The shape moves from an attribute to an input. Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      inputs:
        shape:
          type: int64
          decides_shape: true
          doc: "The new sizes; one may be -1 for what is left, and 0 copies the old size."
      types: {T: tensors_ir3}
      attributes: {consumed_inputs: null, shape: null}
      simplify: reshape
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
        shape: {differentiable: false}
      outputs:
        reshaped: {differentiable: true}
      types: {T: tensors_ir4}
    14:
      note: Adds `allowzero`.
      convert: {down: reshape_without_allowzero}
      attributes:
        allowzero: {type: int, default: 0, doc: 1 makes a 0 in the shape mean an empty axis.}
    19: {types: {T: tensors_ir9}}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Flatten:
  doc: Reshapes to a matrix, merging the axes before a point into rows and the rest into columns.
  since: 1
  inputs:
    input: {type: T, doc: Tensor to flatten.}
  outputs:
    output: {type: T, doc: The matrix.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, default: 1, doc: First axis that goes into the columns.}
  shape: flatten
  propagates: true
  kernel: flatten
  no_op: [input]
  changes:
    9: {types: {T: tensors_ir3}, convert: {widen_integers: true}}
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axis]}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Squeeze:
  doc: Removes axes of size 1.
  since: 1
  inputs:
    data: {type: T, doc: Tensor with such axes.}
  outputs:
    squeezed: {type: T, doc: The same elements without them.}
  types: {T: tensors_ir3}
  attributes:
    axes: {type: ints, doc: Axes to remove; all of size 1 if absent.}
  shape: squeeze
  propagates: true
  kernel: squeeze
  no_op: [data]
  changes:
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axes]}}
    13:
      note: The axes move from an attribute to an input.
      convert: same
      inputs:
        data: {differentiable: true}
        axes:
          type: int64
          optional: true
          differentiable: false
          decides_shape: true
          doc: Axes to remove; all of size 1 if absent.
      outputs:
        squeezed: {differentiable: true}
      types: {T: tensors_ir4}
      attributes: {axes: null}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Unsqueeze:
  doc: Inserts axes of size 1.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to extend.}
  outputs:
    expanded: {type: T, doc: The same elements with the new axes.}
  types: {T: tensors_ir3}
  attributes:
    axes: {type: ints, required: true, doc: Places of the new axes in the result.}
  shape: unsqueeze
  propagates: true
  kernel: unsqueeze
  changes:
    11: {note: A negative axis counts from the end., convert: {down: unsqueeze_from_front}}
    13:
      note: The axes move from an attribute to an input.
      convert: same
      inputs:
        data: {differentiable: true}
        axes: {type: int64, differentiable: false, decides_shape: true, doc: Places of the new axes in the result.}
      outputs:
        expanded: {differentiable: true}
      types: {T: tensors_ir4}
      attributes: {axes: null}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Transpose:
  doc: Reorders the axes of a tensor.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to reorder.}
  outputs:
    transposed: {type: T, doc: The elements with their axes in the new order.}
  types: {T: tensors_ir3}
  attributes:
    perm: {type: ints, doc: "For each axis of the result, the axis that it was; reversed if absent."}
  shape: transpose
  propagates: true
  kernel: transpose
  no_op: [data if perm ascends]
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
      outputs:
        transposed: {differentiable: true}
      types: {T: tensors_ir4}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Expand:
  doc: Broadcasts a tensor against a shape. Sizes of 1 on either side give way to the other.
  since: 8
  convert: {down: times_ones}
  inputs:
    input: {type: T, doc: Tensor to stretch.}
    shape: {type: int64, decides_shape: true, doc: Sizes to broadcast against.}
  outputs:
    output: {type: T, doc: The stretched tensor.}
  types: {T: tensors_ir3}
  shape: expand
  propagates: true
  kernel: expand
  no_op: [input]
  simplify: expand
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
        shape: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}

Tile:
  doc: Lays copies of a tensor end to end.
  since: 1
  inputs:
    input: {type: T, doc: Tensor to copy.}
    tiles: {type: T, doc: Number of copies.}
    axis: {type: T, doc: Axis to lay them along.}
  outputs:
    output: {type: T, doc: "The copies, joined."}
  types: {T: floats_ir3, T1: int64}
  shape: tile
  propagates: true
  no_op: [input]
  changes:
    6:
      note: One count for every axis, `repeats`, replaces `tiles` and `axis`.
      convert: {up: repeats_for_each_axis}
      inputs:
        repeats: {type: T1, decides_shape: true, doc: Number of copies along each axis.}
        tiles: null
        axis: null
      types: {T: tensors_ir3}
      kernel: tile
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
        repeats: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}

DepthToSpace:
  doc: Trades channels for resolution, spreading them over square blocks of pixels.
  since: 1
  inputs:
    input: {type: T, shape: "[N, C, H, W]", doc: Images.}
  outputs:
    output: {type: T, shape: "[N, C / (blocksize * blocksize), H * blocksize, W * blocksize]", doc: Images.}
  types: {T: tensors_ir3}
  attributes:
    blocksize: {type: int, required: true, min: 1, doc: Side of a block.}
  kernel: depth_to_space
  changes:
    11:
      note: Adds `mode`.
      convert: {down: channels_for_dcr}
      attributes:
        mode:
          type: string
          default: DCR
          choices: [DCR, CRD]
          doc: In the deep tensor, the place in the block varies slowest (DCR) or fastest (CRD).
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    28:
      note: "Computes the same as before, but its determinism is no longer declared."
      convert: same
      determinism: unknown

SpaceToDepth:
  doc: Trades resolution for channels, stacking the pixels of each square block.
  since: 1
  inputs:
    input: {type: T, shape: "[N, C, H, W]", doc: Images.}
  outputs:
    output: {type: T, shape: "[N, C * blocksize * blocksize, H / blocksize, W / blocksize]", doc: Images.}
  types: {T: tensors_ir3}
  attributes:
    blocksize: {type: int, required: true, min: 1, doc: Side of a block.}
  kernel: space_to_depth
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    28:
      note: Adds `mode`. Its determinism is no longer declared.
      convert: same
      attributes:
        mode:
          type: string
          default: DCR
          choices: [DCR, CRD]
          doc: In the deep tensor, the place in the block varies slowest (DCR) or fastest (CRD).
      determinism: unknown
