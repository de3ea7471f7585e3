"""Compiles and runs XPath 1.0 expressions.

Mistakes in an expression are found, and the type of its result is known, before any page is read.
"""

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
from html2rdf.dom.xpath.axes import AXIS_MOVES, nodes_on_axis
from html2rdf.dom.xpath.rewriting import CURRENT_TREE, Evaluate, Rewriter, SidewaysStep
from html2rdf.dom.xpath.syntax import (
    ATTRIBUTE_AXIS,
    Tokens,
    first_argument,
    goes_only_down,
    has_absolute_path,
    outside_predicates,
    selects_elements,
    tokens_of,
    upward_start,
    with_first_nodes,
)
from html2rdf.dom.xpath.upward import rewrite_upward_steps
from html2rdf.errors import InvalidValue
from html2rdf.texts import Form, Text

_NATIVE_ERRORS = (ValueError, TypeError, RecursionError, re.error)
_OUTWARD_STEPS = frozenset({"..", "parent", "ancestor", "ancestor-or-self", *AXIS_MOVES})


class XPath:
    """A compiled XPath expression. The constructor raises InvalidValue if it is not valid."""

    def __init__(self, expression: str) -> None:
        rewriter = Rewriter()
        try:
            # The expression is also compiled as written, so that errors have the right offsets.
            turbohtml.XPath(expression)
            tokens = with_first_nodes(tokens_of(expression))
            self.gives_one = not rewriter.is_node_set(tokens)
            """Whether the XPath returns a single string, number or boolean, and not a node-set."""
            self.gives_elements = not self.gives_one and selects_elements(tokens)
            """Whether the XPath returns elements, and not texts or the values of attributes."""
        except _NATIVE_ERRORS as error:
            raise InvalidValue(f"is not a valid XPath: {_reason(error)}") from None
        self._tokens, self._rewriter = tokens, rewriter
        origin = first_argument(tokens)
        self.is_absolute = has_absolute_path(tokens)
        """Whether the XPath searches from the top of the page, like `//a` but unlike `.//a`."""
        self.leaves_element = self.is_absolute or any(
            token.text in _OUTWARD_STEPS for token in outside_predicates(tokens)
        )
        """Whether the XPath may find nodes outside the element from which it starts."""
        reads_attribute = ATTRIBUTE_AXIS in outside_predicates(tokens)
        self._string_form: Form = "data" if reads_attribute else "prose"
        self._evaluate = _evaluator(tokens, rewriter, smart_strings=not self.gives_elements)
        start = upward_start(tokens)
        self._find_start = _evaluator(start, rewriter, smart_strings=False) if start else None
        self._find_origin = None
        if self.gives_one and rewriter.is_node_set(origin):
            self._find_origin = _evaluator(origin, rewriter, smart_strings=True)

    def find(self, elements: list[Any], context: InTree) -> list[Any]:
        """Evaluate the XPath from each of the elements, and return all results in one list.

        The results are elements if `gives_elements` is true, and otherwise `Text` tuples.
        """
        tree = context.tree
        if len(elements) != 1:
            found = [item for root in elements for item in self._find_from(root, tree)]
            return list(dict.fromkeys(found)) if self.gives_elements else found
        if elements[0] is not tree.root:
            return self._find_from(elements[0], tree)
        # With `from: page`, every resource repeats the same search, so it is cached.
        if self not in tree.memo:
            tree.memo[self] = self._run(self._evaluate, tree.root, tree)
        return tree.memo[self]  # type: ignore[no-any-return]

    def find_some(self, wanted: int) -> Finder | None:
        """Return a search that is faster than `find`, as it may stop after `wanted` results.

        A negative `wanted` asks for the last results. Return None unless the XPath is one
        `following` or `preceding` step and perhaps a path down from there: `following::tr/td`.
        """
        tokens, rewriter = self._tokens, self._rewriter
        step = rewriter.first_step(tokens)
        if step is None:
            return None
        rest = tokens[step.length :]
        if not goes_only_down(rest) or rewrite_upward_steps(tokens, rewriter) != tokens:
            return None
        return self._finder_of_some(step, rest, wanted)

    def _finder_of_some(self, step: SidewaysStep, rest: Tokens, wanted: int) -> Finder:
        axis, step_walk, _ = step
        go_down = self._rewriter.compile_source(
            f"self::* {self._rewriter.source(rest)}", smart_strings=not self.gives_elements
        )

        def has_results(node: Node, tree: Tree) -> bool:
            return step_walk.accepts(node, tree) and bool(self._run(go_down, node, tree))

        walk = Walk(step_walk.move, has_results)
        stays_on_node = not rest or (rest[0].text, rest[1]) == ("/", ATTRIBUTE_AXIS)
        may_nest = not stays_on_node and not axis.endswith("-sibling")
        nearest_first = (wanted > 0) == axis.startswith("following")

        def find(elements: list[Any], context: InTree) -> list[Any]:
            tree, found = context.tree, list[Any]()
            if len(elements) != 1 or elements[0] is tree.root:
                return self.find(elements, context)
            previous_tree = CURRENT_TREE.set(tree)
            try:
                nodes = nodes_on_axis(axis, walk, elements[0], tree, nearest_first=nearest_first)
                for node in nodes:
                    # If one match is inside another, their results interleave in document order.
                    relatives = chain(node.ancestors, node.iter_elements()) if may_nest else ()
                    if any(step_walk.accepts(relative, tree) for relative in relatives):
                        return self.find(elements, context)
                    more = self._run(go_down, node, tree)
                    found = found + more if wanted > 0 else more + found
                    if len(found) >= abs(wanted):
                        break
            except _NATIVE_ERRORS as error:
                raise _failure(error) from None
            finally:
                CURRENT_TREE.reset(previous_tree)
            return found

        return find

    def _find_from(self, root: Node, tree: Tree) -> list[Any]:
        """Evaluate the XPath from one node.

        If the XPath starts by going up, its last result is reused as long as it reaches the same
        ancestors. For `ancestor::table//th`, one search is enough for all rows of a table.
        """
        find_start = self._find_start
        if find_start is None:
            return self._run(self._evaluate, root, tree)
        previous_tree = CURRENT_TREE.set(tree)
        try:
            ancestors = find_start(root)
        except _NATIVE_ERRORS as error:
            raise _failure(error) from None
        finally:
            CURRENT_TREE.reset(previous_tree)
        last_ancestors, found = tree.memo.get((self, find_start), (None, []))
        if ancestors != last_ancestors:
            found = self._run(self._evaluate, root, tree)
            # A string may have this row as its element only for want of another one.
            if not (self.gives_one and found and found[0][1] is root) or _is_number(found):
                tree.memo[self, find_start] = ancestors, found
        elif self.gives_one and _is_number(found):
            # A number, such as a count, belongs to the row that asks for it.
            return [(text, root, raw, form) for text, _, raw, form in found]
        return found  # type: ignore[no-any-return]

    def _run(self, evaluate: Evaluate, root: Node, tree: Tree) -> list[Any]:
        """Evaluate a compiled XPath from `root`, and return its elements or its non-empty texts."""
        previous_tree = CURRENT_TREE.set(tree)
        try:
            if self.gives_elements:
                return [node for node in evaluate(root) if type(node) in (Element, Document)]
            return [text for text in self._texts(evaluate(root), root) if text[0]]
        except _NATIVE_ERRORS as error:
            raise _failure(error) from None
        finally:
            CURRENT_TREE.reset(previous_tree)

    def _texts(self, result: Any, root: Node) -> list[Text]:
        """Convert an XPath result (a node-set, string, number or boolean) to `Text` tuples."""
        if isinstance(result, list):
            return [self._text(member, root) for member in result]
        if isinstance(result, str):
            text = normalize(result) if self._string_form == "prose" else str(result)
            # The element that the string came from has the language in which to read a number.
            origins = self._find_origin(root) if self._find_origin else None
            element = self._text(origins[0], root)[1] if origins else root
            return [(text, element, text, self._string_form)]
        text = str(result).lower() if isinstance(result, bool) else _format_number(result)
        return [(text, root, text, "constant")]

    def _text(self, member: Any, root: Node) -> Text:
        """Convert one member of a node-set, such as a text or an attribute, to a `Text` tuple."""
        if isinstance(member, Node):
            if isinstance(member, Comment):
                text = normalize(member.data)
                return text, member.parent, text, "prose"
            text = text_of(member)
            return text, member, text, "prose"
        parent = member.getparent() if isinstance(member, turbohtml.XPathString) else root
        if getattr(member, "is_attribute", False) or is_data(parent):
            return str(member), parent, str(member), "data"
        text = normalize(str(member))
        return text, parent or root, text, "prose"


