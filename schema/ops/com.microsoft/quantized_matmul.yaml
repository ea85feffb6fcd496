# Matrix products with quantised operands.

DynamicQuantizeMatMul:
  doc: Quantises a float matrix as it runs, multiplies it by an 8-bit one, and gives floats.
  since: 1
  inputs:
    A: {type: T1, doc: "Left factor, [..., K]."}
    B: {type: T2, doc: "Right factor, [..., K, N]."}
    b_scale: {type: T1, doc: Step of B.}
    b_zero_point: {type: T2, optional: true, doc: Code for zero in B.}
    bias: {type: T1, optional: true, doc: "Added to each column, [N]."}
  outputs:
    Y: {type: T1, doc: "The result, [..., N]."}
  types: {T1: float, T2: ints_8bit}
  shape: matmul

MatMulIntegerToFloat:
  doc: Multiplies two 8-bit matrices and scales the product to floats.
  since: 1
  inputs:
    A: {type: T1, doc: "Left factor, [..., K]."}
    B: {type: T2, doc: "Right factor, [..., K, N]."}
    a_scale: {type: T3, doc: Step of A.}
    b_scale: {type: T3, doc: Step of B.}
    a_zero_point: {type: T1, optional: true, doc: Code for zero in A.}
    b_zero_point: {type: T2, optional: true, doc: Code for zero in B.}
    bias: {type: T3, optional: true, doc: "Added to each column, [N]."}
  outputs:
    Y: {type: T3, doc: "The result, [..., N]."}
  types: {T1: ints_8bit, T2: ints_8bit, T3: [float16, float]}
  shape: matmul

MatMulInteger16:
  doc: Multiplies 16-bit integer matrices in 32 bits.
  since: 1
  inputs:
    A: {type: T1, doc: "Left factor, [..., K]."}
    B: {type: T2, doc: "Right factor, [..., K, N]."}
  outputs:
    Y: {type: T3, doc: "The result, [..., N]."}
  types: {T1: ints_16bit, T2: ints_16bit, T3: [int32, uint32]}
  shape: matmul_integer16

QGemm:
  doc: Gemm on quantised matrices. The result is quantised if y_scale is given, and float otherwise.
  since: 1
  inputs:
    A: {type: TA, shape: "[K, M] if transA else [M, K]", doc: Left factor.}
    a_scale: {type: T, doc: Step of A.}
    a_zero_point: {type: TA, doc: Code for zero in A.}
    B: {type: TB, shape: "[N, K] if transB else [K, N]", doc: Right factor.}
    b_scale: {type: T, doc: Step of B.}
    b_zero_point: {type: TB, doc: Code for zero in B.}
    C: {type: TC, optional: true, shape: "broadcasts_to([M, N])", doc: Added to the integer product.}
    y_scale: {type: T, optional: true, doc: Step of Y.}
    y_zero_point: {type: TYZ, optional: true, doc: Code for zero in Y.}
  outputs:
    Y: {type: TY, shape: "[M, N]", dtype: y_zero_point if has(y_zero_point) else float, doc: The result.}
  types: {T: float, TA: ints_8bit, TB: ints_8bit, TC: int32, TYZ: ints_8bit, TY: [ints_8bit, float]}
  attributes:
    alpha: {type: float, default: 1.0, doc: Weight of the product.}
    transA: {type: int, default: 0, doc: 1 swaps the rows and columns of A first.}
    transB: {type: int, default: 0, doc: 1 swaps the rows and columns of B first.}

