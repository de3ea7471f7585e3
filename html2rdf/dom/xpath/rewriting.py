"""Rewrites an XPath so that turbohtml's engine evaluates it correctly and fast.

That engine compares names with their case, and knows no namespace prefixes. It also lists a whole
axis before it takes the first node, which takes quadratic time from every row of a table. So a step
such as `following-sibling::tr[1]` becomes a call to a Python function that uses a `Walk`.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from itertools import islice, takewhile
from typing import Any, NamedTuple

import turbohtml
from turbohtml import Element, Node, Text

from html2rdf.dom.names import name_spellings
from html2rdf.dom.tree import Tree
from html2rdf.dom.walks import Walk
from html2rdf.dom.xpath.axes import (
    AXIS_MOVES,
    count_on_axis,
    nodes_on_axis,
    picked_count,
    picked_index,
)
from html2rdf.dom.xpath.syntax import (
    NODE_TESTS,
    Token,
    Tokens,
    outside_predicates,
    starts_path,
)

Evaluate = Callable[[Node], Any]
"""A compiled XPath: a function that takes the context node, and returns the XPath's result."""
Extension = Callable[[Node, Tree], Any]
"""A Python function that replaces part of an XPath. It takes the context node and its page."""
CURRENT_TREE: ContextVar[Tree] = ContextVar("tree")
"""The page on which an XPath is being evaluated.

Our XPath extension functions read the page from here, since turbohtml cannot pass it to them.
"""


class SidewaysStep(NamedTuple):
    """A compiled XPath step on a `following` or `preceding` axis, such as `following::tr[th]`."""

    axis: str
    walk: Walk
    length: int
    """The number of tokens that the step takes up in the XPath."""


