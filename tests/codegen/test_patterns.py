"""What each form of a shape pattern infers and refuses, and the mistakes that the generator finds in one."""

import random
import re

import pytest

from onnxsmith._inference.dims import substitute
from onnxsmith._inference.values import TensorType
from onnxsmith_codegen.errors import SpecError
from support.patterns import (
    UNRANKED,
    Compiled,
    assert_only_calls_the_node,
    compiled_with,
    constant,
    random_patterns,
)

MODE = {"type": "string", "default": "same", "choices": ["same", "half"]}
ATTRIBUTES = {"k": 2, "axis": -1, "width": "int", "sizes": "ints", "mode": MODE, "scale": "float", "top-k": 3}


def operator(x, y, z):
    return Compiled({"x": x, "y?": y, "n?": {"type": "int64"}}, {"z": z}, ATTRIBUTES)


@pytest.mark.parametrize(
    ("patterns", "inputs", "attributes", "expected"),
    [
        (("[B, _]", None, "[B, k, 4]"), [["N", 7]], {}, "[N, 2, 4]"),
        (("[B, C]", None, "[C, B]"), [UNRANKED], {}, "[?, ?]"),
        (("[*B, C]", None, "[*B, C * k + 1]"), [["N", 3, "D"]], {"k": 3}, "[N, 3, 3*D + 1]"),
        (("[*B, C]", None, "[*B]"), [UNRANKED], {}, "None"),
        (("[*B, C]", "[*B]", "[*B, 1]"), [UNRANKED, ["N", 2]], {}, "[N, 2, 1]"),
        (("[N]", None, "[N / k, N // 4, min(N, 3), max(N, 9), N - (k - 1)]"), [[6]], {}, "[3, 1, 3, 9, 5]"),
        (("[N, k * D]", None, "[N, k, D]"), [["B", 12]], {"k": 3}, "[B, 3, 4]"),
        (("[2 * H, H]", None, "[H]"), [[6, 3]], {}, "[3]"),
        (("[N]", None, "[N, ?]"), [[2]], {}, "[2, ?]"),
        (("[N]", None, "[$n + N]"), [["B"], None, constant(4)], {}, "[B + 4]"),
        (("[N]", None, "[$n]"), [["B"], None, TensorType(7, ())], {}, "[?]"),
        (("[N]", None, "[N, *$n, $n[1]]"), [["B"], None, constant(4, 5)], {}, "[B, 4, 5, 5]"),
        (("[N]", None, "[*sizes, sizes[0], len(sizes)]"), [["B"]], {"sizes": [7, 8]}, "[7, 8, 7, 2]"),
        (("[*S]", None, "[len(S), prod(S), *ones(S)]"), [["N", 3]], {}, "[2, 3*N, 1, 1]"),
        (("[*A, D @ axis, *B]", None, "[*A, 2 * D, *B]"), [["N", 3, 4]], {"axis": 1}, "[N, 6, 4]"),
        (("[*A, D @ $n, *B]", None, "[*B, *A]"), [["N", 3, 4], None, constant(-2)], {}, "[4, N]"),
        (("[*A, D @ axis, *B]", "[*A, E @ axis, *B]", "[*A, D + E, *B]"), [["N", 3], ["N", 4]], {}, "[N, 7]"),
        (("[C] or [N, C]", None, "[C]"), [["B", 5]], {}, "[5]"),
        (("[C] or [N, C]", None, "[N, C]"), [[5]], {}, "[?, 5]"),
        (("[M, N] if k == 2 else [N, M]", None, "[M]"), [[3, 4]], {"k": 0}, "[4]"),
        (("[N]", None, "[N / 2 if mode == 'half' and not has(y) else N]"), [[8]], {"mode": "half"}, "[4]"),
        (("[N]", "[P]", "[P + N] if has(y) else [N]"), [["S"], ["past"]], {}, "[S + past]"),
        (("[N, width]", None, "[width]"), [[2, 5]], {}, "[5]"),
        (("[N]", None, "[width]"), [[2]], {}, "[?]"),
        ((None, None, "broadcast(x, y)"), [["N", 1], [3]], {}, "[N, 3]"),
        ((None, None, "broadcast(x, y)"), [["N", 1]], {}, "[N, 1]"),
        ((None, "broadcasts_to(same_as(x))", "same_as(x)"), [["N", 3], [1]], {}, "[N, 3]"),
        ((None, None, "[`top-k`]"), [[]], {}, "[3]"),
    ],
)
def test_a_pattern_gives_the_shape(patterns, inputs, attributes, expected):
    assert operator(*patterns).shapes(*inputs, **attributes) == expected


