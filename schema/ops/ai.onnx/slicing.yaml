# Cutting, joining and padding along axes.

Concat:
  doc: Joins tensors end to end along an axis.
  since: 1
  inputs:
    inputs: {type: T, variadic: true, doc: Tensors that agree on every other axis.}
  outputs:
    concat_result: {type: T, doc: The joined tensor.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: Axis to join along; 1 if absent.}
  shape: concat
  propagates: true
  no_op: [inputs]
  changes:
    4:
      note: Requires `axis`.
      convert: {was: {axis: 1}}
      types: {T: tensors_ir3}
      attributes:
        axis: {required: true, doc: Axis to join along.}
      kernel: concat
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axis]}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        inputs: {differentiable: true}
      outputs:
        concat_result: {differentiable: true}
      types: {T: tensors_ir4}

Split:
  doc: Cuts a tensor into consecutive parts along an axis.
  since: 1
  inputs:
    input: {type: T, doc: Tensor to cut.}
    split: {type: T, optional: true, decides_shape: true, doc: Size of each part; equal if absent.}
  outputs:
    outputs...: {type: T, variadic: true, doc: "The parts, in order."}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: Axis to cut along.}
    split: {type: ints, doc: Size of each part; equal if absent.}
  shape: split
  propagates: true
  outputs_counted_by: [split]
  no_op: [input]
  changes:
    2:
      note: The sizes come from the attribute alone, and `axis` defaults to 0.
      convert: same
      inputs: {split: null}
      outputs:
        outputs: {type: T, variadic: true, doc: "The parts, in order."}
        outputs...: null
      types: {T: tensors_ir3}
      attributes:
        axis: {default: 0}
      kernel: split
    11: {note: A negative axis counts from the end., convert: {negative_axes: [axis]}}
    13:
      note: The sizes move from an attribute to an input.
      convert: {down: split_as_slices}
      inputs:
        input: {differentiable: true}
        split:
          type: int64
          optional: true
          differentiable: false
          decides_shape: true
          doc: Size of each part; equal if absent.
      outputs:
        outputs: {differentiable: true}
      types: {T: tensors_ir4}
      attributes: {split: null}
    18:
      note: Adds `num_outputs`; either it or `split` must be given.
      convert: {up: split_with_count, down: split_with_sizes}
      attributes:
        num_outputs: {type: int, doc: "Number of equal parts, the last perhaps shorter; instead of split."}
      outputs_counted_by: [num_outputs, split]

Slice:
  doc: >-
    Takes a range of positions along some axes. Negative bounds count from the end, and bounds out of range are clamped.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to take from.}
  outputs:
    output: {type: T, doc: The selected elements.}
  types: {T: tensors_ir3}
  attributes:
    axes: {type: ints, doc: Axes that the bounds are for; the leading ones if absent.}
    ends: {type: ints, required: true, doc: Position to stop before on each listed axis.}
    starts: {type: ints, required: true, doc: First position on each listed axis.}
  shape: slice_
  propagates: true
  kernel: slice_
  no_op: [data]
  changes:
    10:
      note: The bounds and axes move from attributes to inputs, and `steps` is new.
      convert: {down: slice_without_steps}
      inputs:
        starts: {type: Tind, decides_shape: true, doc: First position on each listed axis.}
        ends: {type: Tind, decides_shape: true, doc: Position to stop before on each listed axis.}
        axes:
          type: Tind
          optional: true
          decides_shape: true
          doc: Axes that the bounds are for; the leading ones if absent.
        steps:
          type: Tind
          optional: true
          decides_shape: true
          doc: "Stride on each listed axis, negative to go backward; 1 if absent."
      types: {Tind: indices}
      attributes: {axes: null, ends: null, starts: null}
      no_op: [data if steps = 1]
      simplify: slice
    11: {note: A negative axis counts from the end., convert: {down: slice_from_front}}
    13:
      note: Spells out how bounds are clamped, and declares differentiability.
      convert: same
      inputs:
        data: {differentiable: true}
        starts: {differentiable: false}
        ends: {differentiable: false}
        axes: {differentiable: false}
        steps: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}

