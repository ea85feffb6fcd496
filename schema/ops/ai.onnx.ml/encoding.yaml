# Converting between labels, maps and tensors.

CategoryMapper:
  doc: TODO
  since: 1
  inputs:
    X: {type: T1, doc: TODO}
  outputs:
    Y: {type: T2, doc: TODO}
  types: {T1: [int64, string], T2: [int64, string]}
  attributes:
    cats_int64s: {type: ints, doc: TODO}
    cats_strings: {type: strings, choices: any, doc: TODO}
    default_int64: {type: int, default: -1, doc: TODO}
    default_string: {type: string, default: _Unused, choices: any, doc: TODO}

LabelEncoder:
  doc: TODO
  since: 1
  inputs:
    X: {type: T1, doc: TODO}
  outputs:
    Y: {type: T2, doc: TODO}
  types: {T1: [int64, string], T2: [int64, string]}
  attributes:
    classes_strings: {type: strings, choices: any, doc: TODO}
    default_int64: {type: int, default: -1, doc: TODO}
    default_string: {type: string, default: _Unused, choices: any, doc: TODO}
  changes:
    2:
      note: TODO
      types: {T1: [float, int64, string], T2: [float, int64, string]}
      attributes:
        default_float: {type: float, default: -0.0, doc: TODO}
        keys_floats: {type: floats, doc: TODO}
        keys_int64s: {type: ints, doc: TODO}
        keys_strings: {type: strings, choices: any, doc: TODO}
        values_floats: {type: floats, doc: TODO}
        values_int64s: {type: ints, doc: TODO}
        values_strings: {type: strings, choices: any, doc: TODO}
        classes_strings: null
    4:
      note: TODO
      types: {T1: [ml_numbers, int16, string], T2: [ml_numbers, int16, string]}
      attributes:
        default_tensor: {type: tensor, doc: TODO}
        keys_tensor: {type: tensor, doc: TODO}
        values_tensor: {type: tensor, doc: TODO}

OneHotEncoder:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: float, doc: TODO}
  types: {T: [ml_numbers, string]}
  attributes:
    cats_int64s: {type: ints, doc: TODO}
    cats_strings: {type: strings, choices: any, doc: TODO}
    zeros: {type: int, default: 1, doc: TODO}

CastMap:
  doc: TODO
  since: 1
  inputs:
    X: {type: T1, doc: TODO}
  outputs:
    Y: {type: T2, doc: TODO}
  types: {T1: ["map(int64, float)", "map(int64, string)"], T2: [float, int64, string]}
  attributes:
    cast_to: {type: string, default: TO_FLOAT, choices: any, doc: TODO}
    map_form: {type: string, default: DENSE, choices: any, doc: TODO}
    max_map: {type: int, default: 1, doc: TODO}

DictVectorizer:
  doc: TODO
  since: 1
  inputs:
    X: {type: T1, doc: TODO}
  outputs:
    Y: {type: T2, doc: TODO}
  types:
    T1:
      ["map(int64, double)", "map(int64, float)", "map(int64, string)", "map(string, double)", "map(string, float)",
       "map(string, int64)"]
    T2: [float, double, int64, string]
  attributes:
    int64_vocabulary: {type: ints, doc: TODO}
    string_vocabulary: {type: strings, choices: any, doc: TODO}

ZipMap:
  doc: TODO
  since: 1
  inputs:
    X: {type: float, doc: TODO}
  outputs:
    Z: {type: T, doc: TODO}
  types: {T: ["seq(map(int64, float))", "seq(map(string, float))"]}
  attributes:
    classlabels_int64s: {type: ints, doc: TODO}
    classlabels_strings: {type: strings, choices: any, doc: TODO}
