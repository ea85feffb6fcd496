# Cutting, joining and padding along axes.

Concat:
  doc: TODO
  since: 1
  inputs:
    inputs: {type: T, variadic: true, doc: TODO}
  outputs:
    concat_result: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: TODO}
  changes:
    4:
      note: TODO
      types: {T: tensors_ir3}
      attributes:
        axis: {required: true}
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        inputs: {differentiable: true}
      outputs:
        concat_result: {differentiable: true}
      types: {T: tensors_ir4}

Split:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
    split: {type: T, optional: true, doc: TODO}
  outputs:
    outputs...: {type: T, variadic: true, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: TODO}
    split: {type: ints, doc: TODO}
  changes:
    2:
      note: TODO
      inputs: {split: null}
      outputs:
        outputs: {type: T, variadic: true, doc: TODO}
        outputs...: null
      types: {T: tensors_ir3}
      attributes:
        axis: {default: 0}
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
        split: {type: int64, optional: true, differentiable: false, doc: TODO}
      outputs:
        outputs: {differentiable: true}
      types: {T: tensors_ir4}
      attributes: {split: null}
    18:
      note: TODO
      attributes:
        num_outputs: {type: int, doc: TODO}

Slice:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
    ends: {type: ints, required: true, doc: TODO}
    starts: {type: ints, required: true, doc: TODO}
  changes:
    10:
      note: TODO
      inputs:
        starts: {type: Tind, doc: TODO}
        ends: {type: Tind, doc: TODO}
        axes: {type: Tind, optional: true, doc: TODO}
        steps: {type: Tind, optional: true, doc: TODO}
      types: {Tind: indices}
      attributes: {axes: null, ends: null, starts: null}
    11: {note: TODO}
    13:
      note: TODO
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
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    mode: {type: string, default: constant, choices: any, doc: TODO}
    paddings: {type: ints, required: true, doc: TODO}
    value: {type: float, default: 0.0, doc: TODO}
  changes:
    2:
      note: TODO
      attributes:
        pads: {type: ints, required: true, doc: TODO}
        paddings: null
    11:
      note: TODO
      inputs:
        pads: {type: int64, doc: TODO}
        constant_value: {type: T, optional: true, doc: TODO}
      types: {T: numbers_ir3}
      attributes: {pads: null, value: null}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        pads: {differentiable: false}
        constant_value: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    18:
      note: TODO
      inputs:
        axes: {type: Tind, optional: true, differentiable: false, doc: TODO}
      types: {Tind: indices}
    19: {note: TODO}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

CenterCropPad:
  doc: TODO
  since: 18
  inputs:
    input_data: {type: T, differentiable: true, doc: TODO}
    shape: {type: Tind, differentiable: false, doc: TODO}
  outputs:
    output_data: {type: T, differentiable: true, doc: TODO}
  types: {T: tensors_ir4, Tind: indices}
  attributes:
    axes: {type: ints, doc: TODO}

Compress:
  doc: TODO
  since: 9
  inputs:
    input: {type: T, doc: TODO}
    condition: {type: T1, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3, T1: bool}
  attributes:
    axis: {type: int, doc: TODO}
  changes:
    11:
      note: TODO
      inputs:
        input: {differentiable: true}
        condition: {differentiable: false}
      outputs:
        output: {differentiable: true}
    28: {types: {T: tensors_ir4}}

ReverseSequence:
  doc: TODO
  since: 10
  inputs:
    input: {type: T, doc: TODO}
    sequence_lens: {type: int64, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  attributes:
    batch_axis: {type: int, default: 1, doc: TODO}
    time_axis: {type: int, default: 0, doc: TODO}
  changes:
    28: {types: {T: tensors_ir4}}
