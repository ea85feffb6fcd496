# What users' operator YAML from earlier releases may say, and what that means now. Nothing here is ever removed.

# A rule's earlier name, and the keys that it stands for. With `shape`, that rule gets the arguments that the name was
# given. Otherwise the name stands for patterns:
#
#   inputs      by position or by name, where `name?` may be missing; by an argument; and `rest` for all others
#   outputs     in order, whatever their keys. An argument's name stands for one for `{each}` of its words.
#   attributes  keys that an attribute gains
#   takes       the arguments: an `input`, several `inputs` or `attributes`, a `number`, a `rank`, or one of some words
#   absent      the text for an argument, input or attribute that the operator lacks
#
# In a pattern, `{0}` and `{name}` are an input, attribute or argument, and `{inputs}` is all inputs. `{$name}` is the
# value of an input or attribute. `{name?}` asks whether the node gives one, and `{name=text}` compares a string
# attribute; both are false if the operator lacks it.
rules:
  loop: {shape: loop, control_results: 1}
  split: {shape: split, outputs_counted_by: [num_outputs, split]}
  attend: {shape: attention}
  attend_flexibly: {shape: flex_attention}
  attend_grouped: {shape: group_query_attention}
  attend_linearly: {shape: linear_attention}
  attend_multi_head: {shape: multi_head_attention}
  attend_paged: {shape: paged_attention}
  attend_projected: {shape: projected_attention}
  attend_unpadded: {shape: packed_multi_head_attention}
  branch: {shape: if_}
  classify: {shape: classifier}
  classify_by_margins: {shape: svm_classifier}
  columns_to_image: {shape: col2im}
  concat_sequence: {shape: concat_from_sequence}
  convolve: {shape: conv}
  convolve_channels_last: {shape: nhwc_conv}
  convolve_deformed: {shape: deform_conv}
  convolve_transposed: {shape: conv_transpose}
  count_ngrams: {shape: tf_idf_vectorizer}
  crop_or_pad: {shape: center_crop_pad}
  dequantize: {shape: dequantize_linear}
  empty_sequence: {shape: sequence_empty}
  encode_categories: {shape: one_hot_encoder}
  encode_labels: {shape: label_encoder}
  erase_item: {shape: sequence_erase}
  fourier: {shape: dft}
  gather_quantized: {shape: gather_block_quantized}
  gather_slices: {shape: gather_nd}
  gemm_batched: {shape: batched_gemm}
  insert_item: {shape: sequence_insert}
  join_features: {shape: feature_vectorizer}
  make_optional: {shape: optional}
  make_sequence: {shape: sequence_construct}
  map_to_row: {shape: cast_map}
  matmul_widened: {shape: matmul_integer16}
  modulo: {shape: mod}
  normalize_batch: {shape: batch_normalization}
  normalize_image_groups: {shape: group_norm}
  normalize_strings: {shape: string_normalizer}
  number_range: {shape: range_}
  optimize: {shape: optimizer}
  per_feature: {shape: scaler}
  pool_regions: {shape: max_roi_pool}
  quantize: {shape: quantize_linear}
  recur: {shape: rnn}
  regress: {shape: regressor}
  reinterpret: {shape: bit_cast}
  reverse_sequences: {shape: reverse_sequence}
  rotate: {shape: rotary_embedding}
  rows_to_maps: {shape: zip_map}
  sample_grid: {shape: grid_sample}
  scatter_slices: {shape: scatter_nd}
  select_features: {shape: array_feature_extractor}
  shape_of: {shape: shape}
  short_time_fourier: {shape: stft}
  size_of: {shape: size}
  slice_axes: {shape: slice_}
  swap_labels: {shape: category_mapper}
  take_item: {shape: sequence_at}
  transposed_matmul: {shape: fused_matmul}
  unpool: {shape: max_unpool}
  unwrap_optional: {shape: optional_get_element}
  update_cache: {shape: tensor_scatter}
  upsample_image: {shape: upsample}
  vectorize_map: {shape: dict_vectorizer}
  walk_trees: {shape: tree_ensemble}

  # Rules that patterns have replaced.
  accumulate:
    absent: {axis: 0}
    inputs: {0: "[*_, _ @ {$axis}, *_]", axis?: single}
    outputs: {first: "same_as({0})"}
  align_regions:
    inputs: {X: "[_, C, _, _]", rois: "[R, 4]", batch_indices?: "[R]"}
    outputs: {first: "[R, C, {output_height}, {output_width}]"}
    attributes: {output_height: {min: 1}, output_width: {min: 1}}
  broadcast:
    outputs: {first: "broadcast({inputs})"}
  broadcast_of:
    takes: {keys: inputs}
    outputs: {first: "broadcast({keys})"}
  class_loss:
    inputs: {0: "[N, C, *S]", 1: "[N, *S]", weight?: "[C]", weights?: "[C]"}
    outputs: {first: "[N, *S] if {reduction=none} else []", second: "same_as({0})"}
  convolve_causally:
    absent: {dilation: 1}
    inputs: {input: "[N, C, L]", weight: "[C, 1, K]", bias?: "[C]", past_state?: "[N, C, (K - 1) * {dilation}]"}
    outputs: {first: "[N, C, L]", second: "[N, C, (K - 1) * {dilation}]"}
    attributes: {dilation: {min: 1}}
  decode_image:
    inputs: {encoded_stream?: "[_]"}
    outputs: {first: "[?, ?, 1 if {pixel_format=Grayscale} else 3]"}
  depth_to_space:
    inputs: {input: "[N, C, H, W]"}
    outputs: {first: "[N, C / ({blocksize} * {blocksize}), H * {blocksize}, W * {blocksize}]"}
    attributes: {blocksize: {min: 1}}
  dequantize_to:
    outputs: {first: {shape: "same_as({0})", dtype: "{to}"}}
  determinant:
    inputs: {X: "[*B, M, M]"}
    outputs: {first: "[*B]"}
  distances:
    inputs: {A: "[M, K]", B: "[N, K]"}
    outputs: {first: "[M, N]"}
  embed_and_normalize:
    inputs:
      {input_ids: "[N, L]", 2: "[_, H]", 3: "[_, H]", segment_ids?: "[N, L]", segment_embedding?: "[_, H]", mask?: "[N, L]"}
    outputs: {first: "[N, L, H]", second: "[N]", third: "[N, L, H]"}
  gate:
    inputs: {A: "[*S]", B?: "[*S]"}
    outputs: {first: "[*S]"}
  gate_halves:
    inputs: {0: "[*B, C]", bias?: "[C]", up?: "[*B, C]"}
    outputs: {first: "same_as({0}) if {up?} else [*B, C / 2]"}
  gated_position_bias:
    inputs: {query_layer?: "[*_] if {token_offset?} else [N, L, _]", token_offset?: "[N, L]"}
    outputs: {first: "[N, {num_heads}, L, L]"}
    attributes: {num_heads: {min: 1}}
  gemm_quantized:
    absent: {transA: 0, transB: 0, y_zero_point: float}
    inputs: &factors
      A: "[K, M] if {transA} else [M, K]"
      B: "[N, K] if {transB} else [K, N]"
      C?: "broadcasts_to([M, N])"
    outputs: {first: {shape: "[M, N]", dtype: "{y_zero_point} if {y_zero_point?} else float"}}
  gemm_typed:
    absent: {transA: 0, transB: 0}
    inputs: *factors
    outputs: {first: {shape: "[M, N]", dtype: "{dtype}"}}
  generate:
    outputs: {first: {shape: "[*{$shape}]", dtype: "{dtype}"}}
  generate_like:
    takes: {rank: rank}
    absent: {rank: "*S_", dtype: "input"}
    inputs: {input: "[{rank}]"}
    outputs: {first: {shape: "[{rank}]", dtype: "{dtype} if {dtype?} else input"}}
  grouped_matmul:
    absent: {transB: 0}
    inputs:
      input: "[M, K]"
      weights: "[G, N, K] if {transB} else [G, K, N]"
      group_indices: "[M, S]"
      bias?: "[G, N]"
    outputs: {first: "[M, S, N]"}
  mel_weights:
    inputs: {rest: single}
    outputs: {first: {shape: "[{$dft_length} // 2 + 1, {$num_mel_bins}]", dtype: "{output_datatype}"}}
  normalize_groups:
    takes: {scaled: {group: "{num_groups}", channel: "{num_groups} * G"}}
    inputs: {X: "[_, {num_groups} * G, *_]", scale?: "[{scaled}]", bias?: "[{scaled}]"}
    outputs: {first: "same_as({X})"}
    attributes: {num_groups: {min: 1}}
  normalize_instances:
    inputs: {input: "[_, C, *_]", scale?: "[C]", B?: "[C]"}
    outputs: {first: "same_as(input)"}
  normalize_layer:
    inputs:
      0: "[*A, _ @ {axis}, *B]"
      Scale?: &stretched "broadcasts_to(same_as({0}))"
      scale?: *stretched
      B?: *stretched
    outputs:
      first: "same_as({0})"
      second: &statistics {shape: "[*A, 1, *ones(B)]", dtype: "{stash_type}"}
      third: *statistics
  normalize_locally:
    inputs: {X: "[_, _, *_]"}
    outputs: {first: "same_as({X})"}
    attributes: {size: {min: 1}}
  normalize_sum:
    inputs: {0: "[*B, C]", gamma?: "[C]", beta?: "[C]", bias?: "[C]", skip?: *stretched}
    outputs: {first: "same_as({0})", second: "[*B, 1]", third: "[*B, 1]", fourth: "same_as({0})"}
  pool_globally:
    absent: {channels_last: 0}
    inputs: {0: "[N, *S, C] if {channels_last} else [N, C, *S]"}
    outputs: {first: "[N, *ones(S), C] if {channels_last} else [N, C, *ones(S)]"}
  position_bias:
    inputs: {bias_table: "[_, H]"}
    outputs: {first: "[1, H, {$query_length}, {$key_length}]"}
  project:
    takes: {widths: attributes}
    inputs: {0: "[*R, {K}]"}
    outputs: {widths: "[*R, {each}]", next: "same_as({0})"}
  project_by_rows:
    takes: {packed: number}
    inputs: {A: "[*R, K]", B: "[N, K / {packed}]"}
    outputs: {first: "[*R, N]"}
  project_either_way:
    absent: {transB: 0}
    inputs: {0: "[*R, {K} if {transB} else {N}]"}
    outputs: {first: "[*R, {N} if {transB} else {K}]", second: "same_as({0})"}
  quantize_dynamically:
    outputs: {first: "same_as({x})", second: "[]", third: "[]"}
  remove_padding:
    inputs: {input: "[N, L, C]", sequence_token_count?: "[N]"}
    outputs: {first: "[?, C]", second: "[N, L]", third: "[N + 1]", fourth: "[1]"}
  restore_padding:
    inputs: {input: "[_, C]", token_offset: "[N, L]"}
    outputs: {first: "[N, L, C]"}
  same_as:
    takes: {source: input}
    outputs: {rest: {shape: "same_as({source})", dtype: "{source}"}}
  sample_classes:
    inputs: {input: "[N, _]"}
    outputs: {first: {shape: "[N, {sample_size}]", dtype: "{dtype}"}}
    attributes: {sample_size: {min: 1}}
  scalar:
    outputs: {first: "[]"}
  space_to_depth:
    inputs: {input: "[N, C, H, W]"}
    outputs: {first: "[N, C * {blocksize} * {blocksize}, H / {blocksize}, W / {blocksize}]"}
    attributes: {blocksize: {min: 1}}
  split_strings:
    inputs: {X: "[*S]"}
    outputs: {first: "[*S, ?]", second: "[*S]"}
  suppress_boxes:
    inputs:
      boxes: "[N, B, 4]"
      scores?: "[N, _, B]"
      max_output_boxes_per_class?: single
      iou_threshold?: single
      score_threshold?: single
    outputs: {first: "[?, 3]"}
  triangle:
    inputs: {0: "[*_, _, _]", k?: single}
    outputs: {first: "same_as({0})"}
  window:
    outputs: {first: {shape: "[{$size}]", dtype: "{output_datatype}"}}
  with_broadcast:
    takes: {key: input}
    inputs: {key: *stretched}
    outputs: {first: "same_as({0})"}
  with_features:
    takes: {keys: inputs}
    inputs: {0: "[*_, C] if has({keys}) else [*_]", keys: "[C]"}
    outputs: {first: "same_as({0})"}
  with_scalars:
    inputs: {0: null, rest: single}
    outputs: {rest: "same_as({0})"}
