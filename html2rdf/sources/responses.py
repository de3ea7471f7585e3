"""How an HTTP response becomes a page, whether it is fetched, cached, rendered or archived."""

import re
from collections.abc import Mapping
from email.message import Message
from functools import lru_cache
from io import BytesIO

from html2rdf.dom.decoding import encoding_label
from html2rdf.errors import PageError, UsageError, quoted
from html2rdf.page import Page
from html2rdf.sources.compression import decoded, read_page
from html2rdf.sources.kinds import MARKUP, refuse_non_page

PAGE_STATUSES = range(200, 204)


class NotHtml(PageError):
    pass


def require_markup(content_type: str | None, start: bytes = b"") -> None:
    """Raise `NotHtml` unless the type, or else the start of the content, is HTML or XML."""
    kind = _parsed(content_type)[0]
    if kind is None:
        if start and not (MARKUP.match(start) or start.startswith((b"\xff\xfe", b"\xfe\xff"))):
            raise NotHtml("has no media type, and does not start as HTML does")
    elif kind.startswith("image/") or not kind.endswith(("text/html", "/xml", "+xml")):
        raise NotHtml(f"is {quoted(kind)}, not HTML")


def content_in(body: bytes, headers: Mapping[str, str], size_limit: int) -> bytes:
    """Undo the codings. Some crawlers and proxies decode a body, but keep its headers."""
    codings = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}"
    for name in reversed(codings.lower().replace(",", " ").split()):
        if body and not MARKUP.match(body):
            body = decoded(body, name, size_limit)
    return read_page(BytesIO(body), size_limit, len(body))


def page_in(content: bytes, content_type: str | None, iri: str | None, variant: str) -> Page:
    require_markup(content_type, content)
    refuse_non_page(content)
    media_type, encoding = _parsed(content_type)
    return Page(content, iri, encoding=encoding, media_type=media_type, variant=variant)


@lru_cache
def _parsed(content_type: str | None) -> tuple[str | None, str | None]:
    """The media type and the encoding. As in browsers, an unknown charset is none."""
    message = Message()
    message["Content-Type"] = content_type or ""
    # A header that was sent twice arrives joined by a comma.
    media_type = re.split("[;,]", content_type or "")[0].strip().lower()
    charset = (message.get_content_charset() or "").partition(",")[0].strip("'\" ")
    try:
        encoding = encoding_label(charset) if charset else None
    except UsageError:
        encoding = None
    return media_type if "/" in media_type else None, encoding
