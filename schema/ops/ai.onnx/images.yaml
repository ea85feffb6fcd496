# Decoding and resampling images, and object detection.

ImageDecoder:
  doc: TODO
  since: 20
  inputs:
    encoded_stream: {type: T1, differentiable: false, doc: TODO}
  outputs:
    image: {type: T2, differentiable: false, doc: TODO}
  types: {T1: uint8, T2: uint8}
  attributes:
    pixel_format: {type: string, default: RGB, choices: any, doc: TODO}

Resize:
  doc: TODO
  since: 10
  inputs:
    X: {type: T, doc: TODO}
    scales: {type: float, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: tensors_ir3}
  attributes:
    mode: {type: string, default: nearest, choices: any, doc: TODO}
  changes:
    11:
      note: TODO
      inputs:
        X: {type: T1}
        roi: {type: T2, doc: TODO}
        sizes: {type: int64, optional: true, doc: TODO}
      outputs:
        Y: {type: T1}
      types: {T1: tensors_ir3, T2: floats_ir3, T: null}
      attributes:
        coordinate_transformation_mode: {type: string, default: half_pixel, choices: any, doc: TODO}
        cubic_coeff_a: {type: float, default: -0.75, doc: TODO}
        exclude_outside: {type: int, default: 0, doc: TODO}
        extrapolation_value: {type: float, default: 0.0, doc: TODO}
        nearest_mode: {type: string, default: round_prefer_floor, choices: any, doc: TODO}
      input_order: [X, roi, scales, sizes]
    13:
      note: TODO
      inputs:
        X: {differentiable: true}
        roi: {optional: true, differentiable: false}
        scales: {optional: true, differentiable: false}
        sizes: {differentiable: false}
      outputs:
        Y: {differentiable: true}
      types: {T1: tensors_ir4}
    18:
      note: TODO
      attributes:
        antialias: {type: int, default: 0, doc: TODO}
        axes: {type: ints, doc: TODO}
        keep_aspect_ratio_policy: {type: string, default: stretch, choices: any, doc: TODO}
    19: {note: TODO}

Upsample:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: [floats_ir3, indices, bool]}
  attributes:
    height_scale: {type: float, required: true, doc: TODO}
    mode: {type: string, default: nearest, choices: any, doc: TODO}
    width_scale: {type: float, required: true, doc: TODO}
  experimental: true
  changes:
    7:
      note: TODO
      types: {T: tensors_ir3}
      attributes:
        scales: {type: floats, required: true, doc: TODO}
        height_scale: null
        width_scale: null
      experimental: null
    9:
      note: TODO
      inputs:
        scales: {type: float, doc: TODO}
      attributes: {scales: null}
    10: {note: TODO, deprecated: true}

AffineGrid:
  doc: TODO
  since: 20
  inputs:
    theta: {type: T1, differentiable: false, doc: TODO}
    size: {type: T2, differentiable: false, doc: TODO}
  outputs:
    grid: {type: T1, differentiable: true, doc: TODO}
  types: {T1: floats_ir4, T2: int64}
  attributes:
    align_corners: {type: int, default: 0, doc: TODO}
  determinism: random

GridSample:
  doc: TODO
  since: 16
  inputs:
    X: {type: T1, differentiable: true, doc: TODO}
    grid: {type: T2, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T1, differentiable: true, doc: TODO}
  types: {T1: tensors_ir3, T2: floats_ir3}
  attributes:
    align_corners: {type: int, default: 0, doc: TODO}
    mode: {type: string, default: bilinear, choices: any, doc: TODO}
    padding_mode: {type: string, default: zeros, choices: any, doc: TODO}
  changes:
    20:
      note: TODO
      attributes:
        mode: {default: linear}
    22: {types: {T1: tensors_ir4, T2: floats_ir4}}

RoiAlign:
  doc: TODO
  since: 10
  inputs:
    X: {type: T1, doc: TODO}
    rois: {type: T1, doc: TODO}
    batch_indices: {type: T2, doc: TODO}
  outputs:
    Y: {type: T1, doc: TODO}
  types: {T1: floats_ir3, T2: int64}
  attributes:
    mode: {type: string, default: avg, choices: any, doc: TODO}
    output_height: {type: int, default: 1, doc: TODO}
    output_width: {type: int, default: 1, doc: TODO}
    sampling_ratio: {type: int, default: 0, doc: TODO}
    spatial_scale: {type: float, default: 1.0, doc: TODO}
  changes:
    16:
      note: TODO
      attributes:
        coordinate_transformation_mode: {type: string, default: half_pixel, choices: any, doc: TODO}
    22: {types: {T1: floats_ir4}}

MaxRoiPool:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, differentiable: true, doc: TODO}
    rois: {type: T, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T, differentiable: true, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    pooled_shape: {type: ints, required: true, doc: TODO}
    spatial_scale: {type: float, default: 1.0, doc: TODO}
  changes:
    22: {types: {T: floats_ir4}}

NonMaxSuppression:
  doc: TODO
  since: 10
  inputs:
    boxes: {type: float, doc: TODO}
    scores: {type: float, doc: TODO}
    max_output_boxes_per_class: {type: int64, optional: true, doc: TODO}
    iou_threshold: {type: float, optional: true, doc: TODO}
    score_threshold: {type: float, optional: true, doc: TODO}
  outputs:
    selected_indices: {type: int64, doc: TODO}
  attributes:
    center_point_box: {type: int, default: 0, doc: TODO}
  changes:
    11: {note: TODO}
