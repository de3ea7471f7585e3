"""The links that wait to be followed. A site may have far more than a crawl will ever visit."""

import pickle
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from html2rdf.report import RunError

_BYTES_IN_MEMORY = 2_000_000
_MOST_REMEMBERED = 50_000


class Link(NamedTuple):
    target: str
    from_private: bool
    from_local: bool


class Recent:
    """A set that starts again when it is full."""

    def __init__(self) -> None:
        self._hashes: set[int] = set()

    def is_new(self, text: str) -> bool:
        if (code := hash(text)) in self._hashes:
            return False
        if len(self._hashes) >= _MOST_REMEMBERED:
            self._hashes.clear()
        self._hashes.add(code)
        return True


class LinkQueue:
    """First in, first out, and on disk once it is long."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._read = self._written = 0
        self._next: deque[Link] = deque()
        self._recent = Recent()

    def put(self, targets: Sequence[str], from_private: bool, from_local: bool) -> None:
        # Most links are those of a menu, on every page.
        if new := [target for target in targets if self._recent.is_new(target)]:
            with _using_disk():
                self._file.seek(self._written)
                self._written += self._file.write(pickle.dumps((new, from_private, from_local)))

    def waiting(self) -> Iterator[Link]:
        """Takes from the links that are there now. Those not asked for stay in the queue."""
        return self._up_to(self._written)

    def close(self) -> None:
        self._file.close()

    def _up_to(self, end: int) -> Iterator[Link]:
        while self._next or self._read < end:
            if not self._next:
                with _using_disk():
                    self._file.seek(self._read)
                    targets, *kind = pickle.load(self._file)
                    self._read = self._file.tell()
                self._next.extend(Link(target, *kind) for target in targets)
            yield self._next.popleft()


@contextmanager
def _using_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = f"cannot keep the crawl's links in a temporary file: {error.strerror}"
        raise RunError(f"{reason}; name another folder in TMPDIR") from None
