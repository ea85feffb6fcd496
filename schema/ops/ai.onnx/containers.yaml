# Sequences and optional values.

SequenceEmpty:
  doc: TODO
  since: 11
  outputs:
    output: {type: S, doc: TODO}
  types: {S: seq(tensors_ir3)}
  attributes:
    dtype: {type: int, doc: TODO}

SequenceConstruct:
  doc: TODO
  since: 11
  inputs:
    inputs: {type: T, variadic: true, doc: TODO}
  outputs:
    output_sequence: {type: S, doc: TODO}
  types: {T: tensors_ir3, S: seq(tensors_ir3)}

SequenceLength:
  doc: TODO
  since: 11
  inputs:
    input_sequence: {type: S, doc: TODO}
  outputs:
    length: {type: I, doc: TODO}
  types: {S: seq(tensors_ir3), I: int64}

SequenceAt:
  doc: TODO
  since: 11
  inputs:
    input_sequence: {type: S, doc: TODO}
    position: {type: I, doc: TODO}
  outputs:
    tensor: {type: T, doc: TODO}
  types: {S: seq(tensors_ir3), T: tensors_ir3, I: indices}

SequenceInsert:
  doc: TODO
  since: 11
  inputs:
    input_sequence: {type: S, doc: TODO}
    tensor: {type: T, doc: TODO}
    position: {type: I, optional: true, doc: TODO}
  outputs:
    output_sequence: {type: S, doc: TODO}
  types: {T: tensors_ir3, S: seq(tensors_ir3), I: indices}

SequenceErase:
  doc: TODO
  since: 11
  inputs:
    input_sequence: {type: S, doc: TODO}
    position: {type: I, optional: true, doc: TODO}
  outputs:
    output_sequence: {type: S, doc: TODO}
  types: {S: seq(tensors_ir3), I: indices}

SequenceMap:
  doc: TODO
  since: 17
  inputs:
    input_sequence: {type: S, doc: TODO}
    additional_inputs: {type: V, variadic: true, min: 0, mixed: true, doc: TODO}
  outputs:
    out_sequence: {type: S, variadic: true, mixed: true, doc: TODO}
  types: {S: seq(tensors_ir3), V: values_ir3}
  attributes:
    body: {type: graph, required: true, doc: TODO}
  determinism: random

SplitToSequence:
  doc: TODO
  since: 11
  inputs:
    input: {type: T, doc: TODO}
    split: {type: I, optional: true, doc: TODO}
  outputs:
    output_sequence: {type: S, doc: TODO}
  types: {T: tensors_ir3, I: indices, S: seq(tensors_ir3)}
  attributes:
    axis: {type: int, default: 0, doc: TODO}
    keepdims: {type: int, default: 1, doc: TODO}
  changes:
    24: {types: {T: tensors_ir4, S: seq(tensors_ir4)}}

ConcatFromSequence:
  doc: TODO
  since: 11
  inputs:
    input_sequence: {type: S, doc: TODO}
  outputs:
    concat_result: {type: T, doc: TODO}
  types: {S: seq(tensors_ir3), T: tensors_ir3}
  attributes:
    axis: {type: int, required: true, doc: TODO}
    new_axis: {type: int, default: 0, doc: TODO}

Optional:
  doc: TODO
  since: 15
  inputs:
    input: {type: V, optional: true, doc: TODO}
  outputs:
    output: {type: O, doc: TODO}
  types: {V: values_ir3, O: optional(values_ir3)}
  attributes:
    type: {type: type_proto, doc: TODO}
  changes:
    28: {types: {V: values_ir14, O: optional(values_ir14)}}

OptionalHasElement:
  doc: TODO
  since: 15
  inputs:
    input: {type: O, doc: TODO}
  outputs:
    output: {type: B, doc: TODO}
  types: {O: optional(values_ir3), B: bool}
  changes:
    18:
      note: TODO
      inputs:
        input: {optional: true}
      types: {O: [values_ir3, optional(values_ir3)]}
    28: {types: {O: [control_flow_ir13, values_ir14, optional(values_ir14)]}}

OptionalGetElement:
  doc: TODO
  since: 15
  inputs:
    input: {type: O, doc: TODO}
  outputs:
    output: {type: V, doc: TODO}
  types: {O: optional(values_ir3), V: values_ir3}
  changes:
    18: {types: {O: [values_ir3, optional(values_ir3)]}}
    28: {types: {O: [control_flow_ir13, values_ir14, optional(values_ir14)], V: values_ir14}}
