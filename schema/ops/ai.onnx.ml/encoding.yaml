# Converting between labels, maps and tensors.

CategoryMapper:
  doc: Translates strings to integers, or integers to strings, by a table.
  since: 1
  inputs:
    X: {type: T1, doc: Keys to look up.}
  outputs:
    Y: {type: T2, doc: "Their translations, in the same shape."}
  types: {T1: [int64, string], T2: [int64, string]}
  attributes:
    cats_int64s: {type: ints, doc: The integer side of the table.}
    cats_strings: {type: strings, choices: any, doc: "The string side of the table, in the same order."}
    default_int64: {type: int, default: -1, doc: Integer given for an unknown key.}
    default_string: {type: string, default: _Unused, choices: any, doc: String given for an unknown key.}
  shape: category_mapper
  kernel: category_mapper

LabelEncoder:
  doc: Translates each element by a table of keys and values.
  since: 1
  inputs:
    X: {type: T1, doc: Keys to look up.}
  outputs:
    Y: {type: T2, doc: "Their translations, in the same shape."}
  types: {T1: [int64, string], T2: [int64, string]}
  attributes:
    classes_strings: {type: strings, choices: any, doc: The labels; each translates to and from its place in this list.}
    default_int64: {type: int, default: -1, doc: Integer given for an unknown key.}
    default_string: {type: string, default: _Unused, choices: any, doc: String given for an unknown key.}
  shape: category_mapper
  kernel: label_encoder_1
  changes:
    2:
      note: Lists of keys and values replace `classes_strings`, and either may be floats.
      convert: {up: labels.keys_from_classes, down: labels.classes_from_keys}
      types: {T1: [float, int64, string], T2: [float, int64, string]}
      attributes:
        default_float: {type: float, default: -0.0, doc: Float given for an unknown key.}
        keys_floats: {type: floats, doc: "The keys, if floats."}
        keys_int64s: {type: ints, doc: "The keys, if integers."}
        keys_strings: {type: strings, choices: any, doc: "The keys, if strings."}
        values_floats: {type: floats, doc: "The value of each key, if floats."}
        values_int64s: {type: ints, doc: "The value of each key, if integers."}
        values_strings: {type: strings, choices: any, doc: "The value of each key, if strings."}
        classes_strings: null
      shape: label_encoder
      kernel: label_encoder
    4:
      note: Keys, values and default may be tensors. A NaN key matches every NaN, and of equal keys the last counts.
      convert: {up: labels.without_repeats, down: labels.lists_from_tensors}
      types: {T1: [ml_numbers, int16, string], T2: [ml_numbers, int16, string]}
      attributes:
        default_tensor: {type: tensor, doc: "One element, given for an unknown key."}
        keys_tensor: {type: tensor, doc: "The keys, as a vector of any allowed type."}
        values_tensor: {type: tensor, doc: "The value of each key, as a vector of any allowed type."}

OneHotEncoder:
  doc: Expands each category into a vector with a single 1, at that category's place in a list.
  since: 1
  inputs:
    X: {type: T, doc: Categories.}
  outputs:
    Y: {type: float, doc: "The vectors, along a new last axis."}
  types: {T: [ml_numbers, string]}
  attributes:
    cats_int64s: {type: ints, doc: "The list, if of integers."}
    cats_strings: {type: strings, choices: any, doc: "The list, if of strings."}
    zeros: {type: int, default: 1, doc: "For an unlisted category, 1 gives all zeros and 0 is an error."}
  shape: one_hot_encoder
  kernel: one_hot_encoder

CastMap:
  doc: Lays the values of a map with integer keys out as a tensor, by rising key.
  since: 1
  inputs:
    X: {type: T1, doc: The map.}
  outputs:
    Y: {type: T2, doc: Its values.}
  types: {T1: ["map(int64, float)", "map(int64, string)"], T2: [float, int64, string]}
  attributes:
    cast_to:
      type: string
      default: TO_FLOAT
      choices: [TO_FLOAT, TO_STRING, TO_INT64]
      doc: Element type of the result.
    map_form:
      type: string
      default: DENSE
      choices: [DENSE, SPARSE]
      doc: DENSE packs the values together; SPARSE puts each at its key.
    max_map: {type: int, default: 1, doc: Length of the result in SPARSE form.}
  shape: cast_map
  kernel: cast_map

DictVectorizer:
  doc: Lays a map out as a row with one column for each known key, zero where the key is missing.
  since: 1
  inputs:
    X: {type: T1, doc: The map.}
  outputs:
    Y: {type: T2, doc: "The row, [1, known keys]."}
  types:
    T1:
      ["map(int64, double)", "map(int64, float)", "map(int64, string)", "map(string, double)", "map(string, float)",
       "map(string, int64)"]
    T2: [float, double, int64, string]
  attributes:
    int64_vocabulary: {type: ints, doc: "Key of each column, if integers."}
    string_vocabulary: {type: strings, choices: any, doc: "Key of each column, if strings."}
  shape: dict_vectorizer
  kernel: dict_vectorizer

ZipMap:
  doc: Turns each row of scores into a map from class label to score.
  since: 1
  inputs:
    X: {type: float, doc: "Scores, [N, classes]."}
  outputs:
    Z: {type: T, doc: One map for each row.}
  types: {T: ["seq(map(int64, float))", "seq(map(string, float))"]}
  attributes:
    classlabels_int64s: {type: ints, doc: "Label of each class, if integers."}
    classlabels_strings: {type: strings, choices: any, doc: "Label of each class, if strings."}
  shape: zip_map
  kernel: zip_map
