"""Emit operator records: a module for each subject, and an index that finds them without importing them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from onnxsmith_codegen.emit.bodies import BodyEmitter
from onnxsmith_codegen.emit.kernels import KernelEmitter
from onnxsmith_codegen.emit.rendering import Files, render
from onnxsmith_codegen.emit.shapes import shape_statements
from onnxsmith_codegen.emit.source import Code, Group, call, identifiers
from onnxsmith_codegen.model import Attribute, Domain, Operator, OperatorVersion, Parameter, Rule, TypeSet

_RECORDS = ("Attribute", "Body", "Conversion", "Kernel", "Operator", "Parameter", "Rule", "Step")
_RESERVED = (*_RECORDS, "typesets", "tuple", "float", "range", "Dims", "ShapeContext")


@dataclass(frozen=True)
class Definition:
    """The function that builds every version of one operator."""

    function: str
    versions: dict[int, Group]
    shape_functions: dict[tuple[str, ...], str]
    """The name of each function that its patterns compile to, by the function's statements."""

    @property
    def variables(self) -> tuple[Code, ...]:
        return tuple(Code(f"v{since}") for since in self.versions)


def emit_operators(domains: Sequence[Domain], typesets: Sequence[TypeSet], package: str) -> Files:
    """Emit `operators` and `functions` of `package`. Sets in `typesets` are imported by name, others spelled out."""
    files: Files = {}
    index: dict[str, dict[str, tuple[str, str, tuple[int, ...]]]] = {}
    for domain, folder in zip(domains, identifiers(domain.name for domain in domains).values(), strict=True):
        index[domain.name_in_models] = {}
        bodies, kernels = BodyEmitter(domain, package, folder), KernelEmitter(domain, package, folder)
        files |= bodies.files() | kernels.files()
        for subject, module in identifiers(domain.by_subject).items():
            operators = domain.by_subject[subject]
            functions = identifiers((operator.name for operator in operators), _RESERVED)
            definitions = [_definition(op, functions[op.name], typesets, bodies, kernels) for op in operators]
            files[f"operators/{folder}/__init__.py"] = render("package.py", doc=f"The operators of {domain.name}.")
            files[f"operators/{folder}/{module}.py"] = render(
                "operators.py",
                doc=f"Operators of {domain.name}: {subject.replace('_', ' ')}.",
                definitions=definitions,
                **_imports(operators, typesets),
            )
            for operator in operators:
                versions = tuple(version.since for version in operator.versions)
                index[domain.name_in_models][operator.name] = f"{folder}.{module}", functions[operator.name], versions
    files["operators/__init__.py"] = render("operator_index.py", index=index)
    return files


def _imports(operators: Sequence[Operator], typesets: Sequence[TypeSet]) -> dict[str, object]:
    versions = [version for operator in operators for version in operator.versions]
    used = {
        "Attribute": any(version.attributes for version in versions),
        "Body": any(version.body for version in versions),
        "Conversion": any(version.step and version.step.conversions for version in versions),
        "Step": any(version.step for version in versions),
        "Kernel": any(version.kernel for version in versions),
        "Parameter": any(version.inputs or version.outputs for version in versions),
        "Rule": any(version.shape or version.has_patterns for version in versions),
    }
    return {
        "records": [record for record in _RECORDS if used.get(record, True)],
        "uses_patterns": any(version.has_patterns for version in versions),
        "uses_typesets": any(allowed in typesets for version in versions for _, allowed in version.types),
    }


def _definition(
    operator: Operator, function: str, typesets: Sequence[TypeSet], bodies: BodyEmitter, kernels: KernelEmitter
) -> Definition:
    definition = Definition(function, {}, {})
    constructor = "Operator"
    previous: Mapping[str, object] | None = None
    for version in operator.versions:
        fields = _fields(version, typesets) | {"body": version.body and bodies.record(version.body)}
        fields["kernel"] = kernels.record(version)
        fields["step"] = version.step and bodies.step_record(version.step)
        if version.has_patterns:
            # No operator's function starts with an underscore.
            statements, name = tuple(shape_statements(version)), f"_{function}_{version.since}"
            name = definition.shape_functions.setdefault(statements, name)
            fields["shape"] = call("Rule", name, module=Code("__name__"), is_compiled=True)
        previous = previous or _record_defaults(fields)
        definition.versions[version.since] = call(constructor, **_differing(fields, previous))
        constructor, previous = f"v{version.since}._replace", fields
    return definition


def _record_defaults(fields: Mapping[str, object]) -> dict[str, object]:
    """What need not be said of a first version. A record's fields are empty by default."""
    empty = {key: value for key, value in fields.items() if not value and key != "domain"}
    return empty | {"determinism": "deterministic"}


def _differing(fields: Mapping[str, object], baseline: Mapping[str, object]) -> dict[str, object]:
    # By repr, because -0.0 == 0.0.
    return {key: value for key, value in fields.items() if key not in baseline or repr(baseline[key]) != repr(value)}


def _fields(version: OperatorVersion, typesets: Sequence[TypeSet]) -> dict[str, object]:
    rule = version.shape
    return {
        "name": version.name,
        "domain": version.domain,
        "since": version.since,
        "doc": version.doc,
        "note": version.note,
        "inputs": tuple(map(_parameter, version.inputs)),
        "outputs": tuple(map(_parameter, version.outputs)),
        "attributes": tuple(map(_attribute, version.attributes)),
        "types": {
            variable: Code(f"typesets.{allowed.name}") if allowed in typesets else allowed.members
            for variable, allowed in version.types
        },
        "shape": rule and _rule(rule),
        "propagates": version.propagates,
        "determinism": version.determinism,
        "deprecated": version.deprecated,
        "experimental": version.experimental,
        "output_counts": version.output_counts,
        "outputs_counted_by": version.outputs_counted_by,
        "control_results": version.control_results,
        "no_op": tuple((case.input, case.argument, case.equals) for case in version.no_op),
        "simplify": version.simplify,
        "open_attributes": version.open_attributes,
    }


def _rule(rule: Rule) -> Group:
    defaults = {"arguments": (), "module": ""}
    return call("Rule", rule.function, **_differing({key: getattr(rule, key) for key in defaults}, defaults))


def _parameter(parameter: Parameter) -> Group:
    defaults = {"option": "single", "min_arity": 1, "homogeneous": True, "differentiable": None}
    options = _differing({key: getattr(parameter, key) for key in defaults}, defaults)
    patterns = {key: term.source for key in ("shape", "dtype") if (term := getattr(parameter, key))}
    return call("Parameter", parameter.name, parameter.type, parameter.doc, **options, **patterns)


def _attribute(attribute: Attribute) -> Group:
    defaults = {"required": False, "default": None, "choices": (), "minimum": None}
    options = _differing({key: getattr(attribute, key) for key in defaults}, defaults)
    return call("Attribute", attribute.name, attribute.kind, attribute.doc, **options)