class Rewriter:
    """Turns the tokens of one XPath into source text for turbohtml's engine, and compiles that.

    Its methods raise the engine's own errors for a mistake in any part of the expression.
    """

    def __init__(self) -> None:
        self.extensions: dict[Any, Any] = {}
        self.empty_page = Tree(turbohtml.parse(""), "")

    def evaluator(self, tokens: Tokens, *, smart_strings: bool) -> Evaluate:
        """Rewrite and compile a whole XPath. With `smart_strings`, each text knows its element."""
        first = self._positional_step(tokens, 0)
        if first and all(token.kind != "operator" for token in tokens):
            # If a path starts with a walk, that is called directly and not through the engine.
            walk, length = first
            if length == len(tokens) and not smart_strings:
                return lambda root: walk(root, CURRENT_TREE.get())
            rest = self.source(tokens[length:])
            evaluate_rest = self.compile_source(f"self::node() {rest}", smart_strings=smart_strings)

            def walk_then_evaluate(root: Node) -> Any:
                found = walk(root, CURRENT_TREE.get())
                return evaluate_rest(found[0]) if found else found

            return walk_then_evaluate
        return self.compile_source(self.source(tokens), smart_strings=smart_strings)

    def compile_source(self, source: str, *, smart_strings: bool = False) -> Evaluate:
        """Compile the text of a rewritten XPath, with the extension functions registered so far."""
        extensions = dict(self.extensions) or None
        return turbohtml.XPath(source, smart_strings=smart_strings, extensions=extensions)

    def is_node_set(self, tokens: Tokens) -> bool:
        """Return whether an XPath evaluates to a list of nodes, and not to a single value."""
        return isinstance(self._run_on_empty_page(self.source(tokens)), list)

    def _run_on_empty_page(self, source: str) -> Any:
        """Return the result of an XPath on an empty page. Its type is the same on every page."""
        previous_tree = CURRENT_TREE.set(self.empty_page)
        try:
            return self.compile_source(source)(self.empty_page.root)
        finally:
            CURRENT_TREE.reset(previous_tree)

    def source(self, tokens: Tokens, *, in_predicate: bool = False) -> str:
        """Return the text of an XPath, rewritten for turbohtml's engine, given its tokens."""
        parts, index = [], 0
        while index < len(tokens):
            if step := self._positional_step(
                tokens, index, allow_several=True, allow_text=not in_predicate
            ):
                extension, length = step
                text = self.register(extension)
            elif comparison := self._name_comparison(tokens[index : index + 3]):
                text, length = comparison, 3
            else:
                text, length = self._token_source(tokens[index], in_predicate), 1
            parts.append(text)
            index += length
        return " ".join(parts)

    def _token_source(self, token: Token, in_predicate: bool) -> str:
        if token.text == "$":
            raise ValueError("it has a variable")
        if token.kind == "call":
            return self._call_source(token, in_predicate)
        if token.kind == "group":
            return f"({self.source(token.inner, in_predicate=in_predicate)})"
        if token.kind == "predicate":
            return f"[{self.source(token.inner, in_predicate=True)}]"
        if token.kind == "name":
            return _name_test(token.text)
        return f"{token.text}::" if token.kind == "axis" else token.text

    def _call_source(self, call: Token, in_predicate: bool) -> str:
        if call.text == "has-class":
            self.extensions[None, call.text] = _has_class
        # Inside a predicate, counting is left to the engine: that is faster for the XPath that
        # `dialect: css` makes of `td:nth-child(2)`.
        step = self.first_step(call.inner) if call.text == "count" and not in_predicate else None
        if step and step.length == len(call.inner):
            return self.register(partial(count_on_axis, step.axis, step.walk))
        source = f"{call.text}({self.source(call.inner, in_predicate=in_predicate)})"
        if call.text not in NODE_TESTS:
            # The engine finds a mistake in a call only when it evaluates that call.
            self._run_on_empty_page(source)
        return source

    def _name_comparison(self, tokens: Tokens) -> str | None:
        """Rewrite an XPath comparison such as `name() = "a"`, or return None for other tokens.

        The rewritten comparison ignores case, just as the name test `a` does.
        """
        if [token.kind for token in tokens] != ["call", "operator", "string"]:
            return None
        call, sign, literal = tokens
        if call.text not in ("name", "local-name") or sign.text not in ("=", "!="):
            return None
        name, quote = f"name({self.source(call.inner)})", literal.text[0]
        tests = []
        for spelling in name_spellings(literal.text[1:-1]):
            tests.append(f"{name}={quote}{spelling}{quote}")
            if call.text == "local-name":
                tests.append(f"ends-with({name},{quote}:{spelling}{quote})")
        return f"{'not' if sign.text == '!=' else ''}({' or '.join(tests)})"

    def _positional_step(
        self, tokens: Tokens, index: int, *, allow_several: bool = False, allow_text: bool = True
    ) -> tuple[Extension, int] | None:
        """Compile an XPath step such as `preceding-sibling::tr[th][1]` to a Python function.

        Return the function and the step's number of tokens, or None if no path starts at `index`
        with a step of this form. `allow_several` also accepts a predicate like `[position() < 3]`.
        """
        if not starts_path(tokens, index) or index == len(tokens):
            return None
        first = tokens[index]
        is_bracketed = first.kind == "group"
        step = self.first_step(
            first.inner if is_bracketed else tokens[index:], allow_text=allow_text
        )
        if step is None or (is_bracketed and step.length < len(first.inner)):
            return None
        length = 1 if is_bracketed else step.length
        predicates = _leading_predicates(tokens[index + length :])
        # A second predicate would count in the direction of the axis, which a call does not have.
        may_pick_several = allow_several and not is_bracketed and len(predicates) == 1
        if may_pick_several and (count := picked_count(predicates[0])) is not None:
            return partial(_nearest_nodes, step.axis, step.walk, count), length + 1
        if not predicates or (picked := picked_index(predicates[0])) is None:
            return None
        if is_bracketed and step.axis.startswith("preceding"):
            # After brackets, positions count in document order.
            picked = -1 - picked
        return _node_picker(step.axis, step.walk, picked), length + 1

    def first_step(self, tokens: Tokens, *, allow_text: bool = False) -> SidewaysStep | None:
        """Compile the first step of an XPath if it is on a `following` or `preceding` axis.

        The step ends before its first positional predicate: of `following::tr[th][1]`, it covers
        `following::tr[th]`. Return None if the XPath starts in any other way. `allow_text` accepts
        a step to text nodes too: `following-sibling::text()`.
        """
        start = 2 if [token.text for token in tokens[:2]] == [".", "/"] else 0
        tokens = tokens[start:]
        is_text_step = [token[:2] for token in tokens[1:2]] == [("call", "text")]
        kinds = ["axis", "call" if is_text_step and allow_text else "name"]
        if [token.kind for token in tokens[:2]] != kinds:
            return None
        axis = tokens[0].text
        if axis not in AXIS_MOVES:
            return None
        name, node_type = (
            ("text()", Text) if is_text_step else (_name_test(tokens[1].text), Element)
        )
        filters = self._filters(_leading_predicates(tokens[2:]))
        move = AXIS_MOVES[axis]
        if not filters and name.isalnum():
            walk = Walk(move, lambda node, _: type(node) is Element and node.tag == name)
        else:
            test = self.compile_source(f"self::{name}{''.join(filters)}")
            walk = Walk(move, lambda node, _: isinstance(node, node_type) and bool(test(node)))
        return SidewaysStep(axis, walk, start + 2 + len(filters))

    def _filters(self, predicates: list[Token]) -> list[str]:
        """Return the text of each XPath predicate, up to the first that depends on a position."""
        filters = []
        for predicate in predicates:
            calls = {t.text for t in outside_predicates(predicate.inner) if t.kind == "call"}
            source = self.source(predicate.inner, in_predicate=True)
            if calls & {"position", "last"} or type(self._run_on_empty_page(source)) is float:
                break
            filters.append(f"[{source}]")
        return filters

    def register(self, extension: Extension) -> str:
        """Register a Python function with the XPath engine, and return the text that calls it."""
        name = f"walk-{len(self.extensions)}"
        self.extensions[None, name] = lambda context: extension(
            context.context_node, CURRENT_TREE.get()
        )
        return f"{name}()"


