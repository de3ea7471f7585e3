"""The page in an MHTML file (RFC 2557), which is what browsers save as a "single file"."""

import email
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from urllib.parse import urlsplit

from html2rdf import iris
from html2rdf.errors import InvalidValue, PageError
from html2rdf.page import Page
from html2rdf.sources.responses import page_in

_PAGE_TYPES = ("text/html", "application/xhtml+xml")


def page_in_mhtml(content: bytes, file: Page) -> Page:
    """The page has the address that it was saved from, which its links are relative to."""
    message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())
    parts = list(message.walk())
    pages = [part for part in parts if part.get_content_type() in _PAGE_TYPES]
    if not pages:
        raise PageError("is a MIME message with no HTML part")
    # The other HTML parts are frames.
    start = message.get_param("start")
    root = next((part for part in pages if start and part["content-id"] == start), pages[0])
    is_cut = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    markup = root.get_payload(decode=True)
    if not isinstance(markup, bytes) or root.defects or (is_cut and root is parts[-1]):
        raise PageError("is MHTML that is cut short or damaged; save it again")
    address = _address(root) or _address(message, "snapshot-content-location")
    # Two files may be saved from one address.
    variant = f"saved-{file.name}" if address else file.variant
    page = page_in(markup, str(root["content-type"]), address or file.iri, variant)
    page.name, page.origin = file.name, file.origin
    return page


def _address(part: Message, header: str = "content-location") -> str | None:
    text = "".join(str(part.get(header, "")).split())
    try:
        url = urlsplit(iris.resolve("", text))
    except (InvalidValue, ValueError):
        return None
    if url.scheme not in ("http", "https"):
        return None
    return url._replace(netloc=url.netloc.rpartition("@")[2], fragment="").geturl()
