"""Seeded ways to damage a model. Some leave it valid: the oracles decide."""

from onnxsmith import AttributeProto, ModelProto, TensorProto, helper, numpy_helper
from onnxsmith._core.messages import adopt
from onnxsmith._core.walk import nested_graphs
from onnxsmith._helper.attributes import VALUE_FIELDS

DAMAGES = []
OPERATORS = [
    "Relu",
    "Add",
    "MatMul",
    "Concat",
    "Cast",
    "Shape",
    "Not",
    "Gather",
    "Reshape",
    "Upsample",
    "Constant",
    "If",
]


def damage(function):
    DAMAGES.append(function)
    return function


class Site:
    """A model, and random parts of it. A damage that finds no part to work on raises IndexError."""

    def __init__(self, model, rng):
        self.model, self.rng, self.pick = model, rng, rng.choice
        tops = [model.graph, *model.functions]
        inner = [graph for body in tops for graph in nested_graphs(body)]
        self.bodies, self.graphs = tops + inner, [model.graph, *inner]
        self.body, self.graph = self.pick(self.bodies), self.pick(self.graphs)

    def index(self, items):
        return self.pick(range(len(items)))

    def node(self):
        return self.pick(self.body.node)

    def attribute(self, *kinds):
        found = [attribute for node in self.body.node for attribute in node.attribute]
        return self.pick([attribute for attribute in found if not kinds or attribute.type in kinds])

    def info(self):
        return self.pick([*self.graph.input, *self.graph.output, *self.graph.value_info])

    def tensor_type(self):
        proto = self.info().type
        while (kind := proto.WhichOneof("value")) in ("sequence_type", "optional_type"):
            proto = getattr(proto, kind).elem_type
        return proto.tensor_type

    def tensor(self):
        held = [item.t for node in self.graph.node for item in node.attribute if item.HasField("t")]
        return self.pick([*self.graph.initializer, *held])

    def function(self):
        return self.pick(self.model.functions)

    def value(self):
        made = [name for body in self.bodies for node in body.node for name in node.output]
        return self.pick(made + [info.name for graph in self.graphs for info in (*graph.input, *graph.initializer)])

    def dtype(self):
        return self.pick([0, 1, 1, 2, 6, 7, 7, 8, 9, 10, 11, 14, 16, 17, 22, 27, 99])

    def misspelt(self, text):
        index = self.index(text)
        return self.pick([text[:index] + text[index + 1 :], text + "s", text.swapcase()])

    def number(self, old):
        return self.pick([0, 1, -1, 2, 3, 7, -9, old % 1000 + 1, old % 1000 - 1])

    def drop(self, items):
        del items[self.index(items)]

    def repeat(self, items):
        items.append(self.pick(items))

    def rename(self, names, name):
        names[self.index(names)] = name


def named(**damages):
    for name, function in damages.items():
        function.__name__ = name
        DAMAGES.append(function)


