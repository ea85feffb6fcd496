# Generating text.

GreedySearch:
  doc: Generates token sequences with a decoder subgraph, always taking the likeliest token.
  since: 1
  inputs:
    input_ids: {type: I, shape: "[N, L]", doc: Prompts.}
    max_length: {type: I, doc: Length at which generation stops.}
    min_length: {type: I, optional: true, doc: Length before which the end token is barred.}
    repetition_penalty: {type: T, optional: true, doc: "Above 1, discourages tokens that have occurred."}
    vocab_mask: {type: I, optional: true, doc: 0 for each token that must never be generated.}
    prefix_vocab_mask: {type: I, optional: true, doc: 0 for each token that must not come first.}
    attention_mask: {type: I, optional: true, doc: "Which prompt tokens are real, [N, L]."}
  outputs:
    sequences: {type: I, shape: "[N, $max_length]", doc: "The generated tokens, padded to max_length."}
  types: {T: float, I: int32}
  attributes:
    decoder: {type: graph, required: true, doc: Graph that runs for each new token.}
    decoder_start_token_id: {type: int, default: -1, doc: Token that the decoder gets first.}
    encoder: {type: graph, doc: "Graph that runs once, on the prompt."}
    eos_token_id: {type: int, required: true, doc: Token that ends a sequence.}
    init_decoder: {type: graph, doc: Graph that replaces the decoder for the first token.}
    model_type: {type: int, default: 0, doc: "0 for a decoder alone, 1 for encoder and decoder, 2 for Whisper."}
    no_repeat_ngram_size: {type: int, default: 0, doc: Length of the n-grams that may not recur; 0 allows all.}
    pad_token_id: {type: int, required: true, doc: Token that fills up after the end.}
    vocab_size: {type: int, default: -1, doc: Number of tokens; read from the decoder's output by default.}
  determinism: unknown

Sampling:
  doc: Generates token sequences with a decoder subgraph, drawing each token at random.
  since: 1
  inputs:
    input_ids: {type: I, shape: "[N, L]", doc: Prompts.}
    max_length: {type: I, doc: Length at which generation stops.}
    min_length: {type: I, optional: true, doc: Length before which the end token is barred.}
    repetition_penalty: {type: T, optional: true, doc: "Above 1, discourages tokens that have occurred."}
    vocab_mask: {type: I, optional: true, doc: 0 for each token that must never be generated.}
    prefix_vocab_mask: {type: I, optional: true, doc: 0 for each token that must not come first.}
    attention_mask: {type: I, optional: true, doc: "Which prompt tokens are real, [N, L]."}
    presence_mask: {type: I, optional: true, doc: "Tokens that presence_penalty applies to, [N, vocabulary]."}
    seed: {type: I, optional: true, doc: Starts the random generator.}
  outputs:
    sequences: {type: I, shape: "[N, $max_length]", doc: "The generated tokens, padded to max_length."}
    filtered_logits:
      type: T
      optional: true
      shape: "[N, vocab_size if vocab_size > 0 else ?]"
      doc: The logits that were drawn from.
  types: {T: float, I: int32}
  attributes:
    custom: {type: int, default: 0, doc: 1 uses the alternative filtering scheme.}
    decoder: {type: graph, required: true, doc: Graph that runs for each new token.}
    decoder_start_token_id: {type: int, default: -1, doc: Token that the decoder gets first.}
    encoder: {type: graph, doc: "Graph that runs once, on the prompt."}
    eos_token_id: {type: int, required: true, doc: Token that ends a sequence.}
    filter_value: {type: float, default: -1.0e+20, doc: Logit given to tokens that are ruled out.}
    init_decoder: {type: graph, doc: Graph that replaces the decoder for the first token.}
    min_tokens_to_keep: {type: int, default: 0, doc: Fewest tokens that filtering leaves.}
    model_type: {type: int, default: 0, doc: "0 for a decoder alone, 1 for encoder and decoder, 2 for Whisper."}
    no_repeat_ngram_size: {type: int, default: 0, doc: Length of the n-grams that may not recur; 0 allows all.}
    pad_token_id: {type: int, required: true, doc: Token that fills up after the end.}
    presence_penalty: {type: float, default: 0.0, doc: Taken off the logits of masked tokens.}
    temperature: {type: float, default: 1.0, doc: Divides the logits.}
    top_p: {type: float, default: 0.0, doc: Total probability of the likeliest tokens that stay in the draw.}
    vocab_size: {type: int, default: -1, doc: Number of tokens; read from the decoder's output by default.}
  determinism: random

BeamSearch:
  doc: Generates token sequences with a decoder subgraph, following several candidates at once.
  since: 1
  inputs:
    input_ids: {type: F, shape: "[N, L] if model_type == 0 else [N, *_]", doc: Prompts.}
    max_length: {type: I, doc: Length at which generation stops.}
    min_length: {type: I, optional: true, doc: Length before which the end token is barred.}
    num_beams: {type: I, doc: Candidates to follow for each prompt.}
    num_return_sequences: {type: I, doc: Candidates to give back for each prompt.}
    length_penalty: {type: T, optional: true, doc: Power of the length that divides a candidate's score.}
    repetition_penalty: {type: T, optional: true, doc: "Above 1, discourages tokens that have occurred."}
    vocab_mask: {type: M, optional: true, doc: 0 for each token that must never be generated.}
    prefix_vocab_mask: {type: M, optional: true, doc: 0 for each token that must not come first.}
    attention_mask: {type: I, optional: true, doc: "Which prompt tokens are real, [N, L]."}
    decoder_input_ids: {type: I, optional: true, doc: Tokens that the decoder must start with.}
    logits_processor: {type: I, optional: true, doc: Code of extra processing for the logits; 0 for none.}
  outputs:
    sequences:
      type: I
      shape: "[N, $num_return_sequences, $max_length]"
      doc: "The generated tokens, padded to max_length."
    sequences_scores:
      type: T
      optional: true
      shape: "[N, $num_return_sequences]"
      doc: Score of each returned candidate.
    scores:
      type: T
      optional: true
      shape: "[$max_length - L if model_type == 0 else ?, N, $num_beams, vocab_size if vocab_size > 0 else ?]"
      doc: Score of every token at every step.
  types: {T: [float16, float], F: [float16, float, int32], I: int32, M: int32}
  attributes:
    decoder: {type: graph, required: true, doc: Graph that runs for each new token.}
    decoder_start_token_id: {type: int, default: -1, doc: Token that the decoder gets first.}
    early_stopping: {type: int, default: 0, doc: 1 stops as soon as enough candidates have ended.}
    encoder: {type: graph, doc: "Graph that runs once, on the prompt."}
    eos_token_id: {type: int, required: true, doc: Token that ends a sequence.}
    init_decoder: {type: graph, doc: Graph that replaces the decoder for the first token.}
    model_type: {type: int, default: 0, doc: "0 for a decoder alone, 1 for encoder and decoder, 2 for Whisper."}
    no_repeat_ngram_size: {type: int, default: 0, doc: Length of the n-grams that may not recur; 0 allows all.}
    pad_token_id: {type: int, required: true, doc: Token that fills up after the end.}
    vocab_size: {type: int, default: -1, doc: Number of tokens; read from the decoder's output by default.}
  determinism: unknown

WhisperBeamSearch:
  doc: BeamSearch for Whisper speech models, which can also report cross-attention and the chance of silence.
  since: 1
  inputs:
    input_ids: {type: F, shape: "[N, *_]", doc: Audio features for the encoder.}
    max_length: {type: I, doc: Length at which generation stops.}
    min_length: {type: I, optional: true, doc: Length before which the end token is barred.}
    num_beams: {type: I, doc: Candidates to follow for each prompt.}
    num_return_sequences: {type: I, doc: Candidates to give back for each prompt.}
    length_penalty: {type: T, optional: true, doc: Power of the length that divides a candidate's score.}
    repetition_penalty: {type: T, optional: true, doc: "Above 1, discourages tokens that have occurred."}
    vocab_mask: {type: M, optional: true, doc: 0 for each token that must never be generated.}
    prefix_vocab_mask: {type: M, optional: true, doc: 0 for each token that must not come first.}
    attention_mask: {type: I, optional: true, doc: "Which prompt tokens are real, [N, L]."}
    decoder_input_ids: {type: I, optional: true, doc: Tokens that the decoder must start with.}
    logits_processor: {type: I, optional: true, doc: Code of extra processing for the logits; 0 for none.}
    cross_qk_layer_head: {type: I, optional: true, doc: Pairs of layer and head to keep in cross_qk; all if absent.}
    extra_decoding_ids: {type: I, optional: true, doc: Prompt tokens whose cross-attention is wanted too.}
    temperature: {type: T, optional: true, doc: Divides the logits.}
  outputs:
    sequences:
      type: I
      shape: "[N, $num_return_sequences, $max_length]"
      doc: "The generated tokens, padded to max_length."
    sequences_scores:
      type: T
      optional: true
      shape: "[N, $num_return_sequences]"
      doc: Score of each returned candidate.
    scores:
      type: T
      optional: true
      shape: "[?, N, $num_beams, vocab_size if vocab_size > 0 else ?]"
      doc: Score of every token at every step.
    cross_qk:
      type: V
      optional: true
      shape: "[N, $num_return_sequences, ?, ?, ?]"
      doc: Cross-attention scores of every step.
    non_speech_probs: {type: T, optional: true, shape: "[N]", doc: Chance that each sample holds no speech.}
  types: {T: [float16, float], F: [float16, float, int32], I: int32, M: int32, V: float}
  attributes:
    beginning_timestamp_token_id: {type: int, doc: First of the timestamp tokens.}
    decoder: {type: graph, required: true, doc: Graph that runs for each new token.}
    decoder_output_cross_qk: {type: int, doc: 1 if the decoder outputs its cross-attention scores.}
    decoder_start_token_id: {type: int, default: -1, doc: Token that the decoder gets first.}
    early_stopping: {type: int, default: 0, doc: 1 stops as soon as enough candidates have ended.}
    encoder: {type: graph, doc: "Graph that runs once, on the prompt."}
    eos_token_id: {type: int, required: true, doc: Token that ends a sequence.}
    init_decoder: {type: graph, doc: Graph that replaces the decoder for the first token.}
    model_type: {type: int, default: 2, doc: "0 for a decoder alone, 1 for encoder and decoder, 2 for Whisper."}
    no_repeat_ngram_size: {type: int, default: 0, doc: Length of the n-grams that may not recur; 0 allows all.}
    no_speech_token_id: {type: int, doc: Token that stands for silence.}
    no_timestamps_token_id: {type: int, doc: Token that turns timestamps off.}
    pad_token_id: {type: int, required: true, doc: Token that fills up after the end.}
    start_of_lm_token_id: {type: int, doc: Token that starts language-model text.}
    transcribe_token_id: {type: int, doc: Token that asks for a transcript.}
    translate_token_id: {type: int, doc: Token that asks for a translation.}
    vocab_size: {type: int, default: -1, doc: Number of tokens; read from the decoder's output by default.}
  determinism: unknown

NGramRepeatBlock:
  doc: Rules out each next token that would repeat an n-gram.
  since: 1
  inputs:
    input_ids: {type: Tid, doc: "Tokens so far, [N, L]."}
    scores: {type: T, doc: "Scores of the next token, [N, vocabulary]."}
  outputs:
    scores_out: {type: T, shape: same_as(scores), doc: "The same, with minus infinity for those ruled out."}
  types: {Tid: int64, T: float}
  attributes:
    ngram_size: {type: int, required: true, doc: Length of the n-grams.}

BifurcationDetector:
  doc: >-
    For decoding that drafts by copying the source, keeps the predictions up to where they part from it and finds where
    to resume.
  since: 1
  inputs:
    src_tokens: {type: T, doc: The source.}
    cur_tokens: {type: T, doc: What has been decoded so far.}
    prev_suffix_match_idx: {type: T, doc: Place in the source where the draft began.}
    pred_tokens: {type: T, optional: true, doc: The model's predictions for the draft.}
  outputs:
    tokens: {type: T, shape: "[?]", doc: The decoded tokens with the accepted ones added.}
    suffix_match_idx: {type: T, shape: same_as(prev_suffix_match_idx), doc: Place in the source that matches their end.}
  types: {T: int64}
  attributes:
    max_ngram_size: {type: int, default: 3, doc: Longest ending to search for.}
    min_ngram_size: {type: int, default: 1, doc: Shortest ending to search for.}

SpeculativePrefixCommit:
  doc: Accepts the draft tokens that a verifying model agrees with, and advances each request's bookkeeping.
  since: 1
  inputs:
    next_tokens: {type: I64, shape: "[N, R] or [R]", doc: What the verifier predicts after each row.}
    input_ids: {type: I64, doc: "What the verifier was given, the drafts from the second row on."}
    status: {type: I32, doc: Status words of the verifier.}
    ctl: {type: I64, doc: "Control words, 16 for each request."}
    ctx_commit: {type: I64, doc: "Context words in force, two for each request."}
    prefixes: {type: I64, doc: Context words for each possible number of accepted tokens.}
    ptrs: {type: I64, doc: Address and capacity of the ring that receives results.}
  outputs:
    head_c: {type: I32, shape: "[N]", doc: Length of each cache before this step.}
    updated_ctl: {type: I64, shape: same_as(ctl), doc: The new control words.}
    updated_ctx_commit: {type: I64, shape: same_as(ctx_commit), doc: The new context words.}
  types: {I64: int64, I32: int32}
  attributes:
    head_rows: {type: int, default: 8, doc: Rows that the verifier gets for each request.}

DynamicTimeWarping:
  doc: Finds the cheapest path through a cost matrix that moves only down, right or diagonally.
  since: 1
  inputs:
    input: {type: F, shape: "[M, N] or [1, M, N]", doc: Costs.}
  outputs:
    output: {type: I, shape: "[2, ?]", doc: Rows and columns of the path.}
  types: {F: float, I: int32}
