# Sequences and optional values.

SequenceEmpty:
  doc: Makes a sequence that holds no tensors yet.
  since: 11
  outputs:
    output: {type: S, doc: The empty sequence.}
  types: {S: seq(tensors_ir3)}
  attributes:
    dtype: {type: int, doc: Code of its tensors' element type; float32 if absent.}
  shape: sequence_empty
  kernel: sequence_empty

SequenceConstruct:
  doc: Collects tensors into a sequence.
  since: 11
  inputs:
    inputs: {type: T, variadic: true, doc: Tensors of one element type.}
  outputs:
    output_sequence: {type: S, doc: "Those tensors, in order."}
  types: {T: tensors_ir3, S: seq(tensors_ir3)}
  shape: sequence_construct
  kernel: sequence_construct

SequenceLength:
  doc: Counts the tensors in a sequence.
  since: 11
  inputs:
    input_sequence: {type: S, doc: A sequence of tensors.}
  outputs:
    length: {type: I, doc: "The count, a scalar."}
  types: {S: seq(tensors_ir3), I: int64}
  shape: sequence_length
  propagates: true
  kernel: sequence_length

SequenceAt:
  doc: Reads one tensor of a sequence.
  since: 11
  inputs:
    input_sequence: {type: S, doc: A sequence of tensors.}
    position: {type: I, doc: "Scalar index, negative from the end."}
  outputs:
    tensor: {type: T, doc: The tensor at that index.}
  types: {S: seq(tensors_ir3), T: tensors_ir3, I: indices}
  shape: sequence_at
  kernel: sequence_at

SequenceInsert:
  doc: Makes a sequence with one more tensor.
  since: 11
  inputs:
    input_sequence: {type: S, doc: A sequence of tensors.}
    tensor: {type: T, doc: Tensor to add.}
    position: {type: I, optional: true, doc: Scalar index to insert before; at the end if absent.}
  outputs:
    output_sequence: {type: S, doc: The longer sequence.}
  types: {T: tensors_ir3, S: seq(tensors_ir3), I: indices}
  shape: sequence_insert
  kernel: sequence_insert

SequenceErase:
  doc: Makes a sequence with one tensor fewer.
  since: 11
  inputs:
    input_sequence: {type: S, doc: A sequence of tensors.}
    position: {type: I, optional: true, doc: Scalar index to remove; the last if absent.}
  outputs:
    output_sequence: {type: S, doc: The shorter sequence.}
  types: {S: seq(tensors_ir3), I: indices}
  shape: sequence_erase
  kernel: sequence_erase

SequenceMap:
  doc: Runs a subgraph on each tensor of a sequence and collects the results.
  since: 17
  inputs:
    input_sequence: {type: S, doc: A sequence of tensors.}
    additional_inputs:
      type: V
      variadic: true
      min: 0
      mixed: true
      doc: Sequences that are walked in step, or tensors that every run gets whole.
  outputs:
    out_sequence: {type: S, variadic: true, mixed: true, doc: One sequence for each output of the body.}
  types: {S: seq(tensors_ir3), V: values_ir3}
  attributes:
    body: {type: graph, required: true, doc: Graph with one input for each input of the node.}
  shape: sequence_map
  kernel: sequence_map
  determinism: random

SplitToSequence:
  doc: Cuts a tensor along an axis into a sequence of parts.
  since: 11
  inputs:
    input: {type: T, doc: Tensor to cut.}
    split:
      type: I
      optional: true
      decides_shape: true
      doc: "One size for all parts, or a vector with the size of each; 1 if absent."
  outputs:
    output_sequence: {type: S, doc: "The parts, in order."}
  types: {T: tensors_ir3, I: indices, S: seq(tensors_ir3)}
  attributes:
    axis: {type: int, default: 0, doc: Axis to cut along.}
    keepdims: {type: int, default: 1, doc: "Without split, 0 removes that axis from the parts."}
  shape: split_to_sequence
  kernel: split_to_sequence
  convert: {down: sequence_of_counted_parts, below: 18}
  changes:
    24: {types: {T: tensors_ir4, S: seq(tensors_ir4)}}

ConcatFromSequence:
  doc: Joins or stacks the tensors of a sequence.
  since: 11
  inputs:
    input_sequence: {type: S, doc: A sequence of tensors.}
  outputs:
    concat_result: {type: T, doc: The combined tensor.}
  types: {S: seq(tensors_ir3), T: tensors_ir3}
  attributes:
    axis: {type: int, required: true, doc: Axis to combine along.}
    new_axis: {type: int, default: 0, doc: 1 stacks on a new axis instead of joining on an existing one.}
  shape: concat_from_sequence
  kernel: concat_from_sequence

Optional:
  doc: Wraps a value as an optional, or makes an empty one.
  since: 15
  inputs:
    input: {type: V, optional: true, doc: Value to wrap.}
  outputs:
    output: {type: O, doc: The optional.}
  types: {V: values_ir3, O: optional(values_ir3)}
  attributes:
    type: {type: type_proto, doc: Type that it would hold; needed when there is no input.}
  shape: optional
  kernel: optional
  changes:
    28: {types: {V: values_ir14, O: optional(values_ir14)}}

OptionalHasElement:
  doc: Tells whether an optional holds a value.
  since: 15
  inputs:
    input: {type: O, doc: The optional.}
  outputs:
    output: {type: B, shape: "[]", doc: The answer.}
  types: {O: optional(values_ir3), B: bool}
  kernel: optional_has_element
  changes:
    18:
      note: A plain tensor or sequence gives true, and a missing input gives false.
      convert: {down: presence_by_type}
      inputs:
        input: {optional: true}
      types: {O: [values_ir3, optional(values_ir3)]}
    28: {types: {O: [control_flow_ir13, values_ir14, optional(values_ir14)]}}

OptionalGetElement:
  doc: Unwraps an optional, which must not be empty.
  since: 15
  inputs:
    input: {type: O, doc: The optional.}
  outputs:
    output: {type: V, doc: The value inside.}
  types: {O: optional(values_ir3), V: values_ir3}
  shape: optional_get_element
  kernel: optional_get_element
  changes:
    18:
      note: A plain tensor or sequence passes through.
      convert: {down: element_by_type}
      types: {O: [values_ir3, optional(values_ir3)]}
    28: {types: {O: [control_flow_ir13, values_ir14, optional(values_ir14)], V: values_ir14}}
