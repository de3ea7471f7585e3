"""Reading a local RDF file, such as SHACL shapes or a thesaurus, without using the network."""

import json
import os
from pathlib import Path
from typing import Any

from rdflib import Dataset, Graph
from rdflib.util import guess_format

from html2rdf.errors import InvalidValue, printable, quoted

_WITH_NAMED_GRAPHS = ("json-ld", "trig", "nquads", "trix")
_GZIP_AND_ZIP_SIGNATURES = (b"\x1f\x8b", b"PK\x03\x04")
_MAX_REASON_LENGTH = 300


def read_graph(path: str | os.PathLike[str]) -> Graph:
    """Read an RDF file into one rdflib graph, which merges any named graphs in the file.

    Raise `InvalidValue` on failure. Its message, such as "is compressed; unpack it", is meant to
    follow the file's name.
    """
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InvalidValue(f"cannot be read: {error.strerror}") from None
    if content.startswith(_GZIP_AND_ZIP_SIGNATURES):
        raise InvalidValue("is compressed; unpack it")
    format = guess_format(str(path)) or ("xml" if content.startswith(b"<?xml ") else None)
    if format not in ("xml", "nt", *_WITH_NAMED_GRAPHS):
        format = "turtle"
    dataset = Dataset(default_union=True)
    graph = Graph(bind_namespaces="core")
    try:
        # Turtle and JSON are always UTF-8, while XML declares its own encoding.
        data = content if format in ("xml", "trix") else content.decode("utf-8-sig")
        if format == "json-ld":
            json.loads(data, object_hook=_refuse_remote_context)
        target = dataset if format in _WITH_NAMED_GRAPHS else graph
        target.parse(data=data, format=format, publicID=Path(path).absolute().as_uri())
    except Exception as error:  # rdflib's parsers share no exception class.
        reason = printable(" ".join(str(error).split()))[:_MAX_REASON_LENGTH]
        raise InvalidValue(f"cannot be read as {format}: {reason}") from None
    if target is dataset:
        graph += dataset.triples((None, None, None))
        graph.namespace_manager = dataset.namespace_manager
    return graph


def _refuse_remote_context(node: dict[str, Any]) -> dict[str, Any]:
    """Return a JSON-LD object unchanged, or raise `ValueError` if it names a context to fetch."""
    contexts = [node.get("@context"), node.get("@import")]
    for context in contexts:
        if isinstance(context, list):
            contexts += context
        elif isinstance(context, str):
            raise ValueError(f"the context {quoted(context)} is not fetched; put it in the file")
    return node
