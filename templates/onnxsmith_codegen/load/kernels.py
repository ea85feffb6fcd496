"""Read what an operator computes: a numpy expression, or the name of a kernel."""

import ast
import re
from collections.abc import Collection, Mapping
from functools import cache

from onnxsmith_codegen.emit.source import identifiers
from onnxsmith_codegen.errors import unknown
from onnxsmith_codegen.limits import MAX_DEPTH
from onnxsmith_codegen.load.document import Entry, flag_in, mapping_in
from onnxsmith_codegen.load.runtime_source import folders_of, public_functions
from onnxsmith_codegen.model import Expression, Kernel

_PACKAGE = "onnxsmith._evaluation.kernels"

HELPERS = ("highest", "lowest", "reduce", "reduced_axes")
"""What `onnxsmith_generated.expression_helpers` offers."""
RESERVED = ("np", "len", *HELPERS)
"""The names that an input or an attribute cannot have in Python."""

# Only what computes: numpy can also read and write files.
_NUMPY = """
    abs add all any arange arccos arccosh arcsin arcsinh arctan arctan2 arctanh argmax argmin argsort array asarray
    bitwise_and bitwise_or bitwise_xor bool_ broadcast_to cbrt ceil clip concatenate copysign cos cosh cumprod cumsum
    diagonal diff divide dot e einsum equal exp exp2 expand_dims expm1 flip float16 float32 float64 floor floor_divide
    fmax fmin fmod full_like greater greater_equal heaviside hypot inf int8 int16 int32 int64 invert isfinite isinf
    isnan left_shift less less_equal log log10 log1p log2 logaddexp logical_and logical_not logical_or logical_xor
    matmul max maximum mean median min minimum mod moveaxis multiply nan nan_to_num negative nonzero not_equal
    ones_like outer pad pi power prod reciprocal repeat reshape right_shift rint roll round sign signbit sin sinh sort
    sqrt square squeeze stack std subtract sum swapaxes take take_along_axis tan tanh tensordot tile trace transpose
    tril triu trunc uint8 uint16 uint32 uint64 var where zeros_like linalg.det linalg.inv linalg.norm linalg.solve
""".split()  # noqa: SIM905
_ARRAY_MEMBERS = ("T", "astype", "clip", "dtype", "kind", "ndim", "reshape", "shape", "size")
_SYNTAX = (
    *(ast.BinOp, ast.BoolOp, ast.Call, ast.Compare, ast.Constant, ast.IfExp, ast.List, ast.Slice, ast.Subscript),
    *(ast.Tuple, ast.UnaryOp, ast.keyword, ast.boolop, ast.cmpop, ast.expr_context, ast.operator, ast.unaryop),
)


def read_kernel(
    record: Mapping[str, Entry], domain: str, attributes: Collection[str], *, standard: bool
) -> Expression | Kernel | None:
    """What one version computes. `attributes` are those of all the operator's versions."""
    if "kernel" in record and "expression" in record:
        later = max(record["kernel"], record["expression"], key=lambda entry: entry.place.line)
        raise later.error("an operator has a `kernel` or an `expression`, not both. Set the other to null.")
    if "kernel" not in record and "expression" not in record:
        return None
    inputs = mapping_in(record, "inputs")
    spellings = identifiers([*inputs, *attributes], RESERVED)
    renamed = tuple((name, spellings[name]) for name in attributes if spellings[name] != name)
    if "kernel" in record:
        return Kernel(*_function(record["kernel"], domain, standard), renamed)
    entry = record["expression"]
    tree = _parsed(entry)
    used = _names(entry, tree, [*spellings.values(), *HELPERS, "len"])
    return Expression(
        source=ast.unparse(tree),
        inputs=tuple(
            "*" * flag_in(parameter.mapping(), "variadic") + spellings[name] for name, parameter in inputs.items()
        ),
        attributes=tuple(spellings[name] for name in attributes if spellings[name] in used and name not in inputs),
        imports=tuple(name for name in ("np", *HELPERS) if name in used),
        renamed=renamed,
    )


def _function(entry: Entry, domain: str, standard: bool) -> tuple[str, str]:
    """The module and the name of a kernel. The standard's stand in the file that is named as the schema's."""
    named = re.fullmatch(r"(?:([\w.]+)\.)?(\w+)", entry.finished())
    if named is None or not (named[1] or standard):
        raise entry.error("expected a function with its module, such as .kernels.scale or package.module.function.")
    if not named[1]:
        known = _runtime_functions(identifiers([domain])[domain], entry.place.path.stem)
        if named[2] not in known:
            raise unknown(entry.place, "kernel", named[2], known)
    return named[1] or "", named[2]


@cache
def _runtime_functions(folder: str, subject: str) -> list[str]:
    paths = [root / folder / f"{subject}.py" for root in folders_of(_PACKAGE)]
    return [function.name for path in paths if path.exists() for function in public_functions(path)]


def _parsed(entry: Entry) -> ast.expr:
    try:
        return ast.parse(" ".join(entry.finished().splitlines()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise entry.error(f"this is no Python expression: {getattr(error, 'msg', error)}.") from None


def _names(entry: Entry, node: ast.AST, known: Collection[str], depth: int = 0) -> set[str]:
    """The names in an expression. Refuses whatever else than compute it might do."""
    if depth > MAX_DEPTH:
        raise entry.error(f"the expression is nested deeper than the limit of {MAX_DEPTH}.")
    if isinstance(node, ast.Name):
        if node.id not in known:
            raise unknown(entry.place, "name", node.id, known)
        return {node.id}
    if isinstance(node, ast.Attribute):
        owner = node.value.value if isinstance(node.value, ast.Attribute) else node.value
        if isinstance(owner, ast.Name) and owner.id == "np":
            if (function := ast.unparse(node).removeprefix("np.")) not in _NUMPY:
                raise unknown(entry.place, "numpy function", function, _NUMPY)
            return {"np"}
        if node.attr not in _ARRAY_MEMBERS:
            raise unknown(entry.place, "member of an array", node.attr, _ARRAY_MEMBERS)
    elif not isinstance(node, _SYNTAX):
        raise entry.error(f"an expression cannot hold `{ast.unparse(node)}`. Name a `kernel` for that.")
    return set().union(*(_names(entry, child, known, depth + 1) for child in ast.iter_child_nodes(node)))
