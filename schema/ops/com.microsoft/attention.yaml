# Dense attention.

Attention:
  doc: Projects tokens to queries, keys and values with one matrix, then runs multi-head self-attention.
  since: 1
  inputs:
    input: {type: T, doc: "Tokens, [N, L, features]."}
    weights: {type: T, doc: "Projections to queries, keys and values, side by side."}
    bias: {type: T, optional: true, doc: Added to the three projections.}
    mask_index: {type: M, optional: true, doc: "Which keys count, as a mask or as lengths."}
    past: {type: T, optional: true, doc: "Cached keys and values, [2, N, heads, past, size]."}
    attention_bias: {type: T, optional: true, doc: Added to the scores.}
    past_sequence_length: {type: M, optional: true, doc: Filled length of a cache that is updated in place.}
  outputs:
    output: {type: T, doc: "The mixed values, [N, L, heads * value size]."}
    present: {type: T, optional: true, doc: The cache with the new keys and values added.}
  types: {T: floats_ir4_to_32bit, M: int32}
  attributes:
    do_rotary: {type: int, doc: 1 applies a rotary embedding to the queries and keys.}
    mask_filter_value: {type: float, doc: Score given to masked keys.}
    num_heads: {type: int, required: true, doc: Number of query heads.}
    past_present_share_buffer: {type: int, doc: 1 updates a cache of fixed size in place.}
    qkv_hidden_sizes: {type: ints, doc: "Features of the queries, the keys and the values."}
    rotary_embedding_dim: {type: int, doc: How many features of each head turn; all by default.}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
    unidirectional: {type: int, default: 0, doc: 1 hides the keys that come after each query.}
  shape: projected_attention(3)

QAttention:
  doc: Attention whose input and projection weights are 8-bit integers.
  since: 1
  inputs:
    input: {type: T1, doc: "Tokens, [N, L, features]."}
    weight: {type: T2, doc: "Projections to queries, keys and values, side by side."}
    bias: {type: T3, doc: Added to the three projections.}
    input_scale: {type: T3, doc: Step of input.}
    weight_scale: {type: T3, doc: "Step of the weights, as a whole or by column."}
    mask_index: {type: T4, optional: true, doc: "Which keys count, as a mask or as lengths."}
    input_zero_point: {type: T1, optional: true, doc: Code for zero in input.}
    weight_zero_point: {type: T2, optional: true, doc: Code for zero in weight.}
    past: {type: T3, optional: true, doc: "Cached keys and values, [2, N, heads, past, size]."}
  outputs:
    output: {type: T3, doc: "The mixed values, [N, L, heads * value size]."}
    present: {type: T3, optional: true, doc: The cache with the new keys and values added.}
  types: {T1: ints_8bit, T2: ints_8bit, T3: [float16, float], T4: int32}
  attributes:
    do_rotary: {type: int, doc: 1 applies a rotary embedding to the queries and keys.}
    mask_filter_value: {type: float, doc: Score given to masked keys.}
    num_heads: {type: int, required: true, doc: Number of query heads.}
    past_present_share_buffer: {type: int, doc: 1 updates a cache of fixed size in place.}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
    unidirectional: {type: int, default: 0, doc: 1 hides the keys that come after each query.}
  shape: projected_attention(3)

MultiHeadAttention:
  doc: Multi-head attention over queries, keys and values that are already projected.
  since: 1
  inputs:
    query: {type: T, doc: "Queries, [N, L, heads * size], or all three projections packed together."}
    key: {type: T, optional: true, doc: "Keys, unless they are packed with the queries."}
    value: {type: T, optional: true, doc: "Values, unless they are packed with the queries or keys."}
    bias: {type: T, optional: true, doc: Added to the three projections.}
    key_padding_mask: {type: M, optional: true, doc: "Which keys count, as a mask or as lengths."}
    attention_bias: {type: T, optional: true, doc: Added to the scores.}
    past_key: {type: T, optional: true, doc: "Cached keys, [N, kv heads, past, size]."}
    past_value: {type: T, optional: true, doc: "Cached values, [N, kv heads, past, size]."}
    past_sequence_length: {type: M, optional: true, doc: Filled length of a cache that is updated in place.}
    cache_indirection: {type: M, optional: true, doc: Beam from which each cached token comes.}
  outputs:
    output: {type: T, doc: "The mixed values, [N, L, heads * value size]."}
    present_key: {type: T, optional: true, doc: The key cache with the new keys added.}
    present_value: {type: T, optional: true, doc: The value cache with the new values added.}
    qk: {type: QK, optional: true, doc: The scaled scores.}
  types: {T: floats_ir4_to_32bit, QK: floats_ir4_to_32bit, M: int32}
  attributes:
    mask_filter_value: {type: float, doc: Score given to masked keys.}
    num_heads: {type: int, required: true, doc: Number of query heads.}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
    unidirectional: {type: int, default: 0, doc: 1 hides the keys that come after each query.}
  shape: multi_head_attention

