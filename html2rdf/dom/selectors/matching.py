"""Selectors as tests on one element, read from right to left, with jsoup's scoping.

A combinator never looks beyond the element that the query starts from. Walks over ancestors and
siblings are remembered, so a query is linear in the size of what it searches.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from turbohtml import Element, Node

from html2rdf.dom.selectors.conditions import Condition, Scope, Test, conditions
from html2rdf.dom.selectors.syntax import Complex, Compound, SelectorList, Simple
from html2rdf.dom.tree import GROUP, later_elements

Move = Callable[[Any, Scope], Node | None]
_ROOT_NAMES = {("pseudo", "root"), ("pseudo", "scope")}


class Step:
    """A compound selector, compiled."""

    def __init__(self, compound: Compound) -> None:
        self.combinator = compound.combinator
        names = {(simple.kind, simple.name) for simple in compound.simples}
        self.names_root = not names.isdisjoint(_ROOT_NAMES)
        self.is_local = _is_local(compound)
        """Whether the answer is the same wherever the query starts."""
        parts = [condition for simple in compound.simples for condition in _conditions(simple)]
        self.tests = [part.test for part in parts if part.test]
        self.glance = "".join(part.css or "" for part in parts if not part.test) or "*"
        """What the native matcher can tell from the element alone."""
        self.css: str | None = None
        """The whole compound, if the native matcher can tell it."""
        if all(part.css is not None for part in parts):
            self.css = "".join(part.css or "" for part in parts) or "*"
            # jsoup gives `html` no place among siblings.
            tags = {name for kind, name in names if kind == "tag"}
            if tags <= {"*", "html"} and any(n.endswith(("-child", "-type")) for _, n in names):
                self.css += ":not(:root)" if self.tests else ""

    def accepts(self, node: Node, scope: Scope) -> bool:
        if not node.matches(self.glance) or type(node) is not Element:
            return False
        if node is scope.root and node.tag == GROUP and not self.names_root:
            return False
        for test in self.tests:  # noqa: SIM110 - twice as quick as a generator
            if not test(node, scope):
                return False
        return True


class Path:
    """A complex selector, compiled."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = steps
        self.lead = steps[0].combinator
        self.css: str | None = None
        if all(step.css for step in steps):
            self.css = " ".join(f"{step.combinator} {step.css}" for step in steps).strip()
        self.test: Test = _is_start
        for step in steps:
            self.test = _after(self.test, step) if step.combinator else step.accepts

    @property
    def is_compound(self) -> bool:
        return len(self.steps) == 1 and not self.lead

    def siblings_in_reach(self) -> int | None:
        """How many later siblings of the start can match or hold a match; None for all."""
        steps = self.steps[1:] if self.steps[0].names_root and not self.lead else self.steps
        signs = list(takewhile(lambda sign: sign in ("+", "~"), (s.combinator for s in steps)))
        return None if "~" in signs else len(signs)


def compile_paths(selectors: SelectorList) -> list[Path]:
    return [_path(selector) for selector in selectors]


def searcher(paths: Sequence[Path]) -> Callable[[Scope], Iterator[Element]]:
    """The matches at and below a scope's root, and in the siblings that a path leads to."""
    glance = ",".join(dict.fromkeys(path.steps[-1].glance for path in paths))
    sideways = [path for path in paths if path.siblings_in_reach() != 0]
    within, beside = any_of(paths), any_of(sideways)
    reaches = [path.siblings_in_reach() for path in sideways]
    reach = None if None in reaches else max(filter(None, reaches), default=0)

    def at_and_below(top: Node, test: Test, scope: Scope) -> Iterator[Element]:
        if type(top) is Element and test(top, scope):
            yield top
        for element in top.select(glance):
            if test(element, scope):
                yield element

    def search(scope: Scope) -> Iterator[Element]:
        yield from at_and_below(scope.root, within, scope)
        for sibling in islice(later_elements(scope.root), reach) if sideways else ():
            yield from at_and_below(sibling, beside, scope)

    return search


def any_of(paths: Sequence[Path]) -> Test:
    return _either([path.test for path in paths])


def _either(tests: Sequence[Test]) -> Test:
    if len(tests) == 1:
        return tests[0]
    return lambda element, scope: any(test(element, scope) for test in tests)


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
    return Path([Step(compound) for compound in selector])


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
        if not any(path.steps[0].tests for path in paths):
            return [Condition(css)]
    return [Condition(css, (lambda e, scope: not test(e, scope)) if negated else test)]


def _has(paths: Sequence[Path]) -> Condition:
    # In jsoup, though not in CSS, the element itself can be the `div` of `:has(div p)`.
    native = all(p.css and ":has(" not in p.css and (p.lead or p.is_compound) for p in paths)
    css = f":has({','.join(path.css or '' for path in paths)})" if native else None
    leads = _either([_leads_to(path.steps) for path in paths])

    def test(element: Element, scope: Scope) -> bool:
        # The answer is the same for every query. Remembered, nested `:has` does not multiply.
        known: dict[Node, bool] = scope.tree.memo.setdefault(test, {})
        if element not in known:
            known[element] = leads(element, scope)
        return known[element]

    return Condition(css, test)


def _leads_to(steps: Sequence[Step]) -> Test:
    if not steps:
        return lambda *_: True
    first = steps[0]
    if first.combinator not in ("+", "~"):
        search = searcher([Path(steps)])
        return lambda start, scope: any(e is not start for e in search(Scope(start, scope.tree)))
    rest = _leads_to(steps[1:])

    def fits(sibling: Element, scope: Scope) -> bool:
        around = Scope(sibling.parent or sibling, scope.tree)
        return first.accepts(sibling, around) and rest(sibling, scope)

    # What follows an element is the same for every query, so the page remembers it.
    return _along(_next, fits, once=first.combinator == "+", for_page=True)


def _after(before: Test, step: Step) -> Test:
    move = _previous if step.combinator in "+~" else _parent
    related = _along(move, before, once=step.combinator in ">+")
    accepts = step.accepts
    return lambda element, scope: accepts(element, scope) and related(element, scope)


def _along(move: Move, wanted: Test, *, once: bool, for_page: bool = False) -> Test:
    """Whether one move, or any number of them, leads to a wanted element."""

    def test(start: Node, scope: Scope) -> bool:
        memo = scope.tree.memo if for_page else scope.memo
        known: dict[Node, bool] | None = memo.get(test)
        if known is None:
            known = memo[test] = {}
        trail, found = [], False
        node = move(start, scope)
        while node is not None:
            if node in known:
                found = known[node]
                break
            trail.append(node)
            found = wanted(node, scope)
            node = None if found or once else move(node, scope)
        for node in trail:
            known[node] = found
        return found

    return test


def _is_start(node: Node, scope: Scope) -> bool:
    return node is scope.root


def _parent(node: Node, scope: Scope) -> Node | None:
    return None if node is scope.root else node.parent


def _previous(node: Node, scope: Scope) -> Node | None:
    sibling = None if node is scope.root else node.previous_sibling
    while sibling is not None and type(sibling) is not Element:
        sibling = sibling.previous_sibling
    return sibling


def _next(node: Node, scope: Scope) -> Node | None:
    return next(later_elements(node), None)
