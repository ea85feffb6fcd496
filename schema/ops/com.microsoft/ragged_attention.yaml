# Attention over sequences that are laid end to end.

RemovePadding:
  doc: Lays the real tokens of right-padded sequences end to end.
  since: 1
  inputs:
    input: {type: T, shape: "[N, L, D]", doc: Tokens.}
    sequence_token_count: {type: M, shape: "[N]", doc: Real tokens in each sequence.}
  outputs:
    output: {type: T, shape: "[?, D]", doc: The real tokens.}
    token_offset: {type: M, shape: "[N, L]", doc: "Place of each token in the padded batch, real tokens first."}
    cumulated_seq_len: {type: M, shape: "[N + 1]", doc: "Where each sequence starts, then the total."}
    max_seq_len: {type: M, shape: "[1]", doc: Length of the longest sequence.}
  types: {T: [float16, float], M: int32}

RestorePadding:
  doc: Undoes RemovePadding, filling the gaps with zeros.
  since: 1
  inputs:
    input: {type: T, shape: "[T, D]", doc: The real tokens.}
    token_offset: {type: M, shape: "[N, L]", doc: "Place of each token in the padded batch, real tokens first."}
  outputs:
    output: {type: T, shape: "[N, L, D]", doc: Padded sequences.}
  types: {T: [float16, float], M: int32}

PackedAttention:
  doc: Attention over sequences that are laid end to end without padding.
  since: 1
  inputs:
    input: {type: T, doc: "Tokens, [tokens, features]."}
    weights: {type: T, doc: "Projections to queries, keys and values, side by side."}
    bias: {type: T, doc: Added to the three projections.}
    token_offset: {type: M, doc: "Place of each token in the padded batch, real tokens first."}
    cumulative_sequence_length: {type: M, doc: "Where each sequence starts, then the total, [N + 1]."}
    attention_bias: {type: T, optional: true, doc: Added to the scores.}
  outputs:
    output: {type: T, doc: "The mixed values, one row for each token."}
  types: {T: [float16, float], M: int32}
  attributes:
    num_heads: {type: int, required: true, doc: Number of query heads.}
    qkv_hidden_sizes: {type: ints, doc: "Features of the queries, the keys and the values."}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
  shape: projected_attention(2)

PackedMultiHeadAttention:
  doc: MultiHeadAttention over sequences that are laid end to end without padding.
  since: 1
  inputs:
    query: {type: T, doc: "Queries, [tokens, heads * size], or all three projections packed together."}
    key: {type: T, optional: true, doc: "Keys, one row for each token."}
    value: {type: T, optional: true, doc: "Values, one row for each token."}
    bias: {type: T, optional: true, doc: Added to the three projections.}
    token_offset: {type: M, doc: "Place of each token in the padded batch, real tokens first."}
    cumulative_sequence_length: {type: M, doc: "Where each sequence starts, then the total, [N + 1]."}
    attention_bias: {type: T, optional: true, doc: Added to the scores.}
  outputs:
    output: {type: T, doc: "The mixed values, one row for each token."}
  types: {T: [float16, float], M: int32}
  attributes:
    mask_filter_value: {type: float, doc: Score given to masked keys.}
    num_heads: {type: int, required: true, doc: Number of query heads.}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
  shape: packed_multi_head_attention

PagedAttention:
  doc: Attention for ragged batches whose cache lives in fixed-size blocks, found through a table.
  since: 1
  inputs:
    query: {type: T, doc: "Queries, [tokens, heads * size], or all three projections packed together."}
    key: {type: T, optional: true, doc: "Keys, one row for each token."}
    value: {type: T, optional: true, doc: "Values, one row for each token."}
    key_cache: {type: T_CACHE, doc: "Blocks of keys, [blocks, block size, kv heads, size]."}
    value_cache: {type: T_CACHE, optional: true, doc: "Blocks of values, laid out alike."}
    cumulative_sequence_length: {type: S, doc: "Where each sequence starts, then the total, [N + 1]."}
    past_seqlens: {type: S, doc: "Cached tokens of each sequence, [N]."}
    block_table: {type: S, doc: "The blocks of each sequence, in order."}
    cos_cache: {type: T, optional: true, doc: "Cosines of the rotary angles, by position."}
    sin_cache: {type: T, optional: true, doc: Sines of the same angles.}
    slot_mapping: {type: S, optional: true, doc: Cache slot to write each new token to.}
    head_sink:
      type: T
      optional: true
      doc: For each head, a logit that takes a share of the softmax and gives no value.
    q_norm_weight: {type: T, optional: true, doc: Gain of an RMS normalisation of each query head.}
    k_norm_weight: {type: T, optional: true, doc: Gain of an RMS normalisation of each key head.}
    k_scale: {type: T_KV_SCALE, optional: true, doc: Step of a quantised key cache.}
    v_scale: {type: T_KV_SCALE, optional: true, doc: Step of a quantised value cache.}
    attention_metadata: {type: S, optional: true, doc: "Bounds on the lengths, held on the CPU."}
  outputs:
    output: {type: T, doc: "The mixed values, one row for each token."}
    key_cache_out: {type: T_CACHE, optional: true, doc: The key blocks after the write.}
    value_cache_out: {type: T_CACHE, optional: true, doc: The value blocks after the write.}
  types: {T: [float16, bfloat16], T_CACHE: [ints_8bit, float16, bfloat16, float8e4m3fn], T_KV_SCALE: float, S: int32}
  attributes:
    do_rotary: {type: int, doc: 1 applies a rotary embedding to the queries and keys.}
    is_causal: {type: int, default: 1, doc: 1 hides the keys that come after each query.}
    k_cache_dtype:
      type: string
      default: ""
      choices: any
      doc: What the key cache's elements stand for; their own type if empty.
    k_quant_type:
      type: string
      default: NONE
      choices: [NONE, PER_TENSOR, PER_CHANNEL]
      doc: What shares a scale in the key cache.
    kv_cache_layout:
      type: string
      default: SEPARATE
      choices: [SEPARATE, LATENT]
      doc: With LATENT one cache serves as both keys and values.
    kv_num_heads: {type: int, required: true, doc: Number of key-value heads.}
    local_window_size: {type: int, default: -1, doc: How far back a query sees; -1 for no limit.}
    num_heads: {type: int, required: true, doc: Number of query heads.}
    qk_norm_epsilon: {type: float, doc: Added to the mean square when queries and keys are normalised.}
    rotary_interleaved: {type: int, doc: "1 turns neighbouring features together, 0 the two halves."}
    rotary_offset: {type: int, doc: First feature of each head that turns.}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
    softcap: {type: float, doc: Squashes the scores within this bound by tanh; 0 leaves them.}
    v_cache_dtype:
      type: string
      default: ""
      choices: any
      doc: What the value cache's elements stand for; their own type if empty.
    v_head_size: {type: int, doc: Size of a value head in the LATENT layout.}
    v_quant_type:
      type: string
      default: NONE
      choices: [NONE, PER_TENSOR, PER_CHANNEL]
      doc: What shares a scale in the value cache.
  shape: paged_attention