GroupQueryAttention:
  doc: Attention in which groups of query heads share a key-value head, with a cache that may be quantised.
  since: 1
  inputs:
    query: {type: T, doc: "Queries, [N, L, heads * size], or all three projections packed together."}
    key: {type: T, optional: true, doc: "Keys, unless they are packed with the queries."}
    value: {type: T, optional: true, doc: "Values, unless they are packed with the queries or keys."}
    past_key: {type: T_CACHE, optional: true, doc: "Cached keys, [N, kv heads, past, size]."}
    past_value: {type: T_CACHE, optional: true, doc: "Cached values, [N, kv heads, past, size]."}
    seqlens_k: {type: M, doc: "Tokens of each sample, old and new, less one."}
    total_sequence_length: {type: M, doc: "Most tokens, old and new, of any sample."}
    cos_cache: {type: T, optional: true, doc: "Cosines of the rotary angles, by position."}
    sin_cache: {type: T, optional: true, doc: Sines of the same angles.}
    position_ids: {type: int64, optional: true, doc: Place of each token in its sequence.}
    attention_bias: {type: T, optional: true, doc: Added to the scores.}
    head_sink:
      type: T
      optional: true
      doc: For each head, a logit that takes a share of the softmax and gives no value.
    k_scale: {type: T_KV_SCALE, optional: true, doc: Step of a quantised key cache.}
    v_scale: {type: T_KV_SCALE, optional: true, doc: Step of a quantised value cache.}
    q_norm_weight: {type: T, optional: true, doc: Gain of an RMS normalisation of each query head.}
    k_norm_weight: {type: T, optional: true, doc: Gain of an RMS normalisation of each key head.}
    query_seqlens: {type: M, optional: true, doc: "How many of the new tokens of each sample are real, [N]."}
  outputs:
    output: {type: T, doc: "The mixed values, [N, L, heads * value size]."}
    present_key: {type: T_CACHE, optional: true, doc: The key cache with the new keys added.}
    present_value: {type: T_CACHE, optional: true, doc: The value cache with the new values added.}
    output_qk: {type: T, optional: true, doc: "The scores, at the stage that qk_output picks."}
  types: {T: floats_ir4_to_32bit, T_CACHE: [floats_ir4_to_32bit, ints_8bit, float8e4m3fn], T_KV_SCALE: float, M: int32}
  attributes:
    causal: {type: int, default: 1, doc: 1 hides the keys that come after each query.}
    do_rotary: {type: int, doc: 1 applies a rotary embedding to the queries and keys.}
    k_norm_epsilon: {type: float, doc: Replaces qk_norm_epsilon for the keys.}
    k_quant_type:
      type: string
      default: NONE
      choices: [NONE, PER_TENSOR, PER_CHANNEL]
      doc: What shares a scale in the key cache.
    kv_cache_bit_width: {type: int, doc: Bits in each element of a quantised cache.}
    kv_num_heads: {type: int, required: true, doc: Number of key-value heads.}
    local_window_size: {type: int, default: -1, doc: How far back a query sees; -1 for no limit.}
    num_heads: {type: int, required: true, doc: Number of query heads.}
    q_norm_epsilon: {type: float, doc: Replaces qk_norm_epsilon for the queries.}
    qk_norm_epsilon:
      type: float
      default: 1.0e-06
      doc: Added to the mean square when queries and keys are normalised.
    qk_output: {type: int, default: 0, doc: "Scores to output, 0 none, 1 before the softmax, 2 after it."}
    rotary_interleaved: {type: int, doc: "1 turns neighbouring features together, 0 the two halves."}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
    sliding_window_cache: {type: int, default: 0, doc: 1 if the cache holds only the latest window of tokens.}
    smooth_softmax: {type: int, default: -1, doc: 1 adds a logit of zero to each softmax.}
    softcap: {type: float, doc: Squashes the scores within this bound by tanh; 0 leaves them.}
    v_quant_type:
      type: string
      default: NONE
      choices: [NONE, PER_TENSOR, PER_CHANNEL]
      doc: What shares a scale in the value cache.
  shape: group_query_attention

