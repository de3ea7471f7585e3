"""Prefixed names, kept to the spellings that every reader takes."""

import re
from collections.abc import Mapping

# Turtle allows more, but readers differ at its edges, and a full IRI is never wrong.
_LETTERS = "A-Za-zÀ-ÖØ-öø-˿Α-ωЀ-ӿ"
_PREFIX = re.compile(f"(?:[{_LETTERS}][{_LETTERS}0-9_-]*)?")
_LOCAL_NAME = f"[{_LETTERS}0-9_][{_LETTERS}0-9_-]*"


class Prefixes:
    """The prefixes that a document can declare. Of two for one namespace, the first is used."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self.declared = {name: iri for name, iri in prefixes.items() if _PREFIX.fullmatch(name)}
        self.starts = tuple(f"<{iri}" for iri in self.declared.values())
        """A term that starts with none of these has no prefixed name."""
        self._by_namespace = {iri: name for name, iri in reversed(self.declared.items())}
        longest_first = sorted(self._by_namespace, key=len, reverse=True)
        namespaces = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._split = re.compile(f"<({namespaces})({_LOCAL_NAME})>").match

    def name(self, term: str) -> str | None:
        """Give the prefixed name of an `<iri>`, if it has one."""
        found = self._split(term)
        return f"{self._by_namespace[found[1]]}:{found[2]}" if found else None
