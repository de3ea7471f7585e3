"""Defines `Visit`, the record of one attempt to fetch or render a page."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from html2rdf.page import Page, Source, Unreadable
from html2rdf.sources.web.messages import Request
from html2rdf.sources.web.urls import Url
from html2rdf.sources.web.validators import HttpStamp

RequestKey: TypeAlias = tuple[object, ...]
"""A value that is equal for identical HTTP requests, so that they can share one response."""
PageWarnings: TypeAlias = list[tuple[str, str]]
"""The warnings about one page. Each is a pair of a general message and a detail, such as a URL."""


@dataclass
class Rendering:
    """The HTML that a browser made of one page, and of the further pages that `browse` led to."""

    markups: list[str] = field(default_factory=list)
    failure: str | None = None
    """Why the page after the last of `markups` could not be read, if that is so."""
    has_more: bool = False
    """Whether the page limit stopped a `next` step that could have gone on."""
    empty_page: int = 0
    """The number of the page at which `next` ended, if it had no items and may be an error page."""

    def further_pages(
        self, first: Page | Unreadable, iri_of: Callable[[str], str | None]
    ) -> Iterator[Page | Unreadable]:
        """Yield the pages after `first`, named `URL#page=2` and so on, and then any failure.

        After a failure, each later page that a state knows fails too, so that the state keeps it.
        `iri_of(key)` must return the IRI that a page had in the last good run, or None.
        """
        number = 2
        if isinstance(first, Page):
            for markup in self.markups[1:]:
                yield _numbered(replace(first, markup=markup), number)
                number += 1
            if self.failure:
                page = _numbered(first, number)
                yield Unreadable(page.label, self.failure, page.iri, key=page.key)
                number += 1
            elif not (self.empty_page and iri_of(f"{first.key}#page={self.empty_page + 1}")):
                return
        elif first.is_gone:
            return
        while first.key and (iri := iri_of(key := f"{first.key}#page={number}")):
            yield Unreadable(iri, "was not reached, as `browse` stopped before it", iri, key=key)
            number += 1


def _numbered(page: Page, number: int) -> Page:
    """Return a page with `#page=N` added to each of its names."""
    suffix = f"#page={number}"
    if not page.iri:
        page = replace(page, variant=f"{page.variant}{suffix[1:]}")
    iri = page.iri and page.iri.partition("#")[0] + suffix
    return replace(page, iri=iri, origin=page.label + suffix, key=page.key and page.key + suffix)


@dataclass
class Visit:
    """One attempt to fetch a URL, or to render a local page, together with its outcome.

    The crawl sets the first group of fields. The second group is filled in during the attempt.
    """

    request: Request
    is_from_user: bool = False
    """Whether the user gave this URL as an input, so robots.txt and origin limits do not apply."""
    is_link: bool = False
    """Whether this URL was found as a link in another page, and not in a sitemap or the inputs."""
    key: str = ""
    """The normalized URL that identifies the requested page from one run to the next."""
    stamp: HttpStamp | None = None
    """The page's ETag and modification date from the last successful run, if they were stored."""
    previous_url: Url | None = None
    """The URL at which this page was found, after redirects, in the last successful run."""

    redirect_path: list[Url] = field(default_factory=list)
    """The requested URL, and then each URL that a redirect named, even one that was not fetched."""
    source: Source | None = None
    """The page that the visit produced, or its failure. It is None if the URL was skipped."""
    rendering: Rendering = field(default_factory=Rendering)
    skip_reason: str | None = None
    """Why the URL was deliberately not fetched, such as "that robots.txt disallows"."""
    final_url: Url | None = None
    """The URL of the page that the visit reached after redirects, or None if it reached no page.

    If this is set and `source` is None, an earlier visit has already read that page.
    """
    status: int = 0
    """The HTTP status of the last response, or 0 if none arrived."""
    is_private: bool = False
    """Whether the page is at a private network address, so that its links may lead to others."""
    is_cached: bool = False
    """Whether the page's body came from the `--cache` folder."""
    was_requested: bool = False
    """Whether the URL passed the checks on its origin and robots.txt, and so cost a request."""
    has_temporary_redirect: bool = False
    warnings: PageWarnings = field(default_factory=list)
    cookies: list[tuple[Url, str]] = field(default_factory=list)
    """The `Set-Cookie` headers that the visit received, each with the URL that sent it."""
    shared_requests: list[RequestKey] = field(default_factory=list)
    """The keys of this visit's HTTP requests whose responses are kept for other visits to reuse."""

    @property
    def size(self) -> int:
        """The size in bytes of the pages that the visit produced, or 0 if there are none."""
        further_size = sum(map(len, self.rendering.markups[1:]))
        return (self.source.size if self.source else 0) + further_size
