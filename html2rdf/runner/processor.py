"""The work on each page. It is the same in this process, in a worker and on a cluster."""

import gc
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple

from html2rdf.dom.decoding import encoding_label
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.model import START
from html2rdf.engine.observations import Observations
from html2rdf.engine.records import record_maker
from html2rdf.engine.tallies import labels_of
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Problem
from html2rdf.formats import Vocabulary, writer_for
from html2rdf.page import Page, Source, Unreadable
from html2rdf.runner.job import Job
from html2rdf.runner.pages import PAGE_FAILURES, attempt, failure_of, page_iri
from html2rdf.runner.results import Draft, Findings, Result
from html2rdf.runner.tasks import Recheck, Task

BYTES_IN_FLIGHT = 150_000
"""Pages run together until they have so much markup. More would not stay in the cache."""
_LEAST_BYTES = 4000
"""What any page counts for, however small."""


class _Parsed(NamedTuple):
    run: Extraction
    digest: bytes = b""


_Begun = _Parsed | Result | Problem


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
        if job.options.page_shapes:
            from html2rdf.runner.checks.shacl import page_validator

            self._validate = page_validator(job.options.page_shapes)
        options = job.options
        wants_ntriples = not job.records and (
            options.store or options.state or options.output_shapes
        )
        self._ntriples = writer_for("nt", Vocabulary({}), False) if wants_ntriples else None
        only_lines = job.writes_lines if job.writer else bool(options.store)
        sheets = only_lines and not self._validate
        program = Program(job.model, records=job.records, tracer=self._provenance, sheets=sheets)
        self._program = program
        self._finders = [tally for tally in program.tallies if tally.finds_data(program.wiring)]
        self._names_graphs, self._links_pages = job.model.names_graphs, job.model.links_pages
        self.rules = labels_of(program.tallies)

    def __call__(self, tasks: Iterable[Task]) -> list[Result]:
        results: list[Result] = []
        remaining = iter(tasks)
        while True:
            if self.pauses_collector:
                gc.disable()
            more = self._completed(self._begin_some(remaining))
            if self.pauses_collector:
                gc.enable()
            if not more:
                return results
            results += more

    def _begin_some(self, tasks: Iterator[Task]) -> list[tuple[Source, _Begun]]:
        begun, room = [], BYTES_IN_FLIGHT if self._program.takes_several_pages else 0
        for task in tasks:
            source, begin = self._beginning_of(task)
            begun.append((source, outcome := attempt(source, self.job.options, begin)))
            size = outcome.run.page.size if type(outcome) is _Parsed else 0
            # A tree that was given has no size, and may be large.
            room -= max(size, _LEAST_BYTES) if size else room
            if room <= 0:
                break
        return begun

    def _beginning_of(self, task: Task) -> tuple[Source, Callable[[Page], _Parsed | Result]]:
        if isinstance(task, Recheck):
            return task.source, partial(self._recheck, task)
        if isinstance(task, Draft):
            return Page("", origin=task.label), lambda _: self._resume(task)
        return task, self._parsed

    def _recheck(self, recheck: Recheck, page: Page) -> _Parsed | Result:
        """A result with no IRI and no failure says that the page is as it was."""
        if (digest := recheck.digest_now(page)) == recheck.digest:
            return Result(page.label, Findings())
        return self._parsed(page, digest)

    def _parsed(self, page: Page, digest: bytes = b"") -> _Parsed:
        return _Parsed(self._program.parsed(page, page_iri(page, self.job.options.base)), digest)

    def _completed(self, begun: list[tuple[Source, _Begun]]) -> list[Result]:
        try:
            self._program.extract([one.run for _, one in begun if type(one) is _Parsed])
            return [self._result(source, one) for source, one in begun]
        except PAGE_FAILURES as error:
            if len(begun) == 1:
                return [self._result(begun[0][0], failure_of(begun[0][0], error))]
        # There is no telling which page failed, so each starts again by itself. Only the last
        # can be large, and its half result is let go first.
        results = []
        while begun:
            source, one = begun.pop()
            if type(one) is _Parsed:
                page, again = one.run.page, partial(self._parsed, digest=one.digest)
                del one
                one = attempt(page, self.job.options, again)
            results += self._completed([(source, one)])
        return results[::-1]

    def _result(self, source: Source, outcome: _Begun) -> Result:
        if isinstance(outcome, _Parsed):
            result = self._extracted(outcome.run)
            return result._replace(digest=outcome.digest) if outcome.digest else result
        if isinstance(outcome, Result):
            return outcome
        failure = Findings(problems=[outcome], failed=True)
        return Result(source.label, failure, document=self._stand_in(source))

    def _extracted(self, run: Extraction) -> Result:
        has_values = self._has_values(run.counts)
        if not self._links_pages:
            return self._finished(run, has_values)
        from html2rdf.engine.waiting import keys_of, put_aside

        # A draft can be spooled, which records that are kept as objects may be too deep for.
        if not run.waiting and (self.job.writer or not self.job.records):
            return self._finished(run, has_values)._replace(keys=keys_of(run))
        if self._provenance:
            self._provenance.settle(run)
        found = self._findings(run, has_values)
        stored = json.dumps(found.as_json()).encode() + b"\n"
        stored += put_aside(run, with_paths=bool(self._provenance))
        run.waiting.clear()  # Its contexts refer to the run, and a cycle would keep the whole tree.
        return Result(
            run.page.label, found, run.iri, links=tuple(run.links), keys=keys_of(run), draft=stored
        )

    def _resume(self, draft: Draft) -> Result:
        from html2rdf.engine.waiting import take_up

        head, _, stored = draft.stored.partition(b"\n")
        before, run = (
            Findings.from_json(json.loads(head), draft.label),
            take_up(stored, draft.label),
        )
        run.problems += before.problems
        run.warnings += before.warnings
        run.counts = list(before.counts)
        self._program.resume(run, self._known)
        result = self._finished(run, before.has_values)
        if not before.observations:
            return result
        observations = [*before.observations, *result.findings.observations]
        return result._replace(findings=result.findings._replace(observations=observations))

    @cached_property
    def _known(self) -> Mapping[str, Lookup]:
        from html2rdf.engine.waiting import known_from

        return known_from(self.job.keys)

    def _finished(self, run: Extraction, has_values: bool) -> Result:
        if self._validate:
            self._validate(run)
        # The store's first, so that it keeps what only the document's format cannot hold.
        ntriples = self._ntriples.page(run) if self._ntriples else b""
        graph = run.graph_iri or (run.iri if ntriples or not self._names_graphs else None)
        is_derived = self._ntriples and self.job.writes_lines
        document = self.job.lines_of(ntriples, graph) if is_derived else self._document(run)
        provenance = self._provenance.json_lines(run) if self._provenance else b""
        triples = run.graph.triple_count()
        found = self._findings(run, has_values and (triples > 0 or self.job.records), triples)
        links = tuple(run.links)
        return Result(run.page.label, found, run.iri, graph, document, ntriples, provenance, links)

    def _findings(self, run: Extraction, has_values: bool, triples: int = 0) -> Findings:
        seen = run.state(Observations).rows()
        return Findings(triples, run.counts, has_values, run.problems, run.warnings, False, seen)

    def _has_values(self, counts: list[int]) -> bool:
        for tally in self._finders:
            hits, _, values = tally.counts_in(counts)
            if hits and values:
                return True
        return not self._finders

    def _document(self, run: Extraction) -> Any:
        if self.job.writer:
            return self.job.writer.page(run)
        return (
            run.record
            if self.job.records
            else None
            if self.job.options.store
            else run.graph.by_subject()
        )

    def _stand_in(self, source: Source) -> Any:
        """A feed's row that failed keeps its place among the records, with every field empty."""
        row = source.row if isinstance(source, Unreadable) else source
        if not self.job.records or not isinstance(row, Page) or row.cells is None:
            return None
        run = Extraction(row, "", blank=False)
        run.record = record_maker(Wiring(self.job.model).fields(START))()
        return self._document(run)
