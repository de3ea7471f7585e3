"""Zstandard, which is an extra before Python 3.14."""

import io
import sys
from importlib import import_module
from typing import Any

from html2rdf.errors import needs_extra

FRAME_MARK = b"\x28\xb5\x2f\xfd"
DICTIONARY_MARK = b"\x5d\x2a\x4d\x18"
"""A `.warc.zst` may start with a frame that holds the dictionary of all the others."""
_LARGEST_DICTIONARY = 1 << 24


class _Reader(io.RawIOBase):
    """Raises `ValueError` for damage, so that callers need not import the library's own error."""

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
            self._stream = self._stream or self._zstd.open(self._file, zstd_dict=self._dictionary())
            return int(self._stream.readinto1(buffer))
        except self._zstd.ZstdError as error:
            raise ValueError(str(error)) from None

    def _dictionary(self) -> Any:
        if not self._file.peek(4).startswith(DICTIONARY_MARK):
            return None
        size = int.from_bytes(self._file.read(8)[4:], "little")
        if size > _LARGEST_DICTIONARY:
            raise ValueError("its dictionary is over 16 MiB")
        content = self._file.read(size)
        if content.startswith(FRAME_MARK):
            content = self._zstd.ZstdDecompressor().decompress(content, _LARGEST_DICTIONARY)
        return self._zstd.ZstdDict(content)


def open_zstd(file: Any) -> io.BufferedReader:
    return io.BufferedReader(_Reader(file), 1 << 16)
