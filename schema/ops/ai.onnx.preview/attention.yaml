# Attention operators that are still on trial.

FlexAttention:
  doc: Attention in which subgraphs may rewrite the scores before the softmax and the probabilities after it.
  since: 1
  inputs:
    Q: {type: T1, doc: "Queries, [N, heads, L, size]."}
    K: {type: T1, doc: "Keys, [N, kv heads, S, size]."}
    V: {type: T1, doc: "Values, [N, kv heads, S, value size]."}
  outputs:
    Y: {type: T1, doc: "The mixed values, [N, heads, L, value size]."}
  types: {T1: floats_ir4}
  attributes:
    prob_mod: {type: graph, doc: "Maps the probabilities, [N, heads, L, S], to new ones of that shape."}
    scale: {type: float, doc: Factor on the scores; 1 / sqrt(head size) if absent.}
    score_mod: {type: graph, doc: "Maps the scores, [N, heads, L, S], to new ones of that shape."}
    softmax_precision: {type: int, doc: Code of the element type in which the softmax runs.}
  shape: flex_attention
  experimental: true
