"""Pages for the tests of whole runs, which use the `pipeline` fixture."""

import os
import sys
import time
from pathlib import Path

import pytest

BASE = ("--base", "http://e.example/")
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux processes and limits")


def write(name, content="<b>1</b>"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def corpus(pages=40):
    for number in range(pages):
        write(f"many/{number}.html", f"<b>{number}</b><b>no</b>{' ' * 200_000}")


def with_room_for(size):
    """Keywords for a process that can write no larger file."""
    import resource

    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        # Python would cache a module's byte code cut short, and every later import would fail.
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    }


def opened_once_read(pipe, process):
    """The writing end of a named pipe. A plain `open` would wait for ever if the process died."""
    while process.poll() is None:
        try:
            return open(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "wb")
        except OSError:
            time.sleep(0.01)
    pytest.fail(f"it ended with status {process.returncode}: {process.communicate()[1]}")


def subjects(triples):
    return list(dict.fromkeys(line.split()[0][1:-1] for line in triples.splitlines()))
