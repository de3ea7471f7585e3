"""Recognizes the type of a file from its name and its first bytes.

An HTML parser accepts any bytes, so a PDF or a CSV file must be noticed before it is parsed.
"""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from typing import Literal, TypeAlias

from html2rdf.errors import PageError
from html2rdf.lazy_regex import lazy_regex
from html2rdf.page import JSON_START, Accept

ArchiveKind: TypeAlias = Literal["warc", "zip", "tar"]
"""The archive formats that pages can be read from. A WACZ file counts as a zip."""

HEAD_BYTES = 8192
"""How many bytes at the start of a file are examined to recognize the file's type."""
_MARKUP_NAME = lazy_regex(r"(?:^|/)(?!\._)[^/]*\.(?:html?|xhtml|mhtml?|mht)(?:\.gz)?$", re.I)
_JSON_NAME = lazy_regex(r"(?:^|/)(?!\._)[^/]*\.json(?:\.gz)?$", re.I)
_JSON_START = lazy_regex(JSON_START.encode())
MARKUP_START = lazy_regex(rb"(?:\xef\xbb\xbf)?\s*<[!?A-Za-z]")
"""Matches bytes that begin like HTML or XML: with a tag, a doctype, a comment or `<?xml`."""

_ARCHIVE_NAME = lazy_regex(
    r"\.(?:(?P<warc>warc)|(?P<zip>zip|wacz)|tar|tgz)(?:\.(?:gz|bz2|xz|zst))?$", re.I
)
_TAR_MAGIC_OFFSET = 257
_SERVER_PAGE_NAME = lazy_regex(r"\.(?:php|aspx?|jsp|cfm|shtml|webarchive|x?html?[?@].*)$", re.I)
_PAGE_TAG = re.compile(rb"<(?:!doctype html|html|head|body|meta|div|h1|p)[\s>]", re.I)
_SAVE_AS_HTML = "save the page as HTML or MHTML"
_NOT_PAGES = [
    (
        rb"bplist00|<\?xml[^>]*>\s*<!DOCTYPE plist",
        f"a Safari web archive or a plist; {_SAVE_AS_HTML}",
    ),
    (rb"%PDF-", f"a PDF, not HTML; {_SAVE_AS_HTML}"),
    (rb"\{\\rtf|\xd0\xcf\x11\xe0", "an office document, not HTML; save it as HTML or CSV"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", "an image, not HTML"),
    (rb"7z\xbc\xaf|Rar!\x1a|ITSF\x03", "a 7z, RAR or CHM archive; unpack it first"),
    (rb"filedesc://", "an ARC file; convert it to WARC"),
    (rb"HTTP/[0-9.]+ [0-9]{3}", "a response with its HTTP headers; save the body alone"),
    (rb"@(?:prefix|base)\s|PREFIX \w*: *<|<(?:https?|urn|file):[^\s>]+>\s+<", "RDF, not HTML"),
    (
        rb"(?:#.*\s+)*+https?://\S+[ \t]*(?:[\r\n]|\Z)(?![^<]*<)",
        "a list of URLs; give it to --urls",
    ),
]
"""File types that are not pages: a pattern for the first bytes, and the words for the error."""
_MIME_HEADER_BLOCK = lazy_regex(rb"(?:[!-9;=?-~]+:.*\n(?:[ \t].*\n)*+)++")
_MHTML_HEADER = lazy_regex(rb"^(?:mime-version:|content-type:\s*multipart/)", re.I | re.M)
_ONE_COLUMN_TABLE = r'"?[\w .-]{1,60}"?[\r\n]+"\s*<'
"""Matches the start of a one-column CSV file: a short name, and then a quoted cell with markup."""
_PROSE_CELL = r' [^"]|.{60}'
"""Matches a CSV cell that is prose, not a column name: it starts with a space, or is very long."""


def is_page_name(path: str, accept: Accept) -> bool:
    """Return whether a file is named like a page, such as `a.html`, `a.mhtml.gz` or `a.json`.

    The `._a.html` metadata files that macOS leaves beside pages are not.
    """
    if "html" in accept and _MARKUP_NAME.search(path):
        return True
    return "json" in accept and bool(_JSON_NAME.search(path))


def is_json(content: bytes) -> bool:
    """Return whether the content of a file or a response starts as a JSON document does."""
    return not content.startswith(b"<") and bool(_JSON_START.match(_as_utf8(content[:HEAD_BYTES])))


def archive_kind(head: bytes, name: str = "") -> ArchiveKind | None:
    """Return the archive format of a file, or None if the file is not an archive.

    `head`, the file's first bytes, decides. If it matches no format, as when the archive is
    damaged, the extension of `name` decides.
    """
    if re.match(rb"\s*WARC/[0-9]", head):
        return "warc"
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return "zip"
    has_tar_magic = head.startswith((b"ustar\0", b"ustar "), _TAR_MAGIC_OFFSET)
    if has_tar_magic and b"\0" in head[:_TAR_MAGIC_OFFSET]:
        return "tar"
    extension = _ARCHIVE_NAME.search(name)
    if not extension:
        return None
    if extension["warc"]:
        return "warc"
    return "zip" if extension["zip"] else "tar"


def is_mhtml(head: bytes) -> bool:
    """Return whether a file's first bytes are the MIME headers of an MHTML file or an e-mail."""
    headers = _MIME_HEADER_BLOCK.match(head.removeprefix(BOM_UTF8).lstrip())
    return bool(headers and _MHTML_HEADER.search(headers[0]))


def refuse_non_page(content: bytes) -> None:
    """Raise `PageError` if the content is recognized as something other than a page.

    The message says what the content is, such as a PDF or an archive, and what to do.
    """
    head = content[:HEAD_BYTES]
    if _PAGE_TAG.match(head):
        return
    if archive_kind(head):
        raise PageError("is an archive, not a page; give it as an input of its own, in a file")
    head = _as_utf8(head)
    for pattern, description in _NOT_PAGES:
        if re.match(pattern, head):
            raise PageError(f"is {description}")
    if not head.startswith(b"<") and _is_table(head.decode("latin-1")):
        raise PageError("is a feed, not a page; name the column that holds the HTML with --column")


def reason_to_warn(name: str, head: bytes = b"") -> str | None:
    """Return the text of a warning about a skipped file, if it looks like a page or an archive.

    Returns None for any other file. `head` is the file's first bytes, if they have been read.
    """
    if archive_kind(head, name):
        return "an archive, which is read only as an input of its own"
    if _SERVER_PAGE_NAME.search(name) or (MARKUP_START.match(head) and _PAGE_TAG.search(head)):
        return "like a page but not named .html, so name it or give a glob"
    return None


def _as_utf8(head: bytes) -> bytes:
    """Return a file's first bytes without any byte order mark or space, and not in UTF-16."""
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        head = head.decode("utf-16", "replace").encode()
    return head.removeprefix(BOM_UTF8).lstrip()


def _is_table(head: str) -> bool:
    """Return whether the start of a file looks like CSV or TSV that has markup in a cell.

    The sign is a row of column names, followed by a row with markup and the same number of cells.
    """
    import csv

    if re.match(_ONE_COLUMN_TABLE, head):
        return True
    lines = head.splitlines(keepends=True)
    may_be_cut = len(head) > HEAD_BYTES // 4
    for delimiter in ",;\t|":
        header_widths: list[int] = []
        with suppress(csv.Error):
            for cells in csv.reader(lines, delimiter=delimiter):
                markup_columns = [index for index, cell in enumerate(cells) if "<" in cell]
                if markup_columns:
                    # If `head` ends within this row, the row has fewer cells than its header.
                    fits = any(markup_columns[0] < width for width in header_widths)
                    if len(cells) in header_widths or (may_be_cut and fits):
                        return True
                    break
                if len(cells) > 1 and not any(re.match(_PROSE_CELL, cell) for cell in cells):
                    header_widths.append(len(cells))
    return False
