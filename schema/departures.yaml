# Departures from the letter of the specification that runtimes accept. The checker warns of them, and does not raise.
#
# A problem is a departure if it fits every key of an entry:
#   codes       its code is one of these; any but the `corrupt_data` ones, if this is absent
#   operators   it is at a node of one of these
#   attributes  it is about one of these
#   when        a test of this name in the checker's departures.py holds
# With `passes_full_check: false`, it is an error again under `full_check`.

corrupt_data: [external-data-checksum-mismatch, external-data-out-of-range, tensor-data-invalid]

departures:
  # Runtimes have one kernel for all versions: torch writes Pad's `wrap` at opset 18.
  - {codes: [attribute-value-not-allowed], when: another_version_allows_it}
  - {codes: [type-mismatch], operators: [Cast], when: another_version_gives_it}
  # These kernels take an unknown string for one that they know.
  - codes: [attribute-value-not-allowed]
    operators: [NegativeLogLikelihoodLoss, ScatterElements, ScatterND, SoftmaxCrossEntropyLoss]
    attributes: [reduction]
  - {codes: [attribute-value-not-allowed], operators: [Resize], attributes: [nearest_mode], when: string_is_empty}

  # Runtimes make the node an initializer before they look at its name and its type.
  - {codes: [node-name-duplicate, type-mismatch], operators: [Constant]}
  - {codes: [declaration-mismatch], operators: [Constant], passes_full_check: false}
  - {codes: [declaration-mismatch], when: declaration_is_overruled, passes_full_check: false}
  - {codes: [data-type-invalid], when: declaration_is_unused}

  # Outside functions, the attribute keeps its own value.
  - {codes: [attribute-reference-invalid], when: reference_is_ignored}
  # The input is one that the node does not feed.
  - {codes: [subgraph-input-has-initializer], when: input_is_not_fed, passes_full_check: false}

  # Runtimes never look at these parts.
  - {when: in_training_info}
  - {when: in_device_configuration}
  - codes: [attribute-value-not-allowed, declaration-mismatch, inference-failed, node-name-duplicate, type-mismatch]
    when: in_uncalled_function
