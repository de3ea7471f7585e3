"""Parses and normalizes http and https URLs, both the user's inputs and the links in pages."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import quote, unquote_to_bytes, urlsplit

from html2rdf import iris
from html2rdf.dom.decoding import decode
from html2rdf.errors import InvalidValue, PageError, UsageError, printable, quoted, reason_of
from html2rdf.page import Page
from html2rdf.redaction import has_secret_name, is_surely_secret, redact_argument
from html2rdf.sources.compression import READ_ERRORS, open_decompressed

_DEFAULT_PORTS = {"http": 80, "https": 443}
_LONGEST_SCHEME_PREFIX = len("https://")
_NEEDS_NO_ESCAPES = re.compile(r"[\w!$&'()*+,;=:@/?.~-]++", re.A).fullmatch
_PERCENT_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")


@dataclass(frozen=True, slots=True)
class Url:
    """A parsed http or https URL. It never holds a user name or a password."""

    text: str
    """The URL as an IRI, without its `#fragment` and without any session ID or `utm_*`."""
    origin: str
    """The scheme, the ASCII host and any non-default port, such as `https://example.org:8443`."""
    fragment: str = ""
    with_session: str = field(default="", repr=False)
    """The URL with its session ID or tracking parameters, or "" if the URL had none.

    The server may need them, as in `;jsessionid=1F`, but they are not part of the page's IRI.
    """

    @property
    def as_given(self) -> str:
        """The complete URL, including any session ID and `#fragment`."""
        return (self.with_session or self.text) + (f"#{self.fragment}" if self.fragment else "")

    @property
    def with_fragment(self) -> str:
        """The URL including any `#fragment`, but without a session ID."""
        return f"{self.text}#{self.fragment}" if self.fragment else self.text

    @property
    def key(self) -> str:
        """The normalized URL, which is the same for all spellings that RFC 3986 calls equivalent.

        For example, `/%7Eann` and `/~ann` have the same key. The key has no fragment.
        """
        if _NEEDS_NO_ESCAPES(self.text):
            return self.text
        encoded = _encoded_path_and_query(self.text)
        return self.origin + _PERCENT_ESCAPE.sub(_canonical_escape, encoded)

    @property
    def request_target(self) -> str:
        """The path and query to ask the server for, in ASCII and with any session ID."""
        return _encoded_path_and_query(self.with_session or self.text)

    @property
    def parameters(self) -> list[str]:
        """Each `name=value` of the query, in its normalized spelling."""
        query = self.key.partition("?")[2]
        return query.split("&") if query else []

    @property
    def credentials(self) -> list[str]:
        """Each `name=value` of the query that is sent but is no part of the IRI, such as a key."""
        sent = self.with_session.partition("?")[2].split("&")
        return [each for each in sent if has_secret_name(each) and each not in self.text]

    def hash_route(self, *, rendered: bool) -> str:
        """Return the URL's fragment if it selects a page of a single-page app, and otherwise "".

        `#/a` and `#!b` are such routes, but only when pages are `rendered` in a browser.
        """
        return self.fragment if rendered and self.fragment.startswith(("/", "!")) else ""

    def identity(self, *, rendered: bool) -> str:
        """Return the text by which a crawl recognizes that two URLs name the same page.

        This is the normalized URL, plus a route such as `#/a` if pages are `rendered` in a browser.
        """
        return f"{self.key}#{self.hash_route(rendered=rendered)}".removesuffix("#")


@dataclass(frozen=True, slots=True)
class InputUrl:
    """A URL that the user gave as an input. The crawl replaces it with the fetched page."""

    url: Url
    authorization: str | None = field(default=None, repr=False)
    """The value for an `Authorization` header, if the URL was written with `user:password@`."""
    size = 0
    stamp = None

    @property
    def label(self) -> str:
        """The URL as messages show it, without password, session ID or fragment."""
        return self.url.text

    @property
    def iri(self) -> str:
        """The URL with its fragment, which is used to detect an input that was given twice."""
        return self.url.with_fragment

    @property
    def key(self) -> str:
        """The normalized URL, which identifies the page from one run to the next."""
        return self.url.key

    @property
    def has_token(self) -> bool:
        """Whether the query holds a secret, such as a `token`."""
        return "?" in self.url.text and any(map(is_surely_secret, self.url.parameters))

    def load(self, size_limit: int) -> Page:
        """Always raise `PageError`, because only a crawl can fetch the page of a URL."""
        raise PageError("has not been fetched")


def web_url(link: str, base: str = "") -> Url | None:
    """Resolve a link against a base URL, and parse the result.

    Returns None if the link is malformed, or if its scheme is not http or https.
    """
    if (origin := iris.plain_origin(link)) and "#" not in link and not iris.may_hold_tracking(link):
        return Url(link, origin)
    try:
        absolute = iris.resolve(base, link)
        parts = urlsplit(absolute)
        host, port = parts.hostname, parts.port
    except (InvalidValue, ValueError):
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host:
        return None
    if ":" in host:  # An IPv6 address.
        host = f"[{host}]"
    port_suffix = "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
    # `urlsplit` would lose the `?` of an empty query.
    _, question_mark, query = absolute.partition("#")[0].partition("?")
    full_text = f"{parts.scheme}://{host}{port_suffix}{parts.path or '/'}{question_mark}{query}"
    text = iris.without_tracking(full_text)
    ascii_host = ".".join(map(_punycode_label, host.split(".")))
    origin = f"{parts.scheme}://{ascii_host}{port_suffix}"
    return Url(text, origin, parts.fragment, full_text if full_text != text else "")


def parse_input_url(text: str) -> InputUrl:
    """Parse a URL that the user gave, and turn any `user:password@` into Basic authentication.

    An invalid URL raises `UsageError`, with a message that does not show the password.
    """
    url = web_url(text)
    if url is None:
        shown = redact_argument(text)
        raise UsageError(f"{quoted(shown)} is not a valid URL that starts with http:// or https://")
    parts = urlsplit(iris.resolve("", text))
    if not (parts.username or parts.password):
        return InputUrl(url)
    credentials = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return InputUrl(url, f"Basic {b64encode(credentials).decode()}")


def read_url_list(path: str) -> list[InputUrl]:
    """Read a file with one URL on each line, ignoring blank lines, `#` comments and repeats."""
    try:
        with open_decompressed(path) as stream:
            content = stream.read()
    except READ_ERRORS as error:
        reason = reason_of(error)
        raise UsageError(f"{printable(redact_argument(path))}: cannot be read: {reason}") from None
    urls_by_iri: dict[str, InputUrl] = {}
    for number, line in enumerate(decode(content, "utf-8").splitlines(), 1):
        # Remove a comment, or the quotes that a spreadsheet puts around a URL with a comma.
        text = re.sub(r'^"(.*)"$|(?:^|\s)#.*', r"\1", line.strip())
        if not text:
            continue
        try:
            url = parse_input_url(text)
        except UsageError as error:
            raise UsageError(f"{printable(path)}:{number}: {error}") from None
        urls_by_iri.setdefault(url.iri, url)
    if not urls_by_iri:
        raise UsageError(f"{printable(path)}: holds no URLs")
    return list(urls_by_iri.values())


def _encoded_path_and_query(iri: str) -> str:
    rest = iri[iri.index("/", _LONGEST_SCHEME_PREFIX) :]
    return rest if _NEEDS_NO_ESCAPES(rest) else quote(rest, safe="%!$&'()*+,;=:@/?")


def _punycode_label(label: str) -> str:
    return label if label.isascii() else f"xn--{label.encode('punycode').decode()}"


def _canonical_escape(escape: re.Match[str]) -> str:
    """Normalize one percent-escape in a URL: `%7e` becomes `~`, and `%2f` becomes `%2F`."""
    return quote(unquote_to_bytes(escape[0]), safe="")
