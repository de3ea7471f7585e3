"""From bytes to text, as browsers do it, for pages, feeds and lists alike."""

import codecs
import io
import re
from collections.abc import Generator
from functools import lru_cache

import turbohtml

from html2rdf.errors import PageError, UsageError, quoted

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# What the MIME Sniffing standard calls binary data bytes.
_BINARY_BYTES = bytes([*range(9), 11, *range(14, 27), *range(28, 32)])
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_PIECE_BYTES = 1 << 14
_BAD_BYTES = (
    "has bytes that {} cannot decode, which became \ufffd; name its encoding with --encoding"
)
_AS_UTF8 = "give --encoding utf-8"


def decode(markup: str | bytes, encoding: str | None) -> str:
    """The text of an HTML page, decoded as `parse` decodes it."""
    if isinstance(markup, str):
        return markup
    return markup.decode(_codec(_encoding_of(markup, encoding)), "replace").removeprefix("\ufeff")


def misreading(markup: bytes, label: str | None, root: turbohtml.Node) -> str | None:
    """What shows that a tree was decoded in the wrong encoding. It follows the page's name."""
    name: str = getattr(root, "encoding", None) or _encoding_of(markup, label)
    if markup.isascii() and not name.startswith("UTF-16"):
        return None
    if name == "UTF-8":
        return None if _is_utf8(markup) else _BAD_BYTES.format(name)
    if not name.startswith("UTF-16") and _is_utf8(markup):
        return f"is declared as {name} but is valid UTF-8; if letters are garbled, {_AS_UTF8}"
    if "\ufffd" in markup.decode(_codec(name)):
        return _BAD_BYTES.format(name)
    # One bad byte is enough for undeclared UTF-8 to be taken for windows-1252.
    if name == "windows-1252":
        rest, letters = _UTF8_LETTER.subn(b"", markup)
        if letters > len(rest.translate(None, bytes(range(128)))):
            return f"is mostly UTF-8 but was read as {name}; if letters are garbled, {_AS_UTF8}"
    return None


def _is_utf8(markup: bytes) -> bool:
    # In pieces it is a third faster, since most of them are ASCII.
    view, at = memoryview(markup), 0
    try:
        while (end := at + _PIECE_BYTES) < len(markup):
            at += codecs.utf_8_decode(view[at:end])[1]
        str(view[at:], "utf-8")
    except UnicodeError:
        return False
    return True


def decoded_lines(
    stream: io.BufferedReader, encoding: str | None, longest: int
) -> Generator[str, None, None]:
    """Each line with its ending. Raises `UnicodeError`, or `OverflowError` at a long line."""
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
    """The label that browsers know an encoding by. Python's spellings are accepted too."""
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


def refuse_binary(markup: bytes, encoding: str | None) -> None:
    if markup.startswith(_UTF16_MARKS) or "16" in (encoding or ""):
        return
    head = markup[:1024]
    binary = len(head) - len(head.translate(None, _BINARY_BYTES))
    # A stray control character does not make markup binary.
    share = 4 if binary and head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") else 32
    if binary * share > len(head) or head.startswith(b"%PDF-"):
        raise PageError(
            "is binary data, not HTML; for UTF-16 with no byte order mark, set --encoding"
        )


def _encoding_of(markup: bytes, label: str | None) -> str:
    """A byte order mark outranks the label, which outranks a `<meta>`."""
    markup = markup[:3] if label else markup
    return turbohtml.parse(markup, encoding=label, detect_encoding=True).encoding or ""


def _codec(name: str) -> str:
    """It never raises an error: bad bytes become U+FFFD."""
    import turbohtml.detect  # noqa: F401 - registers the browsers' codecs

    return f"whatwg-{name}"
