"""A page: the unit of work, of failure and of output."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Protocol

DEFAULT_SIZE_LIMIT = 200_000_000


@dataclass(slots=True)
class Page:
    """Markup that is already in memory.

    `markup` is text, bytes, an lxml tree, or a parsel or Scrapy selector.
    """

    markup: object = field(repr=False)
    iri: str | None = None
    _: KW_ONLY
    name: str | None = None
    """What messages and `source_info` call the page. The default is its IRI."""
    encoding: str | None = None
    """Outranks a `<meta>` charset, as an HTTP header does."""
    media_type: str | None = None
    cells: Mapping[str, str] | None = None
    """The row of a feed that the markup came from."""
    variant: str = ""
    """Keeps apart the resources of pages that share an IRI: a row's number, a capture's time."""

    @property
    def size(self) -> int:
        return len(self.markup) if isinstance(self.markup, str | bytes) else 0

    @property
    def label(self) -> str:
        return self.name or self.iri or "<page>"

    def load(self, size_limit: int) -> "Page":
        return self


class Source(Protocol):
    """A page that may not be read yet. It pickles, so that a worker can do the reading."""

    @property
    def size(self) -> int:
        """Roughly how many bytes of markup to expect, for sharing out the work."""

    @property
    def label(self) -> str:
        """What messages call the page."""

    def load(self, size_limit: int) -> Page:
        """Read the page, or raise `PageError`."""
