"""Reads sitemaps (sitemaps.org), and follows robots.txt and sitemap indexes to the listed pages.

A sitemap may be XML, RSS, Atom, or plain text with one URL on each line.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import filterfalse
from typing import NamedTuple
from xml.parsers import expat

from html2rdf.dom.decoding import decode
from html2rdf.errors import PageError, quoted
from html2rdf.page import Unreadable
from html2rdf.redaction import is_secret_parameter, redact_queries
from html2rdf.sources.web.links import QueuedLink
from html2rdf.sources.web.messages import PageGone, Request, Response
from html2rdf.sources.web.robots import sitemaps_in_robots
from html2rdf.sources.web.urls import Url, web_url

MOST_SITEMAPS = 50_000
"""The most sitemap files that are read for one `--sitemap` option."""
MOST_URLS = 5_000_000
"""The most page URLs that are taken from all the sitemaps of one `--sitemap` option."""
MOST_LEVELS = 5
"""How deeply sitemap indexes may be nested. The file that `--sitemap` names is level 1."""

_QUERY_HASH_DIGITS = 16
_PAGE_PATHS = {
    ("urlset", "url", "loc"),
    ("rss", "channel", "item", "link"),
    ("feed", "entry", "link"),
}
"""The paths of the XML elements that hold a page's URL: in a sitemap, in RSS and in Atom."""
_SITEMAP_PATH = ("sitemapindex", "sitemap", "loc")
_ROOT_ELEMENTS = {path[0] for path in (*_PAGE_PATHS, _SITEMAP_PATH)}
_LONGEST_PATH = max(map(len, _PAGE_PATHS))
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""")
_ROBOTS_LINE = re.compile(r"^[ \t]*(?:user-agent|sitemap)\s*:", re.I | re.M)
_CDATA_OR_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.S)


class Sitemap(NamedTuple):
    """The content of one sitemap file: the URLs of the pages and other sitemaps that it lists."""

    pages: list[str]
    sitemaps: list[str]
    error: str | None = None
    """Why the sitemap could not be read in full, such as "is not a sitemap", or else None."""


class SitemapWalk:
    """Finds all the pages that one `--sitemap` URL leads to, directly or through other sitemaps."""

    def __init__(self, start: Request, fetch: Callable[[Request, bool], Response]) -> None:
        """`fetch(request, is_from_user)` must download one sitemap, or raise `PageError`.

        If `start` is the home page of a site, the walk begins at the site's robots.txt.
        """
        if start.url.key == f"{start.url.origin}/":
            start = replace(start, url=Url(f"{start.url.text}robots.txt", start.url.origin))
        self._start = start
        self._fetch = fetch
        self._queue = deque([(start, 1)])
        """The requests for the sitemaps that are still to be read, each with its nesting level."""
        self._seen = {start.url.key}
        self._url_count = 0
        self._has_failed = False

    def links(self) -> Iterator[QueuedLink | Unreadable]:
        """Yield a link for each listed page, and an `Unreadable` for each sitemap with an error.

        A sitemap is fetched only when the caller has taken all the links of the one before it.
        """
        while self._queue:
            yield from self._read_sitemap(*self._queue.popleft())
        if not self._url_count and not self._has_failed:
            yield self._fail(self._start, "lists no pages", key="")

    def _read_sitemap(self, request: Request, level: int) -> Iterator[QueuedLink | Unreadable]:
        key = sitemap_key(request.url)
        try:
            response = self._fetch(request, level == 1)
            sitemap = parse_sitemap(response.body, response.url.key.endswith("/robots.txt"))
        except PageError as failure:
            yield self._fail(request, str(failure), key, is_gone=isinstance(failure, PageGone))
            return
        error = self._queue_inner_sitemaps(sitemap, key, response, level)
        for link in sitemap.pages[: MOST_URLS - self._url_count]:
            if url := web_url(link, response.url.text):
                yield QueuedLink(url.as_given, response.is_private, from_local=False, sitemap=key)
            else:
                error = error or _bad_link_message(link)
        self._url_count += len(sitemap.pages)
        if self._url_count > MOST_URLS:
            self._queue.clear()
            error = f"leads past {MOST_URLS:,} URLs; give the sitemaps in several runs"
        if error:
            is_partly_read = bool(sitemap.pages or sitemap.sitemaps)
            yield self._fail(request, error, "" if is_partly_read else key)

    def _queue_inner_sitemaps(
        self, sitemap: Sitemap, key: str, response: Response, level: int
    ) -> str | None:
        """Queue the sitemaps that a sitemap index lists. Return the index's error, if any."""
        error = sitemap.error
        for link in sitemap.sitemaps:
            url = web_url(link, response.url.text)
            if not url:
                error = error or _bad_link_message(link)
            elif level == MOST_LEVELS or len(self._seen) == MOST_SITEMAPS:
                error = f"leads past {MOST_LEVELS} levels or {MOST_SITEMAPS:,} sitemaps"
            elif url.key not in self._seen:
                self._seen.add(url.key)
                request = replace(
                    self._start, url=url, may_be_private=response.is_private, sitemap=key
                )
                self._queue.append((request, level + 1))
        return error

    def _fail(
        self, request: Request, reason: str, key: str, *, is_gone: bool = False
    ) -> Unreadable:
        """Record that a sitemap has an error, and return the `Unreadable` that reports it."""
        self._has_failed = True
        return Unreadable(
            redact_queries(request.url.text),
            redact_queries(reason),
            key=key,
            is_gone=is_gone,
            hides_pages=True,
            sitemap=request.sitemap,
        )


