"""Feeds: CSV, TSV and JSON Lines, with a page in one column of each row."""

import codecs
import glob
import gzip
import io
import os
import sys
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from hashlib import blake2b
from itertools import chain, islice
from typing import Any

from html2rdf import iris
from html2rdf.errors import Misfit, UsageError, printable, quoted
from html2rdf.options import Options
from html2rdf.page import Page, Source, Unreadable
from html2rdf.report import RunError
from html2rdf.sources.feed_rows import HEAD_LINES, Damaged, Row, delimited_rows, json_rows

LONGEST_ROW = 400_000_000
"""In characters. Up to this, a row over the size limit is still written back."""


def feed_rows(location: str, options: Options) -> Iterator[Source]:
    """Reads as far as the first row at once, so that a wrong column is found before the run."""
    paths = [location]
    if location != "-" and not os.path.exists(location):
        paths = sorted(glob.glob(location, recursive=True)) or paths
    for path in paths:
        # A pipe can be read only once, and a thousand files cannot all stay open.
        if path != "-" and (os.path.isfile(path) or not os.path.exists(path)):
            with closing(_pages(path, options)) as pages:
                next(pages, None)
    return chain.from_iterable(_pages(path, options) for path in paths)


def _pages(path: str, options: Options) -> Generator[Source, None, None]:
    label, number = "standard input" if path == "-" else printable(path), 0
    try:
        with ExitStack() as stack:
            for number, row in enumerate(_rows(path, options, stack), 1):
                yield _page(row, number, path, label, options.base)
        return
    except Damaged as error:
        reason = str(error)
    except MemoryError:
        reason = "has a row that needs more memory than there is"
    except UnicodeError:
        reason = (
            f"is not text in {options.encoding or 'UTF-8'}; "
            "name its encoding, as in --encoding windows-1252"
        )
    except (OSError, EOFError, zlib.error) as error:
        reason = f"cannot be read: {getattr(error, 'strerror', None) or error}"
    # Going on would write a feed that lacks the remaining rows.
    raise (RunError if number else UsageError)(f"{label}: {reason}")


def _rows(path: str, options: Options, stack: ExitStack) -> Iterator[Row]:
    assert options.column
    longest = max(LONGEST_ROW, 2 * options.size_limit_in_bytes)
    lines = _lines(_open(path, options.encoding, stack), longest)
    head: list[str] = []
    for line in islice(lines, HEAD_LINES):
        head.append(line if head else line.removeprefix("\ufeff"))
        if head[-1].strip():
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
        return json_rows(chain(head, lines), options.column, options.url_column)
    likeliest = "\t" if name.endswith((".tsv", ".tab", ".txt")) else ","
    return delimited_rows(
        chain(head, lines), options.column, options.url_column, likeliest, longest
    )


def _open(path: str, encoding: str | None, stack: ExitStack) -> io.TextIOWrapper:
    if path == "-" and sys.stdin is None:
        raise Damaged("is closed")
    if os.path.isdir(path):
        raise Damaged(f"is a folder; name its feeds, as in {quoted(os.path.join(path, '*.csv'))}")
    stream: Any = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))  # noqa: SIM115
    if stream.peek(2).startswith(b"\x1f\x8b"):
        stream = stack.enter_context(gzip.GzipFile(fileobj=stream))
    if stream.peek(4).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Damaged("is a workbook or an archive; save the sheet as CSV")
    is_utf16 = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = io.TextIOWrapper(stream, "utf-16" if is_utf16 else encoding or "utf-8", newline="")
    except LookupError:
        raise Damaged(f"cannot be read as {quoted(encoding or '')}; use Python's name") from None
    # Else it would close standard input.
    stack.callback(text.detach)
    return text


def _lines(text: io.TextIOWrapper, longest: int) -> Iterator[str]:
    while line := text.readline(longest):
        if len(line) == longest:
            raise Damaged(f"has a line of over {longest:,} characters; raise --size-limit")
        yield line


def _page(row: Row, number: int, path: str, label: str, base: str | None) -> Source:
    # The number alone would give the rows of two feeds the same resources.
    content = "\x00".join(row.cells.values()).encode("utf-8", "surrogatepass")
    page = Page(
        row.markup,
        name=None if path == "-" else os.path.basename(path),
        origin=f"{label}:{row.line}",
        cells=row.cells,
        variant=f"row-{number}-{blake2b(content, digest_size=6).hexdigest()}",
    )
    if row.fault:
        return Unreadable(page.label, row.fault, row=page)
    if row.url.strip():
        try:
            page.iri = iris.resolve(base or "", row.url)
        except Misfit as misfit:
            return Unreadable(page.label, f"the URL {quoted(row.url)} {misfit}", row=page)
    return page
