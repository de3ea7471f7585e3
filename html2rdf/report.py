"""The report of what a run did, and the errors that carry a report or a list of problems."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import add
from typing import Any, NamedTuple

from html2rdf.errors import Html2RdfError, Problem

REPORT_FORMAT = 1
"""The version of the JSON format in which `--report` writes a report."""
_MAX_UNMATCHED_TEXTS = 100_000
"""Once a report holds this many observations, it adds no more texts that a lookup lacked."""

_MAX_VALUE_HASHES = 10_000
"""How many different sets of values are counted. Only one that most pages share matters."""
_MAX_PROBLEMS_IN_MESSAGE = 5
_LOOKUP_MISSES = ("unmatched", "let pass")
"""The topics of the observations that record a text that was missing from a lookup."""


class Matches(NamedTuple):
    """How often a rule found something, how often it found nothing, and how many values it gave."""

    label: str
    hits: int = 0
    misses: int = 0
    values: int = 0


class Observation(NamedTuple):
    """A count of how often a rule met one unit, one language, or one text missing from a lookup.

    `topic` says which of these is counted, and `kind` is the unit, language or text, such as `kg`.
    `example` and `page` show the first occurrence.
    """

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
    """The match counts of each rule, under a name that stays the same if the rule's line moves."""
    seconds: float = 0.0
    empty_pages: int = 0
    """The number of pages that were read but gave only constants, the root class and source info.
    """
    cached_pages: int = 0
    changes: dict[str, int] = field(default_factory=dict)
    """For a run with `--state`, the numbers of added, changed, removed, unchanged and kept pages.
    """
    observations: dict[tuple[str, ...], Observation] = field(default_factory=dict, repr=False)
    """The units, languages and unmatched lookup texts that the rules met, by topic, rule and kind.
    """

    base: str | None = field(default=None, repr=False)
    """The run's `--base`, for a later run that has this report as its baseline."""
    known_problems: int = 0
    """The number of problems that are left out of `problems`, as `--known-problems` has them."""
    rule_changes: dict[str, int] = field(default_factory=dict)
    """How many values each rule has gained since the last good run. A loss is negative."""
    difference: Any = None
    """After a dry run, the `Difference` that `diff` would give. None if it is not known."""
    unread_pages: int = field(default=0, repr=False)
    """The number of failed pages that are neither gone nor kept, and so are missing."""
    pages_by_values: Counter[int] = field(default_factory=Counter, repr=False, compare=False)
    """How many pages gave each set of values, by a hash of the values. Rare sets may be absent."""
    claims: list[Any] = field(default_factory=list, repr=False, compare=False)
    """For the driver of a run: the `Claims` of each of these pages. `add` leaves them out."""

    @property
    def kept_pages(self) -> int:
        """The number of failed pages for which `--state` supplied the last good result."""
        return self.changes.get("kept", 0)

    def repeated_values(self) -> int | None:
        """Return the hash of the values that more than half of the pages gave, if there is one."""
        for values_hash, pages in self.pages_by_values.most_common(1):
            if pages * 2 > self.pages:
                return values_hash
        return None

    def add(self, other: "Report") -> None:
        """Add the counts, problems and warnings of another report to this report."""
        self.pages += other.pages
        self.failed_pages += other.failed_pages
        self.empty_pages += other.empty_pages
        self.unread_pages += other.unread_pages
        self.pages_by_values.update(other.pages_by_values)
        if len(self.pages_by_values) > _MAX_VALUE_HASHES:
            commonest = self.pages_by_values.most_common(_MAX_VALUE_HASHES // 10)
            self.pages_by_values = Counter(dict(commonest))
        self.triples += other.triples
        self.problems += other.problems
        self.warnings += dict.fromkeys(other.warnings)
        for name, (label, *counts) in other.rules.items():
            so_far = self.rules.get(name, Matches(label))
            self.rules[name] = Matches(label, *map(add, so_far[1:], counts))
        self.add_observations(other.observations.values())

    def add_observations(self, observations: Iterable[Observation]) -> None:
        """Add observations to the report. A repeat adds to the count and keeps the old example."""
        for new in observations:
            key = new[:3]  # The topic, the rule and the kind.
            if first := self.observations.get(key):
                self.observations[key] = first._replace(times=first.times + new.times)
            elif len(self.observations) < _MAX_UNMATCHED_TEXTS or new.topic not in _LOOKUP_MISSES:
                self.observations[key] = new

    @property
    def unmatched(self) -> dict[str, dict[str, int]]:
        """For each lookup, the texts that it lacked and their counts, the commonest first."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for observation in self.observations.values():
            if observation.topic in _LOOKUP_MISSES:
                counts[observation.rule][observation.kind] += observation.times
        return {name: dict(texts.most_common()) for name, texts in counts.items()}

    def as_json(self) -> dict[str, Any]:
        """Return the whole report, with its problems, as data that `json.dumps` accepts."""
        problems = [problem._asdict() for problem in self.problems]
        return self.summary_as_json() | {"problems": problems}

    def summary_as_json(self) -> dict[str, Any]:
        """Return the report without its list of problems, as data that `json.dumps` accepts."""
        return {
            "format": REPORT_FORMAT,
            **({"base": self.base} if self.base else {}),
            "pages": self.pages,
            "failed_pages": self.failed_pages,
            "empty_pages": self.empty_pages,
            "cached_pages": self.cached_pages,
            **({"changes": self.changes} if self.changes else {}),
            "triples": self.triples,
            **({"rule_changes": self.rule_changes} if self.rule_changes else {}),
            **({"known_problems": self.known_problems} if self.known_problems else {}),
            "rules": {name: matches._asdict() for name, matches in self.rules.items()},
            "warnings": self.warnings,
            **({"unmatched": unmatched} if (unmatched := self.unmatched) else {}),
        }


class RunError(Html2RdfError):
    """The error for a run that failed, so that its output file was not replaced.

    `report` covers the pages that were processed before the failure.
    """

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.report = Report()
        self.replaced_output = False
        """True if the output was replaced after all, because only saving the state failed."""


def suspect_run(reason: str) -> RunError:
    """Return the error for a run that looks like an accident, and so must replace nothing."""
    return RunError(f"the run is suspect: {reason}\nif that is right, --force accepts the run")


class ProblemsError(Html2RdfError):
    """The error for an extraction in which some pages or values gave no output.

    `problems` lists those failures, and `result` holds everything that was extracted.
    """

    def __init__(self, problems: list[Problem], result: Any, remedy: str = "on_problem=…") -> None:
        super().__init__(problems, result, remedy)
        self.problems, self.result, self._remedy = problems, result, remedy

    def __str__(self) -> str:
        lines = [*map(str, self.problems[:_MAX_PROBLEMS_IN_MESSAGE])]
        if more := len(self.problems) - len(lines):
            lines.append(f"and {more:,} more")
        return "\n".join([*lines, f"(to go on despite problems, pass {self._remedy})"])
