# Strings and tokens.

StringConcat:
  doc: TODO
  since: 20
  inputs:
    X: {type: T, differentiable: false, doc: TODO}
    Y: {type: T, differentiable: false, doc: TODO}
  outputs:
    Z: {type: T, differentiable: false, doc: TODO}
  types: {T: string}

StringSplit:
  doc: TODO
  since: 20
  inputs:
    X: {type: T1, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T2, differentiable: false, doc: TODO}
    Z: {type: T3, differentiable: false, doc: TODO}
  types: {T1: string, T2: string, T3: int64}
  attributes:
    delimiter: {type: string, choices: any, doc: TODO}
    maxsplit: {type: int, doc: TODO}

StringNormalizer:
  doc: TODO
  since: 10
  inputs:
    X: {type: string, doc: TODO}
  outputs:
    Y: {type: string, doc: TODO}
  attributes:
    case_change_action: {type: string, default: NONE, choices: any, doc: TODO}
    is_case_sensitive: {type: int, default: 0, doc: TODO}
    locale: {type: string, choices: any, doc: TODO}
    stopwords: {type: strings, choices: any, doc: TODO}

RegexFullMatch:
  doc: TODO
  since: 20
  inputs:
    X: {type: T1, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T2, differentiable: false, doc: TODO}
  types: {T1: string, T2: bool}
  attributes:
    pattern: {type: string, choices: any, doc: TODO}

TfIdfVectorizer:
  doc: TODO
  since: 9
  inputs:
    X: {type: T, differentiable: false, doc: TODO}
  outputs:
    Y: {type: T1, differentiable: false, doc: TODO}
  types: {T: [indices, string], T1: float}
  attributes:
    max_gram_length: {type: int, required: true, doc: TODO}
    max_skip_count: {type: int, required: true, doc: TODO}
    min_gram_length: {type: int, required: true, doc: TODO}
    mode: {type: string, required: true, choices: any, doc: TODO}
    ngram_counts: {type: ints, required: true, doc: TODO}
    ngram_indexes: {type: ints, required: true, doc: TODO}
    pool_int64s: {type: ints, doc: TODO}
    pool_strings: {type: strings, choices: any, doc: TODO}
    weights: {type: floats, doc: TODO}
