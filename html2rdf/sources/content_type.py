"""What a Content-Type header says about a page."""

from email.message import Message
from functools import lru_cache
from typing import NamedTuple

from html2rdf.dom.parsing import encoding_label
from html2rdf.errors import UsageError


class ContentType(NamedTuple):
    media_type: str | None
    encoding: str | None

    @property
    def is_html(self) -> bool:
        return self.media_type in ("text/html", "application/xhtml+xml")


@lru_cache
def content_type(header: str | None) -> ContentType:
    """The `media_type` and `encoding` of a `Page`. As in browsers, an unknown charset is none."""
    message = Message()
    message["Content-Type"] = header or ""
    media_type = (header or "").partition(";")[0].partition(",")[0].strip().lower()
    # A header that was sent twice arrives joined by a comma.
    charset = (message.get_content_charset() or "").partition(",")[0].strip("'\" ")
    try:
        encoding = encoding_label(charset) if charset else None
    except UsageError:
        encoding = None
    return ContentType(media_type if "/" in media_type else None, encoding)
