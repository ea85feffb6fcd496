# Mixtures of experts.

MoE:
  doc: Sends each token through the k feed-forward experts that its router scores highest, and blends their results.
  since: 1
  inputs:
    input: {type: T, doc: "Tokens, [..., hidden]."}
    router_probs: {type: T, doc: "Score of each expert for each token, [tokens, experts]."}
    fc1_experts_weights: {type: T, doc: Each expert's first layer.}
    fc1_experts_bias: {type: T, optional: true, doc: Bias of that layer.}
    fc2_experts_weights: {type: T, doc: "Each expert's second layer, back to the hidden size."}
    fc2_experts_bias: {type: T, optional: true, doc: Bias of that layer.}
    fc3_experts_weights: {type: T, optional: true, doc: "Each expert's gated branch, beside the first layer."}
    fc3_experts_bias: {type: T, optional: true, doc: Bias of that layer.}
  outputs:
    output: {type: T, shape: same_as(input), doc: The blended results.}
  types: {T: floats_ir4_to_32bit}
  attributes:
    activation_alpha: {type: float, default: 1.0, doc: Steepness of the gate's sigmoid.}
    activation_beta: {type: float, default: 0.0, doc: Added to the values that are gated.}
    activation_type:
      type: string
      default: relu
      choices: any
      doc: Name of the experts' activation, such as swiglu.
    k: {type: int, default: 1, doc: Experts that each token goes through.}
    normalize_routing_weights: {type: int, default: 0, doc: 1 scales the chosen experts' weights to sum to one.}
    swiglu_fusion:
      type: int
      default: 0
      doc: Whether the first layer holds both halves, 0 no, 1 interleaved, 2 one after the other.
    swiglu_limit: {type: float, doc: Bound at which both halves are clamped.}
    swiglu_limit_after_activation: {type: int, default: 0, doc: 1 clamps the gate after its activation instead.}
    use_sparse_mixer: {type: int, default: 0, doc: 1 routes by the SparseMixer method.}

QMoE:
  doc: MoE with quantised expert weights.
  since: 1
  inputs:
    input: {type: T, doc: "Tokens, [..., hidden]."}
    router_probs: {type: T, doc: "Score of each expert for each token, [tokens, experts]."}
    fc1_experts_weights: {type: T1, doc: Each expert's first layer.}
    fc1_scales: {type: T2, optional: true, doc: "Steps of that layer's weights, by row or by block."}
    fc1_experts_bias: {type: T, optional: true, doc: Bias of that layer.}
    fc2_experts_weights: {type: T1, doc: "Each expert's second layer, back to the hidden size."}
    fc2_scales: {type: T2, optional: true, doc: "Steps of that layer's weights, by row or by block."}
    fc2_experts_bias: {type: T, optional: true, doc: Bias of that layer.}
    fc3_experts_weights: {type: T1, optional: true, doc: "Each expert's gated branch, beside the first layer."}
    fc3_scales: {type: T2, optional: true, doc: "Steps of that layer's weights, by row or by block."}
    fc3_experts_bias: {type: T, optional: true, doc: Bias of that layer.}
    fc1_zero_points: {type: T1, optional: true, doc: Codes for zero in the first layer.}
    fc2_zero_points: {type: T1, optional: true, doc: Codes for zero in the second layer.}
    fc3_zero_points: {type: T1, optional: true, doc: Codes for zero in the gated branch.}
    router_weights: {type: T, optional: true, doc: "Blending weights, if they differ from the scores."}
    fc1_global_scale: {type: T4, optional: true, doc: Overall weight scale of each expert's first layer.}
    fc2_global_scale: {type: T4, optional: true, doc: Overall weight scale of each expert's second layer.}
    fc1_act_scale: {type: T4, optional: true, doc: Scale of the 8-bit float input to the first layer.}
    fc2_act_scale: {type: T4, optional: true, doc: Scale of the 8-bit float input to the second layer.}
    fc1_act_block_scale: {type: T2, optional: true, doc: "The same by block, for the first layer."}
    fc2_act_block_scale: {type: T2, optional: true, doc: "The same by block, for the second layer."}
  outputs:
    output: {type: T, shape: same_as(input), doc: The blended results.}
  types:
    T: floats_ir4_to_32bit
    T1: [uint8, float8e4m3fn]
    T2: [floats_ir4_to_32bit, float8e4m3fn, float8e8m0]
    T4: float
  attributes:
    accuracy_level:
      type: int
      default: 0
      doc: Coarsest type allowed for the arithmetic, 1 float32, 2 float16, 3 bfloat16, 4 int8; 0 leaves it open.
    activation_alpha: {type: float, default: 1.0, doc: Steepness of the gate's sigmoid.}
    activation_beta: {type: float, default: 0.0, doc: Added to the values that are gated.}
    activation_type:
      type: string
      default: relu
      choices: any
      doc: Name of the experts' activation, such as swiglu.
    block_size: {type: int, doc: Weights that share a scale.}
    expert_weight_bits: {type: int, default: 4, doc: Bits in each weight.}
    fc1_expert_weight_bits: {type: int, doc: Replaces expert_weight_bits for that layer.}
    fc2_expert_weight_bits: {type: int, doc: Replaces expert_weight_bits for that layer.}
    fc3_expert_weight_bits: {type: int, doc: Replaces expert_weight_bits for that layer.}
    k: {type: int, default: 1, doc: Experts that each token goes through.}
    normalize_routing_weights: {type: int, default: 0, doc: 1 scales the chosen experts' weights to sum to one.}
    quant_type: {type: string, default: int, choices: any, doc: "Number format of the weights, such as int or fp8."}
    swiglu_fusion:
      type: int
      default: 0
      doc: Whether the first layer holds both halves, 0 no, 1 interleaved, 2 one after the other.
    swiglu_limit: {type: float, doc: Bound at which both halves are clamped.}
    swiglu_limit_after_activation: {type: int, default: 0, doc: 1 clamps the gate after its activation instead.}
    use_sparse_mixer: {type: int, default: 0, doc: 1 routes by the SparseMixer method.}
    weights_prepacked: {type: int, default: -1, doc: Code of the layout that the weights are stored in.}

MoEPacked:
  doc: MoE with expert weights in packed block formats.
  since: 1
  inputs:
    input: {type: T, doc: "Tokens, [..., hidden]."}
    router_probs: {type: TR, doc: "Score of each expert for each token, [tokens, experts]."}
    gate_experts_weights: {type: T2, doc: Bytes of each expert's gate projection.}
    up_experts_weights:
      type: T2
      optional: true
      doc: Bytes of each expert's projection to the gated values; for swiglu.
    down_experts_weights: {type: T2, doc: Bytes of each expert's projection back.}
    router_weights: {type: TR, optional: true, doc: "Blending weights, if they differ from the scores."}
  outputs:
    output: {type: T, shape: same_as(input), doc: The blended results.}
  types: {T: [float16, bfloat16], T2: uint8, TR: floats_ir4_to_32bit}
  attributes:
    activation_type:
      type: string
      default: swiglu
      choices: [swiglu, relu2, relu_squared]
      doc: Name of the experts' activation, such as swiglu.
    down_type: {type: int, required: true, doc: Number of the format of down_experts_weights.}
    gate_type: {type: int, required: true, doc: Number of the format of gate_experts_weights.}
    k: {type: int, default: 1, doc: Experts that each token goes through.}
    normalize_routing_weights: {type: int, default: 1, doc: 1 scales the chosen experts' weights to sum to one.}
    routed_scaling_factor: {type: float, default: 1.0, doc: Factor on the blending weights.}
    routing_epsilon: {type: float, default: 0.0, doc: Added to their sum before dividing by it.}
    up_type: {type: int, default: -1, doc: Number of the format of up_experts_weights.}

MoEGroupRouter:
  doc: Picks the best groups of experts for each token, then the best experts within them, by sigmoid scores.
  since: 1
  inputs:
    logits: {type: T, shape: "[*R, _]", doc: "The router's logits, or features to project to them."}
    expert_bias: {type: TF, shape: "[E]", doc: "Added to each expert's score for picking only."}
    projection_weight: {type: T, optional: true, shape: "[E, _]", doc: Projection to the logits.}
  outputs:
    router_probs: {type: T, optional: true, shape: "[prod(R), E]", doc: Log-score of each picked expert.}
    selection_scores: {type: TF, optional: true, shape: "[prod(R), E]", doc: All scores with the bias.}
    router_weights: {type: TF, optional: true, shape: "[prod(R), E]", doc: All scores without it.}
  types: {T: floats_ir4_to_32bit, TF: float}
  attributes:
    group_topk: {type: int, default: 2, doc: Best scores that are summed to rank a group.}
    n_group: {type: int, default: 1, doc: Number of groups.}
    router_sentinel: {type: float, default: -10000.0, doc: What router_probs holds for the other experts.}
    top_k: {type: int, required: true, doc: Experts to pick.}
    topk_group: {type: int, default: 1, doc: Groups to pick.}

RouterGateUpProj:
  doc: Computes a router's logits and a shared expert's gated activations with one matrix product.
  since: 1
  inputs:
    X: {type: T, shape: "[*R, K]", doc: Tokens.}
    W: {type: T, shape: "[K, M]", doc: "Columns for the router, then the gate, then the gated values."}
  outputs:
    router: {type: T, shape: "[*R, router_size]", doc: The logits.}
    activated: {type: T, shape: "[*R, (M - router_size) / 2]", doc: "The shared expert's activations."}
  types: {T: [float16, bfloat16]}
  attributes:
    activation: {type: string, default: swiglu, choices: [swiglu], doc: How the two halves combine.}
    activation_alpha: {type: float, default: 1.0, doc: Steepness of the gate's sigmoid.}
    activation_beta: {type: float, default: 0.0, doc: Added to the values that are gated.}
    limit: {type: float, default: 0.0, doc: Bound at which both halves are clamped; none unless positive.}
    router_size: {type: int, required: true, doc: Columns of W that belong to the router.}
