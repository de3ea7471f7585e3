"""Matching each page with its row from the last good run, and telling whether it has changed."""

import os
from hashlib import sha256
from typing import NamedTuple

from html2rdf.errors import PageError
from html2rdf.operations import OPERATIONS
from html2rdf.page import Page, Source, Unchanged, Unreadable
from html2rdf.runner.job import Job
from html2rdf.runner.state.databases import as_blob, as_text
from html2rdf.runner.state.shelf import Entry, Row, Shelf
from html2rdf.runner.tasks import digest_of
from html2rdf.sources.files import File

_MOST_SHARED_DIGESTS = 5_000


class Match(NamedTuple):
    label: str
    entry: Entry
    digest: bytes = b""
    """Of a page that came in memory. A worker gives that of any other."""
    is_gone: bool = False


class Matcher:
    def __init__(self, shelf: Shelf, job: Job) -> None:
        self._shelf, self._options = shelf, job.options
        self._fingerprint = job.fingerprint()
        self._shows_label = bool(job.options.provenance or job.options.page_shapes)
        self._shows_name = any(a.operation is OPERATIONS["Source"] for a in job.model.actions)
        self._times_met: dict[int, int] = {}
        """By the hash of a key, which is smaller. A clash would only cost an extraction."""
        self._shared_digests: dict[bytes, bytes] = {}

    def stamp_of(self, key: str) -> str | None:
        """None unless the stored result can stand for a page that the server does not send."""
        row = None if hash(key) in self._times_met else self._shelf.find(as_blob(key))
        return as_text(row.stamp) if row and row.stamp and self.is_current(row) else None

    def iri_of(self, key: str) -> str | None:
        """None with `--force`, since no page is then kept."""
        row = None if self._options.force else self._shelf.find(as_blob(key))
        return self._shelf.result(row.id).iri if row else None

    def is_current(self, row: Row) -> bool:
        """Whether it was made with this run's pipeline and options."""
        return row.recipe.startswith(self._fingerprint)

    def match(self, source: Source) -> Match:
        digest = digest_of(source) if isinstance(source, Page) else b""
        key = self._numbered(source.key or digest.hex())
        stamp = as_blob(text) if (text := source.stamp) else None
        recipe, old = self._recipe(source), self._shelf.find(key)
        if isinstance(source, Unreadable):
            return Match(source.label, Entry(key, None, recipe, old), is_gone=source.is_gone)
        if isinstance(source, Unchanged):
            is_same = bool(old)
        elif not old or old.recipe != recipe:
            is_same = False
        elif isinstance(source, Page):
            is_same = bool(digest) and digest == old.digest
        elif stamp and stamp != old.stamp and isinstance(source, File):
            is_same = self._shared_digest(source, stamp) == old.digest
        else:
            is_same = bool(stamp) and stamp == old.stamp
        return Match(source.label, Entry(key, stamp, recipe, old, is_same), digest)

    def _numbered(self, key: str) -> bytes:
        """Rows of a feed, or captures, may share a key."""
        times = self._times_met[hash(key)] = self._times_met.get(hash(key), 0) + 1
        return as_blob(key if times == 1 else f"{key}\n{times}")

    def _recipe(self, source: Source) -> bytes:
        """What a page is called counts only if the output shows it."""
        if not (self._shows_label or self._shows_name):
            return self._fingerprint
        name = getattr(source, "name", None) if self._shows_name else None
        names = ascii((name, self._shows_label and source.label))
        return self._fingerprint + sha256(names.encode()).digest()[:8]

    def _shared_digest(self, file: File, stamp: bytes) -> bytes | None:
        """For a file with hard links, which all get a new stamp when one of them comes or goes.

        They share that stamp, so one reading serves for all. Other files are left to the workers.
        """
        if stamp not in self._shared_digests:
            try:
                if os.stat(file.path).st_nlink == 1:
                    return None
                page = file.load(self._options.size_limit_in_bytes)
            except (OSError, PageError):
                return None
            if len(self._shared_digests) == _MOST_SHARED_DIGESTS:
                self._shared_digests.clear()
            self._shared_digests[stamp] = digest_of(page, is_file=True)
        return self._shared_digests[stamp]
