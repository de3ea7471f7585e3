"""Feeds: CSV, TSV and JSON Lines, with a page in one column of each row."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from itertools import chain, islice

from html2rdf.dom.decoding import decoded_lines
from html2rdf.errors import InvalidValue, UsageError, printable, quoted
from html2rdf.links import page_address
from html2rdf.options import Options
from html2rdf.page import Page, Source, Unreadable
from html2rdf.report import RunError
from html2rdf.sources.compression import DAMAGE, unpacked
from html2rdf.sources.feed_rows import HEAD_LINES, Damaged, Row, delimited_rows, json_rows

LONGEST_ROW = 400_000_000
"""In characters. Up to this, a row over the size limit is still written back."""
_REMEMBERED_ROWS = 100_000
"""Rows with the same cells are told apart within so many rows, which keeps memory flat."""


def feed_rows(paths: Sequence[str], options: Options) -> Iterator[Source]:
    """Reads as far as the first row at once, so that a wrong column is found before the run."""
    for path in paths:
        # A pipe can be read only once, and a thousand files cannot all stay open.
        if path != "-" and os.path.isfile(path):
            with closing(_pages(path, options)) as pages:
                next(pages, None)
    return chain.from_iterable(_pages(path, options) for path in paths)


def table_rows(
    path: str, wanted: Sequence[str], encoding: str | None = None, longest: int = LONGEST_ROW
) -> Generator[Row, None, None]:
    """The rows of a CSV, TSV or JSON Lines file that has the wanted columns. Raises `Damaged`."""
    if path == "-" and sys.stdin is None:
        raise Damaged("is closed")
    if os.path.isdir(path):
        raise Damaged(f"is a folder; name its feeds, as in {quoted(os.path.join(path, '*.csv'))}")
    try:
        with unpacked(path) as stream, closing(decoded_lines(stream, encoding, longest)) as lines:
            if stream.peek(4).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
                raise Damaged("is a workbook or an archive; save the sheet as CSV")
            yield from _rows(lines, path, wanted, longest)
    except MemoryError:
        raise Damaged("has a row that needs more memory than there is") from None
    except OverflowError:
        raise Damaged(f"has a line of over {longest:,} characters; raise --size-limit") from None
    except UnicodeError:
        remedy = "name its encoding, as in --encoding windows-1252"
        raise Damaged(f"is not text in {encoding or 'UTF-8'}; {remedy}") from None
    except DAMAGE as error:
        raise Damaged(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _pages(path: str, options: Options) -> Generator[Source, None, None]:
    label, has_rows = "standard input" if path == "-" else printable(path), False
    wanted = [name for name in (options.column, options.url_column) if name]
    longest = max(LONGEST_ROW, 2 * options.size_limit_in_bytes)
    file = None if path == "-" else os.path.basename(path)
    repeats: dict[str, int] = {}
    try:
        for row in table_rows(path, wanted, options.encoding, longest):
            has_rows = True
            yield _page(row, _name(row, repeats), file, label, options.base)
    except Damaged as error:
        # Going on would write a feed that lacks the remaining rows.
        raise (RunError if has_rows else UsageError)(f"{label}: {error}") from None


def _rows(lines: Iterator[str], path: str, wanted: Sequence[str], longest: int) -> Iterator[Row]:
    head: list[str] = []
    for line in islice(lines, HEAD_LINES):
        head.append(line)
        if line.strip():
            break
    else:
        raise Damaged(
            f"starts with {HEAD_LINES} empty lines; remove them"
            if len(head) == HEAD_LINES
            else "is empty"
        )
    start, name = head[-1].lstrip(), path.lower().removesuffix(".gz")
    if "\x00" in start[:4]:
        raise Damaged("is not text; save it as CSV, or for UTF-16 give --encoding utf-16le")
    if start.startswith("{") or name.endswith((".jsonl", ".ndjson", ".json")):
        return json_rows(chain(head, lines), wanted)
    likeliest = "\t" if name.endswith((".tsv", ".tab", ".txt")) else ","
    return delimited_rows(chain(head, lines), wanted, likeliest, longest)


def _name(row: Row, repeats: dict[str, int]) -> str:
    """By its cells, so that a row keeps its name when others come, go or are sorted."""
    content = "\0".join([f"{name}\0{cell}" for name, cell in sorted(row.cells.items()) if cell])
    digest = blake2b(content.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()
    if len(repeats) >= _REMEMBERED_ROWS:
        repeats.clear()
    count = repeats[digest] = repeats.get(digest, 0) + 1
    return f"row-{digest}" if count == 1 else f"row-{digest}-{count}"


def _page(row: Row, name: str, file: str | None, label: str, base: str | None) -> Source:
    page = Page(
        row.wanted[0],
        name=file,
        origin=f"{label}:{row.line}",
        cells=row.cells,
        variant=name,
    )
    fault = row.fault
    if (url := "".join(row.wanted[1:])).strip():
        try:
            page.iri = page_address(url, base or "")
        except InvalidValue as misfit:
            fault = fault or f"the URL {quoted(url)} {misfit}"
    page.key = page.iri or page.variant
    if not fault:
        return page
    # With its cells out of place, there is no telling which row of the last run this is.
    return Unreadable(page.label, fault, row=page, key=page.key, hides_pages=bool(row.fault))
