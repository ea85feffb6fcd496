"""Whatever the graph, the tools keep what it computes."""

import onnx
from hypothesis import given, settings
from hypothesis import strategies as st

from graph_tools.running import X, function, names, parse, run, theirs
from onnxsmith import compose, inliner, utils
from support import operator_cases

STEPS = [
    "{0} = Add({1}, {2})",
    "{0} = Sub({1}, w)",
    "{0} = local.F({1}, {2})",
    """{0} = If(c) <then_branch = a () => (float[3] {0}_t) {{ {0}_t = local.F({1}, w) }},
                    else_branch = b () => (float[3] {0}_e) {{ {0}_e = Neg({2}) }}>""",
]
BODY = function("F (v0, v1) => (v3) { v2 = Neg(v0) v3 = Max(v2, v1) }")


@st.composite
def models(draw):
    count = draw(st.integers(2, 8))
    nodes = []
    for index in range(1, count + 1):
        earlier = st.sampled_from([f"v{before}" for before in range(index)])
        nodes.append(draw(st.sampled_from(STEPS)).format(f"v{index}", draw(earlier), draw(earlier)))
    inner = "".join(f", float[3] v{index}" for index in range(1, count))
    return parse(
        f"g (float[3] v0, bool c) => (float[3] v{count}) <float[1] w = {{2}}{inner}> {{ {' '.join(nodes)} }}{BODY}"
    )


@settings(max_examples=40)
@given(models(), st.booleans(), st.data())
def test_cutting_merging_and_inlining_keep_the_result(model, condition, data):
    (expected,) = run(model, v0=X, c=condition).values()
    cut = data.draw(st.lists(st.sampled_from(names(model.graph.value_info)), min_size=1, unique=True))
    extractor = utils.Extractor(model)
    first = extractor.extract_model(["v0", "c"], [*cut, "v0", "c"])
    second = extractor.extract_model([*cut, "v0", "c"], names(model.graph.output))
    merged = compose.merge_models(first, second, [(name, name) for name in names(first.graph.output)], prefix2="b_")
    for result in merged, inliner.inline_local_functions(merged):
        assert list(run(result, v0=X, c=condition).values()) == [expected]


def test_operator_models_stay_valid():
    for case in operator_cases()[::9]:
        model = compose.add_prefix(case.model, "p/")
        assert all(name.startswith("p/") for node in model.graph.node for name in filter(None, node.output))
        part = utils.Extractor(model).extract_model(names(model.graph.input), names(model.graph.output))
        onnx.checker.check_model(theirs(compose.merge_models(part, case.model, [])))
