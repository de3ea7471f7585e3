"""The URLs in a sitemap (sitemaps.org): XML, RSS, Atom or plain text, or an index of sitemaps."""

import re
from typing import NamedTuple
from xml.parsers import expat

from html2rdf.dom.decoding import decode
from html2rdf.sources.web.robots import sitemaps_in

_PAGE_PATHS = {
    ("urlset", "url", "loc"),
    ("rss", "channel", "item", "link"),
    ("feed", "entry", "link"),
}
_SITEMAP_PATH = ("sitemapindex", "sitemap", "loc")
_ROOTS = {path[0] for path in (*_PAGE_PATHS, _SITEMAP_PATH)}
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""")
_ROBOTS_LINE = re.compile(r"^[ \t]*(?:user-agent|sitemap)\s*:", re.I | re.M)
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.S)


class Listing(NamedTuple):
    pages: list[str]
    sitemaps: list[str]
    fault: str | None = None
    """Why there may be more than these. It reads on from the sitemap's URL."""


def listing_in(content: bytes, is_robots: bool) -> Listing:
    declared = _DECLARED_ENCODING.match(content)
    try:
        text = decode(content, declared[1].decode() if declared else "utf-8").strip()
    except LookupError:
        return Listing([], [], "declares an encoding that is not known")
    if text.startswith("<"):
        return _XmlReader().read(text)
    if is_robots or _ROBOTS_LINE.search(text):
        named = sitemaps_in(text)
        return Listing([], named, None if named else "names no sitemap; give one's own URL")
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    urls = [line for line in lines if line.lower().startswith(("http://", "https://"))]
    is_whole = lines and len(urls) == len(lines)
    return Listing(urls, [], None if is_whole else "is not a sitemap, in XML or with a URL a line")


class _Refused(Exception):
    pass


class _XmlReader:
    def __init__(self) -> None:
        self._listing = Listing([], [])
        self._path: tuple[str, ...] = ()
        self._depth, self._prefix = 0, ""
        self._text: list[str] = []

    def read(self, text: str) -> Listing:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = self._refuse_entity
        try:
            # Hand-made sitemaps often leave the `&` of a query as it is.
            parser.Parse(_BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text), True)
        except _Refused as refused:
            return self._listing._replace(fault=str(refused))
        except expat.ExpatError as error:
            fault = f"is not well-formed XML: {error}" if self._path else "is not a sitemap"
            return self._listing._replace(fault=fault)
        return self._listing

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self._depth:
            self._prefix = name[: name.find(":") + 1]
            if name.removeprefix(self._prefix) not in _ROOTS:
                raise _Refused(f"is not a sitemap{', but an HTML page' * (name.lower() == 'html')}")
        # An extension's `image:loc` keeps its prefix, and so is no `loc`.
        self._path = (*self._path[: min(self._depth, 4)], name.removeprefix(self._prefix))
        self._depth += 1
        self._text.clear()
        if attributes.get("rel", "alternate") == "alternate" and self._path[0] == "feed":
            self._text.append(attributes.get("href", ""))

    def _end(self, name: str) -> None:
        path = self._path[: self._depth]
        self._depth -= 1
        if url := "".join(self._text).strip():
            if path in _PAGE_PATHS:
                self._listing.pages.append(url)
            elif path == _SITEMAP_PATH:
                self._listing.sitemaps.append(url)
        self._text.clear()

    def _refuse_entity(self, *_: object) -> None:
        raise _Refused("declares entities, which a sitemap may not")
