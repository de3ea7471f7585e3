"""Counts that are collected on each page but judged for the whole run, such as mixed units."""

from typing import Any, Literal, TypeAlias

Topic: TypeAlias = Literal["unit", "language", "link", "label", "unmatched", "let pass"]
"""The subject of an observation: a number's unit, a text's language tag, or a failed lookup.

A text that a lookup lacks is "unmatched" if that is a problem, and "let pass" if the rule allows
it. A "link" is one that a `follow` rule found. A "label" is a longer one, such as
`Height (ft)`, that a page has in place of a rule's `label`.
"""

FOLLOWED = "followed"
"""The kind of a "link" observation for a page on which a `follow` rule found a link to a page."""
IDLE = "idle"
"""The kind of a "link" observation for a button, or for a link such as `#` that leads nowhere."""
NOT_FOLLOWABLE = (
    "is not the address of a page, and the rule found no other link; "
    "to click it in a browser, use `browse`, as in `browse: [{next: a.next}]`"
)
"""The problem of a `follow` rule that finds only links such as `javascript:next()` or `#`."""

_LONGEST_EXAMPLE = 60


class Observations:
    """How often each rule met each unit, language or unknown lookup key on one page."""

    def __init__(self) -> None:
        self._seen: dict[tuple[Topic, str, str], list[Any]] = {}
        """A list of the count and the first example, for each topic, rule and kind."""

    def note(self, topic: Topic, rule: str, kind: str, example: str, times: int = 1) -> None:
        """Count that a rule met a kind of value, such as the unit `kg`, and keep one example."""
        if seen := self._seen.get((topic, rule, kind)):
            seen[0] += times
        else:
            self._seen[topic, rule, kind] = [times, example[:_LONGEST_EXAMPLE]]

    def rows(self) -> list[tuple[Topic, str, str, int, str]]:
        """Return each observation as a tuple of its topic, rule, kind, count and first example."""
        return [(*key, count, example) for key, (count, example) in self._seen.items()]
