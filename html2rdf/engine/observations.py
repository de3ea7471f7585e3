"""What a page's values showed that only the whole run can judge, such as a mix of units."""

from typing import Any, Literal, TypeAlias

Topic: TypeAlias = Literal["unit", "language", "unmatched", "let pass"]


class Observations:
    """A page's state: how often each rule met each unit or language, with the first example."""

    def __init__(self) -> None:
        self._seen: dict[tuple[Topic, str, str], list[Any]] = {}

    def note(self, topic: Topic, rule: str, kind: str, example: str, times: int = 1) -> None:
        if seen := self._seen.get((topic, rule, kind)):
            seen[0] += times
        else:
            self._seen[topic, rule, kind] = [times, example[:60]]

    def rows(self) -> list[tuple[Topic, str, str, int, str]]:
        return [(*key, count, example) for key, (count, example) in self._seen.items()]
