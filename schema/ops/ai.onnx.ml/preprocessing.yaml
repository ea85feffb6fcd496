# Preparing numeric features.

ArrayFeatureExtractor:
  doc: Picks columns from the last axis of a tensor.
  since: 1
  inputs:
    X: {type: T, doc: "Features, one row for each sample."}
    Y: {type: int64, doc: Numbers of the columns to pick.}
  outputs:
    Z: {type: T, doc: The picked columns.}
  types: {T: [ml_numbers, string]}
  shape: array_feature_extractor
  kernel: array_feature_extractor

FeatureVectorizer:
  doc: Joins several blocks of features side by side into one float matrix.
  since: 1
  inputs:
    X: {type: T1, variadic: true, doc: "The blocks, each [N, width] or a single row."}
  outputs:
    Y: {type: float, doc: "All the features, [N, total width]."}
  types: {T1: ml_numbers}
  attributes:
    inputdimensions: {type: ints, doc: Width of each block.}
  shape: feature_vectorizer
  kernel: feature_vectorizer

Binarizer:
  doc: Gives 1 for each value above a threshold and 0 for the others.
  since: 1
  inputs:
    X: {type: T, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: T, shape: same_as(X), doc: Zeros and ones.}
  types: {T: ml_numbers}
  attributes:
    threshold: {type: float, default: 0.0, doc: Largest value that gives 0.}
  expression: X > threshold

Imputer:
  doc: Fills in the features that hold a marker for "missing".
  since: 1
  inputs:
    X: {type: T, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: T, shape: same_as(X), doc: The features with the gaps filled.}
  types: {T: ml_numbers}
  attributes:
    imputed_value_floats: {type: floats, doc: "Filling for floats, one for all or one for each column."}
    imputed_value_int64s: {type: ints, doc: "Filling for integers, one for all or one for each column."}
    replaced_value_float: {type: float, default: 0.0, doc: The marker among floats.}
    replaced_value_int64: {type: int, default: 0, doc: The marker among integers.}
  kernel: imputer

Normalizer:
  doc: Divides each row by its norm. A row whose norm is zero stays as it is.
  since: 1
  inputs:
    X: {type: T, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: float, shape: same_as(X), doc: The scaled rows.}
  types: {T: ml_numbers}
  attributes:
    norm: {type: string, default: MAX, choices: [MAX, L1, L2], doc: Which norm to divide by.}
  kernel: normalizer

Scaler:
  doc: Computes (x - offset) * scale for each feature.
  since: 1
  inputs:
    X: {type: T, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: float, doc: The rescaled features.}
  types: {T: ml_numbers}
  attributes:
    offset: {type: floats, doc: "Subtracted first, one for all or one for each column."}
    scale: {type: floats, doc: "Multiplied next, one for all or one for each column."}
  shape: scaler(offset, scale)
  kernel: scaler
