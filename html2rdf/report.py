"""What a run did, and the errors that carry that."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import add
from typing import Any, NamedTuple

from html2rdf.errors import Html2RdfError, Problem

REPORT_FORMAT = 1
MOST_UNMATCHED_TEXTS = 100_000

_MISSES = ("unmatched", "let pass")


class Matches(NamedTuple):
    """How often a rule found something, how often it did not, and how many values it gave."""

    label: str
    hits: int = 0
    misses: int = 0
    values: int = 0


class Observation(NamedTuple):
    """How often a rule met a unit or language, or a lookup lacked a text, and where first."""

    topic: str
    rule: str
    kind: str
    times: int
    example: str
    page: str


@dataclass
class Report:
    """The counts, problems and warnings of a run, or of some of its pages."""

    pages: int = 0
    failed_pages: int = 0
    triples: int = 0
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    rules: dict[str, Matches] = field(default_factory=dict)
    """By a name that stays the same when lines of the pipeline move."""
    seconds: float = 0.0
    empty_pages: int = 0
    """Those that were read, and gave no more than constants, the root class and source info."""
    cached_pages: int = 0
    changes: dict[str, int] = field(default_factory=dict)
    """With a state: how many pages were added, changed, removed, unchanged and kept."""
    observations: dict[tuple[str, ...], Observation] = field(default_factory=dict, repr=False)

    @property
    def kept_pages(self) -> int:
        """Those among the failed pages for which a state gave their last good result."""
        return self.changes.get("kept", 0)

    def add(self, other: "Report") -> None:
        """Take in the report of some further pages."""
        self.pages += other.pages
        self.failed_pages += other.failed_pages
        self.empty_pages += other.empty_pages
        self.triples += other.triples
        self.problems += other.problems
        self.warnings += dict.fromkeys(other.warnings)
        for name, (label, *counts) in other.rules.items():
            so_far = self.rules.get(name, Matches(label))
            self.rules[name] = Matches(label, *map(add, so_far[1:], counts))
        self.add_observations(other.observations.values())

    def add_observations(self, observations: Iterable[Observation]) -> None:
        for new in observations:
            if first := self.observations.get(new[:3]):
                self.observations[new[:3]] = first._replace(times=first.times + new.times)
            elif len(self.observations) < MOST_UNMATCHED_TEXTS or new.topic not in _MISSES:
                self.observations[new[:3]] = new

    @property
    def unmatched(self) -> dict[str, dict[str, int]]:
        """For each lookup, how often it lacked each text, the commonest first."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for seen in self.observations.values():
            if seen.topic in _MISSES:
                counts[seen.rule][seen.kind] += seen.times
        return {name: dict(texts.most_common()) for name, texts in counts.items()}

    def as_json(self) -> dict[str, Any]:
        return self.summary_as_json() | {"problems": [one._asdict() for one in self.problems]}

    def summary_as_json(self) -> dict[str, Any]:
        return {
            "format": REPORT_FORMAT,
            "pages": self.pages,
            "failed_pages": self.failed_pages,
            "empty_pages": self.empty_pages,
            "cached_pages": self.cached_pages,
            **({"changes": self.changes} if self.changes else {}),
            "triples": self.triples,
            "rules": {name: matches._asdict() for name, matches in self.rules.items()},
            "warnings": self.warnings,
            **({"unmatched": unmatched} if (unmatched := self.unmatched) else {}),
        }


class RunError(Html2RdfError):
    """The run failed, and its output file was not replaced. `report` says how far it came."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.report = Report()
        self.replaced_output = False
        """True only if all that failed was the last step, saving the state."""


class ProblemsError(Html2RdfError):
    """Some pages or values gave no output. `result` holds all the rest."""

    def __init__(self, problems: list[Problem], result: Any, remedy: str = "on_problem=…") -> None:
        super().__init__(problems, result, remedy)
        self.problems, self.result, self._remedy = problems, result, remedy

    def __str__(self) -> str:
        lines = [*map(str, self.problems[:5])]
        if len(self.problems) > 5:
            lines.append(f"and {len(self.problems) - 5:,} more")
        return "\n".join([*lines, f"(to go on despite problems, pass {self._remedy})"])
