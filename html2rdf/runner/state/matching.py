"""Finding each page's row from the last good run, and telling whether the page has changed."""

import os
from hashlib import sha256
from typing import NamedTuple

from html2rdf.errors import PageError
from html2rdf.operations import OPERATIONS
from html2rdf.page import NotModified, Page, Source, Unreadable
from html2rdf.runner.job import Job
from html2rdf.runner.state.databases import as_blob, blob_text
from html2rdf.runner.state.result_store import Entry, ResultStore, StoredPage
from html2rdf.runner.tasks import content_digest
from html2rdf.sources.files import File

_MOST_HARD_LINK_DIGESTS = 5_000


class PageMatch(NamedTuple):
    """A page of this run, paired with its row from the last good run before any worker sees it."""

    label: str
    entry: Entry
    digest: bytes = b""
    """A hash of the content, for a page that is in memory. A worker hashes any other page."""
    source: Source | None = None
    """The source of a page that may have changed, from which the page can be read again."""
    listing: str = ""
    """The name of the sitemap or folder that listed the page, if any."""


class PageMatcher:
    """Looks up this run's pages in the result store, and finds those that have not changed."""

    def __init__(self, results: ResultStore, job: Job) -> None:
        self._results, self._options = results, job.options
        self.job_fingerprint = job.fingerprint()
        self._shows_label = bool(job.options.provenance or job.options.page_shapes)
        self._shows_name = any(a.operation is OPERATIONS["Source"] for a in job.model.actions)
        self._times_seen: dict[int, int] = {}
        """How many pages had each key. Hashes save memory, and a clash only costs an extraction."""
        self._hard_link_digests: dict[bytes, bytes] = {}

    def stamp_of(self, key: str) -> str | None:
        """Return the stamp with which to ask a server whether a page has changed.

        The result is None if the stored result could not be used, so the page must be fetched.
        """
        row = None if hash(key) in self._times_seen else self._results.find(as_blob(key))
        return blob_text(row.stamp) if row and row.stamp and self.is_current(row) else None

    def iri_of(self, key: str) -> str | None:
        """Return the IRI of a page that would be kept if it failed. None if it would not."""
        row = None if self._options.drop_failed else self._results.find(as_blob(key))
        return self._results.result(row.id).iri if row else None

    def shares_key(self, row: StoredPage) -> bool:
        """Return whether several stored pages had this one's key, so that only order pairs them."""
        return b"\n" in row.key or bool(self._results.find(row.key + b"\n2"))

    def row_of_link(self, link: str) -> StoredPage | None:
        """Return the stored page that a followed link leads to, if the last good run had it."""
        from html2rdf.sources.web.urls import web_url

        url = web_url(link)
        key = url.identity(rendered=self._options.browser) if url else link.partition("#")[0]
        return self._results.find(as_blob(key))

    def is_current(self, row: StoredPage) -> bool:
        """Return whether a stored result was made with this run's pipeline and options."""
        return row.fingerprint.startswith(self.job_fingerprint)

    def match(self, source: Source, listing: str) -> PageMatch:
        """Find a page's old row. The entry keeps that row if the page is known to be unchanged."""
        digest = content_digest(source) if isinstance(source, Page) else b""
        key = self._unique_key(source.key or digest.hex())
        stamp = as_blob(text) if (text := source.stamp) else None
        fingerprint, old = self._page_fingerprint(source), self._results.find(key)
        if isinstance(source, Unreadable):
            return PageMatch(source.label, Entry(key, None, fingerprint, old), b"", source, listing)
        if isinstance(source, NotModified):
            is_same = bool(old)
        elif not old or old.fingerprint != fingerprint:
            is_same = False
        elif isinstance(source, Page):
            is_same = bool(digest) and digest == old.digest
        elif stamp and stamp != old.stamp and isinstance(source, File):
            is_same = self._hard_link_digest(source, stamp) == old.digest
        else:
            is_same = bool(stamp) and stamp == old.stamp
        entry = Entry(key, stamp, fingerprint, old, is_same)
        return PageMatch(source.label, entry, digest, None if is_same else source, listing)

    def _unique_key(self, key: str) -> bytes:
        """Number the second and later pages with one key, such as two captures of one URL."""
        times = self._times_seen[hash(key)] = self._times_seen.get(hash(key), 0) + 1
        return as_blob(key if times == 1 else f"{key}\n{times}")

    def _page_fingerprint(self, source: Source) -> bytes:
        """Return the job's fingerprint, plus a hash of the page's name if the output shows that."""
        if not (self._shows_label or self._shows_name):
            return self.job_fingerprint
        name = getattr(source, "name", None) if self._shows_name else None
        label = source.label if self._shows_label else None
        return self.job_fingerprint + sha256(ascii((name, label)).encode()).digest()[:8]

    def _hard_link_digest(self, file: File, stamp: bytes) -> bytes | None:
        """Return the hash of a file's content if the file has hard links, else None.

        All links to a file get a new stamp when one of them is made or deleted. They share that
        stamp, so the file is read only once. Other files are left to the workers.
        """
        if stamp not in self._hard_link_digests:
            try:
                if os.stat(file.path).st_nlink == 1:
                    return None
                page = file.load(self._options.size_limit_in_bytes)
            except (OSError, PageError):
                return None
            if len(self._hard_link_digests) == _MOST_HARD_LINK_DIGESTS:
                self._hard_link_digests.clear()
            self._hard_link_digests[stamp] = content_digest(page, is_file=True)
        return self._hard_link_digests[stamp]
