"""Small models, and ways to look at what was saved."""

import os
import pickle

import numpy as np
import pytest

import onnxsmith
from onnxsmith import AttributeProto, ModelProto, TensorProto

SIZE = 8192


def values(seed, count=SIZE):
    return np.random.default_rng(seed).random(count, np.float32)


def tensor(name, seed=0, count=SIZE):
    return TensorProto(name=name, data_type=TensorProto.FLOAT, dims=[count], raw_data=values(seed, count).tobytes())


def model(seed=0, names=("a", "b"), count=SIZE):
    """y = the sum of the weights. Both the graph and the weights tell the seed, and the layout never does."""
    result = ModelProto(ir_version=10, doc_string=f"seed {seed}", opset_import=[{"version": 21}])
    result.graph.name = "sum"
    result.graph.initializer.extend(tensor(name, [seed, index], count) for index, name in enumerate(names))
    result.graph.node.add(op_type="Sum", input=names, output=["y"])
    result.graph.output.add(name="y").type.tensor_type.elem_type = TensorProto.FLOAT
    return result


def everywhere():
    """A model with a large tensor in each place where one can stand, and the number of them."""
    seeds = iter(range(100))

    def one():
        seed = next(seeds)
        return tensor(f"t{seed}", seed)

    def sparse():
        return {"values": one(), "indices": one()}

    def graph():
        constant = {"op_type": "Constant", "attribute": [{"name": "value", "type": "TENSOR", "t": one()}]}
        return {"name": "g", "initializer": [one()], "sparse_initializer": [sparse()], "node": [constant]}

    attributes = [
        AttributeProto(name="tensors", type="TENSORS", tensors=[one(), one()]),
        AttributeProto(name="g", type="GRAPH", g=graph()),
        AttributeProto(name="graphs", type="GRAPHS", graphs=[graph()]),
        AttributeProto(name="sparse", type="SPARSE_TENSOR", sparse_tensor=sparse()),
        AttributeProto(name="sparses", type="SPARSE_TENSORS", sparse_tensors=[sparse()]),
        AttributeProto(name="untyped", t=one()),
    ]
    result = ModelProto(ir_version=10, graph=graph())
    result.graph.node.add(op_type="Custom", attribute=attributes)
    result.functions.add(name="f", node=graph()["node"], attribute_proto=[{"name": "d", "type": "TENSOR", "t": one()}])
    result.training_info.add(initialization=graph(), algorithm=graph())
    return result


def referring(location, **entries):
    """A model whose weight "w" is said to be at `location`."""
    result = model(names=["w"])
    weight = result.graph.initializer[0]
    weight.ClearField("raw_data")
    weight.data_location = TensorProto.EXTERNAL
    for key, value in {"location": location, **entries}.items():
        weight.external_data.add(key=key, value=str(value))
    return result


def write(path, message):
    """Write a message without the code under test."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(message.SerializeToString())
    return path


def save_external(path, seed=0, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    onnxsmith.save(model(seed), path, save_as_external_data=True, **options)
    return path


def load_bare(path):
    return onnxsmith.load(path, load_external_data=False)


def export(path, seed):
    """What another program does: write a model and its data file, over any that are there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    weights = [weight.raw_data for weight in model(seed).graph.initializer]
    path.with_name("w.bin").write_bytes(b"".join(weights))
    return write(path, graph_for(seed))


def graph_for(seed):
    """`model(seed)` with references to "w.bin", which are the same for every seed."""
    result = model(seed)
    for index, weight in enumerate(result.graph.initializer):
        weight.ClearField("raw_data")
        weight.data_location = TensorProto.EXTERNAL
        for key, value in ("location", "w.bin"), ("offset", index * 4 * SIZE), ("length", 4 * SIZE):
            weight.external_data.add(key=key, value=str(value))
    return result


def in_another_process(function, *arguments):
    """The result of a call in a forked process, whose tables the caller never sees."""
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            try:
                outcome = function(*arguments), None
            except BaseException as error:
                outcome = None, error
            with open(writer, "wb") as pipe:
                pickle.dump(outcome, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        result, error = pickle.load(pipe)
    os.waitpid(child, 0)
    if error:
        raise error
    return result


def all_tensors(message):
    """Found by reflection, apart from the product's search."""
    if message.DESCRIPTOR.name == "TensorProto":
        yield message
    for field, value in message.ListFields():
        if field.message_type:
            for child in [value] if field.has_presence else value:
                yield from all_tensors(child)


def loaded(path):
    """The model at `path`, without the mark that loading external data leaves."""
    result = onnxsmith.load(path)
    for found in all_tensors(result):
        assert found.data_location == TensorProto.DEFAULT
        found.ClearField("data_location")
    return result


def references(path):
    """The entries of each external tensor in the file, by name."""
    found = all_tensors(ModelProto.FromString(path.read_bytes()))
    return {t.name: {entry.key: entry.value for entry in t.external_data} for t in found if t.data_location}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_dir() or path.read_bytes() for path in folder.rglob("*")}


def names(folder):
    return sorted(os.listdir(folder))


def nested_graphs(depth):
    result = ModelProto(ir_version=10)
    graph = result.graph
    for _ in range(depth):
        graph = graph.node.add(op_type="If").attribute.add(name="then_branch", type="GRAPH").g
    graph.name = "innermost"
    return result, graph


def run(path):
    from support.runtime import runtime_outputs

    return runtime_outputs(path, {})[0]
