"""Parses a capture, which is an HTTP response stored in a WARC file, and makes a page of it."""

import re
import zlib
from typing import NamedTuple

from html2rdf import iris
from html2rdf.errors import InvalidValue, PageError
from html2rdf.page import Accept, Page
from html2rdf.sources.compression import TYPICAL_COMPRESSION_RATIO
from html2rdf.sources.responses import (
    PAGE_STATUSES,
    NotAPage,
    accepted_kinds,
    decompress_body,
    page_from_body,
    require_page,
)

_STATUS_LINE = re.compile(rb"HTTP/[0-9.]+ +([0-9]{3})")
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_HEADER_CONTINUATION = re.compile(r"\r?\n[ \t]+")
_CHUNK_SIZE_LINE = re.compile(rb"([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\n]*|\r?)\n")
_RANGE_FROM_START = r"bytes 0-(?P<last>\d{1,18})/(?P<total>\d{1,18})"
_PARTIAL_CONTENT = 206


class CapturedResponse(NamedTuple):
    """An HTTP response as a crawler stored it. The body may still be chunked and compressed."""

    status: int
    headers: dict[str, str]
    body: bytes

    def reason_to_skip(self, identified_type: str | None, accept: Accept) -> str | None:
        """Return why this response is not a page, such as "HTTP 404", or None if it is a page.

        `identified_type` is the crawler's guess of the media type, used if the server sent none.
        """
        if self.status not in PAGE_STATUSES and self.status != _PARTIAL_CONTENT:
            return f"HTTP {self.status}"
        content_type = self.headers.get("content-type") or identified_type
        is_encoded = "content-encoding" in self.headers or "transfer-encoding" in self.headers
        try:
            require_page(content_type, accept, b"" if is_encoded else self.body)
        except NotAPage:
            return f"not {accepted_kinds(accept)}"
        return None


class Capture(NamedTuple):
    """A page from a WARC file: one stored HTTP response, which `load` decompresses."""

    label: str
    key: str
    address: str
    """The URL that the crawler fetched."""
    record_id: str
    """The date and the ID of the WARC record. They tell apart several captures of one URL."""
    digest: str
    """The hash of the body, from `WARC-Payload-Digest`. Revisit records refer to a body by it."""
    response: CapturedResponse

    @property
    def iri(self) -> None:
        """Always None, so that the check for duplicate IRIs allows several captures of one URL.

        The page gets its IRI, `address`, when it is loaded.
        """

    @property
    def stamp(self) -> str | None:
        """The crawler's hash of the body, to compare a later revisit with, and then a checksum.

        It is None if the record has no hash. The checksum is there because the names of the page's
        resources depend on the record, and because the crawler's hash may be wrong.
        """
        if not self.digest:
            return None
        status, headers, body = self.response
        checksum = zlib.crc32(body, zlib.crc32(ascii((self.record_id, status, headers)).encode()))
        return f"{self.digest}\n{checksum}"

    @property
    def size(self) -> int:
        """The estimated size of the page's markup in bytes, after decompression."""
        size = len(self.response.body)
        if "content-encoding" in self.response.headers:
            return size * TYPICAL_COMPRESSION_RATIO
        return size

    def load(self, size_limit: int) -> Page:
        """Return the captured page. Raises `PageError` if it is incomplete, too big or not HTML."""
        try:
            iri = iris.resolve("", self.address)
        except InvalidValue:
            raise PageError("has no valid, absolute WARC-Target-URI") from None
        headers = self.response.headers
        markup = decompress_body(_complete_body(self.response), headers, size_limit)
        # The checksum is added because some tools give several records the same ID.
        variant = f"{self.record_id} {zlib.crc32(markup)}"
        page = page_from_body(markup, headers.get("content-type"), iri, variant)
        page.origin = self.label
        return page


def digest_in_stamp(stamp: str) -> str:
    """Return the hash of the body from the stamp of a `Capture`."""
    return stamp.partition("\n")[0]


def parse_headers(head: bytes) -> dict[str, str]:
    """Parse `Name: value` lines, of WARC or HTTP, into a dict with lower-case names.

    If a name is repeated, its last value is kept.
    """
    text = head.decode("utf-8", "surrogateescape")
    if "\n " in text or "\n\t" in text:
        text = _HEADER_CONTINUATION.sub(" ", text)
    lines = (line.partition(":") for line in text.split("\n"))
    return {name.strip().lower(): value.strip() for name, _, value in lines}


def parse_response(block: bytes) -> CapturedResponse | None:
    """Split the content of a WARC record into HTTP status, headers and body.

    Returns None if the content is not an HTTP response, as in a record of a DNS lookup.
    """
    start = 0
    while status := _STATUS_LINE.match(block, start):
        blank_line = _END_OF_HEADERS.search(block, start)
        end = blank_line.end() if blank_line else len(block)
        # An interim response, such as "100 Continue", comes before the real one.
        if not status[1].startswith(b"1"):
            return CapturedResponse(int(status[1]), parse_headers(block[start:end]), block[end:])
        start = end
    return None


def _complete_body(response: CapturedResponse) -> bytes:
    """Return a response's body with its chunks joined. Raises `PageError` if a part is missing."""
    status, headers, body = response
    if status == _PARTIAL_CONTENT:
        byte_range = re.fullmatch(_RANGE_FROM_START, headers.get("content-range", ""))
        if not byte_range or int(byte_range["last"]) + 1 != int(byte_range["total"]):
            raise PageError("is incomplete: the server sent only a range of it")
    if "chunked" in headers.get("transfer-encoding", "").lower():
        # Some crawlers join the chunks but keep the header.
        return _join_chunks(body) if _CHUNK_SIZE_LINE.match(body) else body
    length = headers.get("content-length", "")
    # `float`, because `int` refuses a text of thousands of digits.
    if "content-encoding" not in headers and length.isdecimal() and len(body) < float(length):
        raise PageError(f"is incomplete: the capture has {len(body):,} of its {length} bytes")
    return body


def _join_chunks(body: bytes) -> bytes:
    """Decode a body that was sent with `Transfer-Encoding: chunked`."""
    chunks: list[bytes] = []
    position = 0
    while size_line := _CHUNK_SIZE_LINE.match(body, position):
        size = int(size_line[1], 16)
        if not size:
            return b"".join(chunks)
        end = size_line.end() + size
        if end >= len(body) or not body.startswith((b"\r\n", b"\n"), end):
            break
        chunks.append(body[size_line.end() : end])
        position = body.index(b"\n", end) + 1
    raise PageError("is incomplete: its chunked body breaks off")
