"""Reads the top-level keys that say how a site's pages are reached, such as `accept`."""

from collections.abc import Mapping
from typing import Any

from html2rdf.language import keys
from html2rdf.language.nodes import Node, one_or_more
from html2rdf.language.reader import PipelineReader
from html2rdf.page import HTML_ONLY, Accept


def read_navigation(reader: PipelineReader, entries: Mapping[str, Node]) -> dict[str, Any]:
    """Return the values of those of a pipeline's keys, each by its name in `Settings`."""
    readers = {"accept": _read_accept}
    return {name: read(reader, entries[name]) for name, read in readers.items() if name in entries}


def _read_accept(reader: PipelineReader, node: Node) -> Accept:
    if node.value == []:
        reader.add_fault(node.position, "`accept` is an empty list; give html, json or both")
    kinds = [reader.read_value("accept", keys.DOCUMENT_KIND, kind) for kind in one_or_more(node)]
    return tuple(dict.fromkeys(filter(None, kinds))) or HTML_ONLY
