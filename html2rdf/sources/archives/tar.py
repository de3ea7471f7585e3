"""The pages in a tar file."""

import tarfile
from collections.abc import Iterator
from typing import Any

from html2rdf.page import Source
from html2rdf.sources.archives.archive import Archive, Member
from html2rdf.sources.notices import Notices


class _FromHere:
    """The rest of a stream, which may be a pipe, as a file that goes only forward."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._position = stream, 0
        self.ration = 1 << 20
        """How much may be read. `tarfile` would take a header of any length into memory."""

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        while self._position < position:
            self._take(min(position - self._position, 1 << 20))

    def read(self, size: int) -> bytes:
        self.ration -= size
        if self.ration < 0:
            raise ValueError("a member's header is over 1 MB")
        return self._take(size)

    def _take(self, size: int) -> bytes:
        if len(data := bytes(self._stream.read(size))) < size:
            raise EOFError
        self._position += size
        return data


def tar_pages(stream: Any, archive: Archive, notices: Notices) -> Iterator[Source]:
    """Each member is opened by itself: a `TarFile` keeps them all, and takes damage for the end."""
    while _skip_padding(stream):
        rest: Any = _FromHere(stream)
        try:
            tar = tarfile.TarFile(fileobj=rest, encoding="utf-8")
            if not (member := tar.next()) or member.size < 0:
                raise tarfile.ReadError
        except (tarfile.TarError, RecursionError):
            raise ValueError("a member has no valid tar header") from None
        rest.ration += member.size
        if name := archive.page_name(member.name, notices):
            if member.issym() or member.islnk():
                yield archive.link(name)
            elif member.size > archive.size_limit:
                yield archive.oversized(name)
            elif member.isfile() and (file := tar.extractfile(member)):
                yield Member(archive, name, file.read(), member.size)
        rest.seek(tar.offset)


def _skip_padding(stream: Any) -> bool:
    """Whether a member follows. One may follow the end mark, where tar files were joined."""
    zeros = 0
    while ahead := stream.peek(tarfile.BLOCKSIZE):
        rest = ahead.lstrip(b"\0")
        zeros += len(stream.read(len(ahead) - len(rest)))
        if rest:
            return True
    if zeros < tarfile.BLOCKSIZE:
        raise EOFError
    return False