named(
    drop_input=lambda site: site.drop(site.node().input),
    add_input=lambda site: site.node().input.append(site.pick(["", site.value()])),
    empty_input=lambda site: site.rename(site.node().input, ""),
    rewire_input=lambda site: site.rename(site.node().input, site.value()),
    misspell_input=lambda site: site.rename(site.node().input, site.misspelt(site.value())),
    shuffle_inputs=lambda site: site.node().input.reverse(),
    drop_output=lambda site: site.drop(site.node().output),
    add_output=lambda site: site.node().output.append(site.pick(["", "extra"])),
    empty_output=lambda site: site.rename(site.node().output, ""),
    reuse_output=lambda site: site.rename(site.node().output, site.value()),
    drop_node=lambda site: site.drop(site.body.node),
    repeat_node=lambda site: site.repeat(site.body.node),
    change_operator=lambda site: setattr(site.node(), "op_type", site.pick(OPERATORS)),
    misspell_operator=lambda site: setattr(node := site.node(), "op_type", site.misspelt(node.op_type)),
    change_domain=lambda site: setattr(site.node(), "domain", site.pick(["ai.onnx.ml", "other", ""])),
    change_overload=lambda site: setattr(site.node(), "overload", "other"),
    drop_attribute=lambda site: site.drop(site.node().attribute),
    repeat_attribute=lambda site: site.repeat(site.node().attribute),
    add_attribute=lambda site: site.node().attribute.append(helper.make_attribute(site.pick(["axis", "__x"]), 0)),
    misspell_attribute=lambda site: setattr(item := site.attribute(), "name", site.misspelt(item.name)),
    mislabel_attribute=lambda site: setattr(site.attribute(), "type", site.pick([0, *VALUE_FIELDS])),
    overfill_attribute=lambda site: site.attribute().floats.append(1),
    hollow_attribute=lambda site: (item := site.attribute(*VALUE_FIELDS)).ClearField(VALUE_FIELDS[item.type]),
    change_integer=lambda site: setattr(item := site.attribute(AttributeProto.INT), "i", site.number(item.i)),
    change_integers=lambda site: site.rename(site.attribute(AttributeProto.INTS).ints, site.number(1)),
    shorten_integers=lambda site: site.drop(site.attribute(AttributeProto.INTS).ints),
    misspell_string=lambda site: setattr(item := site.attribute(AttributeProto.STRING), "s", item.s + b"x"),
    refer_to_nothing=lambda site: setattr(site.attribute(), "ref_attr_name", "nothing"),
    drop_graph_input=lambda site: site.drop(site.graph.input),
    repeat_graph_input=lambda site: site.repeat(site.graph.input),
    drop_graph_output=lambda site: site.drop(site.graph.output),
    repeat_graph_output=lambda site: site.repeat(site.graph.output),
    rename_declaration=lambda site: setattr(site.info(), "name", site.pick(["", "other", site.value()])),
    clear_type=lambda site: site.info().ClearField("type"),
    change_type=lambda site: setattr(site.tensor_type(), "elem_type", site.dtype()),
    clear_part_of_type=lambda site: site.tensor_type().ClearField(site.pick(["elem_type", "shape"])),
    change_dimension=lambda site: setattr(site.pick(site.tensor_type().shape.dim), "dim_value", site.number(4)),
    name_dimension=lambda site: setattr(site.pick(site.tensor_type().shape.dim), "dim_param", "N"),
    drop_dimension=lambda site: site.drop(site.tensor_type().shape.dim),
    add_dimension=lambda site: site.tensor_type().shape.dim.add(dim_value=2),
    add_value_info=lambda site: site.graph.value_info.append(
        helper.make_tensor_value_info(site.value(), site.dtype(), site.pick([None, [], [5]]))
    ),
    clear_graph_name=lambda site: site.graph.ClearField("name"),
    drop_initializer=lambda site: site.drop(site.graph.initializer),
    repeat_initializer=lambda site: site.repeat(site.graph.initializer),
    rename_tensor=lambda site: setattr(site.tensor(), "name", site.pick(["", site.value()])),
    change_tensor_type=lambda site: setattr(site.tensor(), "data_type", site.dtype()),
    change_tensor_dims=lambda site: site.tensor().dims.append(site.pick([-1, 0, 1, 2, 2**62])),
    cut_tensor=lambda site: setattr(tensor := site.tensor(), "raw_data", tensor.raw_data[:-1]),
    pad_tensor=lambda site: setattr(tensor := site.tensor(), "raw_data", tensor.raw_data + bytes(8)),
    add_tensor_field=lambda site: getattr(site.tensor(), site.pick(["float_data", "int64_data"])).append(1),
    mark_external=lambda site: setattr(site.tensor(), "data_location", TensorProto.EXTERNAL),
    change_ir_version=lambda site: setattr(site.model, "ir_version", site.pick([-1, 0, 2, 3, 4, 8, 99])),
    change_opset=lambda site: setattr(
        site.pick(site.model.opset_import), "version", site.pick([-1, 0, 99, *range(7, 24)])
    ),
    drop_opset=lambda site: site.drop(site.model.opset_import),
    repeat_metadata=lambda site: [site.model.metadata_props.add(key="k") for _ in range(2)],
    repeat_function=lambda site: site.repeat(site.model.functions),
    drop_function_input=lambda site: site.drop(site.function().input),
    drop_function_output=lambda site: site.drop(site.function().output),
    drop_function_attribute=lambda site: site.drop(site.function().attribute),
    drop_function_opset=lambda site: site.drop(site.function().opset_import),
    change_function_opset=lambda site: setattr(site.pick(site.function().opset_import), "version", site.number(12)),
    rename_function_value=lambda site: site.rename(
        getattr(site.function(), site.pick(["input", "output"])), site.pick(["", site.value()])
    ),
)


