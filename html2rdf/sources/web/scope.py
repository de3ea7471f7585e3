"""Where a crawl may go, and where it has been."""

from html2rdf.errors import UsageError, quoted
from html2rdf.sources.web.urls import Url, web_url

OTHER_ORIGIN = "to another origin (add it with --allow-origin)"
LOCAL_FILE = "to a local file (if the page is from a site, give its address with --base)"
DISALLOWED = "that robots.txt disallows"
NOT_HTML = "to something other than HTML"


class Skipped(Exception):
    """A link is rightly left alone. The reason reads on from "a link"."""

    def __init__(self, reason: str | None) -> None:
        self.reason = reason
        """None if the page has been visited already."""


class Scope:
    def __init__(self, allowed: tuple[str, ...]) -> None:
        self._is_open = "*" in allowed
        self.named = {_origin(text) for text in allowed if text != "*"}
        """The origins that the user spelt out."""
        self.starting: set[str] = set()
        self.visited: set[str] = set()
        """The identities of the pages that have been read."""

    def __contains__(self, url: Url) -> bool:
        return self._is_open or url.origin in self.starting or url.origin in self.named


def _origin(text: str) -> str:
    if "*" in text or not (url := web_url(text)):
        shown = quoted(text.rpartition("@")[2])
        raise UsageError(
            f"--allow-origin is * or an origin such as https://example.org, not {shown}"
        )
    return url.origin
