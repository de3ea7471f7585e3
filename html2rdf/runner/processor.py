"""The work on each page. It is the same in this process, in a worker and on a cluster."""

import gc
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import ClassVar, NamedTuple, TypeAlias

from html2rdf.dom.decoding import encoding_label
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.match_counters import labels_of
from html2rdf.engine.model import START, with_steps
from html2rdf.engine.observations import Observations
from html2rdf.engine.records import record_maker
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Problem
from html2rdf.formats import Vocabulary, writer_for
from html2rdf.operations.checks import single_claims
from html2rdf.operations.slugs import slug_claims
from html2rdf.page import Page, Source, Unreadable
from html2rdf.runner.evidence import EvidenceCollector
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import (
    Document,
    Extracted,
    Failed,
    Findings,
    Outcome,
    Pending,
    Unchanged,
)
from html2rdf.runner.pages import PAGE_FAILURES, attempt, failure_of, page_iri
from html2rdf.runner.tasks import FinishDraft, Recheck, Task

_GROUP_BYTES = 150_000
"""Small pages run together, up to this much markup. More would not stay in the CPU's cache."""
_LEAST_PAGE_BYTES = 4000
"""A page counts as at least this many bytes of its group, however small it is."""


class _Parsed(NamedTuple):
    """A page that has been parsed, and on which the pipeline has yet to run."""

    run: Extraction
    digest: bytes = b""


_Started: TypeAlias = _Parsed | Extracted | Unchanged | Problem
"""A task after its first step. Only a `_Parsed` page has work left."""


