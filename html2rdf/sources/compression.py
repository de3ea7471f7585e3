"""Decompresses files (gzip, bzip2, xz, zstd) and HTTP bodies (also deflate and brotli).

Decompressing a page stops at the size limit. Truncated data is always an error, and is never
taken for a shorter page.
"""

import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from importlib import import_module
from typing import IO, Any

from html2rdf.errors import PageError, UsageError, needs_extra
from html2rdf.page import too_large
from html2rdf.sources.kinds import HEAD_BYTES

READ_ERRORS = (EOFError, OSError, ValueError, zlib.error, lzma.LZMAError)
"""The exceptions that reading a damaged file can raise. `EOFError` means a truncated file."""

TYPICAL_COMPRESSION_RATIO = 5
"""HTML is about this many times larger than its compressed form. Used to estimate page sizes."""

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ZSTD_DICTIONARY_MAGIC = b"\x5d\x2a\x4d\x18"
"""The first bytes of a `.warc.zst` file that begins with a dictionary for decompressing it."""
_LARGEST_ZSTD_DICTIONARY = 16 * 1024 * 1024
_ZSTD_BUFFER_BYTES = 64 * 1024
_BROTLI_PIECE_BYTES = 256 * 1024

_MAGIC_NUMBER = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9]1AY&SY)|(?P<lzma>\xfd7zXZ\0)|(?P<zstd>%s|%s)"
    % (re.escape(_ZSTD_MAGIC), re.escape(_ZSTD_DICTIONARY_MAGIC))
)
"""Matches the start of compressed data. Each group is named after the module that reads it."""
_LONGEST_MAGIC_NUMBER = 10


@contextmanager
def open_decompressed(path: str) -> Iterator[Any]:
    """Open a file, or standard input for `-`, as a binary stream, decompressing it if needed."""
    with (
        nullcontext(_standard_input()) if path == "-" else open(path, "rb") as file,
        decompressing_reader(file) as stream,
    ):
        yield stream


def _standard_input() -> Any:
    """Return standard input as a binary stream that has a `peek` method.

    A Python caller may have replaced standard input with an in-memory stream, which has no `peek`.
    """
    stream: Any = sys.stdin.buffer
    return stream if hasattr(stream, "peek") else io.BufferedReader(io.BytesIO(stream.read()))


def decompressing_reader(file: Any) -> AbstractContextManager[Any]:
    """Wrap an open binary file in a reader that decompresses it, if the file is compressed.

    The first bytes decide, not the file name: a browser may unpack a `.gz` and keep its name.
    """
    magic = _MAGIC_NUMBER.match(file.peek(_LONGEST_MAGIC_NUMBER))
    if not magic:
        return nullcontext(file)
    if magic.lastgroup == "zstd":
        return io.BufferedReader(_ZstdReader(file), _ZSTD_BUFFER_BYTES)
    reader: AbstractContextManager[Any] = import_module(str(magic.lastgroup)).open(file)
    return reader


def read_head(path: str) -> bytes:
    """Return the first few kilobytes of a regular file, after decompression.

    Returns no bytes if the file cannot be read. Reading it in full later reports the error.
    """
    if os.path.isfile(path):
        # With `./` in front, a file that is named `-` is not taken for standard input.
        with (
            suppress(UsageError, *READ_ERRORS),
            open_decompressed(os.path.join(".", path)) as stream,
        ):
            return bytes(stream.peek(HEAD_BYTES)[:HEAD_BYTES])
    return b""


def read_page(file: IO[bytes], size_limit: int, expected_size: int = 0) -> bytes:
    """Read the bytes of one page from an open file, and decompress them if they are compressed.

    A page over `size_limit` bytes raises `PageError` before much more than that is in memory.
    `expected_size` is the size of the file, or 0 if that is not known.
    """
    if expected_size > size_limit:
        raise too_large(size_limit)
    markup = file.read() if expected_size else file.read(size_limit + 1)
    if (magic := _MAGIC_NUMBER.match(markup)) and len(markup) <= size_limit:
        try:
            with decompressing_reader(io.BufferedReader(io.BytesIO(markup))) as stream:
                markup = stream.read(size_limit + 1)
        except READ_ERRORS as error:
            raise PageError(f"is damaged {magic.lastgroup}: {error}") from None
        except UsageError as error:
            raise PageError(str(error)) from None
    if len(markup) > size_limit:
        raise too_large(size_limit)
    return markup


