# Nodes that hold code compiled for some hardware.

EPContext:
  doc: Stands for a part of the graph that an execution provider has compiled ahead of time.
  since: 1
  inputs:
    inputs: {type: T, variadic: true, min: 0, mixed: true, doc: What the compiled part takes.}
  outputs:
    outputs: {type: T, variadic: true, mixed: true, doc: What it gives.}
  types: {T: reals_ir4}
  attributes:
    embed_mode: {type: int, default: 1, doc: "1 if ep_cache_context is the compiled code, 0 if it is a path to it."}
    ep_cache_context: {type: string, choices: any, doc: "The compiled code, or its path."}
    ep_sdk_version: {type: string, choices: any, doc: Version of the kit that compiled it.}
    hardware_architecture: {type: string, choices: any, doc: Hardware that it was compiled for.}
    main_context: {type: int, default: 1, doc: 1 if this node holds the code; 0 if it shares another's.}
    max_size: {type: int, default: 0, doc: A size limit whose meaning is up to the provider.}
    notes: {type: string, choices: any, doc: Free text for people.}
    onnx_model_filename: {type: string, choices: any, doc: File that the part came from.}
    partition_name: {type: string, choices: any, doc: Name of the part.}
    source: {type: string, choices: any, doc: Provider or tool that compiled it.}
  open_attributes: true
  determinism: unknown

Snpe:
  doc: Stands for a network that was compiled for Qualcomm's SNPE runtime.
  since: 1
  inputs:
    inputs: {type: T, variadic: true, doc: What the compiled part takes.}
  outputs:
    outputs: {type: T, variadic: true, doc: What it gives.}
  types: {T: [float, uint8, uint16]}
  attributes:
    DLC: {type: string, required: true, choices: any, doc: The compiled network's bytes.}
    notes: {type: string, choices: any, doc: Free text for people.}
    snpe_version: {type: string, choices: any, doc: Version of the kit that compiled it.}
    target_device: {type: string, choices: any, doc: Processor that it is meant for.}
  open_attributes: true
  determinism: unknown
