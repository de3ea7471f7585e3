"""Where results go. A file is replaced only by a complete run."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Protocol, TypeAlias, cast

from html2rdf.errors import UsageError
from html2rdf.formats import Writer
from html2rdf.options import Location
from html2rdf.report import RunError
from html2rdf.runner.job import Batch

Destination: TypeAlias = Location | IO[bytes]

_LARGEST_DRAFT_IN_MEMORY = 16_000_000


class Sink(Protocol):
    def write(self, batch: Batch) -> None:
        """Take the next results. May add to the batch's problems."""

    def finish(self) -> None:
        """Called once, if the run is complete."""


class DocumentSink:
    """Frames the pages as one document."""

    def __init__(self, stream: IO[bytes], writer: Writer) -> None:
        self._stream, self._writer = stream, writer
        self._draft = _temporary_file(self) if writer.rewrite else stream
        self._write = self._draft.write
        self._is_started = False

    def write(self, batch: Batch) -> None:
        if batch.data:
            self._write(self._writer.separator if self._is_started else self._writer.header)
            self._write(batch.data)
            self._is_started = True

    def finish(self) -> None:
        self._write((b"" if self._is_started else self._writer.header) + self._writer.footer)
        if self._writer.rewrite:
            self._draft.seek(0)
            for piece in self._writer.rewrite(self._draft):
                self._stream.write(piece)
        self._stream.flush()


def _temporary_file(owner: object) -> IO[bytes]:
    import tempfile
    import weakref

    file = tempfile.SpooledTemporaryFile(_LARGEST_DRAFT_IN_MEMORY)  # noqa: SIM115
    weakref.finalize(owner, file.close)
    return file


@contextmanager
def opened(destination: Destination) -> Iterator[IO[bytes]]:
    """A stream as it is; for a path, a file that takes its place if the block ends well."""
    if isinstance(destination, io.FileIO):
        # Unbuffered, as standard output is under `python -u`, a write may drop bytes in silence.
        with open(destination.fileno(), "wb", closefd=False) as buffered:
            yield buffered
        return
    if not isinstance(destination, str | os.PathLike):
        yield destination
        return
    path = os.fspath(destination)
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(_replacement(path))
        except OSError as error:
            raise UsageError(f"{path}: cannot be written: {error.strerror}") from None
        if path.lower().endswith(".gz"):
            import gzip

            # No name and no time in the header, so that equal runs give equal bytes.
            stream = cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 6, stream, 0)))
        yield stream


@contextmanager
def _replacement(path: str) -> Iterator[IO[bytes]]:
    old = os.stat(path) if os.path.exists(path) else None
    if old and not stat.S_ISREG(old.st_mode):
        with open(path, "wb") as device:
            yield device
        return
    folder, name = os.path.split(target := os.path.realpath(path))
    temporary = os.path.join(folder, f".{name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(temporary, "xb") as stream:
            if old:
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
            yield stream
        os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


@contextmanager
def failing_on_write_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RunError(f"cannot write the output: {error.strerror or error}") from error
