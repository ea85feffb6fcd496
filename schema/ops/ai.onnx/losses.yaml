# Loss functions.

NegativeLogLikelihoodLoss:
  doc: Takes minus the log-probability of each sample's true class, weighted by class.
  since: 12
  inputs:
    input: {type: T, doc: "Log-probabilities, [N, C, ...]."}
    target: {type: Tind, doc: "True classes, [N, ...]."}
    weight: {type: T, optional: true, doc: "Weight of each class, [C]."}
  outputs:
    loss: {type: T, doc: "A scalar, or one loss for each sample if not reduced."}
  types: {T: floats_ir3, Tind: indices}
  attributes:
    ignore_index: {type: int, doc: A class number whose samples count for nothing.}
    reduction:
      type: string
      default: mean
      choices: [none, sum, mean]
      doc: How the losses combine; mean divides by the total weight.
  shape: negative_log_likelihood_loss
  changes:
    13:
      note: Declares differentiability.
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
    scores: {type: T, doc: "Raw scores, [N, C, ...]."}
    labels: {type: Tind, doc: "True classes, [N, ...]."}
    weights: {type: T, optional: true, doc: "Weight of each class, [C]."}
  outputs:
    output: {type: T, doc: "A scalar, or one loss for each sample if not reduced."}
    log_prob: {type: T, optional: true, doc: LogSoftmax of the scores.}
  types: {T: floats_ir3, Tind: indices}
  attributes:
    ignore_index: {type: int, doc: A class number whose samples count for nothing.}
    reduction:
      type: string
      default: mean
      choices: [none, sum, mean]
      doc: How the losses combine; mean divides by the total weight.
  shape: negative_log_likelihood_loss
  changes:
    13:
      note: Declares differentiability.
      inputs:
        scores: {differentiable: true}
        labels: {differentiable: false}
        weights: {differentiable: false}
      outputs:
        output: {differentiable: true}
        log_prob: {differentiable: true}
      types: {T: floats_ir4}
