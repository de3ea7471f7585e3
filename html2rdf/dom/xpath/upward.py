"""Rewrites the upward steps of an XPath, such as `..`, so that they can leave a section.

A section is a detached copy of a heading and its siblings. From there, an upward step must lead to
the ancestors of the original heading.
"""

from functools import cache
from itertools import islice
from typing import Any

from turbohtml import Node

from html2rdf.dom.tree import GROUP, Tree
from html2rdf.dom.xpath.rewriting import Evaluate, Extension, Rewriter
from html2rdf.dom.xpath.syntax import ATTRIBUTE_AXIS, Token, Tokens, goes_up, tokens_of

_PARENT = tokens_of("parent::node()")
_SELF = Token("dots", ".")


def rewrite_upward_steps(tokens: Tokens, rewriter: Rewriter) -> Tokens:
    """Replace each path in an XPath, up to its last upward step, with a call to a Python function.

    `a/../b` becomes `f()/b`. Unlike the engine, the function can go up from a copied section into
    the page. An XPath with no upward step is returned unchanged.
    """
    pending, done, path_start = list(tokens), list[Token](), 0
    while pending:
        token = pending.pop(0)
        if goes_up(token):
            axis, test = _PARENT if token.text == ".." else (token, pending.pop(0))
            predicates = []
            while pending and pending[0].kind == "predicate":
                predicates.append(rewrite_upward_steps(pending.pop(0).inner, rewriter))
            path_so_far = rewriter.source((*done[path_start:], _SELF))
            find_starts = rewriter.compile_source(path_so_far, smart_strings=True)
            step = _upward_step(find_starts, axis.text, test, predicates, rewriter)
            token = Token("upward", rewriter.register(step))
            del done[path_start:]
        elif ATTRIBUTE_AXIS not in done[max(path_start, len(done) - 2) :]:
            # A predicate on an attribute is not rewritten, because the engine would pass our
            # function the attribute's element instead of the attribute.
            token = token._replace(inner=rewrite_upward_steps(token.inner, rewriter))
        done.append(token)
        if token.kind == "operator":
            path_start = len(done)
    return tuple(done)


def _upward_step(
    find_starts: Evaluate, axis: str, test: Token, predicates: list[Tokens], rewriter: Rewriter
) -> Extension:
    """Return a Python function that evaluates an XPath step such as `ancestor::div[1]`.

    The step starts from each node that `find_starts`, the earlier part of the path, returns.
    """
    passes_test = rewriter.compile_source(f"self::{rewriter.source((test,))}")
    # A section's wrapper has no name, so `parent::div` looks past it.
    is_named = test.kind == "name" and test.text != "*"

    @cache
    def compile_predicate(predicate: Tokens, position: int, last: int) -> Evaluate:
        return rewriter.compile_source(rewriter.source(_with_position(predicate, position, last)))

    def holds(predicate: Tokens, node: Node, position: int, last: int) -> bool:
        result: Any = compile_predicate(predicate, position, last)(node)
        return result == position if type(result) is float else bool(result)

    def step(context: Node, tree: Tree) -> list[Node]:
        # Every ancestor is entered from the top down, so that the result is in document order.
        is_selected: dict[Node, bool] = {}
        for start in find_starts(context):
            # A text or an attribute comes as a string, and its lineage begins with its parent.
            is_node = isinstance(start, Node)
            lineage = list(tree.lineage(start if is_node else start.getparent()))
            is_selected.update((node, is_selected.get(node, False)) for node in reversed(lineage))
            skipped = 1 if is_node and axis != "ancestor-or-self" else 0
            ancestors = islice(lineage, skipped, None)
            nodes = [n for n in ancestors if not (is_named and getattr(n, "tag", "") == GROUP)]
            nodes = list(filter(passes_test, nodes[:1] if axis == "parent" else nodes))
            for predicate in predicates:
                last = len(nodes)
                nodes = [n for place, n in enumerate(nodes, 1) if holds(predicate, n, place, last)]
            is_selected.update(dict.fromkeys(nodes, True))
        return [node for node, selected in is_selected.items() if selected]

    return step


def _with_position(tokens: Tokens, position: int, last: int) -> Tokens:
    """Return an XPath predicate's tokens, with numbers in place of `position()` and `last()`."""
    numbers = {Token("call", "position"): position, Token("call", "last"): last}
    rewritten = []
    for token in tokens:
        if token in numbers:
            rewritten.append(Token("number", str(numbers[token])))
        elif token.kind == "predicate":
            # A nested predicate has positions of its own.
            rewritten.append(token)
        else:
            rewritten.append(token._replace(inner=_with_position(token.inner, position, last)))
    return tuple(rewritten)
