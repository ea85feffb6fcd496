# Ensembles of decision trees.

TreeEnsemble:
  doc: >-
    Walks each sample down a set of decision trees, and combines the leaves that it reaches. Branches and leaves are
    numbered apart.
  since: 5
  convert: {down: trees.as_regressor}
  inputs:
    X: {type: T, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: T, doc: "Predictions, [N, targets]."}
  types: {T: floats_ir3}
  attributes:
    aggregate_function: {type: int, default: 1, doc: "How leaves combine, 0 average, 1 sum, 2 minimum, 3 maximum."}
    leaf_targetids: {type: ints, required: true, doc: Target that each leaf counts toward.}
    leaf_weights: {type: tensor, required: true, doc: Value of each leaf.}
    membership_values: {type: tensor, doc: "The sets of the membership tests, in order, each ended by NaN."}
    n_targets: {type: int, doc: Number of values to predict.}
    nodes_falseleafs: {type: ints, required: true, doc: 1 where a failed test leads to a leaf.}
    nodes_falsenodeids: {type: ints, required: true, doc: Branch or leaf that a failed test leads to.}
    nodes_featureids: {type: ints, required: true, doc: Feature that each node tests.}
    nodes_hitrates: {type: tensor, doc: How often each node is reached; only a hint for speed.}
    nodes_missing_value_tracks_true: {type: ints, doc: 1 where NaN passes the node's test.}
    nodes_modes:
      type: tensor
      required: true
      doc: Test of each branch, 0 to 6 for <=, <, >=, >, ==, != and membership.
    nodes_splits: {type: tensor, required: true, doc: Value that each branch compares with.}
    nodes_trueleafs: {type: ints, required: true, doc: 1 where a passed test leads to a leaf.}
    nodes_truenodeids: {type: ints, required: true, doc: Branch or leaf that a passed test leads to.}
    post_transform:
      type: int
      default: 0
      doc: Applied last, 0 nothing, 1 softmax, 2 logistic, 3 softmax that keeps zeros, 4 probit.
    tree_roots: {type: ints, required: true, doc: First branch of each tree.}
  shape: tree_ensemble
  kernel: tree_ensemble

TreeEnsembleClassifier:
  doc: >-
    Walks each sample down a set of decision trees, sums the votes of the leaves that it reaches, and picks the best
    class.
  since: 1
  inputs:
    X: {type: T1, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: T2, doc: Label of the best class for each sample.}
    Z: {type: float, doc: "Scores, [N, classes]."}
  types: {T1: ml_numbers, T2: [int64, string]}
  attributes:
    base_values: {type: floats, doc: Added to the score of each class.}
    class_ids: {type: ints, doc: Class that each vote is for.}
    class_nodeids: {type: ints, doc: Leaf that casts each vote.}
    class_treeids: {type: ints, doc: Tree of that leaf.}
    class_weights: {type: floats, doc: Size of each vote.}
    classlabels_int64s: {type: ints, doc: "Label of each class, if integers."}
    classlabels_strings: {type: strings, choices: any, doc: "Label of each class, if strings."}
    nodes_falsenodeids: {type: ints, doc: Node that a failed test leads to.}
    nodes_featureids: {type: ints, doc: Feature that each node tests.}
    nodes_hitrates: {type: floats, doc: How often each node is reached; only a hint for speed.}
    nodes_missing_value_tracks_true: {type: ints, doc: 1 where NaN passes the node's test.}
    nodes_modes:
      type: strings
      choices: [BRANCH_LEQ, BRANCH_LT, BRANCH_GTE, BRANCH_GT, BRANCH_EQ, BRANCH_NEQ, LEAF]
      doc: Test of each node.
    nodes_nodeids: {type: ints, doc: Number of each node within its tree.}
    nodes_treeids: {type: ints, doc: Tree of each node.}
    nodes_truenodeids: {type: ints, doc: Node that a passed test leads to.}
    nodes_values: {type: floats, doc: Value that each node compares with.}
    post_transform:
      type: string
      default: NONE
      choices: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
      doc: Function that the raw scores go through.
  shape: classifier
  kernel: tree_ensemble_classifier
  changes:
    3:
      note: Adds attributes that hold the numbers as tensors, so that they can be doubles.
      convert: {down: trees.lists_from_tensors}
      attributes:
        base_values_as_tensor: {type: tensor, doc: "Stands in for base_values, to hold doubles."}
        class_weights_as_tensor: {type: tensor, doc: "Stands in for class_weights, to hold doubles."}
        nodes_hitrates_as_tensor: {type: tensor, doc: "Stands in for nodes_hitrates, to hold doubles."}
        nodes_values_as_tensor: {type: tensor, doc: "Stands in for nodes_values, to hold doubles."}
    5:
      note: Deprecated in favour of TreeEnsemble followed by ArgMax.
      convert: {up: trees.from_classifier}
      deprecated: true

TreeEnsembleRegressor:
  doc: Walks each sample down a set of decision trees, and combines the values of the leaves that it reaches.
  since: 1
  inputs:
    X: {type: T, doc: "Features, one row for each sample."}
  outputs:
    Y: {type: float, doc: "Predictions, [N, targets]."}
  types: {T: ml_numbers}
  attributes:
    aggregate_function:
      type: string
      default: SUM
      choices: [SUM, AVERAGE, MIN, MAX]
      doc: How the leaves' values combine.
    base_values: {type: floats, doc: Added to the prediction of each target.}
    n_targets: {type: int, doc: Number of values to predict.}
    nodes_falsenodeids: {type: ints, doc: Node that a failed test leads to.}
    nodes_featureids: {type: ints, doc: Feature that each node tests.}
    nodes_hitrates: {type: floats, doc: How often each node is reached; only a hint for speed.}
    nodes_missing_value_tracks_true: {type: ints, doc: 1 where NaN passes the node's test.}
    nodes_modes:
      type: strings
      choices: [BRANCH_LEQ, BRANCH_LT, BRANCH_GTE, BRANCH_GT, BRANCH_EQ, BRANCH_NEQ, LEAF]
      doc: Test of each node.
    nodes_nodeids: {type: ints, doc: Number of each node within its tree.}
    nodes_treeids: {type: ints, doc: Tree of each node.}
    nodes_truenodeids: {type: ints, doc: Node that a passed test leads to.}
    nodes_values: {type: floats, doc: Value that each node compares with.}
    post_transform:
      type: string
      default: NONE
      choices: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
      doc: Function that the raw scores go through.
    target_ids: {type: ints, doc: Target that each leaf value counts toward.}
    target_nodeids: {type: ints, doc: Leaf that holds each value.}
    target_treeids: {type: ints, doc: Tree of that leaf.}
    target_weights: {type: floats, doc: The leaf values.}
  shape: regressor(n_targets)
  kernel: tree_ensemble_regressor
  changes:
    3:
      note: Adds attributes that hold the numbers as tensors, so that they can be doubles.
      convert: {down: trees.lists_from_tensors}
      attributes:
        base_values_as_tensor: {type: tensor, doc: "Stands in for base_values, to hold doubles."}
        nodes_hitrates_as_tensor: {type: tensor, doc: "Stands in for nodes_hitrates, to hold doubles."}
        nodes_values_as_tensor: {type: tensor, doc: "Stands in for nodes_values, to hold doubles."}
        target_weights_as_tensor: {type: tensor, doc: "Stands in for target_weights, to hold doubles."}
    5: {note: Deprecated in favour of TreeEnsemble., deprecated: true, convert: {up: trees.from_regressor}}
