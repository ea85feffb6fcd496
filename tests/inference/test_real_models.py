import logging

import numpy as np
import pytest

import onnxsmith
from inference.shapes import STRICT, assert_true_of, dims_of, is_named
from onnxsmith import shape_inference
from support import real_model
from support.runtime import value_session

pytestmark = pytest.mark.models


def minilm_feeds(batch, length):
    return dict.fromkeys(["input_ids", "attention_mask", "token_type_ids"], np.ones((batch, length), np.int64))


def piper_feeds(batch, length):
    scales = np.array([0.667, 1.0, 0.8], np.float32)
    return {"input": np.full((batch, length), 14), "input_lengths": np.full(batch, length), "scales": scales}


def kokoro_feeds(batch, length):
    style, speed = np.full((1, 256), 0.1, np.float32), np.array([3.0], np.float32)
    return {"input_ids": np.full((1, length), 50), "style": style, "speed": speed}


FEEDS = {"minilm": minilm_feeds, "piper": piper_feeds, "john": piper_feeds, "kokoro": kokoro_feeds}


def erased(name):
    model = onnxsmith.load(real_model(name))
    del model.graph.value_info[:]
    return model


def input_names(graph):
    return {dim for info in graph.input for dim in dims_of(info.type.tensor_type)}


def shapes_of_values(graph):
    shapes = {info.name: dims_of(info.type.tensor_type) for info in (*graph.value_info, *graph.output)}
    return [shapes.get(name) for node in graph.node for name in node.output if name]


@pytest.mark.parametrize(
    "name", ["minilm", "piper", *(pytest.param(name, marks=pytest.mark.heavy) for name in ("john", "kokoro"))]
)
def test_every_dimension_is_what_onnxruntime_computes(name):
    model = erased(name)
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    run = value_session(model)
    graphs = [shape_inference.infer_shapes(model, **STRICT).graph, shape_inference.infer_shapes(model).graph]
    for size in ((1, 4), (2, 7)):
        feeds = FEEDS[name](*size)
        arrays = run(feeds) | feeds
        for graph in graphs:
            assert_true_of(graph, arrays)


@pytest.mark.parametrize("name", ["minilm", "piper", "kokoro"])
def test_every_value_gets_a_shape_and_a_second_pass_changes_nothing(name):
    with onnxsmith.open_model(real_model(name)) as opened:
        graph = opened.proto.graph
        del graph.value_info[:]
        shape_inference.infer_shapes_in_place(opened.proto, **STRICT)
        shapes = shapes_of_values(graph)
        assert None not in shapes
        if name == "minilm":
            assert all(is_named(dims, input_names(graph)) for dims in shapes)
        assert shape_inference.infer_shapes(opened.proto, **STRICT) == opened.proto


@pytest.mark.heavy
@pytest.mark.parametrize("name", ["piper", "kokoro"])
def test_more_values_are_named_than_by_onnx_shape_inference(name, caplog):
    import onnx_ir
    import onnx_shape_inference

    caplog.set_level(logging.ERROR)
    model = erased(name)
    names = input_names(model.graph)
    ours = sum(is_named(dims, names) for dims in shapes_of_values(shape_inference.infer_shapes(model, **STRICT).graph))
    peer = onnx_ir.load(real_model(name))
    for node in peer.graph:
        for value in node.outputs:
            if not value.is_graph_output():
                value.shape = value.type = None
    onnx_shape_inference.infer_symbolic_shapes(peer)
    shapes = [value.shape for node in peer.graph for value in node.outputs if value.name]
    functions = {"Min", "Max", "Mod", "floor", "ceiling"}
    theirs = sum(shape is not None and is_named(list(shape), names | functions) for shape in shapes)
    assert ours > theirs > len(shapes) // 2
