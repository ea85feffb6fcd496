"""Looking schemas up, and users' own."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import onnx
import pytest

import onnxsmith
from onnxsmith import defs
from onnxsmith._schemas import registry
from onnxsmith.defs import OpSchema, SchemaError


@pytest.fixture(autouse=True)
def restored_registry(monkeypatch):
    monkeypatch.setattr(registry, "_edited", dict(registry._edited))
    monkeypatch.setattr(registry, "_ranges", dict(registry._ranges))
    yield
    registry.revision += 1


def custom(package, version=3):
    kind = package.defs.OpSchema
    variadic = kind.FormalParameterOption.Variadic
    return kind(
        "Blend",
        "my.domain",
        version,
        "Mixes.",
        inputs=[
            kind.FormalParameter("x", "T", "First."),
            kind.FormalParameter("rest", "seq(float)", param_option=variadic, min_arity=2, is_homogeneous=False),
        ],
        outputs=[kind.FormalParameter("y", "T", differentiation_category=kind.DifferentiationCategory.Differentiable)],
        type_constraints=[("T", ["tensor(float)", "map(int64, float)"], "Data.")],
        attributes=[
            kind.Attribute("axis", kind.AttrType.INT, "Where."),
            kind.Attribute("scale", onnx.helper.make_attribute("scale", 1.5)),
            kind.Attribute("names", default_value=package.helper.make_attribute("names", ["a", b"\xff"])),
            kind.Attribute("none", package.helper.make_attribute("none", [], attr_type=onnx.AttributeProto.INTS)),
        ],
    )


def facts(schema):
    return (
        (schema.name, schema.domain, schema.since_version, schema.doc, schema.node_determinism.name),
        (schema.min_input, schema.max_input, schema.min_output, schema.max_output),
        [
            (
                p.name,
                p.type_str,
                p.types,
                p.description,
                p.option,
                p.min_arity,
                p.is_homogeneous,
                p.differentiation_category,
            )
            for p in schema.inputs + schema.outputs
        ],
        {
            n: (a.type, a.required, a.description, a.default_value.SerializeToString())
            for n, a in schema.attributes.items()
        },
        [(t.type_param_str, t.allowed_type_strs, t.description) for t in schema.type_constraints],
        (schema.has_function, schema.has_type_and_shape_inference_function, schema.deprecated),
    )


def test_a_users_schema_equals_onnxs():
    assert facts(custom(onnxsmith)) == facts(custom(onnx))
    assert facts(pickle.loads(pickle.dumps(custom(onnxsmith)))) == facts(custom(onnx))
    assert "name='Blend'" in repr(custom(onnxsmith))
    assert "AttrType.INT" in repr(custom(onnxsmith))


def test_look_ups_take_a_version_a_domain_or_both():
    assert defs.get_schema("Conv").since_version == 22
    assert defs.get_schema("Conv", 21).since_version == 11
    assert defs.get_schema("Conv", max_inclusive_version=10, domain="").since_version == 1
    assert defs.get_schema("ZipMap", "ai.onnx.ml").name == defs.get_schema("ZipMap", domain="ai.onnx.ml").name
    assert [defs.has("Gelu", 19), defs.has("Gelu", 20), defs.has("ZipMap")] == [False, True, False]
    assert (defs.onnx_opset_version(), defs.onnx_ml_opset_version()) == (29, 5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("Matmul",), "Did you mean 'MatMul'"), (("Gelu", 19), "from version 20"), (("ZipMap",), "'ai.onnx.ml' has it")],
)
def test_a_failed_look_up_says_why(arguments, message):
    with pytest.raises(SchemaError, match=message):
        defs.get_schema(*arguments)


def test_registering_adds_and_widens_a_domain():
    defs.register_schema(custom(onnxsmith, 3))
    defs.register_schema(custom(onnxsmith, 1))
    assert registry.version_range("my.domain") == (1, 3)
    assert defs.get_schema("Blend", 2, "my.domain").since_version == 1
    assert len(defs.get_all_schemas()) == 236
    assert len(defs.get_all_schemas_with_history()) == 677
    with pytest.raises(SchemaError, match="already registered"):
        defs.register_schema(custom(onnxsmith, 3))

    defs.deregister_schema("Blend", 3, "my.domain")
    assert defs.get_schema("Blend", "my.domain").since_version == 1
    defs.deregister_schema("Blend", 1, "my.domain")
    assert not defs.has("Blend", "my.domain")
    assert len(defs.get_all_schemas()) == 235
    with pytest.raises(SchemaError, match="not registered"):
        defs.deregister_schema("Blend", 1, "my.domain")

    defs.register_schema(OpSchema("Relu", "", 40))
    assert (defs.onnx_opset_version(), defs.get_schema("Relu", 39).since_version) == (40, 14)


def test_vendor_domains_are_listed_on_request_and_give_way_to_users():
    assert "com.microsoft" not in {schema.domain for schema in defs.get_all_schemas()}
    assert "com.microsoft" in {schema.domain for schema in defs.get_all_schemas(include_unlisted=True)}
    defs.register_schema(OpSchema("FusedMatMul", "com.microsoft", 1, "Mine."))
    assert defs.get_schema("FusedMatMul", "com.microsoft").doc == "Mine."
    defs.deregister_schema("FusedMatMul", 1, "com.microsoft")
    assert "alpha" in defs.get_schema("FusedMatMul", "com.microsoft").attributes


def test_changing_a_schema_does_not_change_the_registry():
    schema = defs.get_schema("Relu")
    schema.domain = "my.domain"
    schema.inputs.clear()
    defs.register_schema(schema)
    assert defs.get_schema("Relu").domain == ""
    assert defs.get_schema("Relu", "my.domain").inputs[0].name == "X"


def test_threads_lose_no_registration():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda version: defs.register_schema(OpSchema("Op", "my.domain", version)), range(1, 200)))
    assert [schema.since_version for schema in registry.history("Op", "my.domain")] == list(range(1, 200))


def test_malformed_schemas_are_refused():
    parameter, variadic = OpSchema.FormalParameter, OpSchema.FormalParameterOption.Variadic
    with pytest.raises(ValueError, match="'Q'"):
        OpSchema("A", "d", 1, inputs=[parameter("x", "Q")])
    with pytest.raises(ValueError, match="'flot'"):
        OpSchema("A", "d", 1, type_constraints=[("T", ["tensor(flot)"], "")])
    with pytest.raises(RuntimeError, match="must come last"):
        OpSchema("A", "d", 1, inputs=[parameter("x", "float", param_option=variadic), parameter("y", "float")])


@pytest.mark.parametrize(
    "kind", ["AttrType", "FormalParameterOption", "DifferentiationCategory", "SupportType", "NodeDeterminism"]
)
def test_enums_print_as_in_onnx(kind):
    for name, theirs in getattr(onnx.defs.OpSchema, kind).__members__.items():
        ours = getattr(OpSchema, kind)[name]
        assert (str(ours), repr(ours), f"{ours}") == (str(theirs), repr(theirs), f"{theirs}")


@pytest.mark.parametrize("arguments", [(7, "own", 1), ("Op", None, 1), ("Op", "own", "1")])
def test_a_schema_refuses_arguments_of_the_wrong_type(arguments):
    with pytest.raises(TypeError):
        defs.OpSchema(*arguments)


def test_an_attribute_gives_back_the_default_that_it_was_made_from():
    default = defs.get_schema("Elu").attributes["alpha"].default_value
    assert defs.OpSchema.Attribute("gain", default).default_value == default
