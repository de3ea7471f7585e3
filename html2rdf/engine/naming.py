"""Generating names for the resources that have no IRI of their own.

A name is the page's IRI, then `#h2r-`, the id of the rule that made the resource, and the
resource's path of positions. For example, `#h2r-3f9a1c-2-1` is that rule's first resource under the
second parent. So a name stays the same when something is added under another parent.
"""

from zlib import crc32

RESERVED_FRAGMENT = "#h2r-"
"""The start of the fragment of every IRI that html2rdf generates for a resource."""
_RULE_ID_LENGTH = 6
_LONGEST_PATH = 40
_PAGE_DIGEST_BYTES = 8
_PARENT_DIGEST_BYTES = 5


def rule_id_of(*traits: object) -> str:
    """Return a short hash of a rule's traits, which stands for the rule in generated names."""
    return f"{crc32(ascii(traits).encode()):08x}"[:_RULE_ID_LENGTH]


class ResourceNamer:
    """The generator of IRIs or blank node labels for the unnamed resources of one page."""

    def __init__(self, iri: str, variant: str, *, blank: bool) -> None:
        self._page = f"<{iri}>"
        self._counts: dict[str, int] = {}
        address, has_fragment, _ = iri.partition("#")
        self._head, self._tail = f"<{address}{RESERVED_FRAGMENT}", ">"
        if blank:
            self._head, self._tail = f"_:p{_digest((iri, variant), _PAGE_DIGEST_BYTES)}n", ""
        elif has_fragment or variant:
            self._head += f"{_digest((iri, variant), _PAGE_DIGEST_BYTES)}-"

    def mint(self, rule_id: str, parent: str, count: int = 1) -> list[str]:
        """Return `count` new terms for resources that a rule makes under a parent resource."""
        stem, tail = f"{self._head}{rule_id}{self._path_of(parent)}-", self._tail
        last = self._counts[stem] = self._counts.get(stem, 0) + count
        return [f"{stem}{number}{tail}" for number in range(last - count + 1, last + 1)]

    def _path_of(self, term: str) -> str:
        """Return the part of a generated name that identifies the parent resource.

        This is the parent's own path if that is generated and short, "" for the page, and otherwise
        a hash.
        """
        if term.startswith(self._head):
            path = term[len(self._head) + _RULE_ID_LENGTH :].removesuffix(">")
            if len(path) <= _LONGEST_PATH:
                return path
        return "" if term == self._page else f"-{_digest(term, _PARENT_DIGEST_BYTES)}"


def _digest(value: object, size: int) -> str:
    import hashlib

    return hashlib.blake2b(ascii(value).encode(), digest_size=size).hexdigest()
