"""Decompression that stops at the size limit, and never takes a cut stream for a whole one."""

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
from html2rdf.sources.zstd import DICTIONARY_MARK, FRAME_MARK, open_zstd

DAMAGE = (EOFError, OSError, ValueError, zlib.error, lzma.LZMAError)
"""What reading bad bytes raises. `EOFError` says that they end too soon."""
_FORMAT = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9]1AY&SY)|(?P<lzma>\xfd7zXZ\0)|(?P<zstd>%s|%s)"
    % (re.escape(FRAME_MARK), re.escape(DICTIONARY_MARK))
)


@contextmanager
def unpacked(path: str) -> Iterator[Any]:
    """A file or `-`, decompressed."""
    with (
        nullcontext(_standard_input()) if path == "-" else open(path, "rb") as file,
        decompressed(file) as stream,
    ):
        yield stream


def _standard_input() -> Any:
    """A caller may have put bytes in memory there, which cannot be peeked at."""
    stream: Any = sys.stdin.buffer
    return stream if hasattr(stream, "peek") else io.BufferedReader(io.BytesIO(stream.read()))


def decompressed(file: Any) -> AbstractContextManager[Any]:
    """Goes by the first bytes. A name cannot tell: browsers unpack a `.gz` and keep its name."""
    if not (found := _FORMAT.match(file.peek(10))):
        return nullcontext(file)
    name = str(found.lastgroup)
    return open_zstd(file) if name == "zstd" else import_module(name).open(file)


def head_of(path: str) -> bytes:
    """The start of a file's content, or nothing where reading it will tell what is wrong."""
    if os.path.isfile(path):
        with suppress(UsageError, *DAMAGE), unpacked(os.path.join(".", path)) as stream:
            return bytes(stream.peek(HEAD_BYTES)[:HEAD_BYTES])
    return b""


def read_page(file: IO[bytes], size_limit: int, expected_size: int = 0) -> bytes:
    """Read one page, compressed or not, without ever holding much more than the limit."""
    if expected_size > size_limit:
        raise too_large(size_limit)
    markup = file.read() if expected_size else file.read(size_limit + 1)
    if (found := _FORMAT.match(markup)) and len(markup) <= size_limit:
        try:
            with decompressed(io.BufferedReader(io.BytesIO(markup))) as stream:
                markup = stream.read(size_limit + 1)
        except DAMAGE as error:
            raise PageError(f"is damaged {found.lastgroup}: {error}") from None
        except UsageError as error:
            raise PageError(str(error)) from None
    if len(markup) > size_limit:
        raise too_large(size_limit)
    return markup


def expand(decompressor: Any, data: bytes, size_limit: int) -> bytes:
    """Decompress one whole stream, without ever holding much more than the limit."""
    try:
        content: bytes = decompressor.decompress(data, size_limit + 1)
    except DAMAGE as error:
        raise PageError(f"cannot be decompressed: {error}") from None
    if len(content) > size_limit:
        raise too_large(size_limit)
    if not decompressor.eof:
        raise PageError("cannot be decompressed: it is cut short")
    return content


def decoded(body: bytes, coding: str, size_limit: int) -> bytes:
    """Undo one of HTTP's content codings. The body is not empty."""
    if coding in ("gzip", "x-gzip", "zstd"):
        return read_page(io.BytesIO(body), size_limit, len(body))
    if coding == "deflate":
        # Servers send it both with zlib's header and without.
        has_header = body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
        window = zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS
        return expand(zlib.decompressobj(window), body, size_limit)
    if coding == "br":
        return _from_brotli(body, size_limit)
    if coding == "compress":
        raise PageError("has the content encoding compress, not gzip, deflate, br or zstd")
    # Browsers, too, pass over what is no coding, such as the name of a charset.
    return body


def _from_brotli(body: bytes, size_limit: int) -> bytes:
    try:
        with needs_extra("warc", "its brotli body"):
            import brotlicffi
    except UsageError as error:
        raise PageError(str(error)) from None
    decompressor, content = brotlicffi.Decompressor(), bytearray()
    try:
        # Piece by piece, because it allocates as much as it is allowed to give.
        while piece := decompressor.decompress(body, output_buffer_limit=1 << 18):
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
