"""What kind of file this is. Any bytes parse as HTML, so what is not a page must be known first."""

import re
from contextlib import suppress
from typing import Literal, TypeAlias

from html2rdf.errors import PageError
from html2rdf.lazy_regex import lazy_regex

ArchiveKind: TypeAlias = Literal["warc", "zip", "tar"]

HEAD_BYTES = 8192
"""So much of a file's start tells its kind."""
PAGE_NAME = lazy_regex(r"(?:^|/)(?!\._)[^/]*\.(?:html?|xhtml|mhtml?|mht)(?:\.gz)?$", re.I)
"""The pages of a folder. macOS leaves `._` files beside them, which are not."""
ARCHIVE_NAME = lazy_regex(
    r"\.(?:(?P<warc>warc)|(?P<zip>zip|wacz)|tar|tgz)(?:\.(?:gz|bz2|xz|zst))?$", re.I
)
MARKUP = lazy_regex(rb"(?:\xef\xbb\xbf)?\s*<[!?A-Za-z]")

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
    (
        rb'\{\s*"[^"\n]*"\s*:|\[\s*(?:\{\s*"|\[|"|-?[0-9.]+\s*,)|(?:\{\s*\}|\[\s*\])\s*\Z',
        "JSON, not HTML; for JSON Lines with a page in each row, name its key with --column",
    ),
    (rb"@(?:prefix|base)\s|PREFIX \w*: *<|<(?:https?|urn|file):[^\s>]+>\s+<", "RDF, not HTML"),
    (
        rb"(?:#.*\s+)*+https?://\S+[ \t]*(?:[\r\n]|\Z)(?![^<]*<)",
        "a list of URLs; give it to --urls",
    ),
]
_MIME_HEADERS = lazy_regex(rb"(?:[!-9;=?-~]+:.*\n(?:[ \t].*\n)*+)++")
_MIME_HEADER = lazy_regex(rb"^(?:mime-version:|content-type:\s*multipart/)", re.I | re.M)


def archive_kind(head: bytes, name: str = "") -> ArchiveKind | None:
    """By the content or, where that is too damaged to tell, by the name."""
    if re.match(rb"\s*WARC/[0-9]", head):
        return "warc"
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return "zip"
    if head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
        return "tar"
    if named := ARCHIVE_NAME.search(name):
        return "warc" if named["warc"] else "zip" if named["zip"] else "tar"
    return None


def is_mhtml(head: bytes) -> bool:
    headers = _MIME_HEADERS.match(head.removeprefix(b"\xef\xbb\xbf").lstrip())
    return bool(headers and _MIME_HEADER.search(headers[0]))


def refuse_non_page(content: bytes) -> None:
    """Raise a `PageError` that says what the content is, if it is known to be something else."""
    head = content[:HEAD_BYTES]
    if _PAGE_TAG.match(head):
        return
    if archive_kind(head):
        raise PageError("is an archive, not a page; give it as an input of its own, in a file")
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head.decode("utf-16", "replace").encode()
    head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    for start, kind in _NOT_PAGES:
        if re.match(start, head):
            raise PageError(f"is {kind}")
    if not head.startswith(b"<") and _is_table(head.decode("latin-1")):
        raise PageError("is a feed, not a page; name the column that holds the HTML with --column")


def why_passed_over(name: str, head: bytes = b"") -> str | None:
    """For a file that its name does not make a page: what the user may have wanted it read as."""
    if archive_kind(head, name):
        return "an archive, which is read only as an input of its own"
    if _SERVER_PAGE_NAME.search(name) or (MARKUP.match(head) and _PAGE_TAG.search(head)):
        return "like a page but not named .html, so name it or give a glob"
    return None


def _is_table(head: str) -> bool:
    """Whether a row of names comes before a row of as many cells."""
    import csv

    if re.match(r'"?[\w .-]{1,60}"?[\r\n]+"\s*<', head):
        return True
    lines = head.splitlines(keepends=True)
    for delimiter in ",;\t|":
        headers: list[int] = []
        with suppress(csv.Error):
            for cells in csv.reader(lines, delimiter=delimiter):
                if markup_at := [at for at, cell in enumerate(cells) if "<" in cell]:
                    # The head may end within this row.
                    is_cut = len(head) > HEAD_BYTES // 4 and any(markup_at[0] < n for n in headers)
                    if len(cells) in headers or is_cut:
                        return True
                    break
                # In prose, a space follows a comma.
                if len(cells) > 1 and not any(re.match(r' [^"]|.{60}', cell) for cell in cells):
                    headers.append(len(cells))
    return False