@pytest.mark.parametrize(
    ("patterns", "inputs", "attributes", "expected"),
    [
        (
            ("[N, C]", "[C]"),
            [[2, 3], [4]],
            {},
            "input y is float[4], but its axis 0 must be 3, not 4, by its pattern [C]",
        ),
        (
            ("[*B, C]", "[*B, 2]"),
            [[2, 3, 9], [2, 5, 2]],
            {},
            "input y is float[2, 5, 2], but its axis 1 must be 3, not 5",
        ),
        (("[C + 1]", "[C]"), [[3], [3]], {}, "input x is float[3], but its axis 0 must be 4, not 3"),
        (("[N, N]", None), [[2, 3]], {}, "its axis 1 must be 2, not 3"),
        (("[N, width]", None), [[2, 3]], {"width": 4}, "its axis 1 must be 4, not 3"),
        (("[N, C]", None), [[2]], {}, "input x is float[2], but must have rank 2"),
        (("[N, *S, C]", None), [[2]], {}, "its rank must be at least 2"),
        (("[N] or [N, _, _]", None), [[2, 2]], {}, "must have rank 1 or 3"),
        (("[*_, k * D]", None), [[2, 7]], {}, "axis -1 of input x must be a multiple of 2, but is 7"),
        (("[*A, D @ axis, *B]", None), [[2]], {"axis": 1}, "axis 1 is out of range for rank 1"),
        (("[*A, D @ axis, *B]", "[*A, _ @ axis, *B]"), [[2, 3], [4, 3]], {}, "its axis 0 must be 2, not 4"),
        (("single", None), [[2]], {}, "must hold one element"),
        ((None, "same_as(x)"), [[2], [3]], {}, "its axis 0 must be 2, not 3"),
        (("broadcasts_to([N])", "[N]"), [[2], [3]], {}, "does not broadcast to [3]: its axis 0 is 2, not 1 or 3"),
        (("[sizes[2]]", None), [[2]], {"sizes": [1]}, "sizes is [1], but must have 3 numbers or more"),
    ],
)
def test_a_failed_pattern_names_the_input_the_axis_and_both_sizes(patterns, inputs, attributes, expected):
    assert expected in operator(*patterns, "[]").shapes(*inputs, **attributes)


def test_inputs_that_do_not_broadcast_are_named():
    problem = Compiled({"x": None, "more*": None}, {"y": "broadcast(x, more)"}).shapes([2, 1], ["N"], [3, 5])
    assert problem.endswith("do not broadcast: axis -2 is 2 in input x, and 3 in more[1]")


def test_an_output_cannot_be_negative_or_come_from_a_division_by_zero():
    assert operator("[N]", None, "[N - k]").shapes([1]) == "a dimension would be -1"
    assert operator("[N]", None, "[N / k]").shapes([3]) == "axis 0 of input x must be a multiple of 2, but is 3"
    assert "give no shape" in operator("[N]", None, "[N // k]").shapes([3], k=0)


def test_an_open_size_with_a_name_is_the_same_wherever_it_stands():
    [first, second], _ = Compiled({"x": None}, {"y": "[?U, ?]", "z": "[?U, ?]"}).infer([2])
    assert first.dims[0] == second.dims[0]
    assert len({*first.dims, *second.dims}) == 3


def test_each_value_of_a_variadic_parameter_has_its_pattern():
    stack = Compiled({"parts*": "[*S, _]"}, {"results*": "[*S]"})
    assert stack.shapes(UNRANKED, ["N", 3], ["N", 4], outputs=2) == "[N]; [N]"
    assert stack.shapes([2, 3], [2, 4], [5, 4]).startswith("input parts[2] is float[5, 4], but its axis 0 must be 2")