def sitemap_key(url: Url) -> str:
    """Return the text that identifies a sitemap from run to run, and that is safe to store.

    A token in the query may change, so it is left out. The rest of the query tells apart sitemaps
    such as `?page=1` and `?page=2`. It is hashed, in case it holds a token that was not recognized.
    """
    address = url.key.partition("?")[0]
    rest = "&".join(filterfalse(is_secret_parameter, url.parameters))
    digest = f" {sha256(rest.encode()).hexdigest()[:_QUERY_HASH_DIGITS]}" if rest else ""
    return f"sitemap {address}{digest}"


def _bad_link_message(link: str) -> str:
    return f"lists {quoted(link)}, which is not a web address"


def parse_sitemap(content: bytes, is_robots: bool) -> Sitemap:
    """Return the URLs in a sitemap, a sitemap index, an RSS or Atom feed, or a robots.txt file.

    Malformed content raises nothing: the result holds the URLs found so far, and an `error`.
    """
    declaration = _DECLARED_ENCODING.match(content)
    try:
        text = decode(content, declaration[1].decode() if declaration else "utf-8").strip()
    except LookupError:
        return Sitemap([], [], "declares an encoding that is not known")
    if text.startswith("<"):
        return _XmlReader().read(text)
    if is_robots or _ROBOTS_LINE.search(text):
        sitemaps = sitemaps_in_robots(text)
        return Sitemap([], sitemaps, None if sitemaps else "names no sitemap; give one's own URL")
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    urls = [line for line in lines if line.lower().startswith(("http://", "https://"))]
    if lines and len(urls) == len(lines):
        return Sitemap(urls, [])
    return Sitemap(urls, [], "is not a sitemap, in XML or with a URL a line")


class _NotASitemap(Exception):
    """Stops the XML parser when a document turns out not to be an acceptable sitemap."""


class _XmlReader:
    """Collects the URLs in one XML sitemap, sitemap index, RSS feed or Atom feed."""

    def __init__(self) -> None:
        self._sitemap = Sitemap([], [])
        self._path: tuple[str, ...] = ()
        self._depth = 0
        self._root_prefix = ""
        self._text: list[str] = []

    def read(self, text: str) -> Sitemap:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start_element
        parser.EndElementHandler = self._end_element
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = self._refuse_entity
        # Hand-made sitemaps often leave the `&` of a query unescaped.
        text = _CDATA_OR_BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text)
        try:
            parser.Parse(text, True)
        except _NotASitemap as error:
            return self._sitemap._replace(error=str(error))
        except expat.ExpatError as error:
            message = f"is not well-formed XML: {error}" if self._path else "is not a sitemap"
            return self._sitemap._replace(error=message)
        return self._sitemap

    def _start_element(self, name: str, attributes: dict[str, str]) -> None:
        if not self._depth:
            self._root_prefix = name[: name.find(":") + 1]
            if name.lower() == "html":
                raise _NotASitemap("is not a sitemap, but an HTML page")
            if name.removeprefix(self._root_prefix) not in _ROOT_ELEMENTS:
                raise _NotASitemap("is not a sitemap")
        # The path is cut off below the deepest element that matters, so deep nesting stays cheap.
        ancestors = self._path[: min(self._depth, _LONGEST_PATH)]
        # Only the root's prefix is removed, so an extension's `image:loc` is not taken for `loc`.
        self._path = (*ancestors, name.removeprefix(self._root_prefix))
        self._depth += 1
        self._text.clear()
        # Atom has the URL in an attribute: `<link href="...">`.
        if attributes.get("rel", "alternate") == "alternate" and self._path[0] == "feed":
            self._text.append(attributes.get("href", ""))

    def _end_element(self, name: str) -> None:
        path = self._path[: self._depth]
        self._depth -= 1
        if url := "".join(self._text).strip():
            if path in _PAGE_PATHS:
                self._sitemap.pages.append(url)
            elif path == _SITEMAP_PATH:
                self._sitemap.sitemaps.append(url)
        self._text.clear()

    def _refuse_entity(self, *_: object) -> None:
        raise _NotASitemap("declares entities, which a sitemap may not")
