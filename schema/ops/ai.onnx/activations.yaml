# Activation functions.

Relu:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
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
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: floats_ir4}
    14: {types: {T: signed_numbers_ir4}}

LeakyRelu:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 0.01, doc: TODO}
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      attributes: {consumed_inputs: null}
    16: {types: {T: floats_ir4}}

PRelu:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
    slope: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      attributes: {consumed_inputs: null}
    7: {note: TODO}
    9:
      note: TODO
      inputs:
        X: {differentiable: true}
        slope: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: wide_numbers_ir3}
    16: {types: {T: wide_numbers_ir4}}

ThresholdedRelu:
  doc: TODO
  since: 10
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 1.0, doc: TODO}
  changes:
    22: {types: {T: floats_ir4}}

Elu:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 1.0, doc: TODO}
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      attributes: {consumed_inputs: null}
    22: {types: {T: floats_ir4}}

Celu:
  doc: TODO
  since: 12
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: float}
  attributes:
    alpha: {type: float, default: 1.0, doc: TODO}
  changes:
    28: {types: {T: floats_ir4}}

Selu:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 1.6732, doc: TODO}
    consumed_inputs: {type: ints, doc: TODO}
    gamma: {type: float, default: 1.0507, doc: TODO}
  changes:
    6:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      attributes:
        alpha: {default: 1.6732632}
        gamma: {default: 1.050701}
        consumed_inputs: null
    22: {types: {T: floats_ir4}}

Gelu:
  doc: TODO
  since: 20
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir4}
  attributes:
    approximate: {type: string, default: none, choices: any, doc: TODO}

GeGLU:
  doc: TODO
  since: 29
  inputs:
    A: {type: T, differentiable: true, doc: TODO}
    B: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir4}
  attributes:
    approximate: {type: string, default: none, choices: any, doc: TODO}

Swish:
  doc: TODO
  since: 24
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir4}
  attributes:
    alpha: {type: float, default: 1.0, doc: TODO}

SwiGLU:
  doc: TODO
  since: 28
  inputs:
    A: {type: T, differentiable: true, doc: TODO}
    B: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir4}
  attributes:
    alpha: {type: float, default: 1.0, doc: TODO}

HardSwish:
  doc: TODO
  since: 14
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Mish:
  doc: TODO
  since: 18
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Sigmoid:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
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
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: floats_ir4}

HardSigmoid:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 0.2, doc: TODO}
    beta: {type: float, default: 0.5, doc: TODO}
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      attributes: {consumed_inputs: null}
    22: {types: {T: floats_ir4}}

Softplus:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Softsign:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}

Shrink:
  doc: TODO
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {T: numbers_ir3}
  attributes:
    bias: {type: float, default: 0.0, doc: TODO}
    lambd: {type: float, default: 0.5, doc: TODO}

Softmax:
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
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}
      attributes:
        axis: {default: -1}

LogSoftmax:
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
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}
      attributes:
        axis: {default: -1}

Hardmax:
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
    11: {note: TODO}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}
      attributes:
        axis: {default: -1}
