"""XPath 1.0, with its faults found, and the kind of its result known, before any page runs."""

import math
import re
from functools import lru_cache
from itertools import chain
from typing import Any

import turbohtml
from turbohtml import Comment, Document, Element, Node

from html2rdf.dom.text import is_data, normalize, text_of
from html2rdf.dom.tree import Finder, InTree, Tree
from html2rdf.dom.walks import Walk
from html2rdf.dom.xpath.axes import on_axis
from html2rdf.dom.xpath.rewriting import CURRENT_TREE, Evaluate, Rewriter
from html2rdf.dom.xpath.syntax import (
    Token,
    Tokens,
    first_argument,
    goes_only_down,
    is_absolute,
    outline,
    selects_elements,
    tokens_of,
    with_first_nodes,
)
from html2rdf.dom.xpath.upward import leaving_sections
from html2rdf.errors import InvalidValue
from html2rdf.texts import Form, Text

_NATIVE_ERRORS = (ValueError, TypeError, RecursionError, re.error)


class XPath:
    def __init__(self, expression: str) -> None:
        rewriter = Rewriter()
        try:
            # The expression is compiled as written too, for the offsets in the messages.
            turbohtml.XPath(expression)
            tokens = with_first_nodes(tokens_of(expression))
            self.gives_one = not isinstance(rewriter.sample(rewriter.source(tokens)), list)
            self.gives_elements = not self.gives_one and selects_elements(tokens)
        except _NATIVE_ERRORS as error:
            raise InvalidValue(f"is not a valid XPath: {_reason(error)}") from None
        self._tokens, self._rewriter = tokens, rewriter
        origin = first_argument(tokens)
        self.is_absolute = is_absolute(tokens)
        reads_attribute = Token("axis", "attribute") in outline(tokens)
        self._string_form: Form = "data" if reads_attribute else "prose"
        self._evaluate = _evaluator(tokens, rewriter, smart=not self.gives_elements)
        self._find_origin = None
        if self.gives_one and isinstance(rewriter.sample(rewriter.source(origin)), list):
            self._find_origin = _evaluator(origin, rewriter, smart=True)

    def find(self, elements: list[Any], context: InTree) -> list[Any]:
        """Give elements if `gives_elements`, and else texts."""
        tree = context.tree
        if len(elements) != 1:
            found = [one for root in elements for one in self._run(self._evaluate, root, tree)]
            return list(dict.fromkeys(found)) if self.gives_elements else found
        if elements[0] is not tree.root:
            return self._run(self._evaluate, elements[0], tree)
        # With `from: page`, every resource asks again.
        if self not in tree.memo:
            tree.memo[self] = self._run(self._evaluate, tree.root, tree)
        return tree.memo[self]  # type: ignore[no-any-return]

    def find_some(self, wanted: int) -> Finder | None:
        """A quicker `find` that gives at least the first `wanted` results, or the last if negative.

        There is one for a sideways step, with perhaps a path down from it.
        """
        tokens, rewriter = self._tokens, self._rewriter
        step = rewriter.first_step(tokens)
        if (
            not step
            or not goes_only_down(rest := tokens[step[2] :])
            or leaving_sections(tokens, rewriter) != tokens
        ):
            return None
        axis, matching, _ = step
        down = rewriter.compiled(f"self::* {rewriter.source(rest)}", smart=not self.gives_elements)
        walk = Walk(
            matching.move,
            lambda node, tree: matching.accepts(node, tree) and bool(self._run(down, node, tree)),
        )
        is_own = not rest or (rest[0].text, rest[1]) == ("/", Token("axis", "attribute"))
        may_nest = not is_own and not axis.endswith("-sibling")
        nearest_first = (wanted > 0) == axis.startswith("following")

        def find(elements: list[Any], context: InTree) -> list[Any]:
            tree, found = context.tree, list[Any]()
            if len(elements) != 1 or elements[0] is tree.root:
                return self.find(elements, context)
            before = CURRENT_TREE.set(tree)
            try:
                for node in on_axis(axis, walk, elements[0], tree, nearest_first=nearest_first):
                    # The results below a match and below a match inside it are interleaved.
                    relatives = chain(node.ancestors, node.iter_elements()) if may_nest else ()
                    if any(matching.accepts(relative, tree) for relative in relatives):
                        return self.find(elements, context)
                    more = self._run(down, node, tree)
                    found = found + more if wanted > 0 else more + found
                    if len(found) >= abs(wanted):
                        break
            except _NATIVE_ERRORS as error:
                raise _failure(error) from None
            finally:
                CURRENT_TREE.reset(before)
            return found

        return find

    def _run(self, evaluate: Evaluate, root: Node, tree: Tree) -> list[Any]:
        before = CURRENT_TREE.set(tree)
        try:
            if self.gives_elements:
                return [node for node in evaluate(root) if type(node) in (Element, Document)]
            return [text for text in self._texts(evaluate(root), root) if text[0]]
        except _NATIVE_ERRORS as error:
            raise _failure(error) from None
        finally:
            CURRENT_TREE.reset(before)

    def _texts(self, result: Any, root: Node) -> list[Text]:
        if isinstance(result, list):
            return [self._text(member, root) for member in result]
        if isinstance(result, str):
            text = normalize(result) if self._string_form == "prose" else str(result)
            # The node that it came from has the language that a number in it is written in.
            origins = self._find_origin(root) if self._find_origin else None
            element = self._text(origins[0], root)[1] if origins else root
            return [(text, element, text, self._string_form)]
        text = str(result).lower() if isinstance(result, bool) else _number(result)
        return [(text, root, text, "constant")]

    def _text(self, member: Any, root: Node) -> Text:
        if isinstance(member, Node):
            text = normalize(member.data) if isinstance(member, Comment) else text_of(member)
            return text, member.parent if isinstance(member, Comment) else member, text, "prose"
        parent = member.getparent() if isinstance(member, turbohtml.XPathString) else root
        if getattr(member, "is_attribute", False) or is_data(parent):
            return str(member), parent, str(member), "data"
        text = normalize(str(member))
        return text, parent or root, text, "prose"


compile_xpath = lru_cache(maxsize=1024)(XPath)


def _evaluator(tokens: Tokens, rewriter: Rewriter, *, smart: bool) -> Evaluate:
    in_page = rewriter.evaluator(tokens, smart=smart)
    if (leaving := leaving_sections(tokens, rewriter)) == tokens:
        return in_page
    in_section = rewriter.evaluator(leaving, smart=smart)
    return lambda root: (in_section if CURRENT_TREE.get().has_groups else in_page)(root)


def _number(value: float) -> str:
    from decimal import Decimal

    if not math.isfinite(value):
        raise ValueError("it gave no number; a text is missing or not numeric, or a divisor is 0")
    return format(Decimal(repr(value + 0.0)), "f").removesuffix(".0")


def _failure(error: Exception) -> InvalidValue:
    return InvalidValue(f"the XPath failed: {_reason(error)}")


def _reason(error: Exception) -> str:
    return str(error).removeprefix("xpath: ")
