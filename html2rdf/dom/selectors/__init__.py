"""Compiles selectors in jsoup's dialect of CSS.

turbohtml's native matcher does the search wherever it gives exactly jsoup's result. The general
matcher in `matching.py`, which is written in Python, does the rest.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import islice, repeat
from operator import attrgetter
from typing import Any, NamedTuple

from turbohtml import Element, Node

from html2rdf.dom.bulk_filter import bulk_filter
from html2rdf.dom.selectors.conditions import Query
from html2rdf.dom.selectors.matching import (
    ComplexMatcher,
    combine_matchers,
    compile_matchers,
    compile_search,
)
from html2rdf.dom.selectors.syntax import parse_selector
from html2rdf.dom.selectors.text_nodes import with_text_nodes
from html2rdf.dom.tree import Finder, InTree, Tree
from html2rdf.dom.walks import Walk

__all__ = ["Selector", "compile_selector", "general_selector", "jsoup_selector"]

_FindFromOne = Callable[[Node, Tree], list[Any]]


class Selector(NamedTuple):
    """A compiled selector: its search function, and faster variants for special cases."""

    find: Finder
    """The function that searches from a list of elements, and returns all matches in one list."""
    find_in_each: Callable[[list[Any], list[Any]], list[list[Any]]] | None = None
    """A function that runs a selector from many nodes at once, and returns the matches of each.

    It takes a list of nodes, and a list of objects that hold each node's parsed page. It is None if
    it would be no faster than calling `find` for each node.
    """
    gives_elements: bool = True
    """Whether the matches are elements. They are texts for `::text` and `::attr()`."""
    find_some: Callable[[int], Finder | None] = lambda _: None
    """A function that takes a number n, and returns a faster search for only the first n matches.

    A negative n asks for the last matches. The function returns None if no search is faster.
    """


def compile_selector(text: str) -> Finder:
    """Return the search function of a jsoup selector. Raise InvalidValue if it is not valid."""
    return jsoup_selector(text).find


@lru_cache(maxsize=1024)
def jsoup_selector(text: str) -> Selector:
    """Compile a jsoup selector with all its fast paths. Raise InvalidValue if it is not valid."""
    selectors = parse_selector(text)
    matchers = compile_matchers(selectors)
    # In jsoup, the element that a search starts from can itself be the `div` of `div p`.
    first_parts = [m.compounds[0].own_css for m in matchers if not m.leading_combinator]
    first_css = ",".join(first_parts) or ":not(*)"
    below_css = _css_for_descendants(matchers)
    find = _finder_from_each(matchers, _finder_from_one(matchers, first_css, below_css))
    find_in_copy = with_text_nodes(find, selectors)
    if find_in_copy is not find:
        return Selector(find_in_copy)
    if below_css is None:
        return Selector(find, find_some=partial(_finder_of_some_siblings, matchers, find))

    matching_first_part = bulk_filter(first_css)

    def find_in_each(roots: list[Any], contexts: list[Any]) -> list[list[Any]]:
        # Only a root that matches the selector's first part needs `find`, and that is rare. But
        # one repeated root is probably the page, for which `find` has a cache.
        if need_find := set(roots if roots[0] is roots[-1] else matching_first_part(roots)):
            return [
                find([root], context) if root in need_find else root.select(below_css)
                for root, context in zip(roots, contexts, strict=True)
            ]
        return list(map(Node.select, roots, repeat(below_css)))

    return Selector(find, find_in_each)


def general_selector(text: str) -> Finder:
    """Compile a jsoup selector without any fast path. Tests compare the fast paths with this."""
    matchers = compile_matchers(parse_selector(text))
    search = compile_search(matchers)
    return _finder_from_each(matchers, lambda root, tree: list(search(Query(root, tree))))


def _css_for_descendants(matchers: Sequence[ComplexMatcher]) -> str | None:
    """Translate a selector to standard CSS that finds the matches strictly inside an element.

    Return None if turbohtml could not run that CSS with jsoup's result and in linear time.
    """
    alternatives = []
    for matcher in matchers:
        # turbohtml tries the earlier compounds on ancestors outside the element too.
        is_slow = any(part.tests or part.combinator == "~" for part in matcher.compounds[:-1])
        if matcher.css is None or matcher.leading_combinator in ("+", "~") or is_slow:
            return None
        alternatives.append(matcher.css if matcher.is_compound else f":scope {matcher.css}")
    return ",".join(alternatives)


def _css_for_document(matchers: Sequence[ComplexMatcher]) -> str | None:
    """Translate a selector to standard CSS for a search of a whole document, or return None."""
    if all(matcher.css and not matcher.leading_combinator for matcher in matchers):
        return ",".join(matcher.css or "" for matcher in matchers)
    return None


def _finder_from_one(
    matchers: Sequence[ComplexMatcher], first_css: str, below_css: str | None
) -> _FindFromOne:
    """Return the fastest function that finds a selector's matches from a single start node."""
    if sibling_search := _sibling_search(matchers):
        walk, find_inside = sibling_search
        return lambda root, tree: [
            match
            for sibling in walk.nearest_first(root, tree)
            for match in find_inside(sibling, tree)
        ]
    search, test = compile_search(matchers), combine_matchers(matchers)
    are_compounds = all(matcher.is_compound for matcher in matchers)
    document_css = _css_for_document(matchers)

    def find_from_one(root: Node, tree: Tree) -> list[Element]:
        if type(root) is not Element:
            if document_css:
                return root.select(document_css)
        elif below_css and not root.matches(first_css):
            return root.select(below_css)
        elif below_css and are_compounds:
            if test(root, Query(root, tree)):
                return [root, *root.select(below_css)]
            return root.select(below_css)
        return list(search(Query(root, tree)))

    return find_from_one


