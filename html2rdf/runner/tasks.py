"""What a worker can be given: a page, a page to compare with its last content, or a draft."""

from typing import NamedTuple

from html2rdf.page import Page, Source
from html2rdf.runner.results import Draft
from html2rdf.sources.files import File


class Recheck(NamedTuple):
    """A page whose stamp cannot show that it is unchanged. It is extracted if its digest is new."""

    source: Source
    digest: bytes

    @property
    def size(self) -> int:
        return self.source.size

    def digest_now(self, page: Page) -> bytes:
        return digest_of(page, is_file=isinstance(self.source, File))


Task = Source | Recheck | Draft


def digest_of(page: Page, *, is_file: bool = False) -> bytes:
    """Of the markup and all that decides how it is read. Empty for a tree, which has no bytes.

    For a file, the state's key decides the rest, so hard links to one file have one digest.
    """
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
