"""The pages of a run that may use the web: its inputs, then wave after wave of their links."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeAlias

from html2rdf.errors import needs_extra
from html2rdf.options import Options
from html2rdf.page import Page, Source, Unreadable
from html2rdf.sources.files import File
from html2rdf.sources.supply import Needs, Supply
from html2rdf.sources.tally import Tally
from html2rdf.sources.web.messages import Login, Request, custom_headers
from html2rdf.sources.web.scope import LOCAL_FILE, OTHER_ORIGIN, Scope
from html2rdf.sources.web.urls import Listed, Url, web_url

if TYPE_CHECKING:
    from html2rdf.sources.web.session import Session, Visit

Started: TypeAlias = "tuple[Source | Request, Future[Visit] | None]"

_AHEAD_FOR_EACH = 32
"""A slow page holds up only so many finished ones for each slot. The session bounds their size."""


class Crawl(Supply):
    """Chooses the pages and their order, in the caller's thread, so timing changes neither."""

    def __init__(
        self,
        sources: Iterable[Source],
        total: int | None,
        tally: Tally,
        options: Options,
        needs: Needs,
    ) -> None:
        super().__init__(sources, None if needs.follows_links else total, tally)
        self._options, self._needs = options, needs
        self._common_headers, self._secret_headers = custom_headers(options.header)
        self._scope = Scope(options.allow_origin)
        self._session: Session | None = None
        self._logins: dict[str, Login] = {}
        self._private_pages: set[str] = set()
        self._local_pages: set[str] = set()
        self._seen: set[str] = set()
        self._found: dict[tuple[str, bool, bool], None] = {}
        self._frontier: deque[Request] = deque()
        self._count = 0
        base = web_url(options.base or "")
        self._base_origins = {base.origin} if base else set()

    def waves(self) -> Iterator[Iterable[Source]]:
        yield self._in_order(map(self._start_input, self.sources))
        while True:
            self._extend_frontier()
            room = min(len(self._frontier), self._options.page_cap - self._count)
            if room <= 0:
                break
            yield self._in_order(self._start_link(self._frontier.popleft()) for _ in range(room))
        visited = self._session.visited if self._session else set()
        for request in self._frontier:
            if self._identity(request.url) not in visited:
                reason = f"past the limit of {self._options.page_cap:,} pages (raise --max-pages)"
                self.tally.skip(reason, request.url.text)

    def found(self, page_iri: str, links: Sequence[str]) -> None:
        # Links wait for the end of the wave, whose later pages are still being fetched.
        page = url.key if (url := web_url(page_iri)) else page_iri
        is_private, is_local = page in self._private_pages, not url or page in self._local_pages
        self._found.update(dict.fromkeys((link, is_private, is_local) for link in links))

    def close(self) -> None:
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

    def _start_input(self, source: Source) -> Started:
        if isinstance(source, Listed):
            basic = {"authorization": source.authorization} if source.authorization else {}
            login = Login(source.url.origin, self._secret_headers | basic)
            self._start_at(source.url, login)
            return source, self._opened().visit(Request(source.url, True, login), is_listed=True)
        if not (self._needs.follows_links or self._options.browser):
            return source, None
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
            return source, self._opened().render(source, login, frozenset(own | self._scope.named))
        return source, None

    def _start_at(self, url: Url, login: Login) -> None:
        if self._needs.follows_links:
            self._scope.starting.add(url.origin)
            self._seen.add(self._identity(url))
            if login.origin:
                self._logins.setdefault(url.origin, login)

    def _start_link(self, request: Request) -> Started:
        return request, self._opened().visit(request, is_listed=False)

    def _in_order(self, visits: Iterable[Started]) -> Iterator[Source]:
        window: deque[Started] = deque()
        for started in visits:
            window.append(started)
            ahead = _AHEAD_FOR_EACH * self._options.concurrency
            while window and (len(window) >= ahead or window[0][1] is None):
                yield from self._finish(*window.popleft())
        while window:
            yield from self._finish(*window.popleft())

    def _finish(self, asked: Source | Request, future: "Future[Visit] | None") -> Iterator[Source]:
        if future is None:
            assert not isinstance(asked, Request)
            self._count += 1
            yield asked
            return
        visit, session = future.result(), self._opened()
        source = visit.source
        if visit.url:
            identity = self._identity(visit.url)
            source = None if identity in session.visited else source
            session.visited.add(identity)
            if isinstance(asked, Listed):
                self._start_at(visit.url, self._login_after(asked.url, visit.url))
            if visit.is_private and self._needs.follows_links:
                self._private_pages.add(visit.url.key)
        session.forget(visit)
        if source:
            for kind, example in visit.warnings:
                self.tally.add(kind, example)
            self._count += 1
            yield source
        elif not isinstance(asked, Request):
            self.tally.add("an input led to the same page as an earlier one", asked.label)
        elif visit.skipped:
            self.tally.skip(visit.skipped, asked.url.text)

    def _login_after(self, start: Url, end: Url) -> Login:
        login = self._logins.get(start.origin, Login())
        return login if login.headers_for(end) else Login()

    def _extend_frontier(self) -> None:
        found, self._found = self._found, {}
        for link, from_private, from_local in found:
            url = web_url(link)
            if (identity := self._identity(url) if url else link) in self._seen:
                continue
            self._seen.add(identity)
            if url is None:
                if link.lower().startswith("file:"):
                    self.tally.skip(LOCAL_FILE, link)
            elif url not in self._scope:
                self.tally.skip(OTHER_ORIGIN, url.text)
            else:
                is_named = url.origin in self._logins or url.origin in self._scope.named
                login = self._logins.get(url.origin, Login())
                self._frontier.append(
                    Request(url, from_private or (from_local and is_named), login)
                )
