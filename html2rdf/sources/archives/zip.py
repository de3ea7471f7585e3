"""Reads the pages in a zip archive, and in any WARC files inside it, as in the WACZ format.

For pages, `zipfile` reads only the zip's directory. A page stays compressed until its worker
expands it under the size limit, which `zipfile` cannot enforce for bzip2 and LZMA.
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
from html2rdf.sources.archives.warc import WarcContext, warc_pages
from html2rdf.sources.compression import decompress_within_limit, decompressing_reader
from html2rdf.sources.kinds import archive_kind

# The structures of the zip format, named as in its specification (PKWARE's APPNOTE.TXT).
_LOCAL_HEADER_SIGNATURE = b"PK\3\4"
_LOCAL_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_DIRECTORY_SIGNATURE = b"PK\1\2"
_DESCRIPTOR_SIGNATURE = b"PK\7\x08"
_DESCRIPTOR = struct.Struct("<4sIII")
"""A zip data descriptor, which follows a member: signature, CRC, compressed size and size."""
_ZIP64_FIELD = struct.Struct("<HHQQ")
"""A zip header's extra field for large files: ID, length, size and compressed size."""
_ZIP64_FIELD_ID = 1
_SIZE_IS_IN_ZIP64_FIELD = 0xFFFFFFFF

_FLAG_ENCRYPTED = 0x1
_FLAG_HAS_DESCRIPTOR = 0x8
_FLAG_UTF8_NAME = 0x800

_INFLATE_BLOCK_BYTES = 4096
_SEARCH_BLOCK_BYTES = 64 * 1024


class _Entry(NamedTuple):
    """The description of one file in a zip archive: its name, position, sizes and compression."""

    name: str
    offset: int
    """The position of this file's local header in the zip archive, in bytes."""
    flags: int
    method: int
    crc: int
    compressed_size: int
    size: int
    is_link: bool = False


@dataclass(frozen=True, slots=True)
class _CompressedMember(Member):
    """A page file from a zip archive, whose bytes stay compressed until the page is loaded."""

    method: int
    crc: int

    @property
    def stamp(self) -> str:
        return f"{self.size} {self.crc}"

    def content(self, size_limit: int) -> bytes:
        content = _decompress_member(self.data, self.method, self.size, size_limit)
        if zlib.crc32(content) != self.crc:
            raise PageError("is damaged: its checksum does not match")
        return content


def zip_pages(file: Any, context: WarcContext) -> Iterator[Source]:
    """Yield the pages in a zip archive, including the pages of any WARC files inside it.

    A truncated zip yields the page files before the cut, and then raises `EOFError`.
    """
    archive = context.archive
    with ExitStack() as stack:
        if not (isinstance(file, io.BufferedReader) and file.seekable()):
            # A zip's directory is at its end, and a pipe cannot go there and come back.
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            file = copy
        zip_file = _open_directory(file)
        entries = _entries_in_directory(zip_file) if zip_file else _scan_entries(file)
        for entry in entries:
            if zip_file and _is_readable_warc(entry):
                yield from _pages_of_inner_warc(zip_file, entry, context)
            elif name := archive.page_name(entry.name.replace("\\", "/"), context.notices):
                yield _read_member(file, archive, name, entry)


def _is_readable_warc(entry: _Entry) -> bool:
    """Return whether a file in a zip is a WARC that `zipfile` can stream in bounded memory."""
    if entry.method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return False
    is_macos_metadata = "/._" in f"/{entry.name}"
    if entry.is_link or entry.flags & _FLAG_ENCRYPTED or is_macos_metadata:
        return False
    return archive_kind(b"", entry.name) == "warc"


def _pages_of_inner_warc(
    zip_file: zipfile.ZipFile, entry: _Entry, context: WarcContext
) -> Iterator[Source]:
    info = next(info for info in zip_file.infolist() if info.header_offset == entry.offset)
    try:
        with zip_file.open(info) as member, decompressing_reader(member) as stream:
            yield from warc_pages(stream, context)
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise ValueError(error) from None


