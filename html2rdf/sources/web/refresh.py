"""Pages that only send their reader on, by `<meta http-equiv=refresh>` or the `Refresh` header."""

import re

from html2rdf.dom.parsing import parse
from html2rdf.errors import PageError
from html2rdf.sources.responses import PAGE_STATUSES, page_in
from html2rdf.sources.web.messages import Response
from html2rdf.sources.web.urls import web_url

_SEARCHED_BYTES = 1 << 16
_MAY_REFRESH = re.compile(rb"""http-equiv\s*=\s*["']?refresh""").search
# HTML's declarative refresh steps, for a delay of under a second.
_AT_ONCE = re.compile(
    r"""\s*(?:0+|(?=\.))(?:\.[0-9.]*)?(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?"""
    r"""(?:"([^"]*)|'([^']*)|(.*))""",
    re.I | re.S,
).match


def refresh_target(response: Response) -> str | None:
    """Where a browser would go at once, if that is another web page."""
    if response.status not in PAGE_STATUSES:
        return None
    base, content = response.url, response.headers.get("refresh")
    if content is None and _MAY_REFRESH(response.body[:_SEARCHED_BYTES].lower()):
        try:
            root = parse(page_in(response.body, response.headers.get("content-type"), None, ""))
        except PageError:
            return None
        # One in `noscript` leads to a page that asks for JavaScript.
        if meta := root.select_one('meta[http-equiv="refresh" i]:not(noscript *, template *)'):
            content = meta.attr("content")
        if element := root.select_one("base[href]"):
            base = web_url(element.attr("href") or "", base.text) or base
    if not (parts := _AT_ONCE(content or "")) or not (link := "".join(parts.groups(""))):
        return None
    target = web_url(link, base.text)
    return target.as_given if target and target.key != response.url.key else None
