# Ensembles of decision trees.

TreeEnsemble:
  doc: TODO
  since: 5
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: T, doc: TODO}
  types: {T: floats_ir3}
  attributes:
    aggregate_function: {type: int, default: 1, doc: TODO}
    leaf_targetids: {type: ints, required: true, doc: TODO}
    leaf_weights: {type: tensor, required: true, doc: TODO}
    membership_values: {type: tensor, doc: TODO}
    n_targets: {type: int, doc: TODO}
    nodes_falseleafs: {type: ints, required: true, doc: TODO}
    nodes_falsenodeids: {type: ints, required: true, doc: TODO}
    nodes_featureids: {type: ints, required: true, doc: TODO}
    nodes_hitrates: {type: tensor, doc: TODO}
    nodes_missing_value_tracks_true: {type: ints, doc: TODO}
    nodes_modes: {type: tensor, required: true, doc: TODO}
    nodes_splits: {type: tensor, required: true, doc: TODO}
    nodes_trueleafs: {type: ints, required: true, doc: TODO}
    nodes_truenodeids: {type: ints, required: true, doc: TODO}
    post_transform: {type: int, default: 0, doc: TODO}
    tree_roots: {type: ints, required: true, doc: TODO}

TreeEnsembleClassifier:
  doc: TODO
  since: 1
  inputs:
    X: {type: T1, doc: TODO}
  outputs:
    Y: {type: T2, doc: TODO}
    Z: {type: float, doc: TODO}
  types: {T1: ml_numbers, T2: [int64, string]}
  attributes:
    base_values: {type: floats, doc: TODO}
    class_ids: {type: ints, doc: TODO}
    class_nodeids: {type: ints, doc: TODO}
    class_treeids: {type: ints, doc: TODO}
    class_weights: {type: floats, doc: TODO}
    classlabels_int64s: {type: ints, doc: TODO}
    classlabels_strings: {type: strings, choices: any, doc: TODO}
    nodes_falsenodeids: {type: ints, doc: TODO}
    nodes_featureids: {type: ints, doc: TODO}
    nodes_hitrates: {type: floats, doc: TODO}
    nodes_missing_value_tracks_true: {type: ints, doc: TODO}
    nodes_modes: {type: strings, choices: any, doc: TODO}
    nodes_nodeids: {type: ints, doc: TODO}
    nodes_treeids: {type: ints, doc: TODO}
    nodes_truenodeids: {type: ints, doc: TODO}
    nodes_values: {type: floats, doc: TODO}
    post_transform: {type: string, default: NONE, choices: any, doc: TODO}
  changes:
    3:
      note: TODO
      attributes:
        base_values_as_tensor: {type: tensor, doc: TODO}
        class_weights_as_tensor: {type: tensor, doc: TODO}
        nodes_hitrates_as_tensor: {type: tensor, doc: TODO}
        nodes_values_as_tensor: {type: tensor, doc: TODO}
    5: {note: TODO, deprecated: true}

TreeEnsembleRegressor:
  doc: TODO
  since: 1
  inputs:
    X: {type: T, doc: TODO}
  outputs:
    Y: {type: float, doc: TODO}
  types: {T: ml_numbers}
  attributes:
    aggregate_function: {type: string, default: SUM, choices: any, doc: TODO}
    base_values: {type: floats, doc: TODO}
    n_targets: {type: int, doc: TODO}
    nodes_falsenodeids: {type: ints, doc: TODO}
    nodes_featureids: {type: ints, doc: TODO}
    nodes_hitrates: {type: floats, doc: TODO}
    nodes_missing_value_tracks_true: {type: ints, doc: TODO}
    nodes_modes: {type: strings, choices: any, doc: TODO}
    nodes_nodeids: {type: ints, doc: TODO}
    nodes_treeids: {type: ints, doc: TODO}
    nodes_truenodeids: {type: ints, doc: TODO}
    nodes_values: {type: floats, doc: TODO}
    post_transform: {type: string, default: NONE, choices: any, doc: TODO}
    target_ids: {type: ints, doc: TODO}
    target_nodeids: {type: ints, doc: TODO}
    target_treeids: {type: ints, doc: TODO}
    target_weights: {type: floats, doc: TODO}
  changes:
    3:
      note: TODO
      attributes:
        base_values_as_tensor: {type: tensor, doc: TODO}
        nodes_hitrates_as_tensor: {type: tensor, doc: TODO}
        nodes_values_as_tensor: {type: tensor, doc: TODO}
        target_weights_as_tensor: {type: tensor, doc: TODO}
    5: {note: TODO, deprecated: true}
