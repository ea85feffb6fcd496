"""Views read a node as its operator's schema says, at the opset that is in force."""

import importlib
import re

import pytest

import onnxsmith
from graph_tools.running import function, parse
from onnxsmith import helper, views
from onnxsmith._schemas import registry
from onnxsmith_codegen.user_domain import generate_domain
from onnxsmith_generated.versions import DOMAINS
from support.schemas import run_python


def test_a_view_has_formal_names_values_and_defaults():
    model = parse('g (float x) => (float y) { y = Conv<pads = [1, 2], auto_pad = "VALID">(x, w) }')
    (conv,) = views.find(model, views.Conv)
    assert (conv.X, conv.W, conv.B, conv.Y) == ("x", "w", None, "y")
    assert (conv.pads, conv.auto_pad, conv.group, conv.strides) == ((1, 2), "VALID", 1, None)
    assert conv.node is model.graph.node[0]
    for name in "group", "node":
        with pytest.raises(AttributeError):
            setattr(conv, name, 2)


def test_branches_and_functions_are_searched_at_their_own_opset():
    model = parse(
        """g (float x) => (float y) { a = Softmax(x)  b = local.Softmax(x)
            y = If(c) <then_branch = t () => (float p) { p = Softmax<axis = 0>(x) }> }"""
        + function("F (i) => (o) { o = Softmax(i) }", opset=11)
    )
    found = views.find(model, views.Softmax)
    assert [(each.output, each.axis) for each in found] == [("a", -1), ("p", 0), ("o", 1)]
    assert views.find(model, views.If)[0].outputs == ("y",)
    assert views.find(model, views.Relu) == []


def test_versions_with_one_signature_share_a_class():
    assert views.Conv.at(1) is views.Conv.at(22) is views.Conv_1
    assert views.ReduceMean.at(17) is not views.ReduceMean.at(18)
    with pytest.raises(ValueError, match="Trilu exists from version 14"):
        views.Trilu.at(13)


@pytest.mark.parametrize(
    ("node", "problem"),
    [
        ("Concat(x)", "axis is a required attribute"),
        ("Concat<axis = 1.5>(x)", "axis must be INT, but is FLOAT"),
        ("Concat<axis: int = @along>(x)", "refers to 'along' of the caller"),
    ],
)
def test_an_attribute_without_a_value_of_its_type_is_an_error(node, problem):
    (concat,) = views.find(parse(f"g (float x) => (float y) {{ y = {node} }}"), views.Concat)
    with pytest.raises(ValueError, match=problem):
        _ = concat.axis


def test_every_view_agrees_with_its_schema():
    checked = 0
    for domain, facts in DOMAINS.items():
        module = importlib.import_module("onnxsmith_generated.views." + re.sub(r"\W", "_", facts.full_name))
        for name in registry.operator_names(domain):
            for record in (schema.record for schema in registry.history(name, domain)):
                parameters = [each.name for each in record.inputs], [each.name for each in record.outputs]
                view = getattr(module, name).at(record.since)(helper.make_node(name, *parameters))
                members = {key: value for key, value in vars(type(view)).items() if not key.startswith("_")}
                expected = [
                    *(
                        (each.name,) if each.option == "variadic" else each.name
                        for each in record.inputs + record.outputs
                    ),
                    *(each.default for each in record.attributes if not each.required),
                ]
                required = {each.name for each in record.attributes if each.required}
                found = [getattr(view, key) for key in members if key not in required]
                assert sorted(map(repr, found)) == sorted(map(repr, expected)), (name, record.since)
                checked += 1
    assert checked > 700


def test_a_users_operator_gets_views_whatever_its_names(tmp_path):
    (tmp_path / "odd.yaml").write_text("""
        domain: com.odd
        View:
          doc: Looks.
          since: 1
          inputs: {node: {type: float, doc: In.}, same: {type: float, doc: In., optional: true}}
          outputs: {same: {type: float, doc: Out.}}
          attributes: {int: {type: int, default: 3, doc: A count.}, class: {type: ints, doc: Labels.}}
        """)
    generate_domain(tmp_path / "odd.yaml", tmp_path / "odd_ops")
    model = onnxsmith.ModelProto(opset_import=[{"domain": "com.odd", "version": 1}])
    model.graph.node.append(helper.make_node("View", ["a"], ["b"], domain="com.odd", **{"class": [7]}))
    printed = run_python(
        f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import onnxsmith; from onnxsmith import views; "
        "from odd_ops.views.com_odd import View; "
        f"(v,) = views.find(onnxsmith.ModelProto.FromString({model.SerializeToString()!r}), View); "
        "print(v.node_, v.same, v.same_, v.int_, v.class_)"
    )
    assert printed.strip() == "a None b 3 (7,)"


def test_only_the_views_that_are_used_are_imported():
    listing = "print(*[name for name in sys.modules if '.views' in name])"
    assert not run_python(f"import sys; from onnxsmith import edit; {listing}").split()
    loaded = run_python(f"import sys; from onnxsmith.views import Conv; {listing}").split()
    assert [name.rpartition(".")[2] for name in loaded if "._" in name] == ["_convolution"]
