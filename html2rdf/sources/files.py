"""A page in a file."""

import io
import os
import time
from typing import NamedTuple

from html2rdf.errors import PageError
from html2rdf.page import Page
from html2rdf.sources.compression import head_of, read_page
from html2rdf.sources.kinds import HEAD_BYTES, is_mhtml, refuse_non_page


class File(NamedTuple):
    path: str
    name: str
    iri: str

    @property
    def label(self) -> str:
        return self.path

    @property
    def size(self) -> int:
        try:
            size = os.stat(self.path).st_size
        except OSError:
            return 0
        return size * 5 if self.path.endswith(".gz") else size

    @property
    def key(self) -> str:
        return self.iri

    @property
    def stamp(self) -> str | None:
        """None for a file so new that another write could still get the same times."""
        try:
            status = os.stat(self.path)
        except OSError:
            return None
        changed = status.st_ctime_ns
        tick = 20_000_000 if changed % 1_000_000_000 else 2_000_000_000
        if not status.st_size or time.time_ns() - changed < tick:
            return None
        # Moving a folder changes no time of its files, and two files may have the same times.
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {changed}"

    def load(self, size_limit: int) -> Page:
        try:
            # A buffer would cost more than the reading of a small file. A pipe has no size.
            with open(self.path, "rb", buffering=0) as file:
                size = os.fstat(file.fileno()).st_size
                if size > size_limit:
                    refuse_non_page(head_of(self.path))
                content = read_page(file if size else io.BufferedReader(file), size_limit, size)
        except OSError as error:
            raise PageError(f"cannot be read: {error.strerror}") from None
        return page_of(content, Page(b"", self.iri, name=self.name, origin=self.path))


def page_of(content: bytes, file: Page) -> Page:
    """`file` has the IRI and the names, and is filled in."""
    if not content.startswith(b"<") and is_mhtml(content[:HEAD_BYTES]):
        from html2rdf.sources.mhtml import page_in_mhtml

        return page_in_mhtml(content, file)
    refuse_non_page(content)
    file.markup = content
    if (file.name or "").lower().endswith((".xhtml", ".xhtml.gz")):
        file.media_type = "application/xhtml+xml"
    return file
