"""An HTTP response as it was captured, and the page in it."""

import re
import zlib
from typing import NamedTuple

from html2rdf import iris
from html2rdf.errors import InvalidValue, PageError
from html2rdf.page import Page
from html2rdf.sources.responses import PAGE_STATUSES, NotHtml, content_in, page_in, require_markup

_STATUS_LINE = re.compile(rb"HTTP/[0-9.]+ +([0-9]{3})")
_HEAD_END = re.compile(rb"\n\r?\n")
_FOLD = re.compile(r"\r?\n[ \t]+")
_CHUNK_SIZE = re.compile(rb"([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\n]*|\r?)\n")
_PARTIAL_CONTENT = 206


class Response(NamedTuple):
    status: int
    fields: dict[str, str]
    body: bytes

    def why_no_page(self, identified_type: str | None) -> str | None:
        """`identified_type` is what the crawler took the body for, if the server did not say."""
        if self.status not in PAGE_STATUSES and self.status != _PARTIAL_CONTENT:
            return f"HTTP {self.status}"
        is_coded = "content-encoding" in self.fields or "transfer-encoding" in self.fields
        try:
            require_markup(
                self.fields.get("content-type") or identified_type, b"" if is_coded else self.body
            )
        except NotHtml:
            return "not HTML"
        return None


class Capture(NamedTuple):
    label: str
    key: str
    address: str
    record: str
    """Tells it from other captures of the address."""
    digest: str
    """Of its body, as the crawler wrote it. Revisits refer to it."""
    response: Response

    @property
    def iri(self) -> None:
        """Captures may share one, so none is claimed before the page is read."""

    @property
    def stamp(self) -> None:
        """Only its content tells whether it has changed."""

    @property
    def size(self) -> int:
        return len(self.response.body) * (5 if "content-encoding" in self.response.fields else 1)

    def load(self, size_limit: int) -> Page:
        try:
            iri = iris.resolve("", self.address)
        except InvalidValue:
            raise PageError("has no valid, absolute WARC-Target-URI") from None
        fields = self.response.fields
        markup = content_in(_whole_body(self.response), fields, size_limit)
        # Not every tool gives each record an identifier of its own.
        variant = f"{self.record} {zlib.crc32(markup)}"
        page = page_in(markup, fields.get("content-type"), iri, variant)
        page.origin = self.label
        return page


def fields_in(head: bytes) -> dict[str, str]:
    """The headers of a record or a response, by lower-case name. Of two, the last counts."""
    text = head.decode("utf-8", "surrogateescape")
    if "\n " in text or "\n\t" in text:
        text = _FOLD.sub(" ", text)
    lines = (line.partition(":") for line in text.split("\n"))
    return {name.strip().lower(): value.strip() for name, _, value in lines}


def split_response(block: bytes) -> Response | None:
    """None if the block is of another protocol, such as DNS."""
    start = 0
    while status := _STATUS_LINE.match(block, start):
        head_end = _HEAD_END.search(block, start)
        end = head_end.end() if head_end else len(block)
        if not status[1].startswith(b"1"):  # An interim response comes before the real one.
            return Response(int(status[1]), fields_in(block[start:end]), block[end:])
        start = end
    return None


def _whole_body(response: Response) -> bytes:
    status, fields, body = response
    if status == _PARTIAL_CONTENT:
        whole = re.fullmatch(r"bytes 0-(\d{1,18})/(\d{1,18})", fields.get("content-range", ""))
        if not whole or int(whole[1]) + 1 != int(whole[2]):
            raise PageError("is incomplete: the server sent only a range of it")
    if "chunked" in fields.get("transfer-encoding", "").lower():
        return _joined_chunks(body) if _CHUNK_SIZE.match(body) else body
    length = fields.get("content-length", "")
    if "content-encoding" not in fields and length.isdecimal() and len(body) < float(length):
        raise PageError(f"is incomplete: the capture has {len(body):,} of its {length} bytes")
    return body


def _joined_chunks(body: bytes) -> bytes:
    chunks: list[bytes] = []
    at = 0
    while size_line := _CHUNK_SIZE.match(body, at):
        if not (size := int(size_line[1], 16)):
            return b"".join(chunks)
        at = size_line.end() + size
        if at >= len(body) or not body.startswith((b"\r\n", b"\n"), at):
            break
        chunks.append(body[size_line.end() : at])
        at = body.index(b"\n", at) + 1
    raise PageError("is incomplete: its chunked body breaks off")
