# Matrix products, complex numbers and Fourier transforms.

FusedMatMul:
  doc: MatMul with a factor on the product, and transposes of either operand built in.
  since: 1
  inputs:
    A: {type: T, doc: "Left factor, [..., K]."}
    B: {type: T, doc: "Right factor, [..., K, N]."}
  outputs:
    Y: {type: T, doc: "The result, [..., N]."}
  types: {T: floats_ir4}
  attributes:
    alpha: {type: float, default: 1.0, doc: Weight of the product.}
    transA: {type: int, default: 0, doc: 1 swaps the rows and columns of A first.}
    transB: {type: int, default: 0, doc: 1 swaps the rows and columns of B first.}
    transBatchA: {type: int, default: 0, doc: 1 first moves the leading axis of A behind its batch axes.}
    transBatchB: {type: int, default: 0, doc: 1 first moves the leading axis of B behind its batch axes.}
  shape: fused_matmul

TransposeMatMul:
  doc: The former name of FusedMatMul.
  since: 1
  inputs:
    A: {type: T, doc: "Left factor, [..., K]."}
    B: {type: T, doc: "Right factor, [..., K, N]."}
  outputs:
    Y: {type: T, doc: "The result, [..., N]."}
  types: {T: floats_ir4}
  attributes:
    alpha: {type: float, default: 1.0, doc: Weight of the product.}
    transA: {type: int, default: 0, doc: 1 swaps the rows and columns of A first.}
    transB: {type: int, default: 0, doc: 1 swaps the rows and columns of B first.}
  shape: fused_matmul

FusedMatMulActivation:
  doc: FusedMatMul followed by an activation.
  since: 1
  inputs:
    A: {type: T, doc: "Left factor, [..., K]."}
    B: {type: T, doc: "Right factor, [..., K, N]."}
  outputs:
    Y: {type: T, doc: "The result, [..., N]."}
  types: {T: floats_ir4}
  attributes:
    activation:
      type: string
      required: true
      choices: any
      doc: Name of the operator to apply to the result, such as Relu.
    activation_alpha: {type: float, doc: First parameter of the activation.}
    activation_axis: {type: int, doc: "Axis of the activation, if it has one."}
    activation_beta: {type: float, doc: Second parameter of the activation.}
    activation_gamma: {type: float, doc: Third parameter of the activation.}
    alpha: {type: float, default: 1.0, doc: Weight of the product.}
    transA: {type: int, default: 0, doc: 1 swaps the rows and columns of A first.}
    transB: {type: int, default: 0, doc: 1 swaps the rows and columns of B first.}
    transBatchA: {type: int, default: 0, doc: 1 first moves the leading axis of A behind its batch axes.}
    transBatchB: {type: int, default: 0, doc: 1 first moves the leading axis of B behind its batch axes.}
  shape: fused_matmul

FusedGemm:
  doc: Gemm followed by an activation.
  since: 1
  inputs:
    A: {type: T, shape: "[K, M] if transA else [M, K]", doc: Left factor.}
    B: {type: T, shape: "[N, K] if transB else [K, N]", doc: Right factor.}
    C: {type: T, optional: true, shape: "broadcasts_to([M, N])", doc: Term added to the product.}
  outputs:
    Y: {type: T, shape: "[M, N]", doc: The result.}
  types: {T: wide_numbers_ir3}
  attributes:
    activation: {type: string, choices: any, doc: "Name of the operator to apply to the result, such as Relu."}
    activation_alpha: {type: float, doc: First parameter of the activation.}
    activation_beta: {type: float, doc: Second parameter of the activation.}
    activation_gamma: {type: float, doc: Third parameter of the activation.}
    alpha: {type: float, default: 1.0, doc: Weight of the product.}
    beta: {type: float, default: 1.0, doc: Weight of C.}
    transA: {type: int, default: 0, doc: 1 swaps the rows and columns of A first.}
    transB: {type: int, default: 0, doc: 1 swaps the rows and columns of B first.}

GemmFastGelu:
  doc: Computes FastGelu(X @ W + bias).
  since: 1
  inputs:
    X: {type: T, doc: "Left factor, [..., K]."}
    W: {type: T, doc: "Right factor, [K, N]."}
    bias: {type: T, optional: true, doc: "Added to each column, [N]."}
  outputs:
    Y: {type: T, doc: "The result, [..., N]."}
  types: {T: floats_ir4_to_32bit}
  shape: matmul

