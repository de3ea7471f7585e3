"""jsoup's `:matchText`, under which each text node is an element named like its parent.

jsoup changes the page to do this. Here it is a copy that changes, so other rules see no trace.
"""

from copy import copy
from typing import Any

from turbohtml import Element, Node, Text

from html2rdf.dom.selectors.conditions import TEXT_MARK, Query
from html2rdf.dom.selectors.matching import Matcher
from html2rdf.dom.selectors.syntax import Compound, SelectorList
from html2rdf.dom.tree import Finder, InTree, Tree


def with_text_nodes(find: Finder, selectors: SelectorList) -> Finder:
    """`find` itself, unless the selector uses `:matchText`."""
    holders = [
        Matcher(Compound("", compound.simples[:at]))
        for selector in selectors
        for compound in selector
        for at, simple in enumerate(compound.simples)
        if (simple.kind, simple.name) == ("pseudo", "matchtext")
    ]

    def find_in_copy(roots: list[Any], context: InTree) -> list[Any]:
        twins = context.tree.text_node_copies.setdefault(find_in_copy, {})
        for root in roots:
            if root not in twins:
                twins.update(_prepared_copy([root, *root.ancestors][-1], holders, context.tree))
        return find([twins[root] for root in roots], context)

    return find_in_copy if holders else find


def _prepared_copy(top: Node, holders: list[Matcher], tree: Tree) -> dict[Node, Node]:
    """Map each element to its twin. A twin maps to itself, or a cycle would copy without end."""
    twin = copy(top)
    twins = dict(zip([top, *top.iter_elements()], [twin, *twin.iter_elements()], strict=True))
    query = Query(twin, tree)
    for element in [e for e in twin.select("*") if any(h.accepts(e, query) for h in holders)]:
        if element.attr(TEXT_MARK) is None:
            for text in [node for node in element if type(node) is Text]:
                text.wrap(Element(element.tag, {**element.attrs, TEXT_MARK: ""}))
    return twins | {node: node for node in [twin, *twin.iter_elements()]}
