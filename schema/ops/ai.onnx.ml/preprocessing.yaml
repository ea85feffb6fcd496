# Preparing numeric features.

ArrayFeatureExtractor:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
    Y: {type: int64, doc: TODO}
  outputs:
    Z: {type: T, doc: TODO}
  types: {T: [ml_numbers, string]}

FeatureVectorizer:
  doc: TODO
  since: 1
  inputs:
    X: {type: T1, variadic: true, doc: TODO}
  outputs:
    Y: {type: float, doc: TODO}
  types: {T1: ml_numbers}
  attributes:
    inputdimensions: {type: ints, doc: TODO}

Binarizer:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: ml_numbers}
  attributes:
    threshold: {type: float, default: 0.0, doc: TODO}

Imputer:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: ml_numbers}
  attributes:
    imputed_value_floats: {type: floats, doc: TODO}
    imputed_value_int64s: {type: ints, doc: TODO}
    replaced_value_float: {type: float, default: 0.0, doc: TODO}
    replaced_value_int64: {type: int, default: 0, doc: TODO}

Normalizer:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: float, doc: TODO}
  types: {T: ml_numbers}
  attributes:
    norm: {type: string, default: MAX, choices: any, doc: TODO}

Scaler:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: float, doc: TODO}
  types: {T: ml_numbers}
  attributes:
    offset: {type: floats, doc: TODO}
    scale: {type: floats, doc: TODO}
