"""Decompression that stops at the size limit, and never takes a cut stream for a whole one."""

import bz2
import gzip
import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BytesIO
from typing import Any

from html2rdf.errors import PageError, UsageError, needs_extra
from html2rdf.page import too_large
from html2rdf.sources.files import read_page

DAMAGE = (EOFError, OSError, ValueError, zlib.error, lzma.LZMAError)
"""What reading bad bytes raises. `EOFError` says that they end too soon."""
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\0": lzma.open}
_OPENERS |= {b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)}


@contextmanager
def unpacked(path: str) -> Iterator[Any]:
    """A file or `-`, decompressed. The name cannot tell: browsers unpack a `.gz` and keep it."""
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        head = file.peek(10)  # type: ignore[union-attr]
        opener = next((o for magic, o in _OPENERS.items() if head.startswith(magic)), nullcontext)
        with opener(file) as stream:
            yield stream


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
    if coding in ("gzip", "x-gzip"):
        return read_page(BytesIO(body), size_limit, len(body))
    if coding == "deflate":
        # Servers send it both with zlib's header and without.
        has_header = body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
        window = zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS
        return expand(zlib.decompressobj(window), body, size_limit)
    if coding == "br":
        return _from_brotli(body, size_limit)
    if coding in ("zstd", "compress"):
        raise PageError(f"has the content encoding {coding}, not gzip, deflate or br")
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
