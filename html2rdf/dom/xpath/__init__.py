"""XPath 1.0, with its faults found, and the kind of its result known, before any page runs."""

import math
import re
from functools import lru_cache
from typing import Any

import turbohtml
from turbohtml import Comment, Element, Node

from html2rdf.dom.text import is_data, normalize, text_of
from html2rdf.dom.tree import InTree
from html2rdf.dom.xpath.rewriting import CURRENT_TREE, Evaluate, Rewriter
from html2rdf.dom.xpath.syntax import (
    Token,
    Tokens,
    first_argument,
    is_absolute,
    outline,
    selects_elements,
    tokens_of,
)
from html2rdf.dom.xpath.upward import leaving_sections
from html2rdf.errors import Misfit
from html2rdf.texts import Form, Text

_NATIVE_ERRORS = (ValueError, TypeError, RecursionError, re.error)


class XPath:
    def __init__(self, expression: str) -> None:
        rewriter = Rewriter()
        try:
            # The expression is compiled as written too, for the offsets in the messages.
            turbohtml.XPath(expression)
            tokens = tokens_of(expression)
            self.gives_one = not isinstance(rewriter.sample(rewriter.source(tokens)), list)
            self.gives_elements = not self.gives_one and selects_elements(tokens)
        except _NATIVE_ERRORS as error:
            raise Misfit(f"is not a valid XPath: {_reason(error)}") from None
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
        before = CURRENT_TREE.set(context.tree)
        try:
            if not self.gives_elements:
                texts = [text for root in elements for text in self._texts(root)]
                return [text for text in texts if text[0]]
            found = [node for root in elements for node in self._evaluate(root)]
        except _NATIVE_ERRORS as error:
            raise Misfit(f"the XPath failed: {_reason(error)}") from None
        finally:
            CURRENT_TREE.reset(before)
        found = [node for node in found if type(node) in (Element, turbohtml.Document)]
        return found if len(elements) == 1 else list(dict.fromkeys(found))

    def _texts(self, root: Node) -> list[Text]:
        result = self._evaluate(root)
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


def _reason(error: Exception) -> str:
    return str(error).removeprefix("xpath: ")
