"""The work on each page. It is the same in this process, in a worker and on a cluster."""

import gc
import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property, partial
from operator import add
from pathlib import Path
from typing import Any, ClassVar

from html2rdf.dom.decoding import encoding_label
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.model import START, Model
from html2rdf.engine.records import record_maker
from html2rdf.engine.sightings import Sightings
from html2rdf.engine.tallies import labels_of, take_counts
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Problem
from html2rdf.formats import Vocabulary, Writer, writer_for
from html2rdf.formats.lines import as_quads
from html2rdf.options import Options
from html2rdf.page import Page, Source, Unreadable
from html2rdf.runner.pages import attempt, page_iri
from html2rdf.runner.results import Draft, Findings, Result
from html2rdf.runner.tasks import Recheck, Task
from html2rdf.version import __version__

_GROUPS_THAT_SHAPE_RESULTS = ("input", "browser")


@dataclass(frozen=True, eq=False, repr=False)
class Job:
    """All that a worker needs. It pickles."""

    model: Model
    options: Options
    writer: Writer | None
    records: bool = False
    format: str | None = None
    keys: tuple[bytes, ...] = ()
    """For finishing drafts: what each page of the run has declared."""

    @cached_property
    def writes_lines(self) -> bool:
        """Whether `lines_of` gives a page's document, which then need not be written or stored."""
        return self.format in ("nt", "nq") and not self.options.writer

    def lines_of(self, ntriples: bytes, graph: str | None) -> bytes:
        return as_quads(ntriples, graph) if graph and self.format == "nq" else ntriples

    def fingerprint(self) -> bytes:
        """Stands for all, apart from a page itself, that decides its result."""
        from hashlib import sha256

        if self.model.runs_python:
            return os.urandom(16)  # There is no telling whether a function has changed.
        options = self.options
        chosen = [
            (option.name, str(getattr(options, option.name)))
            for option in fields(options)
            # The root shows in each page's own IRI, so a folder can move without a change.
            if option.metadata["flag"].group in _GROUPS_THAT_SHAPE_RESULTS and option.name != "root"
        ]
        # These choose among a page's versions, which may all have one date. Others may be secret.
        chosen += [("header", line) for line in options.header if line.lower().startswith("accept")]
        shapes = (path := options.page_shapes) and (Path(path).name, Path(path).read_bytes())
        output = self.format, self.records, options.writer, bool(options.provenance)
        described = ascii((__version__, self.model, chosen, shapes, output))
        return sha256(described.encode()).digest()[:16]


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
        self._program = program = Program(job.model, records=job.records, tracer=self._provenance)
        self._finders = [tally for tally in program.tallies if tally.finds_data(program.wiring)]
        self._names_graphs, self._links_pages = job.model.names_graphs, job.model.links_pages
        self.rules = labels_of(program.tallies)

    def __call__(self, tasks: Iterable[Task]) -> list[Result]:
        results = []
        for task in tasks:
            source, work = self._work_for(task)
            if self.pauses_collector:
                gc.disable()
            result = attempt(source, self.job.options, work)
            if self.pauses_collector:
                gc.enable()
            if isinstance(result, Problem):
                take_counts(self._program.tallies)
                failure = Findings(problems=[result], failed=True)
                result = Result(source.label, failure, document=self._stand_in(source))
            results.append(result)
        return results

    def _work_for(self, task: Task) -> tuple[Source, Callable[[Page], Result]]:
        if isinstance(task, Recheck):
            return task.source, partial(self._recheck, task)
        if isinstance(task, Draft):
            return Page("", origin=task.label), lambda _: self._resume(task)
        return task, self._process

    def _recheck(self, recheck: Recheck, page: Page) -> Result:
        """A result with no IRI and no failure says that the page is as it was."""
        if (digest := recheck.digest_now(page)) == recheck.digest:
            return Result(page.label, Findings())
        return self._process(page)._replace(digest=digest)

    def _process(self, page: Page) -> Result:
        run = self._program.run(page, page_iri(page, self.job.options.base))
        has_values = self._has_values()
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
            page.label, found, run.iri, links=tuple(run.links), keys=keys_of(run), draft=stored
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
        self._program.resume(run, self._known)
        result = self._finished(run, before.has_values)
        counts = list(map(add, before.counts, result.findings.counts))
        sightings = [*before.sightings, *result.findings.sightings]
        return result._replace(
            findings=result.findings._replace(counts=counts, sightings=sightings)
        )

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
        triples = sum(map(len, run.graph.values()))
        found = self._findings(run, has_values and (triples > 0 or self.job.records), triples)
        links = tuple(run.links)
        return Result(run.page.label, found, run.iri, graph, document, ntriples, provenance, links)

    def _findings(self, run: Extraction, has_values: bool, triples: int = 0) -> Findings:
        counts, seen = take_counts(self._program.tallies), run.state(Sightings).rows()
        return Findings(triples, counts, has_values, run.problems, run.warnings, sightings=seen)

    def _has_values(self) -> bool:
        for tally in self._finders:
            if tally.hits and tally.values:
                return True
        return not self._finders

    def _document(self, run: Extraction) -> Any:
        if self.job.writer:
            return self.job.writer.page(run)
        return run.record if self.job.records else None if self.job.options.store else run.graph

    def _stand_in(self, source: Source) -> Any:
        """A feed's row that failed keeps its place among the records, with every field empty."""
        row = source.row if isinstance(source, Unreadable) else source
        if not self.job.records or not isinstance(row, Page) or row.cells is None:
            return None
        run = Extraction(row, "", blank=False)
        run.record = record_maker(Wiring(self.job.model).fields(START))()
        return self._document(run)
