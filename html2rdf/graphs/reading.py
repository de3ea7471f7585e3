"""Reading an RDF file of any syntax as N-Quads in one spelling, so that equal terms are equal text.

Lexical forms stay as written. Nothing but the file itself is read: pyoxigraph loads no JSON-LD
context and no external XML entity.
"""

import codecs
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.parsers import expat

import pyoxigraph
from pyoxigraph import RdfFormat

from html2rdf.errors import UsageError, printable
from html2rdf.graphs.rare_formats import RARE_FORMATS
from html2rdf.sources.compression import READ_ERRORS, decompressing_reader
from html2rdf.terms import RDF

_QUADS_PER_PART = 200_000
_HEAD_BYTES = 64 * 1024
_BLOCK_BYTES = 256 * 1024
_MAX_REASON_LENGTH = 200
_BASE = "file:///"
"""The base of relative IRIs. It is the same for all files, so that copies of a file are equal."""

_PARSERS = {
    "N-Triples": RdfFormat.N_TRIPLES,
    "N-Quads": RdfFormat.N_QUADS,
    "Turtle or TriG": RdfFormat.TRIG,
    "N3": RdfFormat.N3,
    "JSON-LD": RdfFormat.JSON_LD,
    "RDF/XML": RdfFormat.RDF_XML,
}
_BY_EXTENSION = {"nt": "N-Triples", "nq": "N-Quads", "nquads": "N-Quads"}
_XML = re.compile(rb"<(?:[?!]|[\w:.-]+\s|html>)", re.I).match
_JSON = re.compile(rb'\{\s*(?:"|\}\s*$)|\[\s*(?:\{|\]\s*$)').match
_JSON_LD = re.compile(rb'"@context"\s*:|^\[\s*(?:\]|\{.*?"(?:https?|urn):[^"]*"\s*:\s*\[)', re.S)
_OUR_JSON_LD = re.compile(rb'\{\r?\n  "@context": \{[^{}]*\},\r?\n  "@graph": \[').match
_LAST_JSON_LD_NODE = re.compile(rb"(?s:.*)\n    \},(?=\r?\n    \{)").match
"""Matches up to the comma before the last node that starts in a block of our JSON-LD."""
_HEXTUPLES = re.compile(rb'\[\s*"').match
_PATCH = re.compile(rb"(?:H|TX|PA|A|D) ").match
_TURTLE = re.compile(rb'^(?:@prefix |PREFIX |[^#"\n]*""")|^(?!#).* [;{]\r?\n', re.M).search
_QUAD = re.compile(
    rb'^(?:<[^ >]*>|_:\S+) <[^ >]*> (?:<[^ >]*>|_:\S+|"(?:[^"\\\n]|\\.)*"\S*) <[^ >]*> \.\r?$', re.M
).search
_RECORDS = "holds records, not RDF; write the run to a file such as out.ttl"


