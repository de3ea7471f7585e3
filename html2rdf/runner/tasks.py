"""The tasks that a worker can be given: to extract a page, to recheck one, or to finish one."""

from typing import NamedTuple, TypeAlias

from html2rdf.page import Page, Source
from html2rdf.sources.files import File


class Recheck(NamedTuple):
    """The task of reading a page, and extracting it only if its content has changed.

    A state asks for this when a file's size and times cannot prove that the file is unchanged.
    """

    source: Source
    last_digest: bytes
    """The hash of the page's content in the last good run. Empty if there is none to compare."""

    @property
    def size(self) -> int:
        """The expected number of bytes of markup, by which tasks are divided among workers."""
        return self.source.size

    def digest_now(self, page: Page) -> bytes:
        """Return the hash of the page's present content, to compare with `last_digest`."""
        return content_digest(page, is_file=isinstance(self.source, File))


class FinishDraft(NamedTuple):
    """The task of finishing a `Pending` page, once all pages have declared their keys."""

    label: str
    draft: bytes

    @property
    def size(self) -> int:
        """The size of the draft in bytes, by which tasks are divided among workers."""
        return len(self.draft)


Task: TypeAlias = Source | Recheck | FinishDraft
"""One unit of work for a worker. A bare `Source` is a page to extract."""


def content_digest(page: Page, *, is_file: bool = False) -> bytes:
    """Return a hash of a page's markup and of the facts that decide how the markup is read.

    A file's key in the state already covers those facts, so all hard links to one file have one
    hash. A page that was given as a tree has no bytes to hash, and the result is empty.
    """
    from hashlib import sha256

    markup = page.markup
    if isinstance(markup, bytes):
        digest = sha256(markup)
    elif isinstance(markup, str):
        digest = sha256(markup.encode("utf-8", "surrogatepass"))
    else:
        return b""
    if not is_file:
        # The cell that holds the markup has been hashed already.
        cells = page.cells and [
            (name, True if cell is markup else cell) for name, cell in page.cells.items()
        ]
        facts = type(markup), page.iri, page.variant, page.encoding, page.media_type, cells
        digest.update(ascii(facts).encode())
    return digest.digest()[:16]
