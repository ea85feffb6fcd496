# What an operator must have to name each of the runtime's shape rules. The generator refuses one that lacks it.
#
#   inputs, attributes   by name; an input also by its position. `a|b` is either.
#   values               names that may be those of an input or of an attribute
#   arguments            what each of the rule's text arguments may be: a list, or one of the three words above.
#                        An argument that is annotated `Key` is an input's name or position, and needs no entry.

affine_grid: {inputs: [theta], values: [size]}
along_axes: {inputs: [0], arguments: {key: values}}
arithmetic:
  inputs: [0]
  arguments:
    operation: &operations
      [choose, negate, magnitude, invert, equal, at_least, at_most, greater, less, add, subtract, multiply, divide,
       remainder, truncated_remainder, least, greatest, both, either, unequal, power, square_root, floor, ceil, round]
array_feature_extractor: {inputs: [X, Y]}
attention: {inputs: [Q, K, V]}
batch_normalization: {inputs: [X]}
batched_gemm: {inputs: [A, B]}
bit_cast: {inputs: [input], attributes: [to]}
cast: {inputs: [0], attributes: [to]}
cast_like: {inputs: [1]}
cast_map: {attributes: [cast_to]}
category_mapper: {inputs: [X]}
causal_conv_nd_with_state: {inputs: [input, weight]}
center_crop_pad: {inputs: [0], values: [shape]}
classifier: {inputs: [0], attributes: &labels ["classlabels_ints|classlabels_int64s|classlabels_strings"]}
col2im: {inputs: [input], values: [image_shape, block_shape]}
compress: {}
concat: {inputs: [0]}
concat_from_sequence: {inputs: [input_sequence], attributes: [axis]}
constant: {}
constant_of_shape: {inputs: [0]}
conv: {inputs: [0], attributes: [group]}
conv_transpose: {inputs: [0, W], attributes: [group]}
conv_transpose_with_dynamic_pads: {inputs: [0, W, Pads], attributes: [group]}
deform_conv: {inputs: [0, W], attributes: [group, offset_group]}
dequantize_linear: {inputs: [0]}
dequantize_packed: {attributes: [output_dtype, shape]}
dft: {inputs: [input]}
dict_vectorizer: {attributes: ["int64_vocabulary|string_vocabulary"]}
einsum: {inputs: [0], attributes: [equation]}
expand: {inputs: [1]}
expand_dims: {inputs: [0], values: [axis]}
feature_vectorizer: {inputs: [0], attributes: [inputdimensions]}
flatten: {inputs: [0], attributes: [axis]}
flex_attention: {inputs: [Q, K, V]}
fused_matmul: {inputs: [A, B]}
gated_delta_net: {inputs: [query]}
gather: {inputs: [1], attributes: [axis]}
gather_block_quantized: {inputs: [data, indices], attributes: [gather_axis]}
gather_elements: {inputs: [indices], attributes: [axis]}
gather_nd: {inputs: [data, indices]}
gemm: {inputs: [A, B]}
gradient: {attributes: [xs]}
grid_sample: {inputs: [1]}
group_norm: {inputs: [X], attributes: [groups]}
group_query_attention: {inputs: [query], attributes: [num_heads, kv_num_heads]}
identity: {inputs: [0]}
if_: {attributes: [then_branch, else_branch]}
label_encoder:
  inputs: [X]
  attributes: ["keys_int64s|keys_strings|keys_floats|keys_tensor", "values_int64s|values_strings|values_floats|values_tensor"]
linear_attention: {inputs: [query, value], attributes: [q_num_heads, kv_num_heads, update_rule]}
loop: {attributes: [body]}
matmul: {}
matmul_integer16: {inputs: [1]}
max_roi_pool: {inputs: [X, rois]}
max_unpool: {inputs: [X], attributes: [kernel_shape]}
mod: {inputs: [0]}
multi_head_attention: {inputs: [query], attributes: [num_heads]}
nhwc_conv: {inputs: [0, W], attributes: [group]}
non_zero: {inputs: [X]}
one_hot: {inputs: [indices], attributes: [axis], values: [depth]}
one_hot_encoder: {inputs: [X], attributes: ["cats_int64s|cats_strings"]}
optimizer: {inputs: [2]}
optional: {values: ["input|type"]}
optional_get_element: {inputs: [input]}
pack: {inputs: [X], attributes: [output_type, axis, "bits|radix"]}
packed_multi_head_attention: {inputs: ["query|value"]}
pad: {inputs: [0], arguments: {key: values}}
paged_attention: {inputs: [query], attributes: [num_heads, kv_num_heads]}
pool: {inputs: [0], attributes: [kernel_shape]}
pool_with_overhang: {inputs: [0], attributes: [kernel_shape]}
projected_attention: {inputs: [input, 1], attributes: [num_heads]}
quantize_linear: {inputs: [0]}
range_: {inputs: [2]}
reduce: {inputs: [0], arguments: {operation: *operations}}
reduce_sum_integer: {inputs: [0]}
regressor: {inputs: [0], arguments: {targets: attributes}}
reshape: {inputs: [0], values: [shape]}
resize: {inputs: [0], values: ["scales|sizes"]}
reverse_sequence: {inputs: [input], attributes: [batch_axis, time_axis]}
rnn: {inputs: [X], values: ["R|hidden_size"]}
rotary_embedding: {inputs: [X]}
scaler: {inputs: [X], arguments: {names: attributes}}
scan: {attributes: [body, num_scan_inputs]}
scatter_elements: {inputs: [data], attributes: [axis]}
scatter_nd: {inputs: [data]}
sequence_at: {inputs: [input_sequence]}
sequence_construct: {inputs: [0]}
sequence_empty: {}
sequence_erase: {inputs: [input_sequence]}
sequence_insert: {inputs: [input_sequence, tensor]}
sequence_length: {inputs: [input_sequence]}
sequence_map: {attributes: [body]}
shape: {inputs: [0]}
size: {inputs: [0]}
slice_: {inputs: [data], values: [starts, ends]}
split: {inputs: [0]}
split_to_sequence: {inputs: [input], attributes: [axis]}
squeeze: {inputs: [0]}
stft: {inputs: [signal], values: [frame_step]}
string_normalizer: {inputs: [X]}
svm_classifier: {inputs: [0], attributes: *labels}
tensor_scatter: {inputs: [past_cache], attributes: [axis]}
tf_idf_vectorizer: {inputs: [X], attributes: [ngram_indexes]}
tile: {inputs: [0], values: ["repeats|tiles"]}
tokenizer: {inputs: [0]}
top_k: {inputs: [X], attributes: [axis], arguments: {key: values}}
transpose: {inputs: [0]}
tree_ensemble: {inputs: [0], attributes: [nodes_splits, leaf_weights]}
unique: {inputs: [X]}
unpack: {inputs: [X], attributes: [axis], values: [count]}
unsqueeze: {inputs: [0], values: [axes]}
upsample: {inputs: [X], attributes: [height_scale, width_scale]}
zip_map: {attributes: *labels}
