"""Training info, doc strings and metadata follow their model through the tools."""

import pytest

from graph_tools.running import X, function, names, operators, parse, run
from onnxsmith import compose, helper, inliner


def trainable():
    model = parse(
        "g (float[3] x) => (float[3] y) <float[1] w = {2}> { y = Mul(x, w) }"
        + function("Shift (p, d) => (q) { q = Sub(p, d) }")
    )
    step = parse(
        "step (float[3] label) => (float[1] next) { e = Sub(y, label) d = ReduceMax(e) next = local.Shift(w, d) }"
    )
    start = parse("start () => (float[1] one) { one = Constant <value = float[1] {1}> () }")
    model.training_info.append(helper.make_training_info(step.graph, [("w", "next")], start.graph, [("w", "one")]))
    return model


def updates(model, **inputs):
    """What one step of each algorithm assigns. An algorithm runs joined to the main graph."""
    joined = type(model)()
    joined.CopyFrom(model)
    del joined.training_info[:]
    for info in model.training_info:
        joined.graph.MergeFrom(info.algorithm)
    results = run(joined, **inputs)
    return {entry.key: results[entry.value] for info in model.training_info for entry in info.update_binding}


def test_both_models_go_on_training_after_a_merge():
    model = trainable()
    before = model.SerializeToString()
    merged = compose.merge_models(model, model, [("y", "x")], prefix2="b/")
    assert updates(merged, x=X, label=0 * X, **{"b/label": X}) == {"w": [2 - 6], "b/w": [2 - 9]}
    first, second = merged.training_info
    assert [(entry.key, entry.value) for entry in second.initialization_binding] == [("b/w", "b/one")]
    assert names(second.initialization.output) == ["b/one"]
    assert first == model.training_info[0]
    assert model.SerializeToString() == before


def test_training_values_give_way_to_those_of_the_other_model():
    other = parse("h (float[3] i) => (float[3] e) { next = Neg(i) e = Abs(next) }")
    merged = compose.merge_models(trainable(), other, [("y", "i")])
    assert updates(merged, x=X, label=0 * X) == {"w": [-4]}


def test_a_merge_that_cuts_away_what_training_needs_is_refused():
    other = parse("h (float[3] i) => (float[3] o) { o = Neg(i) }")
    with pytest.raises(ValueError, match="training info of graph 'g' needs 'w', 'y'"):
        compose.merge_models(trainable(), other, [], outputs=["o"])


def test_training_keeps_the_old_shapes_when_outputs_are_expanded():
    model = trainable()
    assert updates(compose.expand_out_dim(model, 0), x=X, label=0 * X) == {"w": [-4]}
    model.training_info[0].update_binding[0].value = "y"
    with pytest.raises(ValueError, match="training assigns the outputs 'y'"):
        compose.expand_out_dim(model, 0)


def test_training_is_prefixed_and_inlined():
    assert updates(compose.add_prefix(trainable(), "p"), px=X, plabel=0 * X) == {"pw": [-4]}
    inlined = inliner.inline_local_functions(trainable())
    assert operators(inlined.training_info[0].algorithm) == ["Sub", "ReduceMax", "Sub"]


def test_a_merge_keeps_doc_strings_and_graph_metadata():
    first, second = trainable(), trainable()
    first.doc_string, second.doc_string = "One.", "Two."
    helper.set_metadata_props(first.graph, {"same": "1", "source": "a"})
    helper.set_metadata_props(second.graph, {"same": "1", "source": "b"})
    merged = compose.merge_models(first, second, [], prefix2="b/")
    assert merged.doc_string == "One.\n\nTwo."
    assert {entry.key: entry.value for entry in merged.graph.metadata_props} == {
        "same": "1",
        "source": "a",
        "source_1": "b",
    }
