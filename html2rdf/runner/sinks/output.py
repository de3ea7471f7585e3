"""Opening what a run writes. A file is replaced only by a complete run."""

import errno
import io
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import IO, TypeAlias, cast

from html2rdf.errors import UsageError, printable
from html2rdf.formats.controls import for_terminal
from html2rdf.options import Location
from html2rdf.report import RunError

Destination: TypeAlias = Location | IO[bytes]

_LARGEST_DRAFT_IN_MEMORY = 4_000_000
_DISK_STEP = 8_000_000
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/([0-9]{1,9})").fullmatch
_STANDARD_STREAMS = {"/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}


class Output:
    """A destination that is open. If writing fails, a `RunError` names it."""

    def __init__(self, stream: IO[bytes], layers: ExitStack, name: str, may_close: bool) -> None:
        self._stream, self._layers, self._name, self._may_close = stream, layers, name, may_close
        self._is_terminal = bool(getattr(stream, "isatty", bool)())
        self.draft: IO[bytes] | None = None
        self._sent_to_disk = 0

    def write(self, data: bytes) -> None:
        with failing_on_write_errors(self._name, may_close=self._may_close):
            self._stream.write(for_terminal(data) if self._is_terminal else data)
        if self.draft and sys.platform == "linux":
            self._send_to_disk(self.draft)

    def _send_to_disk(self, draft: IO[bytes]) -> None:
        """Replacing a file waits until the disk has been given all of the new one, so start now."""
        start, end = self._sent_to_disk, draft.tell()
        if end - start > _DISK_STEP:
            self._sent_to_disk = end
            with suppress(OSError):
                os.posix_fadvise(draft.fileno(), start, end - start, os.POSIX_FADV_DONTNEED)

    def finish(self) -> None:
        """Write the last byte. A run finishes all its files before it replaces any."""
        with failing_on_write_errors(self._name, may_close=self._may_close):
            if not getattr(self._stream, "closed", False):
                self._stream.flush()
            self._layers.close()


def holds_data(path: str | None) -> bool:
    """Whether writing to this path would replace anything."""
    return bool(path and not _descriptor(path) and os.path.isfile(path) and os.path.getsize(path))


def temporary_file(stack: ExitStack) -> IO[bytes]:
    import tempfile

    file = tempfile.SpooledTemporaryFile(_LARGEST_DRAFT_IN_MEMORY)  # noqa: SIM115
    stack.callback(_abandon, file)
    return file


@contextmanager
def opened(destination: Destination, *, may_close: bool = False) -> Iterator[Output]:
    """A stream as it is; for a path, a file that takes its place if the block ends well.

    With `may_close`, a reader that has had enough is no failure, and raises `BrokenPipeError`.
    """
    name, draft, target, file = "the output", "", "", None
    layers = ExitStack()
    try:
        if isinstance(destination, str | os.PathLike):
            path = os.fspath(destination)
            name = printable(path) or '""'
            try:
                draft, target = _draft_and_target(path)
                stream = file = layers.enter_context(_open(path, draft))
            except (OSError, ValueError) as error:
                reason = getattr(error, "strerror", error)
                raise UsageError(f"{name}: cannot be written: {reason}") from None
            if path.lower().endswith(".gz"):
                import gzip

                # No name and no time in the header, so that equal runs give equal bytes.
                packed = gzip.GzipFile("", "wb", 6, stream, 0)
                stream = cast(IO[bytes], layers.enter_context(packed))
        elif isinstance(destination, io.FileIO):
            # Unbuffered, as standard output is under `python -u`, a write may drop bytes unseen.
            stream = layers.enter_context(open(destination.fileno(), "wb", closefd=False))  # noqa: SIM115
        else:
            stream = destination
        output = Output(stream, layers, name, may_close)
        output.draft = file if draft else None
        yield output
        output.finish()
        if draft:
            with failing_on_write_errors(name):
                os.replace(draft, target)
    finally:
        _abandon(layers)
        with suppress(OSError):
            os.unlink(draft)


def _draft_and_target(path: str) -> tuple[str, str]:
    """Neither for a device, a pipe or a descriptor, which are written in place."""
    if _descriptor(path) or (os.path.exists(path) and not os.path.isfile(path)):
        return "", ""
    if not os.path.basename(path):
        raise OSError(errno.EINVAL, "it does not end in a file's name")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    folder, name = os.path.split(target := os.path.realpath(path))
    return os.path.join(folder, f".{name[:50]}.{os.urandom(4).hex()}.tmp"), target


def remove_drafts(path: Location) -> None:
    """Those that killed runs have left. Only for a caller who knows that no run is writing it."""
    with suppress(OSError, ValueError):
        folder, name = os.path.split(os.path.realpath(path))
        is_draft = re.compile(rf"\.{re.escape(name[:50])}\.[0-9a-f]{{8}}\.tmp").fullmatch
        for draft in filter(is_draft, os.listdir(folder)):
            os.unlink(os.path.join(folder, draft))


def _open(path: str, draft: str) -> IO[bytes]:
    if not draft:
        # Opened by name, /dev/stdout would empty a log that the shell appends to.
        return open(os.dup(int(number)) if (number := _descriptor(path)) else path, "wb")
    stream = open(draft, "xb")  # noqa: SIM115
    with suppress(OSError):  # There is no old file, or its disk has no modes.
        os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
    return stream


def _descriptor(path: str) -> str | None:
    found = _DESCRIPTOR(_STANDARD_STREAMS.get(path, path))
    return found[1] if found else None


def _abandon(file: IO[bytes] | ExitStack) -> None:
    """Closing writes what is buffered, and that failure must not hide the first."""
    with suppress(OSError):
        file.close()


@contextmanager
def failing_on_write_errors(name: str, *, may_close: bool = False) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if may_close and isinstance(error, BrokenPipeError):
            raise
        raise RunError(f"cannot write {name}: {error.strerror or error}") from error


def using_temporary_files() -> AbstractContextManager[None]:
    """Blame a temporary file for an `OSError`. An `Output` reports its own, under its name."""
    return failing_on_write_errors("a temporary file (TMPDIR sets its folder)", may_close=True)
