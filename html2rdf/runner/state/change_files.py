"""Writing the outputs of `--changes`: one file, a log in a folder, or both."""

import os
import uuid
from collections.abc import Iterator
from contextlib import ExitStack

from html2rdf.options import Options
from html2rdf.runner.sinks.output import open_output
from html2rdf.runner.state.change_log import ChangeLog, names_folder
from html2rdf.runner.state.changes import graph_differences, rdf_patch
from html2rdf.runner.state.result_store import ResultStore

_TOPIC = "patch id"


class ChangeFiles:
    """The files in which one run records how the dataset has changed."""

    def __init__(self, results: ResultStore, options: Options, stack: ExitStack) -> None:
        """Open the files. `stack` must close before the state commits.

        A single file takes its place when `stack` closes. A dry run only checks the log's folder.
        """
        self._results, self._log = results, ChangeLog(results, options)
        self._path, self._file = os.fspath(options.changes or ""), None
        self._is_dry_run = options.dry_run
        if self._is_dry_run:
            return
        self._log.open()
        stack.push(self._discard_if_failed)
        if self._path and not names_folder(self._path):
            self._file = stack.enter_context(open_output(self._path))

    def _discard_if_failed(self, error_type: object, *_: object) -> None:
        if error_type:
            self._log.discard()

    def write(self) -> list[str]:
        """Write the changes, once the run has passed its checks. Return warnings for the user."""
        if self._is_dry_run:
            return []
        last_id: str | None = self._results.last_run(_TOPIC)
        writes_patch_file = bool(self._file) and not self._is_update()
        uses_ids = bool(last_id) or self._log.is_active or writes_patch_file
        has_changed = uses_ids and next(graph_differences(self._results), None) is not None
        patch_id = f"uuid:{uuid.uuid4()}"
        if self._file:
            for piece in self._file_content(patch_id, last_id):
                self._file.write(piece)
            self._file.finish()
        # A change that no patch records still takes an id, so the next patch shows the gap.
        if has_changed or writes_patch_file:
            self._results.remember(_TOPIC, patch_id)
        return self._log.stage(patch_id if has_changed else None, last_id)

    def _file_content(self, patch_id: str, last_id: str | None) -> Iterator[bytes]:
        if self._is_update():
            from html2rdf.runner.state.sparql_update import sparql_update

            return sparql_update(self._results)
        return rdf_patch(self._results, patch_id, last_id)

    def _is_update(self) -> bool:
        return self._path.lower().removesuffix(".gz").endswith(".ru")

    def after_commit(self) -> None:
        """Do what must wait until the state has made this run the last good run."""
        self._log.publish()