GemmFloat8:
  doc: Gemm whose factors and result may be scaled 8-bit floats.
  since: 1
  inputs:
    A: {type: TA, shape: "[K, M] if transA else [M, K]", doc: Left factor.}
    B: {type: TB, shape: "[N, K] if transB else [K, N]", doc: Right factor.}
    C: {type: TC, optional: true, shape: "broadcasts_to([M, N])", doc: Term added to the product.}
    scaleA: {type: TS, optional: true, doc: "Scale of A, if it has 8 bits."}
    scaleB: {type: TS, optional: true, doc: "Scale of B, if it has 8 bits."}
    scaleY: {type: TS, optional: true, doc: Scale of the result.}
  outputs:
    Y: {type: TR, shape: "[M, N]", dtype: dtype, doc: The result.}
  types:
    TA: [floats_ir4_to_32bit, float8e4m3fn, float8e5m2]
    TB: [floats_ir4_to_32bit, float8e4m3fn, float8e5m2]
    TC: floats_ir4_to_32bit
    TR: [floats_ir4_to_32bit, float8e4m3fn, float8e5m2]
    TS: float
  attributes:
    activation: {type: string, choices: [NONE, RELU, GELU], doc: Applied to the result.}
    alpha: {type: float, default: 1.0, doc: Weight of the product.}
    beta: {type: float, default: 0.0, doc: Weight of C.}
    dtype: {type: int, default: 1, doc: Code of the result's element type.}
    transA: {type: int, default: 0, doc: 1 swaps the rows and columns of A first.}
    transB: {type: int, default: 0, doc: 1 swaps the rows and columns of B first.}

SparseToDenseMatMul:
  doc: Multiplies a sparse matrix by a dense one.
  since: 1
  inputs:
    A: {type: T, shape: "[K, M] if transA else [M, K]", doc: Sparse left factor.}
    B: {type: T1, shape: "[*R, N, K] if transB else [*R, K, N]", doc: Right factor.}
  outputs:
    Y: {type: T1, shape: "[*R, M, N]", doc: The result.}
  types:
    T: [sparse_tensor(wide_ints), sparse_tensor(float), sparse_tensor(double)]
    T1: [wide_ints, float, double]
  attributes:
    alpha: {type: float, default: 1.0, doc: Weight of the product.}
    transA: {type: int, default: 0, doc: 1 swaps the rows and columns of A first.}
    transB: {type: int, default: 0, doc: 1 swaps the rows and columns of B first.}

CDist:
  doc: Measures the distance from each row of one matrix to each row of another.
  since: 1
  inputs:
    A: {type: T, shape: "[M, D]", doc: Points.}
    B: {type: T, shape: "[K, D]", doc: Other points.}
  outputs:
    C: {type: T, shape: "[M, K]", doc: Distances.}
  types: {T: [float, double]}
  attributes:
    metric:
      type: string
      default: sqeuclidean
      choices: any
      doc: Name of the distance, as in scipy, such as sqeuclidean.

Inverse:
  doc: Inverts each square matrix in the last two axes.
  since: 1
  inputs:
    X: {type: T, doc: "Matrices, none of them singular."}
  outputs:
    Y: {type: T, shape: same_as(X), doc: Their inverses.}
  types: {T: floats_ir3}

ComplexMul:
  doc: Multiplies complex numbers, each held as a pair on the last axis.
  since: 1
  inputs:
    A: {type: T, doc: Left factor.}
    B: {type: T, doc: Right factor.}
  outputs:
    C: {type: T, shape: "broadcast(A, B)", doc: The products.}
  types: {T: floats_ir3}

ComplexMulConj:
  doc: Multiplies complex numbers by the conjugates of others, each held as a pair on the last axis.
  since: 1
  inputs:
    A: {type: T, doc: Left factor.}
    B: {type: T, doc: Right factor.}
  outputs:
    C: {type: T, shape: "broadcast(A, B)", doc: The products.}
  types: {T: floats_ir3}

Rfft:
  doc: Takes the Fourier transform of real signals, keeping the half that is not redundant.
  since: 1
  inputs:
    X: {type: T, shape: "[*S, L]", doc: Signals of even length n.}
  outputs:
    Y: {type: T, shape: "[*S, L // 2 + 1, 2]", doc: "Spectra of n / 2 + 1 complex pairs."}
  types: {T: floats_ir3}
  attributes:
    normalized: {type: int, default: 0, doc: Only 0 is supported.}
    onesided: {type: int, default: 1, doc: Only 1 is supported.}
    signal_ndim: {type: int, default: 1, doc: Number of trailing axes that make up a signal.}

Irfft:
  doc: Undoes Rfft.
  since: 1
  inputs:
    X: {type: T, shape: "[*S, F, 2]", doc: "Spectra of n / 2 + 1 complex pairs."}
  outputs:
    Y: {type: T, shape: "[*S, 2 * (F - 1)]", doc: Signals of length n.}
  types: {T: floats_ir3}
  attributes:
    normalized: {type: int, default: 0, doc: Only 0 is supported.}
    onesided: {type: int, default: 1, doc: Only 1 is supported.}
    signal_ndim: {type: int, required: true, doc: Number of trailing axes that make up a signal.}
