"""Safe use of the standard streams, which may be missing, full or closed by their reader."""

import io
import os
import sys
from typing import TextIO

from html2rdf.errors import printable


def prepare_streams() -> None:
    """Make the standard streams safe to use, even if the process was started without them.

    A missing stream is replaced by the null device. Otherwise the next file to be opened would take
    its descriptor. Characters that a stream cannot encode are written as backslash escapes.
    """
    if sys.stdin is None:
        os.open(os.devnull, os.O_RDONLY)
    if sys.stdout is None:
        # Open for reading, so that results sent there fail and are not lost.
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w", closefd=False)  # noqa: SIM115
    if sys.stderr is None:
        sys.stderr = open(os.open(os.devnull, os.O_WRONLY), "w", closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(line: str) -> None:
    """Print one line on standard error. A failure to print does not change the exit status."""
    try:
        print(printable(line), file=sys.stderr, flush=True)
    except OSError:
        discard_output(sys.stderr)


def discard_output(stream: TextIO) -> None:
    """Redirect a broken output stream to the null device.

    Otherwise Python would fail again, and print an error, when it flushes the stream at exit.
    """
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
