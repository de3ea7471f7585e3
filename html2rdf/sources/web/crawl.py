"""Chooses the pages of a run that uses the web: the inputs, the sitemaps, and then the links.

Links are followed breadth first. All the pages at one link distance form a crawl level.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeAlias

from html2rdf.errors import needs_extra
from html2rdf.options import Options
from html2rdf.page import NotModified, Page, Source, Unreadable
from html2rdf.redaction import redact_queries
from html2rdf.sources.files import File
from html2rdf.sources.notices import Notices
from html2rdf.sources.supply import Needs, Supply
from html2rdf.sources.web.diversions import Diversions
from html2rdf.sources.web.links import LinkQueue, QueuedLink, RecentSet
from html2rdf.sources.web.messages import Request, Response, SiteLogin, parse_header_options
from html2rdf.sources.web.paging import Pager, http_part_of
from html2rdf.sources.web.scope import LOCAL_FILE, OTHER_ORIGIN, Scope
from html2rdf.sources.web.urls import InputUrl, Url, parse_input_url, web_url
from html2rdf.sources.web.validators import HttpStamp
from html2rdf.sources.web.visits import Visit

if TYPE_CHECKING:
    from html2rdf.sources.web.session import WebSession

_Pending: TypeAlias = "Source | Future[Visit]"
"""A local page that is ready as it is, or a future for a page being fetched or rendered."""

_LOOK_AHEAD_FACTOR = 32
"""At most this many times `--concurrency` pages are started ahead of the oldest unfinished page.

This bounds how many finished pages wait behind a slow one. `WebSession` bounds their total size.
"""
_DEAD_ENDS_PER_PAGE = 3
"""For each page of its limit, a crawl may request this many links that give no new page.