Pad:
  doc: Adds cells at the ends of axes, or removes them where a count is negative.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to pad.}
  outputs:
    output: {type: T, doc: The padded tensor.}
  types: {T: floats_ir3}
  attributes:
    mode: {type: string, default: constant, choices: [constant, reflect, edge], doc: Where new cells get their values.}
    paddings: {type: ints, required: true, doc: "Cells before each axis, then cells after each."}
    value: {type: float, default: 0.0, doc: Fills new cells in constant mode.}
  shape: pad(paddings)
  changes:
    2:
      note: Renames `paddings` to `pads`.
      convert: {up: pads_by_new_name}
      attributes:
        pads: {type: ints, required: true, doc: "Cells before each axis, then cells after each."}
        paddings: null
      shape: pad
      kernel: pad
      no_op: [data if pads = 0]
    11:
      note: The counts and the fill value move from attributes to inputs.
      convert: {moved: {value: constant_value}, widen_integers: true}
      inputs:
        pads: {type: int64, decides_shape: true, doc: "Cells before each axis, then cells after each."}
        constant_value: {type: T, optional: true, doc: Scalar that fills new cells in constant mode; zero if absent.}
      types: {T: numbers_ir3}
      attributes: {pads: null, value: null}
    13:
      note: Declares differentiability.
      convert: {widen_integers: true}
      inputs:
        data: {differentiable: true}
        pads: {differentiable: false}
        constant_value: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    18:
      note: Adds `axes`.
      convert: {down: pad_all_axes}
      inputs:
        axes:
          type: Tind
          optional: true
          differentiable: false
          decides_shape: true
          doc: Axes that the counts are for; all if absent.
      types: {Tind: indices}
    19:
      note: Adds the mode wrap.
      convert: {down: wrap_by_gathering}
      attributes:
        mode: {choices: [constant, reflect, edge, wrap]}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

CenterCropPad:
  doc: Brings axes to given sizes by cropping or zero-padding evenly at both ends.
  since: 18
  inputs:
    input_data: {type: T, differentiable: true, doc: Tensor to fit.}
    shape: {type: Tind, differentiable: false, decides_shape: true, doc: Wanted size of each listed axis.}
  outputs:
    output_data: {type: T, differentiable: true, doc: The fitted tensor.}
  types: {T: tensors_ir4, Tind: indices}
  attributes:
    axes: {type: ints, doc: Axes that the sizes are for; all if absent.}
  shape: center_crop_pad

Compress:
  doc: Keeps the slices along an axis for which a mask is true.
  since: 9
  inputs:
    input: {type: T, doc: Tensor to filter.}
    condition: {type: T1, doc: "The mask, a vector; slices past its end are dropped."}
  outputs:
    output: {type: T, doc: The kept slices.}
  types: {T: tensors_ir3, T1: bool}
  attributes:
    axis: {type: int, doc: Axis to filter; the flattened tensor if absent.}
  shape: compress
  kernel: compress
  changes:
    11:
      note: A negative axis counts from the end. Declares differentiability.
      convert: {negative_axes: [axis]}
      inputs:
        input: {differentiable: true}
        condition: {differentiable: false}
      outputs:
        output: {differentiable: true}
    28: {types: {T: tensors_ir4}}

ReverseSequence:
  doc: Reverses the first steps of each sequence in a batch and leaves its padding in place.
  since: 10
  inputs:
    input: {type: T, doc: "Sequences, with time and batch as the first two axes."}
    sequence_lens: {type: int64, doc: Number of steps to reverse in each.}
  outputs:
    Y: {type: T, doc: The reversed sequences.}
  types: {T: tensors_ir3}
  attributes:
    batch_axis: {type: int, default: 1, doc: Which of the first two axes is the batch.}
    time_axis: {type: int, default: 0, doc: Which of the first two axes is time.}
  shape: reverse_sequence
  kernel: reverse_sequence
  changes:
    28: {types: {T: tensors_ir4}}
