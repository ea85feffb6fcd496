# Decoding and resampling images, and object detection.

ImageDecoder:
  doc: Turns the bytes of an image file, such as a JPEG or PNG, into pixels.
  since: 20
  inputs:
    encoded_stream: {type: T1, differentiable: false, shape: "[_]", doc: "The file's bytes, as a vector."}
  outputs:
    image: {type: T2, differentiable: false, shape: "[?H, ?W, 1 if pixel_format == 'Grayscale' else 3]", doc: Pixels.}
  types: {T1: uint8, T2: uint8}
  attributes:
    pixel_format: {type: string, default: RGB, choices: [RGB, BGR, Grayscale], doc: Channels to produce.}
  kernel: image_decoder

Resize:
  doc: Resamples a tensor to a new size by interpolation.
  since: 10
  convert: {down: as_upsample}
  inputs:
    X: {type: T, doc: Tensor to resample.}
    scales: {type: float, decides_shape: true, doc: Factor on the size of each axis.}
  outputs:
    Y: {type: T, doc: The resampled tensor.}
  types: {T: tensors_ir3}
  attributes:
    mode: {type: string, default: nearest, choices: [nearest, linear], doc: Kind of interpolation.}
  shape: resize
  kernel: upsample
  changes:
    11:
      note: Adds `roi`, `sizes`, cubic interpolation, and choices of coordinate mapping and rounding.
      convert: {up: resize_asymmetrically, down: resize_by_scales}
      inputs:
        X: {type: T1}
        roi: {type: T2, doc: "Starts, then ends, of the region for tf_crop_and_resize, as fractions of each axis."}
        sizes: {type: int64, optional: true, decides_shape: true, doc: New size of each axis; instead of scales.}
      outputs:
        Y: {type: T1}
      types: {T1: tensors_ir3, T2: floats_ir3, T: null}
      attributes:
        coordinate_transformation_mode:
          type: string
          default: half_pixel
          choices: [half_pixel, pytorch_half_pixel, align_corners, asymmetric, tf_half_pixel_for_nn, tf_crop_and_resize]
          doc: How a position in Y maps to one in X.
        cubic_coeff_a: {type: float, default: -0.75, doc: Free parameter of the cubic kernel.}
        exclude_outside: {type: int, default: 0, doc: 1 ignores taps beyond the edge and reweights the others.}
        extrapolation_value: {type: float, default: 0.0, doc: What tf_crop_and_resize gives beyond the edge.}
        mode: {choices: [nearest, linear, cubic]}
        nearest_mode:
          type: string
          default: round_prefer_floor
          choices: [round_prefer_floor, round_prefer_ceil, floor, ceil]
          doc: How the nearest mode rounds a position.
      input_order: [X, roi, scales, sizes]
      kernel: resize
    13:
      note: Makes `roi` and `scales` optional, and drops the mapping tf_half_pixel_for_nn.
      convert: {up: resize_without_empty_inputs, down: resize_with_empty_inputs}
      inputs:
        X: {differentiable: true}
        roi: {optional: true, differentiable: false}
        scales: {optional: true, differentiable: false}
        sizes: {differentiable: false}
      outputs:
        Y: {differentiable: true}
      types: {T1: tensors_ir4}
      attributes:
        coordinate_transformation_mode:
          choices: [half_pixel, pytorch_half_pixel, align_corners, asymmetric, tf_crop_and_resize]
    18:
      note: Adds `antialias`, `axes` and `keep_aspect_ratio_policy`.
      convert: {down: resize_all_axes}
      attributes:
        antialias: {type: int, default: 0, doc: 1 widens the linear or cubic kernel when shrinking.}
        axes: {type: ints, doc: "Axes that roi, scales and sizes are for; all if absent."}
        keep_aspect_ratio_policy:
          type: string
          default: stretch
          choices: [stretch, not_larger, not_smaller]
          doc: Whether sizes are met exactly, or by one factor that fits inside or covers them.
    19:
      note: Adds the mapping half_pixel_symmetric.
      convert: same
      attributes:
        coordinate_transformation_mode:
          choices: [half_pixel, half_pixel_symmetric, pytorch_half_pixel, align_corners, asymmetric, tf_crop_and_resize]

Upsample:
  doc: Enlarges a tensor by interpolation.
  since: 1
  inputs:
    X: {type: T, doc: Tensor to enlarge.}
  outputs:
    Y: {type: T, doc: The enlarged tensor.}
  types: {T: [floats_ir3, indices, bool]}
  attributes:
    height_scale: {type: float, required: true, doc: "Factor on the height of [N, C, H, W]."}
    mode: {type: string, default: nearest, choices: [nearest, bilinear], doc: Kind of interpolation.}
    width_scale: {type: float, required: true, doc: "Factor on the width of [N, C, H, W]."}
  shape: upsample
  experimental: true
  changes:
    7:
      note: Takes any rank, with a factor for each axis. The mode bilinear becomes linear.
      convert: {renamed: {mode: {bilinear: linear}}, up: scales_as_list}
      types: {T: tensors_ir3}
      attributes:
        mode: {choices: [nearest, linear]}
        scales: {type: floats, required: true, doc: "Factor on the size of each axis, 1 or more."}
        height_scale: null
        width_scale: null
      experimental: null
      shape: resize
      kernel: upsample
    9:
      note: The factors move from an attribute to an input.
      convert: same
      inputs:
        scales: {type: float, decides_shape: true, doc: "Factor on the size of each axis, 1 or more."}
      attributes: {scales: null}
    10: {note: Deprecated in favour of Resize., deprecated: true, convert: {up: as_resize}}

