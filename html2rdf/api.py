"""Loading a pipeline and running it, from Python."""

import io
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from html2rdf.engine.model import Model
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.errors import UsageError, printable, reason_of
from html2rdf.formats import choose_format, writer_for
from html2rdf.language.loading import model_from_mapping, model_from_yaml
from html2rdf.language.named_files import MAX_PIPELINE_BYTES
from html2rdf.options import Location, Options
from html2rdf.report import ProblemsError, Report, RunError
from html2rdf.runner.checks.conflicts import (
    refuse_conflicts,
    refuse_outside_run,
    refuse_without_document,
)
from html2rdf.runner.execution import Progress
from html2rdf.runner.job import Job
from html2rdf.runner.local import MainOutput, executing_locally
from html2rdf.runner.outcome import FinalOutcome, documents_in
from html2rdf.runner.reporting import OnProblem
from html2rdf.runner.run import StartExecution, run_job
from html2rdf.runner.sinks.documents import DocumentSink
from html2rdf.runner.sinks.output import Destination, open_output
from html2rdf.sources import Inputs

if TYPE_CHECKING:
    import rdflib

_Collection = TypeVar("_Collection")

_EXPORT_SUFFIXES = (".jsonld", ".json", ".trig", ".ttl")


def load(source: Location | Mapping[str, Any], *, component: str | None = None) -> "Pipeline":
    """Read and check a pipeline: a YAML file, a LinkedPipes export, or a mapping.

    `component` chooses among the HTML components of an export. Raises `PipelineError`, which
    lists every fault.
    """
    if isinstance(source, Mapping):
        return Pipeline(model_from_mapping(source))
    path = os.fspath(source)
    content = read_pipeline_file(path)
    if path.lower().endswith(_EXPORT_SUFFIXES) and b"plugins.linkedpipes.com" in content:
        from html2rdf.language.linkedpipes import export_to_yaml

        model = model_from_yaml(export_to_yaml(content, path, component), f"{path} (imported)")
    else:
        model = model_from_yaml(content, path)
    return Pipeline(model, os.path.abspath(path))


