"""Steps that go up, respelled so that they lead from a section to its heading's ancestors."""

from functools import cache
from itertools import islice
from typing import Any

from turbohtml import Node

from html2rdf.dom.tree import GROUP, Tree
from html2rdf.dom.xpath.rewriting import Evaluate, Rewriter, Work
from html2rdf.dom.xpath.syntax import Token, Tokens, goes_up, tokens_of

_PARENT, _SELF = tokens_of("parent::node()"), Token("dots", ".")


def leaving_sections(tokens: Tokens, rewriter: Rewriter) -> Tokens:
    """Replace each path, as far as its last upward step, with a call that evaluates it."""
    pending, done, start = list(tokens), list[Token](), 0
    while pending:
        token = pending.pop(0)
        if goes_up(token):
            axis, test = _PARENT if token.text == ".." else (token, pending.pop(0))
            predicates = []
            while pending and pending[0].kind == "predicate":
                predicates.append(leaving_sections(pending.pop(0).inner, rewriter))
            before = rewriter.compiled(rewriter.source((*done[start:], _SELF)), smart=True)
            work = _step(before, axis.text, test, predicates, rewriter)
            token = Token("upward", rewriter.function(work))
            del done[start:]
        elif Token("axis", "attribute") not in done[max(start, len(done) - 2) :]:
            # In a predicate on an attribute, the engine would hand us its element instead.
            token = token._replace(inner=leaving_sections(token.inner, rewriter))
        done.append(token)
        if token.kind == "operator":
            start = len(done)
    return tuple(done)


def _step(
    before: Evaluate, axis: str, test: Token, predicates: list[Tokens], rewriter: Rewriter
) -> Work:
    passes = rewriter.compiled(f"self::{rewriter.source((test,))}")
    # A section has no name, so `parent::div` looks past it.
    is_named = test.kind == "name" and test.text != "*"

    @cache
    def condition(predicate: Tokens, position: int, last: int) -> Evaluate:
        return rewriter.compiled(rewriter.source(_at(predicate, position, last)))

    def holds(result: Any, position: int) -> bool:
        return result == position if type(result) is float else bool(result)

    def step(context: Node, tree: Tree) -> list[Node]:
        in_order: dict[Node, bool] = {}
        for start in before(context):
            is_node = isinstance(start, Node)
            line = list(tree.lineage(start if is_node else start.getparent()))
            in_order.update((node, in_order.get(node, False)) for node in reversed(line))
            above = islice(line, is_node and axis != "ancestor-or-self", None)
            nodes = [n for n in above if not (is_named and getattr(n, "tag", "") == GROUP)]
            nodes = list(filter(passes, nodes[:1] if axis == "parent" else nodes))
            for predicate in predicates:
                tests = (condition(predicate, at + 1, len(nodes)) for at in range(len(nodes)))
                nodes = [n for at, n in enumerate(nodes, 1) if holds(next(tests)(n), at)]
            in_order.update(dict.fromkeys(nodes, True))
        return [node for node, is_found in in_order.items() if is_found]

    return step


def _at(tokens: Tokens, position: int, last: int) -> Tokens:
    """A predicate's tokens, with numbers for its `position()` and `last()`."""
    numbers = {Token("call", "position"): position, Token("call", "last"): last}
    return tuple(
        Token("number", str(numbers[token]))
        if token in numbers
        else token
        if token.kind == "predicate"
        else token._replace(inner=_at(token.inner, position, last))
        for token in tokens
    )
