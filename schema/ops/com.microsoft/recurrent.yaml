# Layers that carry a state from token to token.

LinearAttention:
  doc: Attention at a fixed cost for each token, through one state matrix for each head.
  since: 1
  inputs:
    query: {type: T, shape: "[N, T, q_num_heads * K]", doc: Queries.}
    key: {type: T, shape: "[N, T, _]", doc: Keys.}
    value: {type: T, shape: "[N, T, kv_num_heads * V]", doc: Values.}
    past_state: {type: S, optional: true, doc: State to start from.}
    decay: {type: T, optional: true, doc: Logarithm of the share of the state that each token keeps.}
    beta: {type: T, optional: true, doc: How strongly each token corrects the state.}
  outputs:
    output: {type: T, shape: "[N, T, max(q_num_heads, kv_num_heads) * V]", doc: What the queries read.}
    present_state:
      type: S
      shape: "[state_window, N, kv_num_heads, K, V] if state_window else [N, kv_num_heads, K, V]"
      dtype: query
      doc: The state after the last token.
  types: {T: floats_ir4_to_32bit, S: floats_ir4_to_32bit}
  attributes:
    chunk_size: {type: int, default: 64, doc: Suggested number of tokens to process at once.}
    kv_num_heads: {type: int, required: true, min: 1, doc: Number of key-value heads.}
    q_num_heads: {type: int, required: true, min: 1, doc: Heads in the queries.}
    scale: {type: float, default: 0.0, doc: Factor on the output; 0 means 1 / sqrt(key size).}
    state_window:
      type: int
      default: 0
      doc: If above 0, the states hold this many of the latest steps on a new first axis.
    update_rule:
      type: string
      default: gated_delta
      choices: [linear, gated, delta, gated_delta]
      doc: How a token changes the state.

LinearAttentionGate:
  doc: Computes the decay and beta of LinearAttention from their projections, in float32.
  since: 1
  inputs:
    a: {type: T, doc: "Projection for the decay, [N, T, heads]."}
    dt_bias: {type: TF, doc: "Added to a, by head."}
    decay_scale: {type: TF, doc: "Factor on the softplus, by head."}
    b: {type: T, optional: true, doc: Projection for beta.}
  outputs:
    decay: {type: T, shape: same_as(a), doc: The product of decay_scale and softplus(a + dt_bias).}
    beta: {type: T, optional: true, shape: same_as(a), doc: The sigmoid of b.}
  types: {T: floats_ir4_to_32bit, TF: float}

