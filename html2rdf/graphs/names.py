"""Showing RDF terms to people: `schema:name` for an IRI, and `"2.50"^^xsd:decimal` for a value."""

import re
from collections.abc import Mapping

from html2rdf.engine.naming import RESERVED_FRAGMENT
from html2rdf.errors import printable, quoted
from html2rdf.formats.prefixes import Prefixes
from html2rdf.terms import BUILT_IN_PREFIXES, split_literal

NAME_PREDICATES = (
    "<https://schema.org/name>",
    "<http://schema.org/name>",
    "<http://www.w3.org/2000/01/rdf-schema#label>",
    "<http://www.w3.org/2004/02/skos/core#prefLabel>",
    "<http://purl.org/dc/terms/title>",
    "<http://purl.org/dc/elements/1.1/title>",
    "<http://xmlns.com/foaf/0.1/name>",
)
"""The predicates that give a resource its main name."""
_LONGEST_TEXT = 70
"""The number of characters of a literal that are shown."""
_LONGEST_IRI = 200


class Names:
    """The short forms of N-Triples terms, which are safe to print on a terminal."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        others = {name: iri for name, iri in BUILT_IN_PREFIXES.items() if name not in prefixes}
        self._prefixes = Prefixes({**prefixes, **others})

    def prefixed(self, iri: str) -> str | None:
        """Return the prefixed name of an IRI, or None if no prefix fits."""
        return self._prefixes.name(f"<{iri}>")

    def show(self, term: str, start: int = 0, *, bare: bool = False) -> str:
        """Return the short form of a term.

        A literal's text is shown from the position `start`. With `bare`, its datatype is left out.
        """
        if not term.startswith('"'):
            if len(term) > _LONGEST_IRI:
                term = f"{term[: _LONGEST_IRI // 2]}…{term[-_LONGEST_IRI // 2 :]}"
            return printable(self._prefixes.name(term) or term)
        text, suffix = split_literal(term)
        if suffix.startswith("^^"):
            suffix = "" if bare else "^^" + self.show(suffix.removeprefix("^^"))
        elif suffix:
            suffix = "@" + in_usual_case(suffix.removeprefix("@"))
        return quoted(f"…{text[start:]}" if start else text, _LONGEST_TEXT) + printable(suffix)

    def show_change(self, old: str, new: str) -> str:
        """Return `old -> new`. Long texts are shown from shortly before their first difference."""
        start = 0
        if old.startswith('"') and new.startswith('"'):
            texts = split_literal(old)[0], split_literal(new)[0]
            pairs = enumerate(zip(*texts, strict=False))
            first = next((at for at, (a, b) in pairs if a != b), min(map(len, texts)))
            if texts[0] != texts[1] and max(map(len, texts)) > _LONGEST_TEXT:
                start = max(0, first - _LONGEST_TEXT // 3)
        shown = [self.show(old, start), self.show(new, start)]
        if shown[0].split() == shown[1].split():  # A no-break space looks like any other space.
            shown = [text.replace("\xa0", r"\xa0").replace("\u202f", r"\u202f") for text in shown]
        return " -> ".join(shown)


def is_nameless(term: str) -> bool:
    """Return whether a term is a blank node, or an IRI that a run has generated."""
    return term.startswith("_:") or (term.startswith("<") and RESERVED_FRAGMENT in term)


def local_name(iri: str) -> str:
    """Return the last part of an IRI: `name` for `https://schema.org/name`."""
    return re.split("[/#:]", iri.rstrip("/#:"))[-1]


def in_usual_case(tag: str) -> str:
    """Return a language tag in its usual letter case: `zh-hant-tw` becomes `zh-Hant-TW`."""
    language, *subtags = tag.lower().split("-")
    for place, subtag in enumerate(subtags):
        if len(subtag) == 1:  # An extension starts here, and is all in lower case.
            break
        subtags[place] = {2: subtag.upper(), 4: subtag.capitalize()}.get(len(subtag), subtag)
    return "-".join([language, *subtags])