AffineGrid:
  doc: Makes the sampling positions with which GridSample applies affine transforms.
  since: 20
  inputs:
    theta: {type: T1, differentiable: false, doc: "The transforms, [N, 2, 3] or [N, 3, 4]."}
    size:
      type: T2
      differentiable: false
      decides_shape: true
      doc: "Shape of the images to produce, (N, C, H, W) or (N, C, D, H, W)."
  outputs:
    grid: {type: T1, differentiable: true, doc: "Positions, [N, H, W, 2] or [N, D, H, W, 3]."}
  types: {T1: floats_ir4, T2: int64}
  attributes:
    align_corners:
      type: int
      default: 0
      doc: 1 puts -1 and 1 at the centres of the outer pixels, 0 at their outer edges.
  shape: affine_grid
  determinism: random

GridSample:
  doc: Reads feature maps at arbitrary positions by interpolation.
  since: 16
  inputs:
    X: {type: T1, differentiable: true, doc: "Feature maps, [N, C, ...]."}
    grid:
      type: T2
      differentiable: false
      doc: Positions from -1 to 1, [N, ..., coordinates], innermost axis's coordinate first.
  outputs:
    Y: {type: T1, differentiable: true, doc: "The samples, [N, C, ...] with the grid's spatial sizes."}
  types: {T1: tensors_ir3, T2: floats_ir3}
  attributes:
    align_corners:
      type: int
      default: 0
      doc: 1 puts -1 and 1 at the centres of the outer pixels, 0 at their outer edges.
    mode: {type: string, default: bilinear, choices: [bilinear, nearest, bicubic], doc: Kind of interpolation.}
    padding_mode: {type: string, default: zeros, choices: [zeros, border, reflection], doc: What lies beyond the edge.}
  shape: grid_sample
  kernel: grid_sample
  changes:
    20:
      note: Takes any number of spatial axes, so bilinear and bicubic become linear and cubic.
      convert: {renamed: {mode: {bilinear: linear, bicubic: cubic}}, down: grid_of_two_axes}
      attributes:
        mode: {default: linear, choices: [linear, nearest, cubic]}
    22: {types: {T1: tensors_ir4, T2: floats_ir4}}

RoiAlign:
  doc: Pools regions of feature maps to a fixed size, from samples interpolated between cells.
  since: 10
  inputs:
    X: {type: T1, shape: "[N, C, H, W]", doc: Feature maps.}
    rois: {type: T1, shape: "[R, 4]", doc: "Regions as (x1, y1, x2, y2)."}
    batch_indices: {type: T2, shape: "[R]", doc: Sample that each region lies in.}
  outputs:
    Y: {type: T1, shape: "[R, C, output_height, output_width]", doc: The pooled regions.}
  types: {T1: floats_ir3, T2: int64}
  attributes:
    mode: {type: string, default: avg, choices: [avg, max], doc: How the samples of a bin combine.}
    output_height: {type: int, default: 1, min: 1, doc: Rows of bins.}
    output_width: {type: int, default: 1, min: 1, doc: Columns of bins.}
    sampling_ratio: {type: int, default: 0, doc: Samples along each side of a bin; 0 suits it to the bin's size.}
    spatial_scale: {type: float, default: 1.0, doc: Factor from the regions' coordinates to cells of X.}
  kernel: roi_align_10
  changes:
    16:
      note: Adds `coordinate_transformation_mode`. The former behaviour is output_half_pixel, which is not the default.
      convert: {was: {coordinate_transformation_mode: output_half_pixel}}
      attributes:
        coordinate_transformation_mode:
          type: string
          default: half_pixel
          choices: [half_pixel, output_half_pixel]
          doc: With half_pixel, regions move back by half a cell.
      kernel: roi_align
    22: {types: {T1: floats_ir4}}

MaxRoiPool:
  doc: Pools regions of feature maps to a fixed size, by the largest cell of each bin.
  since: 1
  inputs:
    X: {type: T, differentiable: true, doc: "Feature maps, [N, C, H, W]."}
    rois: {type: T, differentiable: false, doc: "Regions as (sample, x1, y1, x2, y2), [R, 5]."}
  outputs:
    Y: {type: T, differentiable: true, doc: "The pooled regions, [R, C, rows, columns]."}
  types: {T: floats_ir3}
  attributes:
    pooled_shape: {type: ints, required: true, doc: Rows and columns of bins.}
    spatial_scale: {type: float, default: 1.0, doc: Factor from the regions' coordinates to cells of X.}
  shape: max_roi_pool
  kernel: max_roi_pool
  changes:
    22: {types: {T: floats_ir4}}

NonMaxSuppression:
  doc: For each class, picks boxes from the best score down, skipping those that overlap a picked one too much.
  since: 10
  inputs:
    boxes: {type: float, shape: "[N, B, 4]", doc: Candidates.}
    scores: {type: float, shape: "[N, C, B]", doc: Their scores.}
    max_output_boxes_per_class:
      type: int64
      optional: true
      shape: single
      doc: Most boxes to pick for a sample and class; 0 if absent.
    iou_threshold:
      type: float
      optional: true
      shape: single
      doc: Intersection over union above which a box is skipped.
    score_threshold: {type: float, optional: true, shape: single, doc: Score that a box must beat.}
  outputs:
    selected_indices: {type: int64, shape: "[?, 3]", doc: "Rows of (sample, class, box)."}
  attributes:
    center_point_box:
      type: int
      default: 0
      doc: 0 for boxes as (y1, x1, y2, x2); 1 for (centre x, centre y, width, height).
  kernel: non_max_suppression
  changes:
    11: {note: States that an overlap equal to the threshold does not suppress a box., convert: same}
