"""Reads the pages in a tar archive, as a stream."""

import tarfile
from collections.abc import Iterator
from typing import Any

from html2rdf.page import Source
from html2rdf.sources.archives.archive import Archive, Member
from html2rdf.sources.notices import Notices

_LARGEST_HEADER_BYTES = 1024 * 1024
_SKIP_BYTES = 1024 * 1024


class _ForwardFile:
    """A file object for `tarfile` that reads the rest of a stream, and can seek only forward.

    Position 0 is wherever the stream was when this object was made. The stream may be a pipe.
    """

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._position = 0
        self.read_budget = _LARGEST_HEADER_BYTES
        """How many more bytes `tarfile` may read. Without a limit it loads a header of any size."""

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        while self._position < position:
            self._read_exactly(min(position - self._position, _SKIP_BYTES))

    def read(self, size: int) -> bytes:
        self.read_budget -= size
        if self.read_budget < 0:
            raise ValueError("a member's header is over 1 MB")
        return self._read_exactly(size)

    def _read_exactly(self, size: int) -> bytes:
        data = bytes(self._stream.read(size))
        if len(data) < size:
            raise EOFError
        self._position += size
        return data


def tar_pages(stream: Any, archive: Archive, notices: Notices) -> Iterator[Source]:
    """Yield the pages in a tar archive, in stored order. Damage raises `ValueError` or `EOFError`.

    Each member is opened with a new `TarFile`. A single `TarFile` would keep every member's header
    in memory, and would treat a damaged header as the normal end of the archive.
    """
    while _skip_padding(stream):
        rest: Any = _ForwardFile(stream)
        try:
            tar = tarfile.TarFile(fileobj=rest, encoding="utf-8")
            member = tar.next()
            if not member or member.size < 0:
                raise tarfile.ReadError
        except (tarfile.TarError, RecursionError):
            raise ValueError("a member has no valid tar header") from None
        rest.read_budget += member.size
        if name := archive.page_name(member.name, notices):
            if member.issym() or member.islnk():
                yield archive.link_member(name)
            elif member.size > archive.size_limit:
                yield archive.oversized_member(name)
            elif member.isfile() and (file := tar.extractfile(member)):
                yield Member(archive, name, file.read(), member.size)
        rest.seek(tar.offset)


def _skip_padding(stream: Any) -> bool:
    """Skip the zero bytes that come next in a tar stream, and return whether a member follows.

    A block of zeros marks the end of a tar, but more members follow if two tars were concatenated.
    Raises `EOFError` if the stream ends without that block.
    """
    zero_count = 0
    while ahead := stream.peek(tarfile.BLOCKSIZE):
        after_zeros = ahead.lstrip(b"\0")
        zero_count += len(stream.read(len(ahead) - len(after_zeros)))
        if after_zeros:
            return True
    if zero_count < tarfile.BLOCKSIZE:
        raise EOFError
    return False
