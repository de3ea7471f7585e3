"""Implements jsoup's `:matchText`, which treats each text node as an element with its parent's tag.

jsoup changes the page to do this. Here a copy of the page is changed, so other rules see no change.
"""

from copy import copy
from typing import Any

from turbohtml import Element, Node, Text

from html2rdf.dom.selectors.conditions import TEXT_MARK, Query
from html2rdf.dom.selectors.matching import CompoundMatcher
from html2rdf.dom.selectors.syntax import Compound, SelectorList
from html2rdf.dom.tree import Finder, InTree, Tree


def with_text_nodes(find: Finder, selectors: SelectorList) -> Finder:
    """Add support for `:matchText` to the search function `find`, if the selector uses that.

    The new function searches a copy of the page in which text nodes are wrapped in elements.
    For a selector without `:matchText`, `find` itself is returned.
    """
    # For `p.a:matchText`, the text nodes to wrap are the children of `p.a`.
    parents = [
        CompoundMatcher(Compound("", compound.simples[:index]))
        for selector in selectors
        for compound in selector
        for index, simple in enumerate(compound.simples)
        if (simple.kind, simple.name) == ("pseudo", "matchtext")
    ]

    def find_in_copy(roots: list[Any], context: InTree) -> list[Any]:
        copies = context.tree.text_node_copies.setdefault(find_in_copy, {})
        for root in roots:
            if root not in copies:
                top = [root, *root.ancestors][-1]
                copies.update(_copy_with_wrapped_texts(top, parents, context.tree))
        return find([copies[root] for root in roots], context)

    return find_in_copy if parents else find


def _copy_with_wrapped_texts(
    top: Node, parents: list[CompoundMatcher], tree: Tree
) -> dict[Node, Node]:
    """Copy a tree, and wrap each text node in an element if its parent matches one of `parents`.

    Return a map from each element to its copy. Each copy maps to itself, or else a pipeline that
    feeds matches back to the same selector would make copies without end.
    """
    top_copy = copy(top)
    originals = [top, *top.iter_elements()]
    copies = dict(zip(originals, [top_copy, *top_copy.iter_elements()], strict=True))
    query = Query(top_copy, tree)
    for element in [e for e in top_copy.select("*") if any(p.accepts(e, query) for p in parents)]:
        if element.attr(TEXT_MARK) is None:
            for text in [node for node in element if type(node) is Text]:
                text.wrap(Element(element.tag, {**element.attrs, TEXT_MARK: ""}))
    return copies | {node: node for node in [top_copy, *top_copy.iter_elements()]}
