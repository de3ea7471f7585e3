"""Tells a page that has moved from one that a site redirects to a substitute, like its home page.

A visit that ends at a substitute is "diverted". It counts as a failure, so that the substitute's
data is not taken for the page's, and so that a state keeps the page's last good result.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from html2rdf.page import Page, Source, Unreadable
from html2rdf.sources.web.urls import Url
from html2rdf.sources.web.visits import Visit

# After a suspicious redirect, pages are held back to see whether another visit ends at the same
# page. These two limits bound how many are held.
_MOST_HELD_PAGES = 1000
_MOST_HELD_BYTES = 32_000_000

_SIGN_IN_PATH = re.compile(
    r"/(?:\w+[-_.])?(?:log[-_]?[io]n|sign[-_]?[io]n|sso|authorize)(?:[./]\w*)?$", re.I
)
_MINOR_URL_PARTS = re.compile(r"^https?://(?:www\.)?|/(?:index\.\w+)?(?=\?|$)")
_TITLE = re.compile(rb"<title[^>]{0,99}>([^<]{0,300})", re.I)


class Diversions:
    """Judges the redirects of one run.

    A page that a state knows is judged by where it was last time. A URL with no past is judged
    only if the user or a sitemap listed it, since links such as "add to basket" always redirect to
    one page. `--force` accepts what the site now says, so it treats every URL as having no past.
    """

    def __init__(self, previous_url_of: Callable[[Url], Url | None], *, force: bool) -> None:
        """`previous_url_of(url)` must return where `url` led in the last good run, or None."""
        self._previous_url_of = previous_url_of
        self._force = force
        self._known_arrivals = _Arrivals()
        self._temporary_arrivals = _Arrivals()

    def judge(self, visits: Iterable[Visit | Source]) -> Iterator[Visit | Source]:
        """Yield the visits in order, with each diverted one failed. Local pages pass through."""
        held: list[Visit | Source] = []
        held_bytes = 0
        for visit in visits:
            if isinstance(visit, Visit):
                self._count_arrival(visit)
            if not held and not (isinstance(visit, Visit) and self._is_suspicious(visit)):
                yield visit
                continue
            held.append(visit)
            held_bytes += visit.size
            if len(held) >= _MOST_HELD_PAGES or held_bytes >= _MOST_HELD_BYTES:
                yield from map(self._fail_if_diverted, held)
                held, held_bytes = [], 0
        yield from map(self._fail_if_diverted, held)

    def _past(self, visit: Visit) -> Url | None:
        """Return where a visit ended in the last good run, or None if it has no past to go by."""
        return None if self._force else visit.previous_url

    def _count_arrival(self, visit: Visit) -> None:
        """Record where a visit was redirected to, both in this run and in the last one."""
        start, end, previous = visit.request.url, _destination(visit), self._past(visit)
        if previous and previous.key != start.key:
            # The state holds the page under the URL that was requested, so it cannot be looked up.
            self._known_arrivals.add(previous, [previous.key])
        if not _was_redirected(visit):
            return
        if previous:
            self._known_arrivals.add(previous, _signatures(visit))
        if visit.has_temporary_redirect and not visit.is_link and not _is_respelling(start, end):
            self._temporary_arrivals.add(start, _signatures(visit))

    def _is_suspicious(self, visit: Visit) -> bool:
        """Return whether a visit was redirected in a way that may have led to a substitute."""
        if not _was_redirected(visit):
            return False
        start, end = visit.request.url, _destination(visit)
        if _is_respelling(start, end):
            return False
        if previous := self._past(visit):
            return not _is_respelling(previous, end)
        if visit.is_link or _is_sign_in(start):
            return False
        return visit.has_temporary_redirect or _is_sign_in(end)

    def _fail_if_diverted(self, visit: Visit | Source) -> Visit | Source:
        if isinstance(visit, Visit) and (diversion := self._describe_diversion(visit)):
            url = visit.request.url.text
            reason = f"redirects to {_destination(visit).text}, {diversion}"
            # The server did answer, so a forced run drops the page, as it would after a 404.
            is_gone = self._force and visit.previous_url is not None
            visit.source = Unreadable(
                url,
                reason,
                url,
                key=visit.key,
                is_gone=is_gone,
                is_diverted=bool(self._past(visit)),
            )
            visit.final_url = None
        return visit

    def _describe_diversion(self, visit: Visit) -> str | None:
        """Return why the page that a visit ended at is a substitute, or None if it is not."""
        if not self._is_suspicious(visit):
            return None
        if previous := self._past(visit):
            return self._describe_change(visit, previous)
        if _is_sign_in(_destination(visit)):
            return "a sign-in page; give a valid login, as with --header 'Cookie: …'"
        if self._temporary_arrivals.is_shared(_signatures(visit)):
            return "where temporary redirects send other URLs too; is the site down?"
        return None

    def _describe_change(self, visit: Visit, previous: Url) -> str | None:
        """Return why a page that was at `previous` has not simply moved, or None if it has."""
        end = _destination(visit)
        # A URL on the way counts too: the home page may itself redirect, as to `/en/`.
        pages_on_the_way = map(self._previous_url_of, [*visit.redirect_path[1:], end])
        if any(page and not _is_respelling(page, previous) for page in pages_on_the_way):
            return "which was another page in the last good run"
        if self._known_arrivals.is_shared(_signatures(visit)):
            return "where other pages of the last good run lead too"
        if (
            visit.has_temporary_redirect
            and any(_is_respelling(url, previous) for url in visit.redirect_path)
            and not _is_respelling_of_path(previous, end)
        ):
            return "for the time being, in place of the page that it gave last time"
        return None


class _Arrivals:
    """Finds the destinations that more than one page leads to. It stores hashes, to save memory."""

    def __init__(self) -> None:
        self._first_pages: dict[int, int] = {}
        self._shared: set[int] = set()

    def add(self, page: Url, signatures: Iterable[object]) -> None:
        """Record that a page leads to the destination with these signatures."""
        page_hash = hash(_loose(page.key))
        for signature in map(hash, signatures):
            if self._first_pages.setdefault(signature, page_hash) != page_hash:
                self._shared.add(signature)

    def is_shared(self, signatures: Iterable[object]) -> bool:
        """Return whether several pages lead to the destination with these signatures."""
        return not self._shared.isdisjoint(map(hash, signatures))


def _destination(visit: Visit) -> Url:
    """Return the URL that a visit's redirects led to, even if the crawl was not allowed to go."""
    if visit.skip_reason and visit.redirect_path:
        return visit.redirect_path[-1]
    return visit.final_url or visit.request.url


