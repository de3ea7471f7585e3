"""Pages, and sources from which pages are read. A run extracts, fails and writes page by page."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Protocol, TypeAlias

from html2rdf.errors import PageError

Accept: TypeAlias = tuple[str, ...]
"""The kinds of document that a pipeline takes as pages: "html", which includes XML, and "json"."""
HTML_ONLY: Accept = ("html",)
"""The kinds of document that are pages unless the pipeline has an `accept` key."""
ANY_DOCUMENT: Accept = ("html", "json")
"""Every kind of document that can be a page."""
JSON_TYPE = "application/json"
"""The media type of a page that is a JSON document."""
JSON_START = r'\{\s*"[^"\n]*"\s*:|\[\s*(?:\{\s*"|\[|"|-?[0-9.]+\s*,)|(?:\{\s*\}|\[\s*\])\s*\Z'
"""A pattern for the start of a text that is JSON, and not a piece of HTML such as `[1] Notes`."""


@dataclass(slots=True)
class Page:
    """A page whose markup is already in memory.

    `markup` is text, bytes, an lxml tree, or a parsel or Scrapy selector. `iri` is the page's
    address.
    """

    markup: object = field(repr=False)
    iri: str | None = None
    _: KW_ONLY
    name: str | None = None
    """The name of the page in messages and in `source_info`. The default is the page's IRI."""
    origin: str | None = None
    """A name for the page that only messages use, such as the path that the user typed."""
    encoding: str | None = None
    """The character encoding of the markup. Like an HTTP header, it overrides a `<meta>` charset.
    """
    media_type: str | None = None
    """The media type of the markup, such as `text/html`, if it is known."""
    cells: Mapping[str, str] | None = None
    """The cells of the row that held the markup, by column, if the page came from a feed like CSV.
    """
    variant: str = ""
    """A text that tells apart pages with the same IRI, so that their resources stay separate.

    It comes from the cells of a feed's row, or from the time of a capture in a web archive.
    """
    lacks_scripts: bool = field(default=False, repr=False)
    """True if the browser that saved the page left out its scripts, as Chromium does in MHTML."""
    key: str = field(default="", repr=False, compare=False)
    """The text that identifies the page from one run to the next. It may be empty."""
    stamp: str | None = field(default=None, repr=False, compare=False)
    """For a fetched page, the data with which the next run asks the server if the page changed."""
    sitemap: str = field(default="", repr=False, compare=False)
    """The key of the sitemap that listed the page. Empty if no sitemap did."""

    @property
    def size(self) -> int:
        """The length of the markup in characters or bytes, or 0 if the markup is a parsed tree."""
        return len(self.markup) if isinstance(self.markup, str | bytes) else 0

    @property
    def label(self) -> str:
        """The name of the page in messages: its origin, or else its name, or else its IRI."""
        return self.origin or self.name or self.iri or "<page>"

    @property
    def is_json(self) -> bool:
        """Whether the page is a JSON document, according to its media type."""
        return is_json_type(self.media_type)

    def load(self, size_limit: int) -> "Page":
        """Return the page itself. This method lets a `Page` be used as a `Source`."""
        return self


class Source(Protocol):
    """A page that may not have been read yet. It can be pickled, so that a worker can read it."""

    @property
    def size(self) -> int:
        """The rough size of the markup in bytes, used to divide the work among the workers."""

    @property
    def label(self) -> str:
        """The name of the page in messages."""

    @property
    def iri(self) -> str | None:
        """The IRI of the page, or None if it is not known."""

    @property
    def key(self) -> str:
        """The text that identifies the page from run to run, even if it fails. It may be empty."""

    @property
    def stamp(self) -> str | None:
        """A cheap value that changes whenever the page changes, such as a file's modification time.

        It is None if the source has no such value.
        """

    def load(self, size_limit: int) -> Page:
        """Read and return the page. Raise `PageError` if it is unreadable or too large."""


@dataclass(eq=False, repr=False)
class Unreadable:
    """A placeholder for a page that could not be read, so that it is reported in input order."""

    label: str
    reason: str
    iri: str | None = None
    size: int = 0
    row: Page | None = None
    """The feed row that could not be used as a page. Its cells are still written to the output."""
    _: KW_ONLY
    key: str = ""
    is_gone: bool = False
    """True if the server said that the page does not exist, and did not merely fail to send it."""
    is_diverted: bool = False
    """True if a page of the last good run now redirects elsewhere, which `--force` would accept."""
    hides_pages: bool = False
    """True if the failure hides an unknown number of pages, like a folder that cannot be listed."""
    sitemap: str = ""
    """The key of the sitemap that listed the page. Empty if no sitemap did."""
    stamp = None

    def load(self, size_limit: int) -> Page:
        """Raise `PageError` with the reason why the page could not be read."""
        raise PageError(self.reason)


@dataclass(eq=False, repr=False)
class NotModified:
    """A page that a server or a web archive left out, as it has not changed since the last run.

    That is known from the stamp that `Needs.stamp_of` remembered from that run.
    """

    key: str
    stamp: str
    label: str
    iri: str
    sitemap: str = ""
    """The key of the sitemap that listed the page. Empty if no sitemap did."""
    size = 0

    def load(self, size_limit: int) -> Page:
        """Raise `PageError`, since the server sent no markup for the page."""
        raise PageError("was not sent by the server, as it has not changed")


def is_json_type(media_type: str | None) -> bool:
    """Return whether a media type is one of JSON's, such as `application/vnd.api+json`."""
    return bool(media_type and media_type.endswith(("/json", "+json", "/x-json")))


def too_large(size_limit: int) -> PageError:
    """Return the error for a page that is larger than the size limit, which is in bytes."""
    return PageError(
        f"is over the size limit of {size_limit / 1e6:g} MB; raise it with --size-limit"
    )
