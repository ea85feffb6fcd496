"""Inference on exported architectures, against onnxruntime's runs."""

import re

import pytest

import onnxsmith
from inference.shapes import STRICT, dims_of, is_named
from onnxsmith import shape_inference
from support.architectures import EXPORTS, exported, feeds, sizes
from support.runtime import value_session

pytestmark = [pytest.mark.heavy, pytest.mark.parametrize(("name", "variant"), EXPORTS)]

# Values with an axis whose expression passes the limit on length: scores that are added to a slice of a table of
# relative positions, which starts from the table's other end once the input is long.
TOO_LONG = {("conformer", "torchscript"): 6, ("conformer", "quantized"): 6}
PLACEHOLDER = re.compile(r"unk__\d+|_dim_\d+$")


def shapes_in(graph):
    return {info.name: dims_of(info.type.tensor_type) for info in (*graph.value_info, *graph.output)}


def runs(model, name):
    """The sizes of the inputs' axes and every value, for each run."""
    run = value_session(model)
    yield from zip(sizes(name), map(run, feeds(name)), strict=True)
    try:
        empty = run(feeds(name, empty_batch=True)[0])
    except Exception:  # onnxruntime's errors have no common base
        return
    yield sizes(name, empty_batch=True)[0], empty


def erased(model):
    del model.graph.value_info[:]
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    return model


def test_every_value_is_expressed_in_the_inputs_and_is_what_onnxruntime_computes(name, variant):
    model = erased(onnxsmith.load(exported(name, variant)))
    shapes = shapes_in(shape_inference.infer_shapes(model, **STRICT).graph)
    for given, arrays in runs(model, name):
        open_values = [value for value in arrays if not is_named(shapes.get(value), given)]
        assert len(open_values) == TOO_LONG.get((name, variant), 0), open_values
        for value, array in arrays.items():
            for dim, size in zip(shapes[value], array.shape, strict=True):
                assert not is_named([dim], given) or eval(str(dim), {}, given) == size, (value, dim, given)


def test_no_declaration_gets_worse_and_a_second_inference_changes_nothing(name, variant):
    model = onnxsmith.load(exported(name, variant))
    inferred = shape_inference.infer_shapes(model)
    assert shape_inference.infer_shapes(inferred) == inferred
    after = shapes_in(inferred.graph)
    for value, dims in shapes_in(model.graph).items():
        for old, new in zip(dims, after[value], strict=True) if dims else ():
            if old != "?" and not PLACEHOLDER.search(str(old)):
                is_simpler = isinstance(old, str) and is_named([new], sizes(name)[0]) and len(str(new)) <= len(old)
                assert new == old or is_simpler or isinstance(new, int), (value, old, new)


def test_fixing_the_inputs_and_opening_them_again_leaves_no_stale_size(name, variant):
    model = onnxsmith.load(exported(name, variant))
    fresh = shapes_in(shape_inference.infer_shapes(erased(onnxsmith.load(exported(name, variant)))).graph)
    given, arrays = next(runs(model, name))
    axes = [(dim, dim.dim_param) for info in model.graph.input for dim in info.type.tensor_type.shape.dim]
    axes = [(dim, axis) for dim, axis in axes if axis]
    for dim, axis in axes:
        dim.dim_value = given[axis]
    shape_inference.infer_shapes_in_place(model)
    shapes = shapes_in(model.graph)
    assert {value: tuple(shapes[value]) for value in arrays} == {value: array.shape for value, array in arrays.items()}
    for dim, axis in axes:
        dim.dim_param = axis
    shapes = shapes_in(shape_inference.infer_shapes(model).graph)
    assert {value: shapes[value] for value in fresh} == fresh
