# Element-wise arithmetic.

Add:
  doc: Computes A + B for each pair of elements.
  since: 1
  inputs:
    A: {type: T, doc: Left term.}
    B: {type: T, doc: Right term.}
  outputs:
    C: {type: T, shape: same_as(A), doc: The sums.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  no_op: [A if B = -0.0, B if A = -0.0]
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      types: {T: wide_numbers_ir3}
      attributes: {consumed_inputs: null}
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      outputs:
        C: {shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(add)
      propagates: true
      expression: A + B
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
      outputs:
        C: {differentiable: true}
      types: {T: wide_numbers_ir4}
    14: {types: {T: numbers_ir4}, convert: {widen_integers: true}}

Sub:
  doc: Computes A - B for each pair of elements.
  since: 1
  inputs:
    A: {type: T, doc: Values to subtract from.}
    B: {type: T, doc: Values to subtract.}
  outputs:
    C: {type: T, shape: same_as(A), doc: The differences.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  no_op: [A if B = 0]
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      types: {T: wide_numbers_ir3}
      attributes: {consumed_inputs: null}
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      outputs:
        C: {shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(subtract)
      propagates: true
      expression: A - B
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
      outputs:
        C: {differentiable: true}
      types: {T: wide_numbers_ir4}
    14: {types: {T: numbers_ir4}, convert: {widen_integers: true}}

Mul:
  doc: Computes A * B for each pair of elements.
  since: 1
  inputs:
    A: {type: T, doc: Left factor.}
    B: {type: T, doc: Right factor.}
  outputs:
    C: {type: T, shape: same_as(A), doc: The products.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  no_op: [A if B = 1, B if A = 1]
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      types: {T: wide_numbers_ir3}
      attributes: {consumed_inputs: null}
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      outputs:
        C: {shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(multiply)
      propagates: true
      expression: A * B
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
      outputs:
        C: {differentiable: true}
      types: {T: wide_numbers_ir4}
    14: {types: {T: numbers_ir4}, convert: {widen_integers: true}}

Div:
  doc: Computes A / B for each pair of elements. Integer quotients are cut toward zero.
  since: 1
  inputs:
    A: {type: T, doc: Dividends.}
    B: {type: T, doc: Divisors.}
  outputs:
    C: {type: T, shape: same_as(A), doc: The quotients.}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  no_op: [A if B = 1]
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      types: {T: wide_numbers_ir3}
      attributes: {consumed_inputs: null}
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      outputs:
        C: {shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(divide)
      propagates: true
      expression: A / B if A.dtype.kind == "f" else (A - np.fmod(A, B)) // B
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        A: {differentiable: true}
        B: {differentiable: true}
      outputs:
        C: {differentiable: true}
      types: {T: wide_numbers_ir4}
    14: {types: {T: numbers_ir4}, convert: {widen_integers: true}}

Mod:
  doc: Computes what is left of A after dividing it by B, broadcasting both.
  since: 10
  inputs:
    A: {type: T, doc: Dividends.}
    B: {type: T, doc: Divisors.}
  outputs:
    C: {type: T, doc: The remainders.}
  types: {T: numbers_ir3}
  attributes:
    fmod:
      type: int
      default: 0
      doc: 0 gives the remainder the sign of B, for integers only; 1 gives it the sign of A.
  shape: mod
  propagates: true
  expression: np.fmod(A, B) if fmod else np.mod(A, B)
  changes:
    13:
      note: Pins down the results for zeros, infinities and NaN, and declares differentiability.
      convert: same
      inputs:
        A: {differentiable: true}
        B: {differentiable: false}
      outputs:
        C: {differentiable: true}
      types: {T: numbers_ir4}
    28:
      note: Either setting of `fmod` works with integers and with floats.
      convert: {down: floored_remainder}
      attributes:
        fmod: {doc: 0 gives the remainder the sign of B; 1 gives it the sign of A.}

Pow:
  doc: Raises each element of X to the matching power in Y.
  since: 1
  inputs:
    X: {type: T, doc: Bases.}
    Y: {type: T, doc: Exponents.}
  outputs:
    Z: {type: T, shape: same_as(X), doc: "The powers, in the element type of X."}
  types: {T: floats_ir3}
  attributes:
    axis: {type: int, doc: Axis of the first operand at which the second one's shape lines up.}
    broadcast: {type: int, default: 0, doc: 1 stretches the second operand to the shape of the first.}
  no_op: [X if Y = 1]
  changes:
    7:
      note: Both operands broadcast as in numpy, which replaces `broadcast` and `axis`.
      convert: {ignored: [axis, broadcast], up: numpy_broadcast, down: broadcast_by_attribute}
      outputs:
        Z: {shape: null}
      attributes: {axis: null, broadcast: null}
      shape: arithmetic(power)
      propagates: true
      kernel: pow_
    12:
      note: The exponent has an element type of its own, and the base may be an integer.
      convert: {down: power_in_one_type}
      inputs:
        Y: {type: T1}
      types: {T: [floats_ir3, indices], T1: numbers_ir3}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
        Y: {differentiable: true}
      outputs:
        Z: {differentiable: true}
      types: {T: [floats_ir4, indices]}
    15: {types: {T1: numbers_ir4}}

Neg:
  doc: Flips the sign of each element.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  shape: arithmetic(negate)
  propagates: true
  expression: np.negative(X)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      types: {T: signed_numbers_ir3}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: signed_numbers_ir4}

Abs:
  doc: Takes the magnitude of each element.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  shape: arithmetic(magnitude)
  propagates: true
  expression: np.abs(X)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      types: {T: numbers_ir3}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: numbers_ir4}

Sign:
  doc: Gives -1 for each negative element, 1 for each positive one and 0 for zero.
  since: 9
  inputs:
    input: {type: T, doc: Values of any shape.}
  outputs:
    output: {type: T, shape: same_as(input), doc: One result for each value.}
  types: {T: numbers_ir3}
  expression: np.sign(input)
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: false}
      outputs:
        output: {differentiable: false}
      types: {T: numbers_ir4}

Reciprocal:
  doc: Computes 1 / x for each element.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, shape: same_as(X), doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: 1 / X
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: floats_ir4}

Sqrt:
  doc: Takes the square root of each element. A negative one gives NaN.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  shape: arithmetic(square_root)
  propagates: true
  expression: np.sqrt(X)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: true}
      outputs:
        Y: {differentiable: true}
      types: {T: floats_ir4}

Sum:
  doc: Adds any number of tensors, position by position.
  since: 1
  inputs:
    data_0: {type: T, variadic: true, doc: The operands.}
  outputs:
    sum: {type: T, shape: same_as(data_0), doc: The total at each position.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: reduce(np.add, data_0)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    8:
      note: "The operands broadcast as in numpy, and so may differ in shape."
      convert: {down: expanded_operands}
      outputs:
        sum: {shape: null}
      shape: arithmetic(add)
      propagates: true
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data_0: {differentiable: true}
      outputs:
        sum: {differentiable: true}
      types: {T: floats_ir4}

Mean:
  doc: Averages any number of tensors, position by position.
  since: 1
  inputs:
    data_0: {type: T, variadic: true, doc: The operands.}
  outputs:
    mean: {type: T, shape: same_as(data_0), doc: The average at each position.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: reduce(np.add, data_0) / len(data_0)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    8:
      note: "The operands broadcast as in numpy, and so may differ in shape."
      convert: {down: expanded_operands}
      outputs:
        mean: {shape: broadcast(data_0)}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data_0: {differentiable: true}
      outputs:
        mean: {differentiable: true}
      types: {T: floats_ir4}

Min:
  doc: Picks the smallest value at each position of any number of tensors.
  since: 1
  inputs:
    data_0: {type: T, variadic: true, doc: The operands.}
  outputs:
    min: {type: T, shape: same_as(data_0), doc: The smallest value at each position.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: reduce(np.minimum, data_0)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    8:
      note: "The operands broadcast as in numpy, and so may differ in shape."
      convert: {down: expanded_operands}
      outputs:
        min: {shape: null}
      shape: arithmetic(least)
      propagates: true
    12: {types: {T: numbers_ir3}, convert: {widen_integers: true, down: select_least}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data_0: {differentiable: true}
      outputs:
        min: {differentiable: true}
      types: {T: numbers_ir4}

Max:
  doc: Picks the largest value at each position of any number of tensors.
  since: 1
  inputs:
    data_0: {type: T, variadic: true, doc: The operands.}
  outputs:
    max: {type: T, shape: same_as(data_0), doc: The largest value at each position.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: reduce(np.maximum, data_0)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    8:
      note: "The operands broadcast as in numpy, and so may differ in shape."
      convert: {down: expanded_operands}
      outputs:
        max: {shape: null}
      shape: arithmetic(greatest)
      propagates: true
    12: {types: {T: numbers_ir3}, convert: {widen_integers: true, down: select_greatest}}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        data_0: {differentiable: true}
      outputs:
        max: {differentiable: true}
      types: {T: numbers_ir4}

Clip:
  doc: Confines each element to a range, as min(max(x, lower), upper).
  since: 1
  inputs:
    input: {type: T, doc: Values to confine.}
  outputs:
    output: {type: T, shape: same_as(input), doc: The confined values.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
    max: {type: float, doc: Scalar upper bound; none if absent.}
    min: {type: float, doc: Scalar lower bound; none if absent.}
  expression: input.clip(lowest(input.dtype) if min is None else min, highest(input.dtype) if max is None else max)
  changes:
    6:
      note: Drops `consumed_inputs`. The bounds default to the ends of the float32 range.
      convert: {ignored: [consumed_inputs]}
      attributes:
        max: {default: 3.4028235e+38, doc: Upper bound.}
        min: {default: -3.4028235e+38, doc: Lower bound.}
        consumed_inputs: null
    11:
      note: The bounds move from attributes to inputs.
      convert: {down: clip_without_inputs}
      inputs:
        min: {type: T, optional: true, shape: single, doc: "Lower bound; none if absent."}
        max: {type: T, optional: true, shape: single, doc: "Upper bound; none if absent."}
      attributes: {max: null, min: null}
    12: {types: {T: numbers_ir3}, convert: {widen_integers: true, down: clip_integers}}
    13:
      note: The upper bound wins where the bounds cross. Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
        min: {differentiable: false}
        max: {differentiable: false}
      outputs:
        output: {differentiable: true}
      types: {T: numbers_ir4}

Ceil:
  doc: Rounds each element up to a whole number.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  shape: arithmetic(ceil)
  propagates: true
  expression: np.ceil(X)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: false}
      outputs:
        Y: {differentiable: false}
      types: {T: floats_ir4}

Floor:
  doc: Rounds each element down to a whole number.
  since: 1
  inputs:
    X: {type: T, doc: Values of any shape.}
  outputs:
    Y: {type: T, doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  shape: arithmetic(floor)
  propagates: true
  expression: np.floor(X)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        X: {differentiable: false}
      outputs:
        Y: {differentiable: false}
      types: {T: floats_ir4}

Round:
  doc: Rounds each element to the closest whole number, a tie going to the even one.
  since: 11
  convert: {down: rounded_by_floor}
  inputs:
    X: {type: T, differentiable: false, doc: Values of any shape.}
  outputs:
    Y: {type: T, differentiable: false, doc: One result for each value.}
  types: {T: floats_ir3}
  shape: arithmetic(round)
  propagates: true
  expression: np.rint(X)
  changes:
    22: {types: {T: floats_ir4}}
