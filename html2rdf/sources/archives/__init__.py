"""Pages in WARC, zip and tar files, read as a stream.

The reading process only cuts an archive into pieces. Each is decoded where its page runs.
"""

import os
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from html2rdf.errors import printable
from html2rdf.options import Options
from html2rdf.page import Source, Unreadable
from html2rdf.sources.archives.archive import Archive
from html2rdf.sources.archives.revisits import Revisits
from html2rdf.sources.archives.tar import tar_pages
from html2rdf.sources.archives.warc import Reading, warc_pages
from html2rdf.sources.archives.zip import zip_pages
from html2rdf.sources.compression import DAMAGE, unpacked
from html2rdf.sources.kinds import ArchiveKind
from html2rdf.sources.locations import STANDARD_INPUT
from html2rdf.sources.notices import Notices


def archive_pages(
    path: str, kind: ArchiveKind, options: Options, notices: Notices, pipe: Any = None
) -> Iterator[Source]:
    """The pages in their order. If the archive is cut or damaged, the last source says so.

    `pipe` is the archive's stream if it is open already, and can be read only once.
    """
    is_piped = path == STANDARD_INPUT
    base = options.base or Path("/dev/stdin" if is_piped else os.path.abspath(path)).as_uri()
    archive = Archive("standard input" if is_piped else path, base, options.size_limit_in_bytes)
    revisits, count = Revisits(), 0

    def read(notices: Notices) -> Iterator[Source]:
        with nullcontext(pipe) if pipe else unpacked(path) as stream:
            reading = Reading(archive, notices, revisits)
            if kind == "tar":
                yield from tar_pages(stream, archive, notices)
            else:
                yield from (warc_pages if kind == "warc" else zip_pages)(stream, reading)

    try:
        for source in read(notices):
            count += 1
            yield source
        if revisits and not pipe:
            yield from revisits.resolved(lambda: read(Notices()), notices)
    except DAMAGE as error:
        where = f"after page {count:,}" if count else "before its first page"
        if isinstance(error, EOFError):
            reason = f"is cut short {where}; fetch or copy it again"
        elif isinstance(error, OSError) and error.strerror:
            reason = f"cannot be read {where}: {error.strerror}"
        else:
            reason = f"is damaged {where}, and was read no further: {printable(str(error))}"
        yield Unreadable(archive.path, reason, key="" if count else archive.path, hides_pages=True)
    else:
        if not count:
            notices.add("an archive holds no pages", archive.path)
    revisits.count_unresolved(notices)