def _sibling_search(matchers: Sequence[ComplexMatcher]) -> tuple[Walk, _FindFromOne] | None:
    """Return the two steps of a fast search for a selector like `~ a b`, or None for other forms.

    The first step is a walk to each later sibling `a` that contains a `b`. The second step is a
    function that finds the `b` elements in one of those siblings.
    """
    matcher = matchers[0]
    first, *rest = matcher.compounds
    if len(matchers) > 1 or matcher.leading_combinator != "~":
        return None
    if not all(compound.ignores_root for compound in matcher.compounds):
        return None
    if rest and rest[0].combinator in "+~":
        return None
    search_rest = compile_search([ComplexMatcher(rest)]) if rest else lambda query: [query.root]

    def accepts(node: Node, tree: Tree) -> bool:
        matches_first = type(node) is Element and first.accepts(node, Query(tree.root, tree))
        return matches_first and (not rest or any(search_rest(Query(node, tree))))

    def find_inside(sibling: Node, tree: Tree) -> list[Any]:
        return list(search_rest(Query(sibling, tree)))

    return Walk(attrgetter("next_sibling"), accepts), find_inside


def _finder_of_some_siblings(
    matchers: Sequence[ComplexMatcher], find: Finder, wanted: int
) -> Finder | None:
    """For a selector such as `~ a b`, return a search that stops once it has `wanted` matches.

    A negative `wanted` asks for the last matches. Return None for a selector of any other form.
    """
    if not (sibling_search := _sibling_search(matchers)):
        return None
    walk, find_inside = sibling_search
    walk_from = walk.nearest_first if wanted > 0 else walk.farthest_first

    def find_some(elements: list[Any], context: InTree) -> list[Any]:
        if len(elements) != 1:
            return find(elements, context)
        siblings = list(islice(walk_from(elements[0], context.tree), abs(wanted)))
        in_order = siblings if wanted > 0 else siblings[::-1]
        return [match for sibling in in_order for match in find_inside(sibling, context.tree)]

    return find_some


def _finder_from_each(matchers: Sequence[ComplexMatcher], find_from_one: _FindFromOne) -> Finder:
    """Turn a search from one node into a search from a list of nodes, with no repeated match."""
    only_later_siblings = all(matcher.leading_combinator == "~" for matcher in matchers)

    def find_from_each(elements: list[Any], context: InTree) -> list[Any]:
        tree = context.tree
        if len(elements) == 1:
            if elements[0] is not tree.root:
                return find_from_one(elements[0], tree)
            # With `from: page`, every resource repeats the same search, so it is cached.
            if find_from_one not in tree.memo:
                tree.memo[find_from_one] = find_from_one(tree.root, tree)
            return tree.memo[find_from_one]  # type: ignore[no-any-return]
        if only_later_siblings:
            # Of several siblings, the first reaches every match that the others reach.
            first_by_parent: dict[Node, Node] = {}
            elements = [e for e in elements if first_by_parent.setdefault(e.parent, e) is e]
        matches = [match for root in elements for match in find_from_one(root, tree)]
        return list(dict.fromkeys(matches))

    return find_from_each
