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
    """Keeps apart the resources of pages that share an IRI: a row's cells, a capture's time."""
    key: str = field(default="", repr=False, compare=False)
    stamp: str | None = field(default=None, repr=False, compare=False)
    """For a fetched page, what the next run needs to ask the server whether it has changed."""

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

    @property
    def key(self) -> str:
        """What the page is known by from run to run, even if it fails. It may be empty."""

    @property
    def stamp(self) -> str | None:
        """Cheap to get, and another one whenever the page has changed. None if there is no such."""

    def load(self, size_limit: int) -> Page:
        """Read the page, or raise `PageError`."""


@dataclass(eq=False, repr=False)
class Unreadable:
    """Stands where a page should have been, so that the run reports it in its turn."""

    label: str
    reason: str
    iri: str | None = None
    size: int = 0
    row: Page | None = None
    """The row of a feed that it stands for, which is still written back."""
    _: KW_ONLY
    key: str = ""
    is_gone: bool = False
    """The server says that there is no such page, which is more than a failure to give it."""
    hides_pages: bool = False
    """It stands for an unknown number of pages, as a folder that cannot be listed does."""
    stamp = None

    def load(self, size_limit: int) -> Page:
        raise PageError(self.reason)


@dataclass(eq=False, repr=False)
class Unchanged:
    """A page that the server did not send, since it is as `Needs.stamp_of` remembered it."""

    key: str
    stamp: str
    label: str
    iri: str
    size = 0

    def load(self, size_limit: int) -> Page:
        raise PageError("was not sent by the server, as it has not changed")


def too_large(size_limit: int) -> PageError:
    return PageError(
        f"is over the size limit of {size_limit / 1e6:g} MB; raise it with --size-limit"
    )
