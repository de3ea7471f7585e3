"""Where a page's style sheets and images come from: its site, its folder, or its MHTML file.

Only a page that was fetched from the web reaches the network.
"""

import email
import os
import threading
from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import suppress
from email.message import Message
from typing import TYPE_CHECKING, NamedTuple, Protocol
from urllib.parse import unquote, urljoin, urlsplit

from html2rdf.errors import PageError
from html2rdf.options import Options
from html2rdf.page import Page, Source
from html2rdf.sources.compression import read_head, read_page
from html2rdf.sources.files import File
from html2rdf.sources.kinds import is_mhtml
from html2rdf.sources.locations import is_url
from html2rdf.sources.web.local_pages import LocalPage
from html2rdf.sources.web.messages import Request, Response, SiteLogin, parse_header_options
from html2rdf.sources.web.urls import Url, parse_input_url, web_url

if TYPE_CHECKING:
    from html2rdf.sources.web.background import BackgroundLoop
    from html2rdf.sources.web.client import Client

_FILE_TYPES = {
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".jpg": "image/jpeg",
    ".ico": "image/x-icon",
    **{f".{name}": f"image/{name}" for name in ("jpeg", "png", "gif", "webp", "avif", "bmp")},
    **{f".{name}": f"font/{name}" for name in ("woff", "woff2", "ttf", "otf")},
}
"""The files in a saved page's folder that the page may load, by their extensions."""
_ACCEPT = "text/css,image/*,font/*,*/*;q=0.1"


class Asset(NamedTuple):
    """A style sheet, an image or a font."""

    url: str
    """The file's URL after any redirects, to which the links in a style sheet are relative."""
    media_type: str
    body: bytes
    encoding: str | None = None

    def text(self) -> str:
        """Return a style sheet's text."""
        with suppress(LookupError, ValueError):
            return self.body.removeprefix(BOM_UTF8).decode(self.encoding or "utf-8")
        return self.body.decode("windows-1252", "replace")


class AssetSource(Protocol):
    """The place from which one page gets its files."""

    key: str
    """A text that is equal for two sources which give the same file for every URL."""
    page_url: str
    """The URL to which the page's links are relative, unless the page has a `base` element."""

    def may_have(self, url: str) -> bool:
        """Return False if there is surely no file at a URL. This uses no network."""

    def read(self, url: str) -> Asset | None:
        """Return the file at a URL, or None. May raise `PageError` if it cannot be read."""


class AssetSources:
    """Chooses the source for each page, and owns the HTTP client that fetched pages share."""

    def __init__(self, locations: Sequence[str], options: Options) -> None:
        self._options = options
        self._given_urls = [*filter(is_url, locations), *options.sitemap]
        self._starting = threading.Lock()
        self._web: tuple[BackgroundLoop, Client] | None = None

    def source_for(self, source: Source, page: Page, stamp: str) -> AssetSource | None:
        """Return the source for a loaded page. One from an archive, a feed or a pipe has none."""
        if self._options.browser and page.name and page.origin and os.path.isfile(page.origin):
            source = File(page.origin, page.name, page.iri or "")
        if isinstance(source, File):
            limit, key = self._options.size_limit_in_bytes, f"{source.path} {stamp}"
            if is_mhtml(read_head(source.path)):
                return _MhtmlParts(source.path, page.iri or "", key, limit)
            return _Folder(source, key, limit)
        has_web_inputs = self._given_urls or self._options.urls
        is_fetched = has_web_inputs and page.stamp and page.origin is None and page.cells is None
        url = web_url(page.iri or "") if is_fetched else None
        return _Site(self, url) if url else None

    def fetch(self, url: Url, page_url: Url) -> Response:
        """Fetch a file for a page, with the guards of a crawl. Raises `PageError` if that fails."""
        from html2rdf.sources.web.background import BackgroundLoop
        from html2rdf.sources.web.client import Client
        from html2rdf.sources.web.redirects import follow_redirects

        public_headers, _ = parse_header_options(self._options.header)
        with self._starting:
            self._web = self._web or (BackgroundLoop(), Client(self._options, public_headers))
        loop, client = self._web
        gap = 1 / self._options.rate if self._options.rate else 0

        async def fetch() -> Response:
            # Only a page at a private address may load from one, and only from its own host.
            is_own_host = urlsplit(url.origin).hostname == urlsplit(page_url.origin).hostname
            may_be_private = is_own_host and await client.is_private(Request(page_url, True))
            login, headers = self._login_of(page_url), {"accept": _ACCEPT}
            request = Request(url, may_be_private, login, purpose="script", headers=headers)
            chain = await follow_redirects(request, lambda request: client.send(request, gap))
            return chain[-1][1]

        return loop.submit(fetch()).result()

    def close(self) -> None:
        """Close the connections to the pages' sites."""
        if self._web:
            loop, client = self._web
            loop.close(client.close)

    def _login_of(self, page_url: Url) -> SiteLogin:
        """Return the credentials that the user gave for a page's origin. They go only there."""
        _, secret_headers = parse_header_options(self._options.header)
        for given in map(parse_input_url, self._given_urls):
            password = {"authorization": given.authorization} if given.authorization else {}
            login = SiteLogin(given.url.origin, secret_headers | password)
            if login.headers_for(page_url):
                return login
        return SiteLogin()


