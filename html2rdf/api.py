"""Loading a pipeline and running it, from Python."""

import io
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from html2rdf.engine.model import Model
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.errors import UsageError, printable
from html2rdf.formats import Writer, choose_format, writer_for
from html2rdf.language.loading import model_from_mapping, model_from_yaml
from html2rdf.options import Keywords, Location, Options
from html2rdf.report import ProblemsError, Report, RunError
from html2rdf.runner.checks.conflicts import (
    refuse_conflicts,
    refuse_outside_run,
    refuse_without_document,
)
from html2rdf.runner.job import Job
from html2rdf.runner.reporting import OnProblem
from html2rdf.runner.results import Result
from html2rdf.runner.run import Progress, SinkOpener, run_job
from html2rdf.runner.sinks.documents import DocumentSink
from html2rdf.runner.sinks.output import Destination, opened
from html2rdf.sources import Inputs

if TYPE_CHECKING:
    import rdflib

T = TypeVar("T")

LARGEST_PIPELINE_FILE = 20_000_000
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
    try:
        with open(path, "rb") as file:
            content = file.read(LARGEST_PIPELINE_FILE + 1)
    except (OSError, ValueError) as error:
        if "\n" in path:
            raise UsageError("a pipeline is a path or a mapping, not YAML text") from None
        reason = getattr(error, "strerror", error)
        raise UsageError(f"{printable(path)}: cannot be read: {reason}") from None
    if len(content) > LARGEST_PIPELINE_FILE:
        raise UsageError(
            f"{printable(path)}: is over {LARGEST_PIPELINE_FILE / 1e6:g} MB, too large for a "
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
        **options: Unpack[Keywords],
    ) -> Report:
        """Stream to a path or a binary stream, to a `store`, or to both.

        With a `scheduler`, the output is a folder of parts. The report holds the problems,
        unless `on_problem` takes them as they come.
        Raises `RunError` if the run fails, and then leaves an existing file as it was.
        """
        checked = Options.checked(options)
        if checked.scheduler:
            return self._run_on_cluster(inputs, output, checked, progress, on_problem)
        if (output is None and not checked.store) or isinstance(output, io.TextIOBase):
            raise UsageError("give an output: a path, or a binary stream such as sys.stdout.buffer")
        path = os.fspath(output) if isinstance(output, str | os.PathLike) else None
        sinks: list[SinkOpener] = []
        if output is None:
            refuse_without_document(checked)
            job = Job(self.model, checked, None)
        else:
            format = choose_format(checked.format, path)
            writer = self._writer(format, checked)
            job = Job(self.model, checked, writer, writer.writes_records, format)
            # A reader may leave early, unless that would cut short a store or a state as well.
            may_close = not (checked.store or checked.state)
            sinks.append(
                lambda stack: DocumentSink(
                    stack.enter_context(opened(output, may_close=may_close)), writer, stack
                )
            )
        inputs = refuse_conflicts(job, inputs, path, self._path)
        return run_job(job, inputs, sinks, progress, on_problem, path)

    def graph(
        self, inputs: Inputs, *, on_problem: OnProblem | None = None, **options: Unpack[Keywords]
    ) -> "rdflib.Graph":
        """The triples of all pages. Problems go to `on_problem`, or raise `ProblemsError`."""
        from html2rdf.formats.rdflib_graph import add_page, new_graph

        graph = new_graph(vocabulary_of(self.model).prefixes)
        job = Job(self.model, Options.checked(options), None)
        return _collect(job, self._path, inputs, graph, add_page, on_problem)

    def records(
        self, inputs: Inputs, *, on_problem: OnProblem | None = None, **options: Unpack[Keywords]
    ) -> list[dict[str, Any]]:
        """One nested record for each page. Problems are treated as by `graph`."""
        records: list[dict[str, Any]] = []
        job = Job(self.model, Options.checked(options), None, records=True)
        return _collect(job, self._path, inputs, records, list.append, on_problem)

    def _writer(self, format: str, options: Options) -> Writer:
        return writer_for(format, vocabulary_of(self.model), options.writer == "rdflib")

    def _run_on_cluster(
        self,
        inputs: Inputs,
        output: Destination | None,
        options: Options,
        progress: Progress | None,
        on_problem: OnProblem | None,
    ) -> Report:
        folder = os.fspath(output) if isinstance(output, str | os.PathLike) else None
        format = _format_of_parts(options.format, folder)
        writer = self._writer(format, options)
        job = Job(self.model, options, writer, writer.writes_records, format)
        inputs = refuse_conflicts(job, inputs, folder, self._path)
        if not folder:
            raise UsageError("--scheduler needs -o, the folder for the part files")
        from html2rdf.runner.cluster.run import run_on_cluster

        return run_on_cluster(job, inputs, folder, progress, on_problem)


def _format_of_parts(name: str | None, folder: str | None) -> str:
    """A folder need not have an extension. Parts in N-Triples can simply be joined."""
    if name is None and folder:
        with suppress(UsageError):
            return choose_format(None, os.path.normpath(folder))
    return choose_format(name or "nt", None)


class _Collector:
    def __init__(self, add: Callable[[Any], None]) -> None:
        self._add = add

    def write(self, results: Sequence[Result]) -> None:
        for result in results:
            if result.document is not None:
                self._add(result.document)

    def finish(self) -> None:
        pass


def _collect(
    job: Job,
    pipeline_path: str | None,
    inputs: Inputs,
    result: T,
    add: Callable[[T, Any], None],
    on_problem: OnProblem | None,
) -> T:
    refuse_outside_run(job.options, "records" if job.records else "graph")
    inputs = refuse_conflicts(job, inputs, None, pipeline_path)
    try:
        report = run_job(job, inputs, [lambda _: _Collector(lambda page: add(result, page))])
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
