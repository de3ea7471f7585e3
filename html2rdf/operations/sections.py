"""The operations Until and Others.

Until groups a heading and the siblings after it into a section. Others stops a nested rule from
matching the element that its own resource was made from.
"""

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

BASE_SECTION_BUDGET = 100_000
"""The number of nodes that the sections in one parent element may always hold, in total."""
MOST_SECTIONS_OVER_ONE_NODE = 50
"""The number of sections that may hold each node, on average, beyond the base budget.

Without a limit, sections that never end would each copy the rest of the page, in quadratic time.
"""
MOST_LEFT_OUT = 3
"""The most matches that Others can drop: a section, its heading, and the heading's copy."""


class _SectionLimits(dict[tuple[Action, Node], tuple[set[Node], int]]):
    """The state of Until actions on one page, for each action and parent element.

    Each entry holds the nodes that end a section, and how many more nodes the sections may hold.
    """


@operation(
    "Others",
    title="(not the enclosing resource itself)",
    hint="the only match is the element that the enclosing resource was made from",
    sees_resource=True,
)
def others_operation(action: Action, kind: Kind, setup: Setup) -> Function:
    """Removes the element that the current resource was made from, and keeps the others."""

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
    keys={
        "data": Key(
            Shape.ELEMENT_SELECTOR, "A selector for the elements that end a section.", required=True
        )
    },
    takes=ELEMENTS,
)
def _until(action: Action, kind: Kind, setup: Setup) -> Function:
    """Turns each element into a section, which holds the element and its following siblings up to
    the first sibling that matches the selector.
    """
    find_stops = selector(action.options["data"], setup.settings.dialect).find

    def until(heads: Item, context: Context) -> Item:
        limits, members_by_head = context.run.state(_SectionLimits), {}
        for head in heads:
            parent = head.parent
            if parent is None or type(head) is not Element:
                continue
            if (action, parent) not in limits:
                budget = BASE_SECTION_BUDGET + len(parent) * MOST_SECTIONS_OVER_ONE_NODE
                limits[action, parent] = set(find_stops([parent], context)), budget
            stops, budget = limits[action, parent]
            if budget < 0:
                raise InvalidValue(
                    "the sections overlap too much; make `until` match the next heading"
                )
            members = members_by_head[head] = siblings_until(head, stops)
            limits[action, parent] = stops, budget - len(members)
        sections = dict(
            zip(
                members_by_head,
                context.tree.sections_of(list(members_by_head.values())),
                strict=True,
            )
        )
        return [sections.get(head, head) for head in heads]

    return until
