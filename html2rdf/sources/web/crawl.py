"""The pages of a run that may use the web: its inputs, then wave after wave of their links."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeAlias

from html2rdf.errors import needs_extra
from html2rdf.options import Options
from html2rdf.page import Page, Source, Unreadable
from html2rdf.sources.files import File
from html2rdf.sources.notices import Notices
from html2rdf.sources.supply import Needs, Supply
from html2rdf.sources.web.diversions import Finished, without_diversions
from html2rdf.sources.web.links import Link, LinkQueue, Recent
from html2rdf.sources.web.messages import Login, Request, Response, custom_headers
from html2rdf.sources.web.scope import LOCAL_FILE, OTHER_ORIGIN, Scope
from html2rdf.sources.web.urls import Listed, Url, listed, web_url
from html2rdf.sources.web.validators import Stamp
from html2rdf.sources.web.visits import Visit

if TYPE_CHECKING:
    from html2rdf.sources.web.session import Session

Started: TypeAlias = "Source | Future[Visit]"

_AHEAD_FOR_EACH = 32
"""A slow page holds up only so many finished ones for each slot. The session bounds their size."""
_MOST_COUNTED = 10_000
"""Links past the page cap are counted up to here."""


class Crawl(Supply):
    """Chooses the pages and their order, in the caller's thread, so timing changes neither."""

    def __init__(
        self,
        sources: Iterable[Source],
        total: int | None,
        notices: Notices,
        options: Options,
        needs: Needs,
    ) -> None:
        self._finds_pages = needs.follows_links or bool(options.sitemap)
        super().__init__(sources, None if self._finds_pages else total, notices)
        self._options, self._needs = options, needs
        self._sitemaps = [listed(url) for url in options.sitemap]
        self._common_headers, self._secret_headers = custom_headers(options.header)
        self._scope = Scope(options.allow_origin)
        self._session: Session | None = None
        self._logins: dict[str, Login] = {}
        self._private_pages: set[str] = set()
        """The pages whose links may lead to private addresses."""
        self._local_pages: set[str] = set()
        """The addresses of the inputs that are not from the web."""
        self._kept_pages: set[str] = set()
        """The identities of the pages that have failed, and that a state has from its last run."""
        self._seen: set[str] = set()
        """The identities of the URLs that no link need lead to again."""
        self._links, self._left_alone = LinkQueue(), Recent()
        self._count = 0
        base = web_url(options.base or "")
        self._base_origins = {base.origin} if base else set()

    def levels(self) -> Iterator[Iterable[Source]]:
        yield self._wave(map(self._start_input, self.sources))
        if self._sitemaps:
            yield self._wave(self._start_sitemaps())
        while (room := self._options.page_cap - self._count) > 0:
            requests = self._requests(self._links.waiting())
            if not (first := next(requests, None)):
                return
            wave = islice(chain([first], requests), room)
            yield self._wave(self._start(request, is_link=True) for request in wave)
        self._report_left(self._requests(self._links.waiting()))

    def found(self, page_iri: str, links: Sequence[str]) -> None:
        url = web_url(page_iri)
        is_local = not url or url.key in self._local_pages
        is_private = bool(url and url.key in self._private_pages)
        self._links.put(links, is_private, is_local)

    def close(self) -> None:
        self._links.close()
        if session := self._session:
            self._session = None
            session.close()

    def _opened(self) -> "Session":
        if self._session is None:
            extra = "browser" if self._options.browser else "web"
            with needs_extra(extra, "--browser" if extra == "browser" else "reading from the web"):
                from html2rdf.sources.web.session import Session
            self._session = Session(self._options, self._needs, self._scope, self._common_headers)
        return self._session

    def _identity(self, url: Url) -> str:
        return url.identity(rendered=self._options.browser)

    def _start(
        self, request: Request, *, is_listed: bool = False, is_link: bool = False
    ) -> Started:
        key = self._identity(request.url)
        stamp = self._needs.stamp_of(key)
        visit = Visit(request, is_listed, is_link, key, Stamp.parse(stamp) if stamp else None)
        visit.last_url = web_url(iri) if (iri := self._needs.iri_of(key)) else None
        return self._opened().visit(visit)

    def _login_of(self, given: Listed) -> Login:
        basic = {"authorization": given.authorization} if given.authorization else {}
        return Login(given.url.origin, self._secret_headers | basic)

    def _start_input(self, source: Source) -> Started:
        if isinstance(source, Listed):
            self._start_at(source.url, login := self._login_of(source))
            return self._start(Request(source.url, True, login), is_listed=True)
        if not (self._finds_pages or self._options.browser):
            return source
        # A page in an archive has an address, but claims no IRI before it is read.
        iri = source.iri or getattr(source, "address", None) or self._options.base
        url, login, own = web_url(iri or ""), Login(), set(self._base_origins)
        if url:
            # The user did not name the addresses in an archive or a feed, so they get no login.
            if isinstance(source, File) or (isinstance(source, Page) and not source.variant):
                own.add(url.origin)
            if url.origin in own:
                login = Login(url.origin, self._secret_headers)
                self._start_at(url, login)
            self._seen.add(self._identity(url))
            self._local_pages.add(url.key)
        if self._options.browser and not isinstance(source, Unreadable):
            return self._opened().render(source, login, frozenset(own | self._scope.named))
        return source

    def _start_at(self, url: Url, login: Login) -> None:
        if self._finds_pages:
            self._seen.add(self._identity(url))
            self._open_origin(url, login)

    def _open_origin(self, url: Url, login: Login) -> None:
        self._scope.starting.add(url.origin)
        if login.headers_for(url) or login.origin == url.origin:
            self._logins.setdefault(url.origin, login)

    def _start_sitemaps(self) -> Iterator[Started]:
        """Their pages are outside the default page cap, but not one that the user gave."""
        session = self._opened()
        from html2rdf.sources.web.sitemap_walk import links_from

        def fetch(request: Request, is_listed: bool) -> Response:
            response = session.sitemap(request, is_listed)
            if is_listed:
                self._open_origin(response.url, request.login)
            return response

        starts = [Request(one.url, True, self._login_of(one), "sitemap") for one in self._sitemaps]
        for start in starts:
            self._open_origin(start.url, start.login)
        room = (self._options.max_pages or float("inf")) - self._count
        for link in chain.from_iterable(links_from(start, fetch) for start in starts):
            if isinstance(link, Unreadable):
                yield link
                continue
            for request in self._requests([link]):
                if (room := room - 1) < 0:
                    self.notices.add("did not read a sitemap past --max-pages", request.url.text)
                    return
                yield self._start(request)

    def _requests(self, links: Iterable[Link]) -> Iterator[Request]:
        """For those of the links that are new, and that the crawl may follow."""
        for target, from_private, from_local in links:
            if not (url := web_url(target)):
                if target.lower().startswith("file:") and self._left_alone.is_new(target):
                    self.notices.skip(LOCAL_FILE, target)
            elif (identity := self._identity(url)) in self._seen:
                continue
            elif url not in self._scope:
                if self._left_alone.is_new(identity):
                    self.notices.skip(OTHER_ORIGIN, url.text)
            else:
                self._seen.add(identity)
                is_named = url.origin in self._logins or url.origin in self._scope.named
                login = self._logins.get(url.origin, Login())
                yield Request(url, from_private or (from_local and is_named), login)

    def _report_left(self, requests: Iterator[Request]) -> None:
        if not (left := list(islice(requests, _MOST_COUNTED))):
            return
        count = f"{'at least ' * (len(left) == _MOST_COUNTED)}{len(left):,}"
        links = f"{count} link{'s' * (len(left) > 1)}"
        limit = f"limit of {self._options.page_cap:,} pages"
        if self._options.max_pages is None:
            self.cut_short = f"the crawl stopped at the default {limit}, with {links} left; "
            self.cut_short += "set --max-pages"
        else:
            event = f"did not follow {links} past the {limit} (raise --max-pages), first"
            self.notices.add(event, left[0].url.text)

    def _wave(self, starts: Iterable[Started]) -> Iterator[Source]:
        if self._session:
            self._session.cookies.start_wave()
        for finished in without_diversions(self._in_order(starts)):
            if source := self._page_of(finished) if isinstance(finished, Visit) else finished:
                self._count += 1
                yield source

    def _in_order(self, starts: Iterable[Started]) -> Iterator[Finished]:
        window: deque[Started] = deque()
        ahead = _AHEAD_FOR_EACH * self._options.concurrency
        for started in starts:
            window.append(started)
            while window and (len(window) >= ahead or not isinstance(window[0], Future)):
                yield self._awaited(window.popleft())
        while window:
            yield self._awaited(window.popleft())

    def _awaited(self, started: Started) -> Finished:
        if not isinstance(started, Future):
            return started
        visit: Visit = started.result()
        self._opened().forget(visit)
        return visit

    def _page_of(self, visit: Visit) -> Source | None:
        """None if it was left alone, or ended at a page that the run has already."""
        source, asked, last = visit.source, visit.request.url, visit.last_url
        if last and visit.is_private and last.origin == asked.origin:
            self._private_pages.add(last.key)  # If it is kept, so are its links.
        for url, lines in visit.cookies:
            self._opened().cookies.take(url, lines)
        if visit.url:
            identity = self._identity(visit.url)
            source = None if self._has_page(identity) else source
            self._scope.visited.add(identity)
            if visit.is_listed:
                self._start_at(visit.url, visit.request.login)
            elif self._finds_pages:
                self._seen.add(identity)
            if source and visit.is_private and self._needs.follows_links:
                self._private_pages.add(visit.url.key)
        elif last and isinstance(source, Unreadable) and not source.is_gone:
            if self._has_page(self._identity(last)):
                # Another URL has given that page, so the state must not add its old copy.
                source = replace(source, key="")
            self._kept_pages.add(self._identity(last))
            # The origin that it redirected to in the last good run is where its links are.
            if visit.is_listed:
                self._open_origin(last, visit.request.login)
        if source:
            self.from_cache += visit.is_cached and not isinstance(source, Unreadable)
            for kind, example in visit.warnings:
                self.notices.add(kind, example)
        elif visit.skipped:
            self.notices.skip(visit.skipped, asked.text)
        elif visit.is_listed:
            self.notices.add("an input led to the same page as an earlier one", asked.text)
        elif visit.is_diverted:
            self.notices.add("a temporary redirect sent a link to a page that was read", asked.text)
        return source

    def _has_page(self, identity: str) -> bool:
        return identity in self._scope.visited or identity in self._kept_pages
