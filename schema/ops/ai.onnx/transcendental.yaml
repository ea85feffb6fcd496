# Element-wise exponentials, logarithms and trigonometry.

Exp:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      attributes: {consumed_inputs: null}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}

Expm1:
  doc: TODO
  since: 29
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir4}

Log:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      attributes: {consumed_inputs: null}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}

Log1p:
  doc: TODO
  since: 29
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir4}

Erf:
  doc: TODO
  since: 9
  inputs:
    input: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: numbers_ir3}
  changes:
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}

Sin:
  doc: TODO
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Cos:
  doc: TODO
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Tan:
  doc: TODO
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Asin:
  doc: TODO
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Acos:
  doc: TODO
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Atan:
  doc: TODO
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Sinh:
  doc: TODO
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Cosh:
  doc: TODO
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Tanh:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      attributes: {consumed_inputs: null}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}

Asinh:
  doc: TODO
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Acosh:
  doc: TODO
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Atanh:
  doc: TODO
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}
