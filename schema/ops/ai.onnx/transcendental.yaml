# Element-wise exponentials, logarithms and trigonometry.

Exp:
  doc: Raises e to the power of each element.
  since: 1
  inputs:
    input: {type: T, doc: Values of any shape.}
  outputs:
    output: {type: T, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: np.exp(input)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}

Expm1:
  doc: Computes exp(x) - 1 for each element, keeping precision near zero.
  since: 29
  convert: {down: exp_less_one}
  inputs:
    input: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir4}
  expression: np.copysign(np.expm1(input), input)  # some builds of numpy lose the sign of a zero

Log:
  doc: Takes the natural logarithm of each element.
  since: 1
  inputs:
    input: {type: T, doc: Values of any shape.}
  outputs:
    output: {type: T, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: np.log(input)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}

Log1p:
  doc: Computes log(1 + x) for each element, keeping precision near zero.
  since: 29
  convert: {down: log_of_sum}
  inputs:
    input: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir4}
  expression: np.log1p(input)

Erf:
  doc: Applies the Gauss error function to each element.
  since: 9
  inputs:
    input: {type: T, doc: Values of any shape.}
  outputs:
    output: {type: T, shape: same_as(input), doc: One result for each value.}
  types: {T: numbers_ir3}
  kernel: erf
  changes:
    13:
      note: Integers are no longer accepted. Declares differentiability.
      convert: {up: integers_in_double}
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}

Sin:
  doc: Takes the sine of each element.
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: Angles in radians.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: One result for each angle.}
  types: {T: floats_ir3}
  expression: np.sin(input)
  changes:
    22: {types: {T: floats_ir4}}

Cos:
  doc: Takes the cosine of each element.
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: Angles in radians.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: One result for each angle.}
  types: {T: floats_ir3}
  expression: np.cos(input)
  changes:
    22: {types: {T: floats_ir4}}

Tan:
  doc: Takes the tangent of each element.
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: Angles in radians.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: One result for each angle.}
  types: {T: floats_ir3}
  expression: np.tan(input)
  changes:
    22: {types: {T: floats_ir4}}

Asin:
  doc: Finds the angle whose sine is each element.
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: "Sines, from -1 to 1."}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: Angles in radians.}
  types: {T: floats_ir3}
  expression: np.arcsin(input)
  changes:
    22: {types: {T: floats_ir4}}

Acos:
  doc: Finds the angle whose cosine is each element.
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: "Cosines, from -1 to 1."}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: Angles in radians.}
  types: {T: floats_ir3}
  expression: np.arccos(input)
  changes:
    22: {types: {T: floats_ir4}}

Atan:
  doc: Finds the angle whose tangent is each element.
  since: 7
  inputs:
    input: {type: T, differentiable: true, doc: Tangents.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: Angles in radians.}
  types: {T: floats_ir3}
  expression: np.arctan(input)
  changes:
    22: {types: {T: floats_ir4}}

Sinh:
  doc: Applies sinh to each element.
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir3}
  expression: np.sinh(input)
  changes:
    22: {types: {T: floats_ir4}}

Cosh:
  doc: Applies cosh to each element.
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir3}
  expression: np.cosh(input)
  changes:
    22: {types: {T: floats_ir4}}

Tanh:
  doc: Applies tanh to each element, squashing it between -1 and 1.
  since: 1
  inputs:
    input: {type: T, doc: Values of any shape.}
  outputs:
    output: {type: T, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir3}
  attributes:
    consumed_inputs: {type: ints, doc: "A hint about buffer reuse, with no effect on the result."}
  expression: np.tanh(input)
  changes:
    6:
      note: Drops `consumed_inputs`.
      convert: {ignored: [consumed_inputs]}
      attributes: {consumed_inputs: null}
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
      outputs:
        output: {differentiable: true}
      types: {T: floats_ir4}

Asinh:
  doc: Applies the inverse of sinh to each element.
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: Values of any shape.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir3}
  expression: np.arcsinh(input)
  changes:
    22: {types: {T: floats_ir4}}

Acosh:
  doc: Applies the inverse of cosh to each element.
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: Values of 1 or more.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir3}
  expression: np.arccosh(input)
  changes:
    22: {types: {T: floats_ir4}}

Atanh:
  doc: Applies the inverse of tanh to each element.
  since: 9
  inputs:
    input: {type: T, differentiable: true, doc: Values between -1 and 1.}
  outputs:
    output: {type: T, differentiable: true, shape: same_as(input), doc: One result for each value.}
  types: {T: floats_ir3}
  expression: np.arctanh(input)
  changes:
    22: {types: {T: floats_ir4}}
