"""A run on a Dask cluster: each worker reads a partition, and writes its part."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import chain
from typing import Any

from html2rdf.errors import Html2RdfError, UsageError, needs_extra, printable
from html2rdf.options import Options
from html2rdf.report import Report, RunError
from html2rdf.runner.checks.suspect import judge
from html2rdf.runner.cluster.partitions import KEY_LENGTH, Partition, partitions_of
from html2rdf.runner.cluster.parts import Parts
from html2rdf.runner.cluster.tasks import write_drafts, write_part
from html2rdf.runner.job import Job
from html2rdf.runner.linking import spooled, version_of
from html2rdf.runner.processor import Processor
from html2rdf.runner.reporting import OnProblem, Reporter, reporting
from html2rdf.runner.run import Progress, baselines_of, output_validator
from html2rdf.runner.sinks.output import failing_on_write_errors, opened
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
    baselines, validator = baselines_of(job.options), output_validator(job.options)
    partitions = partitions_of(job, inputs, report.warnings)
    parts = Parts(folder, job.format or "")
    parts.prepare()
    is_counted = not any(partition.whole for partition in partitions)
    total = sum(len(partition.files) for partition in partitions) if is_counted else None
    drafts = [partition.key for partition in partitions] if job.model.links_pages else []
    with _connect(job.options) as client:
        if drafts:
            partitions = _drafted(client, job, partitions, parts)
        for part in _reports(client, job, partitions, parts):
            reporter.add(part)
            if progress:
                progress(report.pages, total)
    judge(report, job, baselines, replaces_data=parts.hold_data())
    if validator:
        for partition in partitions:
            with parts.work_file(partition.key, "triples").open("rb") as file:
                validator.add(chain.from_iterable(spooled(file)))
        reporter.add(validator.report())
    reporter.finish()
    with failing_on_write_errors(printable(folder)):
        parts.publish([partition.key for partition in partitions], drafts)


def _drafted(client: Any, job: Job, partitions: list[Partition], parts: Parts) -> list[Partition]:
    """Have every page read. Gives the partitions that finish them, named after the keys too."""
    files = [parts.work_file(partition.key, "keys") for partition in partitions]
    futures = [
        _submit(client, write_drafts, job, partition, parts)
        for partition, file in zip(partitions, files, strict=True)
        if not (file.exists() and parts.work_file(partition.key, "drafts").exists())
    ]
    with _failing_with_the_cluster():
        for future in futures:
            future.result()
        keys = [file.read_bytes() for file in files]
    version = version_of(keys).hex()[:KEY_LENGTH]
    with opened(parts.work_file(version, "keys")) as output:
        output.write(b"\n".join(keys))
    return [
        one._replace(
            key=sha256(f"{one.key}{version}".encode()).hexdigest()[:KEY_LENGTH],
            drafts=(one.key, version),
        )
        for one in partitions
    ]


def _reports(client: Any, job: Job, partitions: list[Partition], parts: Parts) -> Iterator[Report]:
    """Each partition's report, in order, whether it runs now or ran before."""

    def report_from_before(key: str) -> Report | None:
        lacks_triples = job.options.output_shapes and not parts.work_file(key, "triples").exists()
        return None if lacks_triples else parts.finished(key)

    finished = {partition.key: report_from_before(partition.key) for partition in partitions}
    futures = {
        partition.key: _submit(client, write_part, job, partition, parts)
        for partition in partitions
        if not finished[partition.key]
    }
    for key, report in finished.items():
        if report is None:
            future = futures.pop(key)
            with _failing_with_the_cluster():
                # The receipt first: asking a worker that has since died costs half a minute.
                report = (not future.exception() and parts.finished(key)) or future.result()
        yield report


def _submit(
    client: Any, task: Callable[..., object], job: Job, partition: Partition, parts: Parts
) -> Any:
    # In one piece, or Dask would look through each list and tuple for tasks.
    call = partial(task, job, partition, parts, __version__)
    return client.submit(call, key=_task_name(partition))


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


@contextmanager
def _failing_with_the_cluster() -> Iterator[None]:
    try:
        yield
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