@damage
def reorder_nodes(site):
    nodes = site.body.node
    nodes.append(nodes[index := site.index(nodes)])
    del nodes[index]


@damage
def share_node_name(site):
    site.node().name = site.node().name = "twin"


@damage
def retype_attribute(site):
    attribute = site.attribute()
    attribute.CopyFrom(helper.make_attribute(attribute.name, site.pick([1, 1.5, "text", [1, 2], [0.5]])))


@damage
def wrap_type(site):
    proto = site.info().type
    proto.CopyFrom(site.pick([helper.make_sequence_type_proto, helper.make_optional_type_proto])(proto))


@damage
def change_constant(site):
    tensor = site.tensor()
    if tensor.data_type != TensorProto.INT64 or not 8 <= len(tensor.raw_data) <= 64:
        raise IndexError
    start = site.index(tensor.raw_data) // 8 * 8
    value = site.number(3).to_bytes(8, "little", signed=True)
    tensor.raw_data = tensor.raw_data[:start] + value + tensor.raw_data[start + 8 :]


@damage
def recurse(site):
    function = site.function()
    function.node.append(helper.make_node(function.name, function.input, ["again"], domain=function.domain))
    function.opset_import.add(domain=function.domain, version=1)


def with_constants(model, case):
    """All tensor inputs but the first become initializers."""
    pairs = list(zip(model.graph.input, case.data_sets[0][0], strict=False))
    for info, value in pairs[1:]:
        if info.type.HasField("tensor_type") and model.ir_version > 3:
            tensor = adopt(value, TensorProto) if hasattr(value, "raw_data") else numpy_helper.from_array(value)
            model.graph.initializer.append(tensor)
            model.graph.initializer[-1].name = info.name
            model.graph.input.remove(info)


def in_function(model, case):
    """The nodes move into a function, which takes the first one's plain attributes from its call."""
    graph = model.graph
    inputs, outputs = ([info.name for info in infos] for infos in ((*graph.input, *graph.initializer), graph.output))
    function = helper.make_function("local", "Body", [*dict.fromkeys(inputs)], outputs, graph.node, model.opset_import)
    call = helper.make_node("Body", function.input, outputs, domain="local")
    for attribute in function.node[0].attribute:
        if attribute.type != AttributeProto.GRAPH:
            call.attribute.append(attribute)
            function.attribute.append(attribute.name)
            attribute.ClearField(VALUE_FIELDS[attribute.type])
            attribute.ref_attr_name = attribute.name
    del graph.node[:]
    graph.node.append(call)
    model.functions.append(function)
    model.opset_import.add(domain="local", version=1)
    model.ir_version = max(model.ir_version, 8)


def in_branches(model, case):
    """The nodes move into both branches of an If, and capture the inputs."""
    graph = model.graph
    branch = helper.make_graph(graph.node, "branch", [], graph.output)
    for info in graph.output:
        info.name += "_chosen"
    del graph.node[:]
    outputs = [info.name for info in graph.output]
    graph.node.append(helper.make_node("If", ["which"], outputs, then_branch=branch, else_branch=branch))
    graph.input.append(helper.make_tensor_value_info("which", TensorProto.BOOL, []))


def variant(case, rng):
    """An operator's test model, as it is or set in one of the ways in which real models hold operators."""
    model = adopt(case.model, ModelProto)
    for change in rng.choice([(), (with_constants,), (in_function,), (in_branches,), (with_constants, in_branches)]):
        change(model, case)
    return model


def damaged(model, rng):
    """A changed copy of `model`, and the name of what was done to it."""
    original = model.SerializeToString()
    while True:
        copy, chosen = ModelProto.FromString(original), rng.choice(DAMAGES)
        try:
            chosen(Site(copy, rng))
        except IndexError:
            continue
        if copy.SerializeToString() != original:
            return copy, chosen.__name__
