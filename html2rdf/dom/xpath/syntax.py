"""An XPath as nested tokens, and what they tell before any page runs."""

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


class Token(NamedTuple):
    kind: str
    """A group's name in `_TOKEN`, `call`, or `upward` for a step that leaves a section."""
    text: str
    inner: "Tokens" = ()
    """What is in the brackets of a call, a group or a predicate."""


Tokens: TypeAlias = tuple[Token, ...]


def tokens_of(expression: str) -> Tokens:
    """The expression's syntax must be valid."""
    levels: list[list[Token]] = [[]]
    for found in _TOKEN.finditer(expression):
        kind, level = found.lastgroup or "", levels[-1]
        text = "attribute" if found[0] == "@" else found[kind]
        before = level[-1].kind if level else "operator"
        if kind == "end":
            inner = tuple(levels.pop())
            levels[-1][-1] = levels[-1][-1]._replace(inner=inner)
        elif kind == "group" and before == "name":
            level[-1] = Token("call", level[-1].text)
        elif kind == "name" and before not in ("operator", "axis", "slash"):
            # After a value, `div` and `*` divide and multiply.
            level.append(Token("operator", text))
        else:
            level.append(Token(kind, text))
        if kind in ("group", "predicate"):
            levels.append([])
    return tuple(levels[0])


def with_first_nodes(tokens: Tokens) -> Tokens:
    """`string(following::b)` reads one node. As `string((following::b)[1])` it finds only that."""
    respelled = []
    for token in tokens:
        inner = with_first_nodes(token.inner)
        if token.kind == "call" and token.text in _READ_ONE_NODE and _is_one_step(inner):
            inner = Token("group", "(", inner), Token("predicate", "[", (Token("number", "1"),))
        respelled.append(token._replace(inner=inner))
    return tuple(respelled)


def _is_one_step(tokens: Tokens) -> bool:
    kinds = [token.kind for token in tokens if token.kind != "predicate" and token.text != "."]
    is_sideways = any(token.text.startswith(("following", "preceding")) for token in tokens[:3])
    return is_sideways and kinds in (["axis", "name"], ["slash", "axis", "name"])


def starts_path(tokens: Tokens, at: int) -> bool:
    return at == 0 or tokens[at - 1].kind == "operator"


def is_absolute(tokens: Tokens) -> bool:
    """Whether a path outside the predicates starts from the top of the page."""
    return any(
        (token.kind == "slash" and starts_path(tokens, at))
        or (token.kind != "predicate" and is_absolute(token.inner))
        for at, token in enumerate(tokens)
    )


def outline(tokens: Tokens) -> Iterator[Token]:
    """The tokens at any depth, but for those of predicates."""
    for token in tokens:
        if token.kind != "predicate":
            yield token
            yield from outline(token.inner)


def goes_up(token: Token) -> bool:
    return token.text == ".." or (token.kind == "axis" and token.text in _UPWARD)


def goes_only_down(rest: Tokens) -> bool:
    """Whether what follows a step is nothing, or a path that stays within the step's node."""
    return (not rest or rest[0].kind == "slash") and not any(
        token.kind == "operator"
        or token.text == ".."
        or (token.kind == "axis" and token.text not in _DOWNWARD)
        for token in rest
    )


def upward_start(tokens: Tokens) -> Tokens:
    """The `ancestor::table` of `string(ancestor::table//th)`: all that the result depends on."""
    while len(tokens) == 1 and tokens[0].text in ("(", "string", "normalize-space", "count"):
        tokens = tokens[0].inner
    if any(token.kind == "operator" for token in tokens):
        return ()
    start = end = 0
    for at, token in enumerate(tokens):
        if token.kind == "slash":
            first = tokens[start]
            if first.kind == "upward" or goes_up(first):
                end = at
            elif first.text != ".":
                break
            start = at + 1
    return tokens[:end]


def first_argument(tokens: Tokens) -> Tokens:
    """The `//b` of `substring(normalize-space(//b), 2)`: where a string's text comes from."""
    while len(tokens) == 1 and tokens[0].kind in ("call", "group") and tokens[0].inner:
        tokens = tuple(takewhile(lambda token: token != Token("operator", ","), tokens[0].inner))
    return tokens


def selects_elements(tokens: Tokens) -> bool:
    """Whether a node-set can hold nothing but elements and the document."""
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
