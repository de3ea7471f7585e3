"""The work on each page. It is the same in this process, in a worker and on a cluster."""

import gc
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from html2rdf.dom.parsing import encoding_label
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program
from html2rdf.engine.model import START, Model
from html2rdf.engine.records import record_maker
from html2rdf.engine.tallies import take_matches
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Problem
from html2rdf.formats import Vocabulary, Writer, writer_for
from html2rdf.options import Options
from html2rdf.page import Page, Source, Unreadable
from html2rdf.report import Report
from html2rdf.runner.pages import attempt, page_iri


class Result(NamedTuple):
    """All that the sinks need of one page."""

    label: str
    iri: str | None
    """None if the page failed."""
    document: Any = None
    """Its bytes in the output or, with no writer, its graph or record."""
    ntriples: bytes = b""
    provenance: bytes = b""
    links: Sequence[str] = ()


Results = tuple[list[Result], Report]
"""Some pages in order, and what there is to report of them."""


@dataclass(frozen=True)
class Job:
    """All that a worker needs. It pickles."""

    model: Model
    options: Options
    writer: Writer | None
    records: bool = False


class Processor:
    """A linked job. Making one finds every fault that no page is needed for."""

    pauses_collector: ClassVar[bool] = False
    """A large page makes millions of objects and no cycles, so collecting only costs time. Only
    the command line and the workers set this: in a library call, the process is not ours."""

    def __init__(self, job: Job) -> None:
        self.job = job
        if job.options.encoding:
            encoding_label(job.options.encoding)
        self._provenance = self._validate = None
        if job.options.provenance:
            from html2rdf.engine.provenance import Provenance

            self._provenance = Provenance()
        if job.options.shapes:
            from html2rdf.runner.checks.shacl import validator

            self._validate = validator(job.options.shapes)
        self._ntriples = writer_for("nt", Vocabulary({}), False) if job.options.store else None
        self._program = Program(job.model, records=job.records, tracer=self._provenance)

    def __call__(self, sources: Iterable[Source]) -> Results:
        results, report = [], Report()
        for source in sources:
            if self.pauses_collector:
                gc.disable()
            result = attempt(source, self.job.options, lambda page: self._process(page, report))
            if self.pauses_collector:
                gc.enable()
            if isinstance(result, Problem):
                report.failed_pages += 1
                report.problems.append(result)
                result = Result(source.label, None, self._stand_in(source))
            results.append(result)
        report.pages, report.rules = len(results), take_matches(self._program.tallies)
        return results, report

    def _process(self, page: Page, report: Report) -> Result:
        run = self._program.run(page, page_iri(page, self.job.options.base))
        if self._validate:
            self._validate(run)
        # The store's first, so that it keeps what only the document's format cannot hold.
        ntriples = self._ntriples.page(run) if self._ntriples else b""
        document = self._document(run)
        provenance = self._provenance.json_lines(run) if self._provenance else b""
        report.triples += sum(map(len, run.graph.values()))
        report.problems += run.problems
        report.warnings += run.warnings
        return Result(page.label, run.iri, document, ntriples, provenance, tuple(run.links))

    def _document(self, run: Extraction) -> Any:
        if self.job.writer:
            return self.job.writer.page(run)
        return run.record if self.job.records else None if self._ntriples else run.graph

    def _stand_in(self, source: Source) -> Any:
        """A feed's row that failed keeps its place among the records, with every field empty."""
        row = source.row if isinstance(source, Unreadable) else source
        if not self.job.records or not isinstance(row, Page) or row.cells is None:
            return None
        run = Extraction(row, "", blank=False)
        run.record = record_maker(Wiring(self.job.model).fields(START))()
        return self._document(run)
