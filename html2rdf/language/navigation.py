"""Reads the keys that say how a site's pages are reached: `accept`, `paging`, `browse`."""

import re
from collections.abc import Mapping
from typing import Any, cast

from html2rdf.engine.keys import Key, Shape
from html2rdf.language import keys
from html2rdf.language.nodes import Node, one_or_more
from html2rdf.language.reader import PipelineReader
from html2rdf.operations import OPERATIONS
from html2rdf.page import HTML_ONLY, Accept
from html2rdf.sources.navigation import BrowseStep, Paging


def read_navigation(reader: PipelineReader, entries: Mapping[str, Node]) -> dict[str, Any]:
    """Return the values of `accept`, `paging` and `browse`, by name, if a pipeline has them."""
    readers = {"accept": _read_accept, "paging": _read_paging, "browse": _read_browse}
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


def _read_browse(reader: PipelineReader, node: Node) -> tuple[BrowseStep, ...]:
    nodes = [node] if isinstance(node.value, dict) else reader.read_list(node, "`browse`")
    return tuple(filter(None, (_read_step(reader, step) for step in nodes)))


def _read_step(reader: PipelineReader, node: Node) -> BrowseStep | None:
    fault_count = len(reader.faults)
    entries = reader.read_mapping(node, "a step of `browse`", keys.BROWSE_KEYS)
    if len(reader.faults) > fault_count:
        return None
    verbs = [name for name in entries if name in keys.BROWSE_VERBS]
    if len(verbs) != 1:
        message = f"a step of `browse` needs exactly one of {', '.join(keys.BROWSE_VERBS)}"
        reader.add_fault(node.position, f"{message}; start each step with a `-` of its own")
        return None
    [verb] = verbs
    if verb == "fill" and "with" not in entries:
        reader.add_fault(node.position, "`fill` needs `with`, which gives the text or the option")
    for name, its_verb in (("with", "fill"), ("limit", "more")):
        if name in entries and verb != its_verb:
            reader.add_fault(entries[name].position, f"`{name}` goes only with `{its_verb}`")
    declared = {**keys.BROWSE_KEYS, **OPERATIONS["When"].keys}
    if "when" in entries:
        entries |= reader.read_mapping(entries.pop("when"), "`when`", ("url", "select"))
    values = {
        name: reader.read_value(name, cast(Key, declared[name]), entry)
        for name, entry in entries.items()
    }
    return BrowseStep(
        cast(Any, verb),
        values[verb],
        reader.settings.dialect,
        label=f"`{verb}: {values[verb]}` ({node.position})",
        texts=values.get("with", ()),
        limit=values.get("limit"),
        when_url=values.get("url"),
        when_select=values.get("select"),
    )
