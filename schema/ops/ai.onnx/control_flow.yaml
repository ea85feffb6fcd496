# Operators that run subgraphs.

If:
  doc: TODO
  since: 1
  inputs:
    cond: {type: B, doc: TODO}
  outputs:
    outputs: {type: V, variadic: true, mixed: true, doc: TODO}
  types: {V: tensors_ir3, B: bool}
  attributes:
    else_branch: {type: graph, required: true, doc: TODO}
    then_branch: {type: graph, required: true, doc: TODO}
  determinism: random
  changes:
    11: {note: TODO}
    13: {types: {V: values_ir3}}
    16: {types: {V: control_flow_ir4}}
    19: {types: {V: control_flow_ir9}}
    21: {types: {V: control_flow_ir10}}
    23: {types: {V: control_flow_ir11}}
    24: {types: {V: control_flow_ir12}}
    25: {types: {V: control_flow_ir13}}

Loop:
  doc: TODO
  since: 1
  inputs:
    M: {type: I, optional: true, doc: TODO}
    cond: {type: B, optional: true, doc: TODO}
    v_initial: {type: V, variadic: true, mixed: true, doc: TODO}
  outputs:
    v_final_and_scan_outputs: {type: V, variadic: true, mixed: true, doc: TODO}
  types: {V: tensors_ir3, I: int64, B: bool}
  attributes:
    body: {type: graph, required: true, doc: TODO}
  determinism: random
  changes:
    11:
      note: TODO
      inputs:
        v_initial: {min: 0}
    13: {types: {V: values_ir3}}
    16: {types: {V: control_flow_ir4}}
    19: {types: {V: control_flow_ir9}}
    21: {types: {V: control_flow_ir10}}
    23: {types: {V: control_flow_ir11}}
    24: {types: {V: control_flow_ir12}}
    25: {types: {V: control_flow_ir13}}

Scan:
  doc: TODO
  since: 8
  inputs:
    sequence_lens: {type: I, optional: true, doc: TODO}
    initial_state_and_scan_inputs: {type: V, variadic: true, mixed: true, doc: TODO}
  outputs:
    final_state_and_scan_outputs: {type: V, variadic: true, mixed: true, doc: TODO}
  types: {I: int64, V: tensors_ir3}
  attributes:
    body: {type: graph, required: true, doc: TODO}
    directions: {type: ints, doc: TODO}
    num_scan_inputs: {type: int, required: true, doc: TODO}
  determinism: random
  changes:
    9:
      note: TODO
      inputs: {sequence_lens: null}
      types: {I: null}
      attributes:
        scan_input_axes: {type: ints, doc: TODO}
        scan_input_directions: {type: ints, doc: TODO}
        scan_output_axes: {type: ints, doc: TODO}
        scan_output_directions: {type: ints, doc: TODO}
        directions: null
    11: {note: TODO}
    16: {types: {V: tensors_ir4}}
    19: {types: {V: tensors_ir9}}
    21: {types: {V: tensors_ir10}}
    23: {types: {V: tensors_ir11}}
    24: {types: {V: tensors_ir12}}
    25: {types: {V: tensors_ir13}}