def _read_member(file: IO[bytes], archive: Archive, name: str, entry: _Entry) -> Source:
    """Read one page file from a zip, still compressed. Return an `Unreadable` if that fails."""
    if entry.is_link:
        return archive.link_member(name)
    if entry.flags & _FLAG_ENCRYPTED:
        return archive.failed_member(name, "is encrypted; unpack the archive first")
    if max(entry.size, entry.compressed_size) > archive.size_limit:
        return archive.oversized_member(name)
    try:
        _read_local_header(file, entry.offset)
    except (EOFError, ValueError, OSError):
        return archive.failed_member(name, "is damaged: it is not where the directory says")
    data = file.read(entry.compressed_size)
    return _CompressedMember(archive, name, data, entry.size, entry.method, entry.crc)


def _decompress_member(data: bytes, method: int, size: int, size_limit: int) -> bytes:
    if method == zipfile.ZIP_STORED:
        return data
    if method == zipfile.ZIP_DEFLATED:
        return decompress_within_limit(zlib.decompressobj(-zlib.MAX_WBITS), data, size_limit)
    if method == zipfile.ZIP_BZIP2:
        return decompress_within_limit(bz2.BZ2Decompressor(), data, size_limit)
    if method == zipfile.ZIP_LZMA:
        # Zip stores a header of 4 bytes, 5 bytes of properties, and the stream. An `.lzma` file,
        # which Python can read, has the properties, the size in 8 bytes, and the stream.
        lzma_file = data[4:9] + size.to_bytes(8, "little") + data[9:]
        decompressor = lzma.LZMADecompressor(lzma.FORMAT_ALONE)
        return decompress_within_limit(decompressor, lzma_file, size_limit)
    raise PageError(f"is compressed by zip method {method}; unpack the archive first")


def _open_directory(file: IO[bytes]) -> zipfile.ZipFile | None:
    """Open a zip by the directory at its end. Return None if that is missing or damaged."""
    starts_with_member = file.read(4) == _LOCAL_HEADER_SIGNATURE
    try:
        zip_file = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return None
    # A truncated zip may end with the directory of another zip that is stored inside it. That
    # directory does not list the member at offset 0.
    if starts_with_member and all(info.header_offset for info in zip_file.infolist()):
        return None
    return zip_file


def _entries_in_directory(zip_file: zipfile.ZipFile) -> list[_Entry]:
    """Return the files that a zip's directory lists, sorted by name like the pages of a folder."""
    entries = []
    for info in zip_file.infolist():
        encoding = "utf-8" if info.flag_bits & _FLAG_UTF8_NAME else "cp437"
        entries.append(
            _Entry(
                _decode_name(info.orig_filename.encode(encoding)),
                info.header_offset,
                info.flag_bits,
                info.compress_type,
                info.CRC,
                info.compress_size,
                info.file_size,
                stat.S_ISLNK(info.external_attr >> 16),  # The upper half holds the Unix mode.
            )
        )
    return sorted(entries)


def _decode_name(raw: bytes) -> str:
    # macOS and Info-ZIP write UTF-8 without the flag that says so.
    with suppress(UnicodeDecodeError):
        return raw.decode()
    return raw.decode("cp437")


def _scan_entries(file: IO[bytes]) -> Iterator[_Entry]:
    """Yield the files of a zip that has lost its directory, by going from header to header.

    Such a zip is damaged, so this always ends by raising an error, usually `EOFError`.
    """
    offset = 0
    file_size = file.seek(0, os.SEEK_END)
    while True:
        entry = _read_local_header(file, offset)
        if entry.flags & _FLAG_HAS_DESCRIPTOR:
            entry = _measure_streamed_member(file, entry)
            offset = file.tell()
        else:
            offset = file.tell() + entry.compressed_size
            if offset > file_size:
                raise EOFError
        yield entry


