"""The pages in a zip file, and in the WARC files in it, which is what a WACZ file is.

`zipfile` reads only the directory. Members stay compressed until their page runs, where they are
expanded under the size limit, which `zipfile` cannot keep to for bzip2 and LZMA.
"""

import bz2
import io
import lzma
import os
import shutil
import stat
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from html2rdf.errors import PageError
from html2rdf.page import Source
from html2rdf.sources.archives.archive import Archive, Member
from html2rdf.sources.archives.warc import Reading, warc_pages
from html2rdf.sources.compression import decompressed, expand
from html2rdf.sources.kinds import archive_kind

_MEMBER_MARK, _DESCRIPTOR_MARK, _DIRECTORY_MARK = b"PK\3\4", b"PK\7\x08", b"PK\1\2"
_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_ENCRYPTED, _SIZES_FOLLOW, _UTF8_NAME = 0x1, 0x8, 0x800
_SIZE_IS_IN_ZIP64 = 0xFFFFFFFF


class _Entry(NamedTuple):
    name: str
    offset: int
    """Of its header."""
    flags: int
    method: int
    crc: int
    packed_size: int
    size: int
    is_link: bool = False


@dataclass(frozen=True, slots=True)
class _PackedMember(Member):
    method: int
    crc: int

    @property
    def stamp(self) -> str:
        return f"{self.size} {self.crc}"

    def content(self, size_limit: int) -> bytes:
        content = _unpack(self.data, self.method, self.size, size_limit)
        if zlib.crc32(content) != self.crc:
            raise PageError("is damaged: its checksum does not match")
        return content


def zip_pages(file: Any, reading: Reading) -> Iterator[Source]:
    archive = reading.archive
    with ExitStack() as stack:
        if not (isinstance(file, io.BufferedReader) and file.seekable()):
            # The directory is at the end, where a pipe cannot go and come back from.
            shutil.copyfileobj(file, file := stack.enter_context(tempfile.TemporaryFile()))
            file.seek(0)
        whole = _opened(file)
        for entry in _entries(whole) if whole else _without_directory(file):
            if whole and _is_warc(entry):
                yield from _captures(whole, entry, reading)
            elif name := archive.page_name(entry.name.replace("\\", "/"), reading.notices):
                yield _member(file, archive, name, entry)


def _is_warc(entry: _Entry) -> bool:
    is_bounded = entry.method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    is_plain = not (entry.is_link or entry.flags & _ENCRYPTED or "/._" in f"/{entry.name}")
    return is_bounded and is_plain and archive_kind(b"", entry.name) == "warc"


def _captures(whole: zipfile.ZipFile, entry: _Entry, reading: Reading) -> Iterator[Source]:
    info = next(info for info in whole.infolist() if info.header_offset == entry.offset)
    try:
        with whole.open(info) as member, decompressed(member) as stream:
            yield from warc_pages(stream, reading)
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise ValueError(error) from None


def _member(file: IO[bytes], archive: Archive, name: str, entry: _Entry) -> Source:
    if entry.is_link:
        return archive.link(name)
    if entry.flags & _ENCRYPTED:
        return archive.unreadable(name, "is encrypted; unpack the archive first")
    if max(entry.size, entry.packed_size) > archive.size_limit:
        return archive.oversized(name)
    try:
        _read_header(file, entry.offset)
    except (EOFError, ValueError, OSError):
        return archive.unreadable(name, "is damaged: it is not where the directory says")
    data = file.read(entry.packed_size)
    return _PackedMember(archive, name, data, entry.size, entry.method, entry.crc)


def _unpack(data: bytes, method: int, size: int, size_limit: int) -> bytes:
    if method == zipfile.ZIP_STORED:
        return data
    if method == zipfile.ZIP_DEFLATED:
        return expand(zlib.decompressobj(-zlib.MAX_WBITS), data, size_limit)
    if method == zipfile.ZIP_BZIP2:
        return expand(bz2.BZ2Decompressor(), data, size_limit)
    if method == zipfile.ZIP_LZMA:
        # With the size after its five bytes of properties, this is an `.lzma` file.
        alone = data[4:9] + size.to_bytes(8, "little") + data[9:]
        return expand(lzma.LZMADecompressor(lzma.FORMAT_ALONE), alone, size_limit)
    raise PageError(f"is compressed by zip method {method}; unpack the archive first")


