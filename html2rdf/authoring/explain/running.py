"""Running a pipeline on some inputs with a trace, and writing nothing."""

from collections.abc import Iterable
from dataclasses import dataclass

from html2rdf.authoring.explain.clues import Clues
from html2rdf.authoring.explain.outline import Row, outline
from html2rdf.authoring.explain.trace import Trace
from html2rdf.dom import GROUP, Element
from html2rdf.dom.parsing import parse
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program, plain_name_faults
from html2rdf.engine.model import Model
from html2rdf.engine.observations import Observations
from html2rdf.engine.waiting import keys_of, known_from, put_aside, take_up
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
    rows: list[Row]
    pages: int
    failures: list[Problem]
    """Of the pages that could not be read."""
    triples: int | None
    """None if the pipeline gives only records."""
    problems: int
    """All of them: the failures, those in the rows, and those of the run."""
    run_problems: list[Problem]
    """Those that belong to no one step, such as mixed units."""
    warnings: list[str]


def explain(model: Model, inputs: Iterable[str], options: Options) -> Explanation:
    job = Job(model, options, None, records=bool(plain_name_faults(model)))
    run = _TracedRun(job)
    warnings = run.report.warnings
    warnings += map(str, model.warnings)
    if not (outcomes := list(each_page(inputs, options, run.read, needs_of(job), warnings))):
        raise UsageError("the inputs hold no pages")
    run.finish()
    failures = [outcome for outcome in outcomes if isinstance(outcome, Problem)]
    return Explanation(
        outline(run.trace, names_pages=len(outcomes) > 1),
        len(outcomes),
        failures,
        None if job.records else run.triples,
        len(failures) + run.problems + len(run.report.problems),
        run.report.problems,
        list(dict.fromkeys(run.report.warnings)),
    )


class _TracedRun:
    def __init__(self, job: Job) -> None:
        self.trace, self.report = Trace(job.model), Report()
        self.triples = self.problems = 0
        self._job = job
        self._program = Program(job.model, records=job.records, tracer=self.trace)
        self._keys: list[bytes] = []
        self._waiting: list[tuple[bytes, str]] = []

    def read(self, page: Page) -> None:
        options, root = self._job.options, parse(page, self._job.model.settings.parser)
        try:
            made = self._program.run(page, page_iri(page, options.base), root)
        finally:
            self.trace.end_page(Clues(root, is_rendered=options.browser))
        self._keys.append(keys_of(made))
        if made.waiting:
            self._waiting.append((put_aside(made), page.label))
        self._count(made)

    def finish(self) -> None:
        """Answer the lookups across pages, and judge what only the whole run shows."""
        known = known_from(self._keys)
        for stored, label in self._waiting:
            self._program.resume(made := take_up(stored, label), known)
            self.trace.end_page(Clues(Element(GROUP)))
            self._count(made)
        judge_observations(self.report)

    def _count(self, made: Extraction) -> None:
        self.problems += len(made.problems)
        if not made.waiting:
            self.triples += made.graph.triple_count()
        self.report.warnings += made.warnings
        rows = made.state(Observations).rows()
        self.report.add_observations(Observation(*row, made.page.label) for row in rows)
