# Convolutions.

Conv:
  doc: Slides filters over the spatial axes, and sums the products at each position.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, C, ...]."}
    W: {type: T, doc: "Filters, [M, C / group, ...]."}
    B: {type: T, optional: true, doc: "Bias of each output channel, [M]."}
  outputs:
    Y: {type: T, doc: "New feature maps, [N, M, ...]."}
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
  shape: conv
  kernel: conv
  simplify: sum
  changes:
    11:
      note: Spells out the SAME paddings and the defaults of `strides` and `dilations`. Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
        W: {differentiable: true}
        B: {differentiable: true}
      outputs:
        Y: {differentiable: true}
    22: {types: {T: floats_ir4}}

ConvTranspose:
  doc: Spreads each input cell over a window of the output through filters, as the gradient of Conv does.
  since: 1
  inputs:
    X: {type: T, doc: "Feature maps, [N, C, ...]."}
    W: {type: T, doc: "Filters, [C, M / group, ...]."}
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
    output_shape: {type: ints, doc: "Wanted spatial size of the output, from which the padding follows."}
    pads: {type: ints, doc: "Cells trimmed from the start of each spatial axis, then from the end; 0 if absent."}
    strides: {type: ints, doc: Spacing of the input cells in the output; 1 if absent.}
  shape: conv_transpose
  kernel: conv_transpose
  simplify: sum
  changes:
    11:
      note: Corrects which end gets the odd cell of padding under SAME_UPPER. Declares differentiability.
      convert: {down: explicit_transposed_pads}
      inputs:
        X: {differentiable: true}
        W: {differentiable: true}
        B: {differentiable: true}
      outputs:
        Y: {differentiable: true}
    22: {types: {T: floats_ir4}}

DeformConv:
  doc: Convolves with each kernel tap moved by its own offset, interpolating between cells.
  since: 19
  inputs:
    X: {type: T, doc: "Feature maps, [N, C, ...]."}
    W: {type: T, doc: "Filters, [M, C / group, ...]."}
    offset: {type: T, doc: "Shift of each tap along each spatial axis, at each output position."}
    B: {type: T, optional: true, doc: "Bias of each output channel, [M]."}
    mask: {type: T, optional: true, doc: Weight of each tap at each output position; 1 if absent.}
  outputs:
    Y: {type: T, doc: "New feature maps, [N, M, ...]."}
  types: {T: floats_ir3}
  attributes:
    dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    group: {type: int, default: 1, doc: Number of channel groups that are convolved apart.}
    kernel_shape: {type: ints, doc: Spatial size of the filters; read from the weights if absent.}
    offset_group: {type: int, default: 1, doc: Number of channel groups with offsets of their own.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: deform_conv
  kernel: deform_conv
  changes:
    22: {types: {T: floats_ir4}}

CausalConvWithState:
  doc: Convolves each channel over time using only past samples, and hands on the history that the next chunk needs.
  since: 27
  inputs:
    input: {type: T, differentiable: true, shape: "[N, C, L]", doc: A chunk of samples.}
    weight: {type: T, differentiable: true, shape: "[C, 1, K]", doc: One filter for each channel.}
    bias: {type: T, optional: true, differentiable: true, shape: "[C]", doc: Added to each channel.}
    past_state:
      type: T
      optional: true
      differentiable: false
      shape: "[N, C, K - 1]"
      doc: The samples just before this chunk; zeros if absent.
  outputs:
    output: {type: T, differentiable: true, shape: "[N, C, L]", doc: The filtered chunk.}
    present_state:
      type: T
      differentiable: false
      shape: "[N, C, K - 1]"
      doc: What to pass as past_state with the next chunk.
  types: {T: floats_ir4_to_32bit}
  attributes:
    activation:
      type: string
      default: none
      choices: [none, silu, swish]
      doc: Applied to the result; silu and swish are the same.
  determinism: unknown
  changes:
    29:
      note: Adds `dilation`; the state holds (K - 1) * dilation samples.
      convert: same
      inputs:
        past_state: {shape: "[N, C, (K - 1) * dilation]"}
      outputs:
        present_state: {shape: "same_as(past_state) if has(past_state) else [N, C, (K - 1) * dilation]"}
      attributes:
        dilation: {type: int, default: 1, min: 1, doc: Gap between kernel taps.}

Col2Im:
  doc: Lays sliding-window patches back onto an image, adding where they overlap.
  since: 18
  inputs:
    input: {type: T, differentiable: true, doc: "Patches as columns, [N, C * cells of a patch, patches]."}
    image_shape: {type: int64, differentiable: false, decides_shape: true, doc: Spatial size of the image.}
    block_shape: {type: int64, differentiable: false, decides_shape: true, doc: Spatial size of a patch.}
  outputs:
    output: {type: T, differentiable: true, doc: "Images, [N, C, ...]."}
  types: {T: tensors_ir4}
  attributes:
    dilations: {type: ints, doc: Gap between kernel taps on each spatial axis; 1 if absent.}
    pads: {type: ints, doc: "Cells added before each spatial axis, then after each; 0 if absent."}
    strides: {type: ints, doc: Step of the window on each spatial axis; 1 if absent.}
  shape: col2im
  kernel: col2im
