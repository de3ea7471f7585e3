"""jsoup's selectors. What the native matcher can answer exactly goes there."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import islice, repeat
from operator import attrgetter
from typing import Any, NamedTuple

from turbohtml import Element, Node

from html2rdf.dom.selectors.conditions import Query
from html2rdf.dom.selectors.matching import Path, any_of, compile_paths, searcher
from html2rdf.dom.selectors.syntax import parse_selector
from html2rdf.dom.selectors.text_nodes import with_text_nodes
from html2rdf.dom.sieves import sieve
from html2rdf.dom.tree import Finder, InTree, Tree
from html2rdf.dom.walks import Walk

__all__ = ["Selector", "compile_selector", "general_selector", "jsoup_selector"]

FromOne = Callable[[Node, Tree], list[Any]]


class Selector(NamedTuple):
    find: Finder
    find_in_each: Callable[[list[Any], list[Any]], list[list[Any]]] | None = None
    """`find` from each of several nodes, in its own context, where that is quicker."""
    gives_elements: bool = True
    find_some: Callable[[int], Finder | None] = lambda _: None
    """A quicker `find`, if there is one, for the first so many matches, or the last if negative."""


def compile_selector(text: str) -> Finder:
    """Raises `InvalidValue` for a selector that is not valid."""
    return jsoup_selector(text).find


@lru_cache(maxsize=1024)
def jsoup_selector(text: str) -> Selector:
    selectors = parse_selector(text)
    paths = compile_paths(selectors)
    heads = ",".join(path.matchers[0].own_css for path in paths if not path.lead) or ":not(*)"
    below = _below_an_element(paths)
    find = _from_each(paths, _from_one(paths, heads, below))
    in_copy = with_text_nodes(find, selectors)
    if in_copy is not find:
        return Selector(in_copy)
    if below is None:
        return Selector(find, find_some=partial(_some_in_later_siblings, paths, find))

    starts_of_matches = sieve(heads)

    def find_in_each(roots: list[Any], contexts: list[Any]) -> list[list[Any]]:
        # An element is seldom itself the start of a match. `find` remembers what a page gave.
        if starts := set(roots if roots[0] is roots[-1] else starts_of_matches(roots)):
            return [
                find([root], context) if root in starts else root.select(below)
                for root, context in zip(roots, contexts, strict=True)
            ]
        return list(map(Node.select, roots, repeat(below)))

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
    if sideways := _in_later_siblings(paths):
        walk, inside = sideways
        return lambda root, tree: [e for top in walk.each(root, tree) for e in inside(top, tree)]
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


def _in_later_siblings(paths: Sequence[Path]) -> tuple[Walk, FromOne] | None:
    """`~ a b`, read from left to right: a walk to each `a` that has a `b`, and the `b` in one."""
    path = paths[0]
    first, *rest = path.matchers
    if len(paths) > 1 or path.lead != "~" or not all(m.is_local for m in path.matchers):
        return None
    if rest and rest[0].combinator in "+~":
        return None
    below = searcher([Path(rest)]) if rest else lambda query: [query.root]

    def accepts(node: Node, tree: Tree) -> bool:
        is_first = type(node) is Element and first.accepts(node, Query(tree.root, tree))
        return is_first and (not rest or any(below(Query(node, tree))))

    return Walk(attrgetter("next_sibling"), accepts), lambda top, tree: list(
        below(Query(top, tree))
    )


def _some_in_later_siblings(paths: Sequence[Path], find: Finder, wanted: int) -> Finder | None:
    if not (sideways := _in_later_siblings(paths)):
        return None
    walk, inside = sideways
    siblings = walk.each if wanted > 0 else walk.farthest_first

    def find_some(elements: list[Any], context: InTree) -> list[Any]:
        if len(elements) != 1:
            return find(elements, context)
        tops = list(islice(siblings(elements[0], context.tree), abs(wanted)))
        return [
            e for top in (tops if wanted > 0 else tops[::-1]) for e in inside(top, context.tree)
        ]

    return find_some


def _from_each(paths: Sequence[Path], from_one: FromOne) -> Finder:
    only_later_siblings = all(path.lead == "~" for path in paths)

    def from_each(elements: list[Any], context: InTree) -> list[Any]:
        tree = context.tree
        if len(elements) == 1:
            if elements[0] is not tree.root:
                return from_one(elements[0], tree)
            # With `from: page`, every resource asks again.
            if from_one not in tree.memo:
                tree.memo[from_one] = from_one(tree.root, tree)
            return tree.memo[from_one]  # type: ignore[no-any-return]
        if only_later_siblings:
            # The first of some siblings reaches all that the others do.
            firsts: dict[Node, Node] = {}
            elements = [e for e in elements if firsts.setdefault(e.parent, e) is e]
        return list(dict.fromkeys([found for root in elements for found in from_one(root, tree)]))

    return from_each
