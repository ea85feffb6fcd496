# Recurrent layers.

RNN:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
    W: {type: T, doc: TODO}
    R: {type: T, doc: TODO}
    B: {type: T, optional: true, doc: TODO}
    sequence_lens: {type: T1, optional: true, doc: TODO}
    initial_h: {type: T, optional: true, doc: TODO}
  outputs:
    Y: {type: T, optional: true, doc: TODO}
    Y_h: {type: T, optional: true, doc: TODO}
  types: {T: floats_ir3, T1: int32}
  attributes:
    activation_alpha: {type: floats, doc: TODO}
    activation_beta: {type: floats, doc: TODO}
    activations: {type: strings, default: [Tanh, Tanh], choices: any, doc: TODO}
    clip: {type: float, doc: TODO}
    direction: {type: string, default: forward, choices: any, doc: TODO}
    hidden_size: {type: int, doc: TODO}
    output_sequence: {type: int, default: 0, doc: TODO}
  changes:
    7:
      note: TODO
      attributes: {output_sequence: null}
    14:
      note: TODO
      inputs:
        X: {differentiable: true}
        W: {differentiable: true}
        R: {differentiable: true}
        B: {differentiable: true}
        sequence_lens: {differentiable: false}
        initial_h: {differentiable: false}
      outputs:
        Y: {differentiable: true}
        Y_h: {differentiable: true}
      attributes:
        layout: {type: int, default: 0, doc: TODO}
    22: {types: {T: floats_ir4}}

GRU:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
    W: {type: T, doc: TODO}
    R: {type: T, doc: TODO}
    B: {type: T, optional: true, doc: TODO}
    sequence_lens: {type: T1, optional: true, doc: TODO}
    initial_h: {type: T, optional: true, doc: TODO}
  outputs:
    Y: {type: T, optional: true, doc: TODO}
    Y_h: {type: T, doc: TODO}
  types: {T: floats_ir3, T1: int32}
  attributes:
    activation_alpha: {type: floats, doc: TODO}
    activation_beta: {type: floats, doc: TODO}
    activations: {type: strings, choices: any, doc: TODO}
    clip: {type: float, doc: TODO}
    direction: {type: string, default: foward, choices: any, doc: TODO}
    hidden_size: {type: int, doc: TODO}
    output_sequence: {type: int, default: 0, doc: TODO}
  changes:
    3:
      note: TODO
      outputs:
        Y_h: {optional: true}
      attributes:
        direction: {default: forward}
        linear_before_reset: {type: int, default: 0, doc: TODO}
    7:
      note: TODO
      attributes: {output_sequence: null}
    14:
      note: TODO
      inputs:
        X: {differentiable: true}
        W: {differentiable: true}
        R: {differentiable: true}
        B: {differentiable: true}
        sequence_lens: {differentiable: false}
        initial_h: {differentiable: false}
      outputs:
        Y: {differentiable: true}
        Y_h: {differentiable: true}
      attributes:
        layout: {type: int, default: 0, doc: TODO}
    22: {types: {T: floats_ir4}}

LSTM:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
    W: {type: T, doc: TODO}
    R: {type: T, doc: TODO}
    B: {type: T, optional: true, doc: TODO}
    sequence_lens: {type: T1, optional: true, doc: TODO}
    initial_h: {type: T, optional: true, doc: TODO}
    initial_c: {type: T, optional: true, doc: TODO}
    P: {type: T, optional: true, doc: TODO}
  outputs:
    Y: {type: T, optional: true, doc: TODO}
    Y_h: {type: T, optional: true, doc: TODO}
    Y_c: {type: T, optional: true, doc: TODO}
  types: {T: floats_ir3, T1: int32}
  attributes:
    activation_alpha: {type: floats, doc: TODO}
    activation_beta: {type: floats, doc: TODO}
    activations: {type: strings, choices: any, doc: TODO}
    clip: {type: float, doc: TODO}
    direction: {type: string, default: forward, choices: any, doc: TODO}
    hidden_size: {type: int, doc: TODO}
    input_forget: {type: int, default: 0, doc: TODO}
    output_sequence: {type: int, default: 0, doc: TODO}
  changes:
    7:
      note: TODO
      attributes: {output_sequence: null}
    14:
      note: TODO
      inputs:
        X: {differentiable: true}
        W: {differentiable: true}
        R: {differentiable: true}
        B: {differentiable: true}
        sequence_lens: {differentiable: false}
        initial_h: {differentiable: false}
        initial_c: {differentiable: false}
        P: {differentiable: true}
      outputs:
        Y: {differentiable: true}
        Y_h: {differentiable: true}
        Y_c: {differentiable: true}
      attributes:
        layout: {type: int, default: 0, doc: TODO}
    22: {types: {T: floats_ir4}}
