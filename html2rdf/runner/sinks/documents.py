"""The sinks that write to a file or a stream."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Protocol

from html2rdf.formats import Writer
from html2rdf.runner.results import Result
from html2rdf.runner.sinks.output import Output, temporary_file


class Sink(Protocol):
    def write(self, results: Sequence[Result]) -> None:
        """Take the next pages."""

    def finish(self) -> None:
        """Called once, if the run is complete."""


class DocumentSink:
    """Frames the pages as one document."""

    def __init__(self, output: Output, writer: Writer, stack: ExitStack) -> None:
        self._output, self._writer = output, writer
        self._draft = temporary_file(stack) if writer.rewrite else None
        self._write = (self._draft or output).write
        self._is_started = False

    def write(self, results: Sequence[Result]) -> None:
        if data := self._writer.separator.join([one.document for one in results if one.document]):
            self._write(self._writer.separator if self._is_started else self._writer.header)
            self._write(data)
            self._is_started = True

    def finish(self) -> None:
        self._write((b"" if self._is_started else self._writer.header) + self._writer.footer)
        if self._draft and self._writer.rewrite:
            self._draft.seek(0)
            for piece in self._writer.rewrite(self._draft):
                self._output.write(piece)
        self._output.finish()


class ProvenanceSink:
    def __init__(self, output: Output) -> None:
        self._output = output

    def write(self, results: Sequence[Result]) -> None:
        self._output.write(b"".join([result.provenance for result in results]))

    def finish(self) -> None:
        self._output.finish()