def _leading_predicates(tokens: Tokens) -> list[Token]:
    return list(takewhile(lambda token: token.kind == "predicate", tokens))


def _node_picker(axis: str, walk: Walk, index: int) -> Extension:
    """Return a function that finds the one node at `index` on an XPath axis, as a list.

    Index 0 is the nearest node, and -1 the farthest.
    """
    skipped = index if index >= 0 else -1 - index

    def nearest(node: Node, tree: Tree) -> list[Node]:
        found = walk.nearest(node, tree)
        return [] if found is None else [found]

    def nth(node: Node, tree: Tree) -> list[Node]:
        found = nodes_on_axis(axis, walk, node, tree, nearest_first=index >= 0)
        return list(islice(found, skipped, skipped + 1))

    return nearest if index == 0 and axis.endswith("-sibling") else nth


def _nearest_nodes(axis: str, walk: Walk, count: int, node: Node, tree: Tree) -> list[Node]:
    """Return the `count` nearest matching nodes on an XPath axis of `node`, in document order."""
    found = list(islice(nodes_on_axis(axis, walk, node, tree, nearest_first=True), count))
    return found[::-1] if axis.startswith("preceding") else found


def _name_test(name: str) -> str:
    """Return an XPath test for a name, which works whatever its case, and even with a prefix."""
    names = name_spellings(name)
    if len(names) == 1 and ":" not in name:
        return names[0]
    return "*[" + " or ".join(f"name()='{spelling}'" for spelling in names) + "]"


def _has_class(context: Any, *names: str) -> bool:
    node = context.context_node
    return isinstance(node, Element) and all(map(node.has_class, names))
