"""Compiles each simple selector, such as `.price` or `:eq(2)`, to conditions on an element.

A condition is standard CSS where that has exactly jsoup's meaning, and otherwise a Python function.
"""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from turbohtml import Comment, Document, Element, Node
from turbohtml.query import escape_identifier

from html2rdf.dom import text
from html2rdf.dom.names import lower_name, name_spellings, unescape_css
from html2rdf.dom.selectors.syntax import Simple, selector_error
from html2rdf.dom.tree import Tree, child_elements
from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.lazy_regex import lazy_regex
from html2rdf.patterns import Pattern


class Query:
    """One search with a selector: the node that it starts from (`root`), its page, and a cache."""

    __slots__ = ("memo", "root", "tree")

    def __init__(self, root: Node, tree: Tree) -> None:
        self.root = root
        self.tree = tree
        self.memo: dict[Any, Any] = {}


ElementTest: TypeAlias = Callable[[Any, Query], bool]
"""A function that takes an element and the current search, and returns whether the element fits."""


class Condition(NamedTuple):
    """One requirement of a selector, as standard CSS for turbohtml, as a Python test, or as both.

    If there are both, `css` is used to search all descendants at once, and `test` to check a single
    element. If there is only `css`, turbohtml is fast for a single element too.
    """

    css: str | None
    test: ElementTest | None = None


TEXT_MARK = "_text"
"""The attribute that marks an element which `:matchText` has wrapped around a text node."""