cached_xpath = lru_cache(maxsize=1024)(XPath)
"""A function that compiles an XPath expression, and caches the result."""


def _evaluator(tokens: Tokens, rewriter: Rewriter, *, smart_strings: bool) -> Evaluate:
    """Compile an XPath to a function that also works from a copied section or a parsed fragment.

    Upward steps are slower from there, so that variant is used only on pages that need it.
    """
    in_page = rewriter.evaluator(tokens, smart_strings=smart_strings)
    section_tokens = rewrite_upward_steps(tokens, rewriter)
    if section_tokens == tokens:
        return in_page
    in_section = rewriter.evaluator(section_tokens, smart_strings=smart_strings)
    return lambda root: in_section(root) if CURRENT_TREE.get().has_groups else in_page(root)


def _is_number(found: list[Text]) -> bool:
    return bool(found) and found[0][3] == "constant"


def _format_number(value: float) -> str:
    """Write an XPath number with no exponent and no needless decimals: 3.0 becomes `3`."""
    from decimal import Decimal

    if not math.isfinite(value):
        raise ValueError("it gave no number; a text is missing or not numeric, or a divisor is 0")
    # Adding 0.0 turns -0.0 into 0.0.
    return format(Decimal(repr(value + 0.0)), "f").removesuffix(".0")


def _failure(error: Exception) -> InvalidValue:
    return InvalidValue(f"the XPath failed: {_reason(error)}")


def _reason(error: Exception) -> str:
    return str(error).removeprefix("xpath: ")
