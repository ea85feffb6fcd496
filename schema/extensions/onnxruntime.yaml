# Operators that onnxruntime adds to the default domain. Only inference knows them, and only where the standard has no
# operator of that name in the model's opset. A deprecated version is one that onnxruntime no longer takes.

LayerNormalization:
  doc: Standardises the trailing axes, then scales and shifts them. The optimiser writes it before opset 17.
  since: 1
  inputs:
    X: &normalized {type: T, shape: "[*P, D @ axis, *Q]", doc: Values to normalise.}
    Scale: &gain {type: V, doc: The gain.}
    B: {type: V, optional: true, doc: The shift.}
  outputs:
    Y: {type: V, shape: same_as(X), doc: The normalised values.}
    Mean: &statistic {type: U, optional: true, shape: "[*P, 1, *ones(Q)]", dtype: stash_type, doc: The means.}
    InvStdDev: {<<: *statistic, doc: One over each standard deviation.}
  types: &normalization_types {T: floats_ir4, U: [float, double], V: floats_ir4}
  attributes: &normalization_attributes
    axis: {type: int, default: -1, doc: First axis that is normalised.}
    epsilon: {type: float, default: 1e-5, doc: Added under the root.}
    stash_type: {type: int, default: 1, doc: Code of the element type of the statistics.}
  open_attributes: true

SimplifiedLayerNormalization:
  doc: Divides the trailing axes by their root mean square, then scales them.
  since: 1
  inputs:
    X: *normalized
    scale: *gain
  outputs:
    Y: {type: V, shape: same_as(X), doc: The normalised values.}
    inv_std_var: {<<: *statistic, doc: One over each root mean square.}
  types: *normalization_types
  attributes: *normalization_attributes
  open_attributes: true

MemcpyFromHost: &copy
  doc: Copies a value from the CPU to a device.
  since: 1
  inputs:
    X: {type: T, doc: A tensor or a sequence.}
  outputs:
    Y: {type: T, doc: The copy.}
  types: {T: [reals_ir9, complexes, seq(reals_ir4), seq(complexes)]}
  shape: identity

MemcpyToHost: {<<: *copy, doc: Copies a value from a device to the CPU.}

ThresholdedRelu:
  doc: Zeroes what is not above a threshold. The standard has it from opset 10.
  since: 1
  inputs: &values
    X: {type: T, doc: Values of any shape.}
  outputs: &results
    Y: {type: T, shape: same_as(X), doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 1, doc: The threshold.}

MeanVarianceNormalization:
  doc: Standardises each channel of a batch. The standard has it from opset 9.
  since: 1
  inputs: &input
    input: {type: T, doc: Values of any shape.}
  outputs: &output
    output: {type: T, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    across_channels: {type: int, default: 0, doc: 1 takes the statistics over all channels together.}
    normalize_variance: {type: int, default: 1, doc: 0 only subtracts the mean.}

Affine:
  doc: Computes alpha * X + beta.
  since: 1
  inputs: *values
  outputs: *results
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 1, doc: The factor.}
    beta: {type: float, default: 0, doc: The term.}
  changes: &withdrawn
    10: {note: Withdrawn., deprecated: true}

ParametricSoftplus:
  doc: Computes alpha * log(1 + exp(beta * X)).
  since: 1
  inputs: *values
  outputs: *results
  types: {T: floats_ir3}
  attributes: &factors
    alpha: {type: float, doc: Factor on the result.}
    beta: {type: float, doc: Factor on the input.}
  changes: *withdrawn

ScaledTanh:
  doc: Computes alpha * tanh(beta * input).
  since: 1
  inputs: *input
  outputs: *output
  types: {T: floats_ir3}
  attributes: *factors
  changes: *withdrawn

Scale:
  doc: Multiplies by a constant.
  since: 1
  inputs: *input
  outputs: *output
  types: {T: floats_ir3}
  attributes:
    scale: {type: float, default: 1, doc: The factor.}
  changes: *withdrawn

ImageScaler:
  doc: Multiplies images by a constant, and adds one to each channel.
  since: 1
  inputs: *input
  outputs: *output
  types: {T: floats_ir3}
  attributes:
    bias: {type: floats, doc: The term of each channel.}
    scale: {type: float, default: 1, doc: The factor.}
  changes: *withdrawn

Crop:
  doc: Cuts a rectangle out of images.
  since: 1
  inputs:
    input: {type: T, shape: "[N, C, H, W]", doc: Images.}
  outputs:
    output:
      type: T
      shape: "[N, C, *scale] if has(scale) else [N, C, H - border[1] - border[3], W - border[0] - border[2]]"
      doc: What is left of them.
  types: {T: floats_ir3}
  attributes:
    border: {type: ints, doc: "Cells to drop at the left, the top, the right and the bottom."}
    scale: {type: ints, doc: "Height and width of the result, which then starts at the left and top borders."}
  changes: *withdrawn

