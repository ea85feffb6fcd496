# Attention, position embeddings and key-value caches.

Attention:
  doc: >-
    Computes softmax(scale * Q @ K^T + mask) @ V for each head. Several query heads may share one key-value head, and
    keys and values may be cached between calls.
  since: 23
  inputs:
    Q: {type: T1, doc: "Queries, [N, heads, L, size] or [N, L, heads * size]."}
    K: {type: T1, doc: "Keys, [N, kv heads, S, size] or [N, S, kv heads * size]."}
    V: {type: T2, doc: "Values, laid out like K but with a head size of their own."}
    attn_mask: {type: U, optional: true, doc: "True where a query may see a key, or a number added to that score."}
    past_key: {type: T1, optional: true, doc: "Cached keys, [N, kv heads, past, size]."}
    past_value: {type: T2, optional: true, doc: "Cached values, given with past_key."}
  outputs:
    Y: {type: T1, doc: "The mixed values, laid out like Q."}
    present_key: {type: T1, optional: true, doc: The cached keys with the new ones appended.}
    present_value: {type: T2, optional: true, doc: The cached values with the new ones appended.}
    qk_matmul_output: {type: T1, optional: true, doc: "The scores, [N, heads, L, past + S]."}
  types: {T1: floats_ir4, T2: floats_ir4, U: reals_ir4}
  attributes:
    is_causal: {type: int, default: 0, doc: 1 hides the keys that come after each query.}
    kv_num_heads: {type: int, doc: "Heads in K and V, when they have three axes."}
    q_num_heads: {type: int, doc: "Heads in Q, when it has three axes."}
    qk_matmul_output_mode:
      type: int
      default: 0
      doc: Stage of the scores to output, 0 raw, 1 capped, 2 masked, 3 after softmax.
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) if absent.}
    softcap: {type: float, default: 0.0, doc: Squashes the scores within this bound by tanh; 0 leaves them.}
    softmax_precision: {type: int, doc: Code of the element type in which the softmax runs.}
  shape: attention
  changes:
    24:
      note: Adds `nonpad_kv_seqlen`, for caches kept outside the operator. A mask shorter than the keys hides the rest.
      convert: {up: mask_broadcast_to_keys, down: mask_padded_to_keys}
      inputs:
        nonpad_kv_seqlen: {type: int64, optional: true, doc: "How many keys of each sample are real, [N]."}
    25:
      note: Adds sliding windows.
      convert: same
      attributes:
        left_window_size: {type: int, default: -1, min: -1, doc: How far back a query sees; -1 for no limit.}
        right_window_size: {type: int, default: -1, min: -1, doc: How far ahead a query sees; -1 for no limit.}

LinearAttention:
  doc: >-
    Attention at a fixed cost for each token. Keys and values are folded into one state matrix for each head, which the
    queries read.
  since: 27
  inputs:
    query: {type: T, differentiable: true, doc: "Queries, [N, T, heads * key size]."}
    key: {type: T, differentiable: true, doc: "Keys, [N, T, kv heads * key size]."}
    value: {type: T, differentiable: true, doc: "Values, [N, T, state heads * value size]."}
    past_state:
      type: S
      optional: true
      differentiable: false
      doc: State to start from, [N, state heads, key size, value size]; zeros if absent.
    decay:
      type: T
      optional: true
      differentiable: true
      doc: Logarithm of the share of the state that each token keeps; for the gated rules.
    beta:
      type: T
      optional: true
      differentiable: true
      doc: How strongly each token corrects the state; for the delta rules.
  outputs:
    output: {type: T, differentiable: true, doc: "What the queries read, [N, T, heads * value size]."}
    present_state: {type: S, differentiable: false, doc: The state after the last token.}
  types: {T: floats_ir4_to_32bit, S: floats_ir4_to_32bit}
  attributes:
    chunk_size: {type: int, default: 64, doc: Suggested number of tokens to process at once; the result is the same.}
    kv_num_heads: {type: int, required: true, doc: Heads in the keys.}
    q_num_heads: {type: int, required: true, doc: Heads in the queries.}
    scale: {type: float, default: 0.0, doc: Factor on the output; 0 means 1 / sqrt(key size).}
    update_rule:
      type: string
      default: gated_delta
      choices: [linear, gated, delta, gated_delta]
      doc: How a token changes the state.
  shape: linear_attention
  determinism: unknown
  changes:
    29:
      note: Adds `v_num_heads` and the output `states`. A head may not be empty.
      convert: {up: without_empty_heads, down: one_value_head_for_each_key}
      outputs:
        states:
          type: S
          optional: true
          differentiable: false
          doc: The state after every token, with T as second axis.
      attributes:
        v_num_heads: {type: int, default: 0, doc: Heads in the values and the state; 0 means kv_num_heads.}

RotaryEmbedding:
  doc: Encodes position by turning pairs of features of each head through angles that depend on the token's place.
  since: 23
  inputs:
    X: {type: T, doc: "Features, [N, heads, L, size] or [N, L, heads * size]."}
    cos_cache: {type: T, doc: "Cosines of the angles, by position, or by sample and token without position_ids."}
    sin_cache: {type: T, doc: Sines of the same angles.}
    position_ids: {type: M, optional: true, doc: "Row of the caches for each token, [N, L]."}
  outputs:
    Y: {type: T, doc: "The turned features, in the same shape."}
  types: {T: floats_ir4_to_32bit, M: int64}
  attributes:
    interleaved: {type: int, default: 0, doc: 1 pairs neighbours; 0 pairs the first half with the second.}
    num_heads: {type: int, doc: "Heads in X, when it has three axes."}
    rotary_embedding_dim: {type: int, default: 0, doc: How many features of each head turn; 0 means all.}
  shape: rotary_embedding

TensorScatter:
  doc: Writes new tokens into a cache of fixed size, at an offset for each sample.
  since: 24
  inputs:
    past_cache: {type: T, differentiable: true, doc: "The cache, batch axis first."}
    update: {type: T, differentiable: true, doc: "New entries, shaped like the cache but for the sequence axis."}
    write_indices: {type: int64, optional: true, differentiable: false, doc: Offset for each sample; 0 if absent.}
  outputs:
    present_cache: {type: T, differentiable: true, doc: The cache after the write.}
  types: {T: tensors_ir12}
  attributes:
    axis: {type: int, default: -2, doc: The sequence axis; never the first.}
    mode:
      type: string
      default: linear
      choices: [linear, circular]
      doc: With circular, writes past the end wrap round.
  shape: tensor_scatter
  kernel: tensor_scatter
