"""A visit to one URL or local page, and what came of it."""

from dataclasses import dataclass, field
from typing import TypeAlias

from html2rdf.page import Source
from html2rdf.sources.web.messages import Request
from html2rdf.sources.web.urls import Url
from html2rdf.sources.web.validators import Stamp

RequestKey: TypeAlias = tuple[object, ...]


@dataclass
class Visit:
    request: Request
    is_listed: bool = False
    """Whether the user gave the URL, so that neither the scope nor robots.txt applies."""
    is_link: bool = False
    key: str = ""
    stamp: Stamp | None = None
    last_url: Url | None = None
    """Where it ended in the last good run, which the stamp is from too."""

    route: list[Url] = field(default_factory=list)
    """The URL that was asked for, and each that a redirect named, even if it was not fetched."""
    source: Source | None = None
    skipped: str | None = None
    url: Url | None = None
    """Where it ended, if there is a page. With no source, that page has been visited already."""
    is_private: bool = False
    is_cached: bool = False
    is_diverted: bool = False
    """Whether a temporary redirect was on the way."""
    warnings: list[tuple[str, str]] = field(default_factory=list)
    """The kind of each, and its example."""
    cookies: list[tuple[Url, str]] = field(default_factory=list)
    shared: list[RequestKey] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.source.size if self.source else 0
