"""Parses selectors in jsoup's dialect, and also the standard CSS that jsoup lacks."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from html2rdf.dom.names import CSS_ESCAPE, lower_name, unescape_css
from html2rdf.errors import InvalidValue, quoted
from html2rdf.lazy_regex import lazy_regex

_MAX_STEPS = 200
"""The limit on the number of steps in a selector, counting nested selectors too."""
_STEPS_PER_NESTING = 5

_NAME = re.compile(rf"(?:[\w-]|[^\x00-\xa0]|{CSS_ESCAPE})+", re.S)
_SPACE = re.compile(r"[\s\xa0]*")
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_ATTRIBUTE_HEAD = lazy_regex(r"\s*((?:\\.|[^\]=\\])*?)\s*(?:([!^$*~|]?=)\s*|(?=\]))", re.S)
_QUOTED_VALUE = lazy_regex(rf"({_QUOTED})\s*([iIsS]?)\s*\]", re.S)
_QUOTED_ARGUMENT = lazy_regex(rf"\s*({_QUOTED})\s*\)", re.S)
_BRACKET = lazy_regex(r"\\Q.*?\\E|\\.|[()\[\]]", re.S)
# The apostrophe of `it's` opens no quotation.
_UNQUOTED_BRACKET = lazy_regex(rf"(?<!\w)(?:{_QUOTED})(?!\w)|\\.|[()]", re.S)
_NTH_OF = lazy_regex(r"([^()]*?)\s+of\s+", re.I)
_PSEUDO_ELEMENT = lazy_regex(r"\s*::(?:text|attr\([^)]*\))")
_TAKES_SELECTORS = {"has", "not", "is", "where"}
_DROPS_QUOTES = {"contains", "containsown"}


class Simple(NamedTuple):
    """A parsed simple selector: one condition on an element, such as `a`, `.next` or `[href]`."""

    kind: str
    """The type of the simple selector: "tag", "id", "class", "attribute" or "pseudo"."""
    name: str
    end: int
    """The index in the whole selector's text at which this simple selector ends."""
    argument: str | None = None
    """The `x` in a selector: the value in `[a=x]`, the text in `:eq(x)`, the namespace in `x|a`."""
    operator: str = ""
    is_quoted: bool = False
    flag: str = ""
    """The flag of an attribute selector: "i" ignores case, as in `[a=x i]`, and "s" does not."""
    selectors: "SelectorList" = ()
    """The parsed selectors in the brackets of a pseudo-class such as `:not()` or `:has()`."""


class Compound(NamedTuple):
    """A parsed compound selector: all conditions on a single element, such as `a.next[href]`."""

    combinator: str
    """The combinator before this compound selector: " ", ">", "+", "~", or "" for none.

    At the start of a selector, a combinator refers to the element that the search starts from.
    """
    simples: tuple[Simple, ...]


Complex: TypeAlias = tuple[Compound, ...]
"""A parsed complex selector: compound selectors joined by combinators, such as `ul > li a`."""
SelectorList: TypeAlias = tuple[Complex, ...]
"""A whole parsed selector: its comma-separated alternatives, as in `h1, h2 > a`."""


def parse_selector(text: str) -> SelectorList:
    """Parse a selector into its comma-separated alternatives. Raise InvalidValue for bad syntax."""
    parser = _Parser(text)
    selectors = parser.selector_list(0)
    if parser.position < len(text):
        raise parser.unexpected()
    return selectors


def without_pseudo_elements(text: str) -> str:
    """Return a selector of `dialect: css` without its `::text` and `::attr(name)`."""
    return _PSEUDO_ELEMENT.sub("", text)


def classes_in(text: str) -> set[str]:
    """Return the classes that a selector of any dialect looks for, in any of its alternatives."""
    return _classes(text, set.union)


def classes_in_alternatives(text: str) -> set[str]:
    """Return the classes that only some alternatives name: `a` and `b` in `.item.a, .item.b`."""
    return classes_in(text) - _classes(text, set.intersection)


def _classes(text: str, combine: Callable[..., set[str]]) -> set[str]:
    """Return the classes of a selector. `combine` joins the sets of its alternatives."""

    def in_list(selectors: SelectorList) -> set[str]:
        return combine(*map(in_alternative, selectors))

    def in_alternative(compounds: Complex) -> set[str]:
        names = set[str]()
        for simple in (one for compound in compounds for one in compound.simples):
            if simple.kind == "class":
                names.add(simple.name)
            elif simple.kind == "pseudo" and simple.name in ("is", "where"):
                names |= in_list(simple.selectors)
        return names

    try:
        return in_list(parse_selector(without_pseudo_elements(text)))
    except InvalidValue:
        return set()  # `dialect: css` has some syntax that this parser lacks, such as comments.


def selector_error(reason: str) -> InvalidValue:
    """Return the exception to raise for a selector that is not valid, with `reason` in its text."""
    return InvalidValue(f"is not a valid selector: {reason}")