class Processor:
    """Runs a job's tasks. Making a processor finds every fault that shows without a page."""

    pauses_collector: ClassVar[bool] = False
    """Whether Python's garbage collector is paused while pages are extracted.

    A large page makes millions of objects and no cycles, so collecting only costs time. Only the
    command line and the workers set this, since in a library call the process is not ours.
    """

    def __init__(self, job: Job) -> None:
        self.job, options = job, job.options
        if options.encoding:
            encoding_label(options.encoding)
        self._provenance = self._validate = self._ntriples_writer = None
        if options.provenance:
            from html2rdf.engine.provenance import Provenance

            self._provenance = Provenance()
        if options.page_shapes:
            from html2rdf.runner.checks.shacl import page_validator

            self._validate = page_validator(options.page_shapes, job.model.settings)
        if not job.records and (options.store or options.state or job.gathers_triples):
            self._ntriples_writer = writer_for("nt", Vocabulary({}), False)
        needs_only_ntriples = job.writes_lines if job.writer else bool(options.store)
        self._program = program = Program(
            job.model,
            records=job.records,
            tracer=self._provenance,
            sheets=needs_only_ntriples and not self._validate,
            keeps_samples=bool(options.state),
        )
        self.evidence = EvidenceCollector(program, job.model)
        self._names_graphs, self._links_pages = job.model.names_graphs, job.model.links_pages
        rule_keys = {action.operation.rule_key for action in with_steps(job.model.actions)}
        self._makes_claims = not rule_keys.isdisjoint(("single", "slug"))
        self.rules = labels_of(program.counters)
        """The label of each rule by its name, in the order of `Findings.counts`."""

    def run(self, tasks: Iterable[Task]) -> list[Outcome]:
        """Return the outcome of each task, in order."""
        outcomes: list[Outcome] = []
        remaining = iter(tasks)
        while True:
            if self.pauses_collector:
                gc.disable()
            of_group = self._complete_group(self._start_group(remaining))
            if self.pauses_collector:
                gc.enable()
            if not of_group:
                return outcomes
            outcomes += of_group

    def _start_group(self, tasks: Iterator[Task]) -> list[tuple[Source, _Started]]:
        """Load and parse the next page, or the next few pages if they are small."""
        group = []
        room = _GROUP_BYTES if self._program.takes_several_pages else 0
        for task in tasks:
            source, first_step = self._first_step(task)
            started = attempt(source, self.job.options, first_step)
            group.append((source, started))
            size = started.run.page.size if type(started) is _Parsed else 0
            # A page that was given as a tree has no size, and may be large.
            room -= max(size, _LEAST_PAGE_BYTES) if size else room
            if room <= 0:
                break
        return group

    def _first_step(self, task: Task) -> tuple[Source, Callable[[Page], _Started]]:
        """Return the page that a task has to load, and the function to call on that page."""
        if isinstance(task, Recheck):
            return task.source, partial(self._recheck, task)
        if isinstance(task, FinishDraft):
            return Page("", origin=task.label), lambda _: self._finish_draft(task)
        return task, self._parse

    def _recheck(self, recheck: Recheck, page: Page) -> _Parsed | Unchanged:
        digest = recheck.digest_now(page)
        return Unchanged(page.label) if digest == recheck.last_digest else self._parse(page, digest)

    def _parse(self, page: Page, digest: bytes = b"") -> _Parsed:
        run = self._program.prepare(page, page_iri(page, self.job.options.base))
        if self.job.options.state:
            self.evidence.sample_classes(run)
        return _Parsed(run, digest)

    def _complete_group(self, group: list[tuple[Source, _Started]]) -> list[Outcome]:
        """Run the pipeline on the parsed pages of a group, and return every task's outcome."""
        try:
            self._program.extract([page.run for _, page in group if type(page) is _Parsed])
            return [self._outcome(source, started) for source, started in group]
        except PAGE_FAILURES as error:
            if len(group) == 1:
                source, _ = group[0]
                return [self._outcome(source, failure_of(source, error))]
        return self._complete_separately(group)

    def _complete_separately(self, group: list[tuple[Source, _Started]]) -> list[Outcome]:
        """Run each page of a group again by itself, to find out which of them fails."""
        outcomes = []
        # Only the last page can be large, so its half-made result is freed first.
        while group:
            source, started = group.pop()
            if type(started) is _Parsed:
                page, parse_again = started.run.page, partial(self._parse, digest=started.digest)
                del started
                started = attempt(page, self.job.options, parse_again)
            outcomes += self._complete_group([(source, started)])
        return outcomes[::-1]

    def _outcome(self, source: Source, started: _Started) -> Outcome:
        if isinstance(started, _Parsed):
            return self._outcome_of_run(*started)
        if isinstance(started, Problem):
            is_gone = isinstance(source, Unreadable) and source.is_gone
            return Failed(started, self._empty_record(source), is_gone)
        return started

    def _outcome_of_run(self, run: Extraction, digest: bytes) -> Extracted | Pending:
        """Return the outcome of a page on which the pipeline has just run."""
        has_values, values_hash = self.evidence.has_values(run), self.evidence.values_hash(run)
        evidence = keys = b""
        if self.job.options.state:
            evidence = self.evidence.collect(run)
            run.samples.clear()  # Their elements would keep the whole tree.
        if self._links_pages:
            from html2rdf.engine.waiting import dump_declared_keys

            keys = dump_declared_keys(run)
            # Outcomes are pickled to a file, and a record may be too deep for that. A draft is not.
            is_record_in_memory = self.job.records and not self.job.writer
            if run.waiting or is_record_in_memory:
                findings = self._findings(run, has_values, values_hash)
                label, draft = run.page.label, self._draft(run, findings)
                return Pending(
                    label, run.iri, findings, draft, (*run.links,), keys, digest, evidence
                )
        return self._extracted(run, has_values, values_hash, keys, digest, evidence)

    def _draft(self, run: Extraction, findings: Findings) -> bytes:
        """Encode a page that waits for a lookup across pages, for `_finish_draft`."""
        from html2rdf.engine.waiting import dump_waiting_page

        if self._provenance:
            self._provenance.store_origins(run)
        draft = json.dumps(findings.as_json()).encode() + b"\n"
        draft += dump_waiting_page(run, with_paths=bool(self._provenance))
        run.waiting.clear()  # Its contexts refer to the run, and a cycle would keep the whole tree.
        return draft

    def _finish_draft(self, task: FinishDraft) -> Extracted:
        from html2rdf.engine.waiting import load_waiting_page

        stored_findings, _, stored_run = task.draft.partition(b"\n")
        earlier = Findings.from_json(json.loads(stored_findings), task.label)
        run = load_waiting_page(stored_run, task.label)
        run.problems += earlier.problems
        run.warnings += earlier.warnings
        run.counts = list(earlier.counts)
        self._program.resume(run, self._known_keys)
        result = self._extracted(run, earlier.has_values, earlier.values_hash)
        observations = [*earlier.observations, *result.findings.observations]
        claims = [*earlier.claims, *result.findings.claims]
        findings = result.findings._replace(observations=observations, claims=claims)
        return result._replace(findings=findings)

    @cached_property
    def _known_keys(self) -> Mapping[str, Lookup]:
        from html2rdf.engine.waiting import load_declared_keys

        return load_declared_keys(self.job.keys)

    def _extracted(
        self,
        run: Extraction,
        has_values: bool,
        values_hash: int,
        keys: bytes = b"",
        digest: bytes = b"",
        evidence: bytes = b"",
    ) -> Extracted:
        """Encode a page whose rules have all run. Every result of every run passes through here."""
        if self._validate:
            self._validate(run)
        # N-Triples come first, since a writer removes the triples that its format cannot hold.
        ntriples = self._ntriples_writer.page(run) if self._ntriples_writer else b""
        graph_iri = run.graph_iri or (run.iri if ntriples or not self._names_graphs else None)
        if self._ntriples_writer and self.job.writes_lines:
            document: Document = self.job.lines_of(ntriples, graph_iri)
        else:
            document = self._document(run)
        provenance = self._provenance.json_lines(run) if self._provenance else b""
        triples = run.graph.triple_count()
        has_values = has_values and (triples > 0 or self.job.records)
        findings = self._findings(run, has_values, values_hash, triples)
        parts = document, ntriples, provenance
        return Extracted(
            run.page.label,
            run.iri,
            findings,
            graph_iri,
            *parts,
            (*run.links,),
            keys,
            digest,
            evidence,
        )

    def _findings(
        self, run: Extraction, has_values: bool, values_hash: int, triples: int = 0
    ) -> Findings:
        observations = run.state(Observations).rows()
        claims = single_claims(run) + slug_claims(run) if self._makes_claims else ()
        counts = triples, run.counts, has_values
        return Findings(*counts, run.problems, run.warnings, observations, values_hash, claims)

    def _document(self, run: Extraction) -> Document:
        if self.job.writer:
            return self.job.writer.page(run)
        if self.job.records:
            return run.record
        return b"" if self.job.options.store else run.graph.by_subject()

    def _empty_record(self, source: Source) -> Document:
        """Return a record with empty fields for a feed's row that failed, to keep its place."""
        row = source.row if isinstance(source, Unreadable) else source
        if not self.job.records or not isinstance(row, Page) or row.cells is None:
            return b""
        run = Extraction(row, "", blank=False)
        run.record = record_maker(Wiring(self.job.model).fields(START))()
        return self._document(run)
