# Loss functions.

NegativeLogLikelihoodLoss:
  doc: TODO
  since: 12
  inputs:
    input: {type: T, doc: TODO}
    target: {type: Tind, doc: TODO}
    weight: {type: T, optional: true, doc: TODO}
  outputs:
    loss: {type: T, doc: TODO}
  types: {T: floats_ir3, Tind: indices}
  attributes:
    ignore_index: {type: int, doc: TODO}
    reduction: {type: string, default: mean, choices: any, doc: TODO}
  changes:
    13:
      note: TODO
      inputs:
        input: {differentiable: true}
        target: {differentiable: false}
        weight: {differentiable: false}
      outputs:
        loss: {differentiable: true}
    22: {types: {T: floats_ir4}}

SoftmaxCrossEntropyLoss:
  doc: TODO
  since: 12
  inputs:
    scores: {type: T, doc: TODO}
    labels: {type: Tind, doc: TODO}
    weights: {type: T, optional: true, doc: TODO}
  outputs:
    output: {type: T, doc: TODO}
    log_prob: {type: T, optional: true, doc: TODO}
  types: {T: floats_ir3, Tind: indices}
  attributes:
    ignore_index: {type: int, doc: TODO}
    reduction: {type: string, default: mean, choices: any, doc: TODO}
  changes:
    13:
      note: TODO
      inputs:
        scores: {differentiable: true}
        labels: {differentiable: false}
        weights: {differentiable: false}
      outputs:
        output: {differentiable: true}
        log_prob: {differentiable: true}
      types: {T: floats_ir4}
