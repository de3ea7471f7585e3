"""URLs as users list them and as pages give them."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import quote, unquote_to_bytes, urlsplit

from html2rdf import iris
from html2rdf.dom.decoding import decode
from html2rdf.errors import InvalidValue, PageError, UsageError, printable, quoted
from html2rdf.page import Page
from html2rdf.sources.compression import DAMAGE, unpacked

_DEFAULT_PORTS = {"http": 80, "https": 443}
_USER_INFO = re.compile(r"[^/]*:.*@|[^/]*@", re.S)
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")


@dataclass(frozen=True, slots=True)
class Url:
    """An http or https URL. It never holds a user or a password."""

    text: str
    """As an IRI, without its fragment."""
    origin: str
    fragment: str = ""
    with_session: str = field(default="", repr=False)
    """If it had a session's id, which is no part of its name, but which the server may need."""

    @property
    def as_given(self) -> str:
        return (self.with_session or self.text) + (f"#{self.fragment}" if self.fragment else "")

    @property
    def whole(self) -> str:
        return f"{self.text}#{self.fragment}" if self.fragment else self.text

    @property
    def key(self) -> str:
        """The same for all spellings that RFC 3986 calls equivalent."""
        target = quote(self.text[self.text.index("/", 8) :], safe="%!$&'()*+,;=:@/?")
        return self.origin + _ESCAPE.sub(_canonical_escape, target)

    def route(self, *, rendered: bool) -> str:
        """The fragment, if it names a page: to a script, `#/a` and `#/b` are different ones."""
        return self.fragment if rendered and self.fragment.startswith(("/", "!")) else ""

    def identity(self, *, rendered: bool) -> str:
        return f"{self.key}#{self.route(rendered=rendered)}".removesuffix("#")


@dataclass(frozen=True, slots=True)
class Listed:
    """A URL that the user gave. The crawl turns it into a page before a worker sees it."""

    url: Url
    authorization: str | None = field(default=None, repr=False)
    size = 0
    stamp = None

    @property
    def label(self) -> str:
        return self.url.text

    @property
    def iri(self) -> str:
        return self.url.whole

    @property
    def key(self) -> str:
        return self.url.key

    def load(self, size_limit: int) -> Page:
        raise PageError("has not been fetched")


def web_url(link: str, base: str = "") -> Url | None:
    """None for a link that is malformed or has another scheme, such as `file:`."""
    try:
        parts = urlsplit(absolute := iris.resolve(base, link))
        host, port = parts.hostname, parts.port
    except (InvalidValue, ValueError):
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host:
        return None
    host = f"[{host}]" if ":" in host else host
    suffix = "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
    _, mark, query = absolute.partition("#")[0].partition("?")
    text = f"{parts.scheme}://{host}{suffix}{parts.path or '/'}{mark}{query}"
    plain = iris.without_session(text)
    return Url(
        plain,
        f"{parts.scheme}://{'.'.join(map(_ascii_label, host.split('.')))}{suffix}",
        parts.fragment,
        text if text != plain else "",
    )


def listed(text: str) -> Listed:
    url = web_url(text)
    if url is None:
        scheme, slashes, rest = text.partition("//")
        shown = scheme + slashes + _USER_INFO.sub("", rest) if slashes else _USER_INFO.sub("", text)
        raise UsageError(f"{quoted(shown)} is not a valid URL that starts with http:// or https://")
    parts = urlsplit(iris.resolve("", text))
    if not (parts.username or parts.password):
        return Listed(url)
    login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return Listed(url, f"Basic {b64encode(login).decode()}")


def listed_in(path: str) -> list[Listed]:
    """One URL on each line. Blank lines, `#` comments and repeats are passed over."""
    try:
        with unpacked(path) as stream:
            content = stream.read()
    except DAMAGE as error:
        reason = getattr(error, "strerror", error)
        raise UsageError(f"{printable(path)}: cannot be read: {reason}") from None
    found: dict[str, Listed] = {}
    for number, line in enumerate(decode(content, "utf-8").splitlines(), 1):
        # A spreadsheet quotes a URL that has a comma.
        line = re.sub(r'^"(.*)"$|(?:^|\s)#.*', r"\1", line.strip())
        try:
            if line:
                found.setdefault((entry := listed(line)).iri, entry)
        except UsageError as error:
            raise UsageError(f"{printable(path)}:{number}: {error}") from None
    if not found:
        raise UsageError(f"{printable(path)}: holds no URLs")
    return list(found.values())


def _ascii_label(label: str) -> str:
    return label if label.isascii() else f"xn--{label.encode('punycode').decode()}"


def _canonical_escape(escape: re.Match[str]) -> str:
    return quote(unquote_to_bytes(escape[0]), safe="")
