# Attention, position embeddings and key-value caches.

Attention:
  doc: TODO
  since: 23
  inputs:
    Q: {type: T1, doc: TODO}
    K: {type: T1, doc: TODO}
    V: {type: T2, doc: TODO}
    attn_mask: {type: U, optional: true, doc: TODO}
    past_key: {type: T1, optional: true, doc: TODO}
    past_value: {type: T2, optional: true, doc: TODO}
  outputs:
    Y: {type: T1, doc: TODO}
    present_key: {type: T1, optional: true, doc: TODO}
    present_value: {type: T2, optional: true, doc: TODO}
    qk_matmul_output: {type: T1, optional: true, doc: TODO}
  types: {T1: floats_ir4, T2: floats_ir4, U: reals_ir4}
  attributes:
    is_causal: {type: int, default: 0, doc: TODO}
    kv_num_heads: {type: int, doc: TODO}
    q_num_heads: {type: int, doc: TODO}
    qk_matmul_output_mode: {type: int, default: 0, doc: TODO}
    scale: {type: float, doc: TODO}
    softcap: {type: float, default: 0.0, doc: TODO}
    softmax_precision: {type: int, doc: TODO}
  changes:
    24:
      note: TODO
      inputs:
        nonpad_kv_seqlen: {type: int64, optional: true, doc: TODO}
    25:
      note: TODO
      attributes:
        left_window_size: {type: int, default: -1, doc: TODO}
        right_window_size: {type: int, default: -1, doc: TODO}

LinearAttention:
  doc: TODO
  since: 27
  inputs:
    query: {type: T, differentiable: true, doc: TODO}
    key: {type: T, differentiable: true, doc: TODO}
    value: {type: T, differentiable: true, doc: TODO}
    past_state: {type: S, optional: true, differentiable: false, doc: TODO}
    decay: {type: T, optional: true, differentiable: true, doc: TODO}
    beta: {type: T, optional: true, differentiable: true, doc: TODO}
  outputs:
    output: {type: T, differentiable: true, doc: TODO}
    present_state: {type: S, differentiable: false, doc: TODO}
  types: {T: floats_ir4_to_32bit, S: floats_ir4_to_32bit}
  attributes:
    chunk_size: {type: int, default: 64, doc: TODO}
    kv_num_heads: {type: int, required: true, doc: TODO}
    q_num_heads: {type: int, required: true, doc: TODO}
    scale: {type: float, default: 0.0, doc: TODO}
    update_rule: {type: string, default: gated_delta, choices: any, doc: TODO}
  determinism: unknown
  changes:
    29:
      note: TODO
      outputs:
        states: {type: S, optional: true, differentiable: false, doc: TODO}
      attributes:
        v_num_heads: {type: int, default: 0, doc: TODO}

RotaryEmbedding:
  doc: TODO
  since: 23
  inputs:
    X: {type: T, doc: TODO}
    cos_cache: {type: T, doc: TODO}
    sin_cache: {type: T, doc: TODO}
    position_ids: {type: M, optional: true, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir4_to_32bit, M: int64}
  attributes:
    interleaved: {type: int, default: 0, doc: TODO}
    num_heads: {type: int, doc: TODO}
    rotary_embedding_dim: {type: int, default: 0, doc: TODO}

TensorScatter:
  doc: TODO
  since: 24
  inputs:
    past_cache: {type: T, differentiable: true, doc: TODO}
    update: {type: T, differentiable: true, doc: TODO}
    write_indices: {type: int64, optional: true, differentiable: false, doc: TODO}
  outputs:
    present_cache: {type: T, differentiable: true, doc: TODO}
  types: {T: tensors_ir12}
  attributes:
    axis: {type: int, default: -2, doc: TODO}
    mode: {type: string, default: linear, choices: any, doc: TODO}
