"""Selectors as tests on one element, read from right to left, with jsoup's scoping.

A combinator never looks beyond the element that the query starts from. Walks over ancestors and
siblings are remembered, so a query is linear in the size of what it searches.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from turbohtml import Element, Node

from html2rdf.dom.selectors.conditions import Condition, Query, Test, conditions
from html2rdf.dom.selectors.syntax import Complex, Compound, SelectorList, Simple
from html2rdf.dom.tree import GROUP, later_elements

Move = Callable[[Any, Query], Node | None]
_ROOT_NAMES = {("pseudo", "root"), ("pseudo", "scope")}


class Matcher:
    """A compound selector, compiled."""

    def __init__(self, compound: Compound) -> None:
        self.combinator = compound.combinator
        names = {(simple.kind, simple.name) for simple in compound.simples}
        self.names_root = not names.isdisjoint(_ROOT_NAMES)
        self.is_local = _is_local(compound)
        """Whether the answer is the same wherever the query starts."""
        parts = [condition for simple in compound.simples for condition in _conditions(simple)]
        self.tests = [part.test for part in parts if part.test]
        self.own_css = "".join(part.css or "" for part in parts if not part.test) or "*"
        """What the native matcher can tell from the element alone."""
        self.css: str | None = None
        """The whole compound, if the native matcher can tell it."""
        if all(part.css is not None for part in parts):
            self.css = "".join(part.css or "" for part in parts) or "*"
            # jsoup gives `html` no place among siblings.
            tags = {name for kind, name in names if kind == "tag"}
            if tags <= {"*", "html"} and any(n.endswith(("-child", "-type")) for _, n in names):
                self.css += ":not(:root)" if self.tests else ""

    def accepts(self, node: Node, query: Query) -> bool:
        if not node.matches(self.own_css) or type(node) is not Element:
            return False
        if node is query.root and node.tag == GROUP and not self.names_root:
            return False
        for test in self.tests:  # noqa: SIM110 - twice as quick as a generator
            if not test(node, query):
                return False
        return True


class Path:
    """A complex selector, compiled."""

    def __init__(self, matchers: Sequence[Matcher]) -> None:
        self.matchers = matchers
        self.lead = matchers[0].combinator
        self.css: str | None = None
        if all(matcher.css for matcher in matchers):
            self.css = " ".join(
                f"{matcher.combinator} {matcher.css}" for matcher in matchers
            ).strip()
        self.test: Test = _is_start
        for matcher in matchers:
            self.test = _after(self.test, matcher) if matcher.combinator else matcher.accepts

    @property
    def is_compound(self) -> bool:
        return len(self.matchers) == 1 and not self.lead

    def siblings_in_reach(self) -> int | None:
        """How many later siblings of the start can match or hold a match; None for all."""
        matchers = (
            self.matchers[1:] if self.matchers[0].names_root and not self.lead else self.matchers
        )
        signs = list(takewhile(lambda sign: sign in ("+", "~"), (s.combinator for s in matchers)))
        return None if "~" in signs else len(signs)


def compile_paths(selectors: SelectorList) -> list[Path]:
    return [_path(selector) for selector in selectors]


def searcher(paths: Sequence[Path]) -> Callable[[Query], Iterator[Element]]:
    """The matches at and below a query's root, and in the siblings that a path leads to."""
    candidates = ",".join(dict.fromkeys(path.matchers[-1].own_css for path in paths))
    sideways = [path for path in paths if path.siblings_in_reach() != 0]
    within, beside = any_of(paths), any_of(sideways)
    reaches = [path.siblings_in_reach() for path in sideways]
    reach = None if None in reaches else max(filter(None, reaches), default=0)

    def at_and_below(top: Node, test: Test, query: Query) -> Iterator[Element]:
        if type(top) is Element and test(top, query):
            yield top
        for element in top.select(candidates):
            if test(element, query):
                yield element

    def search(query: Query) -> Iterator[Element]:
        yield from at_and_below(query.root, within, query)
        for sibling in islice(later_elements(query.root), reach) if sideways else ():
            yield from at_and_below(sibling, beside, query)

    return search


