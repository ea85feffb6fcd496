# The opset that new models get by default: the newest that the current onnxruntime loads.
default_opset: 28

# Domains that the checker and inference know, but that `defs` lists only on request.
unlisted_domains: [com.microsoft]

# Domains that releases do not list, each with the domain whose opsets it shares.
previews: {ai.onnx.preview: ai.onnx, ai.onnx.preview.training: ai.onnx.training}

# Experimental operators of the default domain that old models may hold. They have no schema.
withdrawn:
  before: 10
  operators:
    [ATen, Affine, ConstantFill, Crop, DynamicSlice, GRUUnit, GivenTensorFill, ImageScaler, ParametricSoftplus, Scale,
     ScaledTanh]

# The IR version that each feature of the file format came with. Those of element types are in dtypes.yaml.
ir_features:
  attribute_types: 2
  opset_imports: 3
  initializers_without_inputs: 4
  quantization_annotations: 5
  sparse_initializers: 6
  training_info: 7
  local_functions: 8
  optional_and_sparse_types: 8
  attribute_defaults: 9
  overloads: 10
  device_configurations: 11

# ONNX releases, oldest first: the IR version, and the newest opset of each domain.
releases:
  "1.0": {ir: 3, opsets: {ai.onnx: 1, ai.onnx.ml: 1}}
  "1.1": {ir: 3, opsets: {ai.onnx: 5, ai.onnx.ml: 1}}
  "1.1.2": {ir: 3, opsets: {ai.onnx: 6, ai.onnx.ml: 1}}
  "1.2": {ir: 3, opsets: {ai.onnx: 7, ai.onnx.ml: 1}}
  "1.3": {ir: 3, opsets: {ai.onnx: 8, ai.onnx.ml: 1}}
  "1.4.1": {ir: 4, opsets: {ai.onnx: 9, ai.onnx.ml: 1}}
  "1.5.0": {ir: 5, opsets: {ai.onnx: 10, ai.onnx.ml: 1}}
  "1.6.0": {ir: 6, opsets: {ai.onnx: 11, ai.onnx.ml: 2}}
  "1.7.0": {ir: 7, opsets: {ai.onnx: 12, ai.onnx.ml: 2, ai.onnx.training: 1}}
  "1.8.0": {ir: 7, opsets: {ai.onnx: 13, ai.onnx.ml: 2, ai.onnx.training: 1}}
  "1.8.1": {ir: 7, opsets: {ai.onnx: 13, ai.onnx.ml: 2, ai.onnx.training: 1}}
  "1.9.0": {ir: 7, opsets: {ai.onnx: 14, ai.onnx.ml: 2, ai.onnx.training: 1}}
  "1.10.0": {ir: 8, opsets: {ai.onnx: 15, ai.onnx.ml: 2, ai.onnx.training: 1}}
  "1.10.1": {ir: 8, opsets: {ai.onnx: 15, ai.onnx.ml: 2, ai.onnx.training: 1}}
  "1.10.2": {ir: 8, opsets: {ai.onnx: 15, ai.onnx.ml: 2, ai.onnx.training: 1}}
  "1.11.0": {ir: 8, opsets: {ai.onnx: 16, ai.onnx.ml: 3, ai.onnx.training: 1}}
  "1.12.0": {ir: 8, opsets: {ai.onnx: 17, ai.onnx.ml: 3, ai.onnx.training: 1}}
  "1.13.0": {ir: 8, opsets: {ai.onnx: 18, ai.onnx.ml: 3, ai.onnx.training: 1}}
  "1.13.1": {ir: 8, opsets: {ai.onnx: 18, ai.onnx.ml: 3, ai.onnx.training: 1}}
  "1.14.0": {ir: 9, opsets: {ai.onnx: 19, ai.onnx.ml: 3, ai.onnx.training: 1}}
  "1.14.1": {ir: 9, opsets: {ai.onnx: 19, ai.onnx.ml: 3, ai.onnx.training: 1}}
  "1.15.0": {ir: 9, opsets: {ai.onnx: 20, ai.onnx.ml: 4, ai.onnx.training: 1}}
  "1.16.0": {ir: 10, opsets: {ai.onnx: 21, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.16.1": {ir: 10, opsets: {ai.onnx: 21, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.16.2": {ir: 10, opsets: {ai.onnx: 21, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.17.0": {ir: 10, opsets: {ai.onnx: 22, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.18.0": {ir: 11, opsets: {ai.onnx: 23, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.19.0": {ir: 12, opsets: {ai.onnx: 24, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.19.1": {ir: 12, opsets: {ai.onnx: 24, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.20.0": {ir: 13, opsets: {ai.onnx: 25, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.20.1": {ir: 13, opsets: {ai.onnx: 25, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.21.0": {ir: 13, opsets: {ai.onnx: 26, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.22.0": {ir: 13, opsets: {ai.onnx: 27, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.23.0": {ir: 14, opsets: {ai.onnx: 28, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.23.1": {ir: 14, opsets: {ai.onnx: 28, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.23.2": {ir: 14, opsets: {ai.onnx: 28, ai.onnx.ml: 5, ai.onnx.training: 1}}
  "1.24.0": {ir: 14, opsets: {ai.onnx: 29, ai.onnx.ml: 5, ai.onnx.training: 1}}
