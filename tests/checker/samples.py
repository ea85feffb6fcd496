"""Small valid models for the tests to change."""

import numpy as np

from onnxsmith import helper, numpy_helper, parser


def parse(text, opsets='"": 21', ir_version=10):
    return parser.parse_model(f"<ir_version: {ir_version}, opset_import: [{opsets}]> {text}")


def plain():
    return parse(
        """main (float[2] x) => (float[2] y) <float[2] w = {1, 2}> {
            [add] sum = Add(x, w)
            [act] y = Elu <alpha = 1.0> (sum)
        }"""
    )


def branching():
    return parse(
        """main (bool c, float[2] x) => (float[2] y) {
            outer = Relu(x)
            [choose] y = If(c) <
                then_branch = yes () => (float[2] p) { [inner] p = Abs(outer) },
                else_branch = no () => (float[2] q) { q = Neg(x) }
            >
        }"""
    )


def calling():
    return parse(
        """main (float[2] x) => (float[2] y) { [call] y = local.Act <k = 1.0> (x) }
        <domain: "local", opset_import: ["": 21]>
        Act <k> (a) => (b) { [inner] b = Elu <alpha: float = @k> (a) }""",
        '"": 21, "local": 1',
    )


def sparse(values, indices, dims, name="s", index_type=np.int64):
    parts = (
        numpy_helper.from_array(np.array(values, np.float32), name),
        numpy_helper.from_array(np.array(indices, index_type)),
    )
    return helper.make_sparse_tensor(*parts, dims)


def weight(name):
    return numpy_helper.from_array(np.ones(2, np.float32), name)


def then_branch(model):
    return model.graph.node[-1].attribute[0].g