@pytest.mark.parametrize(("attributes", "expected"), [({}, 1), ({"to": 7}, 7), ({"narrow": 1, "to": 7}, 6)])
def test_dtype_chooses_the_element_type(attributes, expected):
    output = {"type": "U", "dtype": "int32 if narrow else to or x"}
    [found], _ = Compiled({"x": None}, {"y": output}, {"to": "int", "narrow": 0}).infer([2], **attributes)
    assert found.dtype == expected


def test_a_delta_changes_a_pattern_without_a_note():
    changed = Compiled({"x": "[N]"}, {"y": "[N]"}, changes={"2": {"outputs": {"y": {"shape": "[N, 2]"}}}})
    assert [record.outputs[0].shape for record in changed.records] == ["[N]", "[N, 2]"]
    assert changed.shapes(["B"]) == "[B, 2]"


def test_a_pattern_compiles_to_plain_python():
    body = """\
    k = node.attribute("k")
    N, C = node.match("x", (None, None))
    if node.has("y"):
        (C,) = node.match("y", (C,))
    return [(N, node.size(C * k))]
"""
    assert operator("[N, C]", "[C]", "[N, C * k]").source.endswith(body)


@pytest.mark.parametrize(
    ("x", "z", "message"),
    [
        ("[Rows]", "[Rowz]", "unknown size or attribute 'Rowz'. Did you mean 'Rows'?"),
        ("[N]", "[N * widht]", "Did you mean 'width'?"),
        ("[N, widht]", "[N]", "'widht' stands only here. Did you mean 'width'?"),
        ("[N]", "[n]", "For the value of that input, write $n"),
        ("[N]", "[$nn]", "unknown input 'nn'. Did you mean 'n'?"),
        ("[N + 1]", "[2]", "unknown size or attribute 'N'"),
        ("[N]", "[*N]", "'N' stands both for one size and for a run of axes"),
        ("[N]", "[?N]", "'N' is known"),
        ("[N]", "[_]", "On an output, write ?"),
        ("[?]", "[]", "On an input, write _"),
        ("[..., N]", "[]", "write a run of axes with a star"),
        ("[*A, *B]", "[]", "nothing says where the first run ends"),
        ("[N @ axis]", "[]", "stands between two runs"),
        ("[*A, N @ axes, *B]", "[]", "unknown attribute 'axes'. Did you mean 'axis'?"),
        ("[N] or [M]", "[]", "each needs a fixed rank of its own"),
        ("[N]", "[scale]", "'scale' is float, and here only int can stand"),
        ("[N]", "[mni(N, 2)]", "unknown function 'mni'. Did you mean 'min'?"),
        ("[N]", "same_ass(x)", "Did you mean 'same_as'?"),
        ("[N]", "[N] if mode == 'halv' else []", "unknown choice 'halv'. Did you mean 'half'?"),
        ("[N]", "[N] if y else []", "Ask for it with has(y)"),
        ("[N]", "[N] if width > 1 else []", "compare 'width' with == or !="),
        ("[N]", "[N] if k", "expected 'else', found the end"),
        ("[N, C", "[]", "expected ',' or ']', found the end"),
        ("[N]", "[N ** 2]", "found '* 2]'"),
        ("[N]", "[1.5]", "found '.5]'"),
        ("[N]", {"shape": ["N"]}, "a pattern needs quotes"),
        ("[N]", {"dtype": "flaot"}, "Did you mean 'float'?"),
        ("[N]", f"[{'(' * 30}N{')' * 30}]", "nests more than 20 deep"),
        ("[N]", f"[{' + '.join('N' * 30)}]", "nests more than 20 deep"),
        ("[N]", f"[] if {'not ' * 100}k else []", "nests more than 20 deep"),
        ("[N]", f"[{'N, ' * 200}N]", "at most 500 characters"),
        ("[N]", f"[{'9' * 19}]", "at most 18 digits"),
    ],
)
def test_a_mistake_names_its_file_its_line_and_the_near_miss(x, z, message):
    with pytest.raises(SpecError, match=f"^ops.yaml:7: .*{re.escape(message)}"):
        operator(x, None, z)


