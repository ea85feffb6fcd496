# Operators that run subgraphs.

If:
  doc: Runs one of two subgraphs and gives its outputs.
  since: 1
  inputs:
    cond: {type: B, decides_shape: true, doc: A single truth value.}
  outputs:
    outputs: {type: V, variadic: true, mixed: true, doc: What the chosen branch gives.}
  types: {V: tensors_ir3, B: bool}
  attributes:
    else_branch: {type: graph, required: true, doc: "Graph to run when it is false, with as many outputs."}
    then_branch: {type: graph, required: true, doc: Graph to run when the condition is true.}
  shape: if_
  kernel: if_
  determinism: random
  simplify: branch
  changes:
    11: {note: The branches may give different shapes., convert: {down: branches_of_one_shape}}
    13: {types: {V: values_ir3}}
    16: {types: {V: control_flow_ir4}}
    19: {types: {V: control_flow_ir9}}
    21: {types: {V: control_flow_ir10}}
    23: {types: {V: control_flow_ir11}}
    24: {types: {V: control_flow_ir12}}
    25: {types: {V: control_flow_ir13}}

Loop:
  doc: >-
    Runs a subgraph again and again, carrying values from each pass to the next, until a count or a condition ends it.
  since: 1
  inputs:
    M: {type: I, optional: true, doc: Most passes to run; no limit if absent.}
    cond: {type: B, optional: true, doc: "Whether to run the first pass; if absent, the body's condition is ignored."}
    v_initial: {type: V, variadic: true, mixed: true, doc: Carried values for the first pass.}
  outputs:
    v_final_and_scan_outputs:
      type: V
      variadic: true
      mixed: true
      doc: The last carried values, then each per-pass output stacked on a new first axis.
  types: {V: tensors_ir3, I: int64, B: bool}
  attributes:
    body:
      type: graph
      required: true
      doc: Maps (pass number, condition, carried...) to (condition, carried..., per-pass outputs...).
  shape: loop
  control_results: 1
  kernel: loop
  determinism: random
  changes:
    11:
      note: There may be no carried values.
      convert: same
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
  doc: Runs a subgraph on successive slices of some tensors, carrying state along and stacking what each step gives.
  since: 8
  inputs:
    sequence_lens: {type: I, optional: true, doc: Number of steps for each sample of the batch.}
    initial_state_and_scan_inputs:
      type: V
      variadic: true
      mixed: true
      doc: The starting state, then the tensors to slice.
  outputs:
    final_state_and_scan_outputs:
      type: V
      variadic: true
      mixed: true
      doc: The last state, then the stacked outputs.
  types: {I: int64, V: tensors_ir3}
  attributes:
    body: {type: graph, required: true, doc: "Maps (state..., slices...) to (state..., outputs...)."}
    directions: {type: ints, doc: "For each sliced input, 1 to read it backward."}
    num_scan_inputs: {type: int, required: true, doc: How many of the last inputs are sliced.}
  shape: scan
  kernel: scan_8
  determinism: random
  changes:
    9:
      note: There is no batch axis and no `sequence_lens`. Each input and output has its own axis and direction.
      convert: {up: scan_within_scan, down: scan_of_one_sample}
      inputs: {sequence_lens: null}
      types: {I: null}
      attributes:
        scan_input_axes: {type: ints, doc: Axis along which each input is sliced; 0 if absent.}
        scan_input_directions: {type: ints, doc: "For each sliced input, 1 to read it backward."}
        scan_output_axes: {type: ints, doc: Axis along which each output is stacked; 0 if absent.}
        scan_output_directions: {type: ints, doc: "For each stacked output, 1 to fill it backward."}
        directions: null
      kernel: scan
    11: {note: A negative axis counts from the end., convert: {down: scan_from_front}}
    16: {types: {V: tensors_ir4}}
    19: {types: {V: tensors_ir9}}
    21: {types: {V: tensors_ir10}}
    23: {types: {V: tensors_ir11}}
    24: {types: {V: tensors_ir12}}
    25: {types: {V: tensors_ir13}}
