"""jsoup's selectors. What the native matcher can answer exactly goes there."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from turbohtml import Element, Node

from html2rdf.dom.selectors.conditions import Query
from html2rdf.dom.selectors.matching import Path, any_of, compile_paths, searcher
from html2rdf.dom.selectors.syntax import parse_selector
from html2rdf.dom.selectors.text_nodes import with_text_nodes
from html2rdf.dom.tree import Finder, InTree, Tree
from html2rdf.dom.walks import Walk

__all__ = ["Selector", "compile_selector", "general_selector", "jsoup_selector"]

FromOne = Callable[[Node, Tree], list[Any]]


class Selector(NamedTuple):
    find: Finder
    find_in_each: Callable[[list[list[Any]], list[Any]], list[list[Any]]] | None = None
    """`find` for each of many lists and their contexts, where that is quicker."""
    gives_elements: bool = True


def compile_selector(text: str) -> Finder:
    """Raises `Misfit` for a selector that is not valid."""
    return jsoup_selector(text).find


@lru_cache(maxsize=1024)
def jsoup_selector(text: str) -> Selector:
    selectors = parse_selector(text)
    paths = compile_paths(selectors)
    heads = ",".join(path.matchers[0].own_css for path in paths if not path.lead) or ":not(*)"
    below = _below_an_element(paths)
    find = _from_each(paths, _from_one(paths, heads, below))
    in_copy = with_text_nodes(find, selectors)
    if below is None or in_copy is not find:
        return Selector(in_copy)

    def find_in_each(lists: list[list[Any]], contexts: list[Any]) -> list[list[Any]]:
        # Nearly always a list has one element, which is not itself the start of a match.
        return [
            root.select(below)
            if len(roots) == 1 and type(root := roots[0]) is Element and not root.matches(heads)
            else find(roots, contexts[0])
            for roots in lists
        ]

    return Selector(find, find_in_each)


def general_selector(text: str) -> Finder:
    """The same selector with no short cuts: the definition that the short cuts are tested on."""
    paths = compile_paths(parse_selector(text))
    search = searcher(paths)
    return _from_each(paths, lambda root, tree: list(search(Query(root, tree))))


def _below_an_element(paths: Sequence[Path]) -> str | None:
    """Native CSS for the matches that lie wholly below an element, if it is exact and linear."""
    for path in paths:
        # The native matcher tries the earlier compounds on ancestors outside the element too.
        costly = any(matcher.tests or matcher.combinator == "~" for matcher in path.matchers[:-1])
        if path.css is None or path.lead in ("+", "~") or costly:
            return None
    return ",".join(f"{'' if path.is_compound else ':scope '}{path.css}" for path in paths)


def _from_one(paths: Sequence[Path], heads: str, below: str | None) -> FromOne:
    if len(paths) == 1 and (in_later_siblings := _in_later_siblings(paths[0])):
        return in_later_siblings
    search, test = searcher(paths), any_of(paths)
    are_compounds = all(path.is_compound for path in paths)
    whole = None
    if all(path.css and not path.lead for path in paths):
        whole = ",".join(path.css or "" for path in paths)

    def from_one(root: Node, tree: Tree) -> list[Element]:
        if type(root) is not Element:
            if whole:
                return root.select(whole)
        elif below and not root.matches(heads):
            return root.select(below)
        elif below and are_compounds:
            return [root] * test(root, Query(root, tree)) + root.select(below)
        return list(search(Query(root, tree)))

    return from_one


def _in_later_siblings(path: Path) -> FromOne | None:
    """`~ a b`, read from left to right, so that each row skips straight to the next `a`."""
    first, *rest = path.matchers
    if path.lead != "~" or not all(matcher.is_local for matcher in path.matchers):
        return None
    if rest and rest[0].combinator in "+~":
        return None
    walk = Walk(
        attrgetter("next_sibling"),
        lambda node, tree: type(node) is Element and first.accepts(node, Query(tree.root, tree)),
    )
    below = searcher([Path(rest)]) if rest else lambda query: [query.root]
    return lambda root, tree: [e for top in walk.each(root, tree) for e in below(Query(top, tree))]


def _from_each(paths: Sequence[Path], from_one: FromOne) -> Finder:
    only_later_siblings = all(path.lead == "~" for path in paths)

    def from_each(elements: list[Any], context: InTree) -> list[Any]:
        tree = context.tree
        if len(elements) == 1:
            return from_one(elements[0], tree)
        if only_later_siblings:
            # The first of some siblings reaches all that the others do.
            firsts: dict[Node, Node] = {}
            elements = [e for e in elements if firsts.setdefault(e.parent, e) is e]
        return list(dict.fromkeys([found for root in elements for found in from_one(root, tree)]))

    return from_each