def test_an_operator_has_a_rule_or_patterns():
    with pytest.raises(SpecError, match="also names a rule"):
        Compiled({"x": "[N]"}, {"y": None}, shape="identity")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("gemm", "the rule gemm needs an input named A"),
        ("distances", "the rule distances needs an input or attribute named A"),
        ("gemn", "unknown shape rule 'gemn'. Did you mean 'gemm'?"),
        ("matmul(lhs, rsh)", "unknown input 'rsh'. Did you mean 'rhs'?"),
        ("matmul(0, 2)", "unknown input '2'"),
        ("same_as(lsh)", "unknown input 'lsh'. Did you mean 'lhs'?"),
        ("conv", "the rule conv needs an input named W"),
        ("gather", "needs an attribute named axis"),
        ("arithmetic(ad)", "unknown operation 'ad'. Did you mean 'add'?"),
        ("along_axes(dims)", "unknown input or attribute 'dims'. Did you mean 'dim'?"),
        ("concat(one)", "concat takes a number as start, not 'one'"),
        ("number_range", "needs 3 inputs or more"),
        ("normalize_groups(chanel)", "Did you mean 'channel'?"),
        ("[N, 4]", "a pattern is the `shape` of an input or output"),
    ],
)
def test_a_rule_that_the_operator_cannot_satisfy_is_a_mistake(rule, message):
    with pytest.raises(SpecError, match=f"^ops.yaml:7: .*{re.escape(message)}"):
        Compiled({"lhs": None, "rhs": None}, {"y": None}, {"dim": 0}, shape=rule)


def test_a_rule_takes_the_names_of_other_inputs_as_arguments():
    product = Compiled({"lhs": None, "rhs": None}, {"y": None}, shape="matmul(lhs, rhs)")
    assert product.shapes(["N", 3], [3, 5]) == "[N, 5]"


def test_damaged_patterns_are_refused_or_compile_to_code_that_only_asks_the_node():
    rng, compiled = random.Random(0), 0
    for _ in range(600):
        texts = list(random_patterns(rng))
        text = texts[at := rng.choice([0, 3, 4])]
        cut = rng.randrange(len(text))
        insert = rng.choice(
            [*"[]()*$?_@`'\"\\,.=<#\n\0 ", "", "", "é", "\u00b2", "\uff2e", " if ", " or ", "__import__"]
        )
        texts[at] = text[:cut] + insert + text[cut + rng.randint(0, 2) :]
        try:
            damaged = compiled_with(*texts)
        except SpecError:
            continue
        compiled += 1
        assert_only_calls_the_node(damaged.source)
        damaged.infer([2, "N"], [2], constant(1), [4, 2], outputs=3, sizes=[1])
    assert 10 < compiled < 300


def test_what_is_inferred_from_names_or_unknown_ranks_holds_for_the_real_sizes():
    rng, compared = random.Random(1), 0
    for _ in range(500):
        try:
            compiled = compiled_with(*random_patterns(rng))
        except SpecError:
            continue
        assert_only_calls_the_node(compiled.source)
        for _ in range(12):
            shapes = [[rng.choice([1, 2, 2, 2, 4]) for _ in range(rng.choice([0, 1, 2, 2, 2, 3]))] for _ in range(3)]
            settings = {"k": rng.randint(1, 2), "axis": rng.randint(-1, 0), "sizes": [2], "outputs": 3}
            settings |= rng.choice([{}, {"width": 2}, {"mode": "b"}])
            given = [
                shapes[0],
                rng.choice([shapes[1], None]),
                constant(rng.randint(0, 1)),
                *shapes[2 : rng.randint(2, 3)],
            ]
            real, problems = compiled.infer(*given, **settings)
            if problems:
                continue
            vague = [
                rng.choice([UNRANKED, [f"d{size}" for size in each], each]) if isinstance(each, list) else each
                for each in given
            ]
            found, problems = compiled.infer(*vague, **settings)
            assert problems == [], compiled.source
            for ours, true in zip(found, real, strict=True):
                if ours.dims is not None and true.dims is not None:
                    sizes = [substitute(size, {"d1": 1, "d2": 2, "d4": 4}) for size in ours.dims]
                    known = [pair for pair in zip(sizes, true.dims, strict=True) if "?" not in str(pair)]
                    assert all(size == wanted for size, wanted in known), compiled.source
                    compared += len(known)
    assert compared > 300
