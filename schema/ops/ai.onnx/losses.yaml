# Loss functions.

NegativeLogLikelihoodLoss:
  doc: Takes minus the log-probability of each sample's true class, weighted by class.
  since: 12
  inputs:
    input: {type: T, shape: "[N, C, *S]", doc: Log-probabilities.}
    target: {type: Tind, shape: "[N, *S]", doc: True classes.}
    weight: {type: T, optional: true, shape: "[C]", doc: Weight of each class.}
  outputs:
    loss:
      type: T
      shape: "[N, *S] if reduction == 'none' else []"
      doc: "A scalar, or one loss for each sample if not reduced."
  types: {T: floats_ir3, Tind: indices}
  attributes:
    ignore_index: {type: int, doc: A class number whose samples count for nothing.}
    reduction:
      type: string
      default: mean
      choices: [none, sum, mean]
      doc: How the losses combine; mean divides by the total weight.
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        input: {differentiable: true}
        target: {differentiable: false}
        weight: {differentiable: false}
      outputs:
        loss: {differentiable: true}
    22: {types: {T: floats_ir4}}

SoftmaxCrossEntropyLoss:
  doc: Applies LogSoftmax over the classes, then takes minus the result at each sample's true class.
  since: 12
  inputs:
    scores: {type: T, shape: "[N, C, *S]", doc: Raw scores.}
    labels: {type: Tind, shape: "[N, *S]", doc: True classes.}
    weights: {type: T, optional: true, shape: "[C]", doc: Weight of each class.}
  outputs:
    output:
      type: T
      shape: "[N, *S] if reduction == 'none' else []"
      doc: "A scalar, or one loss for each sample if not reduced."
    log_prob: {type: T, optional: true, shape: same_as(scores), doc: LogSoftmax of the scores.}
  types: {T: floats_ir3, Tind: indices}
  attributes:
    ignore_index: {type: int, doc: A class number whose samples count for nothing.}
    reduction:
      type: string
      default: mean
      choices: [none, sum, mean]
      doc: How the losses combine; mean divides by the total weight.
  changes:
    13:
      note: Declares differentiability.
      convert: same
      inputs:
        scores: {differentiable: true}
        labels: {differentiable: false}
        weights: {differentiable: false}
      outputs:
        output: {differentiable: true}
        log_prob: {differentiable: true}
      types: {T: floats_ir4}
