"""Reads a page from a file on disk."""

import io
import os
import time
from typing import NamedTuple

from html2rdf.errors import PageError
from html2rdf.page import JSON_TYPE, Page
from html2rdf.sources.compression import TYPICAL_COMPRESSION_RATIO, read_head, read_page
from html2rdf.sources.kinds import (
    HEAD_BYTES,
    MARKUP_START,
    is_json,
    is_mhtml,
    is_page_name,
    refuse_non_page,
)

_SECOND_NS = 1_000_000_000
_FINE_CLOCK_TICK_NS = 20_000_000
"""Two writes this close together may get the same time, even if times have fractional seconds."""
_COARSE_CLOCK_TICK_NS = 2 * _SECOND_NS
"""Two writes this close together may get the same time, if file times are in whole seconds."""


class File(NamedTuple):
    """A file on disk that holds one page, and is not read until `load` is called."""

    path: str
    name: str
    """The file's path relative to the root folder of the inputs, such as `garden/index.html`."""
    iri: str

    @property
    def label(self) -> str:
        """The name of the file in messages, which is its path."""
        return self.path

    @property
    def size(self) -> int:
        """The estimated size of the file's markup in bytes, or 0 if the file cannot be found."""
        try:
            size = os.stat(self.path).st_size
        except OSError:
            return 0
        return size * TYPICAL_COMPRESSION_RATIO if self.path.endswith(".gz") else size

    @property
    def key(self) -> str:
        """The text that identifies this page from one run to the next, which is its IRI."""
        return self.iri

    @property
    def stamp(self) -> str | None:
        """A text that changes whenever the file does, made of its inode, size and timestamps.

        It is None if the file is missing, empty, or so new that another write could get the same
        timestamps.
        """
        try:
            status = os.stat(self.path)
        except OSError:
            return None
        changed_at = status.st_ctime_ns
        tick = _FINE_CLOCK_TICK_NS if changed_at % _SECOND_NS else _COARSE_CLOCK_TICK_NS
        if not status.st_size or time.time_ns() - changed_at < tick:
            return None
        # The inode is needed: moving a folder changes no timestamp of the files in it, and two
        # files may have the same timestamps.
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {changed_at}"

    def load(self, size_limit: int) -> Page:
        """Read the file and return its page. Raises `PageError` if it is unreadable or too big."""
        try:
            # For a small file, a buffer would cost more than the reading. A pipe has no size.
            with open(self.path, "rb", buffering=0) as file:
                size = os.fstat(file.fileno()).st_size
                if size > size_limit:
                    # "This is a PDF" helps the user more than "this is too large".
                    refuse_non_page(read_head(self.path))
                content = read_page(file if size else io.BufferedReader(file), size_limit, size)
        except OSError as error:
            raise PageError(f"cannot be read: {error.strerror}") from None
        return page_from_file(content, Page(b"", self.iri, name=self.name, origin=self.path))


def page_from_file(content: bytes, blank: Page) -> Page:
    """Return the page in the bytes of an HTML, MHTML or JSON file, or raise `PageError`.

    `blank` is a `Page` that has the file's IRI and name but no markup. For HTML, `blank` itself is
    filled in and returned.
    """
    if not content.startswith(b"<") and is_mhtml(content[:HEAD_BYTES]):
        from html2rdf.sources.mhtml import page_from_mhtml

        return page_from_mhtml(content, blank)
    blank.markup = content
    is_named_json = is_page_name(blank.name or "", ("json",)) and not MARKUP_START.match(content)
    if is_named_json or is_json(content):
        blank.media_type = JSON_TYPE
        return blank
    refuse_non_page(content)
    if (blank.name or "").lower().endswith((".xhtml", ".xhtml.gz")):
        blank.media_type = "application/xhtml+xml"
    return blank
