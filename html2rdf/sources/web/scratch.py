"""A folder for a browser's profile, which is removed however the run ends."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

# Its input ends when we do. The browser may go on writing for a moment after that.
_WATCHER = """
import shutil, sys, time
sys.stdin.read()
for _ in range(10):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    time.sleep(0.5)
"""


@contextmanager
def scratch_folder() -> Iterator[str]:
    """A process in a session of its own removes it if we are killed, even with our whole group."""
    folder = tempfile.mkdtemp(prefix="h2r-")
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-I", "-S", "-c", _WATCHER, folder]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    ) as watcher:
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            watcher.kill()
