"""The studio's pages, and noticing that they have changed on disk."""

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


class Inputs:
    """A page's own file is read when it is needed. A feed or an archive is opened again."""

    def __init__(self, open_all: Callable[[], Sequence[Source]], paths: Sequence[str] = ()) -> None:
        self._open_all = open_all
        self._opening = threading.Lock()
        self._sources = open_all()
        own = {os.path.normpath(s.path) for s in self._sources if isinstance(s, File)}
        files = [path for path in paths if os.path.isfile(path)]
        self._holders = [path for path in files if os.path.normpath(path) not in own]
        self._stamp = stamp_of(*self._holders)

    def __getitem__(self, number: int) -> Stamped:
        source = self._sources[number]
        stamp = stamp_of(source.path) if isinstance(source, File) else self._stamp
        return Stamped(source, f"{number} {stamp}")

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
            pages = [self[number] for number in range(len(self._sources))]
        return {"labels": [p.source.label for p in pages], "stamps": [p.stamp for p in pages]}


def stamp_of(*paths: str) -> str:
    stamps = []
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            stamps.append(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
    return " ".join(stamps)
