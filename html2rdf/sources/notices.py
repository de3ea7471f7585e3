"""Collects the warnings that arise while inputs are read, such as skipped files and links."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from html2rdf.errors import printable

_LONGEST_EXAMPLE = 300
"""A path or URL that a warning shows as an example is cut to this many characters."""


class BodilessRevisit(NamedTuple):
    """A `revisit` record of a WARC file that gave no page, because it holds no body."""

    label: str
    address: str
    digest: str
    """The hash of the body that the crawler saw again."""
    reason: str
    """The warning to give, unless a state holds the page with that body."""


class Notices:
    """Counts the events that the user should be warned of while inputs are read.

    Each kind of event makes one warning, with a count and an example, however often it happens.
    """

    def __init__(self, is_remembered: Callable[[str], object] = lambda _: False) -> None:
        """`is_remembered(key)` must be true if the `--state` of an earlier run holds that page."""
        self._is_remembered = is_remembered
        self.withheld: dict[str, str] = {}
        """Maps a page's key to the reason why this run skipped the page, such as HTTP 503.

        Only pages that an earlier run stored, and that are not gone for good, are listed.
        """
        self.revisits: list[BodilessRevisit] = []
        """The revisits to compare with the pages of a state, once all inputs have been read."""
        self._counts: Counter[tuple[str, str]] = Counter()
        self._examples: dict[tuple[str, str], str] = {}

    def add(self, event: str, example: str) -> None:
        """Count one occurrence of an event. Its warning will read `<event>: <first example>`."""
        self.pass_over("", event, example)

    def skip_link(self, reason: str, link: str) -> None:
        """Count a link that the crawl did not follow, for a reason such as "to a local file"."""
        self.add(f"did not follow a link {reason}", link)

    def pass_over(self, noun: str, reason: str, example: str) -> None:
        """Count something that was skipped. `noun` says what it is, such as "file" or "member".

        All skipped things with the same noun share one warning, which lists each reason.
        """
        self._counts[noun, reason] += 1
        if (noun, reason) not in self._examples:
            self._examples[noun, reason] = printable(example[:_LONGEST_EXAMPLE])

    def pass_over_capture(self, reason: str, address: str, *, is_gone: bool = False) -> None:
        """Count a response in a WARC file that was skipped, such as an image or an error page.

        If an earlier run stored a page for that URL, and the page is not gone for good, the URL
        is also added to `withheld`, so that the stored result is kept.
        """
        self.pass_over("capture", reason, address)
        if not is_gone and self._is_remembered(address):
            self.withheld[address] = f"its capture is {reason}"

    def warnings(self) -> list[str]:
        """Return the warning messages for all the events that have been counted so far."""
        messages: list[str] = []
        reasons_by_noun: dict[str, list[str]] = {}
        totals_by_noun: Counter[str] = Counter()
        for (noun, reason), count in self._counts.items():
            example = self._examples[noun, reason]
            if noun:
                totals_by_noun[noun] += count
                detail = f"{count:,}, such as {example}" if count > 1 else example
                reasons_by_noun.setdefault(noun, []).append(f"{reason} ({detail})")
            elif count > 1:
                messages.append(f"{reason}: {example}, and {count - 1:,} more")
            else:
                messages.append(f"{reason}: {example}")
        for noun, total in totals_by_noun.items():
            things = f"{noun}s" if total > 1 else noun
            messages.append(f"passed over {total:,} {things}: {'; '.join(reasons_by_noun[noun])}")
        return messages