def read_pipeline_file(path: str) -> bytes:
    """Return a pipeline file's content. Raises `UsageError` if it is unreadable or too large."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_PIPELINE_BYTES + 1)
    except (OSError, ValueError) as error:
        if "\n" in path:
            raise UsageError("a pipeline is a path or a mapping, not YAML text") from None
        raise UsageError(f"{printable(path)}: cannot be read: {reason_of(error)}") from None
    if len(content) > MAX_PIPELINE_BYTES:
        raise UsageError(
            f"{printable(path)}: is over {MAX_PIPELINE_BYTES / 1e6:g} MB, too large for a "
            "pipeline; give the pipeline first, and then the pages"
        )
    return content


class Pipeline:
    """A checked pipeline. It never changes, so it pickles and threads can share it.

    Inputs are locations or `Page` objects, alone or in an iterable. Keyword options are the flags
    of `html2rdf run`, with underscores.
    """

    def __init__(self, model: Model, path: str | None = None) -> None:
        self.model, self._path = model, path

    def run(
        self,
        inputs: Inputs,
        output: Destination | None = None,
        *,
        progress: Progress | None = None,
        on_problem: OnProblem | None = None,
        **options: Any,
    ) -> Report:
        """Extract the pages, and write them to a path or a binary stream, a `store`, or both.

        With a `scheduler`, the output is a folder of parts. The report holds the problems,
        unless `on_problem` takes them as they come.
        Raises `RunError` if the run fails, and then leaves an existing file as it was.
        """
        checked = Options.checked(options)
        path = os.fspath(output) if isinstance(output, str | os.PathLike) else None
        if checked.scheduler:
            job, start = self._plan_on_cluster(inputs, path, checked)
        else:
            job, start = self._plan_locally(inputs, output, path, checked)
        return run_job(job, start, progress, on_problem)

    def graph(
        self, inputs: Inputs, *, on_problem: OnProblem | None = None, **options: Any
    ) -> "rdflib.Graph":
        """Return the triples of all pages as an rdflib graph.

        Problems go to `on_problem`. Without that callback, any problem raises `ProblemsError`.
        """
        from html2rdf.formats.rdflib_graph import add_page, new_graph

        graph = new_graph(vocabulary_of(self.model).prefixes)
        job = Job(self.model, Options.checked(options), None)
        return _collect(job, self._path, inputs, graph, add_page, on_problem)

    def records(
        self, inputs: Inputs, *, on_problem: OnProblem | None = None, **options: Any
    ) -> list[dict[str, Any]]:
        """Return one nested dictionary for each page. Problems are treated as by `graph`."""
        records: list[dict[str, Any]] = []
        job = Job(self.model, Options.checked(options), None, records=True)
        return _collect(job, self._path, inputs, records, list.append, on_problem)

    def _job(self, options: Options, format: str) -> Job:
        writer = writer_for(format, vocabulary_of(self.model), options.writer == "rdflib")
        return Job(self.model, options, writer, writer.writes_records, format)

    def _plan_locally(
        self, inputs: Inputs, output: Destination | None, path: str | None, options: Options
    ) -> tuple[Job, StartExecution]:
        if (output is None and not options.store) or isinstance(output, io.TextIOBase):
            raise UsageError("give an output: a path, or a binary stream such as sys.stdout.buffer")
        if output is None:
            refuse_without_document(options)
            job, main_output = Job(self.model, options, None), None
        else:
            job = self._job(options, choose_format(options.format, path))
            main_output = MainOutput(partial(_open_document, output, job), path)
        inputs = refuse_conflicts(job, inputs, path, self._path)
        return job, partial(executing_locally, inputs, main_output)

    def _plan_on_cluster(
        self, inputs: Inputs, folder: str | None, options: Options
    ) -> tuple[Job, StartExecution]:
        job = self._job(options, _format_of_parts(options.format, folder))
        inputs = refuse_conflicts(job, inputs, folder, self._path)
        if not folder:
            raise UsageError("--scheduler needs -o, the folder for the part files")
        from html2rdf.runner.cluster.execution import executing_on_cluster

        return job, partial(executing_on_cluster, inputs, folder)


def _open_document(destination: Destination, job: Job, stack: ExitStack) -> DocumentSink:
    assert job.writer
    # A pipe's reader may leave early, unless that would cut short a store or a state as well.
    may_close = not (job.options.store or job.options.state)
    output = stack.enter_context(open_output(destination, may_close=may_close))
    return DocumentSink(output, job.writer, stack)


def _format_of_parts(name: str | None, folder: str | None) -> str:
    """Choose the format of a cluster's parts. The default is N-Triples, which `cat` can join."""
    if name is None and folder:
        with suppress(UsageError):
            return choose_format(None, os.path.normpath(folder))
    return choose_format(name or "nt", None)


class _Collector:
    """The sink of a call that returns its result in memory. `add` gets each graph or record."""

    def __init__(self, add: Callable[[Any], None]) -> None:
        self._add = add

    def write(self, outcomes: Sequence[FinalOutcome]) -> None:
        for document in documents_in(outcomes):
            if isinstance(document, dict):
                self._add(document)

    def finish(self) -> None:
        pass


def _collect(
    job: Job,
    pipeline_path: str | None,
    inputs: Inputs,
    result: _Collection,
    add: Callable[[_Collection, Any], None],
    on_problem: OnProblem | None,
) -> _Collection:
    """Run a job, call `add(result, document)` for each page, and return `result`."""
    refuse_outside_run(job.options, "records" if job.records else "graph")
    inputs = refuse_conflicts(job, inputs, None, pipeline_path)
    output = MainOutput(lambda _: _Collector(partial(add, result)))
    try:
        report = run_job(job, partial(executing_locally, inputs, output))
    except RunError as error:
        # With no state to protect, pages that all failed are problems like any others.
        report = error.report
        if job.options.state or not report.pages or report.failed_pages < report.pages:
            raise
    for warning in report.warnings:
        warnings.warn(warning, stacklevel=3)
    if on_problem:
        for problem in report.problems:
            on_problem(problem)
    elif report.problems:
        raise ProblemsError(report.problems, result)
    return result
