# Attention that reads only some of the keys, and what picks them.

LongformerAttention:
  doc: Self-attention within a sliding window, except for a few global tokens that see and are seen by all.
  since: 1
  inputs:
    input: {type: T, doc: "Tokens, [N, L, features]."}
    weight: {type: T, doc: "Projections to queries, keys and values, side by side."}
    bias: {type: T, doc: Added to the three projections.}
    mask: {type: T, doc: "Which tokens take part, [N, L]."}
    global_weight: {type: T, doc: The same projections for global tokens.}
    global_bias: {type: T, doc: Added to those projections.}
    global: {type: G, doc: "Marks the global tokens, [N, L]."}
  outputs:
    output: {type: T, shape: same_as(input), doc: The mixed values.}
  types: {T: [float16, float], G: int32}
  attributes:
    num_heads: {type: int, required: true, doc: Number of query heads.}
    window: {type: int, required: true, doc: How far a token sees to each side.}

SparseAttention:
  doc: Grouped-query attention that computes only chosen blocks of the score matrix.
  since: 1
  inputs:
    query: {type: T, doc: "Queries, [N, L, heads * size], or all three projections packed together."}
    key: {type: T, optional: true, doc: "Keys, unless they are packed with the queries."}
    value: {type: T, optional: true, doc: "Values, unless they are packed with the queries or keys."}
    past_key: {type: T, doc: "Cached keys, [N, kv heads, past, size]."}
    past_value: {type: T, doc: "Cached values, [N, kv heads, past, size]."}
    block_row_indices: {type: M, doc: "Row offsets of the block pattern, in CSR form."}
    block_col_indices: {type: M, doc: "Column numbers of the block pattern, in CSR form."}
    total_sequence_length: {type: M, doc: "Most tokens, old and new, of any sample."}
    key_total_sequence_lengths: {type: M, doc: "Real keys of each sample, old and new, [N]."}
    cos_cache: {type: T, optional: true, doc: "Cosines of the rotary angles, by position."}
    sin_cache: {type: T, optional: true, doc: Sines of the same angles.}
  outputs:
    output: {type: T, doc: "The mixed values, [N, L, heads * value size]."}
    present_key: {type: T, doc: The key cache with the new keys added.}
    present_value: {type: T, doc: The value cache with the new values added.}
  types: {T: floats_ir4_to_32bit, M: int32}
  attributes:
    do_rotary: {type: int, doc: 1 applies a rotary embedding to the queries and keys.}
    kv_num_heads: {type: int, required: true, doc: Number of key-value heads.}
    num_heads: {type: int, required: true, doc: Number of query heads.}
    rotary_interleaved: {type: int, doc: "1 turns neighbouring features together, 0 the two halves."}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
    sparse_block_size: {type: int, required: true, doc: "Side of a block, in tokens."}
  shape: group_query_attention

