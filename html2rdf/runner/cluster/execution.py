"""The part of a cluster's run that stays on this machine: it plans the work and gathers reports."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import chain
from typing import Any

from html2rdf.errors import printable
from html2rdf.report import Report
from html2rdf.runner.checks.baselines import History
from html2rdf.runner.cluster.partitions import KEY_LENGTH, FirstPass, Partition, partitions_of
from html2rdf.runner.cluster.parts import PartsFolder
from html2rdf.runner.cluster.scheduler import (
    check_address,
    connect_to_scheduler,
    failing_with_the_cluster,
    submit_task,
)
from html2rdf.runner.cluster.tasks import write_drafts, write_part
from html2rdf.runner.execution import Execution, Progress, TakeTriples
from html2rdf.runner.job import Job
from html2rdf.runner.linking import keys_version
from html2rdf.runner.outcome import Extracted
from html2rdf.runner.processor import Processor
from html2rdf.runner.sinks.documents import DocumentSink
from html2rdf.runner.sinks.output import failing_on_write_errors, open_output, using_temporary_files
from html2rdf.runner.spool import Spool
from html2rdf.runner.static import static_report, static_result
from html2rdf.sources import Inputs
from html2rdf.version import __version__


@contextmanager
def executing_on_cluster(
    inputs: Inputs, folder: str, processor: Processor, report: Report
) -> Iterator[Execution]:
    """Plan a run on a cluster. When the block ends well, its parts replace those in `folder`."""
    job = _with_absolute_paths(processor.job)
    check_address(job.options.scheduler or "")
    partitions = partitions_of(job, inputs, report.warnings)
    parts = PartsFolder(folder, job.format or "")
    parts.prepare()
    execution = _ClusterExecution(job, partitions, parts)
    yield execution
    with failing_on_write_errors(printable(folder)):
        execution.publish(report)


def _with_absolute_paths(job: Job) -> Job:
    """Return the job with absolute paths in its options, since workers have another folder."""
    files = job.options.given(lambda option: option.reads_file)
    paths: dict[str, Any] = {name: os.path.abspath(path) for name, path in files.items()}
    return replace(job, options=replace(job.options, **paths))


class _ClusterExecution:
    """The `Execution` of a run on a cluster. Workers write the parts, and send back reports."""

    def __init__(self, job: Job, partitions: list[Partition], parts: PartsFolder) -> None:
        self._job, self._partitions, self._parts = job, partitions, parts
        self._static_keys: list[str] = []
        self.history = History(parts.earlier_runs())
        self.replaces_data = parts.holds_data()
        self.last_output = str(parts.work_folder.parent) if self.replaces_data else None
        self.cut_short: str | None = None

    def extract(
        self, progress: Progress | None, take_triples: TakeTriples | None
    ) -> Iterator[Report]:
        pages_done, total = 0, self._page_count()
        with connect_to_scheduler(self._job.options) as client:
            if self._job.model.links_pages:
                self._partitions = self._run_first_pass(client)
            for report in self._write_parts(client):
                yield report
                pages_done += report.pages
                if progress:
                    progress(pages_done, total)
        if static := static_result(self._job):
            yield self._write_static_part(static)
            if take_triples:
                take_triples(static.label, static.ntriples)
        for partition in self._partitions:
            if (path := self._parts.work_file(partition.key, "claims")).exists():
                with path.open("rb") as file:
                    yield from (Report(claims=claims) for claims in Spool[Any](file))
        if take_triples:
            for partition in self._partitions:
                with self._parts.work_file(partition.key, "triples").open("rb") as file:
                    for label, ntriples in chain.from_iterable(Spool[Any](file)):
                        take_triples(label, ntriples)

    def check_destination(self) -> None:
        """Do nothing, since the folder of parts belongs to one pipeline."""

    def finish(self) -> None:
        """Do nothing, since the workers have completed the parts."""

    def publish(self, report: Report) -> None:
        """Replace the parts of the last run with those of this run."""
        keys = [partition.key for partition in self._partitions] + self._static_keys
        drafts = [one.first_pass.drafts_key for one in self._partitions if one.first_pass]
        self._parts.publish(keys, drafts)
        self._parts.save_runs(self.history.with_run(report, self._job.options))

    def _page_count(self) -> int | None:
        """Return the number of pages, or None if only reading an archive or a feed would tell."""
        if any(partition.container for partition in self._partitions):
            return None
        return sum(len(partition.files) for partition in self._partitions)

    def _run_first_pass(self, client: Any) -> list[Partition]:
        """Have every page read and its keys declared. Return the partitions of the second pass."""
        parts = self._parts
        key_files = [parts.work_file(partition.key, "keys") for partition in self._partitions]
        futures = [
            self._submit(client, write_drafts, partition)
            for partition, key_file in zip(self._partitions, key_files, strict=True)
            if not (key_file.exists() and parts.work_file(partition.key, "drafts").exists())
        ]
        with failing_with_the_cluster():
            for future in futures:
                future.result()
            keys = [key_file.read_bytes() for key_file in key_files]
        version = keys_version(keys).hex()[:KEY_LENGTH]
        with open_output(parts.work_file(version, "keys")) as output:
            output.write(b"\n".join(keys))
        # A part also depends on the keys of all other parts, so its name must too.
        return [
            partition._replace(
                key=sha256(f"{partition.key}{version}".encode()).hexdigest()[:KEY_LENGTH],
                first_pass=FirstPass(partition.key, version),
            )
            for partition in self._partitions
        ]

    def _write_parts(self, client: Any) -> Iterator[Report]:
        """Yield each partition's report in order. A part that an earlier run finished is reused."""
        reports = {one.key: self._earlier_report(one.key) for one in self._partitions}
        futures = {
            partition.key: self._submit(client, write_part, partition)
            for partition in self._partitions
            if not reports[partition.key]
        }
        for key, report in reports.items():
            yield report or self._await_report(key, futures.pop(key))

    def _write_static_part(self, static: Extracted) -> Report:
        """Write the pipeline's static triples as a part of their own, unless that part exists."""
        assert self._job.writer
        key = sha256(self._job.fingerprint()).hexdigest()[:KEY_LENGTH]
        self._static_keys.append(key)
        report = static_report(static)
        if not self._parts.finished_report(key):
            with using_temporary_files(), ExitStack() as stack:
                output = stack.enter_context(open_output(self._parts.staged(key)))
                sink = DocumentSink(output, self._job.writer, stack)
                sink.write([static])
                sink.finish()
            self._parts.write_receipt(key, report)
        return report

    def _earlier_report(self, key: str) -> Report | None:
        if self._job.gathers_triples and not self._parts.work_file(key, "triples").exists():
            return None
        return self._parts.finished_report(key)

    def _await_report(self, key: str, future: Any) -> Report:
        with failing_with_the_cluster():
            # The receipt comes first, since asking a worker that has died costs half a minute.
            if not future.exception() and (report := self._parts.finished_report(key)):
                return report
            returned: Report = future.result()
            return returned

    def _submit(self, client: Any, task: Callable[..., object], partition: Partition) -> Any:
        call = partial(task, self._job, partition, self._parts, __version__)
        return submit_task(client, call, partition.key)
