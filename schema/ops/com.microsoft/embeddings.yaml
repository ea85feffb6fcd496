# From text to tokens, and from tokens to vectors.

Tokenizer:
  doc: Breaks strings into tokens, by patterns for the separators or for the tokens themselves.
  since: 1
  inputs:
    X: {type: T, doc: "Strings, [C] or [N, C]."}
  outputs:
    Y: {type: T, doc: "Tokens, along a new last axis."}
  types: {T: string}
  attributes:
    mark: {type: int, required: true, doc: 1 puts the characters 0x02 and 0x03 around each string's tokens.}
    mincharnum: {type: int, required: true, doc: Fewest characters that a token must have.}
    pad_value: {type: string, required: true, choices: any, doc: Fills up the shorter rows.}
    separators: {type: strings, choices: any, doc: RE2 patterns for what lies between tokens.}
    tokenexp: {type: string, choices: any, doc: RE2 pattern for a token; instead of separators.}
  shape: tokenizer

MurmurHash3:
  doc: Hashes each element to 32 bits with MurmurHash3.
  since: 1
  inputs:
    X: {type: T1, doc: Values to hash.}
  outputs:
    Y: {type: T2, shape: same_as(X), dtype: "uint32 if positive == 1 else int32", doc: The hashes.}
  types: {T1: [wide_ints, float, double, string], T2: [int32, uint32]}
  attributes:
    positive: {type: int, default: 1, doc: "1 gives uint32, 0 int32."}
    seed: {type: int, default: 0, doc: Starting value of the hash.}

EmbedLayerNormalization:
  doc: Sums the word, position and segment embeddings of each token, then applies layer normalisation.
  since: 1
  inputs:
    input_ids: {type: T1, shape: "[N, L]", doc: Word numbers.}
    segment_ids: {type: T1, optional: true, shape: "[N, L]", doc: Segment numbers.}
    word_embedding: {type: T, shape: "[_, H]", doc: One row for each word.}
    position_embedding: {type: T, shape: "[_, H]", doc: One row for each position.}
    segment_embedding: {type: T, optional: true, shape: "[_, H]", doc: One row for each segment.}
    gamma: {type: T, doc: Gain of each feature.}
    beta: {type: T, doc: Shift of each feature.}
    mask: {type: T1, optional: true, shape: "[N, L]", doc: Which tokens are real.}
    position_ids: {type: T1, optional: true, doc: Place of each token in its sequence.}
  outputs:
    output: {type: T, shape: "[N, L, H]", doc: The embedded tokens.}
    mask_index: {type: T1, optional: true, shape: "[N]", doc: Number of real tokens in each sequence.}
    embedding_sum: {type: T, optional: true, shape: "[N, L, H]", doc: The sum before normalising.}
  types: {T1: int32, T: [float16, float]}
  attributes:
    epsilon: {type: float, default: 1.0e-12, doc: Added under the square root to keep the divisor above zero.}
    mask_index_type: {type: int, doc: "0 if mask_index is not produced, 1 if it is a vector."}

QEmbedLayerNormalization:
  doc: EmbedLayerNormalization with 8-bit tables, gain and shift.
  since: 1
  inputs:
    input_ids: {type: T1, shape: "[N, L]", doc: Word numbers.}
    segment_ids: {type: T1, optional: true, shape: "[N, L]", doc: Segment numbers.}
    word_embedding_quant: {type: T2, shape: "[_, H]", doc: One row for each word.}
    position_embedding_quant: {type: T2, shape: "[_, H]", doc: One row for each position.}
    segment_embedding: {type: T2, optional: true, shape: "[_, H]", doc: One row for each segment.}
    gamma_quant: {type: T2, doc: Gain of each feature.}
    beta_quant: {type: T2, doc: Shift of each feature.}
    mask: {type: T1, optional: true, shape: "[N, L]", doc: Which tokens are real.}
    word_embedding_scale: {type: T, doc: Step of word_embedding_quant.}
    position_embedding_scale: {type: T, doc: Step of position_embedding_quant.}
    segment_embedding_scale: {type: T, optional: true, doc: Step of segment_embedding.}
    gamma_scale: {type: T, doc: Step of gamma_quant.}
    beta_scale: {type: T, doc: Step of beta_quant.}
    word_embedding_zero_point: {type: T2, doc: Code for zero in word_embedding_quant.}
    position_embedding_zero_point: {type: T2, doc: Code for zero in position_embedding_quant.}
    segment_embedding_zero_point: {type: T2, optional: true, doc: Code for zero in segment_embedding.}
    gamma_zero_point: {type: T2, doc: Code for zero in gamma_quant.}
    beta_zero_point: {type: T2, doc: Code for zero in beta_quant.}
  outputs:
    layernorm_out: {type: T, shape: "[N, L, H]", doc: The embedded tokens.}
    mask_index_out: {type: T1, shape: "[N]", doc: Number of real tokens in each sequence.}
  types: {T1: int32, T2: ints_8bit, T: float}
  attributes:
    epsilon: {type: float, default: 1.0e-12, doc: Added under the square root to keep the divisor above zero.}
  experimental: true

TorchEmbedding:
  doc: Looks up rows of a table, with the training options of PyTorch's embedding layer.
  since: 1
  inputs:
    weight: {type: T, shape: "[R, D]", doc: The table.}
    indices: {type: int64, shape: "[*S]", doc: "Row numbers, in any shape."}
    padding_idx: {type: int64, optional: true, doc: A row that gets no gradient.}
    scale_grad_by_freq: {type: bool, optional: true, doc: Whether a row's gradient is divided by how often it is used.}
  outputs:
    Y: {type: T, shape: "[*S, D]", doc: "The rows, along a new last axis."}
  types: {T: numbers_ir4}

WordConvEmbedding:
  doc: Embeds words by convolving over the embeddings of their characters and pooling.
  since: 1
  inputs:
    Sequence: {type: T, shape: "[L, _]", doc: Character numbers of each word.}
    W: {type: T1, shape: "[F, *_]", doc: The filters.}
    B: {type: T1, doc: Bias of each filter.}
    C: {type: T1, doc: One row for each character.}
  outputs:
    Y: {type: T1, shape: "[L, F]", doc: One vector for each word.}
  types: {T: int32, T1: float}
  attributes:
    char_embedding_size: {type: int, doc: Width of a character's row; read from C if absent.}
    conv_window_size: {type: int, doc: Characters that a filter spans; read from W if absent.}
    embedding_size: {type: int, doc: Width of a word's vector; read from W if absent.}

GatherBlockQuantized:
  doc: Gathers from a table that is quantised in blocks, and dequantises what it took.
  since: 1
  inputs:
    data: {type: T1, doc: The quantised table.}
    indices: {type: Tind, doc: Positions along gather_axis.}
    scales: {type: T2, doc: Step of each block.}
    zero_points: {type: T1, optional: true, doc: Code for zero in each block.}
  outputs:
    output: {type: T2, doc: The real values of the slices.}
  types: {T1: [floats_8bit, ints_4bit, uint8, float4e2m1], T2: floats_ir4_to_32bit, Tind: indices}
  attributes:
    bits: {type: int, default: 4, doc: Bits in each weight.}
    block_size: {type: int, default: 128, doc: Weights that share a scale.}
    gather_axis: {type: int, default: 0, doc: Axis that the indices refer to.}
    quantize_axis: {type: int, default: 1, doc: Axis that the blocks run along.}
  shape: gather_block_quantized

GatherPacked:
  doc: Looks up rows of a table that is stored in a packed block format, and decodes them.
  since: 1
  inputs:
    data: {type: T1, shape: "[R, _]", doc: "The table's bytes, one row for each entry."}
    indices: {type: Tind, shape: "[*S]", doc: "Row numbers; one out of range gives row 0."}
  outputs:
    output: {type: T2, shape: "[*S, K]", dtype: output_dtype, doc: The decoded rows.}
  types: {T1: uint8, T2: floats_ir4_to_32bit, Tind: indices}
  attributes:
    K: {type: int, required: true, min: 1, doc: Values in a decoded row.}
    output_dtype: {type: int, default: 16, doc: Code of the result's element type.}
    packed_type: {type: int, required: true, doc: Number of the block format.}

NGramHashMapping:
  doc: Hashes the n-grams that end at each token into row numbers of embedding tables.
  since: 1
  inputs:
    input_ids: {type: M, shape: "[N, L]", doc: Tokens.}
    multipliers: {type: M, doc: Hash factor for each place in an n-gram.}
    vocab_sizes: {type: M, doc: Modulus of each hash head.}
    past_ids: {type: M, optional: true, shape: "[N, max_ngram_size - 1]", doc: The tokens just before these.}
    head_offsets: {type: M, optional: true, doc: Added to each head's result.}
    eos_token_id: {type: M, optional: true, doc: Token that ends a sequence.}
    segment_ids: {type: int32, optional: true, doc: Segment of each token; n-grams do not cross segments.}
  outputs:
    hash_ids:
      type: M
      shape: "[N, L, (max_ngram_size - 1) * n_head_per_ngram]"
      doc: One number for each token and head.
    present_ids: {type: M, optional: true, shape: "[N, max_ngram_size - 1]", doc: What to pass as past_ids next.}
  types: {M: indices}
  attributes:
    max_ngram_size: {type: int, required: true, doc: Longest n-grams; the shortest are pairs.}
    n_head_per_ngram: {type: int, required: true, doc: Hash heads for each length.}
    pad_id: {type: int, required: true, doc: Token assumed before the start.}
    reset_on_eos: {type: int, default: 0, doc: 1 keeps n-grams from crossing the end token.}

VarlenNGramHashMapping:
  doc: NGramHashMapping for sequences that are laid end to end.
  since: 1
  inputs:
    input_ids: {type: M, shape: "[T]", doc: "Tokens, as one vector."}
    multipliers: {type: M, doc: Hash factor for each place in an n-gram.}
    vocab_sizes: {type: M, doc: Modulus of each hash head.}
    cumulative_sequence_length: {type: S, shape: "[S]", doc: "Where each sequence starts, then the total."}
    past_ids: {type: M, optional: true, doc: The tokens just before these.}
    head_offsets: {type: M, optional: true, doc: Added to each head's result.}
    eos_token_id: {type: M, optional: true, doc: Token that ends a sequence.}
    segment_ids: {type: int32, optional: true, doc: Segment of each token; n-grams do not cross segments.}
    past_segment_ids: {type: S, optional: true, doc: Segments of past_ids.}
    capture_count: {type: S, optional: true, doc: Leading tokens of each request to record in state_update.}
  outputs:
    hash_ids: {type: M, shape: "[T, (max_ngram_size - 1) * n_head_per_ngram]", doc: One number for each token and head.}
    present_ids: {type: M, optional: true, shape: "[S - 1, max_ngram_size - 1]", doc: What to pass as past_ids next.}
    present_segment_ids: {type: S, optional: true, shape: "[S - 1, max_ngram_size - 1]", doc: Segments of present_ids.}
    state_update:
      type: M
      optional: true
      shape: "[S - 1, state_update_capacity, max_ngram_size - 1]"
      doc: A record from which the state after each leading token can be rebuilt.
  types: {M: indices, S: int32}
  attributes:
    max_ngram_size: {type: int, required: true, doc: Longest n-grams; the shortest are pairs.}
    n_head_per_ngram: {type: int, required: true, doc: Hash heads for each length.}
    pad_id: {type: int, required: true, doc: Token assumed before the start.}
    reset_on_eos: {type: int, default: 0, doc: 1 keeps n-grams from crossing the end token.}
    state_update_capacity: {type: int, default: 0, doc: Most tokens of a request that state_update records.}

EngramGate:
  doc: Gates a retrieved value by how well its key matches each stream's hidden state.
  since: 1
  inputs:
    key: {type: T, shape: "[N, L, S, D]", doc: Retrieved keys.}
    query: {type: T, shape: "[N, L, S, D]", doc: Hidden states.}
    value: {type: T, shape: "[N, L, D]", doc: Retrieved values.}
    key_norm_scale: {type: T, doc: RMS gain of the keys.}
    query_norm_scale: {type: T, doc: RMS gain of the hidden states.}
    conv_norm_scale: {type: T, optional: true, doc: RMS gain for gated_value_normed.}
  outputs:
    output: {type: T, shape: "[N, L, S, D]", doc: The gated value for each stream.}
    gated_value_normed: {type: T, optional: true, shape: "[N, L, S, D]", doc: The same after RMS normalisation.}
  types: {T: floats_ir4_to_32bit}
  attributes:
    epsilon: {type: float, default: 1.0e-05, doc: Added under the square root to keep the divisor above zero.}
