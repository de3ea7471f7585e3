"""The pages in a WARC file (ISO 28500).

warcio is not used, because it gives what it has of a record or a body that is cut or damaged.
"""

import gzip
import re
from collections.abc import Iterator
from io import BufferedIOBase
from typing import NamedTuple

from html2rdf.iris import without_session
from html2rdf.page import Source, Unreadable, too_large
from html2rdf.sources.archives.archive import Archive
from html2rdf.sources.archives.responses import Capture, Response, fields_in, split_response
from html2rdf.sources.archives.revisits import REPEAT, Revisit, Revisits
from html2rdf.sources.compression import DAMAGE
from html2rdf.sources.notices import Notices

_HEAD_LIMIT = 1 << 18
"""The most that the headers of a record, or of a response, may take."""
_LEFT = (301, 308, 404, 410)
"""The statuses by which a page has left its address for good."""
_USERINFO = re.compile(r"(?<=://)[^/?#]*@")


class Reading(NamedTuple):
    archive: Archive
    notices: Notices
    revisits: Revisits


def warc_pages(stream: BufferedIOBase, reading: Reading) -> Iterator[Source]:
    if not (line := _next_line(stream)):
        raise EOFError
    while line:
        source = _record(stream, _header(line, stream), reading)
        # What follows shows whether the record had its stated length, and its checksum.
        try:
            line = _next_line(stream)
        except DAMAGE as error:
            is_checksum = isinstance(error, gzip.BadGzipFile) and "CRC" in str(error)
            if source and not is_checksum:
                yield source
            raise
        if not b"WARC/".startswith(line[:5]):
            raise ValueError("a record does not end where its Content-Length says")
        if source:
            yield source


def _next_line(stream: BufferedIOBase) -> bytes:
    for _ in range(_HEAD_LIMIT):
        if not (line := stream.readline(_HEAD_LIMIT)).isspace():
            return line
    raise ValueError("the empty lines after a record do not end")


def _header(first_line: bytes, stream: BufferedIOBase) -> dict[str, str]:
    if not b"WARC/".startswith(first_line[:5]):
        raise ValueError("it does not start as a WARC file does")
    lines, room = [], _HEAD_LIMIT
    while (line := stream.readline(room)) not in (b"\r\n", b"\n"):
        if not (room := room - len(line)):
            raise ValueError("a record's header does not end")
        if not line.endswith(b"\n"):
            raise EOFError
        lines.append(line)
    return fields_in(b"".join(lines))


def _record(stream: BufferedIOBase, fields: dict[str, str], reading: Reading) -> Source | None:
    """Read a record's block to its end. Only a page is held in memory."""
    if not fields.get("content-length", "").isdecimal():
        raise ValueError("a record has no valid Content-Length")
    length = int(fields["content-length"])
    start = _read(stream, min(length, _HEAD_LIMIT))
    rest = length - len(start)
    kind, archive, source = fields.get("warc-type", "").lower(), reading.archive, None
    if response := _response(kind, fields, start):
        # wget puts the address in angle brackets, as the grammar of WARC 1.0 did.
        target = _USERINFO.sub("", fields.get("warc-target-uri", "").strip("<>"), count=1)
        address = without_session(target)
        date, digest = fields.get("warc-date", "undated"), fields.get("warc-payload-digest", "")
        # The key has no date, so that a new crawl's capture takes the place of the last one's.
        label, key = f"{archive.path}: {address} ({date})", address
        record = f"{date} {fields.get('warc-record-id')}"
        if reason := response.why_no_page(fields.get("warc-identified-payload-type")):
            reading.notices.pass_over_capture(reason, address, is_gone=response.status in _LEFT)
        elif kind == "revisit":
            if fields.get("warc-refers-to-target-uri", "").strip("<>") == target:
                reading.notices.pass_over_capture(REPEAT, address)
            else:
                reading.revisits.add(digest or "no digest", Revisit(label, key, address, record))
        elif "warc-truncated" in fields or "warc-segment-number" in fields:
            reason = "is incomplete: the record holds only a part of the page"
            source = Unreadable(label, reason, key=key)
        elif len(response.body) + rest > archive.size_limit:
            source = Unreadable(label, str(too_large(archive.size_limit)), key=key)
        else:
            whole = response._replace(body=response.body + _read(stream, rest))
            return Capture(label, key, address, record, digest, whole)
    while rest:
        rest -= len(_read(stream, min(rest, 1 << 20)))
    return source


def _response(kind: str, fields: dict[str, str], block: bytes) -> Response | None:
    """What a record captured, as a response. None for the crawler's requests and own notes."""
    address = fields.get("warc-target-uri", "").lstrip("<").lower()
    if address.startswith(("dns:", "metadata:", "urn:pageinfo:")):
        return None
    if kind in ("response", "revisit") and (response := split_response(block)):
        return response
    if kind == "revisit":
        return Response(200, {}, b"")
    if kind in ("response", "resource", "conversion"):
        return Response(200, {"content-type": fields.get("content-type", "")}, block)
    return None


def _read(stream: BufferedIOBase, length: int) -> bytes:
    data = stream.read(length)
    if len(data) < length:
        raise EOFError
    return data