class RdfFile:
    """An RDF file, which may be compressed. The path `-` is standard input."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        self.prefixes: dict[str, str] = {}
        """The prefixes that the file declares. They are known once it has been read."""
        self._syntax = "RDF"
        self._parser: Any = None

    def parts(self, folder: Path, progress: Callable[[int, int | None], None]) -> Iterator[Path]:
        """Write the quads to a series of files in `folder`, and yield each one when it is whole.

        `progress` gets the bytes that have been read, and the file's size. A file that cannot be
        read, or is not RDF, raises `UsageError`.
        """
        with self._explaining_errors(), ExitStack() as stack:
            file: Any = sys.stdin.buffer
            if self.path != "-":
                file = stack.enter_context(open(self.path, "rb"))
            size = os.fstat(file.fileno()).st_size if file.seekable() else None
            source = _Source(
                stack.enter_context(decompressing_reader(file)),
                lambda unpacked: progress(file.tell() if size else unpacked, size),
            )
            quads = self._parse(source)
            for number in range(sys.maxsize):
                part = folder / f"{number}.nq"
                pyoxigraph.serialize(islice(quads, _QUADS_PER_PART), part, RdfFormat.N_QUADS)
                if not part.stat().st_size:
                    break
                yield part
            self.prefixes = dict(self._parser.prefixes) if self._parser else {}

    def _parse(self, source: Any) -> Iterator[Any]:
        self._syntax = self._choose_syntax(source.head.lstrip())
        if self._syntax in RARE_FORMATS:
            return RARE_FORMATS[self._syntax](source)
        if self._syntax == "RDF/XML":
            source.check_xml()
        if start := _OUR_JSON_LD(source.head):
            return chain.from_iterable(self._parse_json_ld_in_pieces(source, start[0]))
        self._parser = pyoxigraph.parse(source, _PARSERS[self._syntax], base_iri=_BASE)
        return chain(self._parser)

    def _parse_json_ld_in_pieces(self, source: "_Source", header: bytes) -> Iterator[list[Any]]:
        """Parse JSON-LD in our own layout as many small documents, which all get its `header`.

        pyoxigraph holds a whole document, unless each node has its `@type` before its `@id`.
        """
        piece, lines_before = bytearray(), 0
        while True:
            block = source.read()
            nodes = _LAST_JSON_LD_NODE(block)
            if block and not nodes:
                piece += block
                continue
            piece += nodes[0].removesuffix(b",") + b"]}" if nodes else b""
            try:
                self._parser = pyoxigraph.parse(bytes(piece), RdfFormat.JSON_LD, base_iri=_BASE)
                yield list(self._parser)
            except SyntaxError:
                # Fail again, with the line number that the mistake has in the whole file.
                whole = b"\n" * lines_before + piece
                yield list(pyoxigraph.parse(whole, RdfFormat.JSON_LD, base_iri=_BASE))
            if not nodes:
                return
            lines_before += piece.count(b"\n") - header.count(b"\n")
            piece = bytearray(header + block[nodes.end() :])

    def _choose_syntax(self, head: bytes) -> str:
        """Name the syntax by the first bytes, since `--format` lets a file have any extension."""
        name = re.sub(r"\.(gz|bz2|xz|zst)$", "", self.path.lower())
        extension = name.rpartition(".")[2]
        if _XML(head):
            if b"<TriX" in head or b"<trix" in head:
                return "TriX"
            if RDF.encode() in head and not re.search(rb"<html[\s>]", head, re.I):
                return "RDF/XML"
            raise self.error("is HTML or XML, not RDF; give a file that `html2rdf run` wrote")
        if _JSON(head):
            if not _JSON_LD.search(head) and not (extension == "jsonld" and b'"@' in head):
                raise self.error(_RECORDS)
            return "JSON-LD"
        if _HEXTUPLES(head):
            return "HexTuples"
        if _PATCH(head):
            return "RDF Patch"
        if extension in ("csv", "tsv"):
            raise self.error(_RECORDS)
        if extension == "n3":
            return "N3"
        if _TURTLE(head):
            return "Turtle or TriG"
        return "N-Quads" if _QUAD(head) else _BY_EXTENSION.get(extension, "Turtle or TriG")

    def error(self, message: str) -> UsageError:
        """Return an error that says `message` of this file."""
        name = "standard input" if self.path == "-" else printable(self.path)
        return UsageError(f"{name}: {message}")

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (SyntaxError, expat.ExpatError, MemoryError, *READ_ERRORS) as error:
            if isinstance(error, OSError) and error.strerror:
                raise self.error(f"cannot be read: {error.strerror}") from None
            reason = printable(str(getattr(error, "msg", error)))[:_MAX_REASON_LENGTH]
            if "LoadDocumentCallback" in reason:
                reason = "its @context is in another file, which is not fetched; put it in this one"
            elif "buffer maximal size" in reason:
                reason = "it has a value of more than 16 MB"
            raise self.error(f"cannot be read as {self._syntax}: {reason}") from None


class _Source:
    """A binary stream whose first bytes can be looked at, and which reports how far it is read."""

    def __init__(self, stream: Any, progress: Callable[[int], None]) -> None:
        # Windows PowerShell turns redirected output into UTF-16.
        if stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            stream = codecs.EncodedFile(stream, "utf-8", "utf-16")
        self._stream, self._progress = stream, progress
        self.head: bytes = stream.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
        self._block, self._position, self._total = self.head, 0, len(self.head)
        self._xml: Any = None

    def check_xml(self) -> None:
        """Refuse XML that is not well-formed. pyoxigraph takes a cut file for a whole one."""
        self._xml = expat.ParserCreate()
        self._xml.Parse(self.head)

    def read(self, size: int = _BLOCK_BYTES) -> bytes:
        """Return up to `size` bytes, and no bytes at the end."""
        if self._position >= len(self._block):
            self._block, self._position = self._stream.read(_BLOCK_BYTES), 0
            self._total += len(self._block)
            self._progress(self._total)
            if self._xml:
                self._xml.Parse(self._block, not self._block)
                self._xml = self._xml if self._block else None
        start = self._position
        self._position += size
        return bytes(self._block[start : self._position])
