"""What a cluster's worker does with a partition."""

import json
import pickle
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace

from html2rdf.errors import printable
from html2rdf.report import Report, RunError
from html2rdf.runner.cluster.partitions import Partition, stamp_of
from html2rdf.runner.cluster.parts import Parts
from html2rdf.runner.job import Job
from html2rdf.runner.linking import finished
from html2rdf.runner.pool import in_shares
from html2rdf.runner.processor import Processor
from html2rdf.runner.results import Result, report_of
from html2rdf.runner.sinks.documents import DocumentSink
from html2rdf.runner.sinks.output import opened, using_temporary_files
from html2rdf.runner.tasks import Task
from html2rdf.version import __version__


def write_drafts(job: Job, partition: Partition, parts: Parts, version: str) -> None:
    """The file of keys comes last, and so shows that the drafts are whole."""
    _check_worker(parts, version)
    keys: list[bytes] = []
    warnings: list[str] = []
    with opened(parts.work_file(partition.key, "drafts")) as drafts:
        for results in _processed(Processor(job), partition.sources(job.options, warnings)):
            keys += (result.keys for result in results if result.keys)
            drafts.write(pickle.dumps(results))
        _check_inputs(partition)
    with opened(parts.work_file(partition.key, "warnings")) as file:
        file.write(json.dumps(warnings).encode())
    with opened(parts.work_file(partition.key, "keys")) as file:
        file.write(b"\n".join(keys))


def write_part(job: Job, partition: Partition, parts: Parts, version: str) -> Report:
    _check_worker(parts, version)
    assert job.writer
    writer, report = job.writer, Report()
    with using_temporary_files(), ExitStack() as stack:
        if partition.drafts:
            keys = parts.work_file(partition.drafts[1], "keys").read_bytes().splitlines()
            process = Processor(replace(job, keys=tuple(keys)))
            report.warnings += json.loads(
                parts.work_file(partition.drafts[0], "warnings").read_bytes()
            )
            spool = stack.enter_context(parts.work_file(partition.drafts[0], "drafts").open("rb"))
            extracted = finished(spool, lambda drafts: _processed(process, drafts))
        else:
            process = Processor(job)
            extracted = _processed(process, partition.sources(job.options, report.warnings))
        sink = DocumentSink(stack.enter_context(opened(parts.staged(partition.key))), writer, stack)
        triples = None
        if job.options.output_shapes:
            triples = stack.enter_context(opened(parts.work_file(partition.key, "triples")))
        for results in extracted:
            sink.write(results)
            report.add(report_of(results, process.rules))
            if triples:
                triples.write(pickle.dumps([one._replace(document=None) for one in results]))
        sink.finish()
        _check_inputs(partition)
    parts.write_receipt(partition.key, report)
    return report


def _processed(process: Processor, tasks: Iterable[Task]) -> Iterator[list[Result]]:
    return (process(share) for share, _ in in_shares(tasks))


def _check_worker(parts: Parts, version: str) -> None:
    if version != __version__:
        raise RunError(f"a worker has html2rdf {__version__}; install {version} on every one")
    if not parts.workplace.is_dir():
        raise RunError(f"a worker cannot see {parts.workplace.parent}; use a shared file system")


def _check_inputs(partition: Partition) -> None:
    """A part must not count as finished if it was made from other files than its name says."""
    for path, expected in partition.stamps.items():
        seen = stamp_of(path)
        # Times may differ between machines that each have a copy.
        if (seen and seen.size) != (expected and expected.size):
            raise RunError(
                f"{printable(path)} has changed during the run, or a worker cannot see it; "
                "workers need the inputs at the same paths"
            )
