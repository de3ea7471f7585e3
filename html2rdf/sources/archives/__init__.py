"""Reads pages from WARC, zip and tar archives, as a stream.

The process that reads an archive only splits it into pieces. Each piece is decompressed and
decoded by the worker that runs its page.
"""

import os
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from html2rdf.errors import printable
from html2rdf.options import Options
from html2rdf.page import Accept, Source, Unreadable
from html2rdf.sources.archives.archive import Archive
from html2rdf.sources.archives.revisits import Revisits
from html2rdf.sources.archives.tar import tar_pages
from html2rdf.sources.archives.warc import WarcContext, warc_pages
from html2rdf.sources.archives.zip import zip_pages
from html2rdf.sources.compression import READ_ERRORS, open_decompressed
from html2rdf.sources.kinds import ArchiveKind
from html2rdf.sources.locations import STANDARD_INPUT
from html2rdf.sources.notices import Notices


def archive_pages(
    path: str,
    kind: ArchiveKind,
    options: Options,
    accept: Accept,
    notices: Notices,
    pipe: Any = None,
) -> Iterator[Source]:
    """Yield the pages of an archive. If it is truncated or damaged, an `Unreadable` comes last.

    `pipe` is the open stream of an archive that can be read only once, such as standard input.
    """
    is_stdin = path == STANDARD_INPUT
    base = options.base or Path("/dev/stdin" if is_stdin else os.path.abspath(path)).as_uri()
    archive = Archive(
        "standard input" if is_stdin else path, base, options.size_limit_in_bytes, accept
    )
    revisits = Revisits()
    page_count, earlier_revisits = 0, len(notices.revisits)

    def read(notices: Notices) -> Iterator[Source]:
        with nullcontext(pipe) if pipe else open_decompressed(path) as stream:
            if kind == "tar":
                yield from tar_pages(stream, archive, notices)
            elif kind == "warc":
                yield from warc_pages(stream, WarcContext(archive, notices, revisits))
            else:
                yield from zip_pages(stream, WarcContext(archive, notices, revisits))

    try:
        for source in read(notices):
            page_count += 1
            yield source
        if revisits and not pipe:
            # The second reading gets its own `Notices`, so that nothing is counted twice.
            yield from revisits.resolve(read(Notices()), notices)
    except READ_ERRORS as error:
        key = "" if page_count else archive.path
        yield Unreadable(
            archive.path, _describe_damage(error, page_count), key=key, hides_pages=True
        )
    else:
        if not (page_count or revisits or len(notices.revisits) > earlier_revisits):
            notices.add("an archive holds no pages", archive.path)
    revisits.report_unresolved(notices)


def _describe_damage(error: Exception, page_count: int) -> str:
    """Return the error message for an archive that failed after `page_count` pages were read."""
    where = f"after page {page_count:,}" if page_count else "before its first page"
    if isinstance(error, EOFError):
        return f"is cut short {where}; fetch or copy it again"
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read {where}: {error.strerror}"
    return f"is damaged {where}, and was read no further: {printable(str(error))}"
