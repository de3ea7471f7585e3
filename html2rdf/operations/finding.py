"""Actions that find elements, and pick among them."""

from collections.abc import Mapping
from typing import Any

from html2rdf.dom import Element
from html2rdf.dom.dialects import selector
from html2rdf.dom.sections import section_from
from html2rdf.dom.xpath import compile_xpath
from html2rdf.engine.context import Context
from html2rdf.engine.definition import (
    ELEMENTS,
    Batched,
    Flow,
    Function,
    Item,
    Key,
    Kind,
    OnEmpty,
    Setup,
    Shape,
    action_type,
)
from html2rdf.engine.model import Action, Settings
from html2rdf.errors import Misfit

# Sections that never end each hold the rest of the page, which is quadratic.
MOST_SECTIONS_OVER_ONE_NODE = 50


def _query_kind(action: Action, settings: Settings) -> Kind:
    found = selector(action.options["data"], settings.dialect)
    return Kind.ELEMENTS if found.gives_elements else Kind.TEXTS


@action_type(
    "Query",
    keys={"data": Key(Shape.SELECTOR, "A selector. The element itself can match.", required=True)},
    takes=ELEMENTS,
    gives=_query_kind,
    several=True,
    searches=True,
)
def _query(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """One list: the matches from each element, each match once."""
    found = selector(action.options["data"], setup.settings.dialect)
    return Batched(found.find_in_each) if found.find_in_each else found.find


def _xpath_kind(action: Action, settings: Settings) -> Kind:
    return Kind.ELEMENTS if compile_xpath(action.options["data"]).gives_elements else Kind.TEXTS


@action_type(
    "XPath",
    keys={"data": Key(Shape.XPATH, "An XPath 1.0 expression.", required=True)},
    takes=ELEMENTS,
    gives=_xpath_kind,
    several=lambda action: None if compile_xpath(action.options["data"]).gives_one else True,
    searches=True,
)
def _xpath(action: Action, kind: Kind, setup: Setup) -> Function:
    """One list: elements, or texts for attributes, text nodes, strings and numbers."""
    return compile_xpath(action.options["data"]).find


@action_type("Unlist", flow=Flow.SPREAD, on_empty=OnEmpty.STOP)
def _unlist(action: Action, kind: Kind, setup: Setup) -> Batched:
    """One item for each member of the list."""
    return Batched(lambda items, _: items)


@action_type("Page", gives=Kind.ELEMENTS, several=False)
def _page(action: Action, kind: Kind, setup: Setup) -> Function:
    """The whole page, in place of the item. The current resource stays."""
    return lambda _, context: [context.tree.root]


def _pick_fault(options: Mapping[str, Any]) -> str | None:
    return None if len(options) == 1 else "needs either `index` or `slice`"


@action_type(
    "Pick",
    keys={
        "index": Key(Shape.INTEGER, "Keeps one match, counted from 0, or from -1 at the end."),
        "slice": Key(Shape.SLICE, "Keeps the matches from `start` up to, but without, `end`."),
    },
    several=lambda action: False if "index" in action.options else None,
    searches=True,
    fault=_pick_fault,
)
def _pick(action: Action, kind: Kind, setup: Setup) -> Function:
    """Some members of the list, by position."""
    wanted = as_slice(action.options.get("slice", action.options.get("index")))
    return lambda item, _: item[wanted]


def as_slice(part: int | tuple[int | None, int | None]) -> slice:
    return slice(part, part + 1 or None) if isinstance(part, int) else slice(*part)


@action_type("Others")
def _others(action: Action, kind: Kind, setup: Setup) -> Function:
    """The elements, without the one that the current resource was made from."""

    def others(elements: Item, context: Context) -> Item:
        own = context.made_from
        if own and type(own[0]) is Element and (members := context.tree.sections.get(own[0])):
            own = [own[0], own[0][0], members[0]]
        if len(own) == 1 and own[0] not in elements:
            return elements
        return [element for element in elements if element not in own]

    return others


@action_type(
    "Until",
    keys={"data": Key(Shape.ELEMENT_SELECTOR, "What ends a section.", required=True)},
    takes=ELEMENTS,
)
def _until(action: Action, kind: Kind, setup: Setup) -> Function:
    """For each element a section: it and its next siblings, up to one that matches."""
    find_stops = selector(action.options["data"], setup.settings.dialect).find

    def until(heads: Item, context: Context) -> Item:
        tree, sections = context.tree, []
        for head in heads:
            parent = head.parent
            if parent is None or type(head) is not Element:
                sections.append(head)
                continue
            if (until, parent) not in tree.memo:
                budget = 100_000 + len(parent) * MOST_SECTIONS_OVER_ONE_NODE
                tree.memo[until, parent] = set(find_stops([parent], context)), budget
            stops, budget = tree.memo[until, parent]
            if budget < 0:
                raise Misfit("the sections overlap too much; make `until` match the next heading")
            sections.append(section_from(head, stops, tree))
            tree.memo[until, parent] = stops, budget - len(tree.sections[sections[-1]])
        return sections

    return until
