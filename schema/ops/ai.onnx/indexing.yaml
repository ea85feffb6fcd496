# Reading and writing elements by index.

Gather:
  doc: TODO
  since: 1
  inputs:
    data: {type: T, doc: TODO}
    indices: {type: Tind, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3, Tind: indices}
  attributes:
    axis: {type: int, default: 0, doc: TODO}
  changes:
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}

GatherElements:
  doc: TODO
  since: 11
  inputs:
    data: {type: T, doc: TODO}
    indices: {type: Tind, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3, Tind: indices}
  attributes:
    axis: {type: int, default: 0, doc: TODO}
  changes:
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}

GatherND:
  doc: TODO
  since: 11
  inputs:
    data: {type: T, doc: TODO}
    indices: {type: int64, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  changes:
    12:
      note: TODO
      attributes:
        batch_dims: {type: int, default: 0, doc: TODO}
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    29:
      note: TODO
      inputs:
        indices: {type: Tind}
      types: {Tind: indices}

Scatter:
  doc: TODO
  since: 9
  inputs:
    data: {type: T, doc: TODO}
    indices: {type: Tind, doc: TODO}
    updates: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3, Tind: indices}
  attributes:
    axis: {type: int, default: 0, doc: TODO}
  changes:
    11:
      note: TODO
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
        updates: {differentiable: true}
      outputs:
        output: {differentiable: true}
      deprecated: true

ScatterElements:
  doc: TODO
  since: 11
  inputs:
    data: {type: T, doc: TODO}
    indices: {type: Tind, doc: TODO}
    updates: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3, Tind: indices}
  attributes:
    axis: {type: int, default: 0, doc: TODO}
  changes:
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
        updates: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    16:
      note: TODO
      attributes:
        reduction: {type: string, default: none, choices: any, doc: TODO}
    18: {note: TODO}
    29: {note: TODO}

ScatterND:
  doc: TODO
  since: 11
  inputs:
    data: {type: T, doc: TODO}
    indices: {type: int64, doc: TODO}
    updates: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  changes:
    13:
      note: TODO
      inputs:
        data: {differentiable: true}
        indices: {differentiable: false}
        updates: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: tensors_ir4}
    16:
      note: TODO
      attributes:
        reduction: {type: string, default: none, choices: any, doc: TODO}
    18: {note: TODO}
    29:
      note: TODO
      inputs:
        indices: {type: Tind}
      types: {Tind: indices}

OneHot:
  doc: TODO
  since: 9
  inputs:
    indices: {type: T1, doc: TODO}
    depth: {type: T2, doc: TODO}
    values: {type: T3, doc: TODO}
  outputs:
    output: {type: T3, doc: TODO}
  types: {T1: numbers_ir3, T2: numbers_ir3, T3: tensors_ir3}
  attributes:
    axis: {type: int, default: -1, doc: TODO}
  changes:
    11:
      note: TODO
      inputs:
        indices: {differentiable: false}
        depth: {differentiable: false}
        values: {differentiable: false}
      outputs:
        output: {differentiable: false}
    28: {types: {T3: tensors_ir4}}
