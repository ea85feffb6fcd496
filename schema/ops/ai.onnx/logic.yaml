# Comparisons, and logic on truth values and on bits.

Equal:
  doc: Tests A == B for each pair of elements.
  since: 1
  inputs:
    A: {type: T, doc: Left side of the comparison.}
    B: {type: T, doc: Right side of the comparison.}
  outputs:
    C: {type: T1, shape: same_as(A), doc: True where the comparison holds.}
  types: {T: [indices, bool], T1: bool}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
  changes:
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      outputs:
        C: {shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(equal)
      propagates: true
      expression: A == B
    11: {types: {T: reals_ir3}, convert: {widen_integers: true, down: equal_by_order}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false}
      types: {T: reals_ir4}
    19: {types: {T: castable_ir4}}

Less:
  doc: Tests A < B for each pair of elements.
  since: 1
  inputs:
    A: {type: T, doc: Left side of the comparison.}
    B: {type: T, doc: Right side of the comparison.}
  outputs:
    C: {type: T1, shape: same_as(A), doc: True where the comparison holds.}
  types: {T: floats_ir3, T1: bool}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
  changes:
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      outputs:
        C: {shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(less)
      propagates: true
      expression: A < B
    9: {types: {T: numbers_ir3}, convert: {widen_integers: true}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false}
      types: {T: numbers_ir4}

LessOrEqual:
  doc: Tests A <= B for each pair of elements.
  since: 12
  inputs:
    A: {type: T, differentiable: false, doc: Left side of the comparison.}
    B: {type: T, differentiable: false, doc: Right side of the comparison.}
  outputs:
    C: {type: T1, differentiable: false, doc: True where the comparison holds.}
  types: {T: numbers_ir3, T1: bool}
  shape: arithmetic(at_most)
  propagates: true
  expression: A <= B
  changes:
    16: {types: {T: numbers_ir4}}

Greater:
  doc: Tests A > B for each pair of elements.
  since: 1
  inputs:
    A: {type: T, doc: Left side of the comparison.}
    B: {type: T, doc: Right side of the comparison.}
  outputs:
    C: {type: T1, shape: same_as(A), doc: True where the comparison holds.}
  types: {T: floats_ir3, T1: bool}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
  changes:
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      outputs:
        C: {shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(greater)
      propagates: true
      expression: A > B
    9: {types: {T: numbers_ir3}, convert: {widen_integers: true}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false}
      types: {T: numbers_ir4}

GreaterOrEqual:
  doc: Tests A >= B for each pair of elements.
  since: 12
  inputs:
    A: {type: T, differentiable: false, doc: Left side of the comparison.}
    B: {type: T, differentiable: false, doc: Right side of the comparison.}
  outputs:
    C: {type: T1, differentiable: false, doc: True where the comparison holds.}
  types: {T: numbers_ir3, T1: bool}
  shape: arithmetic(at_least)
  propagates: true
  expression: A >= B
  changes:
    16: {types: {T: numbers_ir4}}

IsInf:
  doc: Finds the infinite elements.
  since: 10
  inputs:
    X: {type: T1, differentiable: false, doc: Values to test.}
  outputs:
    Y: {type: T2, differentiable: false, shape: same_as(X), doc: True where the value is an infinity of a wanted sign.}
  types: {T1: [float, double], T2: bool}
  attributes:
    detect_negative: {type: int, default: 1, doc: 0 overlooks minus infinity.}
    detect_positive: {type: int, default: 1, doc: 0 overlooks plus infinity.}
  expression: (X == np.inf) & (detect_positive != 0) | (X == -np.inf) & (detect_negative != 0)
  changes:
    20: {types: {T1: floats_ir9}}

IsNaN:
  doc: Finds the elements that are NaN.
  since: 9
  convert: {down: unordered}
  inputs:
    X: {type: T1, doc: Values to test.}
  outputs:
    Y: {type: T2, shape: same_as(X), doc: True where the value is NaN.}
  types: {T1: floats_ir3, T2: bool}
  expression: np.isnan(X)
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: false}
      outputs:
        Y: {differentiable: false}
      types: {T1: floats_ir4}
    20: {types: {T1: floats_ir9}}

Not:
  doc: Negates each truth value.
  since: 1
  inputs:
    X: {type: T, differentiable: false, doc: Truth values.}
  outputs:
    Y: {type: T, differentiable: false, doc: Their opposites.}
  types: {T: bool}
  shape: arithmetic(invert)
  propagates: true
  expression: np.logical_not(X)

And:
  doc: Tests whether both of each pair of truth values hold.
  since: 1
  inputs:
    A: {type: T, doc: Left operand.}
    B: {type: T, doc: Right operand.}
  outputs:
    C: {type: T1, shape: same_as(A), doc: True where both are.}
  types: {T: bool, T1: bool}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
  no_op: [A if B = 1, B if A = 1]
  changes:
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false, shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(both)
      propagates: true
      expression: A & B

Or:
  doc: Tests whether at least one of each pair of truth values holds.
  since: 1
  inputs:
    A: {type: T, doc: Left operand.}
    B: {type: T, doc: Right operand.}
  outputs:
    C: {type: T1, shape: same_as(A), doc: True where either is.}
  types: {T: bool, T1: bool}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
  no_op: [A if B = 0, B if A = 0]
  changes:
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false, shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(either)
      propagates: true
      expression: A | B

Xor:
  doc: Tests whether exactly one of each pair of truth values holds.
  since: 1
  inputs:
    A: {type: T, doc: Left operand.}
    B: {type: T, doc: Right operand.}
  outputs:
    C: {type: T1, shape: same_as(A), doc: True where they differ.}
  types: {T: bool, T1: bool}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
  changes:
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      inputs:
        A: {differentiable: false}
        B: {differentiable: false}
      outputs:
        C: {differentiable: false, shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(unequal)
      propagates: true
      expression: A ^ B

Where:
  doc: Chooses each element from X or from Y, broadcasting all three inputs.
  since: 9
  inputs:
    condition: {type: B, differentiable: false, doc: Which side to choose at each position.}
    X: {type: T, differentiable: true, doc: Chosen where the condition is true.}
    Y: {type: T, differentiable: true, doc: Chosen where the condition is false.}
  outputs:
    output: {type: T, differentiable: true, doc: The chosen elements.}
  types: {B: bool, T: tensors_ir3}
  shape: arithmetic(choose)
  propagates: true
  expression: np.where(condition, X, Y)
  no_op: [X if condition = 1, Y if condition = 0]
  changes:
    16: {types: {T: tensors_ir4}}

BitwiseNot:
  doc: Inverts every bit of each integer.
  since: 18
  inputs:
    X: {type: T, differentiable: false, doc: Integers.}
  outputs:
    Y: {type: T, differentiable: false, shape: same_as(X), doc: Their complements.}
  types: {T: ints}
  expression: np.invert(X)

BitwiseAnd:
  doc: Computes A & B for each pair of integers, broadcasting both.
  since: 18
  inputs:
    A: {type: T, differentiable: false, doc: Left operand.}
    B: {type: T, differentiable: false, doc: Right operand.}
  outputs:
    C: {type: T, differentiable: false, shape: "broadcast(A, B)", doc: The bits set in both.}
  types: {T: ints}
  expression: A & B

BitwiseOr:
  doc: Computes A | B for each pair of integers, broadcasting both.
  since: 18
  inputs:
    A: {type: T, differentiable: false, doc: Left operand.}
    B: {type: T, differentiable: false, doc: Right operand.}
  outputs:
    C: {type: T, differentiable: false, shape: "broadcast(A, B)", doc: The bits set in either.}
  types: {T: ints}
  expression: A | B

BitwiseXor:
  doc: Computes A ^ B for each pair of integers, broadcasting both.
  since: 18
  inputs:
    A: {type: T, differentiable: false, doc: Left operand.}
    B: {type: T, differentiable: false, doc: Right operand.}
  outputs:
    C: {type: T, differentiable: false, shape: "broadcast(A, B)", doc: The bits set in just one.}
  types: {T: ints}
  expression: A ^ B

BitShift:
  doc: Computes X << Y or X >> Y for each pair of integers, broadcasting both.
  since: 11
  inputs:
    X: {type: T, differentiable: false, doc: Integers to shift.}
    Y: {type: T, differentiable: false, doc: Number of places to shift by.}
  outputs:
    Z: {type: T, differentiable: false, shape: "broadcast(X, Y)", doc: The shifted integers.}
  types: {T: unsigned_ints}
  attributes:
    direction: {type: string, required: true, choices: [LEFT, RIGHT], doc: LEFT is toward the high bits.}
  expression: X << Y if direction == "LEFT" else X >> Y
  changes:
    28:
      note: >-
        Takes signed integers, whose right shift keeps the sign. A count that is negative or reaches the width shifts
        every bit out.
      convert: {down: unsigned_shift}
      types: {T: ints}
