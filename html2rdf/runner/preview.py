"""Finding out what a dry run would change: in its state, or else in its last output."""

import os
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from html2rdf.errors import UsageError
from html2rdf.graphs.comparing import diff
from html2rdf.graphs.difference import Difference, DifferenceBuilder
from html2rdf.report import Report
from html2rdf.runner.job import Job
from html2rdf.runner.sinks.output import using_temporary_files
from html2rdf.runner.state.changes import graph_differences
from html2rdf.runner.state.result_store import ResultStore
from html2rdf.terms import graph_of, triples


def difference_in(results: ResultStore, job: Job) -> Difference:
    """Return how this run's triples differ from the last good run's. Graph names do not count."""
    builder = DifferenceBuilder(job.model.settings.prefixes)
    lost: set[bytes] = set()
    gained: set[bytes] = set()
    for graph in graph_differences(results):
        lost.update(graph.lost.splitlines(keepends=True))
        for piece in graph.gained:
            gained.update(piece.splitlines(keepends=True))
    lost, gained = lost - gained, gained - lost
    # Another page may give the same triple, before or after.
    for id, remains in results.old_rows() if lost or gained else ():
        lines = results.ntriples(id).splitlines(keepends=True)
        gained.difference_update(lines)
        if remains:
            lost.difference_update(lines)
    builder.add(triples(graph_of(b"".join(lost))), triples(graph_of(b"".join(gained))))
    return builder.finish()


class Preview:
    """Collects the triples that a run would write, to compare them with its last output."""

    def __init__(self, stack: ExitStack) -> None:
        with using_temporary_files():
            self._folder = stack.enter_context(TemporaryDirectory(prefix="html2rdf-"))
            self._new = stack.enter_context(open(os.path.join(self._folder, "new.nt"), "wb"))  # noqa: SIM115

    def add(self, label: str, ntriples: bytes) -> None:
        """Take the triples of the next page."""
        with using_temporary_files():
            self._new.write(ntriples)

    def compare(self, last_output: str | None, report: Report) -> None:
        """Set `report.difference`. If there is no last output, every triple is new."""
        with using_temporary_files():
            self._new.close()
            if not last_output:
                last_output = os.path.join(self._folder, "old.nt")
                open(last_output, "wb").close()
        try:
            report.difference = diff(last_output, self._new.name)
        except UsageError as error:
            # A real run would not fail for this, and a dry run has the status of a real one.
            report.warnings.append(f"the changes cannot be shown: {error}")
