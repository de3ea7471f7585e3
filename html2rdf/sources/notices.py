"""What the sources left out or have to warn of."""

from collections import Counter
from collections.abc import Callable

from html2rdf.errors import printable


class Notices:
    """One warning for each kind of event, however often it happens."""

    def __init__(self, is_remembered: Callable[[str], object] = lambda _: False) -> None:
        """`is_remembered` says whether a state has the page with some key."""
        self._is_remembered = is_remembered
        self.withheld: dict[str, str] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._examples: dict[tuple[str, str], str] = {}

    def add(self, event: str, example: str) -> None:
        self.pass_over("", event, example)

    def skip(self, reason: str, link: str) -> None:
        self.add(f"did not follow a link {reason}", link)

    def pass_over(self, noun: str, reason: str, example: str) -> None:
        """All that go by one noun, such as "capture", share a warning."""
        self._counts[noun, reason] += 1
        if (noun, reason) not in self._examples:
            self._examples[noun, reason] = printable(example[:300])

    def pass_over_capture(self, reason: str, address: str, *, is_gone: bool = False) -> None:
        self.pass_over("capture", reason, address)
        if not is_gone and self._is_remembered(address):
            self.withheld[address] = f"its capture is {reason}"

    def warnings(self) -> list[str]:
        lines: list[str] = []
        reasons: dict[str, list[str]] = {}
        totals: Counter[str] = Counter()
        for (noun, reason), count in self._counts.items():
            example = self._examples[noun, reason]
            if noun:
                totals[noun] += count
                counted = f"{count:,}, such as {example}" if count > 1 else example
                reasons.setdefault(noun, []).append(f"{reason} ({counted})")
            else:
                lines.append(f"{reason}: {example}" + f", and {count - 1:,} more" * (count > 1))
        return lines + [
            f"passed over {total:,} {noun}{'s' * (total > 1)}: {'; '.join(reasons[noun])}"
            for noun, total in totals.items()
        ]
