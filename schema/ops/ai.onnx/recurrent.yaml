# Recurrent layers.
# Activations are also listed in lower case: exporters write them so, and runtimes accept it.

RNN:
  doc: Runs a plain recurrent layer over sequences, h = f(x @ W^T + h @ R^T + biases).
  since: 1
  inputs:
    X: {type: T, doc: "Sequences, [steps, N, features]."}
    W: {type: T, doc: "Input weights, [directions, hidden, features]."}
    R: {type: T, doc: "Recurrent weights, [directions, hidden, hidden]."}
    B: {type: T, optional: true, doc: "Biases for W, then for R, [directions, 2 * hidden]."}
    sequence_lens: {type: T1, optional: true, doc: "True length of each sequence, [N]."}
    initial_h: {type: T, optional: true, doc: Hidden state to start from; zeros if absent.}
  outputs:
    Y: {type: T, optional: true, doc: "The hidden state at every step, [steps, directions, N, hidden]."}
    Y_h: {type: T, optional: true, doc: "The last hidden state, [directions, N, hidden]."}
  types: {T: floats_ir3, T1: int32}
  attributes:
    activation_alpha: {type: floats, doc: "First parameter of each activation that takes one, in order."}
    activation_beta: {type: floats, doc: "Second parameter of each activation that takes one, in order."}
    activations:
      type: strings
      default: [Tanh, Tanh]
      choices:
        [Relu, Tanh, Sigmoid, Affine, LeakyRelu, ThresholdedRelu, ScaledTanh, HardSigmoid, Elu, Softsign, Softplus,
         relu, tanh, sigmoid, affine, leakyrelu, thresholdedrelu, scaledtanh, hardsigmoid, elu, softsign, softplus]
      doc: The function f, once for each direction.
    clip: {type: float, doc: Bound on the magnitude of what enters an activation.}
    direction: {type: string, default: forward, choices: [forward, reverse, bidirectional], doc: Which way time runs.}
    hidden_size: {type: int, doc: Width of the hidden state.}
    output_sequence: {type: int, default: 0, doc: 0 allows Y to be left out.}
  shape: rnn(1)
  changes:
    7:
      note: Drops `output_sequence`, and states that R is used transposed.
      convert: {ignored: [output_sequence]}
      attributes: {output_sequence: null}
      kernel: rnn
    14:
      note: Adds `layout` and declares differentiability.
      convert: {down: sequence_first}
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
        layout: {type: int, default: 0, doc: "1 moves the batch axis to the front of X, the states and the outputs."}
    22: {types: {T: floats_ir4}}

GRU:
  doc: Runs a gated recurrent unit over sequences. Weights are stacked in the order update, reset, candidate.
  since: 1
  inputs:
    X: {type: T, doc: "Sequences, [steps, N, features]."}
    W: {type: T, doc: "Input weights, [directions, 3 * hidden, features]."}
    R: {type: T, doc: "Recurrent weights, [directions, 3 * hidden, hidden]."}
    B: {type: T, optional: true, doc: "Biases for W, then for R, [directions, 6 * hidden]."}
    sequence_lens: {type: T1, optional: true, doc: "True length of each sequence, [N]."}
    initial_h: {type: T, optional: true, doc: Hidden state to start from; zeros if absent.}
  outputs:
    Y: {type: T, optional: true, doc: "The hidden state at every step, [steps, directions, N, hidden]."}
    Y_h: {type: T, doc: "The last hidden state, [directions, N, hidden]."}
  types: {T: floats_ir3, T1: int32}
  attributes:
    activation_alpha: {type: floats, doc: "First parameter of each activation that takes one, in order."}
    activation_beta: {type: floats, doc: "Second parameter of each activation that takes one, in order."}
    activations:
      type: strings
      choices:
        [Relu, Tanh, Sigmoid, Affine, LeakyRelu, ThresholdedRelu, ScaledTanh, HardSigmoid, Elu, Softsign, Softplus,
         relu, tanh, sigmoid, affine, leakyrelu, thresholdedrelu, scaledtanh, hardsigmoid, elu, softsign, softplus]
      doc: For each direction, the functions of the gates and of the candidate; Sigmoid and Tanh if absent.
    clip: {type: float, doc: Bound on the magnitude of what enters an activation.}
    direction:
      type: string
      default: foward
      choices: [forward, reverse, bidirectional, foward]
      doc: Which way time runs.
    hidden_size: {type: int, doc: Width of the hidden state.}
    output_sequence: {type: int, default: 0, doc: 0 allows Y to be left out.}
  shape: rnn(3)
  changes:
    3:
      note: Adds `linear_before_reset`, makes `Y_h` optional and corrects the misspelt default of `direction`.
      convert: {renamed: {direction: {foward: forward}}}
      outputs:
        Y_h: {optional: true}
      attributes:
        direction: {default: forward, choices: [forward, reverse, bidirectional]}
        linear_before_reset:
          type: int
          default: 0
          doc: 1 applies the reset gate after the product with R instead of before.
    7:
      note: Drops `output_sequence`, and states that R is used transposed.
      convert: {ignored: [output_sequence]}
      attributes: {output_sequence: null}
      kernel: gru
    14:
      note: Adds `layout` and declares differentiability.
      convert: {down: sequence_first}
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
        layout: {type: int, default: 0, doc: "1 moves the batch axis to the front of X, the states and the outputs."}
    22: {types: {T: floats_ir4}}

