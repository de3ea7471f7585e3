"""What each simple selector means, as native CSS where that is exact, and as a test in Python."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from turbohtml import Comment, Document, Element, Node
from turbohtml.query import escape_identifier

from html2rdf.dom import text
from html2rdf.dom.names import lower_name, spellings
from html2rdf.dom.selectors.syntax import Simple, invalid, unescape
from html2rdf.dom.tree import Tree, child_elements
from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.lazy_regex import lazy_regex
from html2rdf.patterns import Pattern


class Query:
    """One run of a selector: the element that it starts from, and what it has found out so far."""

    __slots__ = ("memo", "root", "tree")

    def __init__(self, root: Node, tree: Tree) -> None:
        self.root = root
        self.tree = tree
        self.memo: dict[Any, Any] = {}


Test: TypeAlias = Callable[[Any, Query], bool]


class Condition(NamedTuple):
    """With `css` alone, the native matcher can test any one element quickly.

    With both, `css` serves for a whole search below the query's root, and `test` for one element.
    """

    css: str | None
    test: Test | None = None


TEXT_MARK = "_text"
"""The attribute of an element that stands for a text node."""

_TEXTS: dict[str, Callable[[Node], str]] = {
    "": text.text_of,
    "own": text.own_text,
    "wholetext": text.whole_text,
    "wholeowntext": text.whole_own_text,
}
_COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "=": operator.eq,
    "^=": str.startswith,
    "$=": str.endswith,
    "*=": operator.contains,
    "|=": lambda value, wanted: value == wanted or value.startswith(wanted + "-"),
    "~=": lambda value, wanted: wanted in re.split("[ \t\n\f\r]+", value),
}
_FORMULA = lazy_regex(r"(?:([+-]?)(\d{0,9})n(?:([+-]\d{1,9}))?|([+-]?\d{1,9}))")
_POSITIONAL = re.compile(r"(nth-last|nth|first|last|only)-(child|of-type)")
_NATIVE = """active any-link checked default disabled enabled focus focus-visible focus-within hover
    link optional read-only read-write required target visited""".split()  # noqa: SIM905
_KNOWN = """contains containsOwn containsData containsWholeText containsWholeOwnText matches
    matchesOwn matchesWholeText matchesWholeOwnText eq lt gt has not is where empty root scope lang
    nth-child nth-last-child nth-of-type nth-last-of-type first-child last-child only-child
    first-of-type last-of-type only-of-type matchText""".split()  # noqa: SIM905


def conditions(simple: Simple, among: Test | None = None) -> list[Condition]:
    """Translate a simple selector. `among` is the `of S` of an `:nth-child()`."""
    match simple.kind:
        case "tag":
            return [_tag(simple.argument, simple.name)]
        case "id":
            # Natively, `#id` ignores case on a page without a doctype.
            return [Condition(f"[id={_css_string(simple.name)}]")]
        case "class":
            return _attribute_value("class", "~=", simple.name)
        case "attribute":
            return _attribute(simple)
    return [_pseudo_class(simple, among)]


def _css_string(value: str) -> str:
    return '"' + re.sub(r'[\x00-\x1f"\\]', lambda found: f"\\{ord(found[0]):x} ", value) + '"'


def _folds_natively(value: str) -> bool:
    return value.isascii() or all(c.isascii() or c.lower() == c.upper() for c in value)


def _tag(namespace: str | None, name: str) -> Condition:
    if name == "*" and namespace in (None, "*"):
        return Condition("")
    if namespace == "*":
        return Condition(None, lambda e, _: lower_name(e.tag).rpartition(":")[2] == name)
    if name == "*":
        return Condition(None, lambda e, _: e.tag.lower().startswith(f"{namespace}:"))
    return Condition(escape_identifier(f"{namespace}:{name}" if namespace else name))


def _attribute(simple: Simple) -> list[Condition]:
    name, sign, value = simple.name, simple.operator, simple.argument or ""
    if not sign and name.startswith("^"):
        return [Condition(None, lambda e, _: any(a.lower().startswith(name[1:]) for a in e.attrs))]
    if sign == "~=" and not simple.is_quoted and not simple.flag:
        pattern, read = _pattern(value), _attribute_reader(name)

        def search(element: Element, query: Query) -> bool:
            found = read(element, query)
            return found is not None and pattern.search(found, query.tree.slow_patterns) is not None

        return [*_attribute_value(name, "", ""), Condition(None, search)]
    unescaped = unescape(value) if simple.is_quoted else re.sub(r"\\([^\w\s])", r"\1", value)
    if unescaped == value:
        return _comparison(simple, value)
    # jsoup takes a backslash as written, and CSS as an escape. Either reading may match.
    readings = [_comparison(simple, reading)[-1] for reading in (value, unescaped)]
    combine = all if sign == "!=" else any

    def test(element: Element, query: Query) -> bool:
        return combine(t(element, query) if t else element.matches(c or "") for c, t in readings)

    return [Condition(None, test)]


def _comparison(simple: Simple, value: str) -> list[Condition]:
    name, sign = simple.name, simple.operator
    # A quoted `~=` is CSS, not jsoup, and CSS heeds case.
    heeds_case = simple.flag == "s" or (sign in ("~=", "|=") and simple.flag != "i")
    if sign != "!=":
        return _attribute_value(name, sign, value, heeds_case)
    if not value:
        read = _attribute_reader(name)
        return [Condition(None, lambda element, query: bool(read(element, query)))]
    css, test = _attribute_value(name, "=", value, heeds_case)[-1]
    if test is None:
        return [Condition(f":not({css})")]
    return [Condition(None, lambda element, query: not test(element, query))]


def _attribute_value(name: str, sign: str, value: str, heeds_case: bool = False) -> list[Condition]:
    if not value and sign in ("^=", "$=", "*="):
        sign = ""
    # The native matcher never finds an attribute whose case SVG keeps.
    native = not name.startswith("abs:") and len(spellings(name)) == 1
    present = [Condition(f"[{escape_identifier(name)}]")] if native else []
    if native and not sign:
        return present
    if native and (heeds_case or _folds_natively(value)):
        flag = "s" if heeds_case else "i"
        return [Condition(f"[{escape_identifier(name)}{sign}{_css_string(value)} {flag}]")]
    read, compare = _attribute_reader(name), _COMPARISONS.get(sign, lambda *_: True)
    fold = str if heeds_case else str.lower
    wanted = fold(value)

    def test(element: Element, query: Query) -> bool:
        found = read(element, query)
        return found is not None and compare(fold(found), wanted)

    return [*present, Condition(None, test)]


def _attribute_reader(name: str) -> Callable[[Element, Query], str | None]:
    def absolute(element: Element, query: Query) -> str | None:
        link = element.attr(name[4:])
        try:
            return None if link is None else query.tree.resolve(link)
        except InvalidValue:
            return None

    return absolute if name.startswith("abs:") else lambda element, _: element.attr(name)


def _pattern(source: str) -> Pattern:
    from html2rdf.dom.selectors.java_patterns import from_java

    try:
        return Pattern(source, from_java)
    except InvalidValue as error:
        raise invalid(f"{quoted(source)} {error}") from None


def _pseudo_class(simple: Simple, among: Test | None) -> Condition:
    name, argument = simple.name, simple.argument
    positional = _POSITIONAL.fullmatch(name)
    if positional and name.startswith("nth") == (argument is not None):
        return _position(positional[1], positional[2], argument, among)
    if argument is None:
        if name in ("root", "scope"):
            return Condition(None, _is_root)
        if name == "empty":
            return Condition(None, lambda e, _: all(type(node) is Comment for node in e))
        if name == "matchtext":
            return Condition(f"[{TEXT_MARK}]")
        if name in _NATIVE:
            return Condition(f":{name}")
    elif not argument:
        raise invalid(f"the brackets of :{name}() are empty")
    elif name in ("eq", "lt", "gt"):
        return _index(name, argument)
    elif name in ("lang", "dir") and re.fullmatch(r"\s*([\"']?)[A-Za-z][\w-]*\1\s*", argument):
        return Condition(f":{name}({argument.strip().strip(chr(34) + chr(39))})")
    elif name.startswith("matches") and name[7:] in _TEXTS:
        pattern, read = _pattern(argument), _TEXTS[name[7:]]
        return Condition(
            None, lambda e, s: pattern.search(read(e), s.tree.slow_patterns) is not None
        )
    elif name == "containsdata" or (name.startswith("contains") and name[8:] in _TEXTS):
        return _contains(name[8:], re.sub(r"\\(.)", r"\1", argument, flags=re.S))
    if name in map(str.lower, _KNOWN + _NATIVE):
        raise invalid(f":{name} {'needs an' if argument is None else 'cannot take this'} argument")
    raise invalid(f"there is no :{name}{did_you_mean(name, _KNOWN + _NATIVE)}")


def _is_root(element: Node, query: Query) -> bool:
    return element is query.root or (element.parent is query.root and type(query.root) is Document)


def _contains(variant: str, wanted: str) -> Condition:
    read = text.data_of if variant == "data" else _TEXTS[variant]
    if variant.startswith("whole"):
        return Condition(None, lambda element, _: wanted in read(element))
    folded = (wanted if variant == "data" else text.collapse(wanted)).lower()
    return Condition(None, lambda element, _: folded in read(element).lower())


def _index(name: str, argument: str) -> Condition:
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*", argument):
        raise invalid(f":{name}() takes a position from 0 up, not {quoted(argument)}")
    bound, compare = int(argument), getattr(operator, name)
    formula = {"eq": f"{bound + 1}", "lt": f"-n+{bound}", "gt": f"n+{bound + 2}"}[name]

    def test(element: Element, query: Query) -> bool:
        # In jsoup, `:lt()` alone never matches the element that the query starts from.
        if name == "lt" and element is query.root:
            return False
        return bool(compare(_ranks(element, query, None, None)[element], bound))

    return Condition(f":nth-child({formula})", test)


def _position(end: str, family: str, formula: str | None, among: Test | None) -> Condition:
    step, offset = _parse_formula(formula) if formula is not None else (0, 1)

    def test(element: Element, query: Query) -> bool:
        if type(element.parent) is Document or (among and not among(element, query)):
            return False
        ranks = _ranks(element, query, element.tag if family == "of-type" else None, among)
        if end == "only":
            return len(ranks) == 1
        position = len(ranks) - ranks[element] if "last" in end else ranks[element] + 1
        if not step:
            return position == offset
        return (position - offset) % step == 0 and (position - offset) * step >= 0

    css = f":{end}-{family}" + ("" if formula is None else f"({step}n{offset:+})")
    return Condition(None if among else css, test)


def _parse_formula(formula: str) -> tuple[int, int]:
    compact = "".join(formula.lower().split())
    parts = _FORMULA.fullmatch({"odd": "2n+1", "even": "2n"}.get(compact, compact))
    if parts is None:
        raise invalid(f"{quoted(formula)} is not a position such as 2, odd or 3n+1")
    if parts[4]:
        return 0, int(parts[4])
    return int(parts[1] + (parts[2] or "1")), int(parts[3] or 0)


def _ranks(element: Element, query: Query, tag: str | None, among: Test | None) -> dict[Node, int]:
    """Number the siblings that count. Long runs are kept for the page, so that rows stay linear."""
    parent = element.parent
    if parent is None:
        return {element: 0}
    key = (_ranks, parent, tag, among)
    ranks: dict[Node, int] | None = query.tree.memo.get(key)
    if ranks is None or element not in ranks:
        siblings = child_elements(parent)
        counted = (e for e in siblings if tag in (None, e.tag) and (not among or among(e, query)))
        ranks = {sibling: rank for rank, sibling in enumerate(counted)}
        if len(siblings) > 16:
            query.tree.memo[key] = ranks
    return ranks
