"""From `--sitemap` through robots.txt and indexes to the pages that they list."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace

from html2rdf.errors import PageError, quoted
from html2rdf.page import Unreadable
from html2rdf.sources.web.links import Link
from html2rdf.sources.web.messages import Request, Response
from html2rdf.sources.web.sitemaps import listing_in
from html2rdf.sources.web.urls import Url, web_url

MOST_SITEMAPS = 50_000
MOST_URLS = 5_000_000
MOST_LEVELS = 5


def links_from(
    start: Request, fetch: Callable[[Request, bool], Response]
) -> Iterator[Link | Unreadable]:
    """Each sitemap is fetched when the pages of the last have been taken."""
    if start.url.key == f"{start.url.origin}/":
        start = replace(start, url=Url(f"{start.url.text}robots.txt", start.url.origin))
    waiting, seen, count, has_failed = deque([(start, 1)]), {start.url.key}, 0, False
    while waiting:
        request, level = waiting.popleft()
        pages, sitemaps = list[str](), list[str]()
        try:
            response = fetch(request, level == 1)
            url = response.url
            pages, sitemaps, fault = listing_in(response.body, url.key.endswith("/robots.txt"))
            for link in sitemaps:
                if not (inner := web_url(link, url.text)):
                    fault = fault or f"lists {quoted(link)}, which is not a web address"
                elif level == MOST_LEVELS or len(seen) == MOST_SITEMAPS:
                    fault = f"leads past {MOST_LEVELS} levels or {MOST_SITEMAPS:,} sitemaps"
                elif inner.key not in seen:
                    seen.add(inner.key)
                    asked = replace(start, url=inner, may_be_private=response.is_private)
                    waiting.append((asked, level + 1))
            for link in pages[: MOST_URLS - count]:
                if page := web_url(link, url.text):
                    yield Link(page.as_given, response.is_private, False)
                else:
                    fault = fault or f"lists {quoted(link)}, which is not a web address"
            if (count := count + len(pages)) > MOST_URLS:
                waiting.clear()
                fault = f"leads past {MOST_URLS:,} URLs; give the sitemaps in several runs"
            if fault:
                raise PageError(fault)
        except PageError as error:
            has_failed = True
            key = "" if pages or sitemaps else f"sitemap {request.url.key}"
            yield Unreadable(request.url.text, str(error), key=key, hides_pages=True)
    if not count and not has_failed:
        yield Unreadable(start.url.text, "lists no pages", hides_pages=True)
