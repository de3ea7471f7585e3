"""The pages in a tar file."""

import tarfile
from collections.abc import Iterator
from typing import Any, Self

from html2rdf.page import Source
from html2rdf.sources.archives.archive import Archive, Member, page_name

_LONGEST_HEADER = 1 << 20
_MORE_HEADER = (tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK, b"x", b"X", b"g")


class _StrictHeader(tarfile.TarInfo):
    """`tarfile` takes a missing, short or garbled header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, tar: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(tar)
        except tarfile.HeaderError as error:
            if tar.fileobj.tell() < tar.offset + tarfile.BLOCKSIZE:
                raise EOFError from None
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise ValueError("a member has no valid tar header") from None

    def _proc_member(self, tar: tarfile.TarFile) -> Any:
        # The hook that `tarfile` has for subclasses. It would read such a header whole.
        if self.type in _MORE_HEADER and self.size > _LONGEST_HEADER:
            raise ValueError("a member's header is over 1 MB")
        return super()._proc_member(tar)  # type: ignore[misc]


def tar_pages(archive: Archive) -> Iterator[Source]:
    with archive.stream() as stream:
        try:
            # Reading on past an end mark finds the pages of tar files that were joined.
            while _skip_padding(stream):
                with tarfile.TarFile(
                    fileobj=stream, tarinfo=_StrictHeader, encoding="utf-8"
                ) as tar:
                    yield from _members(tar, archive)
        except tarfile.TarError as error:
            raise (ValueError(error) if stream.read(1) else EOFError) from None
        except RecursionError:
            raise ValueError("a member's headers do not end") from None


def _members(tar: tarfile.TarFile, archive: Archive) -> Iterator[Source]:
    while member := tar.next():
        tar.members.clear()  # type: ignore[attr-defined]
        if not (name := page_name(member.name)):
            continue
        if member.issym() or member.islnk():
            yield archive.link(name)
        elif member.size > archive.size_limit:
            yield archive.oversized(archive.label(name))
        elif member.isfile() and (file := tar.extractfile(member)):
            yield Member(archive, name, file.read(), member.size)


def _skip_padding(stream: Any) -> bool:
    """Whether anything follows the zeros."""
    while ahead := stream.peek(tarfile.BLOCKSIZE):
        rest = ahead.lstrip(b"\0")
        stream.read(len(ahead) - len(rest))
        if rest:
            return True
    return False
