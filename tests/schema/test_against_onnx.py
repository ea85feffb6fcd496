"""The operators in `schema/`, fact by fact, against onnx and onnxruntime."""

import onnx
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import get_all_operator_schema

from onnxsmith import defs
from support import operator_cases

MICROSOFT = "com.microsoft"


def by_version(schemas):
    return {(schema.domain, schema.name, schema.since_version): schema for schema in schemas}


def common_facts(schema):
    return {
        "arity": (schema.min_input, schema.max_input, schema.min_output, schema.max_output),
        "types": {limit.type_param_str: sorted(limit.allowed_type_strs) for limit in schema.type_constraints},
        "attributes": {name: (item.type.name, item.required) for name, item in schema.attributes.items()},
        "deprecated": schema.deprecated,
        "support": schema.support_level.name,
    }


def default(serialized):
    attribute = onnx.AttributeProto.FromString(serialized)
    return attribute.SerializeToString() if attribute.type else None


def defaults(schema):
    return {name: default(item.default_value.SerializeToString()) for name, item in schema.attributes.items()}


def standard_facts(schema):
    def parameter(item):
        arity = (item.option.name, item.min_arity, item.is_homogeneous)
        return (item.name, item.type_str, set(item.types), *arity, item.differentiation_category.name)

    return {
        **common_facts(schema),
        "inputs": [parameter(item) for item in schema.inputs],
        "outputs": [parameter(item) for item in schema.outputs],
        "defaults": defaults(schema),
        "determinism": (schema.node_determinism.name, schema.non_deterministic),
    }


def test_every_standard_operator_version_has_the_facts_of_onnx():
    ours, theirs = by_version(defs.get_all_schemas_with_history()), by_version(onnx.defs.get_all_schemas_with_history())
    assert ours.keys() == theirs.keys()
    assert (len({key[:2] for key in ours}), len(ours)) == (235, 675)
    for key, schema in theirs.items():
        assert standard_facts(ours[key]) == standard_facts(schema), key


def test_every_microsoft_operator_has_the_facts_of_onnxruntime():
    pytest.importorskip("onnxruntime", minversion="1.32")
    everything = defs.get_all_schemas_with_history(include_unlisted=True)
    ours = by_version(schema for schema in everything if schema.domain == MICROSOFT)
    theirs = by_version(schema for schema in get_all_operator_schema() if schema.domain == MICROSOFT)
    assert ours.keys() == theirs.keys()
    assert len(ours) == 150
    for key, schema in theirs.items():
        assert common_facts(ours[key]) == common_facts(schema), key
        assert defaults(ours[key]) == {name: default(item._default_value) for name, item in schema.attributes.items()}
        for side in ("inputs", "outputs"):
            found = [(one.name, one.type_str, one.option.name, one.is_homogeneous) for one in getattr(ours[key], side)]
            wanted = [(one.name, one.typeStr, one.option.name, one.isHomogeneous) for one in getattr(schema, side)]
            assert found == wanted, key


def test_no_prose_is_that_of_an_oracle():
    def prose(schemas):
        for schema in schemas:
            yield schema.doc or ""
            yield from (item.description for item in [*schema.inputs, *schema.outputs, *schema.attributes.values()])

    def phrases(schemas, length=8):
        for text in prose(schemas):
            words = text.lower().split()
            yield from (" ".join(words[start : start + length]) for start in range(len(words) - length + 1))

    ours = set(phrases(defs.get_all_schemas_with_history(include_unlisted=True)))
    assert len(ours) > 1000
    assert not ours.intersection(phrases([*onnx.defs.get_all_schemas_with_history(), *get_all_operator_schema()]))


def nodes_of(graph):
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            yield from nodes_of(attribute.g)


def test_the_operator_models_use_only_listed_choices():
    used, refused = set(), set()
    for case in operator_cases():
        opsets = {opset.domain: opset.version for opset in case.model.opset_import}
        for node in nodes_of(case.model.graph):
            for attribute in node.attribute:
                if attribute.type not in (attribute.STRING, attribute.STRINGS):
                    continue
                schema = defs.get_schema(node.op_type, opsets[node.domain], node.domain)
                choices = schema.attributes[attribute.name].choices
                for value in (attribute.strings or [attribute.s]) if choices else ():
                    (used if value.decode() in choices else refused).add((node.op_type, attribute.name, value))
    assert not refused
    assert len(used) > 80


@pytest.mark.parametrize(
    ("op_type", "attribute", "value", "before", "since"),
    [
        ("Pad", "mode", "wrap", 18, 19),
        ("Resize", "mode", "cubic", 10, 11),
        ("Resize", "coordinate_transformation_mode", "half_pixel_symmetric", 18, 19),
        ("GridSample", "mode", "linear", 19, 20),
        ("ScatterND", "reduction", "max", 17, 18),
        ("ScatterElements", "reduction", "mean", 28, 29),
    ],
)
def test_a_choice_exists_only_from_the_version_that_brought_it(op_type, attribute, value, before, since):
    assert value not in defs.get_schema(op_type, before).attributes[attribute].choices
    assert value in defs.get_schema(op_type, since).attributes[attribute].choices
