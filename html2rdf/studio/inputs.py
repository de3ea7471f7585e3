"""The studio's input pages and lookup files, and noticing when they change on disk."""

import glob
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from html2rdf.errors import Html2RdfError
from html2rdf.options import Options
from html2rdf.page import Accept, Source
from html2rdf.sources import Needs
from html2rdf.sources.files import File
from html2rdf.sources.locations import STANDARD_INPUT, is_url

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
    when it changes, and a folder when it gains or loses a file. All inputs are opened again when
    the pipeline asks for other pages, with `accept` or `browse`. `saved_needs` returns what the
    saved pipeline requires of its sources, or None while that pipeline cannot be loaded.
    """

    def __init__(
        self,
        open_all: Callable[[Needs], Sequence[Source]],
        paths: Sequence[str] = (),
        saved_needs: Callable[[], Needs | None] = Needs,
        options: Options | None = None,
    ) -> None:
        self._open_all, self.locations, self._saved_needs = open_all, paths, saved_needs
        self._opening = threading.Lock()
        options = options or Options()
        self.has_pipe = any(map(_is_pipe, [*paths, os.fspath(options.urls or "")]))
        """Whether an input, or the list of `--urls`, can be read only once."""
        self.is_fetched = any(map(is_url, paths)) or bool(options.urls or options.sitemap)
        """Whether opening the inputs sends requests to a site."""
        self._follows_editor = not (self.is_fetched or options.browser)
        self.edited_accept: Accept | None = None
        """The `accept` of the editor's text. Pages that are fetched or rendered ignore it, and
        follow only the saved pipeline, so that typing sends no request to a site."""
        self._needs = saved_needs() or Needs()
        self._sources = open_all(self._needs)
        self._times_opened = 1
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
        others = [*self._sources[number + 1 :], *self._sources[:number]]
        # Adjacent pages often share values, as the players of one team do.
        return others[:: max(len(others) // _NEIGHBOURS, 1)][:_NEIGHBOURS]

    def listing(self) -> dict[str, Any]:
        """Return the pages' labels, and stamps by which the browser notices changed inputs.

        Inputs that have changed are opened again first.
        """
        with self._opening:
            # If a file is only half written, its old pages stay until it changes again.
            with suppress(Html2RdfError, OSError):
                self._open_if_changed()
            keys_hash = hash(b"".join(self._keys.values()))
            return {
                "labels": [source.label for source in self._sources],
                "stamps": [self._stamp_at(number) for number in range(len(self))],
                "lookups": f"{_files_stamp(*self.named_files)} {keys_hash}",
            }

    def _open_if_changed(self) -> None:
        stamp, names = _files_stamp(*self._container_files), _names_in(self._folders)
        needs = self._saved_needs() or self._needs
        if self.edited_accept is not None and self._follows_editor:
            needs = needs._replace(accept=self.edited_accept)
        asks_for_others = _page_choice(needs) != _page_choice(self._needs)
        has_changed = asks_for_others or (stamp, names) != (self._stamp, self._names)
        self._stamp, self._names, self._needs = stamp, names, needs
        if has_changed and not self.has_pipe:
            self._sources = self._open_all(needs)
            self._times_opened += 1

    def _stamp_at(self, number: int) -> str:
        source = self._sources[number]
        stamp = _files_stamp(source.path) if isinstance(source, File) else self._times_opened
        return f"{number} {stamp}"


def _page_choice(needs: Needs) -> object:
    """Return the settings that decide which pages the inputs hold, for comparison."""
    # A step's label has its line number, which changes when the user adds a line above it.
    return needs.accept, [step._replace(label="") for step in needs.browse]


def _is_pipe(location: str) -> bool:
    """Return whether an input is standard input, or a pipe such as a shell's `<(command)`."""
    is_special = os.path.exists(location) and not os.path.isfile(location)
    return location == STANDARD_INPUT or (is_special and not os.path.isdir(location))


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
