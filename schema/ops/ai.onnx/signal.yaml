# Fourier transforms, windows and filter banks.

DFT:
  doc: TODO
  since: 17
  inputs:
    input: {type: T1, differentiable: false, doc: TODO}
    dft_length: {type: T2, optional: true, differentiable: false, doc: TODO}
  outputs:
    output: {type: T1, doc: TODO}
  types: {T1: floats_ir4, T2: indices}
  attributes:
    axis: {type: int, default: 1, doc: TODO}
    inverse: {type: int, default: 0, doc: TODO}
    onesided: {type: int, default: 0, doc: TODO}
  changes:
    20:
      note: TODO
      inputs:
        axis: {type: int64, optional: true, differentiable: false, doc: TODO}
      attributes: {axis: null}

STFT:
  doc: TODO
  since: 17
  inputs:
    signal: {type: T1, differentiable: false, doc: TODO}
    frame_step: {type: T2, differentiable: false, doc: TODO}
    window: {type: T1, optional: true, differentiable: false, doc: TODO}
    frame_length: {type: T2, optional: true, differentiable: false, doc: TODO}
  outputs:
    output: {type: T1, differentiable: false, doc: TODO}
  types: {T1: floats_ir4, T2: indices}
  attributes:
    onesided: {type: int, default: 1, doc: TODO}

HannWindow:
  doc: TODO
  since: 17
  inputs:
    size: {type: T1, differentiable: false, doc: TODO}
  outputs:
    output: {type: T2, differentiable: false, doc: TODO}
  types: {T1: indices, T2: numbers_ir4}
  attributes:
    output_datatype: {type: int, default: 1, doc: TODO}
    periodic: {type: int, default: 1, doc: TODO}

HammingWindow:
  doc: TODO
  since: 17
  inputs:
    size: {type: T1, differentiable: false, doc: TODO}
  outputs:
    output: {type: T2, differentiable: false, doc: TODO}
  types: {T1: indices, T2: numbers_ir4}
  attributes:
    output_datatype: {type: int, default: 1, doc: TODO}
    periodic: {type: int, default: 1, doc: TODO}
  changes:
    29:
      note: TODO
      attributes:
        alpha: {type: float, default: 0.54, doc: TODO}
        beta: {type: float, default: 0.46, doc: TODO}

BlackmanWindow:
  doc: TODO
  since: 17
  inputs:
    size: {type: T1, differentiable: false, doc: TODO}
  outputs:
    output: {type: T2, differentiable: false, doc: TODO}
  types: {T1: indices, T2: numbers_ir4}
  attributes:
    output_datatype: {type: int, default: 1, doc: TODO}
    periodic: {type: int, default: 1, doc: TODO}

MelWeightMatrix:
  doc: TODO
  since: 17
  inputs:
    num_mel_bins: {type: T1, differentiable: false, doc: TODO}
    dft_length: {type: T1, differentiable: false, doc: TODO}
    sample_rate: {type: T1, differentiable: false, doc: TODO}
    lower_edge_hertz: {type: T2, differentiable: false, doc: TODO}
    upper_edge_hertz: {type: T2, differentiable: false, doc: TODO}
  outputs:
    output: {type: T3, differentiable: false, doc: TODO}
  types: {T1: indices, T2: floats_ir4, T3: numbers_ir4}
  attributes:
    output_datatype: {type: int, default: 1, doc: TODO}
