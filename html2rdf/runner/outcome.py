"""The outcomes that a page can have in a run.

They are plain data, so they can pass between processes. A worker answers each task with an
`Outcome`. A state and the lookups across pages then turn each of those into a `FinalOutcome`,
which is all that the outputs and the report see.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from html2rdf.engine.claims import Claims
from html2rdf.engine.match_counters import COUNTS_PER_COUNTER
from html2rdf.errors import Problem
from html2rdf.report import Matches, Observation, Report

Document: TypeAlias = bytes | dict[str, Any]
"""A page's part of the output: bytes in the output format, which are empty if there is no `-o`.

For `Pipeline.graph` and `Pipeline.records`, it is the page's graph or record itself.
"""


class Findings(NamedTuple):
    """The counts, problems and warnings that one page adds to the run's report."""

    triples: int = 0
    counts: Sequence[int] = ()
    """Three numbers for each rule in turn: its hits, its misses and its values."""
    has_values: bool = False
    """True if the page gave more than constants, the root class and source info."""
    problems: Sequence[Problem] = ()
    warnings: Sequence[str] = ()
    observations: Sequence[tuple[str, str, str, int, str]] = ()
    """The fields of each `Observation` made on the page, apart from the page's label."""
    values_hash: int = 0
    """A hash of the values that were found in the page, or 0 if there are none to compare."""
    claims: Sequence[Claims] = ()
    """What the page says that no other page may contradict. A state returns them as plain lists."""

    def as_json(self) -> list[Any]:
        """Return the findings as a state stores them, without the page's label."""
        problems = [(problem.message, problem.rule, problem.raw) for problem in self.problems]
        has_failed = False  # The stored format has a place for this, and no failure is stored.
        counts = [self.triples, self.counts, self.has_values]
        return [
            *counts,
            problems,
            self.warnings,
            has_failed,
            self.observations,
            self.values_hash,
            self.claims,
        ]

    @classmethod
    def from_json(cls, stored: list[Any], label: str) -> "Findings":
        """Read back the result of `as_json`, for the page that messages now call `label`."""
        # A state of format 1 has only the observations among the later fields.
        triples, counts, has_values, problems, warnings, _, *later_fields = stored
        if problems:
            problems = [Problem(label, *fields) for fields in problems]
        return cls(triples, counts, has_values, problems, warnings, *later_fields)


class Extracted(NamedTuple):
    """The outcome of a page that was read, with everything that the pipeline made of it."""

    label: str
    """The page's name in messages, such as its path or its URL."""
    iri: str
    findings: Findings
    graph_iri: str | None
    """The name of the page's graph. None if the pipeline names graphs, and this page gave none."""
    document: Document
    ntriples: bytes
    """The page's triples, if a store, a state or `--shapes` needs them."""
    provenance: bytes
    """The page's lines in the file of `--provenance`."""
    links: Sequence[str]
    """The URLs that the `follow` rules found in the page."""
    keys: bytes = b""
    """The keys that the page declares under `known_as`, as JSON."""
    digest: bytes = b""
    """A hash of the page's content, if the task was a `Recheck`."""
    evidence: bytes = b""
    """The page's encoded `PageEvidence`, if the run has a state."""


class Pending(NamedTuple):
    """The outcome of a page that was read, but looks up keys that later pages may declare.

    The page is finished from its `draft` once all pages are read. The other fields are as in
    `Extracted`.
    """

    label: str
    iri: str
    findings: Findings
    draft: bytes
    links: Sequence[str]
    keys: bytes
    digest: bytes = b""
    evidence: bytes = b""


class Unchanged(NamedTuple):
    """A worker's answer to a `Recheck` when the page's content is the same as in the last run."""

    label: str


class Failed(NamedTuple):
    """The outcome of a page that could not be read or extracted."""

    problem: Problem
    document: Document = b""
    """For a feed's row: an empty record, which keeps the row's place in the output."""
    is_gone: bool = False
    """True if the server says that the page does not exist, as with status 404."""

    @property
    def label(self) -> str:
        """The page's name in messages."""
        return self.problem.page


class Kept(NamedTuple):
    """The outcome of a page for which a state gives the last good result, after an accident."""

    last_good: Extracted
    """The earlier result. Its problems and warnings are replaced by those of this run."""


Outcome: TypeAlias = Extracted | Pending | Unchanged | Failed
"""A worker's answer to one task."""
FinalOutcome: TypeAlias = Extracted | Kept | Failed
"""The outcome of a page for which no work is left."""


def results_in(outcomes: Iterable[FinalOutcome]) -> list[Extracted]:
    """Return the results that belong in the dataset: those of extracted pages and kept pages."""
    return [
        outcome.last_good if isinstance(outcome, Kept) else outcome
        for outcome in outcomes
        if not isinstance(outcome, Failed)
    ]


def documents_in(outcomes: Iterable[FinalOutcome]) -> list[Document]:
    """Return each page's part of the output."""
    return [
        outcome.last_good.document if isinstance(outcome, Kept) else outcome.document
        for outcome in outcomes
    ]


def report_of(outcomes: Sequence[FinalOutcome], rules: Mapping[str, str]) -> Report:
    """Add up the findings of some pages in a report.

    `rules` has the label of each rule by its name, in the order of `Findings.counts`.
    """
    report = Report(pages=len(outcomes))
    counts_by_page = []
    observed: dict[tuple[str, str, str], list[Any]] = {}
    for outcome in outcomes:
        if isinstance(outcome, Failed):
            report.failed_pages += 1
            if not outcome.is_gone:
                report.unread_pages += 1
            report.problems.append(outcome.problem)
            continue
        if isinstance(outcome, Kept):
            report.failed_pages += 1
            outcome = outcome.last_good
        elif not outcome.findings.has_values:
            report.empty_pages += 1
        findings = outcome.findings
        report.triples += findings.triples
        report.problems += findings.problems
        report.warnings += findings.warnings
        for topic, rule, kind, times, example in findings.observations:
            observed.setdefault((topic, rule, kind), [0, example, outcome.label])[0] += times
        if findings.claims:
            report.claims.append((outcome.label, findings.claims))
        if findings.values_hash:
            report.pages_by_values[findings.values_hash] += 1
        if findings.counts:
            counts_by_page.append(findings.counts)
    report.add_observations(Observation(*subject, *total) for subject, total in observed.items())
    totals = list(map(sum, zip(*counts_by_page, strict=True)))
    for number, (name, label) in enumerate(rules.items()):
        start = COUNTS_PER_COUNTER * number
        report.rules[name] = Matches(label, *totals[start : start + COUNTS_PER_COUNTER])
    return report