LSTM:
  doc: Runs a long short-term memory layer over sequences. Weights are stacked in the order input, output, forget, cell.
  since: 1
  inputs:
    X: {type: T, doc: "Sequences, [steps, N, features]."}
    W: {type: T, doc: "Input weights, [directions, 4 * hidden, features]."}
    R: {type: T, doc: "Recurrent weights, [directions, 4 * hidden, hidden]."}
    B: {type: T, optional: true, doc: "Biases for W, then for R, [directions, 8 * hidden]."}
    sequence_lens: {type: T1, optional: true, doc: "True length of each sequence, [N]."}
    initial_h: {type: T, optional: true, doc: Hidden state to start from; zeros if absent.}
    initial_c: {type: T, optional: true, doc: Cell state to start from; zeros if absent.}
    P: {type: T, optional: true, doc: "Peephole weights of the three gates, [directions, 3 * hidden]."}
  outputs:
    Y: {type: T, optional: true, doc: "The hidden state at every step, [steps, directions, N, hidden]."}
    Y_h: {type: T, optional: true, doc: "The last hidden state, [directions, N, hidden]."}
    Y_c: {type: T, optional: true, doc: "The last cell state, [directions, N, hidden]."}
  types: {T: floats_ir3, T1: int32}
  attributes:
    activation_alpha: {type: floats, doc: "First parameter of each activation that takes one, in order."}
    activation_beta: {type: floats, doc: "Second parameter of each activation that takes one, in order."}
    activations:
      type: strings
      choices:
        [Relu, Tanh, Sigmoid, Affine, LeakyRelu, ThresholdedRelu, ScaledTanh, HardSigmoid, Elu, Softsign, Softplus,
         relu, tanh, sigmoid, affine, leakyrelu, thresholdedrelu, scaledtanh, hardsigmoid, elu, softsign, softplus]
      doc: For each direction, the functions of the gates, the candidate and the output; Sigmoid, Tanh, Tanh if absent.
    clip: {type: float, doc: Bound on the magnitude of what enters an activation.}
    direction: {type: string, default: forward, choices: [forward, reverse, bidirectional], doc: Which way time runs.}
    hidden_size: {type: int, doc: Width of the hidden state.}
    input_forget: {type: int, default: 0, doc: 1 ties the forget gate to the input gate.}
    output_sequence: {type: int, default: 0, doc: 0 allows Y to be left out.}
  shape: rnn(4)
  changes:
    7:
      note: Drops `output_sequence`, and states that R is used transposed.
      convert: {ignored: [output_sequence]}
      attributes: {output_sequence: null}
      kernel: lstm
    14:
      note: Adds `layout` and declares differentiability.
      convert: {down: sequence_first}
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
        layout: {type: int, default: 0, doc: "1 moves the batch axis to the front of X, the states and the outputs."}
    22: {types: {T: floats_ir4}}