class _Site:
    """The files of a fetched page, which are fetched too."""

    def __init__(self, sources: AssetSources, page_url: Url) -> None:
        self._sources, self._url = sources, page_url
        self.key, self.page_url = page_url.origin, page_url.text

    def may_have(self, url: str) -> bool:
        return web_url(url) is not None

    def read(self, url: str) -> Asset | None:
        target = web_url(url)
        response = self._sources.fetch(target, self._url) if target else None
        return _asset_of(response) if response and 200 <= response.status < 300 else None


class _Folder:
    """The files of a saved page, which are in or below the folder of the inputs."""

    def __init__(self, file: File, key: str, size_limit: int) -> None:
        self._page = LocalPage(file, file.iri, frozenset(), size_limit)
        self.key, self.page_url = key, self._page.url.text

    def may_have(self, url: str) -> bool:
        target = web_url(url)
        return target is not None and target.origin == self._page.url.origin

    def read(self, url: str) -> Asset | None:
        target = web_url(url)
        response = self._page.read_asset(target, _FILE_TYPES) if target else None
        return _asset_of(response) if response else None


class _MhtmlParts:
    """The files that a browser saved together with the page, as the parts of one MHTML file."""

    def __init__(self, path: str, page_url: str, key: str, size_limit: int) -> None:
        self.key, self.page_url = key, page_url
        self._parts: dict[str, Message] = {}
        with suppress(OSError, PageError), open(path, "rb") as file:
            content = read_page(file, size_limit).removeprefix(BOM_UTF8).lstrip()
            for part in email.message_from_bytes(content).walk():
                if content_id := str(part.get("content-id", "")).strip("<> "):
                    self._parts.setdefault(f"cid:{content_id}", part)
                if location := "".join(str(part.get("content-location", "")).split()):
                    self._parts.setdefault(unquote(join_url(page_url, location)), part)

    def may_have(self, url: str) -> bool:
        return unquote(url) in self._parts

    def read(self, url: str) -> Asset | None:
        part = self._parts[unquote(url)]
        body = part.get_payload(decode=True)
        if not isinstance(body, bytes):
            return None
        # A `style` element is saved as a part with a `cid:` address, and has the page's base.
        base = self.page_url if url.startswith("cid:") else url
        return Asset(base, part.get_content_type(), body, part.get_content_charset())


def join_url(base: str, link: str) -> str:
    """Return the absolute URL of a link, or "" if the link is malformed."""
    try:
        return urljoin(base, link.strip())
    except ValueError:
        return ""


def _asset_of(response: Response) -> Asset:
    headers = Message()
    headers["content-type"] = response.headers.get("content-type", "")
    media_type, encoding = headers.get_content_type(), headers.get_content_charset()
    return Asset(response.url.text, media_type, response.body, encoding)
