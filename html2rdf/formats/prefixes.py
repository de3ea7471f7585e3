"""Shortening IRIs to prefixed names such as `schema:name`, in spellings that all parsers accept."""

import re
from collections.abc import Mapping

# Turtle allows more characters, but parsers disagree on the rare ones. A full IRI is never wrong.
_LETTERS = "A-Za-zÀ-ÖØ-öø-˿Α-ωЀ-ӿ"
_PREFIX = re.compile(f"(?:[{_LETTERS}][{_LETTERS}0-9_-]*)?")
_LOCAL_NAME = f"[{_LETTERS}0-9_][{_LETTERS}0-9_-]*"


class Prefixes:
    """The prefixes that an output document can declare, and the shortening of IRIs with them.

    If two prefixes have the same namespace, the first is used.
    """

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self.declared = {name: iri for name, iri in prefixes.items() if _PREFIX.fullmatch(name)}
        """The namespace of each prefix whose name is valid in Turtle."""
        self.term_starts = tuple(f"<{iri}" for iri in self.declared.values())
        """Each namespace with `<` before it. A term that starts otherwise has no prefixed name."""
        self._by_namespace = {iri: name for name, iri in reversed(self.declared.items())}
        longest_first = sorted(self._by_namespace, key=len, reverse=True)
        # With no namespaces, `(?!)` makes a pattern that never matches.
        namespaces = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._split = re.compile(f"<({namespaces})({_LOCAL_NAME})>").match

    def name(self, term: str) -> str | None:
        """Return the prefixed name of an `<iri>` term, such as `schema:name`, or None."""
        found = self._split(term)
        return f"{self._by_namespace[found[1]]}:{found[2]}" if found else None
