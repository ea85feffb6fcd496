"""On exports of real architectures, each edit leaves the outputs as onnxruntime computed them."""

import numpy as np
import pytest

import onnxsmith
from onnxsmith import edit
from onnxsmith._core.walk import all_nodes
from support.architectures import EXPORTS, exported, feeds, sizes
from support.runtime import runtime_session, value_session
from support.ties import unless_at_a_tie

pytestmark = pytest.mark.heavy


def results(model, runs):
    session = runtime_session(model, optimize="none")
    taken = {value.name for value in session.get_inputs()}
    return [session.run(None, {name: array for name, array in run.items() if name in taken}) for run in runs]


def assert_same(model, runs, expected):
    for found, wanted in zip(results(model, runs), expected, strict=True):
        for ours, theirs in zip(found[: len(wanted)], wanted, strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-6, strict=True)


def assert_folded_alike(model, original, runs, expected):
    """Constants are folded in numpy, which rounds otherwise."""
    for run, wanted in zip(runs, expected, strict=True):
        with unless_at_a_tie(original, run, lambda run=run: value_session(model)(run), 1e-5, 1e-5):
            assert_same(model, [run], [wanted])


@pytest.mark.parametrize(("name", "variant"), EXPORTS)
def test_each_edit_gives_the_same_outputs(name, variant):
    path, runs = exported(name, variant), feeds(name)
    original = onnxsmith.load(path)
    expected = results(original, runs)

    def edited(call, *arguments):
        call(model := onnxsmith.load(path), *arguments)
        return model

    assert_same(edited(edit.prune), runs, expected)
    assert_folded_alike(simple := edited(edit.simplify), original, runs, expected)
    assert len(onnxsmith.checker.find_problems(simple)) <= len(onnxsmith.checker.find_problems(original))

    backwards = edited(lambda model: model.graph.node.reverse())
    edit.sort(backwards)
    assert not [each for each in onnxsmith.checker.find_problems(backwards) if each.kind == "undefined"]
    assert_same(backwards, runs, expected)

    values = [node.output[0] for node in original.graph.node]
    renamed = edited(
        edit.rename, {old: f"new/{old}" for old in [*values, *(each.name for each in original.graph.input)]}
    )
    assert_same(renamed, [{f"new/{key}": array for key, array in run.items()} for run in runs], expected)
    assert_same(edited(edit.add_outputs, values[::10]), runs, expected)

    declared = {dim.dim_param for value in original.graph.input for dim in value.type.tensor_type.shape.dim} - {""}
    assert_same(edited(edit.set_dims, {old: f"new_{k}" for k, old in enumerate(sorted(declared))}), runs, expected)
    for run, wanted, numbers in zip(runs, expected, sizes(name), strict=True):
        pinned = edited(edit.set_dims, {key: size for key, size in numbers.items() if key in declared})
        assert_same(pinned, [run], [wanted])
        edit.simplify(pinned)
        assert_folded_alike(pinned, original, [run], [wanted])


@pytest.mark.parametrize(("name", "variant"), EXPORTS)
def test_simplify_keeps_an_empty_batch_working(name, variant):
    model, runs = onnxsmith.load(exported(name, variant)), feeds(name, empty_batch=True)
    try:
        expected = results(model, runs)
    except Exception:
        pytest.skip("onnxruntime refuses an empty batch for this export")
    edit.simplify(model)
    assert_same(model, runs, expected)


def test_simplify_leaves_no_more_nodes_than_onnxslim_without_fusions():
    import onnx
    import onnxslim

    def count(model):
        return sum(node.op_type != "Constant" for node in all_nodes(model.graph))

    ratios = []
    for export in EXPORTS:
        edit.simplify(ours := onnxsmith.load(exported(*export)))
        ratios.append(
            count(ours) / count(onnxslim.slim(onnx.load(exported(*export)), skip_optimizations=["graph_fusion"]))
        )
    assert np.median(ratios) <= 1
