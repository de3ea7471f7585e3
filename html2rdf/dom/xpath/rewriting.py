"""An XPath respelled for the native engine.

That engine heeds the case of names and knows no prefixes. It also lists a whole axis before it
takes the first node, which is quadratic over rows, so such steps become calls to a `Walk`.
"""

from collections.abc import Callable
from contextvars import ContextVar
from itertools import islice, takewhile
from operator import attrgetter
from typing import Any

import turbohtml
from turbohtml import Element, Node

from html2rdf.dom.names import spellings
from html2rdf.dom.tree import Tree
from html2rdf.dom.walks import Move, Walk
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
            if nth := self._nth_on_axis(tokens, at):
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
        if call.text == "count" and not in_predicate and (step := self._step(call.inner)):
            walk, length = step
            if length == len(call.inner) and call.inner[0].text.endswith("-sibling"):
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

    def _nth_on_axis(self, tokens: Tokens, at: int) -> tuple[Work, int] | None:
        """A path's first step, if it is like `preceding-sibling::tr[th][1]`, and its length."""
        if not starts_path(tokens, at):
            return None
        start = at + 2 if [token.text for token in tokens[at : at + 2]] == [".", "/"] else at
        step = self._step(tokens[start:])
        if step is None:
            return None
        walk, end = step[0], start + step[1]
        inner = tokens[end].inner if end < len(tokens) else ()
        if len(inner) != 1 or inner[0].text not in tuple("123456789"):
            return None
        axis, skipped = tokens[start].text, int(inner[0].text) - 1

        def nearest(node: Node, tree: Tree) -> list[Node]:
            found = walk.nearest(node, tree)
            return [] if found is None else [found]

        def nth(node: Node, tree: Tree) -> list[Node]:
            found = walk.each(_last_within(node) if axis == "following" else node, tree)
            if axis == "preceding":
                ancestors = set(node.ancestors)
                found = (earlier for earlier in found if earlier not in ancestors)
            return list(islice(found, skipped, skipped + 1))

        is_nearest_sibling = not skipped and axis.endswith("-sibling")
        return nearest if is_nearest_sibling else nth, end + 1 - at

    def _step(self, tokens: Tokens) -> tuple[Walk, int] | None:
        """The walk for a step up to its first positional predicate, and how many tokens that is."""
        if [token.kind for token in tokens[:2]] != ["axis", "name"] or tokens[0].text not in _MOVES:
            return None
        name, filters = _name_test(tokens[1].text), []
        for predicate in takewhile(lambda token: token.kind == "predicate", tokens[2:]):
            calls = {token.text for token in outline(predicate.inner) if token.kind == "call"}
            source = self.source(predicate.inner, in_predicate=True)
            if calls & {"position", "last"} or type(self.sample(source)) is float:
                break
            filters.append(f"[{source}]")
        move = _MOVES[tokens[0].text]
        if not filters and name.isalnum():
            return Walk(move, lambda node, _: type(node) is Element and node.tag == name), 2
        test = self.compiled(f"self::{name}{''.join(filters)}")
        walk = Walk(move, lambda node, _: type(node) is Element and bool(test(node)))
        return walk, 2 + len(filters)

    def function(self, work: Work) -> str:
        """The source of a call to some work of ours."""
        name = f"walk-{len(self.functions)}"
        self.functions[None, name] = lambda context: work(context.context_node, CURRENT_TREE.get())
        return f"{name}()"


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


def _last_within(node: Node) -> Node:
    while len(node):
        node = node[-1]
    return node


def _earlier(node: Node) -> Node | None:
    sibling = node.previous_sibling
    return node.parent if sibling is None else _last_within(sibling)


def _later(node: Node) -> Node | None:
    if (child := next(iter(node), None)) is not None:
        return child
    above: Node | None = node
    while above is not None and above.next_sibling is None:
        above = above.parent
    return None if above is None else above.next_sibling


_MOVES: dict[str, Move] = {
    "following-sibling": attrgetter("next_sibling"),
    "preceding-sibling": attrgetter("previous_sibling"),
    "following": _later,
    "preceding": _earlier,
}