def _opened(file: IO[bytes]) -> zipfile.ZipFile | None:
    """None if the directory is lost."""
    starts_with_member = file.read(4) == _MEMBER_MARK
    try:
        whole = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return None
    # What ends a file that was cut may be the directory of a zip inside it.
    if starts_with_member and all(info.header_offset for info in whole.infolist()):
        return None
    return whole


def _entries(whole: zipfile.ZipFile) -> list[_Entry]:
    """By name, as a folder's pages are ordered."""
    return sorted(
        _Entry(
            _name(info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_NAME else "cp437")),
            info.header_offset,
            info.flag_bits,
            info.compress_type,
            info.CRC,
            info.compress_size,
            info.file_size,
            stat.S_ISLNK(info.external_attr >> 16),
        )
        for info in whole.infolist()
    )


def _name(raw: bytes) -> str:
    # macOS and Info-ZIP write UTF-8 without the flag that says so.
    with suppress(UnicodeDecodeError):
        return raw.decode()
    return raw.decode("cp437")


def _without_directory(file: IO[bytes]) -> Iterator[_Entry]:
    """Go from header to header. It always ends by raising what is wrong."""
    offset, length = 0, file.seek(0, os.SEEK_END)
    while True:
        entry = _read_header(file, offset)
        if entry.flags & _SIZES_FOLLOW:
            entry = _measured(file, entry)
            offset = file.tell()
        elif (offset := file.tell() + entry.packed_size) > length:
            raise EOFError
        yield entry


def _read_header(file: IO[bytes], offset: int) -> _Entry:
    """Leaves the file at the member's data."""
    file.seek(offset)
    header = file.read(_HEADER.size)
    if len(header) < _HEADER.size or header.startswith(_DIRECTORY_MARK):
        raise EOFError
    mark, flags, method, crc, packed_size, size, name_length, extra_length = _HEADER.unpack(header)
    if mark != _MEMBER_MARK:
        raise ValueError("a member has no valid zip header")
    name, extra = _name(file.read(name_length)), file.read(extra_length)
    while packed_size == _SIZE_IS_IN_ZIP64 and len(extra) >= 20:
        kind, field_length, *sizes = struct.unpack_from("<HHQQ", extra)
        if kind == 1:
            size, packed_size = sizes
        extra = extra[4 + field_length :]
    return _Entry(name, offset, flags, method, crc, packed_size, size)


def _measured(file: IO[bytes], entry: _Entry) -> _Entry:
    """Find the end of a member that was written as a stream. Leaves the file after it."""
    start = file.tell()
    if entry.method == zipfile.ZIP_DEFLATED and not entry.flags & _ENCRYPTED:
        size = _skip_deflated(file)
    else:
        size = _skip_to_descriptor(file)
    end = file.tell()
    # The descriptor's mark is optional, and its two sizes take 8 or 16 bytes.
    tail = file.read(28)
    at = 4 if tail.startswith(_DESCRIPTOR_MARK) else 0
    if len(tail) < at + 4:
        raise EOFError
    is_short = tail[at + 12 :].startswith((_MEMBER_MARK, _DIRECTORY_MARK))
    file.seek(end + at + (12 if is_short else 20))
    crc = int.from_bytes(tail[at : at + 4], "little")
    return entry._replace(crc=crc, packed_size=end - start, size=size)


def _skip_deflated(file: IO[bytes]) -> int:
    """Gives the size of the content."""
    inflater, size = zlib.decompressobj(-zlib.MAX_WBITS), 0
    while not inflater.eof:
        if not (block := file.read(4096)):
            raise EOFError
        size += len(inflater.decompress(block))
    file.seek(-len(inflater.unused_data), os.SEEK_CUR)
    return size


def _skip_to_descriptor(file: IO[bytes]) -> int:
    """The descriptor is the first whose size is its own distance from the start."""
    start = position = file.tell()
    while len(block := file.read(1 << 16)) >= 16:
        at = -1
        while 0 <= (at := block.find(_DESCRIPTOR_MARK, at + 1)) <= len(block) - 16:
            packed_size, size = struct.unpack_from("<II", block, at + 8)
            if packed_size == position + at - start:
                file.seek(position + at)
                return int(size or packed_size)
        position = file.seek(-15, os.SEEK_CUR)
    raise EOFError
