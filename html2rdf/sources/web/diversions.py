"""Detects when a site redirects to a sign-in or maintenance page instead of the requested page.

Such a visit is "diverted". It must count as a failure, or the wrong page's data would be extracted.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeAlias
from urllib.parse import unquote

from html2rdf.page import Page, Source, Unreadable
from html2rdf.sources.web.urls import Url
from html2rdf.sources.web.visits import Visit

_Signatures: TypeAlias = set[object]
"""Values that identify the page a redirect led to. Two visits that share one reached one page."""

# After a suspicious redirect, pages are held back to see whether another visit ends at the same
# page. These two limits bound how many are held.
_MOST_HELD_PAGES = 1000
_MOST_HELD_BYTES = 32_000_000

_SIGN_IN_PATH = re.compile(
    r"/(?:\w+[-_.])?(?:log[-_]?[io]n|sign[-_]?[io]n|sso|authorize)(?:[./]\w*)?$", re.I
)
_MINOR_URL_PARTS = re.compile(r"^https?://(?:www\.)?|/(?:index\.\w+)?(?=\?|$)")
_TITLE = re.compile(rb"<title[^>]{0,99}>([^<]{0,300})", re.I)


def fail_diverted_visits(visits: Iterable[Visit | Source]) -> Iterator[Visit | Source]:
    """Yield the visits in order, marking as failed each that was redirected to a substitute page.

    A substitute is a sign-in page, or a page that temporary redirects send several URLs to, or a
    temporary replacement for the page that the last run got. Local pages pass through unchanged.
    """
    held: list[tuple[Visit | Source, _Signatures]] = []
    held_bytes = 0
    arrivals: Counter[object] = Counter()
    for visit in visits:
        signatures = _destination_signatures(visit) if isinstance(visit, Visit) else set()
        if not signatures and not held:
            yield visit
            continue
        arrivals.update(signatures)
        held.append((visit, signatures))
        held_bytes += visit.size
        if len(held) >= _MOST_HELD_PAGES or held_bytes >= _MOST_HELD_BYTES:
            yield from _release_held(held, arrivals)
            held, held_bytes = [], 0
    yield from _release_held(held, arrivals)


def _release_held(
    held: list[tuple[Visit | Source, _Signatures]], arrivals: Counter[object]
) -> Iterator[Visit | Source]:
    """Yield the visits that were held back, failing each that was redirected to a wrong page."""
    for visit, signatures in held:
        if (
            signatures
            and isinstance(visit, Visit)
            and (diversion := _describe_diversion(visit, signatures, arrivals))
        ):
            url = visit.request.url.text
            reason = f"redirects to {_destination(visit).text}, {diversion}"
            visit.source = Unreadable(url, reason, url, key=visit.key)
            visit.final_url = None
        yield visit


def _describe_diversion(
    visit: Visit, signatures: _Signatures, arrivals: Counter[object]
) -> str | None:
    """Return why the page that a visit was redirected to is the wrong one, or None if it is fine.

    `arrivals` counts how many visits have ended at a page with each signature.
    """
    destination = _destination(visit)
    if _is_sign_in(destination):
        return "a sign-in page; give a valid login, as with --header 'Cookie: …'"
    if any(arrivals[signature] > 1 for signature in signatures):
        return "where temporary redirects send other URLs too; is the site down?"
    previous = _loose_key(visit.previous_url) if visit.previous_url else ""
    if previous != _loose_key(destination) and previous in map(_loose_key, visit.redirect_path):
        return "for the time being, in place of the page that it gave last time"
    return None


def _destination(visit: Visit) -> Url:
    """Return the URL that a visit's redirects led to, even if the crawl was not allowed to go."""
    if visit.skip_reason and visit.redirect_path:
        return visit.redirect_path[-1]
    return visit.final_url or visit.request.url


def _is_suspicious(visit: Visit, start: Url, end: Url) -> bool:
    """Return whether a visit's redirect from `start` to `end` may have led to a substitute page."""
    # The URLs are compared first, because a rendered local file has an empty URL, with no key.
    if end == start or end.key == start.key:
        return False
    # Links such as "add to basket" always redirect to one page. So a link is suspicious only if
    # it led to a different page in the last run.
    if visit.is_link and (not visit.previous_url or visit.previous_url.key == end.key):
        return False
    if not (visit.has_temporary_redirect or _is_sign_in(end)) or _is_sign_in(start):
        return False
    return _loose_key(start) != _loose_key(end)


def _destination_signatures(visit: Visit) -> _Signatures:
    """Return values that identify the page a suspicious redirect led to, or none for other visits.

    One value is the page's URL. If that has a query, another is its path with the page's content.
    """
    start, end = visit.request.url, _destination(visit)
    if not _is_suspicious(visit, start, end):
        return set()
    signatures: _Signatures = {end.key}
    path, _, query = end.key.partition("?")
    markup = visit.source.markup if isinstance(visit.source, Page) else None
    if query and isinstance(markup, bytes):
        signatures.add((path, hash(markup)))
        # A page such as `/wait?back=/item/1` may repeat its query, so its title is compared too.
        if unquote(start.key.removeprefix(start.origin)) in unquote(query):
            title = _TITLE.search(markup)
            signatures.add((path, title[1] if title else b""))
    return signatures


def _loose_key(url: Url) -> str:
    """Return a URL without its scheme, `www.`, final slash or `index.html`, to compare loosely."""
    return _MINOR_URL_PARTS.sub("", url.key)


def _is_sign_in(url: Url) -> bool:
    path = url.key.removeprefix(url.origin).partition("?")[0]
    return bool(_SIGN_IN_PATH.search(path))
