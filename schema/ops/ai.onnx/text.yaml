# Strings and tokens.

StringConcat:
  doc: Appends each string of Y to the matching one of X, broadcasting both.
  since: 20
  inputs:
    X: {type: T, differentiable: false, doc: Front parts.}
    Y: {type: T, differentiable: false, doc: Back parts.}
  outputs:
    Z: {type: T, differentiable: false, shape: "broadcast(X, Y)", doc: The joined strings.}
  types: {T: string}
  kernel: string_concat

StringSplit:
  doc: Breaks each string into pieces at a separator.
  since: 20
  inputs:
    X: {type: T1, differentiable: false, shape: "[*S]", doc: Strings to break.}
  outputs:
    Y:
      type: T2
      differentiable: false
      shape: "[*S, ?]"
      doc: "Pieces along a new last axis, filled up with empty strings."
    Z: {type: T3, differentiable: false, shape: "[*S]", doc: Number of pieces of each string.}
  types: {T1: string, T2: string, T3: int64}
  attributes:
    delimiter: {type: string, choices: any, doc: The separator; any run of white space if absent or empty.}
    maxsplit: {type: int, doc: "Most cuts to make in a string, from the left."}
  kernel: string_split

StringNormalizer:
  doc: Removes stop words from a list of words, and can change the case of the rest.
  since: 10
  inputs:
    X: {type: string, doc: "Words, [C] or [1, C]."}
  outputs:
    Y: {type: string, doc: "The remaining words, or one empty string if none remain."}
  attributes:
    case_change_action: {type: string, default: NONE, choices: [NONE, LOWER, UPPER], doc: Case to convert to.}
    is_case_sensitive: {type: int, default: 0, doc: 1 matches stop words in their exact case only.}
    locale: {type: string, choices: any, doc: Locale whose case rules apply.}
    stopwords: {type: strings, choices: any, doc: Words to remove.}
  shape: string_normalizer
  kernel: string_normalizer

RegexFullMatch:
  doc: Tests whether each string matches a regular expression from start to end.
  since: 20
  inputs:
    X: {type: T1, differentiable: false, doc: Strings to test.}
  outputs:
    Y: {type: T2, differentiable: false, shape: same_as(X), doc: True where the whole string matches.}
  types: {T1: string, T2: bool}
  attributes:
    pattern: {type: string, choices: any, doc: "The expression, in RE2 syntax."}
  kernel: regex_full_match

TfIdfVectorizer:
  doc: Counts known n-grams in rows of tokens, and can weight the counts.
  since: 9
  inputs:
    X: {type: T, differentiable: false, doc: "Tokens, [C] or [N, C]."}
  outputs:
    Y: {type: T1, differentiable: false, doc: One feature vector for each row.}
  types: {T: [indices, string], T1: float}
  attributes:
    max_gram_length: {type: int, required: true, doc: Longest n-grams to count.}
    max_skip_count: {type: int, required: true, doc: Most tokens that may lie between the members of an n-gram.}
    min_gram_length: {type: int, required: true, doc: Shortest n-grams to count.}
    mode:
      type: string
      required: true
      choices: [TF, IDF, TFIDF]
      doc: TF gives counts, IDF the weight of each n-gram that occurs, TFIDF count times weight.
    ngram_counts:
      type: ints
      required: true
      doc: Offsets in the pool at which the 1-grams, the 2-grams and so on begin.
    ngram_indexes: {type: ints, required: true, doc: Output column of each known n-gram.}
    pool_int64s: {type: ints, doc: "Tokens of the known n-grams, shortest n-grams first, if integers."}
    pool_strings: {type: strings, choices: any, doc: "Tokens of the known n-grams, shortest n-grams first, if strings."}
    weights: {type: floats, doc: Weight of each known n-gram.}
  shape: tf_idf_vectorizer
  kernel: tf_idf_vectorizer
