"""The sinks that write to a file or a stream."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Protocol

from html2rdf.formats import Writer
from html2rdf.runner.outcome import FinalOutcome, documents_in, results_in
from html2rdf.runner.sinks.output import Output, temporary_file


class Sink(Protocol):
    """One output of a run, which takes the pages' outcomes in order."""

    def write(self, outcomes: Sequence[FinalOutcome]) -> None:
        """Take the outcomes of the next few pages."""

    def finish(self) -> None:
        """Complete the output. This is called once, and only if the run has passed its checks."""


class DocumentSink:
    """Joins the pages' encoded parts into one document, between the format's header and footer."""

    def __init__(self, output: Output, writer: Writer, stack: ExitStack) -> None:
        self._output, self._writer = output, writer
        self._unfinished = temporary_file(stack) if writer.rewrite else None
        self._write = (self._unfinished or output).write
        self._is_started = False

    def write(self, outcomes: Sequence[FinalOutcome]) -> None:
        parts = [part for part in documents_in(outcomes) if part and isinstance(part, bytes)]
        if data := self._writer.separator.join(parts):
            self._write(self._writer.separator if self._is_started else self._writer.header)
            self._write(data)
            self._is_started = True

    def finish(self) -> None:
        self._write((b"" if self._is_started else self._writer.header) + self._writer.footer)
        if self._unfinished and self._writer.rewrite:
            self._unfinished.seek(0)
            for piece in self._writer.rewrite(self._unfinished):
                self._output.write(piece)
        self._output.finish()


class ProvenanceSink:
    """Writes the file of `--provenance`, which says where each triple came from."""

    def __init__(self, output: Output) -> None:
        self._output = output

    def write(self, outcomes: Sequence[FinalOutcome]) -> None:
        self._output.write(b"".join([result.provenance for result in results_in(outcomes)]))

    def finish(self) -> None:
        self._output.finish()
