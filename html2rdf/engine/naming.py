"""Names for the resources that have no IRI of their own.

A name says where its resource stands: `#h2r-`, the mark of its rule, and its place under its
parent. So it stays the same when something is added under another parent.
"""

from zlib import crc32

RESERVED_FRAGMENT = "#h2r-"
_MARK_LENGTH = 6
_LONGEST_PLACE = 40


def mark_of(*traits: object) -> str:
    return f"{crc32(ascii(traits).encode()):08x}"[:_MARK_LENGTH]


class Names:
    """Those of one page."""

    def __init__(self, iri: str, variant: str, *, blank: bool) -> None:
        self._page = f"<{iri}>"
        self._counts: dict[str, int] = {}
        address, has_fragment, _ = iri.partition("#")
        self._head, self._tail = f"<{address}{RESERVED_FRAGMENT}", ">"
        if blank:
            self._head, self._tail = f"_:p{_digest((iri, variant), 8)}n", ""
        elif has_fragment or variant:
            self._head += f"{_digest((iri, variant), 8)}-"

    def mint(self, mark: str, parent: str, count: int = 1) -> list[str]:
        """The next names of a rule under a resource."""
        stem, tail = f"{self._head}{mark}{self._place_of(parent)}-", self._tail
        last = self._counts[stem] = self._counts.get(stem, 0) + count
        return [f"{stem}{number}{tail}" for number in range(last - count + 1, last + 1)]

    def _place_of(self, term: str) -> str:
        if term.startswith(self._head):
            place = term[len(self._head) + _MARK_LENGTH :].removesuffix(">")
            if len(place) <= _LONGEST_PLACE:
                return place
        return "" if term == self._page else f"-{_digest(term, 5)}"


def _digest(what: object, size: int) -> str:
    import hashlib

    return hashlib.blake2b(ascii(what).encode(), digest_size=size).hexdigest()
