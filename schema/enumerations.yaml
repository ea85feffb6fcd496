# What the numbers in TreeEnsemble's attributes mean, from 0 up, in the words of the older tree operators.

tree_aggregates: [AVERAGE, SUM, MIN, MAX]
tree_modes: [BRANCH_LEQ, BRANCH_LT, BRANCH_GTE, BRANCH_GT, BRANCH_EQ, BRANCH_NEQ, BRANCH_MEMBER]
tree_transforms: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
