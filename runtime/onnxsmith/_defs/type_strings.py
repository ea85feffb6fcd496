"""Type strings such as `seq(tensor(float))`."""

from functools import lru_cache

from onnxsmith_generated.dtypes import BY_TEXT


@lru_cache(maxsize=1024)
def canonical(text: str) -> str:
    """The one spelling of a type string: no spaces, and a bare element type as a tensor of it."""
    head, parenthesis, rest = (part.strip() for part in text.partition("("))
    inner = rest.removesuffix(")").strip()
    if not parenthesis:
        return f"tensor({_element(head)})"
    if rest.endswith(")"):
        if head in ("tensor", "sparse_tensor"):
            return f"{head}({_element(inner)})"
        if head in ("seq", "optional"):
            return f"{head}({canonical(inner)})"
        if head == "map":
            key, _, value = inner.partition(",")
            return f"map({_element(key.strip())},{canonical(value)})"
        if head == "opaque":
            return f"opaque({inner.replace(' ', '')})"
    raise ValueError(f"{text!r} is not a type string such as 'tensor(float)' or 'seq(tensor(int64))'")


def _element(name: str) -> str:
    if name not in BY_TEXT:
        raise ValueError(f"{name!r} is neither an element type nor the name of a type constraint")
    return name
