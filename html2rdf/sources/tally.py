"""An account of what a run left out, for its warnings."""

from collections import Counter

from html2rdf.errors import printable


class Tally:
    """One warning for each kind of event, however often it happens."""

    def __init__(self) -> None:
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
