"""Telling by its content that a page has not changed, when its stamp cannot."""

from typing import NamedTuple

from html2rdf.page import Page, Source
from html2rdf.runner.results import Draft
from html2rdf.sources.files import File


class Revisit(NamedTuple):
    """A page for a state. The worker that reads it extracts it only if its digest is another."""

    source: Source
    digest: bytes

    @property
    def size(self) -> int:
        return self.source.size

    def digest_now(self, page: Page) -> bytes:
        return digest_of(page, is_file=isinstance(self.source, File))


Task = Source | Revisit | Draft


def digest_of(page: Page, *, is_file: bool = False) -> bytes:
    """Empty for a tree. All else about a file follows from its IRI, so its links share a digest."""
    from hashlib import sha256

    markup = page.markup
    if not isinstance(markup, str | bytes):
        return b""
    digest = sha256(
        markup if isinstance(markup, bytes) else markup.encode("utf-8", "surrogatepass")
    )
    if not is_file:
        cells = page.cells and [(k, v is markup or v) for k, v in page.cells.items()]
        about = type(markup), page.iri, page.variant, page.encoding, page.media_type, cells
        digest.update(ascii(about).encode())
    return digest.digest()[:16]
