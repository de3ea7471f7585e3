"""What a run depends on beside the text, and noticing that it has changed."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from html2rdf.errors import Html2RdfError
from html2rdf.page import Source
from html2rdf.sources.files import File


class Stamped(NamedTuple):
    source: Source
    stamp: str
    """Differs between pages, and changes when the page does."""
    keys_elsewhere: Sequence[bytes] = ()
    """What each other page declares under `known_as`, as far as that has been read."""


class StudioInputs:
    """A page's own file is read when it is needed. A feed or an archive is opened again."""

    def __init__(self, open_all: Callable[[], Sequence[Source]], paths: Sequence[str] = ()) -> None:
        self._open_all = open_all
        self._opening = threading.Lock()
        self._sources = open_all()
        own = {os.path.normpath(s.path) for s in self._sources if isinstance(s, File)}
        files = [path for path in paths if os.path.isfile(path)]
        self._holders = [path for path in files if os.path.normpath(path) not in own]
        self._stamp = stamp_of(*self._holders)
        self._keys: dict[int, bytes] = {}
        self._keys_read: dict[int, bytes] = {}
        self.lookup_files: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self._sources)

    def __getitem__(self, number: int) -> Stamped:
        elsewhere = [self._keys.get(n, b"") for n in range(len(self)) if n != number]
        return Stamped(self._sources[number], self._stamp_at(number), elsewhere)

    def declare(self, number: int, keys: bytes) -> None:
        """Pages declare their keys in order. All take effect with the last, for one more round."""
        self._keys_read[number] = keys
        if number == len(self) - 1:
            self._keys = {page: self._keys_read.get(page, b"") for page in range(number + 1)}

    def neighbours(self, number: int) -> list[Source]:
        """Two other pages, by which the learner tells a site's template from its data."""
        return [*self._sources[number + 1 :], *self._sources[:number]][:2]

    def listing(self) -> dict[str, Any]:
        with self._opening:
            if (stamp := stamp_of(*self._holders)) != self._stamp:
                # A file that is half written stays as it was, until it changes again.
                with suppress(Html2RdfError, OSError):
                    self._sources = self._open_all()
                self._stamp = stamp
            return {
                "labels": [source.label for source in self._sources],
                "stamps": [self._stamp_at(number) for number in range(len(self))],
                "lookups": f"{stamp_of(*self.lookup_files)} {hash(b''.join(self._keys.values()))}",
            }

    def _stamp_at(self, number: int) -> str:
        source = self._sources[number]
        return f"{number} {stamp_of(source.path) if isinstance(source, File) else self._stamp}"


def stamp_of(*paths: str) -> str:
    stamps = []
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            stamps.append(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
    return " ".join(stamps)
