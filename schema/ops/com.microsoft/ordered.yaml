# Operators on int8 matrices in the memory layouts of cuBLASLt.
# Layout codes: 0 by columns, 1 by rows, 2 COL32, 3 COL4_4R2_8C, 4 COL32_2R_4R4.

QuantizeWithOrder:
  doc: Quantises matrices to int8 and stores them in a cuBLASLt layout.
  since: 1
  inputs:
    input: {type: F, doc: Real matrices.}
    scale_input: {type: S, doc: Size of one quantisation step.}
  outputs:
    output: {type: Q, shape: same_as(input), doc: The codes.}
  types: {Q: int8, F: [float16, float], S: float}
  attributes:
    order_input: {type: int, required: true, doc: Layout code of the input.}
    order_output: {type: int, required: true, doc: Layout code of the output.}

DequantizeWithOrder:
  doc: Turns int8 matrices in a cuBLASLt layout back into real values.
  since: 1
  inputs:
    input: {type: Q, doc: The codes.}
    scale_input: {type: S, doc: Size of one quantisation step.}
  outputs:
    output: {type: F, shape: same_as(input), dtype: to, doc: Real matrices.}
  types: {Q: int8, F: [float16, float], S: float}
  attributes:
    order_input: {type: int, required: true, doc: Layout code of the input.}
    order_output: {type: int, required: true, doc: Layout code of the output.}
    to: {type: int, required: true, doc: Code of the result's element type.}
  simplify: keep

QOrderedMatMul:
  doc: Multiplies int8 matrices in cuBLASLt layouts, adds a bias and a third matrix, and quantises the result.
  since: 1
  inputs:
    A: {type: Q, doc: "Left factor, [..., K]."}
    scale_A: {type: S, doc: Step of A.}
    B: {type: Q, doc: "Right factor, [..., K, N]."}
    scale_B: {type: S, doc: Step of B.}
    scale_Y: {type: S, doc: Step of Y.}
    bias: {type: S, optional: true, doc: "Added to each column, [N]."}
    C: {type: Q, optional: true, doc: Term added to the product.}
    scale_C: {type: S, optional: true, doc: Step of C.}
  outputs:
    Y: {type: Q, doc: "The result, [..., N]."}
  types: {Q: int8, S: float}
  attributes:
    order_A: {type: int, required: true, doc: Layout code of A.}
    order_B: {type: int, required: true, doc: Layout code of B.}
    order_Y: {type: int, required: true, doc: Layout code of Y.}
  shape: matmul(A, B)

QOrderedGelu:
  doc: Gelu on int8 matrices in a cuBLASLt layout.
  since: 1
  inputs:
    X: {type: Q, doc: Values of any shape.}
    scale_X: {type: S, doc: Step of X.}
    scale_Y: {type: S, doc: Step of Y.}
  outputs:
    Y: {type: Q, shape: same_as(X), doc: The results.}
  types: {Q: int8, S: float}
  attributes:
    order_X: {type: int, doc: Layout code of X.}
    order_Y: {type: int, doc: Layout code of Y.}

QOrderedLayerNormalization:
  doc: Layer normalisation on int8 matrices in a cuBLASLt layout.
  since: 1
  inputs:
    X: {type: Q, doc: Values of any shape.}
    scale_X: {type: S, doc: Step of X.}
    scale: {type: F, doc: Gain of each feature.}
    B: {type: F, optional: true, doc: Shift of each feature.}
    scale_Y: {type: S, doc: Step of Y.}
  outputs:
    Y: {type: Q, shape: same_as(X), doc: The results.}
  types: {F: [float16, float], S: float, Q: int8}
  attributes:
    axis: {type: int, default: -1, doc: First of the axes that are normalised.}
    epsilon: {type: float, default: 1.0e-05, doc: Added under the square root to keep the divisor above zero.}
    order_X: {type: int, default: 1, doc: Layout code of X.}
    order_Y: {type: int, default: 1, doc: Layout code of Y.}
  open_attributes: true

QOrderedAttention:
  doc: Attention on int8 matrices in cuBLASLt layouts.
  since: 1
  inputs:
    input: {type: Q, doc: "Tokens, [N, L, features]."}
    scale_input: {type: S, doc: Step of input.}
    scale_Q_gemm: {type: S, doc: Step of the queries.}
    scale_K_gemm: {type: S, doc: Step of the keys.}
    scale_V_gemm: {type: S, doc: Step of the values.}
    Q_weight: {type: Q, doc: Projection to queries.}
    K_weight: {type: Q, doc: Projection to keys.}
    V_weight: {type: Q, doc: Projection to values.}
    scale_Q_weight: {type: S, doc: Step of Q_weight.}
    scale_K_weight: {type: S, doc: Step of K_weight.}
    scale_V_weight: {type: S, doc: Step of V_weight.}
    Q_bias: {type: S, doc: Added to the queries.}
    K_bias: {type: S, doc: Added to the keys.}
    V_bias: {type: S, doc: Added to the values.}
    scale_QKT_gemm: {type: S, optional: true, doc: Step of the scores.}
    scale_QKT_softmax: {type: S, optional: true, doc: Step of the probabilities.}
    scale_values_gemm: {type: S, doc: Step of the output.}
    mask_index: {type: G, optional: true, doc: "Which keys count, as a mask or as lengths."}
    past: {type: Q, optional: true, doc: "Cached keys and values, [2, N, heads, past, size]."}
    attention_bias: {type: S, optional: true, doc: Added to the scores.}
  outputs:
    output: {type: Q, shape: same_as(input), doc: The mixed values.}
  types: {Q: int8, S: float, G: int32}
  attributes:
    num_heads: {type: int, required: true, doc: Number of query heads.}
    order_input: {type: int, required: true, doc: Layout code of the input.}
    order_output: {type: int, required: true, doc: Layout code of the output.}
    order_weight: {type: int, required: true, doc: Layout code of the weights.}
    qkv_hidden_sizes: {type: ints, doc: "Features of the queries, the keys and the values."}
    unidirectional: {type: int, default: 0, doc: 1 hides the keys that come after each query.}

QOrderedLongformerAttention:
  doc: LongformerAttention on int8 matrices in cuBLASLt layouts.
  since: 1
  inputs:
    input: {type: Q, doc: "Tokens, [N, L, features]."}
    scale_input: {type: S, doc: Step of input.}
    weight: {type: Q, doc: "Projections to queries, keys and values, side by side."}
    scale_weight: {type: S, doc: Step of the local weights.}
    bias: {type: S, doc: Added to the three projections.}
    scale_bias: {type: S, doc: Not used.}
    scale_qkv_gemm: {type: S, doc: Step of the local projections.}
    mask: {type: F, doc: "Which tokens take part, [N, L]."}
    global_weight: {type: Q, doc: The same projections for global tokens.}
    scale_global_weight: {type: S, doc: Step of the global weights.}
    global_bias: {type: S, doc: Added to those projections.}
    scale_global_gemm: {type: S, doc: Step of the global projections.}
    global: {type: G, doc: "Marks the global tokens, [N, L]."}
    scale_output: {type: S, doc: Step of the output.}
  outputs:
    output: {type: Q, shape: same_as(input), doc: The mixed values.}
  types: {Q: int8, S: float, G: int32, F: float16}
  attributes:
    num_heads: {type: int, required: true, doc: Number of query heads.}
    order_global_weight: {type: int, required: true, doc: Layout code of the global weights.}
    order_input: {type: int, required: true, doc: Layout code of the input.}
    order_output: {type: int, required: true, doc: Layout code of the output.}
    order_weight: {type: int, required: true, doc: Layout code of the weights.}
    window: {type: int, required: true, doc: How far a token sees to each side.}
