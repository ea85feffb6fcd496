"""Compile operators' expressions into functions, which the evaluator calls as it does kernels."""

from onnxsmith_codegen.emit.rendering import Files, render
from onnxsmith_codegen.emit.source import Group, call, identifiers
from onnxsmith_codegen.model import Domain, Expression, OperatorVersion


class KernelEmitter:
    """Emits one domain's expressions as the module `expressions.<folder>` of `package`."""

    def __init__(self, domain: Domain, package: str, folder: str) -> None:
        self._domain, self._folder = domain, folder
        self._module = f"{package}.expressions.{folder}"
        titles: dict[tuple[str, Expression], str] = {}
        for operator in domain.operators:
            for version in operator.versions:
                if isinstance(version.kernel, Expression):
                    titles.setdefault((operator.name, version.kernel), f"{operator.name}_{version.since}")
        names = identifiers(titles.values())
        self._functions = {key: names[title] for key, title in titles.items()}

    def record(self, version: OperatorVersion) -> Group | None:
        """The record by which an operator finds its function."""
        kernel = version.kernel
        if kernel is None:
            return None
        renamed = {"renamed": dict(kernel.renamed)} if kernel.renamed else {}
        if isinstance(kernel, Expression):
            return call("Kernel", self._functions[version.name, kernel], self._module, is_expression=True, **renamed)
        return call("Kernel", kernel.function, *filter(None, [kernel.module]), **renamed)

    def files(self) -> Files:
        if not self._functions:
            return {}
        imports = {name for _, expression in self._functions for name in expression.imports}
        return {
            "expressions/__init__.py": render("package.py", doc="What operators compute, where an expression says it."),
            f"expressions/{self._folder}.py": render(
                "expressions.py",
                doc=f"The expressions of {self._domain.name}.",
                uses_numpy="np" in imports,
                helpers=sorted(imports - {"np"}),
                functions={name: expression for (_, expression), name in self._functions.items()},
            ),
        }