Such a "dead end" redirects to a page that was already read, or leads to something other than HTML.
"""
_MOST_LINKS_COUNTED = 10_000
"""When a crawl stops at its page limit, the links left over are counted up to this number."""
_ACCEPT_HEADERS = {
    "html": "text/html,application/xhtml+xml,application/json;q=0.9,*/*;q=0.1",
    "json": "application/json,*/*;q=0.1",
}
"""The `Accept` header of a pipeline that takes JSON, by the first kind in its `accept`."""
_TOKEN_IN_IRI = "a URL's query is part of its page's IRI, so give any secret with --header instead"


class Crawl(Supply):
    """Supplies the pages of a run that fetches URLs, follows links or renders in a browser.

    It chooses the pages and their order in the caller's thread, so network timing changes neither.
    """

    def __init__(
        self,
        sources: Iterable[Source],
        total: int | None,
        notices: Notices,
        options: Options,
        needs: Needs,
    ) -> None:
        self._discovers_pages = needs.follows_links or bool(options.sitemap or needs.paging)
        super().__init__(sources, None if self._discovers_pages else total, notices)
        self._options = options
        self._needs = needs
        self._sitemaps = [parse_input_url(url) for url in options.sitemap]
        self._public_headers, self._secret_headers = parse_header_options(options.header)
        # A browser's scripts send headers of their own, which a public header would replace.
        if "json" in needs.accept and not options.browser:
            self._public_headers.setdefault("accept", _ACCEPT_HEADERS[needs.accept[0]])
        self._scope = Scope(options.allow_origin)
        self._session: WebSession | None = None
        self._logins_by_origin: dict[str, SiteLogin] = {}
        self._private_pages: set[str] = set()
        """The URLs of the pages at private network addresses, whose links may lead to others."""
        self._local_pages: set[str] = set()
        """The web URLs that stand for local inputs, such as a file that `--base` gives a URL."""
        self._kept_pages: set[str] = set()
        """The URLs of the pages that failed in this run, but whose old results `--state` holds."""
        self._seen: set[str] = set()
        """The URLs that have been requested or read already, so that links to them are ignored."""
        self._links = LinkQueue()
        self._reported_links = RecentSet()
        self._diversions = Diversions(self._previous_url, force=options.force)
        self._pager = needs.paging and Pager(needs.paging, needs, notices, self._previous_url)
        self._page_count = 0
        self._dead_ends_left = _DEAD_ENDS_PER_PAGE * options.page_cap
        base = web_url(options.base or "")
        self._base_origins = {base.origin} if base else set()

    def levels(self) -> Iterator[Iterable[Source]]:
        """Yield the pages in groups: the inputs, the sitemaps' pages, then each crawl level.

        The caller must pass the links of one group to `found` before it asks for the next group.
        """
        yield self._finish_level(map(self._start_input, self.sources))
        if self._sitemaps:
            yield self._finish_level(self._start_sitemaps())
        while (room := min(self._options.page_cap - self._page_count, self._dead_ends_left)) > 0:
            requests = self._next_requests()
            first = next(requests, None)
            if first is None:
                return
            level = islice(chain([first], requests), room)
            yield self._finish_level(self._start_visit(request, is_link=True) for request in level)
        self._report_unvisited(self._next_requests())

    def found(self, page_iri: str, links: Sequence[str]) -> None:
        """Queue the links that the pipeline found in a page, for the next crawl level to visit."""
        url = web_url(page_iri)
        is_local = not url or url.key in self._local_pages
        is_private = bool(url and url.key in self._private_pages)
        self._links.put(links, is_private, is_local)

    def close(self) -> None:
        """Close the crawl's network connections, its browser and its temporary file of links."""
        self._links.close()
        if session := self._session:
            self._session = None
            session.close()

    # Starting visits

    def _get_session(self) -> "WebSession":
        """Return the session that fetches pages. It is created and imported on first use."""
        if self._session is None:
            extra = "browser" if self._options.browser else "web"
            feature = "--browser" if self._options.browser else "reading from the web"
            with needs_extra(extra, feature):
                from html2rdf.sources.web.session import WebSession
            self._session = WebSession(
                self._options, self._needs, self._scope, self._public_headers
            )
        return self._session

    def _identity(self, url: Url) -> str:
        return url.identity(rendered=self._options.browser)

    def _previous_url(self, url: Url) -> Url | None:
        """Return where a URL led in the last good run, or None if the state does not know it."""
        iri = self._needs.iri_of(self._identity(url))
        return web_url(iri) if iri else None

    def _start_visit(
        self, request: Request, *, is_from_user: bool = False, is_link: bool = False
    ) -> _Pending:
        """Start fetching a page in the background, using what the last run stored about it."""
        key = self._identity(request.url)
        visit = Visit(replace(request, accept=self._needs.accept), is_from_user, is_link, key)
        if stamp := self._needs.stamp_of(key):
            visit.stamp = HttpStamp.parse(http_part_of(stamp))
        visit.previous_url = self._previous_url(request.url)
        return self._get_session().start_visit(visit)

    def _login_for(self, given: InputUrl) -> SiteLogin:
        """Return the credentials for an input URL: secret headers and the URL's own password."""
        basic_auth = {"authorization": given.authorization} if given.authorization else {}
        return SiteLogin(given.url.origin, self._secret_headers | basic_auth)

    def _start_input(self, source: Source) -> _Pending:
        """Start fetching an input if it is a URL, or rendering it if `--browser` is set.

        Any other input is returned as it is.
        """
        if isinstance(source, InputUrl):
            if source.has_token:
                self.notices.add(_TOKEN_IN_IRI, redact_queries(source.label))
            login = self._login_for(source)
            self._add_start_page(source.url, login)
            request = Request(source.url, may_be_private=True, login=login)
            return self._start_visit(request, is_from_user=True)
        if not (self._discovers_pages or self._options.browser):
            return source
        login, user_origins = self._register_local_page(source)
        if self._options.browser and not isinstance(source, Unreadable | NotModified):
            trusted_origins = frozenset(user_origins | self._scope.named_origins)
            return self._get_session().start_render(source, login, trusted_origins)
        return source

    def _register_local_page(self, source: Source) -> tuple[SiteLogin, set[str]]:
        """Record the web URL of a local input, if it has one, so that the crawl does not fetch it.

        Returns the credentials for the page's site, and the origins that the user chose for the
        page, through `--base` or the page's own IRI.
        """
        # A page in an archive has no `iri` until it is loaded, but it has an `address`.
        iri = source.iri or getattr(source, "address", None) or self._options.base
        login = SiteLogin()
        user_origins = set(self._base_origins)
        if url := web_url(iri or ""):
            # The user did not choose the URLs inside an archive or a feed, so they get no login.
            if isinstance(source, File) or (isinstance(source, Page) and not source.variant):
                user_origins.add(url.origin)
            if url.origin in user_origins:
                login = SiteLogin(url.origin, self._secret_headers)
                self._add_start_page(url, login)
            self._seen.add(self._identity(url))
            self._local_pages.add(url.key)
        return login, user_origins

    def _add_start_page(self, url: Url, login: SiteLogin) -> None:
        """Mark a URL that the crawl starts from as seen, and allow links to its whole site."""
        if self._discovers_pages:
            self._seen.add(self._identity(url))
            self._allow_origin(url, login)

    def _allow_origin(self, url: Url, login: SiteLogin) -> None:
        """Let the crawl follow links to the origin of `url`, using `login` if it applies there."""
        self._scope.start_origins.add(url.origin)
        if login.headers_for(url) or login.origin == url.origin:
            self._logins_by_origin.setdefault(url.origin, login)

    def _start_sitemaps(self) -> Iterator[_Pending]:
        """Read the sitemaps that `--sitemap` names, and start fetching each page that they list.

        The default page limit does not apply to these pages, but an explicit `--max-pages` does.
        """
        session = self._get_session()
        from html2rdf.sources.web.sitemaps import SitemapWalk

        def fetch(request: Request, is_from_user: bool) -> Response:
            response = session.fetch_sitemap(request, is_from_user)
            if is_from_user:
                self._allow_origin(response.url, request.login)
            return response

        starts = [
            Request(given.url, may_be_private=True, login=self._login_for(given), purpose="sitemap")
            for given in self._sitemaps
        ]
        for start in starts:
            self._allow_origin(start.url, start.login)
        pages_left = (self._options.max_pages or float("inf")) - self._page_count
        for link in chain.from_iterable(SitemapWalk(start, fetch).links() for start in starts):
            if isinstance(link, Unreadable):
                yield link
                continue
            for request in self._requests_for([link]):
                if pages_left < 1:
                    self.hit_page_cap = True
                    self.notices.add("did not read a sitemap past --max-pages", request.url.text)
                    return
                pages_left -= 1
                yield self._start_visit(request)

    def _next_requests(self) -> Iterator[Request]:
        """Return the requests of the next crawl level: for `paging`, or else for links."""
        # Links wait until every list has ended, or a pager's links would take pages from its list.
        if self._pager and (requests := self._pager.take_requests(self._claim)):
            return iter(requests)
        return self._requests_for(self._links.take_waiting())

    def _claim(self, url: Url) -> bool:
        """Mark a URL as seen, and return whether it was new."""
        is_new = self._identity(url) not in self._seen
        self._seen.add(self._identity(url))
        return is_new

    def _requests_for(self, links: Iterable[QueuedLink]) -> Iterator[Request]:
        """Yield a request for each link that is new, and leads to an origin the crawl may visit."""
        for target, from_private, from_local, sitemap in links:
            url = web_url(target)
            if not url:
                if target.lower().startswith("file:") and self._reported_links.add_if_new(target):
                    self.notices.skip_link(LOCAL_FILE, target)
                continue
            identity = self._identity(url)
            if identity in self._seen:
                continue
            if url not in self._scope:
                if self._reported_links.add_if_new(identity):
                    self.notices.skip_link(OTHER_ORIGIN, url.text)
                continue
            self._seen.add(identity)
            is_user_origin = (
                url.origin in self._logins_by_origin or url.origin in self._scope.named_origins
            )
            may_be_private = from_private or (from_local and is_user_origin)
            login = self._logins_by_origin.get(url.origin, SiteLogin())
            yield Request(url, may_be_private, login, sitemap=sitemap)

    def _report_unvisited(self, requests: Iterator[Request]) -> None:
        """Tell the user how many links were not followed because the crawl hit its page limit."""
        unvisited = list(islice(requests, _MOST_LINKS_COUNTED))
        if not unvisited:
            return
        links = "1 link" if len(unvisited) == 1 else f"{len(unvisited):,} links"
        if len(unvisited) == _MOST_LINKS_COUNTED:
            links = f"at least {links}"
        self._report_limit(links, unvisited[0].url.text)

    def _report_limit(self, links: str, example: str) -> None:
        """Record that the page limit has left some links unread. `links` says which, in words."""
        self.hit_page_cap = True
        limit = f"limit of {self._options.page_cap:,} pages"
        if self._page_count < self._options.page_cap:
            dead_ends = _DEAD_ENDS_PER_PAGE * self._options.page_cap
            limit += f", which allows {dead_ends:,} links that give no new page"
        if self._options.max_pages is None:
            self.cut_short = (
                f"the crawl stopped at the default {limit}, with {links} left; set --max-pages"
            )
        else:
            event = f"did not follow {links} past the {limit} (raise --max-pages), first"
            self.notices.add(event, example)

    # Finishing visits

    def _finish_level(self, pending_pages: Iterable[_Pending]) -> Iterator[Source]:
        """Yield the pages of one crawl level as they arrive, in the order they were started."""
        if self._session:
            self._session.cookies.start_level()
        visits = self._wait_in_order(pending_pages)
        if self._pager:
            visits = self._pager.screen(visits)
        for finished in self._diversions.judge(visits):
            source = self._record_visit(finished) if isinstance(finished, Visit) else finished
            if source:
                self._page_count += 1
                yield source
            if self._needs.browse and isinstance(finished, Visit):
                yield from self._further_pages(finished, source)

    def _further_pages(self, visit: Visit, first: Source | None) -> Iterator[Source]:
        """Yield the pages that a `next` step of `browse` has led to, up to the page limit."""
        if not isinstance(first, Page | Unreadable):
            return
        has_more = visit.rendering.has_more
        for page in visit.rendering.further_pages(first, self._needs.iri_of):
            if isinstance(page, Page) and self._page_count >= self._options.page_cap:
                has_more = True
                break
            self._page_count += 1
            yield page
        if has_more:
            self._report_limit("the further pages of `next`", first.label)

    def _wait_in_order(self, pending_pages: Iterable[_Pending]) -> Iterator[Visit | Source]:
        """Wait for each page in turn, while a limited number of later pages are being fetched."""
        window: deque[_Pending] = deque()
        look_ahead = _LOOK_AHEAD_FACTOR * self._options.concurrency
        for pending in pending_pages:  # Taking an item from this iterable starts its fetch.
            window.append(pending)
            while window and (len(window) >= look_ahead or not isinstance(window[0], Future)):
                yield self._wait_for(window.popleft())
        while window:
            yield self._wait_for(window.popleft())

    def _wait_for(self, pending: _Pending) -> Visit | Source:
        if not isinstance(pending, Future):
            return pending
        visit: Visit = pending.result()
        self._get_session().release(visit)
        return visit

    def _record_visit(self, visit: Visit) -> Source | None:
        """Update the crawl with the outcome of a finished visit, and return its page or failure.

        Returns None if the URL was skipped, or if it led to a page that the run already has.
        """
        source, previous_url = visit.source, visit.previous_url
        if previous_url and visit.is_private and previous_url.origin == visit.request.url.origin:
            # If `--state` keeps the page's old result, its old links are followed too.
            self._private_pages.add(previous_url.key)
        for url, set_cookie in visit.cookies:
            self._get_session().cookies.add(url, set_cookie)
        if visit.final_url:
            source = self._record_arrival(visit, visit.final_url)
        elif previous_url and isinstance(source, Unreadable) and not source.is_gone:
            source = self._record_kept_page(visit, previous_url, source)
        if not source:
            if visit.is_link and visit.was_requested:
                self._dead_ends_left -= 1
            self._report_no_page(visit)
            return None
        if isinstance(source, Page | NotModified | Unreadable):
            source.sitemap = visit.request.sitemap
        if visit.is_cached and not isinstance(source, Unreadable):
            self.from_cache += 1
        for message, example in visit.warnings:
            self.notices.add(message, example)
        return source

    def _record_arrival(self, visit: Visit, url: Url) -> Source | None:
        """Mark the URL where a visit ended as read. Return the page, or None if it is a repeat."""
        identity = self._identity(url)
        source = None if self._has_page(identity) else visit.source
        self._scope.visited.add(identity)
        if visit.is_from_user:
            self._add_start_page(url, visit.request.login)
        elif self._discovers_pages:
            self._seen.add(identity)
        if source and visit.is_private and self._needs.follows_links:
            self._private_pages.add(url.key)
        return source

    def _record_kept_page(self, visit: Visit, previous_url: Url, failure: Unreadable) -> Unreadable:
        """Note that a page failed, but that `--state` holds its old result. Return the failure."""
        identity = self._identity(previous_url)
        if self._has_page(identity):
            # Another URL has led to that page. Without a key, the state does not add its old copy.
            failure = replace(failure, key="")
        self._kept_pages.add(identity)
        if visit.is_from_user:
            # The page's stored links lead to the origin that it redirected to in the last run.
            self._allow_origin(previous_url, visit.request.login)
        return failure

    def _report_no_page(self, visit: Visit) -> None:
        """Add a warning for a visit that produced no page, unless it was an ordinary duplicate."""
        url = visit.request.url.text
        if visit.skip_reason:
            self.notices.skip_link(visit.skip_reason, url)
        elif visit.is_from_user:
            self.notices.add("an input led to the same page as an earlier one", url)
        elif visit.has_temporary_redirect:
            self.notices.add("a temporary redirect sent a link to a page that was read", url)

    def _has_page(self, identity: str) -> bool:
        """Return whether the run already has a URL's page, fetched or kept from `--state`."""
        return identity in self._scope.visited or identity in self._kept_pages