class _Parser:
    """A recursive-descent parser for selectors, with a method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def selector_list(self, depth: int) -> SelectorList:
        selectors = [self.complex(depth)]
        while self.take(","):
            selectors.append(self.complex(depth))
        return tuple(selectors)

    def complex(self, depth: int) -> Complex:
        compounds: list[Compound] = []
        while True:
            has_space = self.space()
            if compounds and self.peek() in ("", ",", ")"):
                return tuple(compounds)
            default = " " if compounds else ""
            combinator = next((sign for sign in ">+~" if self.take(sign)), default)
            if combinator == " " and not has_space:
                raise self.unexpected()
            if depth + len(compounds) > _MAX_STEPS:
                raise selector_error(f"it has more than {_MAX_STEPS} steps")
            self.space()
            compounds.append(Compound(combinator, self.compound(depth + len(compounds))))

    def compound(self, depth: int) -> tuple[Simple, ...]:
        simples = (
            [self.tag()] if self.peek() == "*" or _NAME.match(self.text, self.position) else []
        )
        while True:
            if self.take("#"):
                simples.append(Simple("id", self.name(), self.position))
            elif self.take("."):
                simples.append(Simple("class", self.name(), self.position))
            elif self.take("["):
                simples.append(self.attribute())
            elif self.take(":"):
                simples.append(self.pseudo(depth))
            elif simples:
                return tuple(simples)
            else:
                raise self.unexpected()

    def tag(self) -> Simple:
        namespace, name = None, self.name_or_star()
        if self.take("|"):
            namespace, name = lower_name(name), self.name_or_star()
        return Simple("tag", lower_name(name), self.position, namespace)

    def attribute(self) -> Simple:
        head = self.match(_ATTRIBUTE_HEAD)
        if head is None:
            raise selector_error('a "[" is never closed')
        name, operator = lower_name(unescape_css(head[1])), head[2]
        if not name or re.search(r"[\s\[]", name):
            raise selector_error(f"{quoted(name)} is not an attribute's name")
        if operator is None:
            self.take("]")
            return Simple("attribute", name, self.position)
        if value := self.match(_QUOTED_VALUE):
            text, flag = value[1][1:-1], value[2].lower()
            return Simple(
                "attribute", name, self.position, text, operator, is_quoted=True, flag=flag
            )
        text, flag = self.balanced("[", "]", _BRACKET).strip(), ""
        if re.fullmatch(r"[\w-]+\s+i", text):
            text, flag = text[:-1].rstrip(), "i"
        if text[:1] in ('"', "'") and operator != "~=":
            raise selector_error(f"the quotes of {quoted(text)} do not pair up")
        return Simple("attribute", name, self.position, text, operator, flag=flag)

    def pseudo(self, depth: int) -> Simple:
        if self.peek() == ":":
            raise selector_error("`::text` and `::attr()` need `dialect: css`")
        name = self.name().lower()
        if not self.take("("):
            return Simple("pseudo", name, self.position)
        formula = self.match(_NTH_OF) if name in ("nth-child", "nth-last-child") else None
        if formula or name in _TAKES_SELECTORS:
            selectors = self.selector_list(depth + _STEPS_PER_NESTING)
            if not self.take(")"):
                raise selector_error(f'the "(" of :{name} is never closed')
            return Simple(
                "pseudo", name, self.position, formula[1] if formula else "", selectors=selectors
            )
        if name in _DROPS_QUOTES and (argument := self.match(_QUOTED_ARGUMENT)):
            return Simple("pseudo", name, self.position, argument[1][1:-1])
        text = self.balanced(
            "(", ")", _UNQUOTED_BRACKET if name.startswith("contains") else _BRACKET
        )
        return Simple("pseudo", name, self.position, text)

    def balanced(self, opening: str, closing: str, tokens: re.Pattern[str]) -> str:
        """Consume and return the text up to the bracket that closes the one just opened."""
        start, depth = self.position, 1
        for token in tokens.finditer(self.text, start):
            if token[0] == opening:
                depth += 1
            elif token[0] == closing:
                depth -= 1
            if not depth:
                self.position = token.end()
                return self.text[start : token.start()]
        raise selector_error(f'a "{opening}" is never closed')

    def name_or_star(self) -> str:
        return "*" if self.take("*") else self.name()

    def name(self) -> str:
        if found := self.match(_NAME):
            return unescape_css(found[0])
        raise self.unexpected()

    def space(self) -> bool:
        """Skip white space, and return whether there was any."""
        found = self.match(_SPACE)
        return bool(found and found[0])

    def peek(self) -> str:
        return self.text[self.position : self.position + 1]

    def take(self, character: str) -> bool:
        """Consume `character` if it comes next in the text, and return whether it did."""
        if self.peek() != character:
            return False
        self.position += 1
        return True

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Consume the text that `pattern` matches at the current position, and return the match."""
        found = pattern.match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def unexpected(self) -> InvalidValue:
        if self.position == len(self.text):
            return selector_error("it ends too soon")
        hint = "; an XPath goes under `xpath:`" if self.peek() in "/@" else ""
        return selector_error(
            f"unexpected {quoted(self.peek())} at character {self.position + 1}{hint}"
        )
