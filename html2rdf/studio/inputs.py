"""The studio's input pages and lookup files, and noticing when they change on disk."""

import glob
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from html2rdf.errors import Html2RdfError
from html2rdf.page import Source
from html2rdf.sources.files import File

MOST_PAGES = 200
"""The largest number of pages that the studio offers."""
_NEIGHBOURS = 2
_MOST_NAMES_WATCHED = 2000


class StampedPage(NamedTuple):
    """An input page of the studio, with what a worker needs to know of its version and its site."""

    source: Source
    stamp: str
    """A text that identifies the page, and changes whenever the page changes on disk."""
    keys_elsewhere: Sequence[bytes] = ()
    """The encoded `known_as` keys of each other page. They are empty until all pages are read."""


class StudioInputs:
    """The pages that the studio offers, by their numbers.

    A page that is a file of its own is read when it is needed. A feed or an archive is opened again
    when it changes, and a folder when it gains or loses a file.
    """

    def __init__(self, open_all: Callable[[], Sequence[Source]], paths: Sequence[str] = ()) -> None:
        self._open_all, self.locations = open_all, paths
        self._opening = threading.Lock()
        self._sources = open_all()
        page_files = {
            os.path.normpath(page.path) for page in self._sources if isinstance(page, File)
        }
        files = [path for path in paths if os.path.isfile(path)]
        self._container_files = [path for path in files if os.path.normpath(path) not in page_files]
        self._stamp = _files_stamp(*self._container_files)
        self._folders = [path for path in paths if path not in files and "://" not in path]
        self._names = _names_in(self._folders)
        self._keys: dict[int, bytes] = {}
        self._pending_keys: dict[int, bytes] = {}
        self.named_files: Sequence[str] = ()

    @property
    def sources(self) -> Sequence[Source]:
        """All the pages that the studio offers."""
        return self._sources

    def __len__(self) -> int:
        return len(self._sources)

    def __getitem__(self, number: int) -> StampedPage:
        elsewhere = [self._keys.get(other, b"") for other in range(len(self)) if other != number]
        return StampedPage(self._sources[number], self._stamp_at(number), elsewhere)

    def record_keys(self, number: int, keys: bytes) -> None:
        """Record the `known_as` keys of one page, for lookups from the other pages.

        The pages report in order. Their keys all take effect with the last page, so that the
        browser runs the pages again only once.
        """
        self._pending_keys[number] = keys
        if number == len(self) - 1:
            self._keys = {page: self._pending_keys.get(page, b"") for page in range(number + 1)}

    def neighbours(self, number: int) -> list[Source]:
        """Return up to two other pages, so that the learner can tell layout from data."""
        return [*self._sources[number + 1 :], *self._sources[:number]][:_NEIGHBOURS]

    def listing(self) -> dict[str, Any]:
        """Return the pages' labels, and stamps by which the browser notices changed inputs.

        A feed or archive that has changed is opened again first.
        """
        with self._opening:
            stamp, names = _files_stamp(*self._container_files), _names_in(self._folders)
            if (stamp, names) != (self._stamp, self._names):
                # If a file is only half written, its old pages stay until it changes again.
                with suppress(Html2RdfError, OSError):
                    self._sources = self._open_all()
                self._stamp, self._names = stamp, names
            keys_hash = hash(b"".join(self._keys.values()))
            return {
                "labels": [source.label for source in self._sources],
                "stamps": [self._stamp_at(number) for number in range(len(self))],
                "lookups": f"{_files_stamp(*self.named_files)} {keys_hash}",
            }

    def _stamp_at(self, number: int) -> str:
        source = self._sources[number]
        return f"{number} {_files_stamp(source.path) if isinstance(source, File) else self._stamp}"


def _names_in(folders: Sequence[str]) -> set[str]:
    """Return the first paths under some folders or glob patterns, without the hidden files."""
    names: set[str] = set()
    for folder in folders:
        pattern = os.path.join(glob.escape(folder), "**") if os.path.isdir(folder) else folder
        names.update(islice(glob.iglob(pattern, recursive=True), _MOST_NAMES_WATCHED))
    return names


def _files_stamp(*paths: str) -> str:
    """Return the sizes and times of some files, as a text that changes when a file does."""
    stamps = []
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            stamps.append(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
    return " ".join(stamps)
