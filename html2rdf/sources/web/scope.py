"""Where a crawl may go, and an account of where it did not."""

from collections import Counter

from html2rdf.errors import UsageError, printable, quoted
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

    def __contains__(self, url: Url) -> bool:
        return self._is_open or url.origin in self.starting or url.origin in self.named


class Tally:
    """One warning for each kind of event, however often it happens."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, kind: str, example: str) -> None:
        self._counts[kind] += 1
        self._examples.setdefault(kind, printable(example[:300]))

    def skip(self, reason: str, link: str) -> None:
        self.add(f"did not follow a link {reason}", link)

    def warnings(self) -> list[str]:
        return [
            f"{kind}: {self._examples[kind]}{f', and {count - 1:,} more' if count > 1 else ''}"
            for kind, count in self._counts.items()
        ]


def _origin(text: str) -> str:
    if "*" in text or not (url := web_url(text)):
        shown = quoted(text.rpartition("@")[2])
        raise UsageError(
            f"--allow-origin is * or an origin such as https://example.org, not {shown}"
        )
    return url.origin
