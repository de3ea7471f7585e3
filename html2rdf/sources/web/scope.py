"""Tracks which origins a crawl may visit and which pages it has read, and why links are skipped."""

from html2rdf.errors import UsageError, quoted
from html2rdf.redaction import redact_argument
from html2rdf.sources.web.urls import Url, web_url

OTHER_ORIGIN = "to another origin (add it with --allow-origin)"
"""The end of the warning "did not follow a link ...", for a link to a site that is not allowed."""
LOCAL_FILE = "to a local file (if the page is from a site, give its address with --base)"
"""The end of the warning "did not follow a link ...", for a `file:` link."""
DISALLOWED = "that robots.txt disallows"
"""The end of the warning "did not follow a link ...", for a URL that robots.txt forbids."""


class SkippedLink(Exception):
    """Raised when the crawl deliberately does not fetch a URL. This does not count as a failure."""

    def __init__(self, reason: str | None) -> None:
        self.reason = reason
        """The end of the warning "did not follow a link ...", or None for a page already read."""


class Scope:
    """The origins that a crawl may visit, and the pages that it has already read.

    `url in scope` is true if the crawl may follow a link to that URL's origin.
    """

    def __init__(self, allowed: tuple[str, ...]) -> None:
        self._allows_any_origin = "*" in allowed
        self.named_origins = {_parse_origin(text) for text in allowed if text != "*"}
        """The origins that the user named with `--allow-origin`, not counting the wildcard `*`."""
        self.start_origins: set[str] = set()
        """The origins of the pages and sitemaps from which the crawl started."""
        self.visited: set[str] = set()
        """The normalized URLs, from `Url.identity`, of the pages that the crawl has read."""

    def __contains__(self, url: Url) -> bool:
        return (
            self._allows_any_origin
            or url.origin in self.start_origins
            or url.origin in self.named_origins
        )


def _parse_origin(text: str) -> str:
    if "*" in text or not (url := web_url(text)):
        shown = quoted(redact_argument(text))
        raise UsageError(
            f"--allow-origin is * or an origin such as https://example.org, not {shown}"
        )
    return url.origin