DynamicSlice:
  doc: Slice with its bounds as inputs, before the standard's had them.
  since: 1
  inputs:
    data: {type: T, doc: Tensor to cut from.}
    starts: {type: Tind, doc: First position on each axis.}
    ends: {type: Tind, doc: Position before which each axis stops.}
    axes: {type: Tind, optional: true, doc: The axes; the leading ones if absent.}
  outputs:
    output: {type: T, doc: The part.}
  types: {T: tensors_ir3, Tind: indices}
  shape: slice_
  changes: *withdrawn

GRUUnit:
  doc: One step of a GRU, from its gates.
  since: 1
  inputs:
    hidden_prev: {type: T, doc: The state before the step.}
    gates: {type: T, doc: The gates before their activations.}
    seq_lengths: {type: T, doc: Length of each sequence.}
    t: {type: T, doc: Number of the step.}
  outputs:
    hidden: {type: T, shape: same_as(hidden_prev), doc: The state after it.}
  types: {T: floats_ir3}
  attributes:
    drop_states: {type: int, doc: 1 zeroes the state of a sequence that has ended.}
  changes: *withdrawn

GivenTensorFill:
  doc: Makes a tensor of listed values.
  since: 1
  inputs:
    shape: {type: T, optional: true, doc: Decides the leading sizes.}
  outputs:
    X: {type: T, doc: The tensor.}
  types: {T: floats_ir3}
  attributes:
    extra_shape: {type: ints, doc: Sizes that follow those from the input.}
    input_as_shape: {type: int, doc: "1 takes the input's elements as the sizes, instead of its shape."}
    shape: {type: ints, doc: The sizes when there is no input.}
    values: {type: floats, doc: The elements.}
  changes: *withdrawn

# Plugins of TensorRT.

DisentangledAttention_TRT:
  doc: Adds up the content and position scores of DeBERTa's attention.
  since: 1
  inputs:
    c2c_attention: {type: T, doc: Scores of content against content.}
    c2p_attention: {type: T, doc: Scores of content against position.}
    p2c_attention: {type: T, doc: Scores of position against content.}
  outputs:
    disentangled_attention: {type: T, shape: same_as(c2c_attention), doc: The scaled sum.}
  types: {T: [float16, float]}
  attributes:
    factor: {type: float, required: true, doc: Factor on the sum.}
    span: {type: int, required: true, doc: Greatest relative distance.}

EfficientNMS_TRT:
  doc: Non-maximum suppression with results of a fixed size.
  since: 1
  inputs:
    boxes: {type: T, shape: "[N, *_]", doc: Candidates.}
    scores: {type: T, doc: Their scores for each class.}
    anchors: {type: T, optional: true, doc: What the boxes are relative to.}
  outputs:
    num_detections: {type: int32, shape: "[N, 1]", doc: How many boxes are kept.}
    detection_boxes: {type: T, shape: "[N, max_output_boxes, 4]", doc: Those boxes.}
    detection_scores: {type: T, shape: "[N, max_output_boxes]", doc: Their scores.}
    detection_classes: {type: int32, shape: "[N, max_output_boxes]", doc: Their classes.}
  types: {T: [float16, float]}
  attributes:
    background_class: {type: int, required: true, doc: Class that is ignored.}
    box_coding: {type: int, required: true, doc: "0 for corners, 1 for centres and sizes."}
    iou_threshold: {type: float, required: true, doc: Overlap above which a box is dropped.}
    max_output_boxes: {type: int, required: true, min: 1, doc: Most boxes to keep for a sample.}
    plugin_version: &plugin_version {type: string, required: true, choices: any, doc: Version of the plugin.}
    score_activation: {type: int, required: true, doc: 1 applies a sigmoid to the scores.}
    score_threshold: {type: float, required: true, doc: Score below which a box is dropped.}

PyramidROIAlign_TRT:
  doc: Pools each region from the level of a feature pyramid that suits its size.
  since: 1
  inputs: &pyramid
    boxes: {type: T, shape: "[N, R, 4]", doc: The regions.}
    feature_map_0: {type: T, shape: "[N, C, _, _]", doc: The finest level.}
    feature_map_1: {type: T, doc: The second level.}
    feature_map_2: {type: T, doc: The third level.}
    feature_map_3: {type: T, doc: The coarsest level.}
  outputs: &patches
    patches: {type: T, shape: "[N, R, C, pooled_size, pooled_size]", doc: The pooled regions.}
  types: {T: float}
  attributes:
    plugin_version: *plugin_version
    pooled_size: &pooled_size {type: int, required: true, min: 1, doc: Side of a patch.}

MultilevelCropAndResize_TRT:
  doc: Resamples each region from the level of a feature pyramid that suits its size.
  since: 1
  inputs: *pyramid
  outputs: *patches
  types: {T: float}
  attributes:
    image_size: {type: ints, required: true, doc: Size of the image that the pyramid came from.}
    plugin_version: *plugin_version
    pooled_size: *pooled_size