def decompress_within_limit(decompressor: Any, data: bytes, size_limit: int) -> bytes:
    """Decompress all of `data` with a zlib, bz2 or lzma decompressor object.

    Raises `PageError` if the data is damaged or truncated, or as soon as the result passes
    `size_limit` bytes.
    """
    try:
        content: bytes = decompressor.decompress(data, size_limit + 1)
    except READ_ERRORS as error:
        raise PageError(f"cannot be decompressed: {error}") from None
    if len(content) > size_limit:
        raise too_large(size_limit)
    if not decompressor.eof:
        raise PageError("cannot be decompressed: it is cut short")
    return content


def undo_content_coding(body: bytes, coding: str, size_limit: int) -> bytes:
    """Decompress a non-empty HTTP body by one `Content-Encoding` value, such as `gzip` or `br`."""
    if coding in ("gzip", "x-gzip", "zstd"):
        return read_page(io.BytesIO(body), size_limit, len(body))
    if coding == "deflate":
        # Servers send deflate both with zlib's header (RFC 1950) and without it.
        has_header = body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
        window = zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS
        return decompress_within_limit(zlib.decompressobj(window), body, size_limit)
    if coding == "br":
        return _decompress_brotli(body, size_limit)
    if coding == "compress":
        raise PageError("has the content encoding compress, not gzip, deflate, br or zstd")
    # Like browsers, ignore a value that is not a coding at all, such as the name of a charset.
    return body


def _decompress_brotli(body: bytes, size_limit: int) -> bytes:
    try:
        with needs_extra("warc", "its brotli body"):
            import brotlicffi
    except UsageError as error:
        raise PageError(str(error)) from None
    decompressor = brotlicffi.Decompressor()
    content = bytearray()
    try:
        # Ask for small pieces, because brotlicffi allocates the whole output limit at each call.
        while piece := decompressor.decompress(body, output_buffer_limit=_BROTLI_PIECE_BYTES):
            content += piece
            body = b""
            if len(content) > size_limit:
                raise too_large(size_limit)
            if decompressor.is_finished():
                break
    except brotlicffi.error:
        raise PageError("cannot be decompressed: it is not valid brotli") from None
    if not decompressor.is_finished():
        raise PageError("cannot be decompressed: it is cut short")
    return bytes(content)


class _ZstdReader(io.RawIOBase):
    """A binary stream that decompresses a Zstandard file. Before Python 3.14 it needs an extra.

    Damaged data raises `ValueError`, so that callers need not import the zstd library's exception.
    """

    def __init__(self, file: Any) -> None:
        with needs_extra("warc", "reading zstd"):
            self._zstd = import_module(
                "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
            )
        self._file = file
        self._stream: Any = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            if self._stream is None:
                self._stream = self._zstd.open(self._file, zstd_dict=self._read_dictionary())
            return int(self._stream.readinto1(buffer))
        except self._zstd.ZstdError as error:
            raise ValueError(str(error)) from None

    def _read_dictionary(self) -> Any:
        """Read the compression dictionary at the start of the file. Return None if it has none."""
        if not self._file.peek(4).startswith(_ZSTD_DICTIONARY_MAGIC):
            return None
        # The four bytes after the magic number hold the dictionary's size.
        size = int.from_bytes(self._file.read(8)[4:], "little")
        if size > _LARGEST_ZSTD_DICTIONARY:
            raise ValueError("its dictionary is over 16 MiB")
        content = self._file.read(size)
        if content.startswith(_ZSTD_MAGIC):
            content = self._zstd.ZstdDecompressor().decompress(content, _LARGEST_ZSTD_DICTIONARY)
        return self._zstd.ZstdDict(content)
