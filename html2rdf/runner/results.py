"""What a page comes to. It is plain data, which crosses between processes and can be stored."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from html2rdf.errors import Problem
from html2rdf.report import Matches, Observation, Report


class Findings(NamedTuple):
    """What there is to report of one page. `report_of` adds up those of several."""

    triples: int = 0
    counts: Sequence[int] = ()
    """The hits, misses and values of each rule in turn."""
    has_values: bool = False
    """Whether it gave more than constants, the root class and source info."""
    problems: Sequence[Problem] = ()
    warnings: Sequence[str] = ()
    failed: bool = False
    observations: Sequence[tuple[str, str, str, int, str]] = ()
    """Each is a `Observation` without its page."""

    def as_json(self) -> list[Any]:
        """Without the page's label, which may be another by the time that this is read."""
        return [*self[:3], [problem[1:] for problem in self.problems], *self[4:]]

    @classmethod
    def from_json(cls, fields: list[Any], label: str) -> "Findings":
        found = cls(*fields)
        if not found.problems:
            return found
        return found._replace(problems=[Problem(label, *rest) for rest in fields[3]])


class Result(NamedTuple):
    """All that the sinks need of one page."""

    label: str
    findings: Findings
    iri: str | None = None
    """None if the page gave nothing, having failed."""
    graph: str | None = None
    """The IRI of its graph. None if it has no graph, so that none is to be replaced."""
    document: Any = None
    """Its bytes in the output or, with no writer, its graph or record."""
    ntriples: bytes = b""
    """For a store or a state."""
    provenance: bytes = b""
    links: Sequence[str] = ()
    digest: bytes = b""
    """Of its content, for a state."""
    entry: Any = None
    """What a state is to file it under. None if the state has it already, as it is."""
    keys: bytes = b""
    """What it declares under `known_as`."""
    draft: bytes = b""
    """For a page that looks up such keys: all that is needed to finish it."""


class Draft(NamedTuple):
    """The task of finishing a page, once the keys of all pages are known."""

    label: str
    stored: bytes

    @property
    def size(self) -> int:
        return len(self.stored)


def report_of(results: Sequence[Result], rules: Mapping[str, str]) -> Report:
    """`rules` has the label of each rule, by name and in the order of the counts."""
    report = Report(pages=len(results))
    counted = []
    seen: dict[tuple[str, str, str], list[Any]] = {}
    for result in results:
        found = result.findings
        report.triples += found.triples
        report.failed_pages += found.failed
        report.empty_pages += not (found.has_values or found.failed)
        report.problems += found.problems
        report.warnings += found.warnings
        for topic, rule, kind, times, example in found.observations:
            seen.setdefault((topic, rule, kind), [0, example, result.label])[0] += times
        if found.counts:
            counted.append(found.counts)
    report.add_observations(Observation(*what, *first) for what, first in seen.items())
    totals = list(map(sum, zip(*counted, strict=True)))
    for at, (name, label) in enumerate(rules.items()):
        report.rules[name] = Matches(label, *totals[3 * at : 3 * at + 3])
    return report
