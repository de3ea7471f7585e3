"""The work on each page. It is the same in this process, in a worker and on a cluster."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from html2rdf import iris, operations  # noqa: F401 - a fresh worker must know every action
from html2rdf.dom.parsing import content_of, encoding_label
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program
from html2rdf.engine.model import START, Model
from html2rdf.engine.records import record_maker
from html2rdf.engine.tallies import take_matches
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import PageError, Problem
from html2rdf.formats import Writer
from html2rdf.options import Options
from html2rdf.page import Page, Source, Unreadable, too_large
from html2rdf.report import Matches


class Outcome(NamedTuple):
    """One page's share of a batch."""

    iri: str | None
    """None if the page failed."""
    length: int
    """Of its bytes in the batch's `data`."""
    triples: int = 0
    links: tuple[str, ...] = ()


@dataclass
class Batch:
    """The results of some pages, in order."""

    data: bytes = b""
    """The bytes of the pages that have any, with the writer's separator between."""
    outcomes: list[Outcome] = field(default_factory=list)
    kept: list[Any] = field(default_factory=list)
    """With no writer: each page's graph or record."""
    problems: list[Problem] = field(default_factory=list)
    warnings: dict[str, None] = field(default_factory=dict)
    rules: dict[str, Matches] = field(default_factory=dict)
    provenance: list[bytes] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    """All that a worker needs. It pickles."""

    model: Model
    options: Options
    writer: Writer | None
    records: bool = False


class Processor:
    """A linked job. Making one finds every fault that no page is needed for."""

    def __init__(self, job: Job) -> None:
        self.job = job
        if job.options.encoding:
            encoding_label(job.options.encoding)
        self._size_limit = job.options.size_limit_in_bytes
        self._provenance = self._validate = None
        if job.options.provenance:
            from html2rdf.engine.provenance import Provenance

            self._provenance = Provenance()
        if job.options.shapes:
            from html2rdf.runner.checks.shacl import validator

            self._validate = validator(job.options.shapes)
        self._program = Program(job.model, records=job.records, tracer=self._provenance)

    def __call__(self, sources: Iterable[Source]) -> Batch:
        batch, writer, chunks = Batch(), self.job.writer, []
        for source in sources:
            try:
                with _collector_paused():
                    outcome, chunk = self._process(load_page(source, self.job.options), batch)
            except (PageError, RecursionError, MemoryError) as error:
                batch.problems.append(Problem(source.label, _reason(error)))
                chunk = self._stand_in(source, batch)
                outcome = Outcome(None, len(chunk))
            batch.outcomes.append(outcome)
            if chunk:
                chunks.append(chunk)
        batch.data = writer.separator.join(chunks) if writer else b""
        batch.rules = take_matches(self._program.tallies)
        return batch

    def _process(self, page: Page, batch: Batch) -> tuple[Outcome, bytes]:
        if page.size > self._size_limit:
            raise too_large(self._size_limit)
        writer = self.job.writer
        run = self._program.run(page, page_iri(page, self.job.options.base))
        if self._validate:
            self._validate(run)
        chunk = writer.page(run) if writer else b""
        if not writer:
            batch.kept.append(run.record if self.job.records else run.graph)
        if self._provenance:
            batch.provenance.append(self._provenance.json_lines(run))
        batch.problems += run.problems
        batch.warnings.update(dict.fromkeys(run.warnings))
        return Outcome(run.iri, len(chunk), _count(run), tuple(run.links)), chunk

    def _stand_in(self, source: Source, batch: Batch) -> bytes:
        """A feed's row that failed keeps its place among the records, with every field empty."""
        row = source.row if isinstance(source, Unreadable) else source
        if not self.job.records or not isinstance(row, Page) or row.cells is None:
            return b""
        run = Extraction(row, "", blank=False)
        run.record = record_maker(Wiring(self.job.model).fields(START))()
        if self.job.writer:
            return self.job.writer.page(run)
        batch.kept.append(run.record)
        return b""


def load_page(source: Source, options: Options) -> Page:
    page = source.load(options.size_limit_in_bytes)
    if options.encoding or page.encoding:
        return replace(page, encoding=encoding_label(options.encoding or page.encoding or ""))
    return page


def page_iri(page: Page, base: str | None) -> str:
    """A page with no location takes the base, else a name made from its content."""
    if page.iri:
        return page.iri
    if base is None:
        from hashlib import sha256

        base = f"urn:sha256:{sha256(content_of(page)).hexdigest()}"
    return f"{base.partition('#')[0]}#{iris.encode_path(page.variant)}" if page.variant else base


def _count(run: Extraction) -> int:
    return sum(map(len, run.graph.values()))


def _reason(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "gives a result that is nested too deeply"
    return "needs more memory than there is" if isinstance(error, MemoryError) else str(error)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large page makes millions of objects and no cycles, so collecting would only cost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
