# Attention operators that are still on trial.

FlexAttention:
  doc: TODO
  since: 1
  inputs:
    Q: {type: T1, doc: TODO}
    K: {type: T1, doc: TODO}
    V: {type: T1, doc: TODO}
  outputs:
    Y: {type: T1, doc: TODO}
  types: {T1: floats_ir4}
  attributes:
    prob_mod: {type: graph, doc: TODO}
    scale: {type: float, doc: TODO}
    score_mod: {type: graph, doc: TODO}
    softmax_precision: {type: int, doc: TODO}
  experimental: true
