"""Sections, and keeping a resource from finding itself again."""

from html2rdf.dom import Element, Node
from html2rdf.dom.dialects import selector
from html2rdf.dom.tree import siblings_until
from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ELEMENTS, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue

# Sections that never end each hold the rest of the page, which is quadratic.
MOST_SECTIONS_OVER_ONE_NODE = 50
MOST_LEFT_OUT = 3
"""By Others: a section, its heading, and the copy of that."""


class _Parents(dict[tuple[Action, Node], tuple[set[Node], int]]):
    """The nodes that end a section in each parent, and how many more its sections may hold."""


@operation(
    "Others",
    title="(not the enclosing resource itself)",
    hint="the only match is the element that the enclosing resource was made from",
    sees_resource=True,
)
def others_operation(action: Action, kind: Kind, setup: Setup) -> Function:
    """The elements, without the one that the current resource was made from."""

    def others(elements: Item, context: Context) -> Item:
        own = context.made_from
        if own and type(own[0]) is Element and (members := context.tree.sections.get(own[0])):
            own = [own[0], own[0][0], members[0]]
        if len(own) == 1 and own[0] not in elements:
            return elements
        return [element for element in elements if element not in own]

    return others


@operation(
    "Until",
    rule_key="until",
    keys={"data": Key(Shape.ELEMENT_SELECTOR, "What ends a section.", required=True)},
    takes=ELEMENTS,
)
def _until(action: Action, kind: Kind, setup: Setup) -> Function:
    """For each element a section: it and its next siblings, up to one that matches."""
    find_stops = selector(action.options["data"], setup.settings.dialect).find

    def until(heads: Item, context: Context) -> Item:
        parents, runs = context.run.state(_Parents), {}
        for head in heads:
            parent = head.parent
            if parent is None or type(head) is not Element:
                continue
            if (action, parent) not in parents:
                budget = 100_000 + len(parent) * MOST_SECTIONS_OVER_ONE_NODE
                parents[action, parent] = set(find_stops([parent], context)), budget
            stops, budget = parents[action, parent]
            if budget < 0:
                raise InvalidValue(
                    "the sections overlap too much; make `until` match the next heading"
                )
            members = runs[head] = siblings_until(head, stops)
            parents[action, parent] = stops, budget - len(members)
        sections = dict(zip(runs, context.tree.sections_of(list(runs.values())), strict=True))
        return [sections.get(head, head) for head in heads]

    return until
