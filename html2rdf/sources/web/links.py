"""The queue of links that a crawl has found but not yet followed.

A site may have far more links than the crawl will ever visit, so the queue can move to disk.
"""

import pickle
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from html2rdf.report import RunError

_BYTES_IN_MEMORY = 2_000_000
_MOST_REMEMBERED = 50_000


class QueuedLink(NamedTuple):
    """A URL that a crawl has found in a page or a sitemap, with facts about where it was found."""

    target: str
    from_private: bool
    """Whether the page that holds this link came from a private network address."""
    from_local: bool
    """Whether the page that holds this link is a local input, such as a file."""
    sitemap: str = ""
    """The key of the sitemap that holds this link. Empty for a link in a page."""


class RecentSet:
    """Remembers recently seen texts in bounded memory. When it is full, it forgets all of them."""

    def __init__(self) -> None:
        self._hashes: set[int] = set()

    def add_if_new(self, text: str) -> bool:
        """Remember a text, and return True if it was not among the remembered texts before."""
        text_hash = hash(text)
        if text_hash in self._hashes:
            return False
        if len(self._hashes) >= _MOST_REMEMBERED:
            self._hashes.clear()
        self._hashes.add(text_hash)
        return True


class LinkQueue:
    """A first-in, first-out queue of links, which moves to a temporary file when it grows large."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._read_offset = 0
        self._write_offset = 0
        self._loaded: deque[QueuedLink] = deque()
        self._recent = RecentSet()

    def put(self, targets: Sequence[str], from_private: bool, from_local: bool) -> None:
        """Add the links of one page to the queue, leaving out links that were added recently."""
        # Most links belong to a menu, and are repeated on every page.
        if new_targets := [target for target in targets if self._recent.add_if_new(target)]:
            with _reporting_disk_errors():
                self._file.seek(self._write_offset)
                batch = pickle.dumps((new_targets, from_private, from_local))
                self._write_offset += self._file.write(batch)

    def take_waiting(self) -> Iterator[QueuedLink]:
        """Return an iterator that removes and yields the links that are in the queue right now.

        Links that are added later, and links that the caller does not reach, stay in the queue.
        """
        return self._take_up_to(self._write_offset)

    def close(self) -> None:
        """Discard the queued links, and delete the temporary file if there is one."""
        self._file.close()

    def _take_up_to(self, end_offset: int) -> Iterator[QueuedLink]:
        while self._loaded or self._read_offset < end_offset:
            if not self._loaded:
                with _reporting_disk_errors():
                    self._file.seek(self._read_offset)
                    targets, from_private, from_local = pickle.load(self._file)
                    self._read_offset = self._file.tell()
                self._loaded.extend(
                    QueuedLink(target, from_private, from_local) for target in targets
                )
            yield self._loaded.popleft()


@contextmanager
def _reporting_disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = f"cannot keep the crawl's links in a temporary file: {error.strerror}"
        raise RunError(f"{reason}; name another folder in TMPDIR") from None
