"""Turns an HTTP response into a page. Fetched, cached, rendered and archived pages all use this."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Mapping
from email.message import Message
from functools import lru_cache
from io import BytesIO

from html2rdf.dom.decoding import encoding_label
from html2rdf.errors import PageError, UsageError, quoted
from html2rdf.page import ANY_DOCUMENT, JSON_TYPE, Accept, Page, is_json_type
from html2rdf.sources.compression import read_page, undo_content_coding
from html2rdf.sources.kinds import MARKUP_START, is_json, refuse_non_page

PAGE_STATUSES = range(200, 204)
"""The HTTP status codes of a response whose body is a complete page: 200 to 203."""
_VAGUE_TYPES = (
    None,
    "text/plain",
    "application/octet-stream",
    "text/javascript",
    "application/javascript",
)
"""The media types that servers give to JSON when they do not know better."""


class NotAPage(PageError):
    """The error for an HTTP response that holds a kind of document that is not accepted."""


def require_page(content_type: str | None, accept: Accept, start: bytes | None = None) -> None:
    """Raise `NotAPage` unless a response holds one of the kinds of document in `accept`.

    If `Content-Type` is missing or vague, `start`, the first bytes of the body, decides. Before the
    body has been downloaded, `start` is None, and such a response passes.
    """
    media_type, _ = _parse_content_type(content_type)
    if "json" in accept:
        may_be_json = media_type in _VAGUE_TYPES or media_type == "text/html"
        if is_json_type(media_type) or (may_be_json and (start is None or is_json(start))):
            return
    if media_type is None:
        if start and not (
            MARKUP_START.match(start) or start.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        ):
            raise NotAPage(
                f"has no media type, and does not start as {accepted_kinds(accept)} does"
            )
    elif is_json_type(media_type):
        remedy = "to read it with `json` rules, set `accept: [html, json]`"
        raise NotAPage(f"is {quoted(media_type)}, not HTML; {remedy}")
    elif (
        "html" not in accept
        or media_type.startswith("image/")
        or not media_type.endswith(("text/html", "/xml", "+xml"))
    ):
        raise NotAPage(f"is {quoted(media_type)}, not {accepted_kinds(accept)}")


def accepted_kinds(accept: Accept) -> str:
    """Return the accepted kinds of document as words for a message, such as "HTML or JSON"."""
    return " or ".join(map(str.upper, accept))


def decompress_body(body: bytes, headers: Mapping[str, str], size_limit: int) -> bytes:
    """Decompress an HTTP body as its `Content-Encoding` and `Transfer-Encoding` headers say.

    A body that already starts as markup is left alone, because some crawlers and proxies
    decompress a body but keep its headers.
    """
    codings = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}"
    for coding in reversed(codings.lower().replace(",", " ").split()):
        if body and not MARKUP_START.match(body):
            body = undo_content_coding(body, coding, size_limit)
    return read_page(BytesIO(body), size_limit, len(body))


def page_from_body(
    content: bytes,
    content_type: str | None,
    iri: str | None,
    variant: str,
    accept: Accept = ANY_DOCUMENT,
) -> Page:
    """Make a `Page` from a decompressed HTTP body and its `Content-Type` header.

    Raises `PageError` if the body is not one of the kinds of document in `accept`.
    """
    require_page(content_type, accept, content)
    media_type, encoding = _parse_content_type(content_type)
    if is_json_type(media_type) or is_json(content):
        media_type = JSON_TYPE
    else:
        refuse_non_page(content)
    return Page(content, iri, encoding=encoding, media_type=media_type, variant=variant)


@lru_cache
def _parse_content_type(content_type: str | None) -> tuple[str | None, str | None]:
    """Return the media type and the character encoding that a `Content-Type` header names.

    Each is None if it is missing. As in browsers, an unknown charset counts as missing.
    """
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
