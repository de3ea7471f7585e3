"""Reads a page or an archive from standard input or a named pipe, which can be read only once."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from html2rdf.errors import PageError, UsageError, printable
from html2rdf.options import Options
from html2rdf.page import Accept, Page, Source, Unreadable
from html2rdf.sources.compression import READ_ERRORS, open_decompressed, read_page
from html2rdf.sources.files import page_from_file
from html2rdf.sources.kinds import HEAD_BYTES, archive_kind
from html2rdf.sources.locations import STANDARD_INPUT
from html2rdf.sources.naming import Root
from html2rdf.sources.notices import Notices


def pipe_pages(path: str, options: Options, accept: Accept, notices: Notices) -> Iterable[Source]:
    """Return the pages that arrive through a named pipe, or through standard input for `-`.

    A single page is read at once. The pages of an archive are read as the caller iterates.
    """
    if path != STANDARD_INPUT:
        folder, name = os.path.split(path)
        blank = Page(b"", Root(folder, options.base).iri_of(name), name=name, origin=path)
    elif sys.stdin is None:
        raise UsageError("standard input is closed")
    else:
        blank = Page(b"", origin="standard input")
    key = blank.iri or path
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(open_decompressed(path))
            if kind := archive_kind(stream.peek(HEAD_BYTES), path):
                from html2rdf.sources.archives import archive_pages

                pages = archive_pages(path, kind, options, accept, notices, stream)
                return _yield_then_close(pages, stack.pop_all())
            content = read_page(stream, options.size_limit_in_bytes)
        if not content and path == STANDARD_INPUT:
            raise UsageError("standard input is empty")
        page = page_from_file(content, blank)
    except PageError as error:
        return [Unreadable(blank.label, str(error), key=key)]
    except READ_ERRORS as error:
        if reason := getattr(error, "strerror", None):
            raise UsageError(f"{printable(blank.label)} cannot be read: {reason}") from None
        return [Unreadable(blank.label, f"cannot be decompressed: {error}", key=key)]
    page.key = key
    return [page]


def _yield_then_close(pages: Iterable[Source], stack: ExitStack) -> Iterator[Source]:
    with stack:
        yield from pages
