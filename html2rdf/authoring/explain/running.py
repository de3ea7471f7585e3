"""Running a pipeline for `html2rdf explain`: every step is traced, and no output is written."""

from collections.abc import Iterable
from dataclasses import dataclass

from html2rdf.authoring.explain.clues import Clues
from html2rdf.authoring.explain.outline import OutlineRow, outline_rows
from html2rdf.authoring.explain.trace import Trace
from html2rdf.dom import GROUP, Element
from html2rdf.dom.parsing import parse
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program, plain_name_faults
from html2rdf.engine.model import Model
from html2rdf.engine.observations import Observations
from html2rdf.engine.waiting import (
    dump_declared_keys,
    dump_waiting_page,
    load_declared_keys,
    load_waiting_page,
)
from html2rdf.errors import Problem, UsageError
from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.report import Observation, Report
from html2rdf.runner.checks.observations import judge_observations
from html2rdf.runner.job import Job
from html2rdf.runner.local import needs_of
from html2rdf.runner.pages import each_page, page_iri


@dataclass
class Explanation:
    """The report of `html2rdf explain`: a row for each step of a pipeline, and the run's totals."""

    rows: list[OutlineRow]
    pages: int
    """The number of input pages, including the pages that could not be read."""
    failures: list[Problem]
    """The problem of each page that could not be read."""
    triples: int | None
    """The number of triples that the run made, or None if the pipeline makes only JSON records."""
    problems: int
    """The total number of problems: unreadable pages, problems of steps, and those of the run."""
    run_problems: list[Problem]
    """The problems that belong to the whole run and not to one step, such as mixed units."""
    warnings: list[str]


def explain(model: Model, inputs: Iterable[str], options: Options) -> Explanation:
    """Run a pipeline on some inputs without writing output, and return what each step did."""
    job = Job(model, options, None, records=bool(plain_name_faults(model)))
    run = _TracedRun(job)
    warnings = run.report.warnings
    warnings += map(str, model.warnings)
    outcomes = list(each_page(inputs, options, run.run_page, needs_of(job), warnings))
    if not outcomes:
        raise UsageError("the inputs hold no pages")
    run.finish()
    failures = [outcome for outcome in outcomes if isinstance(outcome, Problem)]
    return Explanation(
        rows=outline_rows(run.trace, show_pages=len(outcomes) > 1),
        pages=len(outcomes),
        failures=failures,
        triples=None if job.records else run.triples,
        problems=len(failures) + run.problems + len(run.report.problems),
        run_problems=run.report.problems,
        warnings=list(dict.fromkeys(run.report.warnings)),
    )


class _TracedRun:
    """Runs a pipeline on one page after another, with a trace, and counts triples and problems."""

    def __init__(self, job: Job) -> None:
        self.trace, self.report = Trace(job.model), Report()
        self.triples = self.problems = 0
        self._job = job
        self._program = Program(job.model, records=job.records, tracer=self.trace)
        self._declared_keys: list[bytes] = []
        self._waiting: list[tuple[bytes, str]] = []

    def run_page(self, page: Page) -> None:
        """Run the pipeline on one page. A page that needs other pages' keys waits for `finish`."""
        options = self._job.options
        settings = self._job.model.settings
        root = parse(page, settings.parser, settings.accept)
        try:
            extraction = self._program.run(page, page_iri(page, options.base), root)
        finally:
            self.trace.end_page(Clues(root, is_rendered=options.browser))
        self._declared_keys.append(dump_declared_keys(extraction))
        if extraction.waiting:
            self._waiting.append((dump_waiting_page(extraction), page.label))
        self._add_to_totals(extraction)

    def finish(self) -> None:
        """Complete the pages that waited for other pages, and run the checks on the whole run."""
        known = load_declared_keys(self._declared_keys)
        for stored, label in self._waiting:
            extraction = load_waiting_page(stored, label)
            self._program.resume(extraction, known)
            # A waiting page is stored without its tree, so the clues come from an empty one.
            self.trace.end_page(Clues(Element(GROUP)))
            self._add_to_totals(extraction)
        judge_observations(self.report)

    def _add_to_totals(self, extraction: Extraction) -> None:
        """Add the triples, problems, warnings and observations of one page to the run's totals."""
        self.problems += len(extraction.problems)
        if not extraction.waiting:
            self.triples += extraction.graph.triple_count()
        self.report.warnings += extraction.warnings
        rows = extraction.state(Observations).rows()
        self.report.add_observations(Observation(*row, extraction.page.label) for row in rows)
