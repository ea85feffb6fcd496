# Comparisons, and logic on truth values and on bits.

Equal:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T1, doc: TODO}
  types: {T: [indices, bool], T1: bool}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
  changes:
    7:
      note: TODO
      attributes: {axis: null, broadcast: null}
    11: {types: {T: reals_ir3}}
    13:
      note: TODO
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false}
      types: {T: reals_ir4}
    19: {types: {T: castable_ir4}}

Less:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T1, doc: TODO}
  types: {T: floats_ir3, T1: bool}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
  changes:
    7:
      note: TODO
      attributes: {axis: null, broadcast: null}
    9: {types: {T: numbers_ir3}}
    13:
      note: TODO
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false}
      types: {T: numbers_ir4}

LessOrEqual:
  doc: TODO
  since: 12
  inputs:
    A: {type: T, differentiable: false, doc: TODO}
    B: {type: T, differentiable: false, doc: TODO}
  outputs:
    C: {type: T1, differentiable: false, doc: TODO}
  types: {T: numbers_ir3, T1: bool}
  changes:
    16: {types: {T: numbers_ir4}}

Greater:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T1, doc: TODO}
  types: {T: floats_ir3, T1: bool}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
  changes:
    7:
      note: TODO
      attributes: {axis: null, broadcast: null}
    9: {types: {T: numbers_ir3}}
    13:
      note: TODO
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false}
      types: {T: numbers_ir4}

GreaterOrEqual:
  doc: TODO
  since: 12
  inputs:
    A: {type: T, differentiable: false, doc: TODO}
    B: {type: T, differentiable: false, doc: TODO}
  outputs:
    C: {type: T1, differentiable: false, doc: TODO}
  types: {T: numbers_ir3, T1: bool}
  changes:
    16: {types: {T: numbers_ir4}}

IsInf:
  doc: TODO
  since: 10
  inputs:
    X: {type: T1, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T2, differentiable: false, doc: TODO}
  types: {T1: [float, double], T2: bool}
  attributes:
    detect_negative: {type: int, default: 1, doc: TODO}
    detect_positive: {type: int, default: 1, doc: TODO}
  changes:
    20: {types: {T1: floats_ir9}}

IsNaN:
  doc: TODO
  since: 9
  inputs:
    X: {type: T1, doc: TODO}
  outputs:
    Y: {type: T2, doc: TODO}
  types: {T1: floats_ir3, T2: bool}
  changes:
    13:
      note: TODO
      inputs:
        X: {differentiable: false}
      outputs:
        Y: {differentiable: false}
      types: {T1: floats_ir4}
    20: {types: {T1: floats_ir9}}

Not:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T, differentiable: false, doc: TODO}
  types: {T: bool}

And:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T1, doc: TODO}
  types: {T: bool, T1: bool}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
  changes:
    7:
      note: TODO
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false}
      attributes: {axis: null, broadcast: null}

Or:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T1, doc: TODO}
  types: {T: bool, T1: bool}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
  changes:
    7:
      note: TODO
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false}
      attributes: {axis: null, broadcast: null}

Xor:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T1, doc: TODO}
  types: {T: bool, T1: bool}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
  changes:
    7:
      note: TODO
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false}
      attributes: {axis: null, broadcast: null}

Where:
  doc: TODO
  since: 9
  inputs:
    condition: {type: B, differentiable: false, doc: TODO}
    X: {type: T, differentiable: true, doc: TODO}
    Y: {type: T, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
  types: {B: bool, T: tensors_ir3}
  changes:
    16: {types: {T: tensors_ir4}}

BitwiseNot:
  doc: TODO
  since: 18
  inputs:
    X: {type: T, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T, differentiable: false, doc: TODO}
  types: {T: ints}

BitwiseAnd:
  doc: TODO
  since: 18
  inputs:
    A: {type: T, differentiable: false, doc: TODO}
    B: {type: T, differentiable: false, doc: TODO}
  outputs:
    C: {type: T, differentiable: false, doc: TODO}
  types: {T: ints}

BitwiseOr:
  doc: TODO
  since: 18
  inputs:
    A: {type: T, differentiable: false, doc: TODO}
    B: {type: T, differentiable: false, doc: TODO}
  outputs:
    C: {type: T, differentiable: false, doc: TODO}
  types: {T: ints}

BitwiseXor:
  doc: TODO
  since: 18
  inputs:
    A: {type: T, differentiable: false, doc: TODO}
    B: {type: T, differentiable: false, doc: TODO}
  outputs:
    C: {type: T, differentiable: false, doc: TODO}
  types: {T: ints}

BitShift:
  doc: TODO
  since: 11
  inputs:
    X: {type: T, differentiable: false, doc: TODO}
    Y: {type: T, differentiable: false, doc: TODO}
  outputs:
    Z: {type: T, differentiable: false, doc: TODO}
  types: {T: unsigned_ints}
  attributes:
    direction: {type: string, required: true, choices: any, doc: TODO}
  changes:
    28: {types: {T: ints}}