# The keys are the endings of `:contains...` and `:matches...`, in lower case.
_TEXT_READERS: dict[str, Callable[[Node], str]] = {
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
# turbohtml evaluates the first of these lists of pseudo-classes, and this package the second.
_NATIVE = """active any-link checked default disabled enabled focus focus-visible focus-within hover
    link optional read-only read-write required target visited""".split()  # noqa: SIM905
_OWN = """contains containsOwn containsData containsWholeText containsWholeOwnText matches
    matchesOwn matchesWholeText matchesWholeOwnText eq lt gt has not is where empty root scope lang
    nth-child nth-last-child nth-of-type nth-last-of-type first-child last-child only-child
    first-of-type last-of-type only-of-type matchText""".split()  # noqa: SIM905
_MAX_UNCACHED_SIBLINGS = 16


def conditions_of(simple: Simple, among: ElementTest | None = None) -> list[Condition]:
    """Compile a simple selector to a list of conditions, all of which an element must meet.

    For `:nth-child(2 of S)`, `among` is the compiled test for S.
    """
    match simple.kind:
        case "tag":
            return [_tag(simple.argument, simple.name)]
        case "id":
            # In turbohtml, `#id` ignores case on a page without a doctype.
            return [Condition(f"[id={_css_string(simple.name)}]")]
        case "class":
            return _attribute_value("class", "~=", simple.name)
        case "attribute":
            return _attribute(simple)
    return [_pseudo_class(simple, among)]


def _css_string(value: str) -> str:
    return '"' + re.sub(r'[\x00-\x1f"\\]', lambda found: f"\\{ord(found[0]):x} ", value) + '"'


def _has_only_ascii_case(value: str) -> bool:
    """Return whether `value` has no upper-case or lower-case letter outside ASCII.

    The `i` flag of CSS ignores the case of ASCII letters only.
    """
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
    """Compile any attribute selector, including jsoup's `[^prefix]` and `[name~=regex]`."""
    name, sign, value = simple.name, simple.operator, simple.argument or ""
    if not sign and name.startswith("^"):
        return [Condition(None, lambda e, _: any(a.lower().startswith(name[1:]) for a in e.attrs))]
    if sign == "~=" and not simple.is_quoted and not simple.flag:
        return _attribute_pattern(name, value)
    unescaped = unescape_css(value) if simple.is_quoted else re.sub(r"\\([^\w\s])", r"\1", value)
    if unescaped == value:
        return _comparison(simple, value)
    # jsoup takes a backslash as written, and CSS as an escape. Either reading may match.
    readings = [_comparison(simple, reading)[-1] for reading in (value, unescaped)]
    combine = all if sign == "!=" else any

    def test_both(element: Element, query: Query) -> bool:
        return combine(
            test(element, query) if test else element.matches(css or "") for css, test in readings
        )

    return [Condition(None, test_both)]


def _attribute_pattern(name: str, source: str) -> list[Condition]:
    """Compile `[name~=regex]`, which searches an attribute's value for a regular expression."""
    pattern, read = _pattern(source), _attribute_reader(name)

    def search(element: Element, query: Query) -> bool:
        value = read(element, query)
        return value is not None and pattern.search(value, query.tree.slow_patterns) is not None

    return [*_attribute_value(name, "", ""), Condition(None, search)]


def _comparison(simple: Simple, value: str) -> list[Condition]:
    """Compile an attribute selector that compares with `value`, by `!=` or by a CSS operator."""
    name, sign = simple.name, simple.operator
    # jsoup ignores case. But `|=` and a quoted `~=` exist only in CSS, which does not.
    case_sensitive = simple.flag == "s" or (sign in ("~=", "|=") and simple.flag != "i")
    if sign != "!=":
        return _attribute_value(name, sign, value, case_sensitive)
    if not value:
        read = _attribute_reader(name)
        return [Condition(None, lambda element, query: bool(read(element, query)))]
    css, test = _attribute_value(name, "=", value, case_sensitive)[-1]
    if test is None:
        return [Condition(f":not({css})")]
    return [Condition(None, lambda element, query: not test(element, query))]


def _attribute_value(
    name: str, sign: str, value: str, case_sensitive: bool = False
) -> list[Condition]:
    """Compile the comparison of an attribute with a value, by a CSS operator such as `^=`.

    With an empty `sign`, the attribute only has to be present. The last condition in the list is
    sufficient alone; an earlier condition lets turbohtml discard elements first.
    """
    if not value and sign in ("^=", "$=", "*="):
        sign = ""
    # turbohtml never finds an attribute that has capitals in SVG, such as `viewBox`.
    is_native = not name.startswith("abs:") and len(name_spellings(name)) == 1
    is_present = [Condition(f"[{escape_identifier(name)}]")] if is_native else []
    if is_native and not sign:
        return is_present
    if is_native and (case_sensitive or _has_only_ascii_case(value)):
        flag = "s" if case_sensitive else "i"
        return [Condition(f"[{escape_identifier(name)}{sign}{_css_string(value)} {flag}]")]
    read, compare = _attribute_reader(name), _COMPARISONS.get(sign, lambda *_: True)
    fold_case = str if case_sensitive else str.lower
    wanted = fold_case(value)

    def test(element: Element, query: Query) -> bool:
        actual = read(element, query)
        return actual is not None and compare(fold_case(actual), wanted)

    return [*is_present, Condition(None, test)]


def _attribute_reader(name: str) -> Callable[[Element, Query], str | None]:
    """Return a function that reads an attribute. `abs:href` reads `href` as an absolute URL."""
    if not name.startswith("abs:"):
        return lambda element, _: element.attr(name)
    link_attribute = name.removeprefix("abs:")

    def read_absolute(element: Element, query: Query) -> str | None:
        link = element.attr(link_attribute)
        try:
            return None if link is None else query.tree.resolve(link)
        except InvalidValue:
            return None

    return read_absolute


def _pattern(source: str) -> Pattern:
    from html2rdf.dom.selectors.java_patterns import from_java

    try:
        return Pattern(source, from_java)
    except InvalidValue as error:
        raise selector_error(f"{quoted(source)} {error}") from None


def _pseudo_class(simple: Simple, among: ElementTest | None) -> Condition:
    name, argument = simple.name, simple.argument
    positional = _POSITIONAL.fullmatch(name)
    if positional and name.startswith("nth") == (argument is not None):
        return _position(positional[1], positional[2], argument, among)
    if argument == "":
        raise selector_error(f"the brackets of :{name}() are empty")
    condition = _pseudo_keyword(name) if argument is None else _pseudo_function(name, argument)
    if condition is not None:
        return condition
    if name in map(str.lower, _OWN + _NATIVE):
        problem = "needs an" if argument is None else "cannot take this"
        raise selector_error(f":{name} {problem} argument")
    raise selector_error(f"there is no :{name}{did_you_mean(name, _OWN + _NATIVE)}")


def _pseudo_keyword(name: str) -> Condition | None:
    """Compile a pseudo-class with no argument, such as `:empty`. Return None if it is unknown."""
    if name in ("root", "scope"):
        return Condition(None, _is_root)
    if name == "empty":
        return Condition(None, lambda e, _: all(type(node) is Comment for node in e))
    if name == "matchtext":
        return Condition(f"[{TEXT_MARK}]")
    if name in _NATIVE:
        return Condition(f":{name}")
    return None


def _pseudo_function(name: str, argument: str) -> Condition | None:
    """Compile a pseudo-class with an argument, such as `:eq(2)`. Return None if it is unknown."""
    if name in ("eq", "lt", "gt"):
        return _index(name, argument)
    if name in ("lang", "dir") and re.fullmatch(r"\s*([\"']?)[A-Za-z][\w-]*\1\s*", argument):
        unquoted = argument.strip().strip("\"'")
        return Condition(f":{name}({unquoted})")
    if name.startswith("matches") and (read := _TEXT_READERS.get(name.removeprefix("matches"))):
        pattern = _pattern(argument)
        return Condition(
            None, lambda e, query: pattern.search(read(e), query.tree.slow_patterns) is not None
        )
    variant = name.removeprefix("contains")
    if name.startswith("contains") and (variant == "data" or variant in _TEXT_READERS):
        return _contains(variant, re.sub(r"\\(.)", r"\1", argument, flags=re.S))
    return None


def _is_root(element: Node, query: Query) -> bool:
    return element is query.root or (element.parent is query.root and type(query.root) is Document)


def _contains(variant: str, wanted: str) -> Condition:
    """Compile `:contains()` or a variant of it. For `:containsOwn()`, `variant` is "own"."""
    read = text.data_of if variant == "data" else _TEXT_READERS[variant]
    if variant.startswith("whole"):
        return Condition(None, lambda element, _: wanted in read(element))
    lower_case = (wanted if variant == "data" else text.collapse(wanted)).lower()
    return Condition(None, lambda element, _: lower_case in read(element).lower())


def _index(name: str, argument: str) -> Condition:
    """Compile `:eq(n)`, `:lt(n)` or `:gt(n)`, which test an element's index among its siblings."""
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*", argument):
        raise selector_error(f":{name}() takes a position from 0 up, not {quoted(argument)}")
    bound, compare = int(argument), getattr(operator, name)
    formula = {"eq": f"{bound + 1}", "lt": f"-n+{bound}", "gt": f"n+{bound + 2}"}[name]

    def test(element: Element, query: Query) -> bool:
        # In jsoup, `:lt()`, unlike the other two, never matches the element that a query starts at.
        if name == "lt" and element is query.root:
            return False
        return bool(compare(_sibling_indexes(element, query, None, None)[element], bound))

    return Condition(f":nth-child({formula})", test)


def _position(
    prefix: str, suffix: str, formula: str | None, among: ElementTest | None
) -> Condition:
    """Compile a pseudo-class such as `:first-child` or `:nth-last-of-type(2n)`.

    The name is given in two parts, such as the prefix "nth-last" and the suffix "of-type".
    """
    step, offset = _parse_formula(formula) if formula is not None else (0, 1)

    def test(element: Element, query: Query) -> bool:
        if type(element.parent) is Document or (among and not among(element, query)):
            return False
        tag = element.tag if suffix == "of-type" else None
        indexes = _sibling_indexes(element, query, tag, among)
        if prefix == "only":
            return len(indexes) == 1
        position = len(indexes) - indexes[element] if "last" in prefix else indexes[element] + 1
        if not step:
            return position == offset
        return (position - offset) % step == 0 and (position - offset) * step >= 0

    css = f":{prefix}-{suffix}" + ("" if formula is None else f"({step}n{offset:+})")
    return Condition(None if among else css, test)


def _parse_formula(formula: str) -> tuple[int, int]:
    """Return the step and the offset of an `:nth-child()` formula: `3n+1` returns `(3, 1)`."""
    compact = "".join(formula.lower().split())
    parts = _FORMULA.fullmatch({"odd": "2n+1", "even": "2n"}.get(compact, compact))
    if parts is None:
        raise selector_error(f"{quoted(formula)} is not a position such as 2, odd or 3n+1")
    sign, step, offset, constant = parts.groups()
    if constant:
        return 0, int(constant)
    return int(sign + (step or "1")), int(offset or 0)


def _sibling_indexes(
    element: Element, query: Query, tag: str | None, among: ElementTest | None
) -> dict[Node, int]:
    """Number an element and its sibling elements from 0, and return the number of each.

    If `tag` or the test `among` is given, only the siblings that fit are numbered. Long lists are
    cached for the page, so that testing every row of a table takes linear time.
    """
    parent = element.parent
    if parent is None:
        return {element: 0}
    key = (_sibling_indexes, parent, tag, among)
    indexes: dict[Node, int] | None = query.tree.memo.get(key)
    if indexes is None or element not in indexes:
        siblings = child_elements(parent)
        counted = (e for e in siblings if tag in (None, e.tag) and (not among or among(e, query)))
        indexes = {sibling: index for index, sibling in enumerate(counted)}
        if len(siblings) > _MAX_UNCACHED_SIBLINGS:
            query.tree.memo[key] = indexes
    return indexes