def any_of(paths: Sequence[Path]) -> Test:
    return _either([path.test for path in paths])


def _either(tests: Sequence[Test]) -> Test:
    if len(tests) == 1:
        return tests[0]
    return lambda element, query: any(test(element, query) for test in tests)


def _is_local(compound: Compound) -> bool:
    return all(
        (simple.kind, simple.name) not in _ROOT_NAMES
        and (
            simple.name == "has"
            or all(
                len(s) == 1 and not s[0].combinator and _is_local(s[0]) for s in simple.selectors
            )
        )
        for simple in compound.simples
    )


def _path(selector: Complex) -> Path:
    return Path([Matcher(compound) for compound in selector])


def _conditions(simple: Simple) -> list[Condition]:
    if not simple.selectors:
        return conditions(simple)
    paths = compile_paths(simple.selectors)
    if simple.name == "has":
        return [_has(paths)]
    test = any_of(paths)
    if simple.name.startswith("nth"):
        return conditions(simple, among=test)
    negated = simple.name == "not"
    css = None
    if all(path.is_compound and path.css for path in paths):
        css = f":{'not' if negated else 'is'}({','.join(path.css or '' for path in paths)})"
        if not any(path.matchers[0].tests for path in paths):
            return [Condition(css)]
    return [Condition(css, (lambda e, query: not test(e, query)) if negated else test)]


def _has(paths: Sequence[Path]) -> Condition:
    # In jsoup, though not in CSS, the element itself can be the `div` of `:has(div p)`.
    native = all(p.css and ":has(" not in p.css and (p.lead or p.is_compound) for p in paths)
    css = f":has({','.join(path.css or '' for path in paths)})" if native else None
    leads = _either([_leads_to(path.matchers) for path in paths])

    def test(element: Element, query: Query) -> bool:
        # The answer holds for every query. Without the cache, nested `:has` is exponential.
        known: dict[Node, bool] = query.tree.memo.setdefault(test, {})
        if element not in known:
            known[element] = leads(element, query)
        return known[element]

    return Condition(css, test)


def _leads_to(matchers: Sequence[Matcher]) -> Test:
    if not matchers:
        return lambda *_: True
    first = matchers[0]
    if first.combinator not in ("+", "~"):
        search = searcher([Path(matchers)])
        return lambda start, query: any(e is not start for e in search(Query(start, query.tree)))
    rest = _leads_to(matchers[1:])

    def fits(sibling: Element, query: Query) -> bool:
        around = Query(sibling.parent or sibling, query.tree)
        return first.accepts(sibling, around) and rest(sibling, query)

    # What follows an element is the same for every query, so the page remembers it.
    return _along(_next, fits, once=first.combinator == "+", for_page=True)


def _after(before: Test, matcher: Matcher) -> Test:
    move = _previous if matcher.combinator in "+~" else _parent
    related = _along(move, before, once=matcher.combinator in ">+")
    accepts = matcher.accepts
    return lambda element, query: accepts(element, query) and related(element, query)


def _along(move: Move, wanted: Test, *, once: bool, for_page: bool = False) -> Test:
    """Whether one move, or any number of them, leads to a wanted element."""

    def test(start: Node, query: Query) -> bool:
        memo = query.tree.memo if for_page else query.memo
        known: dict[Node, bool] | None = memo.get(test)
        if known is None:
            known = memo[test] = {}
        trail, found = [], False
        node = move(start, query)
        while node is not None:
            if node in known:
                found = known[node]
                break
            trail.append(node)
            found = wanted(node, query)
            node = None if found or once else move(node, query)
        for node in trail:
            known[node] = found
        return found

    return test


def _is_start(node: Node, query: Query) -> bool:
    return node is query.root


def _parent(node: Node, query: Query) -> Node | None:
    return None if node is query.root else node.parent


def _previous(node: Node, query: Query) -> Node | None:
    sibling = None if node is query.root else node.previous_sibling
    while sibling is not None and type(sibling) is not Element:
        sibling = sibling.previous_sibling
    return sibling


def _next(node: Node, query: Query) -> Node | None:
    return next(later_elements(node), None)
