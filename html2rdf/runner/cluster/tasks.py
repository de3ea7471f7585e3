"""The tasks that a cluster's worker runs on one partition."""

import json
import pickle
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import cast

from html2rdf.errors import printable
from html2rdf.report import Report, RunError
from html2rdf.runner.cluster.partitions import Partition, file_stamp
from html2rdf.runner.cluster.parts import PartsFolder
from html2rdf.runner.job import Job
from html2rdf.runner.linking import declared_keys, finish_pending
from html2rdf.runner.outcome import FinalOutcome, Outcome, report_of, results_in
from html2rdf.runner.pool import in_chunks
from html2rdf.runner.processor import Processor
from html2rdf.runner.sinks.documents import DocumentSink
from html2rdf.runner.sinks.output import Output, open_output, using_temporary_files
from html2rdf.runner.spool import Spool
from html2rdf.runner.tasks import Task
from html2rdf.version import __version__


def write_drafts(job: Job, partition: Partition, parts: PartsFolder, version: str) -> None:
    """Run the first pass of `known_as` on a partition, and save its outcomes and its keys."""
    _check_worker(parts, version)
    keys: list[bytes] = []
    warnings: list[str] = []
    with open_output(parts.work_file(partition.key, "drafts")) as drafts:
        for outcomes in _run_tasks(Processor(job), partition.sources(job, warnings)):
            keys += filter(None, map(declared_keys, outcomes))
            drafts.write(pickle.dumps(outcomes))
        _check_inputs(partition)
    with open_output(parts.work_file(partition.key, "warnings")) as file:
        file.write(json.dumps(warnings).encode())
    # This file comes last, and so shows that the others are whole.
    with open_output(parts.work_file(partition.key, "keys")) as file:
        file.write(b"\n".join(keys))


def write_part(job: Job, partition: Partition, parts: PartsFolder, version: str) -> Report:
    """Write a partition's part file and its receipt, and return the report on its pages."""
    _check_worker(parts, version)
    assert job.writer
    report = Report()
    with using_temporary_files(), ExitStack() as stack:
        if first_pass := partition.first_pass:
            keys = parts.work_file(first_pass.keys_version, "keys").read_bytes().splitlines()
            processor = Processor(replace(job, keys=tuple(keys)))
            warnings = parts.work_file(first_pass.drafts_key, "warnings").read_bytes()
            report.warnings += json.loads(warnings)
            drafts = stack.enter_context(
                parts.work_file(first_pass.drafts_key, "drafts").open("rb")
            )
            chunks = finish_pending(Spool(drafts), partial(_run_tasks, processor))
        else:
            processor = Processor(job)
            chunks = _run_tasks(processor, partition.sources(job, report.warnings))
        output = stack.enter_context(open_output(parts.staged(partition.key)))
        sink, triples = DocumentSink(output, job.writer, stack), None
        claims: Output | None = None
        if job.gathers_triples:
            triples = stack.enter_context(open_output(parts.work_file(partition.key, "triples")))
        # A cluster has no state, so no page is `Unchanged`, and none is `Pending` any more.
        for outcomes in cast(Iterator[list[FinalOutcome]], chunks):
            sink.write(outcomes)
            report.add(part := report_of(outcomes, processor.rules))
            if part.claims:
                path = parts.work_file(partition.key, "claims")
                claims = claims or stack.enter_context(open_output(path))
                claims.write(pickle.dumps(part.claims))
            if triples:
                pages = [(result.label, result.ntriples) for result in results_in(outcomes)]
                triples.write(pickle.dumps(pages))
        sink.finish()
        _check_inputs(partition)
    parts.write_receipt(partition.key, report)
    return report


def _run_tasks(processor: Processor, tasks: Iterable[Task]) -> Iterator[list[Outcome]]:
    return (processor.run(chunk.tasks) for chunk in in_chunks(tasks))


def _check_worker(parts: PartsFolder, version: str) -> None:
    """Raise `RunError` if this worker has another version, or cannot see the output folder."""
    if version != __version__:
        raise RunError(f"a worker has html2rdf {__version__}; install {version} on every one")
    if not parts.work_folder.is_dir():
        raise RunError(f"a worker cannot see {parts.work_folder.parent}; use a shared file system")


def _check_inputs(partition: Partition) -> None:
    """Raise `RunError` if a file differs from the one that the partition's key was made from."""
    for path, expected in partition.stamps.items():
        seen = file_stamp(path)
        # Times may differ between machines that each have a copy.
        if (seen and seen.size) != (expected and expected.size):
            raise RunError(
                f"{printable(path)} has changed during the run, or a worker cannot see it; "
                "workers need the inputs at the same paths"
            )
