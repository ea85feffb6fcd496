"""Read function bodies and conversions, check them against the operators, and attach them."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from pathlib import Path

from jinja2 import nodes

from onnxsmith_codegen.errors import SourceLine, SpecError, require_known, unknown, warn
from onnxsmith_codegen.load.templates import Macros, RoutineReader, Use, check_name, parse_template
from onnxsmith_codegen.model import DEFAULT_DOMAIN, Domain, ElementType, Operator, OperatorVersion, domain_in_models
from onnxsmith_codegen.routines import (
    COMMON,
    CONVERSION_OPSET,
    CONVERSION_QUERIES,
    SELF,
    Body,
    BodyFile,
    Conversion,
    Routine,
)

_SUFFIX = ".onnxtxt"
_KEYS = ("fixed", "contextual", "imports")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
# NUL stands for an expression.
_NODE = re.compile(r"[^<>=]*=\s*(?P<operator>[A-Za-z_][\w.]*)\s*(?:<(?P<attributes>[^>]*)|\()")
_ATTRIBUTE_NAME = re.compile(r"(?:^|,)\s*(\w+)\s*(?::\s*\w+\s*)?=")
_WHOLE_NODE = re.compile(r"(?P<outputs>[\w\s,]*)=[^=()]*(?:<[^()]*>\s*)?\((?P<inputs>[\w\s,\0]*)\)\s*")
_READABLE_KINDS = ("int", "ints", "float", "floats")


def attach_bodies(
    root: Path, domains: Sequence[Domain], dtypes: Sequence[ElementType], others: Sequence[Domain] = ()
) -> tuple[Domain, ...]:
    """Give each of `domains` the bodies in its folder under `root`. They may also call the operators of `others`."""
    known = {domain.name: domain for domain in (*others, *domains)}
    own = [domain.name for domain in domains]
    for entry in sorted(root.glob("[!.]*")):
        if entry.is_dir() and entry.name not in own:
            raise SpecError(entry, f"no domain has this name. There are: {', '.join(own)}.")
        if entry.suffix.lower() == _SUFFIX and entry.name != COMMON + _SUFFIX and entry.is_file():
            raise SpecError(entry, f"move this file to the folder of its domain: {', '.join(own)}.")
    constants = {dtype.name for dtype in dtypes}
    shared: Macros = {}
    path = root / f"{COMMON}{_SUFFIX}"
    common = _template(root, path, constants, shared, _refuse_body) if path.exists() else None
    readers = (_DomainReader(domain, known) for domain in domains)
    return tuple(replace(reader.read(root, constants, shared), common=common) for reader in readers)


def _template(
    root: Path,
    path: Path,
    constants: Collection[str],
    visible: Macros,
    read_body: Callable[[nodes.CallBlock, RoutineReader, SourceLine], Routine],
) -> BodyFile:
    """Read one file, and add its macros to `visible`."""
    macros, bodies = [], []
    for node in parse_template(path):
        place = SourceLine(path, node.lineno)
        reader = RoutineReader(path, constants, visible)
        if isinstance(node, nodes.Macro):
            check_name(node.name, place, visible)
            macros.append(reader.read(node.name, node, needs_text=False))
            visible[node.name] = macros[-1], reader.uses
        else:
            bodies.append(read_body(node, reader, place))
    return BodyFile(path.stem, path.relative_to(root.parent).as_posix(), tuple(macros), tuple(bodies))


def _refuse_body(node: nodes.CallBlock, reader: RoutineReader, place: SourceLine) -> Routine:
    raise SpecError(place, "this file holds only macros. Move the body to the folder of its operator's domain.")


@dataclass
class _DomainReader:
    domain: Domain
    known: Mapping[str, Domain]
    bodies: dict[tuple[str, int], Body] = field(default_factory=dict)
    conversions: dict[str, Conversion] = field(default_factory=dict)

    def read(self, root: Path, constants: Collection[str], shared: Macros) -> Domain:
        paths = (path for path in sorted((root / self.domain.name).glob("[!.]*")) if path.suffix.lower() == _SUFFIX)
        templates = tuple(_template(root, path, constants, dict(shared), self._block) for path in paths)
        operators = tuple(replace(op, versions=tuple(map(self._attached, op.versions))) for op in self.domain.operators)
        for before, after in chain.from_iterable(pairwise(operator.versions) for operator in operators):
            if before.body and not (after.body or after.bodiless):
                problem = f"{before.name}-{before.since} has a function body, but version {after.since} has none."
                warn(after.place, f"{problem} Add {after.since} to a body's versions, or write `bodiless: true`.")
        return replace(self.domain, operators=operators, templates=templates)

    def _attached(self, version: OperatorVersion) -> OperatorVersion:
        step = version.step and replace(
            version.step, up=self._found(version.step.up), down=self._found(version.step.down)
        )
        return replace(version, body=self.bodies.get((version.name, version.since)), step=step)

    def _found(self, named: Conversion | None) -> Conversion | None:
        if named is None or "." in named.name:
            return named
        require_known(named.place, "conversion", named.name, self.conversions)
        return self.conversions[named.name]

    def _block(self, node: nodes.CallBlock, reader: RoutineReader, place: SourceLine) -> Routine:
        assert isinstance(node.call.node, nodes.Name)
        return (self._body if node.call.node.name == "body" else self._conversion)(node, reader, place)

    def _conversion(self, node: nodes.CallBlock, reader: RoutineReader, place: SourceLine) -> Routine:
        name, options = _options(node.call, ["opset"], place)
        check_name(name, place, [*reader.macros, *self.conversions])
        opset = _opset(options.get("opset", CONVERSION_OPSET), self.known[DEFAULT_DOMAIN], place)
        versions = [
            version
            for operator in self.domain.operators
            if any(each.name == name for v in operator.versions if v.step for each in v.step.conversions.values())
            for version in operator.versions
        ]
        if not versions:
            raise SpecError(place, f"no delta names this conversion. Write `convert: {{down: {name}}}` or `up` in one.")
        routine = reader.read(name, node, needs_text=False)
        self.conversions[name] = Conversion(name, place, place.path.stem, opset)
        for use in reader.uses:
            if use.query and use.text is not None:
                _check_query(use.query, str(use.text), use.place, versions, is_conversion=True)
            elif use.text is not None:
                self._check_text(use.text, use.place, versions, [""], is_conversion=True)
        return routine

    def _body(self, node: nodes.CallBlock, reader: RoutineReader, place: SourceLine) -> Routine:
        name, options = _options(node.call, _KEYS, place)
        operator = _find(self.domain, name, place)
        imports = dict(self._imports(options.get("imports", {}), place))
        offers = [(key, *offer) for key in _KEYS[:2] for offer in self._offers(operator, options.get(key, []), place)]
        if not offers:
            raise SpecError(place, "say which versions this body defines, with `fixed=[...]` or `contextual=[...]`.")
        versions = [version for _, version, _ in offers]
        routine = reader.read(f"{name}_{min(version.since for version in versions)}", node)
        for key, version, opsets in offers:
            if (name, version.since) in self.bodies:
                raise SpecError(place, f"{name}-{version.since} already has a body.")
            if key == "fixed":
                _check_fixed(version, reader.uses, place)
            body = Body(place.path.stem, routine.name, opsets, key == "contextual", tuple(imports.items()))
            self.bodies[name, version.since] = body
        for use in reader.uses:
            if use.query in CONVERSION_QUERIES:
                raise SpecError(use.place, f"only a conversion can call `{use.query}`.")
            if use.query and use.text is not None:
                _check_query(use.query, str(use.text), use.place, versions)
            elif use.text is not None:
                self._check_text(use.text, use.place, versions, imports)
        _check_values([use for use in reader.uses if use.query is None], versions, place)
        return routine

    def _imports(self, imports: object, place: SourceLine) -> Iterator[tuple[str, int]]:
        if not isinstance(imports, dict):
            raise SpecError(place, 'write the imports as {"ai.onnx": 18}.')
        for name, opset in imports.items():
            others = [other for other in self.known if other != self.domain.name]
            if name not in others:
                raise unknown(place, "other domain", str(name), others)
            yield domain_in_models(name), _opset(opset, self.known[name], place)

    def _offers(
        self, operator: Operator, offers: object, place: SourceLine
    ) -> Iterator[tuple[OperatorVersion, tuple[int, ...]]]:
        if isinstance(offers, list) and all(isinstance(since, int) for since in offers):
            offers = {since: [since] for since in offers}
        if not isinstance(offers, dict) or not all(opsets and isinstance(opsets, list) for opsets in offers.values()):
            raise SpecError(place, "write versions as [13, 18], or with their opsets as {13: [13, 18]}.")
        versions = {version.since: version for version in operator.versions}
        for since, opsets in offers.items():
            if since not in versions:
                raise SpecError(place, f"{operator.name} has no version {since!r}; it has {list(versions)}.")
            yield versions[since], tuple(sorted({_opset(opset, self.domain, place) for opset in opsets}))

    def _check_text(
        self,
        line: str,
        place: SourceLine,
        versions: Sequence[OperatorVersion],
        imports: Collection[str],
        *,
        is_conversion: bool = False,
    ) -> None:
        """Check the names that are plain to see. The rest takes a parser, which the generator does not have."""
        text = _bare(line)
        if '"' in text:
            raise SpecError(place, "a string must end on the line where it starts.")
        for reference in re.findall(r"@(\w+)(?![\w\0])", text):
            require_known(place, "attribute", reference, _attribute_names(versions))
        node = _NODE.match(text)
        if node is None or (re.search(r"\)\s*=>", text[node.end() - 1 :]) and not node["attributes"]):
            return
        domain, _, name = node["operator"].rpartition(".")
        domain = domain or DEFAULT_DOMAIN
        if domain != self.domain.name and domain_in_models(domain) not in imports:
            raise SpecError(place, f'{name} is of another domain. Add imports={{"{domain}": VERSION}} to the body.')
        called = versions if is_conversion and name == SELF else _find(self.known[domain], name, place).versions
        for attribute in _ATTRIBUTE_NAME.findall(node["attributes"] or ""):
            require_known(place, f"attribute of {name}", attribute, _attribute_names(called))


def _options(call: nodes.Call, keys: Collection[str], place: SourceLine) -> tuple[str, dict[str, object]]:
    try:
        context = nodes.EvalContext(call.environment)  # type: ignore[arg-type]
        options = {keyword.key: keyword.value.as_const(context) for keyword in call.kwargs}
        (name,) = (argument.as_const(context) for argument in call.args)
    except (nodes.Impossible, ValueError, TypeError):
        raise SpecError(
            place, 'start a body as in {% body "Name", fixed=[1] %}, and a conversion with its name.'
        ) from None
    for key in options:
        require_known(place, "key", key, keys)
    return str(name), options


def _find(domain: Domain, name: str, place: SourceLine) -> Operator:
    operators = {operator.name: operator for operator in domain.operators}
    require_known(place, "operator", name, operators)
    return operators[name]


def _opset(opset: object, domain: Domain, place: SourceLine) -> int:
    if not isinstance(opset, int) or not 1 <= opset <= domain.latest:
        raise SpecError(place, f"{domain.name} has opsets 1 to {domain.latest}, not {opset!r}.")
    return opset


def _attribute_names(versions: Sequence[OperatorVersion]) -> set[str]:
    return {attribute.name for version in versions for attribute in version.attributes}


def _bare(line: str) -> str:
    return _STRING.sub("\0", line).partition("#")[0]


def _check_values(lines: Sequence[Use], versions: Sequence[OperatorVersion], place: SourceLine) -> None:
    """Where each line is one node that spells out its outputs, every value that is needed must be among them."""
    matches = [(node, use.place) for use in lines if (node := _WHOLE_NODE.fullmatch(_bare(use.text or "")))]
    parameters = [parameter for version in versions for parameter in version.inputs + version.outputs]
    if len(matches) < len(lines) or any(parameter.option == "variadic" for parameter in parameters):
        return
    defined = {name.strip() for node, _ in matches for name in node["outputs"].split(",")}
    known = defined | {parameter.name for version in versions for parameter in version.inputs}
    for node, line in matches:
        for name in map(str.strip, node["inputs"].split(",")):
            if name and "\0" not in name:
                require_known(line, "value", name, known)
    for output in (output for version in versions for output in version.outputs):
        if output.name not in defined:
            raise SpecError(place, f"no node of this body gives the output {output.name!r}.")


def _check_fixed(version: OperatorVersion, uses: Sequence[Use], place: SourceLine) -> None:
    for use in uses:
        if use.query:
            raise SpecError(use.place, f"`{use.query}` asks about the node, so the body must be `contextual`.")
    if any(parameter.option == "variadic" for parameter in version.inputs + version.outputs):
        raise SpecError(place, f"{version.name} is variadic, so its body must be `contextual`.")


def _check_query(
    query: str, subject: str, place: SourceLine, versions: Sequence[OperatorVersion], *, is_conversion: bool = False
) -> None:
    attributes = {attribute.name: attribute for version in versions for attribute in version.attributes}
    inputs = {parameter.name for version in versions for parameter in version.inputs}
    outputs = {parameter.name for version in versions for parameter in version.outputs}
    graphs = [name for name in attributes if attributes[name].kind == "graph"]
    subjects: dict[str, tuple[str, Collection[str]]] = {
        "attribute": ("attribute", attributes),
        "is_reference": ("attribute", attributes),
        "result_dtype": ("graph attribute", graphs),
        "results_differ": ("graph attribute", graphs),
        "has": ("input, output or attribute", {*inputs, *outputs, *attributes}),
        "names": ("input or output", inputs | outputs),
    }
    # A conversion knows the types of outputs too, and may name one of the values of a variadic parameter.
    values = {*inputs, *outputs, *(f"{name}_0" for name in inputs)} if is_conversion else inputs
    what, known = subjects.get(query, ("input", values))
    require_known(place, what, subject, known)
    if query == "attribute" and not (attributes[subject].kind in _READABLE_KINDS or attributes[subject].choices):
        raise SpecError(place, f"only numbers and strings with choices can be read. Pass this on as @{subject}.")