def _read_local_header(file: IO[bytes], offset: int) -> _Entry:
    """Read the header of the zip member at `offset`, and leave `file` at the member's data."""
    file.seek(offset)
    header = file.read(_LOCAL_HEADER.size)
    if len(header) < _LOCAL_HEADER.size or header.startswith(_DIRECTORY_SIGNATURE):
        raise EOFError
    fields = _LOCAL_HEADER.unpack(header)
    signature, flags, method, crc, compressed_size, size, name_length, extra_length = fields
    if signature != _LOCAL_HEADER_SIGNATURE:
        raise ValueError("a member has no valid zip header")
    name = _decode_name(file.read(name_length))
    extra = file.read(extra_length)
    while compressed_size == _SIZE_IS_IN_ZIP64_FIELD and len(extra) >= _ZIP64_FIELD.size:
        field_id, field_length, *sizes = _ZIP64_FIELD.unpack_from(extra)
        if field_id == _ZIP64_FIELD_ID:
            size, compressed_size = sizes
        extra = extra[4 + field_length :]  # The ID and the length take 4 bytes themselves.
    return _Entry(name, offset, flags, method, crc, compressed_size, size)


def _measure_streamed_member(file: IO[bytes], entry: _Entry) -> _Entry:
    """Return `entry` with its sizes and CRC filled in, for a zip member whose header lacks them.

    A zip that was written as a stream has them in a "data descriptor" after the member's data.
    `file` must be at the start of the data, and is left after the descriptor.
    """
    data_start = file.tell()
    if entry.method == zipfile.ZIP_DEFLATED and not entry.flags & _FLAG_ENCRYPTED:
        size = _skip_deflated_data(file)
    else:
        size = _skip_to_descriptor(file)
    data_end = file.tell()
    # A descriptor is an optional signature, the CRC, and two sizes of either 4 or 8 bytes each.
    # Only the signature of whatever comes next shows which length the sizes have.
    short_length, long_length = 4 + 2 * 4, 4 + 2 * 8
    tail = file.read(len(_DESCRIPTOR_SIGNATURE) + long_length + len(_LOCAL_HEADER_SIGNATURE))
    crc_offset = len(_DESCRIPTOR_SIGNATURE) if tail.startswith(_DESCRIPTOR_SIGNATURE) else 0
    crc_bytes = tail[crc_offset : crc_offset + 4]
    if len(crc_bytes) < 4:
        raise EOFError
    next_signatures = (_LOCAL_HEADER_SIGNATURE, _DIRECTORY_SIGNATURE)
    is_short = tail.startswith(next_signatures, crc_offset + short_length)
    file.seek(data_end + crc_offset + (short_length if is_short else long_length))
    crc = int.from_bytes(crc_bytes, "little")
    return entry._replace(crc=crc, compressed_size=data_end - data_start, size=size)


def _skip_deflated_data(file: IO[bytes]) -> int:
    """Move `file` to the end of the deflate stream at its position. Return the expanded size."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    size = 0
    while not inflater.eof:
        block = file.read(_INFLATE_BLOCK_BYTES)
        if not block:
            raise EOFError
        size += len(inflater.decompress(block))
    file.seek(-len(inflater.unused_data), os.SEEK_CUR)
    return size


def _skip_to_descriptor(file: IO[bytes]) -> int:
    """Move `file` from a zip member's data to the descriptor after it. Return the member's size.

    The data may contain the descriptor's signature by chance. The true descriptor is the first
    whose "compressed size" equals its own distance from the start of the data.
    """
    data_start = block_start = file.tell()
    while len(block := file.read(_SEARCH_BLOCK_BYTES)) >= _DESCRIPTOR.size:
        index = block.find(_DESCRIPTOR_SIGNATURE)
        while 0 <= index <= len(block) - _DESCRIPTOR.size:
            _, _, compressed_size, size = _DESCRIPTOR.unpack_from(block, index)
            if compressed_size == block_start + index - data_start:
                file.seek(block_start + index)
                return int(size or compressed_size)
            index = block.find(_DESCRIPTOR_SIGNATURE, index + 1)
        # The blocks overlap, so that a descriptor on the border of two is not missed.
        block_start = file.seek(-(_DESCRIPTOR.size - 1), os.SEEK_CUR)
    raise EOFError
