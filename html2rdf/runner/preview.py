"""Finding out what a dry run would change, when there is no state to compare it with."""

import os
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from html2rdf.errors import UsageError
from html2rdf.graphs.comparing import diff
from html2rdf.report import Report
from html2rdf.runner.sinks.output import using_temporary_files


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
