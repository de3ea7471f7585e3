"""Pages in WARC, zip and tar files, read as a stream.

The reading process only cuts an archive into pieces. Each is decoded where its page runs.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from html2rdf.errors import printable
from html2rdf.options import Options
from html2rdf.page import Source, Unreadable
from html2rdf.sources.archives.archive import Archive
from html2rdf.sources.compression import DAMAGE


def archive_pages(location: str, options: Options) -> Iterable[Source]:
    """The pages in their order. If the archive is cut or damaged, the last source says so."""
    base = options.base or Path(os.path.abspath(location)).as_uri()
    return _up_to_damage(_reader(location), Archive(location, base, options.size_limit_in_bytes))


def _reader(location: str) -> Callable[[Archive], Iterator[Source]]:
    if location.lower().endswith((".warc", ".warc.gz")):
        from html2rdf.sources.archives.warc import warc_pages

        return warc_pages
    if location.lower().endswith(".zip"):
        from html2rdf.sources.archives.zip import zip_pages

        return zip_pages
    from html2rdf.sources.archives.tar import tar_pages

    return tar_pages


def _up_to_damage(
    read: Callable[[Archive], Iterator[Source]], archive: Archive
) -> Iterator[Source]:
    count = 0
    try:
        for source in read(archive):
            count += 1
            yield source
    except DAMAGE as error:
        where = f"after page {count:,}" if count else "before its first page"
        if isinstance(error, EOFError):
            reason = f"is cut short {where}; fetch or copy it again"
        elif isinstance(error, OSError) and error.strerror:
            reason = f"cannot be read {where}: {error.strerror}"
        else:
            reason = f"is damaged {where}, and was read no further: {printable(str(error))}"
        yield Unreadable(archive.path, reason, hides_pages=True)
