"""The calls about all pages together, and the exported files that wait to be downloaded."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from html2rdf.errors import Html2RdfError
from html2rdf.options import Options
from html2rdf.studio.dataset.command import command_view
from html2rdf.studio.dataset.export import ExportedPages
from html2rdf.studio.inputs import MOST_PAGES, StudioInputs
from html2rdf.studio.request import CallArguments
from html2rdf.studio.session import StudioSession
from html2rdf.studio.worker import SessionWorker

_EXTENSIONS = ("csv", "ttl", "jsonld")
_NICENESS = 5
_ONLY_FIRST_PAGES = (
    f"A pipe can be read only once, so the file has at most its first {MOST_PAGES} pages."
)


class Dataset:
    """Answers the calls for the table of records, the picture of the graph, and the export."""

    def __init__(self, pipeline: str, inputs: StudioInputs, options: Options) -> None:
        self._pipeline, self._inputs, self._options = pipeline, inputs, options
        # An edit cancels the table and the picture, but must not cancel an export.
        self._viewer = SessionWorker(pipeline, options, niceness=_NICENESS)
        self._exporter = SessionWorker(pipeline, options, niceness=_NICENESS)
        self.downloads: dict[str, Path] = {}
        """The file of the last export, by the path of its URL."""
        self.calls: dict[str, Callable[[CallArguments], Any]] = {
            "records": self._records,
            "diagram": self._diagram,
            "command": self._command,
            "export": self._export,
        }

    def close(self) -> None:
        """Stop the worker processes, and remove the exported files."""
        self._viewer.close()
        self._exporter.close()
        if "_folder" in vars(self):
            self._folder.cleanup()

    @cached_property
    def _folder(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="html2rdf-studio-", ignore_cleanup_errors=True)

    def _records(self, request: CallArguments) -> Any:
        text, page = request.text("text"), self._inputs[request.number("page")]
        try:
            return self._viewer.call(StudioSession.records, text, page, supersedes=True)
        except Html2RdfError as error:
            return {"rows": [{}], "isCut": False, "problem": str(error)}

    def _diagram(self, request: CallArguments) -> Any:
        path, pages = os.path.join(self._folder.name, "graph.ttl"), self._listed_pages()
        text = request.text("text")
        return self._viewer.call(StudioSession.diagram, text, pages, path, supersedes=True)

    def _command(self, request: CallArguments) -> Any:
        name = self._file_name(request)
        return command_view(self._pipeline, self._inputs.locations, self._options, name)

    def _export(self, request: CallArguments) -> Any:
        """Write all pages to a temporary file, and return the URL at which the browser gets it."""
        name = self._file_name(request)
        path = Path(self._folder.name, secrets.token_hex() + Path(name).suffix)
        pages, may_be_cut = self._listed_pages(), len(self._inputs) >= MOST_PAGES
        if self._opens_inputs_again(may_be_cut=may_be_cut):
            pages = ExportedPages((), self._inputs.locations)
        exported = self._exporter.call(
            StudioSession.export, request.text("text"), pages, str(path), supersedes=True
        )
        if may_be_cut and not pages.locations:
            exported["messages"].insert(0, _ONLY_FIRST_PAGES)
        url = f"download/{path.name}"
        earlier, self.downloads = self.downloads, {url: path}
        for old_path in earlier.values():
            with suppress(OSError):
                old_path.unlink()
        return exported | {"url": url, "name": name}

    def _opens_inputs_again(self, *, may_be_cut: bool) -> bool:
        """Return whether an export reads the inputs itself, rather than the studio's pages.

        The studio's pages may follow the saved pipeline, which can differ from the editor's text.
        They are used only if the inputs cannot be read twice, or to spare a site the same requests.
        """
        if not self._inputs.locations or self._inputs.has_pipe:
            return False
        return may_be_cut or self._options.browser or not self._inputs.is_fetched

    def _listed_pages(self) -> ExportedPages:
        return ExportedPages(self._inputs.sources, ())

    def _file_name(self, request: CallArguments) -> str:
        """Return a name for the exported file, which is not that of an input."""
        stem, extension = Path(self._pipeline).stem, request.choice("format", *_EXTENSIONS)
        inputs = {os.path.basename(location) for location in self._inputs.locations}
        name = f"{stem}.{extension}"
        return f"{stem}-result.{extension}" if name in inputs else name
