"""An HTTP response as it was captured, and the page in it."""

import re
import zlib
from typing import NamedTuple

from html2rdf import iris
from html2rdf.errors import Misfit, PageError
from html2rdf.page import Page
from html2rdf.sources.compression import decoded
from html2rdf.sources.content_type import content_type

_STATUS_LINE = re.compile(rb"HTTP/[0-9.]+ +([0-9]{3})")
_HEAD_END = re.compile(rb"\n\r?\n")
_FOLD = re.compile(r"\r?\n[ \t]+")
_CHUNK_SIZE = re.compile(rb"([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\n]*|\r?)\n")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?A-Za-z]")
_DOCUMENT = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)", re.I)
_NO_CONTENT = (204, 205)
_PARTIAL_CONTENT = 206


class Response(NamedTuple):
    status: int
    fields: dict[str, str]
    body: bytes

    def is_page(self, identified_type: str | None) -> bool:
        """`identified_type` is what the crawler took the body for, if the server did not say."""
        if not 200 <= self.status < 300 or self.status in _NO_CONTENT:
            return False
        kind = content_type(self.fields.get("content-type") or identified_type)
        return kind.is_html if kind.media_type else bool(_DOCUMENT.match(self.body))


class Capture(NamedTuple):
    label: str
    address: str
    record: str
    """Tells it from other captures of the address."""
    response: Response

    @property
    def iri(self) -> None:
        """Captures may share one, so none is claimed before the page is read."""

    @property
    def size(self) -> int:
        return len(self.response.body) * (5 if "content-encoding" in self.response.fields else 1)

    def load(self, size_limit: int) -> Page:
        try:
            iri = iris.resolve("", self.address)
        except Misfit:
            raise PageError("has no valid, absolute WARC-Target-URI") from None
        markup = _content(self.response, size_limit)
        media_type, encoding = content_type(self.response.fields.get("content-type"))
        # Not every tool gives each record an identifier of its own.
        variant = f"{self.record} {zlib.crc32(markup)}"
        return Page(
            markup,
            iri,
            origin=self.label,
            encoding=encoding,
            media_type=media_type,
            variant=variant,
        )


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


def _content(response: Response, size_limit: int) -> bytes:
    """Some crawlers store a body decoded and keep its headers, so each coding is looked for."""
    status, fields, body = response
    if status == _PARTIAL_CONTENT:
        whole = re.fullmatch(r"bytes 0-(\d{1,18})/(\d{1,18})", fields.get("content-range", ""))
        if not whole or int(whole[1]) + 1 != int(whole[2]):
            raise PageError("is incomplete: the server sent only a range of it")
    codings = f"{fields.get('content-encoding', '')},{fields.get('transfer-encoding', '')}"
    names = codings.lower().replace(",", " ").split()
    length = fields.get("content-length", "")
    if not names and length.isdecimal() and len(body) < float(length):
        raise PageError(f"is incomplete: the capture has {len(body):,} of its {length} bytes")
    for name in reversed(names):
        if not body or _MARKUP.match(body):
            break
        if name != "chunked":
            body = decoded(body, name, size_limit)
        elif _CHUNK_SIZE.match(body):
            body = _joined_chunks(body)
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
