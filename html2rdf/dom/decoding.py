"""Decoding the bytes of pages, and of text files such as CSV or URL lists, as browsers do."""

import codecs
import io
import re
from collections.abc import Generator
from functools import lru_cache
from urllib.parse import quote

import turbohtml

from html2rdf.errors import PageError, UsageError, quoted

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# What the MIME Sniffing standard calls binary data bytes.
_BINARY_BYTES = bytes([*range(9), 11, *range(14, 27), *range(28, 32)])
_BYTES_SNIFFED = 1024
# The fraction of such bytes that makes a file binary. A stray one does not make markup binary.
_BINARY_SHARE, _BINARY_SHARE_OF_MARKUP = 1 / 32, 1 / 4
_PYTHON_ENCODERS = {
    "Shift_JIS": "cp932",
    "EUC-KR": "cp949",
    "Big5": "cp950",
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac-cyrillic",
    "ISO-8859-8-I": "iso-8859-8",
    "x-user-defined": "ascii",
    "replacement": "utf-8",
}
"""Python's codec for each encoding of the web whose name Python lacks, or uses for a subset."""
_SAFE_IN_QUERY = "!$%&()*+,/:;=?@[\\]^`{|}"


def decode(markup: str | bytes, encoding: str | None) -> str:
    """Return the text of an HTML page, in the encoding that the HTML parser would choose."""
    if isinstance(markup, str):
        return markup
    return markup.decode(_codec(_encoding_of(markup, encoding)), "replace").removeprefix("\ufeff")


def decoded_lines(
    stream: io.BufferedReader, encoding: str | None, longest: int
) -> Generator[str, None, None]:
    """Yield each line of a text file, with its line ending. The default encoding is UTF-8.

    Raises `UnicodeError` at bytes that cannot be decoded, and `OverflowError` at a line that has
    `longest` characters or more.
    """
    mark = stream.peek(3)[:3]
    name = _encoding_of(mark, encoding_label(encoding or "utf-8"))
    # The browsers' codecs cannot read a stream, so Latin-1 carries the bytes of each line to them.
    codec = None if name.startswith("UTF") else _codec(name)
    text = io.TextIOWrapper(stream, "latin-1" if codec else name, newline="")
    try:
        if mark.startswith((codecs.BOM_UTF8, *_UTF16_MARKS)):
            text.read(1)
        while line := text.readline(longest):
            if len(line) == longest:
                raise OverflowError
            if codec and "\ufffd" in (line := line.encode("latin-1").decode(codec)):
                raise UnicodeError
            yield line
    finally:
        if not stream.closed:
            text.detach()  # Else it would close the stream, which may be standard input.


@lru_cache
def encoding_label(name: str) -> str:
    """Return the name that browsers use for an encoding: "cp1252" gives "windows-1252"."""
    try:
        return _encoding_of(b"", name)
    except LookupError:
        pass
    try:
        python_name = codecs.lookup(name).name.removesuffix("-sig")
        return _encoding_of(b"", re.sub(r"-(?=[lb]e$)", "", re.sub(r"_(?!jis)", "-", python_name)))
    except (LookupError, ValueError):
        raise UsageError(
            f"{quoted(name)} is not an encoding of the web; "
            "use a label such as utf-8, windows-1252 or shift_jis"
        ) from None


def encode_query(query: str, encoding: str) -> str:
    """Percent-encode a link's query as a browser does on a page in a legacy encoding.

    On a windows-1251 page, `q=да` becomes `q=%E4%E0`. A character that the encoding lacks is sent
    as an HTML character reference.
    """

    def encode(letters: re.Match[str]) -> str:
        encoded = letters[0].encode(_PYTHON_ENCODERS.get(encoding, encoding), "xmlcharrefreplace")
        return re.sub(r"&%23(\d+);", r"%26%23\1%3B", quote(encoded, safe=_SAFE_IN_QUERY))

    return re.sub(r"[^\x00-\x7f]+", encode, query)


def declared_encoding(root: turbohtml.Node) -> str | None:
    """Return the encoding that a `<meta>` element of a parsed page names, if it is a known one."""
    meta = root.select_one('meta[charset], meta[http-equiv="content-type" i][content]')
    label = meta and re.search(r"""charset=["'\s]*([\w-]+)""", meta.html, re.I)
    try:
        return encoding_label(label[1]) if label else None
    except UsageError:
        return None


def refuse_binary(markup: bytes, encoding: str | None) -> None:
    """Raise `PageError` if a page's first bytes show that it is an image, a PDF or the like."""
    if markup.startswith(_UTF16_MARKS) or "16" in (encoding or ""):
        return
    head = markup[:_BYTES_SNIFFED]
    binary = len(head) - len(head.translate(None, _BINARY_BYTES))
    starts_with_tag = binary and head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
    limit = _BINARY_SHARE_OF_MARKUP if starts_with_tag else _BINARY_SHARE
    if binary > limit * len(head) or head.startswith(b"%PDF-"):
        raise PageError(
            "is binary data, not HTML; for UTF-16 with no byte order mark, set --encoding"
        )


def _encoding_of(markup: bytes, label: str | None) -> str:
    """Return a page's encoding, from its byte order mark, or else `label`, or else its content.

    `label` is an encoding's name from outside the page. The content may name one in a `<meta>` tag.
    """
    markup = markup[:3] if label else markup
    return turbohtml.parse(markup, encoding=label, detect_encoding=True).encoding or ""


def _codec(name: str) -> str:
    """Return the name of the Python codec that decodes an encoding exactly as browsers do.

    The codec turns invalid bytes into U+FFFD.
    """
    import turbohtml.detect  # noqa: F401 - registers the browsers' codecs

    return f"whatwg-{name}"
