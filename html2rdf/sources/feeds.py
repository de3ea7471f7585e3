"""Reads pages from a feed: a CSV, TSV or JSON Lines file with HTML in one column of each row."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from itertools import chain, islice

from html2rdf.dom.decoding import decoded_lines
from html2rdf.errors import InvalidValue, UsageError, printable, quoted, reason_of
from html2rdf.links import page_address
from html2rdf.options import Options
from html2rdf.page import Page, Source, Unreadable
from html2rdf.report import RunError
from html2rdf.sources.compression import READ_ERRORS, open_decompressed
from html2rdf.sources.feed_rows import HEAD_LINES, FeedError, FeedRow, delimited_rows, json_rows

LONGEST_ROW = 400_000_000
"""The default limit on the length of a feed's row, in characters. A longer row stops the reading.

This is far above the size limit of a page, so that a row whose page is too large can still be
copied to the output.
"""
_REMEMBERED_ROWS = 100_000
"""How many different rows are remembered to number the identical ones. This bounds memory use."""
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""The first bytes of a zip file, which includes `.xlsx`, and of an old `.xls` file."""


def feed_pages(paths: Sequence[str], options: Options) -> Iterator[Source]:
    """Return an iterator with one page for each row of the given CSV, TSV or JSON Lines files.

    The first row of each file is read at once, so that a wrong `--column` is found before the run.
    """
    for path in paths:
        # A pipe can be read only once, so it is not checked. A file is closed again after the
        # check, because a thousand files cannot all stay open.
        if path != "-" and os.path.isfile(path):
            with closing(_pages_of_feed(path, options)) as pages:
                next(pages, None)
    return chain.from_iterable(_pages_of_feed(path, options) for path in paths)


def table_rows(
    path: str, wanted: Sequence[str], encoding: str | None = None, longest: int = LONGEST_ROW
) -> Generator[FeedRow, None, None]:
    """Yield the rows of a CSV, TSV or JSON Lines file, which must have the `wanted` columns.

    Raises `FeedError` if a column is missing, or if the file cannot be read to its end.
    """
    if path == "-" and sys.stdin is None:
        raise FeedError("is closed")
    if os.path.isdir(path):
        raise FeedError(f"is a folder; name its feeds, as in {quoted(os.path.join(path, '*.csv'))}")
    try:
        with (
            open_decompressed(path) as stream,
            closing(decoded_lines(stream, encoding, longest)) as lines,
        ):
            if stream.peek(4).startswith(_WORKBOOK_MAGIC):
                raise FeedError("is a workbook or an archive; save the sheet as CSV")
            yield from _parse_rows(lines, path, wanted, longest)
    except MemoryError:
        raise FeedError("has a row that needs more memory than there is") from None
    except OverflowError:
        raise FeedError(f"has a line of over {longest:,} characters; raise --size-limit") from None
    except UnicodeError:
        remedy = "name its encoding, as in --encoding windows-1252"
        raise FeedError(f"is not text in {encoding or 'UTF-8'}; {remedy}") from None
    except READ_ERRORS as error:
        raise FeedError(f"cannot be read: {reason_of(error)}") from None


def _pages_of_feed(path: str, options: Options) -> Generator[Source, None, None]:
    label = "standard input" if path == "-" else printable(path)
    file_name = None if path == "-" else os.path.basename(path)
    wanted = [name for name in (options.column, options.url_column) if name]
    longest = max(LONGEST_ROW, 2 * options.size_limit_in_bytes)
    digest_counts: dict[str, int] = {}
    has_rows = False
    try:
        for row in table_rows(path, wanted, options.encoding, longest):
            has_rows = True
            yield _page_from_row(row, _row_id(row, digest_counts), file_name, label, options.base)
    except FeedError as error:
        # The run must stop, or it would write a feed that lacks the remaining rows.
        error_type = RunError if has_rows else UsageError
        raise error_type(f"{label}: {error}") from None


def _parse_rows(
    lines: Iterator[str], path: str, wanted: Sequence[str], longest: int
) -> Iterator[FeedRow]:
    """Parse a file's lines as JSON Lines or as CSV. The first line and the extension decide."""
    head: list[str] = []
    for line in islice(lines, HEAD_LINES):
        head.append(line)
        if line.strip():
            break
    else:
        if len(head) == HEAD_LINES:
            raise FeedError(f"starts with {HEAD_LINES} empty lines; remove them")
        raise FeedError("is empty")
    first_line = head[-1].lstrip()
    name = path.lower().removesuffix(".gz")
    if "\x00" in first_line[:4]:
        raise FeedError("is not text; save it as CSV, or for UTF-16 give --encoding utf-16le")
    if first_line.startswith("{") or name.endswith((".jsonl", ".ndjson", ".json")):
        return json_rows(chain(head, lines), wanted)
    likely_delimiter = "\t" if name.endswith((".tsv", ".tab", ".txt")) else ","
    return delimited_rows(chain(head, lines), wanted, likely_delimiter, longest)


def _row_id(row: FeedRow, digest_counts: dict[str, int]) -> str:
    """Return an identifier for a row, `row-<hash of its cells>`. A repeated row gets `-2`, `-3`...

    So a row keeps its identifier when other rows are added, removed or sorted.
    """
    content = "\0".join([f"{name}\0{cell}" for name, cell in sorted(row.cells.items()) if cell])
    digest = blake2b(content.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()
    if len(digest_counts) >= _REMEMBERED_ROWS:
        digest_counts.clear()
    count = digest_counts[digest] = digest_counts.get(digest, 0) + 1
    return f"row-{digest}" if count == 1 else f"row-{digest}-{count}"


def _page_from_row(
    row: FeedRow, row_id: str, file_name: str | None, label: str, base: str | None
) -> Source:
    """Return the page in a feed's row, or an `Unreadable` if the row or its URL is malformed."""
    # `row.wanted` holds the HTML cell, and then the URL cell if `--url-column` is set.
    page = Page(
        row.wanted[0],
        name=file_name,
        origin=f"{label}:{row.line}",
        cells=row.cells,
        variant=row_id,
    )
    url = "".join(row.wanted[1:])
    reason = row.fault
    if url.strip():
        try:
            page.iri = page_address(url, base or "")
        except InvalidValue as error:
            reason = reason or f"the URL {quoted(url)} {error}"
    page.key = page.iri or page.variant
    if not reason:
        return page
    # A row whose cells are out of place cannot be matched with any one row of the previous run.
    return Unreadable(page.label, reason, row=page, key=page.key, hides_pages=bool(row.fault))
