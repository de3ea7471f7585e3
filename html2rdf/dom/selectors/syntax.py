"""The grammar of jsoup's selectors, with the CSS that jsoup lacks."""

import re
from typing import NamedTuple, TypeAlias

from html2rdf.dom.names import lower_name
from html2rdf.errors import InvalidValue, quoted
from html2rdf.lazy_regex import lazy_regex

LONGEST = 200
"""The most compounds in one selector, and the deepest nesting."""

_ESCAPE = r"\\(?:[0-9A-Fa-f]{1,6}\s?|.)"
_NAME = re.compile(rf"(?:[\w-]|[^\x00-\xa0]|{_ESCAPE})+", re.S)
_SPACE = re.compile(r"[\s\xa0]*")
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_ATTRIBUTE_HEAD = lazy_regex(r"\s*((?:\\.|[^\]=\\])*?)\s*(?:([!^$*~|]?=)\s*|(?=\]))", re.S)
_QUOTED_VALUE = lazy_regex(rf"({_QUOTED})\s*([iIsS]?)\s*\]", re.S)
_QUOTED_ARGUMENT = lazy_regex(rf"\s*({_QUOTED})\s*\)", re.S)
_BRACKET = lazy_regex(r"\\Q.*?\\E|\\.|[()\[\]]", re.S)
# The apostrophe of `it's` opens no quotation.
_UNQUOTED_BRACKET = lazy_regex(rf"(?<!\w)(?:{_QUOTED})(?!\w)|\\.|[()]", re.S)
_NTH_OF = lazy_regex(r"([^()]*?)\s+of\s+", re.I)
_TAKES_SELECTORS = {"has", "not", "is", "where"}
_DROPS_QUOTES = {"contains", "containsown"}


class Simple(NamedTuple):
    """One condition on an element."""

    kind: str
    """`tag`, `id`, `class`, `attribute` or `pseudo`."""
    name: str
    end: int
    """Where it ends in the selector's text."""
    argument: str | None = None
    """An attribute's value or the text in a pseudo-class's brackets; a tag's namespace."""
    operator: str = ""
    is_quoted: bool = False
    flag: str = ""
    selectors: "SelectorList" = ()


class Compound(NamedTuple):
    combinator: str
    """What joins it to the compound before, or to the context: one of ` >+~`, or nothing."""
    simples: tuple[Simple, ...]


Complex: TypeAlias = tuple[Compound, ...]
SelectorList: TypeAlias = tuple[Complex, ...]


def parse_selector(text: str) -> SelectorList:
    parser = _Parser(text)
    selectors = parser.selector_list(0)
    if parser.at < len(text):
        raise parser.unexpected()
    return selectors


def unescape(text: str) -> str:
    return re.sub(_ESCAPE, _unescaped, text, flags=re.S)


def _unescaped(escape: re.Match[str]) -> str:
    body = escape[0][1:]
    if body[0] not in "0123456789abcdefABCDEF":
        return body
    code = int(body, 16)
    return chr(code) if 0 < code < 0x110000 and not 0xD800 <= code < 0xE000 else "\ufffd"


def invalid(reason: str) -> InvalidValue:
    return InvalidValue(f"is not a valid selector: {reason}")


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def selector_list(self, depth: int) -> SelectorList:
        selectors = [self.complex(depth)]
        while self.take(","):
            selectors.append(self.complex(depth))
        return tuple(selectors)

    def complex(self, depth: int) -> Complex:
        compounds: list[Compound] = []
        while True:
            spaced = self.space()
            if compounds and self.peek() in ("", ",", ")"):
                return tuple(compounds)
            combinator = next((c for c in ">+~" if self.take(c)), " " if compounds else "")
            if combinator == " " and not spaced:
                raise self.unexpected()
            if depth + len(compounds) > LONGEST:
                raise invalid(f"it has more than {LONGEST} steps")
            self.space()
            compounds.append(Compound(combinator, self.compound(depth + len(compounds))))

    def compound(self, depth: int) -> tuple[Simple, ...]:
        simples = [self.tag()] if self.peek() == "*" or _NAME.match(self.text, self.at) else []
        while True:
            if self.take("#"):
                simples.append(Simple("id", self.name(), self.at))
            elif self.take("."):
                simples.append(Simple("class", self.name(), self.at))
            elif self.take("["):
                simples.append(self.attribute())
            elif self.take(":"):
                simples.append(self.pseudo(depth))
            elif simples:
                return tuple(simples)
            else:
                raise self.unexpected()

    def tag(self) -> Simple:
        namespace, name = None, "*" if self.take("*") else self.name()
        if self.take("|"):
            namespace, name = lower_name(name), "*" if self.take("*") else self.name()
        return Simple("tag", lower_name(name), self.at, namespace)

    def attribute(self) -> Simple:
        head = self.match(_ATTRIBUTE_HEAD)
        if head is None:
            raise invalid('a "[" is never closed')
        name, operator = lower_name(unescape(head[1])), head[2]
        if not name or re.search(r"[\s\[]", name):
            raise invalid(f"{quoted(name)} is not an attribute's name")
        if operator is None:
            self.take("]")
            return Simple("attribute", name, self.at)
        if value := self.match(_QUOTED_VALUE):
            text, flag = value[1][1:-1], value[2].lower()
            return Simple("attribute", name, self.at, text, operator, True, flag)
        text, flag = self.balanced("[", "]", _BRACKET).strip(), ""
        if re.fullmatch(r"[\w-]+\s+i", text):
            text, flag = text[:-1].rstrip(), "i"
        if text[:1] in ('"', "'") and operator != "~=":
            raise invalid(f"the quotes of {quoted(text)} do not pair up")
        return Simple("attribute", name, self.at, text, operator, False, flag)

    def pseudo(self, depth: int) -> Simple:
        if self.peek() == ":":
            raise invalid("`::text` and `::attr()` need `dialect: css`")
        name = self.name().lower()
        if not self.take("("):
            return Simple("pseudo", name, self.at)
        formula = self.match(_NTH_OF) if name in ("nth-child", "nth-last-child") else None
        if formula or name in _TAKES_SELECTORS:
            selectors = self.selector_list(depth + 5)
            if not self.take(")"):
                raise invalid(f'the "(" of :{name} is never closed')
            return Simple(
                "pseudo", name, self.at, formula[1] if formula else "", selectors=selectors
            )
        if name in _DROPS_QUOTES and (argument := self.match(_QUOTED_ARGUMENT)):
            return Simple("pseudo", name, self.at, argument[1][1:-1])
        text = self.balanced(
            "(", ")", _UNQUOTED_BRACKET if name.startswith("contains") else _BRACKET
        )
        return Simple("pseudo", name, self.at, text)

    def balanced(self, opening: str, closing: str, tokens: re.Pattern[str]) -> str:
        start, depth = self.at, 1
        for token in tokens.finditer(self.text, start):
            depth += (token[0] == opening) - (token[0] == closing)
            if not depth:
                self.at = token.end()
                return self.text[start : token.start()]
        raise invalid(f'a "{opening}" is never closed')

    def name(self) -> str:
        if found := self.match(_NAME):
            return unescape(found[0])
        raise self.unexpected()

    def space(self) -> bool:
        found = self.match(_SPACE)
        return bool(found and found[0])

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self.at += found
        return found

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def unexpected(self) -> InvalidValue:
        if self.at == len(self.text):
            return invalid("it ends too soon")
        hint = "; an XPath goes under `xpath:`" if self.peek() in "/@" else ""
        return invalid(f"unexpected {quoted(self.peek())} at character {self.at + 1}{hint}")
