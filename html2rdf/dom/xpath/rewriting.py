"""An XPath respelled for the native engine.

That engine heeds the case of names and knows no prefixes. It also lists a whole axis before it
takes the first node, which is quadratic over rows, so such steps become calls to a `Walk`.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from itertools import islice, takewhile
from typing import Any

import turbohtml
from turbohtml import Element, Node

from html2rdf.dom.names import spellings
from html2rdf.dom.tree import Tree
from html2rdf.dom.walks import Walk
from html2rdf.dom.xpath.axes import MOVES, leading_in, on_axis, place_in
from html2rdf.dom.xpath.syntax import NODE_TESTS, Token, Tokens, outline, starts_path, upward_start

Evaluate = Callable[[Node], Any]
Work = Callable[[Node, Tree], Any]
CURRENT_TREE: ContextVar[Tree] = ContextVar("tree")
"""The page being read, which the native engine cannot pass on to our functions."""


class Rewriter:
    """Raises the native engine's errors, for every part of the expression."""

    def __init__(self) -> None:
        self.functions: dict[Any, Any] = {}
        self.empty = Tree(turbohtml.parse(""), "")

    def evaluator(self, tokens: Tokens, *, smart: bool) -> Evaluate:
        first = self._nth_on_axis(tokens, 0)
        if first and all(token.kind != "operator" for token in tokens):
            # A path that starts with a walk needs no call back from the engine.
            walk, rest = first[0], tokens[first[1] :]
            if not rest:
                return lambda root: walk(root, CURRENT_TREE.get())
            go_on = self.compiled(f"self::* {self.source(rest)}", smart=smart)
            return lambda root: (found := walk(root, CURRENT_TREE.get())) and go_on(found[0])
        evaluate = self.compiled(self.source(tokens), smart=smart)
        if start := upward_start(tokens):
            return _shared(evaluate, self.compiled(self.source(start)))
        return evaluate

    def compiled(self, source: str, *, smart: bool = False) -> Evaluate:
        return turbohtml.XPath(source, smart_strings=smart, extensions=dict(self.functions) or None)

    def sample(self, source: str) -> Any:
        """The result on an empty page, whose type is the same on every page."""
        before = CURRENT_TREE.set(self.empty)
        try:
            return self.compiled(source)(self.empty.root)
        finally:
            CURRENT_TREE.reset(before)

    def source(self, tokens: Tokens, *, in_predicate: bool = False) -> str:
        parts, at = [], 0
        while at < len(tokens):
            if nth := self._nth_on_axis(tokens, at, or_leading=True):
                text, taken = self.function(nth[0]), nth[1]
            elif comparison := self._name_comparison(tokens[at : at + 3]):
                text, taken = comparison, 3
            else:
                text, taken = self._token(tokens[at], in_predicate), 1
            parts.append(text)
            at += taken
        return " ".join(parts)

    def _token(self, token: Token, in_predicate: bool) -> str:
        if token.text == "$":
            raise ValueError("it has a variable")
        if token.kind == "call":
            return self._call(token, in_predicate)
        if token.kind == "group":
            return f"({self.source(token.inner, in_predicate=in_predicate)})"
        if token.kind == "predicate":
            return f"[{self.source(token.inner, in_predicate=True)}]"
        if token.kind == "name":
            return _name_test(token.text)
        return f"{token.text}::" if token.kind == "axis" else token.text

    def _call(self, call: Token, in_predicate: bool) -> str:
        if call.text == "has-class":
            self.functions[None, call.text] = _has_class
        # Predicates count natively, which is quicker for the `td:nth-child(2)` of `dialect: css`.
        if call.text == "count" and not in_predicate and (step := self.first_step(call.inner)):
            axis, walk, length = step
            if length == len(call.inner) and axis.endswith("-sibling"):
                return self.function(walk.count)
        source = f"{call.text}({self.source(call.inner, in_predicate=in_predicate)})"
        if call.text not in NODE_TESTS:
            # The engine finds a faulty call only when a page leads it there.
            self.sample(source)
        return source

    def _name_comparison(self, tokens: Tokens) -> str | None:
        """`name() = "a"`, which matches what the name test `a` does."""
        if [token.kind for token in tokens] != ["call", "operator", "string"]:
            return None
        call, sign, literal = tokens
        if call.text not in ("name", "local-name") or sign.text not in ("=", "!="):
            return None
        name, quote = f"name({self.source(call.inner)})", literal.text[0]
        tests = []
        for spelling in spellings(literal.text[1:-1]):
            tests.append(f"{name}={quote}{spelling}{quote}")
            if call.text == "local-name":
                tests.append(f"ends-with({name},{quote}:{spelling}{quote})")
        return f"{'not' if sign.text == '!=' else ''}({' or '.join(tests)})"

    def _nth_on_axis(
        self, tokens: Tokens, at: int, *, or_leading: bool = False
    ) -> tuple[Work, int] | None:
        """A path's first step, if it is like `preceding-sibling::tr[th][1]`, and its length.

        With `or_leading` it may give several nodes, as with `[position() < 3]`.
        """
        if not starts_path(tokens, at) or at == len(tokens):
            return None
        is_bracketed = tokens[at].kind == "group"
        if (step := self.first_step(tokens[at].inner if is_bracketed else tokens[at:])) is None:
            return None
        axis, walk, length = step
        if is_bracketed and length < len(tokens[at].inner):
            return None
        length = 1 if is_bracketed else length
        predicates = [*takewhile(lambda token: token.kind == "predicate", tokens[at + length :])]
        # A further predicate would count in the axis's direction, which a call has lost.
        may_lead = or_leading and not is_bracketed and len(predicates) == 1
        if may_lead and (count := leading_in(predicates[0])) is not None:
            return partial(_leading, axis, walk, count), length + 1
        if not predicates or (place := place_in(predicates[0])) is None:
            return None
        if is_bracketed and axis.startswith("preceding"):
            # After brackets, positions count in document order.
            place = -1 - place
        skipped = place if place >= 0 else -1 - place

        def nearest(node: Node, tree: Tree) -> list[Node]:
            found = walk.nearest(node, tree)
            return [] if found is None else [found]

        def nth(node: Node, tree: Tree) -> list[Node]:
            found = on_axis(axis, walk, node, tree, nearest_first=place >= 0)
            return list(islice(found, skipped, skipped + 1))

        return nearest if place == 0 and axis.endswith("-sibling") else nth, length + 1

    def first_step(self, tokens: Tokens) -> tuple[str, Walk, int] | None:
        """A sideways step up to its first positional predicate: its axis, walk and length."""
        start = 2 if [token.text for token in tokens[:2]] == [".", "/"] else 0
        tokens = tokens[start:]
        if [token.kind for token in tokens[:2]] != ["axis", "name"] or tokens[0].text not in MOVES:
            return None
        name, filters = _name_test(tokens[1].text), []
        for predicate in takewhile(lambda token: token.kind == "predicate", tokens[2:]):
            calls = {token.text for token in outline(predicate.inner) if token.kind == "call"}
            source = self.source(predicate.inner, in_predicate=True)
            if calls & {"position", "last"} or type(self.sample(source)) is float:
                break
            filters.append(f"[{source}]")
        axis, length = tokens[0].text, start + 2 + len(filters)
        if not filters and name.isalnum():
            return (
                axis,
                Walk(MOVES[axis], lambda n, _: type(n) is Element and n.tag == name),
                length,
            )
        test = self.compiled(f"self::{name}{''.join(filters)}")
        return axis, Walk(MOVES[axis], lambda n, _: type(n) is Element and bool(test(n))), length

    def function(self, work: Work) -> str:
        """The source of a call to some work of ours."""
        name = f"walk-{len(self.functions)}"
        self.functions[None, name] = lambda context: work(context.context_node, CURRENT_TREE.get())
        return f"{name}()"


def _leading(axis: str, walk: Walk, count: int, node: Node, tree: Tree) -> list[Node]:
    found = list(islice(on_axis(axis, walk, node, tree, nearest_first=True), count))
    return found[::-1] if axis.startswith("preceding") else found


def _shared(evaluate: Evaluate, ancestors_of: Evaluate) -> Evaluate:
    """The rows of a table all reach the same ancestors, so one search from there serves them."""

    def evaluate_once(root: Node) -> Any:
        memo, ancestors = CURRENT_TREE.get().memo, ancestors_of(root)
        last = memo.get(evaluate_once)
        if last is None or last[0] != ancestors:
            last = memo[evaluate_once] = ancestors, evaluate(root)
        return last[1]

    return evaluate_once


def _name_test(name: str) -> str:
    names = spellings(name)
    if len(names) == 1 and ":" not in name:
        return names[0]
    return "*[" + " or ".join(f"name()='{spelling}'" for spelling in names) + "]"


def _has_class(context: Any, *names: str) -> bool:
    node = context.context_node
    return isinstance(node, Element) and all(map(node.has_class, names))
