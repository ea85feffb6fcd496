# Reading and changing shapes, and moving axes.

Shape:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    shape: {type: T1, doc: TODO}
  types: {T: tensors_ir3, T1: int64}
  changes:
    13:
      note: TODO
      inputs:
        data: {differentiable: false}
      outputs:
        shape: {differentiable: false}
      types: {T: tensors_ir4}
    15:
      note: TODO
      attributes:
        end: {type: int, doc: TODO}
        start: {type: int, default: 0, doc: TODO}
    19: {types: {T: tensors_ir9}}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Size:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    size: {type: T1, doc: TODO}
  types: {T: tensors_ir3, T1: int64}
  changes:
    13:
      note: TODO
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
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    reshaped: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
    shape: {type: ints, doc: TODO}
  changes:
    5:
      note: TODO
      inputs:
        shape: {type: int64, doc: TODO}
      types: {T: tensors_ir3}
      attributes: {consumed_inputs: null, shape: null}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        shape: {differentiable: false}
      outputs:
        reshaped: {differentiable: true}
      types: {T: tensors_ir4}
    14:
      note: TODO
      attributes:
        allowzero: {type: int, default: 0, doc: TODO}
    19: {types: {T: tensors_ir9}}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Flatten:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, default: 1, doc: TODO}
  changes:
    9: {types: {T: tensors_ir3}}
    11: {note: TODO}
    13:
      note: TODO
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
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    squeezed: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  attributes:
    axes: {type: ints, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        axes: {type: int64, optional: true, differentiable: false, doc: TODO}
      outputs:
        squeezed: {differentiable: true}
      types: {T: tensors_ir4}
      attributes: {axes: null}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Unsqueeze:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    expanded: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  attributes:
    axes: {type: ints, required: true, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        axes: {type: int64, differentiable: false, doc: TODO}
      outputs:
        expanded: {differentiable: true}
      types: {T: tensors_ir4}
      attributes: {axes: null}
    21: {types: {T: tensors_ir10}}
    23: {types: {T: tensors_ir11}}
    24: {types: {T: tensors_ir12}}
    25: {types: {T: tensors_ir13}}

Transpose:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
  outputs:
    transposed: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  attributes:
    perm: {type: ints, doc: TODO}
  changes:
    13:
      note: TODO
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
  doc: TODO
  since: 8
  inputs:
    input: {type: T, doc: TODO}
    shape: {type: int64, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  changes:
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
        shape: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}

Tile:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
    tiles: {type: T, doc: TODO}
    axis: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3, T1: int64}
  changes:
    6:
      note: TODO
      inputs:
        repeats: {type: T1, doc: TODO}
        tiles: null
        axis: null
      types: {T: tensors_ir3}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
        repeats: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}

DepthToSpace:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  attributes:
    blocksize: {type: int, required: true, doc: TODO}
  changes:
    11:
      note: TODO
      attributes:
        mode: {type: string, default: DCR, choices: any, doc: TODO}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    28: {note: TODO, determinism: unknown}

SpaceToDepth:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  attributes:
    blocksize: {type: int, required: true, doc: TODO}
  changes:
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    28:
      note: TODO
      attributes:
        mode: {type: string, default: DCR, choices: any, doc: TODO}
      determinism: unknown
