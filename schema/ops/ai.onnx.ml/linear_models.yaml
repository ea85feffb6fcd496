# Linear models and support vector machines.

LinearClassifier:
  doc: Scores each class by a linear function of the features, and picks the best.
  since: 1
  inputs:
    X: {type: T1, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: T2, doc: Label of the best class for each sample.}
    Z: {type: float, doc: "Scores, [N, classes]."}
  types: {T1: ml_numbers, T2: [int64, string]}
  attributes:
    classlabels_ints: {type: ints, doc: "Label of each class, if integers."}
    classlabels_strings: {type: strings, choices: any, doc: "Label of each class, if strings."}
    coefficients: {type: floats, required: true, doc: "Weights, class after class."}
    intercepts: {type: floats, doc: Constant term of each class.}
    multi_class: {type: int, default: 0, doc: "0 for one-against-rest models, 1 for multinomial ones."}
    post_transform:
      type: string
      default: NONE
      choices: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
      doc: Function that the raw scores go through.
  shape: classifier
  kernel: linear_classifier

LinearRegressor:
  doc: Predicts each target by a linear function of the features.
  since: 1
  inputs:
    X: {type: T, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: float, doc: "Predictions, [N, targets]."}
  types: {T: ml_numbers}
  attributes:
    coefficients: {type: floats, doc: "Weights, target after target."}
    intercepts: {type: floats, doc: Constant term of each target.}
    post_transform:
      type: string
      default: NONE
      choices: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
      doc: Function that the raw scores go through.
    targets: {type: int, default: 1, doc: Number of values to predict.}
  shape: regressor(targets)
  kernel: linear_regressor

SVMClassifier:
  doc: Classifies with a support vector machine, by votes between pairs of classes.
  since: 1
  inputs:
    X: {type: T1, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: T2, doc: Label of the best class for each sample.}
    Z: {type: float, doc: "Decision values, or probabilities if prob_a and prob_b are given."}
  types: {T1: ml_numbers, T2: [int64, string]}
  attributes:
    classlabels_ints: {type: ints, doc: "Label of each class, if integers."}
    classlabels_strings: {type: strings, choices: any, doc: "Label of each class, if strings."}
    coefficients: {type: floats, doc: "Weights of the support vectors, or of the features if there are none."}
    kernel_params: {type: floats, doc: "The kernel's gamma, coef0 and degree."}
    kernel_type:
      type: string
      default: LINEAR
      choices: [LINEAR, POLY, RBF, SIGMOID]
      doc: Similarity between a sample and a support vector.
    post_transform:
      type: string
      default: NONE
      choices: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
      doc: Function that the raw scores go through.
    prob_a: {type: floats, doc: Slope of the sigmoid that calibrates each pair of classes.}
    prob_b: {type: floats, doc: Offset of that sigmoid.}
    rho: {type: floats, doc: Constant term of each decision function.}
    support_vectors: {type: floats, doc: "The support vectors, one after another."}
    vectors_per_class: {type: ints, doc: How many support vectors each class has.}
  shape: svm_classifier
  kernel: svm_classifier

SVMRegressor:
  doc: Predicts a value, or detects outliers, with a support vector machine.
  since: 1
  inputs:
    X: {type: T, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: float, doc: "Predictions, [N, targets]."}
  types: {T: ml_numbers}
  attributes:
    coefficients: {type: floats, doc: "Weights of the support vectors, or of the features if there are none."}
    kernel_params: {type: floats, doc: "The kernel's gamma, coef0 and degree."}
    kernel_type:
      type: string
      default: LINEAR
      choices: [LINEAR, POLY, RBF, SIGMOID]
      doc: Similarity between a sample and a support vector.
    n_supports: {type: int, default: 0, doc: How many support vectors there are.}
    one_class: {type: int, default: 0, doc: 1 gives 1 for inliers and -1 for outliers instead of a value.}
    post_transform:
      type: string
      default: NONE
      choices: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
      doc: Function that the raw scores go through.
    rho: {type: floats, doc: Constant term of each decision function.}
    support_vectors: {type: floats, doc: "The support vectors, one after another."}
  shape: regressor(1)
  kernel: svm_regressor
