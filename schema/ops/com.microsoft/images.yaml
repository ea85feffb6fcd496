# Convolution, pooling and resampling.

FusedConv:
  doc: Conv, then an optional residual, then an activation.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, C, ...]."}
    W: {type: T, doc: "Filters, [M, C / group, ...]."}
    B: {type: T, optional: true, doc: "Bias of each output channel, [M]."}
    Z: {type: T, optional: true, doc: Added before the activation.}
  outputs:
    Y: {type: T, doc: "New feature maps, [N, M, ...]."}
  types: {T: floats_ir3}
  attributes:
    activation: {type: string, choices: any, doc: "Name of the operator to apply to the result, such as Relu."}
    activation_params: {type: floats, doc: "Parameters of the activation, in order."}
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    group: {type: int, default: 1, doc: Number of channel groups that are convolved apart.}
    kernel_shape: {type: ints, doc: Spatial size of the filters; read from the weights if absent.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: conv

NhwcConv:
  doc: Conv on feature maps whose channels come last.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, ..., C]."}
    W: {type: T, doc: "Filters, [M, ..., C / group]."}
    B: {type: T, optional: true, doc: "Bias of each output channel, [M]."}
  outputs:
    Y: {type: T, doc: "New feature maps, channels last."}
  types: {T: floats_ir3}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    group: {type: int, default: 1, doc: Number of channel groups that are convolved apart.}
    kernel_shape: {type: ints, doc: Spatial size of the filters; read from the weights if absent.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: nhwc_conv

NhwcFusedConv:
  doc: FusedConv on feature maps whose channels come last.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, ..., C]."}
    W: {type: T, doc: "Filters, [M, C / group, ...]."}
    B: {type: T, optional: true, doc: "Bias of each output channel, [M]."}
    Z: {type: T, optional: true, doc: Added before the activation.}
  outputs:
    Y: {type: T, doc: "New feature maps, channels last."}
  types: {T: [float16, float]}
  attributes:
    activation: {type: string, choices: any, doc: "Name of the operator to apply to the result, such as Relu."}
    activation_params: {type: floats, doc: "Parameters of the activation, in order."}
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    group: {type: int, default: 1, doc: Number of channel groups that are convolved apart.}
    kernel_shape: {type: ints, doc: Spatial size of the filters; read from the weights if absent.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: conv(W, 1)

ConvTransposeWithDynamicPads:
  doc: ConvTranspose that takes its padding as an input.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, C, ...]."}
    W: {type: T, doc: "Filters, [C, M / group, ...]."}
    Pads: {type: int64, optional: true, doc: "Cells trimmed from the start of each spatial axis, then from the end."}
    B: {type: T, optional: true, doc: "Bias of each output channel, [M]."}
  outputs:
    Y: {type: T, doc: "New feature maps, [N, M, ...]."}
  types: {T: floats_ir3}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* give an output of size * stride; VALID trims nothing.
    dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    group: {type: int, default: 1, doc: Number of channel groups that are convolved apart.}
    kernel_shape: {type: ints, doc: Spatial size of the filters; read from the weights if absent.}
    output_padding: {type: ints, doc: Extra cells at the end of each spatial axis of the output.}
    strides: {type: ints, doc: Spacing of the input cells in the output; 1 if absent.}
  shape: conv_transpose_with_dynamic_pads

NhwcMaxPool:
  doc: MaxPool on feature maps whose channels come last.
  since: 1
  inputs:
    x: {type: T, doc: "Feature maps, [N, ..., C]."}
  outputs:
    y: {type: T, doc: "New feature maps, channels last."}
  types: {T: ints_8bit}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    ceil_mode: {type: int, default: 0, doc: 1 keeps a last window that only partly fits.}
    dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    kernel_shape: {type: ints, required: true, doc: Size of the window on each spatial axis.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: pool(1)

MaxpoolWithMask:
  doc: MaxPool over only the cells that a mask allows.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, C, ...]."}
    M: {type: int32, doc: 0 for the cells to leave out.}
  outputs:
    Y: {type: T, doc: "One value for each window, [N, C, ...]."}
  types: {T: float}
  attributes:
    auto_pad:
      type: string
      default: NOTSET
      choices: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
      doc: Padding by rule. SAME_* keep size / stride, an odd cell going last (UPPER) or first (LOWER); VALID adds none.
    kernel_shape: {type: ints, doc: Size of the window on each spatial axis.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    storage_order: {type: int, default: 0, doc: "0 for row-major order, 1 for column-major."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: pool

CropAndResize:
  doc: Cuts regions out of images and resamples each to one size.
  since: 1
  inputs:
    X: {type: T1, shape: "[N, C, H, W]", doc: Feature maps.}
    rois: {type: T1, shape: "[R, 4]", doc: "Regions as (y1, x1, y2, x2), in fractions of the image."}
    batch_indices: {type: T2, shape: "[R]", doc: Sample that each region lies in.}
    crop_size: {type: T2, shape: "[2]", doc: Height and width of the results.}
  outputs:
    Y: {type: T1, shape: "[R, C, $crop_size[0], $crop_size[1]]", doc: The crops.}
  types: {T1: floats_ir3, T2: int32}
  attributes:
    extrapolation_value: {type: float, default: 0.0, doc: What lies beyond the edge.}
    mode: {type: string, default: bilinear, choices: [bilinear, nearest], doc: Kind of interpolation.}

GridSample:
  doc: Reads images at arbitrary positions by interpolation.
  since: 1
  inputs:
    X: {type: T1, doc: "Feature maps, [N, C, ...]."}
    Grid: {type: T1, doc: "Positions as (x, y) from -1 to 1, [N, H, W, 2]."}
  outputs:
    Y: {type: T2, doc: "The samples, [N, C, ...] with the grid's spatial sizes."}
  types: {T1: tensors_ir3, T2: floats_ir3}
  attributes:
    align_corners:
      type: int
      default: 0
      doc: 1 puts -1 and 1 at the centres of the outer pixels, 0 at their outer edges.
    mode: {type: string, default: bilinear, choices: [bilinear, nearest, bicubic], doc: Kind of interpolation.}
    padding_mode: {type: string, default: zeros, choices: [zeros, border, reflection], doc: What lies beyond the edge.}
  shape: grid_sample
