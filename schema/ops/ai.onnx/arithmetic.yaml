# Element-wise arithmetic.

Add:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      types: {T: wide_numbers_ir3}
      attributes: {consumed_inputs: null}
    7:
      note: TODO
      attributes: {axis: null, broadcast: null}
    13:
      note: TODO
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
      outputs:
        C: {differentiable: true}
      types: {T: wide_numbers_ir4}
    14: {types: {T: numbers_ir4}}

Sub:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      types: {T: wide_numbers_ir3}
      attributes: {consumed_inputs: null}
    7:
      note: TODO
      attributes: {axis: null, broadcast: null}
    13:
      note: TODO
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
      outputs:
        C: {differentiable: true}
      types: {T: wide_numbers_ir4}
    14: {types: {T: numbers_ir4}}

Mul:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      types: {T: wide_numbers_ir3}
      attributes: {consumed_inputs: null}
    7:
      note: TODO
      attributes: {axis: null, broadcast: null}
    13:
      note: TODO
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
      outputs:
        C: {differentiable: true}
      types: {T: wide_numbers_ir4}
    14: {types: {T: numbers_ir4}}

Div:
  doc: TODO
  since: 1
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      types: {T: wide_numbers_ir3}
      attributes: {consumed_inputs: null}
    7:
      note: TODO
      attributes: {axis: null, broadcast: null}
    13:
      note: TODO
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
      outputs:
        C: {differentiable: true}
      types: {T: wide_numbers_ir4}
    14: {types: {T: numbers_ir4}}

Mod:
  doc: TODO
  since: 10
  inputs:
    A: {type: T, doc: TODO}
    B: {type: T, doc: TODO}
  outputs:
    C: {type: T, doc: TODO}
  types: {T: numbers_ir3}
  attributes:
    fmod: {type: int, default: 0, doc: TODO}
  changes:
    13:
      note: TODO
      inputs:
        A: {differentiable: true}
        B: {differentiable: false}
      outputs:
        C: {differentiable: true}
      types: {T: numbers_ir4}
    28: {note: TODO}

Pow:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
    Y: {type: T, doc: TODO}
  outputs:
    Z: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: TODO}
    broadcast: {type: int, default: 0, doc: TODO}
  changes:
    7:
      note: TODO
      attributes: {axis: null, broadcast: null}
    12:
      note: TODO
      inputs:
        Y: {type: T1}
      types: {T: [floats_ir3, indices], T1: numbers_ir3}
    13:
      note: TODO
      inputs:
        X: {differentiable: true}
        Y: {differentiable: true}
      outputs:
        Z: {differentiable: true}
      types: {T: [floats_ir4, indices]}
    15: {types: {T1: numbers_ir4}}

Neg:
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
      types: {T: signed_numbers_ir3}
      attributes: {consumed_inputs: null}
    13:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: signed_numbers_ir4}

Abs:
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
      types: {T: numbers_ir3}
      attributes: {consumed_inputs: null}
    13:
      note: TODO
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: numbers_ir4}

Sign:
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
        input: {differentiable: false}
      outputs:
        output: {differentiable: false}
      types: {T: numbers_ir4}

Reciprocal:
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

Sqrt:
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

Sum:
  doc: TODO
  since: 1
  inputs:
    data_0: {type: T, variadic: true, doc: TODO}
  outputs:
    sum: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      attributes: {consumed_inputs: null}
    8: {note: TODO}
    13:
      note: TODO
      inputs:
        data_0: {differentiable: true}
      outputs:
        sum: {differentiable: true}
      types: {T: floats_ir4}

Mean:
  doc: TODO
  since: 1
  inputs:
    data_0: {type: T, variadic: true, doc: TODO}
  outputs:
    mean: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      attributes: {consumed_inputs: null}
    8: {note: TODO}
    13:
      note: TODO
      inputs:
        data_0: {differentiable: true}
      outputs:
        mean: {differentiable: true}
      types: {T: floats_ir4}

Min:
  doc: TODO
  since: 1
  inputs:
    data_0: {type: T, variadic: true, doc: TODO}
  outputs:
    min: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      attributes: {consumed_inputs: null}
    8: {note: TODO}
    12: {types: {T: numbers_ir3}}
    13:
      note: TODO
      inputs:
        data_0: {differentiable: true}
      outputs:
        min: {differentiable: true}
      types: {T: numbers_ir4}

Max:
  doc: TODO
  since: 1
  inputs:
    data_0: {type: T, variadic: true, doc: TODO}
  outputs:
    max: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
  changes:
    6:
      note: TODO
      attributes: {consumed_inputs: null}
    8: {note: TODO}
    12: {types: {T: numbers_ir3}}
    13:
      note: TODO
      inputs:
        data_0: {differentiable: true}
      outputs:
        max: {differentiable: true}
      types: {T: numbers_ir4}

Clip:
  doc: TODO
  since: 1
  inputs:
    input: {type: T, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: TODO}
    max: {type: float, doc: TODO}
    min: {type: float, doc: TODO}
  changes:
    6:
      note: TODO
      attributes:
        max: {default: 3.4028235e+38}
        min: {default: -3.4028235e+38}
        consumed_inputs: null
    11:
      note: TODO
      inputs:
        min: {type: T, optional: true, doc: TODO}
        max: {type: T, optional: true, doc: TODO}
      attributes: {max: null, min: null}
    12: {types: {T: numbers_ir3}}
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
        min: {differentiable: false}
        max: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: numbers_ir4}

Ceil:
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
        X: {differentiable: false}
      outputs:
        Y: {differentiable: false}
      types: {T: floats_ir4}

Floor:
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
        X: {differentiable: false}
      outputs:
        Y: {differentiable: false}
      types: {T: floats_ir4}

Round:
  doc: TODO
  since: 11
  inputs:
    X: {type: T, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T, differentiable: false, doc: TODO}
  types: {T: floats_ir3}
  changes:
    22: {types: {T: floats_ir4}}
