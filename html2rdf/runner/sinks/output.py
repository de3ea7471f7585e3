"""Opening the files and streams that a run writes.

A run writes to a temporary file, which replaces the real file only if the run is complete. The
temporary file is synced to disk before that, and its folder afterwards. So a power cut leaves the
old file or the whole new one, and never undoes a replacement that a state has recorded.
"""

import errno
import io
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from typing import IO, TypeAlias, cast

from html2rdf.errors import UsageError, printable, reason_of
from html2rdf.formats.controls import for_terminal
from html2rdf.options import Location
from html2rdf.report import RunError

Destination: TypeAlias = Location | IO[bytes]
"""A place to write output to: a path, or an open binary stream."""

_MAX_BYTES_IN_MEMORY = 4_000_000
"""The size up to which `temporary_file` keeps its data in memory rather than on disk."""
_WRITEBACK_BYTES = 8_000_000
"""The amount of new output after which the kernel is asked to start writing it to disk."""
_MAX_NAME_LENGTH = 50
"""How many characters of the output file's name go into the name of its temporary file."""
_GZIP_LEVEL = 6
_CANNOT_SYNC = (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS, errno.EBADF)
"""The errors by which a file system says that it has no way to sync a file or a folder."""
_MATCH_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/([0-9]{1,9})").fullmatch
_STANDARD_STREAMS = {"/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}


class Output:
    """An open file or stream that a run writes to. A failed write raises a `RunError` naming it."""

    def __init__(self, stream: IO[bytes], layers: ExitStack, name: str, may_close: bool) -> None:
        self._stream, self._layers, self._name, self._may_close = stream, layers, name, may_close
        self._is_terminal = hasattr(stream, "isatty") and bool(stream.isatty())
        self.replacement: IO[bytes] | None = None
        """The temporary file that will replace the output file, or None if writing is in place."""
        self._sent_to_disk = 0

    def write(self, data: bytes) -> None:
        """Write bytes to the output. If the output is a terminal, escape control characters."""
        with failing_on_write_errors(self._name, may_close=self._may_close):
            self._stream.write(for_terminal(data) if self._is_terminal else data)
        if self.replacement and sys.platform == "linux":
            self._send_to_disk(self.replacement)

    def _send_to_disk(self, file: IO[bytes]) -> None:
        """Ask Linux to start writing the newest part of a file to disk, once that part is large.

        The sync at the end waits until all of the file is on disk, so an early start saves time.
        """
        start, end = self._sent_to_disk, file.tell()
        if end - start > _WRITEBACK_BYTES:
            self._sent_to_disk = end
            with suppress(OSError):
                os.posix_fadvise(file.fileno(), start, end - start, os.POSIX_FADV_DONTNEED)

    def finish(self) -> None:
        """Flush the output, and sync and close its file, without replacing the old file yet.

        A run finishes all its outputs before it replaces any file.
        """
        with failing_on_write_errors(self._name, may_close=self._may_close):
            if not getattr(self._stream, "closed", False):
                self._stream.flush()
            self._layers.close()


def holds_data(path: str | None) -> bool:
    """Return True if the path is a regular file with content, which writing would replace."""
    return bool(
        path and not _descriptor_number(path) and os.path.isfile(path) and os.path.getsize(path)
    )


def temporary_file(stack: ExitStack) -> IO[bytes]:
    """Return a scratch file that stays in memory while it is small, and is closed with `stack`."""
    import tempfile

    file = tempfile.SpooledTemporaryFile(_MAX_BYTES_IN_MEMORY)  # noqa: SIM115
    stack.callback(_close_quietly, file)
    return file


@contextmanager
def open_output(destination: Destination, *, may_close: bool = False) -> Iterator[Output]:
    """Open a path or a stream for writing, and yield it as an `Output`.

    For a path, the data goes to a temporary file, which replaces the real file if the `with` block
    ends without an error. A path that ends in `.gz` is compressed. With `may_close`, a reader that
    stops early, such as `head`, causes a `BrokenPipeError` instead of a `RunError`.
    """
    name = "the output"
    temporary = target = ""
    file = None
    layers = ExitStack()
    try:
        if isinstance(destination, str | os.PathLike):
            path = os.fspath(destination)
            name = printable(path) or '""'
            try:
                temporary, target = _temporary_and_target(path)
                stream = file = layers.enter_context(_open(path, temporary))
            except (OSError, ValueError) as error:
                raise UsageError(f"{name}: cannot be written: {reason_of(error)}") from None
            if temporary:
                layers.push(partial(_sync_unless_failed, file))
            if path.lower().endswith(".gz"):
                import gzip

                # No name and no time in the header, so that equal runs give equal bytes.
                compressed = gzip.GzipFile("", "wb", _GZIP_LEVEL, stream, mtime=0)
                stream = cast(IO[bytes], layers.enter_context(compressed))
        elif isinstance(destination, io.FileIO):
            # An unbuffered stream, like standard output under `python -u`, may write only a part of
            # the data without an error. So add a buffer.
            stream = layers.enter_context(open(destination.fileno(), "wb", closefd=False))  # noqa: SIM115
        else:
            stream = destination
        output = Output(stream, layers, name, may_close)
        output.replacement = file if temporary else None
        yield output
        output.finish()
        if temporary:
            with failing_on_write_errors(name):
                os.replace(temporary, target)
                sync_folder(os.path.dirname(target))
    finally:
        with suppress(OSError):  # A failure to close must not hide an earlier error.
            layers.__exit__(*sys.exc_info())
        with suppress(OSError):
            os.unlink(temporary)


def sync_folder(folder: Location) -> None:
    """Wait until the names in a folder are on disk, after files in it were created or renamed."""
    # Windows cannot open a folder, and a folder may allow writing but not reading.
    with suppress(PermissionError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync_unless_failed(file: IO[bytes], error_type: object, *_: object) -> None:
    """Sync a file as it is about to be closed, unless an error means that it will be deleted."""
    if not error_type:
        file.flush()
        _sync(file.fileno())


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC:
            raise


def _temporary_and_target(path: str) -> tuple[str, str]:
    """Return the path of a new temporary file, and the path of the file that it will replace.

    Both are empty for a device, a pipe or a file descriptor, which are written in place.
    """
    if _descriptor_number(path) or (os.path.exists(path) and not os.path.isfile(path)):
        return "", ""
    if not os.path.basename(path):
        raise OSError(errno.EINVAL, "it does not end in a file's name")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    folder, name = os.path.split(target := os.path.realpath(path))
    return os.path.join(folder, f".{name[:_MAX_NAME_LENGTH]}.{os.urandom(4).hex()}.tmp"), target


def remove_leftover_files(path: Location) -> None:
    """Delete the temporary files that killed runs have left beside an output file.

    The caller must know that no other run is writing that output.
    """
    with suppress(OSError, ValueError):
        folder, name = os.path.split(os.path.realpath(path))
        stem = re.escape(name[:_MAX_NAME_LENGTH])
        is_temporary = re.compile(rf"\.{stem}\.[0-9a-f]{{8}}\.tmp").fullmatch
        for leftover in filter(is_temporary, os.listdir(folder)):
            os.unlink(os.path.join(folder, leftover))


def _open(path: str, temporary: str) -> IO[bytes]:
    """Create the temporary file with the permissions of `path`, or open `path` if there is none."""
    if not temporary:
        # Opening /dev/stdout by name would empty a log file that the shell appends to.
        number = _descriptor_number(path)
        return open(os.dup(int(number)) if number else path, "wb")
    stream = open(temporary, "xb")  # noqa: SIM115
    with suppress(OSError):  # There is no old file, or its file system has no permissions.
        os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
    return stream


def _descriptor_number(path: str) -> str | None:
    """Return the file descriptor that a path names, or None: `/dev/stdout` gives `"1"`."""
    found = _MATCH_DESCRIPTOR(_STANDARD_STREAMS.get(path, path))
    return found[1] if found else None


def _close_quietly(file: IO[bytes]) -> None:
    """Close a file and ignore an `OSError`.

    Closing writes the buffered data, and a failure to do so must not hide an earlier error.
    """
    with suppress(OSError):
        file.close()


@contextmanager
def failing_on_write_errors(name: str, *, may_close: bool = False) -> Iterator[None]:
    """Turn an `OSError` in the `with` block into a `RunError` that says "cannot write NAME".

    With `may_close`, a `BrokenPipeError` passes through unchanged.
    """
    try:
        yield
    except OSError as error:
        if may_close and isinstance(error, BrokenPipeError):
            raise
        raise RunError(f"cannot write {name}: {reason_of(error)}") from error


def using_temporary_files() -> AbstractContextManager[None]:
    """Turn an `OSError` in the `with` block into a `RunError` that blames a temporary file.

    An `Output` is not affected, since it reports its errors under its own name.
    """
    return failing_on_write_errors("a temporary file (TMPDIR sets its folder)", may_close=True)