DynamicSparseAttention:
  doc: Grouped-query attention in which each query reads only the positions that an indexer picked for it.
  since: 1
  inputs:
    query:
      type: TQuery
      shape: "[N, L, num_heads * D] if has(key) else [N, L, (num_heads + 2 * kv_num_heads) * D]"
      doc: "Queries, or all three projections packed together."
    key: {type: TQuery, optional: true, doc: "Keys, unless they are packed with the queries."}
    value: {type: TValue, optional: true, doc: "Values, unless they are packed with the queries or keys."}
    past_key: {type: TCache, optional: true, doc: "Cached keys, [N, kv heads, past, size]."}
    past_value: {type: TCache, optional: true, doc: "Cached values, [N, kv heads, past, size]."}
    auxiliary_key: {type: T, optional: true, doc: "Keys of a second cache, which is only read."}
    auxiliary_value: {type: T, optional: true, doc: Values of that cache.}
    selected_indices: {type: M, doc: "Positions picked for each query, filled up with -1."}
    selected_counts: {type: M, doc: Number of picks for each query.}
    seqlens_k: {type: M, doc: "Tokens of each sample, old and new, less one."}
    total_sequence_length: {type: M, doc: "Most tokens, old and new, of any sample."}
    cos_cache: {type: T, optional: true, doc: "Cosines of the rotary angles, by position."}
    sin_cache: {type: T, optional: true, doc: Sines of the same angles.}
    position_ids: {type: int64, optional: true, doc: Place of each token in its sequence.}
    q_norm_weight: {type: T, optional: true, doc: Gain of an RMS normalisation of each query head.}
    k_norm_weight: {type: T, optional: true, doc: Gain of an RMS normalisation of each key head.}
    head_sink:
      type: T
      optional: true
      doc: For each head, a logit that takes a share of the softmax and gives no value.
    committed_length:
      type: M
      optional: true
      doc: Tokens that each request has committed, to check the cache position against.
    key_scale: {type: S, optional: true, doc: Step of each channel of an int8 key cache.}
    value_scale: {type: S, optional: true, doc: Step of each channel of an int8 value cache.}
  outputs:
    output: {type: T, shape: "[N, L, num_heads * D]", dtype: bfloat16 if output_bf16 else query, doc: The mixed values.}
    present_key:
      type: TCache
      optional: true
      shape: "[N, kv_num_heads, ?P, D]"
      doc: The key cache with the new keys added.
    present_value:
      type: TCache
      optional: true
      shape: "[N, kv_num_heads, ?P, D]"
      doc: The value cache with the new values added.
    validation_status: {type: M, optional: true, doc: "0, or a code for what was wrong with the inputs."}
  types:
    T: floats_ir4_to_32bit
    TQuery: floats_ir4_to_32bit
    TValue: floats_ir4_to_32bit
    TCache: [floats_ir4_to_32bit, int8]
    S: float
    M: int32
  attributes:
    attention_mode:
      type: string
      default: selected_only
      choices: [selected_only, local_plus_selected]
      doc: Whether a window of recent tokens is read besides the picks.
    auxiliary_kv_shared: {type: int, default: 0, doc: 1 uses auxiliary_key as the values too.}
    do_rotary: {type: int, default: 0, doc: 1 applies a rotary embedding to the queries and keys.}
    is_causal: {type: int, default: 1, doc: 1 hides the keys that come after each query.}
    kv_num_heads: {type: int, required: true, min: 1, doc: Number of key-value heads.}
    local_window_size: {type: int, default: -1, doc: How far back a query sees; -1 for no limit.}
    num_heads: {type: int, required: true, min: 1, doc: Number of query heads.}
    output_bf16: {type: int, default: 0, doc: 1 gives bfloat16 results for float16 inputs.}
    qk_norm_epsilon:
      type: float
      default: 1.0e-06
      doc: Added to the mean square when queries and keys are normalised.
    rotary_interleaved: {type: int, default: 0, doc: "1 turns neighbouring features together, 0 the two halves."}
    rotary_offset: {type: int, default: 0, doc: First feature of each head that turns.}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
    selected_kv_source: {type: string, default: main, choices: [main, auxiliary], doc: Cache that the picks point into.}
    smooth_softmax: {type: int, default: 0, doc: 1 adds a logit of zero to each softmax.}