DecoderAttention:
  doc: Self- or cross-attention of a decoder layer, projections included, with time as the first axis.
  since: 1
  inputs:
    query: {type: T, shape: "[L, N, num_heads * D]", doc: Tokens that ask.}
    key: {type: T, shape: "[S, N, num_heads * D]", doc: Tokens that are attended to.}
    q_weight: {type: T, doc: Projection to queries.}
    kv_weight: {type: T, doc: "Projections to keys and values, side by side."}
    bias: {type: T, doc: Added to the three projections.}
    key_padding_mask: {type: B, optional: true, doc: "Which keys count, as a mask or as lengths."}
    key_cache: {type: T, optional: true, doc: "Earlier keys, [N, heads, past, size]."}
    value_cache: {type: T, optional: true, doc: "Earlier values, [N, heads, past, size]."}
    static_kv: {type: B, doc: True for cross-attention.}
    use_past: {type: B, doc: Whether the caches are read.}
    has_layer_state: {type: B, doc: Whether the layer keeps caches at all.}
    has_key_padding_mask: {type: B, doc: Whether key_padding_mask applies.}
  outputs:
    output: {type: T, shape: same_as(query), doc: The mixed values.}
    new_key_cache: {type: T, optional: true, shape: "[N, num_heads, ?P, D]", doc: Keys for the next call.}
    new_value_cache: {type: T, optional: true, shape: "[N, num_heads, ?P, D]", doc: Values for the next call.}
  types: {T: [float16, float], B: bool}
  attributes:
    mask_filter_value: {type: float, doc: Score given to masked keys.}
    num_heads: {type: int, required: true, min: 1, doc: Number of query heads.}

DecoderMaskedSelfAttention:
  doc: Attention for one new token of each sequence, against a cache.
  since: 1
  inputs:
    input: {type: T, doc: "Tokens, [N, L, features]."}
    weights: {type: T, doc: "Projections to queries, keys and values, side by side."}
    bias: {type: T, doc: Added to the three projections.}
    mask_index: {type: M, optional: true, doc: "Which keys count, as a mask or as lengths."}
    past: {type: T, doc: "Cached keys and values, [2, N, heads, past, size]."}
    attention_bias: {type: T, optional: true, doc: Added to the scores.}
    past_sequence_length: {type: M, doc: Filled length of a cache that is updated in place.}
    beam_width: {type: M, optional: true, doc: Number of beams; 1 if absent.}
    cache_indirection: {type: M, optional: true, doc: Beam from which each cached token comes.}
  outputs:
    output: {type: T, doc: "The mixed values, [N, L, heads * value size]."}
    present: {type: T, doc: The cache with the new keys and values added.}
  types: {T: [float16, float], M: int32}
  attributes:
    do_rotary: {type: int, doc: 1 applies a rotary embedding to the queries and keys.}
    mask_filter_value: {type: float, doc: Score given to masked keys.}
    num_heads: {type: int, required: true, doc: Number of query heads.}
    past_present_share_buffer: {type: int, doc: 1 updates a cache of fixed size in place.}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
  shape: projected_attention(3)

DecoderMaskedMultiHeadAttention:
  doc: MultiHeadAttention for one new token of each sequence, against a cache.
  since: 1
  inputs:
    query: {type: T, doc: "Queries, [N, L, heads * size], or all three projections packed together."}
    key: {type: T, optional: true, doc: "Keys, unless they are packed with the queries."}
    value: {type: T, optional: true, doc: "Values, unless they are packed with the queries or keys."}
    mask_index: {type: M, optional: true, doc: "Which keys count, as a mask or as lengths."}
    attention_bias: {type: T, optional: true, doc: Added to the scores.}
    past_key: {type: T, optional: true, doc: "Cached keys, [N, kv heads, past, size]."}
    past_value: {type: T, optional: true, doc: "Cached values, [N, kv heads, past, size]."}
    past_sequence_length: {type: M, optional: true, doc: Filled length of a cache that is updated in place.}
    beam_width: {type: M, optional: true, doc: Number of beams; 1 if absent.}
    cache_indirection: {type: M, optional: true, doc: Beam from which each cached token comes.}
    bias: {type: T, optional: true, doc: Added to the three projections.}
  outputs:
    output: {type: T, doc: "The mixed values, [N, L, heads * value size]."}
    present_key: {type: T, optional: true, doc: The key cache with the new keys added.}
    present_value: {type: T, optional: true, doc: The value cache with the new values added.}
    qk: {type: QK, optional: true, doc: The scaled scores.}
  types: {T: [float16, float], QK: [float16, float], M: int32}
  attributes:
    mask_filter_value: {type: float, doc: Score given to masked keys.}
    num_heads: {type: int, required: true, doc: Number of query heads.}
    output_qk: {type: int, doc: 1 fills the output qk.}
    past_present_share_buffer: {type: int, doc: 1 updates a cache of fixed size in place.}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
  shape: multi_head_attention