MatMulNBits:
  doc: Multiplies by weights of a few bits each, which have a scale for each block along K.
  since: 1
  inputs:
    A: {type: T1, shape: "[*R, K]", doc: Left factor.}
    B: {type: T2, doc: "Packed weights, [N, blocks, bytes of a block]."}
    scales: {type: T1, doc: Step of each block.}
    zero_points: {type: T3, optional: true, doc: Code for zero in each block; the middle code if absent.}
    g_idx: {type: T4, optional: true, doc: Block of each of the K rows; no longer recommended.}
    bias: {type: T1, optional: true, doc: "Added to each column, [N]."}
  outputs:
    Y: {type: T1, shape: "[*R, N]", doc: The result.}
  types: {T1: floats_ir4_to_32bit, T2: uint8, T3: [floats_ir4_to_32bit, uint8], T4: int32}
  attributes:
    K: {type: int, required: true, min: 1, doc: Features that go in.}
    N: {type: int, required: true, min: 1, doc: Features that come out.}
    accuracy_level:
      type: int
      default: 0
      doc: Coarsest type allowed for the arithmetic, 1 float32, 2 float16, 3 bfloat16, 4 int8; 0 leaves it open.
    bits: {type: int, default: 4, doc: Bits in each weight.}
    block_size: {type: int, required: true, doc: Weights that share a scale.}
    weight_prepacked: {type: int, default: 0, doc: Nonzero if B is already in a layout of the execution provider's own.}

MatMulNBitsMlp:
  doc: The gate and up projections of a feed-forward layer as MatMulNBits, with the norm before and the gating after.
  since: 1
  inputs:
    A: {type: T1, shape: "[*R, K]", doc: Features.}
    skip: {type: T1, optional: true, doc: The residual to add.}
    norm_scale: {type: T1, optional: true, doc: "Gain of the RMS normalisation, [K]."}
    gate_B: {type: T2, doc: Packed weights of the gate.}
    gate_scales: {type: T1, doc: Step of each block of those weights.}
    gate_bias: {type: T1, optional: true, doc: Added to that projection.}
    up_B: {type: T2, doc: Packed weights of the values that are gated.}
    up_scales: {type: T1, doc: Step of each block of those weights.}
    up_bias: {type: T1, optional: true, doc: Added to that projection.}
  outputs:
    Y: {type: T1, shape: "[*R, N]", doc: The gated values.}
    input_skip_bias_sum: {type: T1, optional: true, shape: same_as(A), doc: The sum before normalising.}
  types: {T1: floats_ir4_to_32bit, T2: uint8}
  attributes:
    K: {type: int, required: true, min: 1, doc: Features that go in.}
    N: {type: int, required: true, min: 1, doc: Features that come out.}
    accuracy_level:
      type: int
      default: 0
      doc: Coarsest type allowed for the arithmetic, 1 float32, 2 float16, 3 bfloat16, 4 int8; 0 leaves it open.
    activation: {type: string, required: true, choices: any, doc: Name of the function applied to the gate.}
    bits: {type: int, default: 4, doc: Bits in each weight.}
    block_size: {type: int, required: true, doc: Weights that share a scale.}
    epsilon: {type: float, default: 1.0e-05, doc: Added under the square root to keep the divisor above zero.}

MatMulNBitsQkv:
  doc: RMS normalisation, then the query, key and value projections as MatMulNBits.
  since: 1
  inputs:
    A: {type: T1, shape: "[*R, K]", doc: Features.}
    skip: {type: T1, optional: true, doc: The residual to add.}
    norm_scale: {type: T1, doc: "Gain of the RMS normalisation, [K]."}
    q_B: {type: T2, doc: Packed weights for the queries.}
    q_scales: {type: T1, doc: Step of each block of those weights.}
    q_bias: {type: T1, optional: true, doc: Added to that projection.}
    k_B: {type: T2, doc: Packed weights for the keys.}
    k_scales: {type: T1, doc: Step of each block of those weights.}
    k_bias: {type: T1, optional: true, doc: Added to that projection.}
    v_B: {type: T2, doc: Packed weights for the values.}
    v_scales: {type: T1, doc: Step of each block of those weights.}
    v_bias: {type: T1, optional: true, doc: Added to that projection.}
  outputs:
    Q: {type: T1, shape: "[*R, Nq]", doc: Queries.}
    K: {type: T1, shape: "[*R, Nkv]", doc: Keys.}
    V: {type: T1, shape: "[*R, Nkv]", doc: Values.}
    input_skip_bias_sum: {type: T1, optional: true, shape: same_as(A), doc: The sum before normalising.}
  types: {T1: floats_ir4_to_32bit, T2: uint8}
  attributes:
    K: {type: int, required: true, min: 1, doc: Features that go in.}
    Nkv: {type: int, required: true, min: 1, doc: "Features of the keys, and of the values."}
    Nq: {type: int, required: true, min: 1, doc: Features of the queries.}
    accuracy_level:
      type: int
      default: 0
      doc: Coarsest type allowed for the arithmetic, 1 float32, 2 float16, 3 bfloat16, 4 int8; 0 leaves it open.
    bits: {type: int, default: 4, doc: Bits in each weight.}
    block_size: {type: int, required: true, doc: Weights that share a scale.}
    epsilon: {type: float, default: 1.0e-06, doc: Added under the square root to keep the divisor above zero.}

MatMulNBitsQLoRA:
  doc: MatMulNBits plus a low-rank adapter whose two matrices are quantised the same way.
  since: 1
  inputs:
    X: {type: T, shape: "[*R, K]", doc: Features.}
    W: {type: TQ, doc: Packed base weights.}
    scales: {type: T, doc: Step of each block.}
    lora_A: {type: TQ, doc: Packed weights down to the adapter's rank.}
    lora_A_scales: {type: T, doc: Step of each block of those weights.}
    lora_B: {type: TQ, doc: Packed weights up from that rank.}
    lora_B_scales: {type: T, doc: Step of each block of those weights.}
  outputs:
    Y: {type: T, shape: "[*R, N]", doc: The result.}
  types: {T: [float16, float], TQ: uint8}
  attributes:
    K: {type: int, required: true, min: 1, doc: Features that go in.}
    N: {type: int, required: true, min: 1, doc: Features that come out.}
    accuracy_level:
      type: int
      default: 0
      doc: Coarsest type allowed for the arithmetic, 1 float32, 2 float16, 3 bfloat16, 4 int8; 0 leaves it open.
    bits: {type: int, default: 4, doc: Bits in each weight.}
    block_size: {type: int, default: 32, doc: Weights that share a scale.}
    lora_bits: {type: int, default: 8, doc: Bits in each adapter weight.}
    lora_block_size: {type: int, default: 32, doc: Adapter weights that share a scale.}

MatMulBnb4:
  doc: Multiplies by 4-bit weights in the FP4 or NF4 coding of bitsandbytes.
  since: 1
  inputs:
    A: {type: T1, shape: "[*R, K if transB else N]", doc: Left factor.}
    B: {type: T2, doc: "Packed weights, as a vector of bytes."}
    absmax: {type: T1, doc: Largest magnitude in each block.}
  outputs:
    Y: {type: T1, shape: "[*R, N if transB else K]", doc: The result.}
  types: {T1: floats_ir4_to_32bit, T2: uint8}
  attributes:
    K: {type: int, required: true, min: 1, doc: Features that go in.}
    N: {type: int, required: true, min: 1, doc: Features that come out.}
    block_size: {type: int, required: true, doc: Weights that share a scale.}
    quant_type: {type: int, required: true, doc: "The coding, 0 for FP4 and 1 for NF4."}
    training_mode: {type: int, default: 0, doc: 1 when used in training.}
    transB: {type: int, default: 1, doc: 1 swaps the rows and columns of B first.}

MatMulFpQ4:
  doc: Multiplies by 4-bit weights that are stored with their scales in one blob.
  since: 1
  inputs:
    A: {type: T1, shape: "[*R, $B_shape[0]]", doc: Left factor.}
    B: {type: T2, doc: The blob.}
    B_shape: {type: T3, shape: "[2]", doc: Shape of the matrix that it holds.}
  outputs:
    Y: {type: T1, shape: "[*R, $B_shape[1]]", doc: The result.}
  types: {T1: float, T2: uint8, T3: int64}
  attributes:
    blk_quant_type: {type: int, default: 1, doc: Code of the block size and of whether blocks have zero points.}

MatMulBlockQuantizedFp4Weight:
  doc: Multiplies by 4-bit float weights that have a scale for each block and one overall.
  since: 1
  inputs:
    A: {type: T, shape: "[*R, K]", doc: Left factor.}
    B: {type: T1, shape: "[N, K / 2]", doc: "Weights, two to a byte."}
    weight_scale: {type: T2, doc: "Scale of each block, as the bytes of 8-bit floats."}
    weight_scale_2: {type: T3, doc: The overall scale.}
    input_scale: {type: T3, optional: true, doc: "Overall scale of A, as checkpoints carry it."}
    bias: {type: T, optional: true, shape: "[N]", doc: Added to each column.}
  outputs:
    Y: {type: T, shape: "[*R, N]", doc: The result.}
  types: {T: [float16, bfloat16], T1: uint8, T2: uint8, T3: float}
  attributes:
    block_size: {type: int, default: 16, doc: Weights that share a scale.}

MatMulBlockQuantizedFp8Weight:
  doc: Multiplies by 8-bit float weights that have a scale for each block.
  since: 1
  inputs:
    A: {type: T, shape: "[*R, K]", doc: Left factor.}
    B: {type: T1, shape: "[N, K]", doc: Weights.}
    b_scale: {type: T2, doc: Scale of each block.}
    a_scale: {type: T2, optional: true, doc: "If given, A is quantised to 8-bit floats with this scale."}
    bias: {type: T, optional: true, shape: "[N]", doc: Added to each column.}
  outputs:
    Y: {type: T, shape: "[*R, N]", doc: The result.}
  types: {T: [float16, bfloat16], T1: float8e4m3fn, T2: float}
  attributes:
    block_size: {type: int, default: 128, doc: Weights that share a scale.}

MatMulPacked:
  doc: Multiplies by the transpose of weights that are stored in a packed block format.
  since: 1
  inputs:
    A: {type: T1, shape: "[*R, K]", doc: Left factor.}
    B: {type: T2, doc: "The weights' bytes, one row for each of N."}
    global_scale: {type: Tscale, optional: true, doc: Scalar factor on the product.}
  outputs:
    Y: {type: T1, shape: "[*R, N]", doc: The result.}
  types: {T1: [float16, bfloat16], T2: uint8, Tscale: float}
  attributes:
    K: {type: int, required: true, min: 1, doc: Features that go in.}
    N: {type: int, required: true, min: 1, doc: Features that come out.}
    activation_type:
      type: string
      default: none
      choices: [none, relu2, relu_squared, silu]
      doc: Applied to the result; relu2 and relu_squared are the same.
    packed_type: {type: int, required: true, doc: Number of the block format.}
