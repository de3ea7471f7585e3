"""Reads the pages in a WARC file (ISO 28500), the format in which web crawlers store responses.

The warcio library is not used. It can show a cut inside a record's content, but it takes many
other cuts in a `.warc.gz` for the normal end, and it reads a header of any length into memory.
"""

import gzip
from collections.abc import Iterator
from io import BufferedIOBase
from typing import NamedTuple

from html2rdf.iris import without_tracking
from html2rdf.page import Source, Unreadable, too_large
from html2rdf.redaction import without_login
from html2rdf.sources.archives.archive import Archive
from html2rdf.sources.archives.captures import (
    Capture,
    CapturedResponse,
    parse_headers,
    parse_response,
)
from html2rdf.sources.archives.revisits import SAME_URL_REVISIT, Revisit, Revisits
from html2rdf.sources.compression import READ_ERRORS
from html2rdf.sources.notices import BodilessRevisit, Notices

_LARGEST_HEADER_BYTES = 256 * 1024
"""The most bytes that the headers of one WARC record, or of one HTTP response, may have."""
_SKIP_BYTES = 1024 * 1024
_GONE_STATUSES = (301, 308, 404, 410)
"""The HTTP status codes which mean that a page is no longer at its URL, and will not return."""


class WarcContext(NamedTuple):
    """What the WARC reader works with: the archive, and collectors for warnings and revisits."""

    archive: Archive
    notices: Notices
    revisits: Revisits


def warc_pages(stream: BufferedIOBase, context: WarcContext) -> Iterator[Source]:
    """Yield the pages in a decompressed WARC stream. Damage raises `ValueError` or `EOFError`."""
    line = _next_nonblank_line(stream)
    if not line:
        raise EOFError
    while line:
        source = _read_record(stream, _read_warc_headers(line, stream), context)
        # Read ahead before yielding the page. Only what follows a record shows whether the record
        # had its stated length, and whether its gzip checksum was right.
        try:
            line = _next_nonblank_line(stream)
        except READ_ERRORS as error:
            is_bad_checksum = isinstance(error, gzip.BadGzipFile) and "CRC" in str(error)
            if source and not is_bad_checksum:
                yield source
            raise
        # The test is written this way round to accept a line that the end of the file cuts short.
        if not b"WARC/".startswith(line[:5]):
            raise ValueError("a record does not end where its Content-Length says")
        if source:
            yield source


def _next_nonblank_line(stream: BufferedIOBase) -> bytes:
    """Return the next line that is not blank, or no bytes at the end of the stream."""
    for _ in range(_LARGEST_HEADER_BYTES):
        line = stream.readline(_LARGEST_HEADER_BYTES)
        if not line.isspace():
            return line
    raise ValueError("the empty lines after a record do not end")


def _read_warc_headers(first_line: bytes, stream: BufferedIOBase) -> dict[str, str]:
    """Read the headers of a WARC record whose first line, such as `WARC/1.1`, has been read."""
    if not b"WARC/".startswith(first_line[:5]):
        raise ValueError("it does not start as a WARC file does")
    lines = []
    bytes_left = _LARGEST_HEADER_BYTES
    while (line := stream.readline(bytes_left)) not in (b"\r\n", b"\n"):
        bytes_left -= len(line)
        if not bytes_left:
            raise ValueError("a record's header does not end")
        if not line.endswith(b"\n"):
            raise EOFError
        lines.append(line)
    return parse_headers(b"".join(lines))


def _read_record(
    stream: BufferedIOBase, headers: dict[str, str], context: WarcContext
) -> Source | None:
    """Read the content of one WARC record, and return its page, or None if it holds no page.

    Large content that is not a page, such as a video, is skipped without being held in memory.
    """
    if not headers.get("content-length", "").isdecimal():
        raise ValueError("a record has no valid Content-Length")
    length = int(headers["content-length"])
    start = _read_exactly(stream, min(length, _LARGEST_HEADER_BYTES))
    unread = length - len(start)
    record_type = headers.get("warc-type", "").lower()
    archive, notices, revisits = context
    failure = None
    if response := _response_in_record(record_type, headers, start):
        # wget puts the URL in angle brackets, as the grammar of WARC 1.0 did.
        target = without_login(headers.get("warc-target-uri", "").strip("<>"))
        address = without_tracking(target)
        date = headers.get("warc-date", "undated")
        digest = headers.get("warc-payload-digest", "")
        label = f"{archive.path}: {address} ({date})"
        # The key has no date, so that a new crawl's page replaces the previous crawl's.
        key = address
        record_id = f"{date} {headers.get('warc-record-id')}"
        identified_type = headers.get("warc-identified-payload-type")
        if reason := response.reason_to_skip(identified_type, archive.accept):
            notices.pass_over_capture(reason, address, is_gone=response.status in _GONE_STATUSES)
        elif record_type == "revisit":
            if headers.get("warc-refers-to-target-uri", "").strip("<>") == target:
                notices.revisits.append(BodilessRevisit(label, address, digest, SAME_URL_REVISIT))
            else:
                revisits.add(digest or "no digest", Revisit(label, key, address, record_id))
        elif "warc-truncated" in headers or "warc-segment-number" in headers:
            reason = "is incomplete: the record holds only a part of the page"
            failure = Unreadable(label, reason, key=key)
        elif len(response.body) + unread > archive.size_limit:
            failure = Unreadable(label, str(too_large(archive.size_limit)), key=key)
        else:
            response = response._replace(body=response.body + _read_exactly(stream, unread))
            return Capture(label, key, address, record_id, digest, response)
    while unread:
        unread -= len(_read_exactly(stream, min(unread, _SKIP_BYTES)))
    return failure


def _response_in_record(
    record_type: str, headers: dict[str, str], block: bytes
) -> CapturedResponse | None:
    """Return the content of a WARC record as an HTTP response, with status 200 if it has none.

    Returns None for a record that holds a request, a DNS lookup or the crawler's own notes.
    """
    address = headers.get("warc-target-uri", "").lstrip("<").lower()
    if address.startswith(("dns:", "metadata:", "urn:pageinfo:")):
        return None
    if record_type in ("response", "revisit") and (response := parse_response(block)):
        return response
    if record_type == "revisit":
        return CapturedResponse(200, {}, b"")
    if record_type in ("response", "resource", "conversion"):
        return CapturedResponse(200, {"content-type": headers.get("content-type", "")}, block)
    return None


def _read_exactly(stream: BufferedIOBase, length: int) -> bytes:
    data = stream.read(length)
    if len(data) < length:
        raise EOFError
    return data
