"""Writing the output of `--changes`."""

import os
from contextlib import ExitStack

from html2rdf.options import Options
from html2rdf.runner.sinks.output import open_output
from html2rdf.runner.state.changes import encode_changes
from html2rdf.runner.state.result_store import ResultStore


class ChangeFiles:
    """The files in which one run records how the dataset has changed."""

    def __init__(self, results: ResultStore, options: Options, stack: ExitStack) -> None:
        """Open the files. They take their places when `stack` closes, before the state commits."""
        self._results, self._path = results, os.fspath(options.changes or "")
        self._file = stack.enter_context(open_output(self._path)) if self._path else None

    def write(self) -> None:
        """Write the changes, once the run has passed its checks."""
        if self._file:
            for piece in encode_changes(self._results, self._path):
                self._file.write(piece)
            self._file.finish()

    def after_commit(self) -> None:
        """Do what must wait until the state has made this run the last good run."""
