"""Getting the bodies of operators that are functions."""

import onnx

import onnxsmith
from harness import Job, new_process


def jobs():
    script = "import {0}; {0}.defs.get_schema('Elu').function_body"
    ours, theirs = (new_process("-c", script.format(name)) for name in ("onnxsmith", "onnx"))
    yield Job("new process: import, `function_body`", "Elu", ours, theirs)
    yield Job("`defs.get_function_ops`", "", onnxsmith.defs.get_function_ops, onnx.defs.get_function_ops)

    for name in ("Relu", "AffineGrid"):
        ours, theirs = (library.defs.get_schema(name) for library in (onnxsmith, onnx))
        yield Job("`function_body`", name, lambda s=ours: s.function_body, lambda s=theirs: s.function_body)

    tensor = onnx.helper.make_tensor_type_proto(onnx.TensorProto.FLOAT, [1, 8, 128, 64]).SerializeToString()
    for name, inputs in (("Softmax", ["x"]), ("Attention", ["q", "k", "v", "mask"])):
        arguments = onnx.helper.make_node(name, inputs, ["y"]).SerializeToString(), [tensor] * len(inputs)
        ours, theirs = (library.defs.get_schema(name).get_context_dependent_function for library in (onnxsmith, onnx))
        yield Job(
            "`get_context_dependent_function`",
            name,
            lambda f=ours, a=arguments: f(*a),
            lambda f=theirs, a=arguments: f(*a),
        )
