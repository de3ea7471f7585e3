"""Noticing that a site sends us to a sign-in or maintenance page in place of those asked for."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeAlias
from urllib.parse import unquote

from html2rdf.page import Page, Source, Unreadable
from html2rdf.sources.web.urls import Url
from html2rdf.sources.web.visits import Visit

Finished: TypeAlias = Visit | Source

MOST_HELD_PAGES, MOST_HELD_BYTES = 1000, 32_000_000
"""A page that was redirected waits this long for another to end at the same place."""
_SIGN_IN = re.compile(
    r"/(?:\w+[-_.])?(?:log[-_]?[io]n|sign[-_]?[io]n|sso|authorize)(?:[./]\w*)?$", re.I
)
_SPELLING = re.compile(r"^https?://(?:www\.)?|/(?:index\.\w+)?(?=\?|$)")
_TITLE = re.compile(rb"<title[^>]{0,99}>([^<]{0,300})", re.I)


def without_diversions(visits: Iterable[Finished]) -> Iterator[Finished]:
    """The same visits in order, but those that were sent to one other page have failed."""
    held: list[tuple[Finished, set[object]]] = []
    arrivals: Counter[object] = Counter()
    size = 0
    for visit in visits:
        places = _places(visit) if isinstance(visit, Visit) else set()
        if not places and not held:
            yield visit
            continue
        arrivals.update(places)
        held.append((visit, places))
        size += visit.size
        if len(held) >= MOST_HELD_PAGES or size >= MOST_HELD_BYTES:
            yield from _judged(held, arrivals)
            held, size = [], 0
    yield from _judged(held, arrivals)


def _judged(
    held: list[tuple[Finished, set[object]]], arrivals: Counter[object]
) -> Iterator[Finished]:
    for visit, places in held:
        if places and isinstance(visit, Visit) and (what := _fault(visit, places, arrivals)):
            asked, reason = visit.request.url.text, f"redirects to {_end(visit).text}, {what}"
            visit.source, visit.url = Unreadable(asked, reason, asked, key=visit.key), None
        yield visit


def _fault(visit: Visit, places: set[object], arrivals: Counter[object]) -> str | None:
    if _is_sign_in(end := _end(visit)):
        return "a sign-in page; give a valid login, as with --header 'Cookie: …'"
    if any(arrivals[place] > 1 for place in places):
        return "where temporary redirects send other URLs too; is the site down?"
    last = _respelt(visit.last_url) if visit.last_url else ""
    if last != _respelt(end) and last in map(_respelt, visit.route):
        return "for the time being, in place of the page that it gave last time"
    return None


def _end(visit: Visit) -> Url:
    """Where it was sent. The crawl may not have been allowed to go there."""
    if visit.skipped and visit.route:
        return visit.route[-1]
    return visit.url or visit.request.url


def _places(visit: Visit) -> set[object]:
    """The marks by which two visits are seen to end at one page. Empty if this one is in order."""
    start, end = visit.request.url, _end(visit)
    # A local file that the browser has rendered has an empty URL, and so no key.
    if end == start or end.key == start.key:
        return set()
    # Links such as "add to basket" always lead to one page. Those that gave their own are known.
    if visit.is_link and (not visit.last_url or visit.last_url.key == end.key):
        return set()
    if not (visit.is_diverted or _is_sign_in(end)) or _is_sign_in(start):
        return set()
    if _respelt(start) == _respelt(end):
        return set()
    path, _, query = end.key.partition("?")
    places: set[object] = {end.key}
    if (
        query
        and isinstance(visit.source, Page)
        and isinstance(markup := visit.source.markup, bytes)
    ):
        places.add((path, hash(markup)))
        # As in `/wait?back=/item/1`.
        if unquote(start.key.removeprefix(start.origin)) in unquote(query):
            places.add((path, title[1] if (title := _TITLE.search(markup)) else b""))
    return places


def _respelt(url: Url) -> str:
    """The same for URLs that differ only in the scheme, `www.`, a final slash or `index.html`."""
    return _SPELLING.sub("", url.key)


def _is_sign_in(url: Url) -> bool:
    return bool(_SIGN_IN.search(url.key.removeprefix(url.origin).partition("?")[0]))
