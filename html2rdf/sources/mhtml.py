"""Reads the main page of an MHTML file (RFC 2557), which browsers save as a "single file"."""

import email
from codecs import BOM_UTF8
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from urllib.parse import urlsplit

from html2rdf import iris
from html2rdf.errors import InvalidValue, PageError
from html2rdf.page import Page
from html2rdf.sources.responses import page_from_body

_PAGE_TYPES = ("text/html", "application/xhtml+xml")


def page_from_mhtml(content: bytes, blank: Page) -> Page:
    """Return the main HTML page in the bytes of an MHTML file.

    The page's IRI is the URL that it was saved from, because its links are relative to that URL.
    `blank` is a `Page` with the file's name, and with the IRI to use if the file records no URL.
    """
    message = email.message_from_bytes(content.removeprefix(BOM_UTF8).lstrip())
    parts = list(message.walk())
    html_parts = [part for part in parts if part.get_content_type() in _PAGE_TYPES]
    if not html_parts:
        raise PageError("is a MIME message with no HTML part")
    # The main page is the part that `start` names, or else the first. The others are frames.
    start = message.get_param("start")
    main = next(
        (part for part in html_parts if start and part["content-id"] == start), html_parts[0]
    )
    is_cut = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    markup = main.get_payload(decode=True)
    if not isinstance(markup, bytes) or main.defects or (is_cut and main is parts[-1]):
        raise PageError("is MHTML that is cut short or damaged; save it again")
    url = _header_url(main, "content-location") or _header_url(message, "snapshot-content-location")
    # Two files may be saved from one URL, so the file's name keeps their resources apart.
    variant = f"saved-{blank.name}" if url else blank.variant
    page = page_from_body(markup, str(main["content-type"]), url or blank.iri, variant)
    page.name, page.origin = blank.name, blank.origin
    page.lacks_scripts = "Saved by Blink" in str(message["from"])
    return page


def _header_url(part: Message, header: str) -> str | None:
    """Return the http(s) URL in a MIME header, without user, password and fragment, or None."""
    text = "".join(str(part.get(header, "")).split())
    try:
        url = urlsplit(iris.resolve("", text))
    except (InvalidValue, ValueError):
        return None
    if url.scheme not in ("http", "https"):
        return None
    return url._replace(netloc=url.netloc.rpartition("@")[2], fragment="").geturl()