def _was_redirected(visit: Visit) -> bool:
    start, end = visit.request.url, _destination(visit)
    # The URLs are compared first, because a rendered local file has an empty URL, with no key.
    return end != start and end.key != start.key


def _signatures(visit: Visit) -> list[object]:
    """Return values that identify a visit's destination. Visits that share one reached one page.

    One value is the page's URL. If the redirect added a query, another is the path and the content.
    """
    start, end = visit.request.url, _destination(visit)
    signatures: list[object] = [end.key]
    path, _, query = end.key.partition("?")
    if not query or query == start.key.partition("?")[2]:
        return signatures
    markup = visit.source.markup if isinstance(visit.source, Page) else None
    if isinstance(markup, bytes):
        signatures.append((path, hash(markup)))
        # A page such as `/wait?back=/item/1` may repeat its query, so its title is compared too.
        if unquote(_path_and_query(start)) in unquote(query):
            title = _TITLE.search(markup)
            signatures.append((path, title[1] if title else b""))
    elif visit.skip_reason and unquote(_path_and_query(start)) in unquote(query):
        signatures.append((path, None))
    return signatures


def _is_respelling(first: Url, second: Url) -> bool:
    """Return whether two URLs differ at most in scheme, `www.`, final slash or `index.html`."""
    return _loose(first.key) == _loose(second.key)


def _is_respelling_of_path(first: Url, second: Url) -> bool:
    """Return whether two URLs name the same page of a site that may have moved to another host."""
    return _loose(_path_and_query(first)) == _loose(_path_and_query(second))


def _loose(url: str) -> str:
    return _MINOR_URL_PARTS.sub("", url)


def _path_and_query(url: Url) -> str:
    return url.key.removeprefix(url.origin)


def _is_sign_in(url: Url) -> bool:
    return bool(_SIGN_IN_PATH.search(_path_and_query(url).partition("?")[0]))
