# Fourier transforms, windows and filter banks.

DFT:
  doc: Takes the discrete Fourier transform, or its inverse, along an axis.
  since: 17
  inputs:
    input:
      type: T1
      differentiable: false
      doc: Signals; the last axis has size 1 for real values and 2 for complex ones.
    dft_length:
      type: T2
      decides_shape: true
      optional: true
      differentiable: false
      doc: Scalar length to which signals are cut or zero-padded.
  outputs:
    output: {type: T1, doc: The transform; the last axis holds the parts of each value.}
  types: {T1: floats_ir4, T2: indices}
  attributes:
    axis: {type: int, default: 1, doc: Axis to transform.}
    inverse: {type: int, default: 0, doc: 1 goes from spectrum to signal.}
    onesided: {type: int, default: 0, doc: 1 uses just the half of a real signal's spectrum that is not redundant.}
  shape: dft
  kernel: dft
  changes:
    20:
      note: The axis moves from an attribute to an input, and defaults to the last signal axis.
      convert: {down: dft_on_last_axis}
      inputs:
        axis:
          type: int64
          optional: true
          differentiable: false
          decides_shape: true
          doc: Scalar axis to transform; -2 if absent.
      attributes: {axis: null}

STFT:
  doc: Takes the Fourier transform of each frame of a signal.
  since: 17
  inputs:
    signal: {type: T1, differentiable: false, doc: "Samples, [N, length, 1] if real or [N, length, 2] if complex."}
    frame_step:
      type: T2
      differentiable: false
      decides_shape: true
      doc: Scalar distance between the starts of frames.
    window: {type: T1, optional: true, differentiable: false, doc: Weights that multiply each frame.}
    frame_length:
      type: T2
      decides_shape: true
      optional: true
      differentiable: false
      doc: Scalar number of samples in a frame; the window's length if absent.
  outputs:
    output: {type: T1, differentiable: false, doc: "Complex spectra, [N, frames, bins, 2]."}
  types: {T1: floats_ir4, T2: indices}
  attributes:
    onesided: {type: int, default: 1, doc: 1 keeps just the first frame_length / 2 + 1 bins.}
  shape: stft
  kernel: stft

HannWindow:
  doc: Makes a Hann window, one period of a cosine raised to run from 0 to 1 and back.
  since: 17
  inputs:
    size: {type: T1, differentiable: false, shape: single, decides_shape: true, doc: Number of weights.}
  outputs:
    output:
      type: T2
      differentiable: false
      shape: "[$size]"
      dtype: output_datatype
      doc: "The weights, as a vector."
  types: {T1: indices, T2: numbers_ir4}
  attributes:
    output_datatype: {type: int, default: 1, doc: Code of the result's element type.}
    periodic: {type: int, default: 1, doc: 1 suits spectral analysis; 0 makes the window symmetric.}

HammingWindow:
  doc: Makes a Hamming window, a raised cosine whose ends stay above zero.
  since: 17
  inputs:
    size: {type: T1, differentiable: false, shape: single, decides_shape: true, doc: Number of weights.}
  outputs:
    output:
      type: T2
      differentiable: false
      shape: "[$size]"
      dtype: output_datatype
      doc: "The weights, as a vector."
  types: {T1: indices, T2: numbers_ir4}
  attributes:
    output_datatype: {type: int, default: 1, doc: Code of the result's element type.}
    periodic: {type: int, default: 1, doc: 1 suits spectral analysis; 0 makes the window symmetric.}
  changes:
    29:
      note: The coefficients become the attributes `alpha` and `beta`. Their defaults are not the former 25/46 and 21/46.
      convert: {was: {alpha: 0.54347826, beta: 0.45652174}}
      attributes:
        alpha: {type: float, default: 0.54, doc: Level about which the cosine swings.}
        beta: {type: float, default: 0.46, doc: Amplitude of the cosine.}

BlackmanWindow:
  doc: Makes a Blackman window, a sum of two cosines with low side lobes.
  since: 17
  inputs:
    size: {type: T1, differentiable: false, shape: single, decides_shape: true, doc: Number of weights.}
  outputs:
    output:
      type: T2
      differentiable: false
      shape: "[$size]"
      dtype: output_datatype
      doc: "The weights, as a vector."
  types: {T1: indices, T2: numbers_ir4}
  attributes:
    output_datatype: {type: int, default: 1, doc: Code of the result's element type.}
    periodic: {type: int, default: 1, doc: 1 suits spectral analysis; 0 makes the window symmetric.}

MelWeightMatrix:
  doc: Makes the triangular filters that map a one-sided spectrum to mel bands.
  since: 17
  inputs:
    num_mel_bins: {type: T1, differentiable: false, shape: single, decides_shape: true, doc: Number of bands.}
    dft_length:
      type: T1
      differentiable: false
      shape: single
      decides_shape: true
      doc: Length of the transform that gave the spectrum.
    sample_rate: {type: T1, differentiable: false, shape: single, doc: Samples in one second of the signal.}
    lower_edge_hertz: {type: T2, differentiable: false, shape: single, doc: Frequency where the first band starts.}
    upper_edge_hertz: {type: T2, differentiable: false, shape: single, doc: Frequency where the last band ends.}
  outputs:
    output:
      type: T3
      differentiable: false
      shape: "[$dft_length // 2 + 1, $num_mel_bins]"
      dtype: output_datatype
      doc: Filters.
  types: {T1: indices, T2: floats_ir4, T3: numbers_ir4}
  attributes:
    output_datatype: {type: int, default: 1, doc: Code of the result's element type.}
  kernel: mel_weight_matrix
