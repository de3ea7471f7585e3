"""Pages in files, folders and globs, and on standard input."""

import io
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from html2rdf import iris
from html2rdf.errors import PageError, UsageError, printable
from html2rdf.page import Page, Source, Unreadable, too_large
from html2rdf.sources.locations import paths_at

PAGE_NAME = re.compile(r"(?:^|/)(?!\._)[^/]*\.(?:html?|xhtml)(?:\.gz)?$", re.I)
"""The pages of a folder. macOS leaves `._` files beside them, which are not."""

_GZIP_MAGIC = b"\x1f\x8b"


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
        return f"{status.st_size} {status.st_mtime_ns} {changed}"

    def load(self, size_limit: int) -> Page:
        try:
            # A buffer would cost more than the reading of a small file. A pipe has no size.
            with open(self.path, "rb", buffering=0) as file:
                size = os.fstat(file.fileno()).st_size
                markup = read_page(file if size else io.BufferedReader(file), size_limit, size)
        except OSError as error:
            raise PageError(f"cannot be read: {error.strerror}") from None
        media_type = media_type_of(self.name)
        return Page(markup, self.iri, name=self.name, origin=self.path, media_type=media_type)


class Files:
    """Files under one folder. Only their names are held, so that a large corpus stays small."""

    def __init__(self, folder: str, names: list[str], base: str | None) -> None:
        self.folder, self.names = folder, names
        self.base = base or Path(os.path.abspath(folder)).as_uri()
        self.unreadable: list[Unreadable] = []

    def __len__(self) -> int:
        return len(self.names) + len(self.unreadable)

    def __iter__(self) -> Iterator[Source]:
        yield from self.unreadable
        folder = os.path.join(self.folder, "")
        for name in self.names:
            yield File(folder + name, name, iri_under(self.base, name))


def files_at(location: str, base: str | None) -> Files:
    """A file, the pages in a folder at any depth, or the matches of a glob."""
    paths = paths_at(location)
    is_named = paths == [location]
    folder = location if is_named else re.split(r"[*?[]", location)[0]
    files = Files(folder if os.path.isdir(location) else os.path.dirname(folder), [], base)
    for path in paths:
        if os.path.isdir(path):
            _add_pages(files, path)
        # A glob that says how names end is taken at its word.
        elif is_named or not location.endswith("*") or PAGE_NAME.search(path):
            files.names.append(_relative(path, files.folder))
    if not files:
        raise UsageError(f"{printable(location)}: holds no pages (.html, .htm or .xhtml, also .gz)")
    files.names = sorted(set(files.names))
    return files


def standard_input(size_limit: int) -> Source:
    if sys.stdin is None:
        raise UsageError("standard input is closed")
    try:
        markup = read_page(sys.stdin.buffer, size_limit)
    except PageError as error:
        return Unreadable("standard input", str(error))
    except OSError as error:
        raise UsageError(f"standard input cannot be read: {error.strerror}") from None
    if not markup:
        raise UsageError("standard input is empty")
    return Page(markup, origin="standard input")


def read_page(file: IO[bytes], size_limit: int, expected_size: int = 0) -> bytes:
    """Read one page, gzipped or not, without ever holding much more than the limit."""
    if expected_size > size_limit:
        raise too_large(size_limit)
    markup = file.read() if expected_size else file.read(size_limit + 1)
    if markup.startswith(_GZIP_MAGIC) and len(markup) <= size_limit:
        import gzip
        import zlib

        try:
            markup = gzip.GzipFile(fileobj=io.BytesIO(markup)).read(size_limit + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise PageError(f"is damaged gzip: {error}") from None
    if len(markup) > size_limit:
        raise too_large(size_limit)
    return markup


def iri_under(base: str, name: str) -> str:
    separator = "" if base.endswith(("/", "#", ":", "=")) else "/"
    return f"{base}{separator}{iris.encode_path(name)}"


def media_type_of(name: str) -> str | None:
    return "application/xhtml+xml" if name.lower().endswith((".xhtml", ".xhtml.gz")) else None


def _add_pages(files: Files, top: str) -> None:
    def report(error: OSError) -> None:
        reason = f"cannot be read: {error.strerror}"
        files.unreadable.append(Unreadable(error.filename, reason, hides_pages=True))

    # Links are followed, but a folder that two ways lead to is read once.
    visited = set()
    for folder, subfolders, names in os.walk(top, onerror=report, followlinks=True):
        subfolders.sort(key=lambda name: (os.path.islink(os.path.join(folder, name)), name))
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        prefix = f"{_relative(folder, files.folder)}/".removeprefix("./")
        files.names += [prefix + name for name in names if PAGE_NAME.search(name)]


def _relative(path: str, folder: str) -> str:
    return os.path.relpath(path, folder or ".").replace(os.sep, "/")