GatedDeltaNet:
  doc: LinearAttention for requests that are laid end to end, with the gate arithmetic built in.
  since: 1
  inputs:
    query: {type: T, doc: "Queries, [tokens, heads, key size], or all three projections packed together."}
    key: {type: T, optional: true, doc: "Keys, [tokens, heads, key size]."}
    value: {type: T, optional: true, doc: "Values, [tokens, heads, value size]."}
    cu_seqlens: {type: TI, optional: true, doc: "Where each request starts, then the total; equal lengths if absent."}
    decay: {type: TG, optional: true, doc: Logarithm of the share of the state that each token keeps.}
    beta: {type: TG, optional: true, doc: How strongly each token corrects the state.}
    initial_state: {type: TS, optional: true, doc: State to start from.}
    a_log: {type: TS, optional: true, doc: Logarithm of each head's decay rate.}
    dt_bias: {type: TS, optional: true, doc: Added to decay before its activation.}
    capture_count: {type: TI, optional: true, doc: Leading tokens of each request to record in state_update.}
    state_update_active: {type: TI, optional: true, doc: 0 turns the recording off.}
  outputs:
    output: {type: T, doc: "What the queries read, [tokens, heads, value size]."}
    final_state: {type: TS, optional: true, doc: The state after the last token.}
    state_update:
      type: TS
      optional: true
      doc: A record from which the state after each leading token can be rebuilt.
  types: {T: floats_ir4_to_32bit, TS: float, TG: floats_ir4_to_32bit, TI: int32}
  attributes:
    beta_activation: {type: string, default: none, choices: [none, sigmoid], doc: Applied to beta first.}
    chunk_size: {type: int, default: 64, doc: Suggested number of tokens to process at once.}
    gate_activation:
      type: string
      default: none
      choices: any
      doc: How decay is turned into a logarithm of the kept share.
    gate_lower_bound: {type: float, default: -5.0, doc: Least value of that logarithm under the sigmoid gate.}
    qk_l2_norm: {type: int, default: 0, doc: 1 scales each query and key to unit length.}
    scale: {type: float, default: 0.0, doc: Factor on the output; 0 means 1 / sqrt(key size).}
    state_update_capacity: {type: int, default: 0, doc: Most tokens of a request that state_update records.}
    update_rule:
      type: string
      default: gated_delta
      choices: [linear, gated, delta, gated_delta]
      doc: How a token changes the state.
  shape: gated_delta_net

GatedDeltaNetStateReplay:
  doc: Rebuilds a state of GatedDeltaNet from a snapshot and the recorded updates of the tokens that were kept.
  since: 1
  inputs:
    source_backing: {type: T, doc: Flat buffer that holds the snapshot.}
    capsule_backing: {type: T, doc: Flat buffer that holds the record.}
    destination_backing: {type: T, doc: Flat buffer to write into.}
    metadata: {type: TI, doc: "Offsets into the buffers, sizes, and the number of tokens kept."}
  outputs:
    destination_out: {type: T, shape: same_as(destination_backing), doc: That buffer after the write.}
  types: {T: float, TI: int64}

CausalConvWithState:
  doc: >-
    Convolves each channel using only past positions of the last spatial axis, and hands on the history for the next
    chunk.
  since: 1
  inputs:
    input: {type: T, doc: "A chunk of samples, [N, C, ...]."}
    weight: {type: T, doc: "One filter for each channel, [C, 1, ...]."}
    bias: {type: T, optional: true, doc: "Added to each channel, [C]."}
    past_state: {type: T, optional: true, doc: State to start from.}
  outputs:
    output: {type: T, doc: The filtered samples.}
    present_state: {type: T, doc: The state after the last token.}
    state_update: {type: T, optional: true, doc: A record from which the state after each leading token can be rebuilt.}
  types: {T: floats_ir4_to_32bit}
  attributes:
    activation:
      type: string
      default: none
      choices: [none, silu, swish]
      doc: Applied to the result; silu and swish are the same.
    channels_last: {type: int, default: 0, doc: 1 if the channels are the last axis.}
    dilation: {type: int, default: 1, doc: Gap between kernel taps.}
    input_channel_offset: {type: int, default: 0, doc: First channel to use.}
    input_channels: {type: int, default: 0, doc: Number of channels to use; 0 means all.}
    ndim: {type: int, default: 1, doc: Number of spatial axes.}
    state_channels_last: {type: int, default: -1, doc: Like channels_last for the state alone; -1 follows it.}
    state_length: {type: int, default: 0, doc: Samples of history to keep; 0 keeps just what the kernel needs.}
    state_update_capacity: {type: int, default: 0, doc: Most tokens of a request that state_update records.}
    state_window:
      type: int
      default: 0
      doc: If above 0, the states hold this many of the latest steps on a new first axis.
  shape: causal_conv_nd_with_state

VarlenCausalConvWithState:
  doc: CausalConvWithState for sequences that are laid end to end.
  since: 1
  inputs:
    input: {type: T, shape: "[T, C]", doc: Samples.}
    weight: {type: T, shape: "[C, 1, K]", doc: One filter for each channel.}
    cumulative_sequence_length: {type: M, doc: "Where each sequence starts, then the total, [N + 1]."}
    bias: {type: T, optional: true, shape: "[C]", doc: Added to each channel.}
    initial_state: {type: T, shape: "[N, C, (K - 1) * dilation]", doc: State to start from.}
    capture_count: {type: M, optional: true, doc: Leading tokens of each request to record in state_update.}
    kernel_delta: {type: T, optional: true, doc: Changes to the kernel for each token.}
    previous_mask: {type: T, optional: true, doc: "Factor on the previous token's term, with kernel_delta."}
  outputs:
    output: {type: T, shape: "[T, C]", doc: The filtered samples.}
    final_state: {type: T, shape: "[N, C, (K - 1) * dilation]", doc: The state after the last token.}
    state_update:
      type: T
      optional: true
      shape: "[N, state_update_capacity, C]"
      doc: A record from which the state after each leading token can be rebuilt.
  types: {T: floats_ir4_to_32bit, M: int32}
  attributes:
    activation:
      type: string
      default: none
      choices: [none, silu, swish]
      doc: Applied to the result; silu and swish are the same.
    delta_offset: {type: int, default: 0, doc: Tap of kernel_delta that belongs to the current token.}
    dilation: {type: int, default: 1, min: 1, doc: Gap between kernel taps.}
    group_size: {type: int, default: 1, doc: Channels that share an entry of kernel_delta.}
    state_update_capacity: {type: int, default: 0, doc: Most tokens of a request that state_update records.}

ConvStateReplay:
  doc: Rebuilds the history of a causal convolution from a snapshot and the recorded tokens that were kept.
  since: 1
  inputs:
    source_backing: {type: T, doc: Flat buffer that holds the snapshot.}
    capture_backing: {type: T, doc: Flat buffer that holds the record.}
    destination_backing: {type: T, doc: Flat buffer to write into.}
    metadata: {type: TI, doc: "Offsets into the buffers, sizes, and the number of tokens kept."}
  outputs:
    destination_out: {type: T, shape: same_as(destination_backing), doc: That buffer after the write.}
  types: {T: [float16, float], TI: int64}

Mamba2Verify:
  doc: >-
    Runs the convolution, recurrence and gated norm of a Mamba-2 layer over draft tokens, saving the state after each.
  since: 1
  inputs:
    projection: {type: T, shape: "[R, _]", doc: "Gate, convolution input and time step of each token, side by side."}
    conv_state: {type: T, doc: Saved histories of the convolution.}
    ssm_state: {type: F, doc: Saved states of the recurrence.}
    conv_weight: {type: T, doc: One filter of four taps for each channel.}
    conv_bias: {type: T, doc: Added to each channel.}
    dt_bias: {type: F, doc: Added to each head's time step.}
    A_negative: {type: F, doc: "Decay rate of each head, below zero."}
    D: {type: F, doc: Weight of each head's skip path.}
    norm_weight: {type: F, doc: Gain of the final norm.}
    state_row: {type: I, doc: Which saved state to start from.}
  outputs:
    Y: {type: T, shape: "[R, heads * head_dim]", doc: "The layer's result for each token."}
    conv_snapshots: {type: T, shape: same_as(conv_state), doc: The history after each token.}
    ssm_snapshots: {type: F, shape: same_as(ssm_state), doc: The state after each token.}
    xbc:
      type: T
      optional: true
      shape: "[R, heads * head_dim + 2 * n_groups * d_state]"
      doc: What the convolution gave.
    readout:
      type: F
      optional: true
      shape: "[R, heads * head_dim]"
      doc: "What the recurrence gave, before the gate."
  types: {T: bfloat16, F: float, I: int32}
  attributes:
    d_state: {type: int, default: 128, doc: Size of the state for each feature.}
    epsilon: {type: float, default: 1.0e-05, doc: Added under the square root to keep the divisor above zero.}
    head_dim: {type: int, default: 64, doc: Features in a head.}
    heads: {type: int, required: true, doc: Number of heads.}
    n_groups: {type: int, required: true, doc: Groups of heads that share their input and output maps.}
    time_step_min: {type: float, default: 0.001, doc: Smallest time step.}

AttnLSTM:
  doc: An LSTM that attends to a memory at each step, with additive attention.
  since: 1
  inputs:
    X: {type: T, shape: "[S, N, _]", doc: Sequences.}
    W: {type: T, shape: "[D, 4 * hidden_size, _]", doc: Input weights.}
    R: {type: T, shape: "[D, 4 * hidden_size, hidden_size]", doc: Recurrent weights.}
    B: {type: T, optional: true, shape: "[D, 8 * hidden_size]", doc: "Biases for W, then for R."}
    sequence_lens: {type: T1, optional: true, shape: "[N]", doc: True length of each sequence.}
    initial_h: {type: T, optional: true, doc: Hidden state to start from; zeros if absent.}
    initial_c: {type: T, optional: true, doc: Cell state to start from; zeros if absent.}
    P: {type: T, optional: true, shape: "[D, 3 * hidden_size]", doc: Peephole weights of the three gates.}
    QW: {type: T, optional: true, doc: Projects the hidden state to a query.}
    MW: {type: T, optional: true, doc: Projects the memory to keys.}
    V: {type: T, optional: true, doc: Reduces each query-key sum to a score.}
    M: {type: T, optional: true, shape: "[N, _, _]", doc: The memory.}
    memory_seq_lens: {type: T1, optional: true, doc: "True length of each memory, [N]."}
    AW: {type: T, optional: true, doc: Projects the context and hidden state to the attention vector.}
  outputs:
    Y: {type: T, optional: true, shape: "[S, D, N, hidden_size]", doc: The hidden state at every step.}
    Y_h: {type: T, optional: true, shape: "[D, N, hidden_size]", doc: The last hidden state.}
    Y_c: {type: T, optional: true, shape: "[D, N, hidden_size]", doc: The last cell state.}
  types: {T: [float, double], T1: int32}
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
    hidden_size: {type: int, min: 1, doc: Width of the hidden state.}
    input_forget: {type: int, default: 0, doc: 1 ties the forget gate to the input gate.}

DynamicQuantizeLSTM:
  doc: An LSTM with 8-bit weights, which quantises its activations as it runs.
  since: 1
  inputs:
    X: {type: T, doc: "Sequences, [steps, N, features]."}
    W: {type: T2, doc: "Input weights, [directions, features, 4 * hidden]."}
    R: {type: T2, doc: "Recurrent weights, [directions, hidden, 4 * hidden]."}
    B: {type: T, optional: true, doc: "Biases for W, then for R, [directions, 8 * hidden]."}
    sequence_lens: {type: T1, optional: true, doc: "True length of each sequence, [N]."}
    initial_h: {type: T, optional: true, doc: Hidden state to start from; zeros if absent.}
    initial_c: {type: T, optional: true, doc: Cell state to start from; zeros if absent.}
    P: {type: T, optional: true, doc: "Peephole weights of the three gates, [directions, 3 * hidden]."}
    W_scale: {type: T, doc: Step of W.}
    W_zero_point: {type: T2, doc: Code for zero in W.}
    R_scale: {type: T, doc: Step of R.}
    R_zero_point: {type: T2, doc: Code for zero in R.}
  outputs:
    Y: {type: T, optional: true, doc: "The hidden state at every step, [steps, directions, N, hidden]."}
    Y_h: {type: T, optional: true, doc: "The last hidden state, [directions, N, hidden]."}
    Y_c: {type: T, optional: true, doc: "The last cell state, [directions, N, hidden]."}
  types: {T: float, T1: int32, T2: ints_8bit}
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
  shape: rnn(4, 1)
