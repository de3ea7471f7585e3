"""Reads the top-level keys that say how a site's pages are reached, such as `accept`."""

import re
from collections.abc import Mapping
from typing import Any

from html2rdf.engine.keys import Key, Shape
from html2rdf.language import keys
from html2rdf.language.nodes import Node, one_or_more
from html2rdf.language.reader import PipelineReader
from html2rdf.page import HTML_ONLY, Accept
from html2rdf.sources.navigation import Paging


def read_navigation(reader: PipelineReader, entries: Mapping[str, Node]) -> dict[str, Any]:
    """Return the values of those of a pipeline's keys, each by its name in `Settings`."""
    readers = {"accept": _read_accept, "paging": _read_paging}
    return {name: read(reader, entries[name]) for name, read in readers.items() if name in entries}


def _read_accept(reader: PipelineReader, node: Node) -> Accept:
    if node.value == []:
        reader.add_fault(node.position, "`accept` is an empty list; give html, json or both")
    kinds = [reader.read_value("accept", keys.DOCUMENT_KIND, kind) for kind in one_or_more(node)]
    return tuple(dict.fromkeys(filter(None, kinds))) or HTML_ONLY


def _read_paging(reader: PipelineReader, node: Node) -> Paging | None:
    parameter, step = node.value, 1
    if isinstance(node.value, dict) and len(node.value) == 1:
        [(parameter, step_node)] = node.value.items()
        step = reader.read_value("paging", Key(Shape.LENGTH, "The step."), step_node)
    if not isinstance(parameter, str) or not re.fullmatch(r"[^\s=&?#/]+", parameter):
        reader.add_fault(
            node.position,
            "`paging` must name one parameter of a URL's query, "
            "as in `paging: page` or `paging: {offset: 20}`",
        )
        return None
    return Paging(parameter, step)
