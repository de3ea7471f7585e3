"""Splits an XPath into nested tokens, and answers questions about it without evaluating it."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple, TypeAlias

_NAME = r"[^\W\d][^\s!-,/:-@\[-^|]*"
_TOKEN = re.compile(
    rf"""(?P<string>"[^"]*"|'[^']*')
    |(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)
    |(?P<axis>@|{_NAME}(?=\s*::))(?:\s*::)?
    |(?P<name>\*|{_NAME}(?::{_NAME})?)
    |(?P<group>\()|(?P<predicate>\[)|(?P<end>[)\]])
    |(?P<dots>\.\.?)|(?P<slash>//?)|(?P<operator>[!<>]=|\S)""",
    re.X,
)
_UPWARD = ("parent", "ancestor", "ancestor-or-self")
_DOWNWARD = ("attribute", "child", "descendant", "descendant-or-self", "self")
_READ_ONE_NODE = ("string", "normalize-space", "number")
NODE_TESTS = ("node", "text", "comment", "processing-instruction")
"""The names in XPath that look like functions but test the type of a node, as `text()` does."""


class Token(NamedTuple):
    """One token of an XPath. A pair of brackets with all its content is a single token."""

    kind: str
    """The type of an XPath token: string, number, axis, name, dots, slash, operator, call,
    predicate, or group (round brackets). The type "upward" marks a rewritten step to an ancestor.
    """
    text: str
    inner: "Tokens" = ()
    """The tokens between the brackets, if this token is a function call, a group or a predicate."""


Tokens: TypeAlias = tuple[Token, ...]
"""An XPath, or a part of an XPath, as a sequence of tokens."""
ATTRIBUTE_AXIS = Token("axis", "attribute")
"""The XPath token for `@` and for `attribute::`."""


def tokens_of(expression: str) -> Tokens:
    """Split an XPath into nested tokens. The caller must have checked that its syntax is valid."""
    levels: list[list[Token]] = [[]]
    for found in _TOKEN.finditer(expression):
        kind, level = found.lastgroup or "", levels[-1]
        text = "attribute" if found[0] == "@" else found[kind]
        previous_kind = level[-1].kind if level else "operator"
        if kind == "end":
            inner = tuple(levels.pop())
            levels[-1][-1] = levels[-1][-1]._replace(inner=inner)
        elif kind == "group" and previous_kind == "name":
            level[-1] = Token("call", level[-1].text)
        elif kind == "name" and previous_kind not in ("operator", "axis", "slash"):
            # After a value, `div` and `*` divide and multiply.
            level.append(Token("operator", text))
        else:
            level.append(Token(kind, text))
        if kind in ("group", "predicate"):
            levels.append([])
    return tuple(levels[0])


def with_first_nodes(tokens: Tokens) -> Tokens:
    """Rewrite XPath calls that read only one node, so that the search stops at that node.

    `string(following::b)` becomes `string((following::b)[1])`.
    """
    rewritten = []
    for token in tokens:
        inner = with_first_nodes(token.inner)
        if token.kind == "call" and token.text in _READ_ONE_NODE and _is_one_sideways_step(inner):
            inner = Token("group", "(", inner), Token("predicate", "[", (Token("number", "1"),))
        rewritten.append(token._replace(inner=inner))
    return tuple(rewritten)


def _is_one_sideways_step(tokens: Tokens) -> bool:
    kinds = [token.kind for token in tokens if token.kind != "predicate" and token.text != "."]
    is_sideways = any(token.text.startswith(("following", "preceding")) for token in tokens[:3])
    return is_sideways and kinds in (["axis", "name"], ["slash", "axis", "name"], ["axis", "call"])


def starts_path(tokens: Tokens, index: int) -> bool:
    """Return whether the XPath token at `index` can begin a path.

    That is so for the first token, and for a token after an operator.
    """
    return index == 0 or tokens[index - 1].kind == "operator"


def has_absolute_path(tokens: Tokens) -> bool:
    """Return whether an XPath has a path that starts with `/` or `//`, outside its predicates."""
    return any(
        (token.kind == "slash" and starts_path(tokens, index))
        or (token.kind != "predicate" and has_absolute_path(token.inner))
        for index, token in enumerate(tokens)
    )


def outside_predicates(tokens: Tokens) -> Iterator[Token]:
    """Yield all tokens of an XPath, even inside round brackets, but skip its `[...]` predicates."""
    for token in tokens:
        if token.kind != "predicate":
            yield token
            yield from outside_predicates(token.inner)


def goes_up(token: Token) -> bool:
    """Return whether an XPath token is `..`, or a `parent` or `ancestor` axis."""
    return token.text == ".." or (token.kind == "axis" and token.text in _UPWARD)


def goes_only_down(rest: Tokens) -> bool:
    """Return whether the rest of an XPath, after a step, stays inside the node that the step found.

    That is so for `/td/@id` and for an empty rest, but not for `/..` or `/following::a`.
    """
    return (not rest or rest[0].kind == "slash") and not any(
        token.kind == "operator"
        or token.text == ".."
        or (token.kind == "axis" and token.text not in _DOWNWARD)
        for token in rest
    )


def upward_start(tokens: Tokens) -> Tokens:
    """Return the tokens of the steps to a parent or ancestor with which an XPath starts.

    For `string(ancestor::table//th)`, these are the tokens of `ancestor::table`. No tokens are
    returned unless the XPath's result depends only on the nodes that those steps reach.
    """
    while len(tokens) == 1 and tokens[0].text in ("(", "string", "normalize-space", "count"):
        tokens = tokens[0].inner
    if any(token.kind == "operator" for token in tokens):
        return ()
    start = end = 0
    for index, token in enumerate(tokens):
        if token.kind == "slash":
            first = tokens[start]
            if goes_up(first):
                end = index
            elif first.text != ".":
                break
            start = index + 1
    if start == 0 and tokens and goes_up(tokens[0]):
        return tokens
    return tokens[:end]


def first_argument(tokens: Tokens) -> Tokens:
    """Return the tokens of the innermost first argument of nested XPath function calls.

    For `substring(normalize-space(//b), 2)`, that is `//b`, the path that the text comes from.
    """
    while len(tokens) == 1 and tokens[0].kind in ("call", "group") and tokens[0].inner:
        tokens = tuple(takewhile(lambda token: token != Token("operator", ","), tokens[0].inner))
    return tokens


def selects_elements(tokens: Tokens) -> bool:
    """Return whether an XPath selects only elements or the document, not texts or attributes."""
    paths: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == "operator":
            paths.append([])
        elif token.kind != "predicate":
            paths[-1].append(token)
    return all(map(_ends_at_elements, paths))


def _ends_at_elements(path: list[Token]) -> bool:
    if not path:
        return True
    last = path.pop()
    axis = path.pop().text if path and path[-1].kind == "axis" else "child"
    if last.text == "." or (last.text == "node" and axis.endswith("self") and last.kind == "call"):
        descends = axis == "descendant-or-self" or (bool(path) and path[-1].text == "//")
        return not descends and _ends_at_elements(path[:-1])
    if last.kind == "call" and last.text in NODE_TESTS:
        return axis in ("parent", "ancestor")
    if last.kind in ("call", "group"):
        return last.text == "id" or selects_elements(last.inner)
    return axis != "attribute"