SparsePagedAttention:
  doc: PagedAttention in which each query reads only the positions that an indexer picked for it.
  since: 1
  inputs:
    query:
      type: T
      shape: "[T, num_heads * D] if has(key) else [T, (num_heads + 2 * kv_num_heads) * D]"
      doc: "Queries, or all three projections packed together."
    key: {type: T, optional: true, doc: "Keys, one row for each token."}
    value: {type: T, optional: true, doc: "Values, one row for each token."}
    key_cache: {type: T_CACHE, doc: "Blocks of keys, [blocks, block size, kv heads, size]."}
    value_cache: {type: T_CACHE, doc: "Blocks of values, laid out alike."}
    cumulative_sequence_length: {type: S, doc: "Where each sequence starts, then the total, [N + 1]."}
    past_seqlens: {type: S, doc: "Cached tokens of each sequence, [N]."}
    block_table: {type: S, doc: "The blocks of each sequence, in order."}
    slot_mapping: {type: S, optional: true, doc: Cache slot to write each new token to.}
    selected_indices: {type: S, doc: "Positions picked for each query, filled up with -1."}
    selected_counts: {type: S, doc: Number of picks for each query.}
    auxiliary_key: {type: T, optional: true, doc: "Keys of a second cache, which is only read."}
    auxiliary_value: {type: T, optional: true, doc: Values of that cache.}
    auxiliary_lengths: {type: S, optional: true, doc: Filled length of each request's second cache.}
    cos_cache: {type: T, optional: true, doc: "Cosines of the rotary angles, by position."}
    sin_cache: {type: T, optional: true, doc: Sines of the same angles.}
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
    output: {type: T, shape: "[T, num_heads * D]", doc: "The mixed values, one row for each token."}
    key_cache_out: {type: T_CACHE, optional: true, shape: same_as(key_cache), doc: The key blocks after the write.}
    value_cache_out:
      type: T_CACHE
      optional: true
      shape: same_as(value_cache)
      doc: The value blocks after the write.
  types: {T: [float16, bfloat16], T_CACHE: [float16, bfloat16, int8], T_KV_SCALE: float, S: int32}
  attributes:
    attention_mode:
      type: string
      default: selected_only
      choices: [selected_only, local_plus_selected]
      doc: Whether a window of recent tokens is read besides the picks.
    auxiliary_cache_layout:
      type: string
      default: contiguous
      choices: [contiguous]
      doc: How the second cache is stored.
    auxiliary_kv_shared: {type: int, default: 0, doc: 1 uses auxiliary_key as the values too.}
    do_rotary: {type: int, default: 0, doc: 1 applies a rotary embedding to the queries and keys.}
    is_causal: {type: int, default: 1, doc: 1 hides the keys that come after each query.}
    k_quant_type:
      type: string
      default: NONE
      choices: [NONE, PER_TENSOR, PER_CHANNEL]
      doc: What shares a scale in the key cache.
    kv_num_heads: {type: int, required: true, min: 1, doc: Number of key-value heads.}
    local_window_size: {type: int, default: -1, doc: How far back a query sees; -1 for no limit.}
    num_heads: {type: int, required: true, min: 1, doc: Number of query heads.}
    qk_norm_epsilon:
      type: float
      default: 1.0e-06
      doc: Added to the mean square when queries and keys are normalised.
    rotary_interleaved: {type: int, default: 0, doc: "1 turns neighbouring features together, 0 the two halves."}
    rotary_offset: {type: int, default: 0, doc: First feature of each head that turns.}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
    selected_kv_source: {type: string, default: main, choices: [main, auxiliary], doc: Cache that the picks point into.}
    softcap: {type: float, doc: Squashes the scores within this bound by tanh; 0 leaves them.}
    v_quant_type:
      type: string
      default: NONE
      choices: [NONE, PER_TENSOR, PER_CHANNEL]
      doc: What shares a scale in the value cache.

SparseAttentionIndexer:
  doc: Scores pooled runs of earlier keys and picks, for each query, the entries that sparse attention will read.
  since: 1
  inputs:
    query: {type: T, shape: "[N, L, _]", doc: "The indexer's own queries, before normalising and rotating."}
    key: {type: T, optional: true, doc: The indexer's own keys for the new tokens.}
    query_norm_weight: {type: T, doc: RMS gain of the queries.}
    key_norm_weight: {type: T, doc: RMS gain of the pooled keys.}
    cos_cache: {type: T, doc: "Cosines of the rotary angles, by position."}
    sin_cache: {type: T, doc: Sines of the same angles.}
    mask: {type: TB, optional: true, doc: "Which tokens are real, for the qsa policy."}
    past_key: {type: T, shape: "[N, P, D]", doc: "The indexer's keys so far."}
    gate: {type: T, optional: true, doc: "Pooling gates of the new tokens, for the csa policy."}
    position_bias: {type: T, optional: true, doc: "Added to the gates by place in the run, for the csa policy."}
    head_weights: {type: T, optional: true, doc: "Weight of each head's score, for the csa policy."}
    position_ids: {type: I, optional: true, doc: Place of each token in its sequence.}
    past_sequence_length: {type: M, optional: true, doc: Filled rows of past_key.}
    past_proj_buffer: {type: T, optional: true, doc: "Keys and gates that await pooling, for the csa policy."}
  outputs:
    selected_indices:
      type: M
      shape: "[N, L, token_budget + compress_ratio - 1 if policy_mode == 'qsa' else index_topk]"
      doc: "Positions picked for each query, filled up with -1."
    present_key:
      type: T
      shape: "[N, P if has(past_sequence_length) else P + L if policy_mode == 'qsa' else ?, D]"
      doc: "The indexer's keys for the next call."
    present_proj_buffer: {type: T, optional: true, shape: "[2, N, ?, 2 * D]", doc: What still awaits pooling.}
  types: {T: floats_ir4_to_32bit, TB: int64, I: int64, M: int32}
  attributes:
    compress_ratio: {type: int, required: true, doc: Tokens in each pooled run.}
    epsilon: {type: float, default: 1.0e-06, doc: Added to the mean square in both normalisations.}
    head_weight_scale: {type: float, doc: Factor on head_weights.}
    index_topk: {type: int, doc: "Runs to pick for each query, for the csa policy."}
    policy_mode:
      type: string
      required: true
      choices: [qsa, csa]
      doc: With qsa tokens are picked, with csa pooled runs.
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
    token_budget: {type: int, doc: "Most tokens to pick from whole runs, for the qsa policy."}

PackedSparseAttentionIndexer:
  doc: SparseAttentionIndexer for requests that are laid end to end, with state of fixed size.
  since: 1
  inputs:
    query: {type: T, shape: "[T, _]", doc: "The indexer's own queries, before normalising and rotating."}
    key: {type: T, optional: true, doc: The indexer's own keys for the new tokens.}
    query_norm_weight: {type: T, doc: RMS gain of the queries.}
    key_norm_weight: {type: T, doc: RMS gain of the pooled keys.}
    cos_cache: {type: T, doc: "Cosines of the rotary angles, by position."}
    sin_cache: {type: T, doc: Sines of the same angles.}
    cumulative_sequence_lengths: {type: M, doc: "Where each request starts, then the total, [N + 1]."}
    past_sequence_lengths: {type: M, doc: "Tokens that each request has seen before, [N]."}
    gate: {type: T, optional: true, doc: "Pooling gates of the new tokens, for the csa policy."}
    position_bias: {type: T, optional: true, doc: "Added to the gates by place in the run, for the csa policy."}
    head_weights: {type: T, optional: true, doc: "Weight of each head's score, for the csa policy."}
    position_ids: {type: I, optional: true, doc: Place of each token in its sequence.}
    past_key_state: {type: T_KEY, shape: "[N, state_capacity, D]", doc: The pooled keys so far.}
    past_kv_buffer: {type: T, doc: Keys that await pooling.}
    past_gate_buffer: {type: T, optional: true, doc: "Gates that await pooling, for the csa policy."}
    past_state_lengths: {type: M, shape: "[N, 2]", doc: How full the state and the buffer are.}
    state_update_capture_count:
      type: M
      optional: true
      doc: Leading tokens of each request to record in state_update.
    state_update_active: {type: M, optional: true, doc: 0 turns the recording off.}
    indexshare_mode: {type: M, optional: true, doc: 0 picks afresh; 1 reuses the merged picks.}
    merged_indices: {type: M, optional: true, doc: Picks to reuse.}
    merged_counts: {type: M, optional: true, doc: Number of picks in each of their rows.}
    merged_status: {type: M, optional: true, doc: Status that came with them.}
  outputs:
    selected_indices:
      type: M
      shape: "[T, ? if max_output_entries else token_budget + compress_ratio - 1 if policy_mode == 'qsa' else index_topk]"
      doc: "Positions picked for each query, filled up with -1."
    selected_counts: {type: M, shape: "[T]", doc: Number of picks for each query.}
    present_key_state: {type: T_KEY, shape: "[N, state_capacity, D]", doc: The pooled keys for the next call.}
    present_kv_buffer: {type: T, shape: same_as(past_kv_buffer), doc: The waiting keys for the next call.}
    present_gate_buffer:
      type: T
      optional: true
      shape: same_as(past_gate_buffer)
      doc: The waiting gates for the next call.
    present_state_lengths: {type: M, shape: "[N, 2]", doc: How full those now are.}
    state_update:
      type: T
      optional: true
      shape: "[N, state_update_capacity, D]"
      doc: A record from which the state after each leading token can be rebuilt.
    indexshare_status: {type: M, optional: true, shape: "[T]", doc: "merged_status on reuse, otherwise 0."}
    state_status: {type: M, optional: true, shape: "[N]", doc: 0 for each request whose state could be updated.}
  types: {T: floats_ir4_to_32bit, T_KEY: floats_ir4_to_32bit, I: int64, M: int32}
  attributes:
    compress_ratio: {type: int, required: true, doc: Tokens in each pooled run.}
    epsilon: {type: float, default: 1.0e-06, doc: Added to the mean square in both normalisations.}
    head_weight_scale: {type: float, doc: Factor on head_weights.}
    index_topk: {type: int, doc: "Runs to pick for each query, for the csa policy."}
    indexshare_state_policy:
      type: string
      default: default
      choices: any
      doc: Whether the state stands still or moves on during reuse.
    max_output_entries: {type: int, default: 0, doc: Width of each row of picks.}
    policy_mode:
      type: string
      required: true
      choices: [qsa, csa]
      doc: With qsa tokens are picked, with csa pooled runs.
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) by default.}
    state_capacity: {type: int, required: true, doc: Rows in the pooled key state.}
    state_update_capacity: {type: int, default: 0, doc: Most tokens of a request that state_update records.}
    token_budget: {type: int, doc: "Most tokens to pick from whole runs, for the qsa policy."}

PackedSparseAttentionIndexerMerge:
  doc: Extends stored picks by a range or by further picks, keeping their order and dropping repeats.
  since: 1
  inputs:
    base_indices: {type: T, doc: "Stored picks, one list in each row."}
    base_counts: {type: T, doc: Length of each stored list.}
    base_row_indices: {type: T, shape: "[N]", doc: Stored row that each query starts from.}
    range_starts: {type: T, optional: true, doc: First position of each range to add.}
    range_ends: {type: T, optional: true, doc: Position before which each range stops.}
    additional_indices: {type: T, optional: true, doc: Further picks for each query.}
    additional_counts: {type: T, optional: true, doc: Length of each of those lists.}
  outputs:
    selected_indices:
      type: T
      shape: "[N, max_output_entries]"
      doc: "Positions picked for each query, filled up with -1."
    selected_counts: {type: T, shape: "[N]", doc: Number of picks for each query.}
    status: {type: T, shape: "[N]", doc: "For each query, 0 if merged, 1 for bad input, 2 for overflow."}
  types: {T: int32}
  attributes:
    max_output_entries: {type: int, required: true, doc: Width of each row of picks.}
    policy_mode:
      type: string
      required: true
      choices: [append_range, append_indices]
      doc: Which kind of extension to make.
