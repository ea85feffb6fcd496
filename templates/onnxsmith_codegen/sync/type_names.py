"""Spell a set of types with few words, by the sets that typesets.yaml names."""

from collections.abc import Iterable

from onnxsmith_codegen.model import TypeSet, without_tensor


class TypeSpeller:
    def __init__(self, typesets: Iterable[TypeSet]) -> None:
        self._terms = {
            pattern.format(typeset.name): frozenset(map(pattern.format, typeset.members))
            for typeset in typesets
            for pattern in ("{}", "seq({})", "optional({})")
        }

    def spell(self, types: frozenset[str]) -> str | list[str]:
        """One expression, or a list of them: the named sets that cover most, then the types left over."""
        fitting = {term: members for term, members in self._terms.items() if members <= types}
        terms, left = [], set(types)
        while fitting:
            best = max(fitting, key=lambda term: (len(fitting[term] & left), -len(fitting[term])))
            if len(fitting[best] & left) < 2:
                break
            terms.append(best)
            left -= fitting[best]
        terms += sorted(map(without_tensor, left), key=lambda term: (term.count("("), term))
        return terms[0] if len(terms) == 1 else terms
