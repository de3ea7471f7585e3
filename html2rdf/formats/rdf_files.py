"""Reading an RDF file that the user names, such as shapes or a thesaurus. Nothing is fetched."""

import json
import os
from pathlib import Path
from typing import Any

from rdflib import Dataset, Graph
from rdflib.util import guess_format

from html2rdf.errors import InvalidValue, printable, quoted

_WITH_NAMED_GRAPHS = ("json-ld", "trig", "nquads", "trix")


def read_graph(path: str | os.PathLike[str]) -> Graph:
    """The union of its graphs. Raises `InvalidValue`, whose message follows the name."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InvalidValue(f"cannot be read: {error.strerror}") from None
    if content.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise InvalidValue("is compressed; unpack it")
    format = guess_format(str(path)) or ("xml" if content.startswith(b"<?xml ") else None)
    if format not in ("xml", "nt", *_WITH_NAMED_GRAPHS):
        format = "turtle"
    dataset = Dataset(default_union=True)
    graph = Graph(bind_namespaces="core")
    try:
        # Turtle and JSON have no other encoding; XML names its own.
        data = content if format in ("xml", "trix") else content.decode("utf-8-sig")
        if format == "json-ld":
            json.loads(data, object_hook=_refuse_remote_context)
        target = dataset if format in _WITH_NAMED_GRAPHS else graph
        target.parse(data=data, format=format, publicID=Path(path).absolute().as_uri())
    except Exception as error:  # rdflib's parsers have no common error.
        reason = printable(" ".join(str(error).split()))[:300]
        raise InvalidValue(f"cannot be read as {format}: {reason}") from None
    if target is dataset:
        graph += dataset.triples((None, None, None))
        graph.namespace_manager = dataset.namespace_manager
    return graph


def _refuse_remote_context(node: dict[str, Any]) -> dict[str, Any]:
    contexts = [node.get("@context"), node.get("@import")]
    for context in contexts:
        if isinstance(context, list):
            contexts += context
        elif isinstance(context, str):
            raise ValueError(f"the context {quoted(context)} is not fetched; put it in the file")
    return node
