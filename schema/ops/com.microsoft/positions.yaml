# Encodings of position.

RotaryEmbedding:
  doc: Encodes position by turning pairs of features of each head through angles from a table.
  since: 1
  inputs:
    input: {type: T, doc: "Features, [N, L, hidden] or [N, heads, L, size]."}
    position_ids: {type: M, doc: "Place of each token, [N, L], or of the first one alone."}
    cos_cache: {type: T, doc: "Cosines of the rotary angles, by position."}
    sin_cache: {type: T, doc: Sines of the same angles.}
  outputs:
    output: {type: T, shape: same_as(input), doc: The turned features.}
  types: {T: floats_ir4_to_32bit, M: int64}
  attributes:
    interleaved: {type: int, doc: 1 pairs neighbours; 0 pairs the first half with the second.}
    is_packed_batching: {type: int, doc: 1 if the sequences are laid end to end.}
    num_heads: {type: int, doc: Number of query heads.}
    rotary_embedding_dim: {type: int, doc: How many features of each head turn; all by default.}
    scale: {type: float, doc: A scaling factor for the embedding.}

MRotaryEmbedding:
  doc: RotaryEmbedding for tokens that have a place in time, height and width, each turning its own features.
  since: 1
  inputs:
    input: {type: T, doc: "Features, [N, L, hidden] or [N, heads, L, size]."}
    position_ids: {type: M, doc: "The three places of each token, [3, N, L]."}
    cos_cache: {type: T, doc: "Cosines of the rotary angles, by position."}
    sin_cache: {type: T, doc: Sines of the same angles.}
  outputs:
    output: {type: T, shape: same_as(input), doc: The turned features.}
  types: {T: floats_ir4_to_32bit, M: int64}
  attributes:
    interleaved: {type: int, doc: 1 pairs neighbours; 0 pairs the first half with the second.}
    is_packed_batching: {type: int, doc: 1 if the sequences are laid end to end.}
    mrope_layout: {type: int, doc: 0 gives each of the three one run of angles; otherwise they alternate.}
    mrope_section: {type: ints, required: true, doc: Number of angles that each of the three gets.}
    num_heads: {type: int, doc: Number of query heads.}
    rotary_embedding_dim: {type: int, doc: How many features of each head turn; all by default.}
    scale: {type: float, doc: A scaling factor for the embedding.}

GemmaRotaryEmbedding:
  doc: Turns queries and keys through given angles, as x * cos + rotated x * sin.
  since: 1
  inputs:
    emb: {type: U, doc: "The angles, [N, L, size]."}
    q: {type: T, doc: "Queries, [N, heads, L, size]."}
    q_rot: {type: T, doc: The queries with their halves rotated.}
    k: {type: T, doc: "Keys, [N, heads, L, size]."}
    k_rot: {type: T, doc: The keys with their halves rotated.}
  outputs:
    output1: {type: T, shape: same_as(q), doc: The turned queries.}
    output2: {type: T, shape: same_as(q), doc: The turned keys.}
  types: {T: float16, U: float}

RMSNormRotary:
  doc: RMS-normalises a slice of each head, then applies a rotary embedding to its first features.
  since: 1
  inputs:
    X: {type: T, shape: "[N, L, H, _]", doc: Features.}
    scale: {type: F, shape: "[D]", doc: Gain of each feature of the slice.}
    position_ids: {type: I, doc: "Place of each token, [N, L], or of the first one alone."}
    cosine: {type: TCos, doc: "Cosines of the angles, by position."}
    sine: {type: TCos, doc: Sines of the same angles.}
    prefill_numerics: {type: TI, optional: true, doc: 1 rounds as the prompt pass does.}
  outputs:
    Y:
      type: TOut
      shape: "[1, N * L, H * D] if flatten_batch else [N, L, H * D]"
      dtype: float16 if output_fp16 else bfloat16
      doc: The result.
    normalized_fp32:
      type: F
      optional: true
      shape: "[N, L, H, D]"
      doc: The slice after normalising and before turning.
  types: {T: [float16, bfloat16], TCos: [bfloat16, float], TOut: [float16, bfloat16], F: float, I: int64, TI: int32}
  attributes:
    epsilon: {type: float, default: 1.0e-06, doc: Added under the square root to keep the divisor above zero.}
    flatten_batch: {type: int, default: 0, doc: 1 merges the batch into the time axis of Y.}
    input_start: {type: int, default: 0, doc: First feature of the slice.}
    input_width: {type: int, default: 0, doc: Features in the slice; 0 means the whole axis.}
    output_fp16: {type: int, default: 0, doc: 1 gives float16 instead of bfloat16.}
    rotary_embedding_dim: {type: int, required: true, doc: How many features of the slice turn.}
    use_fp32_arithmetic: {type: int, default: 1, doc: 1 turns in float32 when decoding.}

RelativePositionBias:
  doc: Looks up an attention bias for each query and key by a bucket of their distance, as T5 does.
  since: 1
  inputs:
    bias_table: {type: T, shape: "[_, H]", doc: Bias of each bucket for each head.}
    query_length: {type: U, doc: Number of queries.}
    key_length: {type: U, doc: Number of keys.}
  outputs:
    output: {type: T, shape: "[1, H, $query_length, $key_length]", doc: The biases.}
  types: {T: [float16, float], U: int64}
  attributes:
    is_bidirectional: {type: int, default: 0, doc: 1 has separate buckets for keys ahead and behind.}
    max_distance: {type: int, required: true, doc: Distance from which all fall in the last bucket.}

GatedRelativePositionBias:
  doc: Scales a relative position bias by gates that are computed from each query.
  since: 1
  inputs:
    query_layer:
      type: T
      shape: "[*_] if has(token_offset) else [N, L, _]"
      doc: "Queries; with token_offset, one row for each token."
    query_bias: {type: T, doc: Added to the queries.}
    rel_pos: {type: T, doc: "The bias to scale, [1, heads, L, L]."}
    weight: {type: T, doc: Projection from a head to the gates.}
    bias: {type: T, doc: Added to that projection.}
    eco_a: {type: T, doc: Learned factor of each head.}
    token_offset:
      type: M
      optional: true
      shape: "[N, L]"
      doc: "Place of each token in the padded batch, real tokens first."
  outputs:
    output: {type: T, shape: "[N, num_heads, L, L]", doc: The scaled bias.}
  types: {T: [float16, float], M: int32}
  attributes:
    num_heads: {type: int, required: true, min: 1, doc: Number of query heads.}
