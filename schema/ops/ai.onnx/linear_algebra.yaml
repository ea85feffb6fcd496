# Products of matrices and tensors.

MatMul:
  doc: >-
    Multiplies matrices in the last two axes and broadcasts the axes before them. A vector serves as a row on the left
    and a column on the right.
  since: 1
  inputs:
    A: {type: T, doc: "Left factor, [..., M, K]."}
    B: {type: T, doc: "Right factor, [..., K, N]."}
  outputs:
    Y: {type: T, doc: "The product, [..., M, N]."}
  types: {T: floats_ir3}
  shape: matmul
  kernel: mat_mul
  simplify: sum
  changes:
    9: {types: {T: wide_numbers_ir3}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: wide_numbers_ir4}

GroupedMatMul:
  doc: Multiplies each row by the matrices that it picks from a stack, as a mixture of experts does.
  since: 29
  inputs:
    input: {type: T, differentiable: true, shape: "[M, K]", doc: Rows.}
    weights: {type: T, differentiable: true, shape: "[G, N, K] if transB else [G, K, N]", doc: The stack.}
    group_indices:
      type: Tind
      differentiable: false
      shape: "[M, S]"
      doc: "The S picks of each row, from 0 to G - 1."
    bias: {type: T, optional: true, differentiable: true, shape: "[G, N]", doc: Added to the products of each matrix.}
  outputs:
    output: {type: T, differentiable: true, shape: "[M, S, N]", doc: One product for each pick.}
  types: {T: floats_ir4, Tind: indices}
  attributes:
    transB: {type: int, default: 0, doc: "1 if the stack is stored as [G, N, K]."}

Gemm:
  doc: Computes alpha * A @ B + beta * C, with either factor transposed on request.
  since: 1
  inputs:
    A: {type: T, doc: "Left factor, [M, K] once transposed."}
    B: {type: T, doc: "Right factor, [K, N] once transposed."}
    C: {type: T, doc: Term added to the product.}
  outputs:
    Y: {type: T, doc: "The result, [M, N]."}
  types: {T: floats_ir3}
  attributes:
    alpha: {type: float, default: 1.0, doc: Weight of the product.}
    beta: {type: float, default: 1.0, doc: Weight of C.}
    broadcast: {type: int, default: 0, doc: 1 stretches C to the shape of the product.}
    transA: {type: int, default: 0, doc: 1 swaps the rows and columns of A first.}
    transB: {type: int, default: 0, doc: 1 swaps the rows and columns of B first.}
  shape: gemm
  simplify: sum
  changes:
    6: {note: Computes the same as before., convert: same}
    7:
      note: C always broadcasts to the product, so `broadcast` is gone.
      convert: {ignored: [broadcast], down: gemm_with_broadcast}
      attributes: {broadcast: null}
      kernel: gemm
    9: {types: {T: wide_numbers_ir3}}
    11:
      note: C may be left out.
      convert: {down: gemm_with_zero}
      inputs:
        C: {optional: true}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
        C: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: wide_numbers_ir4}
    29:
      note: A may be a vector or have leading batch axes.
      convert: {down: gemm_of_matrices}
      inputs:
        A: {doc: "Left factor, [..., K] once transposed."}
      outputs:
        Y: {doc: "The result, [..., N]."}
      determinism: unknown
      shape: batched_gemm

Einsum:
  doc: Multiplies tensors and sums over axes as an equation in Einstein notation says.
  since: 12
  convert: {down: einsum.as_product}
  inputs:
    Inputs: {type: T, variadic: true, differentiable: true, doc: One tensor for each term left of the arrow.}
  outputs:
    Output: {type: T, differentiable: true, doc: The tensor that the right side describes.}
  types: {T: numbers_ir3}
  attributes:
    equation:
      type: string
      required: true
      choices: any
      doc: Axis letters of the operands and the result, such as "ij,jk->ik".
  shape: einsum
  kernel: einsum
  changes:
    28: {types: {T: numbers_ir4}}

Det:
  doc: Takes the determinant of each square matrix in the last two axes.
  since: 11
  inputs:
    X: {type: T, differentiable: true, shape: "[*B, M, M]", doc: Matrices.}
  outputs:
    Y: {type: T, differentiable: true, shape: "[*B]", doc: Determinants.}
  types: {T: floats_ir3}
  expression: np.linalg.det(X)
  changes:
    22: {types: {T: floats_ir4}}

Trilu:
  doc: Keeps one triangle of each matrix in the last two axes and zeroes the rest.
  since: 14
  convert: {down: masked_triangle}
  inputs:
    input: {type: T, differentiable: true, shape: "[*B, M, N]", doc: Matrices.}
    k:
      type: int64
      optional: true
      differentiable: false
      shape: single
      doc: "Offset of the bounding diagonal, positive above the main one; 0 if absent."
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: The triangular matrices.}
  types: {T: tensors_ir4}
  attributes:
    upper: {type: int, default: 1, doc: 1 keeps that diagonal and all above it; 0 keeps it and all below.}
  kernel: trilu
