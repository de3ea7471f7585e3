"""The general selector matcher, which tests one element at a time, from right to left.

As in jsoup, a combinator never looks outside the element that the query starts from, which is
called the query's root. Walks over ancestors and siblings are cached, so a query takes linear time.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from turbohtml import Element, Node

from html2rdf.dom.selectors.conditions import Condition, ElementTest, Query, conditions_of
from html2rdf.dom.selectors.syntax import Complex, Compound, SelectorList, Simple
from html2rdf.dom.tree import GROUP, later_elements

_Move = Callable[[Any, Query], Node | None]
_ROOT_NAMES = {("pseudo", "root"), ("pseudo", "scope")}


class CompoundMatcher:
    """A compiled compound selector: the conditions on a single element, such as `a.next[href]`."""

    def __init__(self, compound: Compound) -> None:
        self.combinator = compound.combinator
        self.names_root = any((s.kind, s.name) in _ROOT_NAMES for s in compound.simples)
        """Whether the compound selector has `:root` or `:scope`."""
        self.ignores_root = _ignores_root(compound)
        """Whether an element matches or fails regardless of the element that a search starts at."""
        parts = [condition for simple in compound.simples for condition in _conditions(simple)]
        self.tests = [part.test for part in parts if part.test]
        self.own_css = "".join(part.css or "" for part in parts if not part.test) or "*"
        """Standard CSS for only those conditions that turbohtml can quickly test on one element."""
        self.css = _compound_css(compound, parts)
        """The whole compound selector as standard CSS, or None if CSS cannot express it."""

    def accepts(self, node: Node, query: Query) -> bool:
        """Return whether a node is an element that matches this compound selector."""
        if not node.matches(self.own_css) or type(node) is not Element:
            return False
        if node is query.root and node.tag == GROUP and not self.names_root:
            return False
        for test in self.tests:  # noqa: SIM110 - twice as fast as a generator
            if not test(node, query):
                return False
        return True


def _compound_css(compound: Compound, parts: list[Condition]) -> str | None:
    if any(part.css is None for part in parts):
        return None
    css = "".join(part.css or "" for part in parts) or "*"
    tags = {simple.name for simple in compound.simples if simple.kind == "tag"}
    is_positional = any(simple.name.endswith(("-child", "-type")) for simple in compound.simples)
    if tags <= {"*", "html"} and is_positional and any(part.test for part in parts):
        # In jsoup, `html` has no position among siblings, so `:first-child` does not match it.
        return css + ":not(:root)"
    return css


class ComplexMatcher:
    """A compiled complex selector: compound selectors joined by combinators, as in `ul > li a`."""

    def __init__(self, compounds: Sequence[CompoundMatcher]) -> None:
        self.compounds = compounds
        self.leading_combinator = compounds[0].combinator
        """The combinator that the selector begins with, such as the `>` of `> td`, or ""."""
        self.css: str | None = None
        """The whole selector as standard CSS, or None if CSS cannot express it."""
        if all(compound.css for compound in compounds):
            self.css = " ".join(f"{part.combinator} {part.css}" for part in compounds).strip()
        self.test: ElementTest = _is_query_root
        """The function that returns whether an element matches the whole selector."""
        for compound in compounds:
            self.test = _chain(self.test, compound) if compound.combinator else compound.accepts

    @property
    def is_compound(self) -> bool:
        """Whether the selector has no combinator at all: true for `a.next`, false for `> a`."""
        return len(self.compounds) == 1 and not self.leading_combinator

    def siblings_in_reach(self) -> int | None:
        """Return how many siblings after a search's start element can be or contain a match.

        That is 0 for `p a` and 1 for `+ p a`. For `~ p` it is None, which means all of them.
        """
        compounds = self.compounds
        if compounds[0].names_root and not self.leading_combinator:
            compounds = compounds[1:]
        combinators = (compound.combinator for compound in compounds)
        sideways = list(takewhile(lambda combinator: combinator in ("+", "~"), combinators))
        return None if "~" in sideways else len(sideways)


def compile_matchers(selectors: SelectorList) -> list[ComplexMatcher]:
    """Compile each of the comma-separated alternatives of a parsed selector."""
    return [_complex_matcher(selector) for selector in selectors]


def compile_search(matchers: Sequence[ComplexMatcher]) -> Callable[[Query], Iterator[Element]]:
    """Return a function that yields the elements that match any of the selectors, in page order.

    It searches the query's start element and its descendants. For a selector that begins with `+`
    or `~`, it also searches the later siblings.
    """
    candidates = ",".join(dict.fromkeys(matcher.compounds[-1].own_css for matcher in matchers))
    sideways = [matcher for matcher in matchers if matcher.siblings_in_reach() != 0]
    test_inside, test_beside = combine_matchers(matchers), combine_matchers(sideways)
    reaches = [matcher.siblings_in_reach() for matcher in sideways]
    reach = None if None in reaches else max(filter(None, reaches), default=0)

    def at_and_below(top: Node, test: ElementTest, query: Query) -> Iterator[Element]:
        if type(top) is Element and test(top, query):
            yield top
        for element in top.select(candidates):
            if test(element, query):
                yield element

    def search(query: Query) -> Iterator[Element]:
        yield from at_and_below(query.root, test_inside, query)
        if sideways:
            for sibling in islice(later_elements(query.root), reach):
                yield from at_and_below(sibling, test_beside, query)

    return search


def combine_matchers(matchers: Sequence[ComplexMatcher]) -> ElementTest:
    """Return a function that tests whether an element matches at least one of the selectors."""
    return _any_test([matcher.test for matcher in matchers])


def _any_test(tests: Sequence[ElementTest]) -> ElementTest:
    if len(tests) == 1:
        return tests[0]
    return lambda element, query: any(test(element, query) for test in tests)


def _ignores_root(compound: Compound) -> bool:
    """Return whether a compound selector matches the same elements wherever a search starts."""
    for simple in compound.simples:
        if (simple.kind, simple.name) in _ROOT_NAMES:
            return False
        if simple.name == "has":
            continue
        for first, *rest in simple.selectors:
            if rest or first.combinator or not _ignores_root(first):
                return False
    return True


def _complex_matcher(selector: Complex) -> ComplexMatcher:
    return ComplexMatcher([CompoundMatcher(compound) for compound in selector])


def _conditions(simple: Simple) -> list[Condition]:
    """Compile a simple selector, which may have selectors as its argument, as `:not(a)` does."""
    if not simple.selectors:
        return conditions_of(simple)
    matchers = compile_matchers(simple.selectors)
    if simple.name == "has":
        return [_has_condition(matchers)]
    test = combine_matchers(matchers)
    if simple.name.startswith("nth"):
        return conditions_of(simple, among=test)
    is_negated = simple.name == "not"
    css = None
    if all(matcher.is_compound and matcher.css for matcher in matchers):
        css = f":{'not' if is_negated else 'is'}({','.join(m.css or '' for m in matchers)})"
        if not any(matcher.compounds[0].tests for matcher in matchers):
            return [Condition(css)]
    if is_negated:
        return [Condition(css, lambda element, query: not test(element, query))]
    return [Condition(css, test)]


def _has_condition(matchers: Sequence[ComplexMatcher]) -> Condition:
    """Compile the pseudo-class `:has()`, given the compiled selectors in its brackets."""
    # In jsoup, though not in CSS, the element itself can be the `div` of `:has(div p)`.
    is_standard = all(
        m.css and ":has(" not in m.css and (m.leading_combinator or m.is_compound) for m in matchers
    )
    css = f":has({','.join(m.css or '' for m in matchers)})" if is_standard else None
    has_match = _any_test([_has_match_test(matcher.compounds) for matcher in matchers])

    def test(element: Element, query: Query) -> bool:
        # The answer holds for every query. Without the cache, nested `:has` takes exponential time.
        known: dict[Node, bool] = query.tree.memo.setdefault(test, {})
        if element not in known:
            known[element] = has_match(element, query)
        return known[element]

    return Condition(css, test)


def _has_match_test(compounds: Sequence[CompoundMatcher]) -> ElementTest:
    """Return a test of whether a selector finds anything when it starts from a given element."""
    if not compounds:
        return lambda *_: True
    first = compounds[0]
    if first.combinator not in ("+", "~"):
        search = compile_search([ComplexMatcher(compounds)])
        return lambda start, query: any(e is not start for e in search(Query(start, query.tree)))
    has_rest = _has_match_test(compounds[1:])

    def fits(sibling: Element, query: Query) -> bool:
        from_parent = Query(sibling.parent or sibling, query.tree)
        return first.accepts(sibling, from_parent) and has_rest(sibling, query)

    # The siblings after an element are the same for every query, so the page caches the answer.
    return _relative_test(_next, fits, once=first.combinator == "+", cache_for_page=True)


def _chain(left: ElementTest, compound: CompoundMatcher) -> ElementTest:
    """Return a function that tests an element against a selector with a combinator, like `A > B`.

    It is built from the test for `A` and the compiled part `> B`.
    """
    move = _previous if compound.combinator in "+~" else _parent
    has_relative = _relative_test(move, left, once=compound.combinator in ">+")
    accepts = compound.accepts
    return lambda element, query: accepts(element, query) and has_relative(element, query)


def _relative_test(
    move: _Move, is_wanted: ElementTest, *, once: bool, cache_for_page: bool = False
) -> ElementTest:
    """Return a test of whether an element has an ancestor or sibling that passes `is_wanted`.

    `move` steps to the next ancestor or sibling. With `once`, only the nearest is tried.
    """

    def test(start: Node, query: Query) -> bool:
        memo = query.tree.memo if cache_for_page else query.memo
        known: dict[Node, bool] | None = memo.get(test)
        if known is None:
            known = memo[test] = {}
        visited, found = [], False
        node = move(start, query)
        while node is not None:
            if node in known:
                found = known[node]
                break
            visited.append(node)
            found = is_wanted(node, query)
            node = None if found or once else move(node, query)
        for node in visited:
            known[node] = found
        return found

    return test


def _is_query_root(node: Node, query: Query) -> bool:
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
