"""A page or an archive that can be read only once: standard input, or a named pipe."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from html2rdf.errors import PageError, UsageError, printable
from html2rdf.options import Options
from html2rdf.page import Page, Source, Unreadable
from html2rdf.sources.compression import DAMAGE, read_page, unpacked
from html2rdf.sources.files import page_of
from html2rdf.sources.kinds import HEAD_BYTES, archive_kind
from html2rdf.sources.locations import STANDARD_INPUT
from html2rdf.sources.naming import Root
from html2rdf.sources.notices import Notices


def piped(path: str, options: Options, notices: Notices) -> Iterable[Source]:
    if path == STANDARD_INPUT and sys.stdin is None:
        raise UsageError("standard input is closed")
    file = Page(b"", origin="standard input")
    if path != STANDARD_INPUT:
        folder, name = os.path.split(path)
        file = Page(b"", Root(folder, options.base).iri_of(name), name=name, origin=path)
    key = file.iri or path
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(unpacked(path))
            if kind := archive_kind(stream.peek(HEAD_BYTES), path):
                from html2rdf.sources.archives import archive_pages

                pages = archive_pages(path, kind, options, notices, stream)
                return _closing(pages, stack.pop_all())
            content = read_page(stream, options.size_limit_in_bytes)
        if not content and path == STANDARD_INPUT:
            raise UsageError("standard input is empty")
        page = page_of(content, file)
    except PageError as error:
        return [Unreadable(file.label, str(error), key=key)]
    except DAMAGE as error:
        if reason := getattr(error, "strerror", None):
            raise UsageError(f"{printable(file.label)} cannot be read: {reason}") from None
        return [Unreadable(file.label, f"cannot be decompressed: {error}", key=key)]
    page.key = key
    return [page]


def _closing(pages: Iterable[Source], stack: ExitStack) -> Iterator[Source]:
    with stack:
        yield from pages
