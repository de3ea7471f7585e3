"""A page: the unit of work, of failure and of output."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Protocol

from html2rdf.errors import PageError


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
    origin: str | None = None
    """What messages call it instead, such as the path that the user typed."""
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
        return self.origin or self.name or self.iri or "<page>"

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

    @property
    def iri(self) -> str | None: ...

    def load(self, size_limit: int) -> Page:
        """Read the page, or raise `PageError`."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Stands where a page should have been, so that the run reports it in its turn."""

    label: str
    reason: str
    iri: str | None = None
    size: int = 0
    row: Page | None = None
    """The row of a feed that it stands for, which is still written back."""

    def load(self, size_limit: int) -> Page:
        raise PageError(self.reason)


def too_large(size_limit: int) -> PageError:
    return PageError(
        f"is over the size limit of {size_limit / 1e6:g} MB; raise it with --size-limit"
    )
