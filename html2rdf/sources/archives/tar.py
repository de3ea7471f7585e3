"""The pages in a tar file."""

import tarfile
from collections.abc import Iterator
from typing import Any

from html2rdf.page import Source
from html2rdf.sources.archives.archive import Archive, Member, page_name
from html2rdf.sources.compression import unpacked


class _Rationed:
    """The stream as `tarfile` sees it, which would read a header of any length into memory."""

    def __init__(self, stream: Any) -> None:
        self._stream, self.tell, self.seek = stream, stream.tell, stream.seek
        self.ration = 1 << 20

    def read(self, size: int) -> bytes:
        self.ration -= size
        if self.ration < 0:
            raise ValueError("a member's header is over 1 MB")
        if len(data := bytes(self._stream.read(size))) < size:
            raise EOFError
        return data


def tar_pages(archive: Archive) -> Iterator[Source]:
    """Each member is opened by itself: a `TarFile` keeps them all, and takes damage for the end."""
    with unpacked(archive.path) as stream:
        while _skip_padding(stream):
            rationed: Any = _Rationed(stream)
            try:
                tar = tarfile.TarFile(fileobj=rationed, encoding="utf-8")
                if not (member := tar.next()) or member.size < 0:
                    raise tarfile.ReadError
            except (tarfile.TarError, RecursionError):
                raise ValueError("a member has no valid tar header") from None
            rationed.ration += member.size
            if name := page_name(member.name):
                if member.issym() or member.islnk():
                    yield archive.link(name)
                elif member.size > archive.size_limit:
                    yield archive.oversized(name)
                elif member.isfile() and (file := tar.extractfile(member)):
                    yield Member(archive, name, file.read(), member.size)
            stream.seek(tar.offset)


def _skip_padding(stream: Any) -> bool:
    """Whether a member follows. One may follow the end mark, where tar files were joined."""
    start = stream.tell()
    while ahead := stream.peek(tarfile.BLOCKSIZE):
        rest = ahead.lstrip(b"\0")
        stream.read(len(ahead) - len(rest))
        if rest:
            return True
    if stream.tell() - start < tarfile.BLOCKSIZE:
        raise EOFError
    return False
