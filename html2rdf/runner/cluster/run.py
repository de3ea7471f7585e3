"""A run on a Dask cluster: each worker reads a partition, and writes its part."""

import os
from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import Any

from html2rdf.errors import Html2RdfError, UsageError, needs_extra, printable
from html2rdf.options import Options
from html2rdf.report import Report, RunError
from html2rdf.runner.checks.suspect import judge
from html2rdf.runner.cluster.partitions import Partition, partitions_of, stamp_of
from html2rdf.runner.cluster.parts import Parts
from html2rdf.runner.job import Job, Processor
from html2rdf.runner.pool import in_shares
from html2rdf.runner.reporting import OnProblem, Reporter, reporting
from html2rdf.runner.results import report_of
from html2rdf.runner.run import Progress, baselines_of
from html2rdf.runner.sinks.output import (
    DocumentSink,
    failing_on_write_errors,
    opened,
    using_temporary_files,
)
from html2rdf.sources import Inputs
from html2rdf.version import __version__

with needs_extra("dask", "--scheduler"):
    import dask.config
    import distributed
    from distributed.comm.addressing import get_address_host_port

CONNECT_SECONDS = 10


def run_on_cluster(
    job: Job,
    inputs: Inputs,
    folder: str,
    progress: Progress | None = None,
    on_problem: OnProblem | None = None,
) -> Report:
    """Raises `UsageError` if the call is wrong, and `RunError` if the run fails."""
    with reporting(job.options, on_problem) as reporter:
        _run(job, inputs, folder, progress, reporter)
    return reporter.report


def _run(
    job: Job,
    inputs: Inputs,
    folder: str,
    progress: Progress | None,
    reporter: Reporter,
) -> None:
    report = reporter.report
    _check_address(job.options.scheduler or "")
    if job.options.shapes:
        job = replace(job, options=replace(job.options, shapes=os.path.abspath(job.options.shapes)))
    Processor(job)  # Finds the faults that need no page, before the cluster hears of the job.
    baselines = baselines_of(job.options)
    partitions, parts = partitions_of(job, inputs), Parts(folder, job.format or "")
    parts.prepare()
    is_counted = not any(partition.whole for partition in partitions)
    total = sum(len(partition.files) for partition in partitions) if is_counted else None
    with closing(_reports(job, partitions, parts)) as part_reports:
        for part in part_reports:
            reporter.add(part)
            if progress:
                progress(report.pages, total)
    judge(report, job, baselines, replaces_data=parts.hold_data())
    reporter.finish()
    with failing_on_write_errors(printable(folder)):
        parts.publish([partition.key for partition in partitions])


def _reports(job: Job, partitions: list[Partition], parts: Parts) -> Generator[Report, None, None]:
    """Each partition's report, in order, whether it runs now or ran before."""
    finished = {partition.key: parts.finished(partition.key) for partition in partitions}
    with _connect(job.options) as client:
        futures = {
            partition.key: client.submit(
                # In one piece, or Dask would look through each list and tuple for tasks.
                partial(_write_part, job, partition, parts, __version__),
                key=_task_name(partition),
            )
            for partition in partitions
            if not finished[partition.key]
        }
        for key, report in finished.items():
            yield report or _result(futures.pop(key), parts, key)


def _task_name(partition: Partition) -> str:
    """New in each run, since Dask would give its cached result for a name that it has seen."""
    return f"html2rdf-{partition.key}{os.urandom(6).hex()}"


def _check_address(address: str) -> None:
    """A client that is given an unusable one hangs as it closes."""
    try:
        is_valid = 0 < get_address_host_port(address)[1] < 65536
    except (ValueError, NotImplementedError):
        is_valid = False
    if not is_valid:
        raise UsageError("--scheduler must be an address, such as tcp://localhost:8786")
    if address.startswith(("tls:", "wss:")) and not dask.config.get("distributed.comm.tls.ca-file"):
        raise UsageError("a scheduler with TLS needs distributed.comm.tls in Dask's configuration")


def _connect(options: Options) -> Any:
    try:
        return distributed.Client(  # type: ignore[no-untyped-call]
            options.scheduler, timeout=min(options.timeout, CONNECT_SECONDS), set_as_default=False
        )
    except (OSError, RuntimeError) as error:
        raise RunError(f"the scheduler cannot be reached: {printable(str(error))}") from None


def _result(future: Any, parts: Parts, key: str) -> Report:
    try:
        # The receipt first: asking a worker that has since died costs half a minute.
        report: Report = (not future.exception() and parts.finished(key)) or future.result()
    except Html2RdfError:
        raise
    except distributed.KilledWorker:
        raise RunError(
            "one partition keeps killing its workers; give them more memory, or lower --size-limit"
        ) from None
    except Exception as error:  # Whatever a worker or a connection raised.
        raise RunError(
            f"the cluster failed: {type(error).__name__}: {printable(str(error))}; "
            "a rerun keeps the finished parts"
        ) from None
    return report


def _write_part(job: Job, partition: Partition, parts: Parts, version: str) -> Report:
    """Runs on a worker."""
    if version != __version__:
        raise RunError(f"a worker has html2rdf {__version__}; install {version} on every one")
    if not parts.workplace.is_dir():
        raise RunError(f"a worker cannot see {parts.workplace.parent}; use a shared file system")
    assert job.writer
    process, report = Processor(job), Report()
    with using_temporary_files(), ExitStack() as stack:
        sink = DocumentSink(
            stack.enter_context(opened(parts.staged(partition.key))), job.writer, stack
        )
        for sources, _ in in_shares(partition.sources(job.options)):
            sink.write(results := process(sources))
            report.add(report_of(results, process.rules))
        sink.finish()
        _check_inputs(partition)
    parts.write_receipt(partition.key, report)
    return report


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
