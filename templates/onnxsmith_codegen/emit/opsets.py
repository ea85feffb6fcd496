"""Emit the subpackage `opsets`: a class for each version of each domain, whose methods are builders."""

import re
from collections.abc import Sequence

from onnxsmith_codegen.emit.builders import BuilderModule
from onnxsmith_codegen.emit.rendering import Files, render
from onnxsmith_codegen.emit.source import identifiers, import_statement
from onnxsmith_codegen.model import DEFAULT_DOMAIN, Domain


def emit_opsets(domains: Sequence[Domain]) -> Files:
    """Classes share builders by assignment: a subclass could not change a signature and stay well typed."""
    files: Files = {}
    homes: dict[str, str] = {}
    folders = identifiers((domain.name for domain in domains), ["base"])
    for domain in sorted(domains, key=lambda domain: folders[domain.name]):
        folder = folders[domain.name]
        stem = _class_stem(domain.name)
        while any(re.fullmatch(rf"{stem}\d+", name) for name in homes):
            stem += "_"
        builders = _emit_builders(domain, f"opsets/{folder}", files)
        files[f"opsets/{folder}/__init__.py"] = render("package.py", doc=f"The builders of {domain.name}.")
        methods = identifiers(sorted(operator.name for operator in domain.operators))
        first = min((operator.versions[0].since for operator in domain.operators), default=1)
        for version in range(first, domain.latest + 1):
            current = (operator.at(version) for operator in domain.operators)
            members = {v.name: builders[v.name, v.since] for v in current if v and not v.deprecated}
            homes[f"{stem}{version}"] = f"{folder}.v{version}"
            files[f"opsets/{folder}/v{version}.py"] = render(
                "opset.py",
                doc=f"Version {version} of {domain.name}.",
                name=f"{stem}{version}",
                domain=domain,
                version=version,
                builder_import=import_statement(".", sorted({each.partition(".")[0] for each in members.values()})),
                methods={method: members[name] for name, method in methods.items() if name in members},
            )
    doc = "A class of operator builders for each version of each domain. Each is imported when first asked for."
    files["opsets/__init__.py"] = render("lazy_index.py", doc=doc, homes=homes)
    return files


def _emit_builders(domain: Domain, folder: str, files: Files) -> dict[tuple[str, int], str]:
    """Add a module for each subject to `files`. Returns `module.function` for each operator and version."""
    builders: dict[tuple[str, int], str] = {}
    for subject, name in identifiers(domain.by_subject).items():
        module = BuilderModule(domain.by_subject[subject])
        if module.functions:
            # With the underscore, no method in a class body can hide the module.
            files[f"{folder}/_{name}.py"] = module.render(f"Builders of {domain.name}: {subject.replace('_', ' ')}.")
            builders |= {key: f"_{name}.{function}" for key, function in module.functions.items()}
    return builders


def _class_stem(domain: str) -> str:
    """`Opset` after the words of a reversed DNS name but the first: `MicrosoftOpset`, and `MlOpset` for ai.onnx.ml."""
    standard = f"{domain}.".startswith(f"{DEFAULT_DOMAIN}.")
    rest = domain.removeprefix(DEFAULT_DOMAIN) if standard else domain.split(".", 1)[-1]
    (stem,) = identifiers(["".join(word.capitalize() for word in re.split(r"[\W_]+", rest)) + "Opset"]).values()
    return stem
