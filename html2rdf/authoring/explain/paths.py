"""Explaining why a selector or an XPath matched nothing, and suggesting corrections.

Both are called a path here. The path is cut into parts, and the first part that leaves no match
is the faulty one. A correction is suggested only after it has been run and has found matches.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from html2rdf.authoring.explain.clues import Clues, Miss
from html2rdf.authoring.explain.wording import (
    as_code,
    describe_element,
    element_count,
    quoted_list,
)
from html2rdf.dom import Element
from html2rdf.dom.dialects import selector
from html2rdf.dom.selectors.syntax import Simple, parse_selector, without_pseudo_elements
from html2rdf.dom.text import text_of
from html2rdf.dom.xpath import cached_xpath
from html2rdf.errors import InvalidValue, did_you_mean, quoted

BROWSER_HINT = "scripts seem to build this page's content; try --browser"
"""The advice that `explain` prints for a page that has no content until its scripts run."""

_MAX_ALTERNATIVES_STUDIED = 3
_MAX_MATCHES_STUDIED = 50
_MAX_MATCHES_CHECKED_FOR_CONTENT = 20
_MAX_MATCHES_SHOWN = 4
_MAX_MATCH_TEXT_LENGTH = 80
_MAX_FIXES_TRIED = 14
_MAX_FIXES_SHOWN = 2
_IMPLIED_TBODY = "the parser adds a tbody to every table, as a browser does"
_NO_TBODY = "this page's tree has no tbody, though a browser shows one"
# For each kind of name: its sign in a selector, and its category in `Clues`.
_NAME_SYNTAX = {"tag": ("", "tag"), "class": (".", "@class"), "id": ("#", "@id")}
_TEXT_CONDITION = re.compile(r"^:(?:contains|matches)|^\[.*(?:text\(|normalize-space|[(\[]\.)")
_LAST_TAG = re.compile(r"(?<![^\s>+~])[\w-]+$")
_XPATH_TOKEN = re.compile(r""""[^"]*"|'[^']*'|//?|[\[\]()|]""")
_XPATH_STRING = re.compile(r"""["']([^"']+)["']""")
_XPATH_COMPARISON = re.compile(r"""@([\w-]+)\s*([=,])\s*(["'])(?P<value>.*?)\3""")
_XPATH_NAME_STEP = re.compile(r"^(\.?/*(?:[\w-]+::)?)(@?)([\w-]+)$")

_Find = Callable[[str, list[Any]], list[Any]]
"""A function that runs a selector or an XPath from some nodes, and returns the matches."""


class _Fix(NamedTuple):
    """A possible correction for one part of a selector or an XPath."""

    text: str
    """The text that replaces the faulty part."""
    reason: str = ""
    """The explanation to show if the correction works, such as "it is not a direct child"."""
    extra_before: int = 0
    """The number of characters before the faulty part that the correction replaces too."""


class _PathPart(NamedTuple):
    """One condition or step of a selector or an XPath: `ul > li.new` has `ul`, `> li`, `.new`."""

    start: int
    end: int
    fixes: Iterable[_Fix]
    """The corrections to try if this part matches nothing. They are produced only on demand."""
    word: str = ""
    """The class, id or text that this part looks for, if any."""


def selector_reasons(miss: Miss, path: str) -> Iterator[str]:
    """Yield messages that say which part of a CSS selector matched nothing, and how to fix it."""

    def find(source: str, nodes: list[Any]) -> list[Any]:
        return selector(source, miss.settings.dialect).find(nodes, miss.context)

    plain = without_pseudo_elements(path) if miss.settings.dialect == "css" else path
    if plain != path and (found := _try_find(find, plain, miss.members)):
        count = element_count(len(found))
        yield f"{as_code(plain)} matches {count}, with no such text or attribute"
        return
    try:
        alternative_count = len(parse_selector(plain))
    except InvalidValue:
        yield f"nothing matches {as_code(path)}"
        return
    rest = plain
    for _ in range(min(alternative_count, _MAX_ALTERNATIVES_STUDIED)):
        # Each of `a, b` is parsed from its own start, so that its positions count from there.
        conditions = [simple for compound in parse_selector(rest)[0] for simple in compound.simples]
        end = conditions[-1].end
        alternative, rest = rest[:end], rest[end:].lstrip().removeprefix(",").lstrip()
        parts = _selector_parts(alternative, conditions, miss.clues)
        yield from _path_reasons(miss, alternative, parts, find)


def _selector_parts(path: str, conditions: list[Simple], clues: Clues) -> list[_PathPart]:
    """Cut a CSS selector into a part for each of its parsed conditions, such as a tag or class."""
    parts, start = [], 0
    for condition in conditions:
        fixes = _selector_fixes(path[start : condition.end], condition, path[:start], clues)
        word = condition.name if condition.kind in ("class", "id") else condition.argument
        parts.append(_PathPart(start, condition.end, fixes, word or ""))
        start = condition.end
    return parts


def xpath_reasons(miss: Miss, path: str) -> Iterator[str]:
    """Yield messages that say which part of an XPath matched nothing, and how to fix it."""

    def find(source: str, nodes: list[Any]) -> list[Any]:
        return cached_xpath(source).find(nodes, miss.context)

    starts = _xpath_part_starts(path)
    parts = []
    for start, end in zip(starts, [*starts[1:], len(path)], strict=True):
        string = _XPATH_STRING.search(path[start:end])
        fixes = _xpath_fixes(path[start:end], miss.clues)
        parts.append(_PathPart(start, end, fixes, string[1] if string else ""))
    yield from _path_reasons(miss, path, parts, find)


def _xpath_part_starts(path: str) -> list[int]:
    """Return the position at which each step or predicate of an XPath starts.

    A union, such as `a | b`, is not cut: it counts as one part.
    """
    starts, depth = [0], 0
    for match in _XPATH_TOKEN.finditer(path):
        token = match[0]
        if depth == 0 and token == "|":
            return [0]
        if depth == 0 and token in ("/", "//", "[") and path[: match.start()].strip(". "):
            starts.append(match.start())
        if token in ("[", "("):
            depth += 1
        elif token in ("]", ")"):
            depth -= 1
    return starts


def _path_reasons(miss: Miss, path: str, parts: list[_PathPart], find: _Find) -> Iterator[str]:
    """Yield a message that names the first part of a path to match nothing, and then some hints."""
    members, clues = miss.members, miss.clues
    last_matches: list[Any] = []
    for part in parts:
        found = _try_find(find, path[: part.end], members)
        if not found:
            break
        last_matches = found
    if last_matches:
        yield (
            f"{as_code(path[: part.start])} matches {element_count(len(last_matches))}, "
            f"but {as_code(path[: part.end])} matches none"
        )
    else:
        where = "the page" if miss.is_from_page else describe_element(members[0])
        yield f"nothing in {where} matches {as_code(path[: part.end])}"
    hints = list(islice(_working_fixes(path, part, members, find), _MAX_FIXES_SHOWN))
    if not miss.is_from_page and (in_page := _try_find(find, path, [clues.root])):
        # An XPath may return values and not elements. A value is a tuple, with its element second.
        first = in_page[0][1] if isinstance(in_page[0], tuple) else in_page[0]
        remedy = "add `from: page`" if miss.action.rule else "put a Page action before it"
        hints.append(
            f"it matches {element_count(len(in_page))} in the whole page, such as "
            f"{clues.path_of(miss.context.tree.element_in_page(first))}, but none from here; "
            f"shorten it to what lies within, or {remedy}"
        )
    if hints:
        yield from hints
    elif hint := _absence_hint(path[part.start : part.end], part.word, last_matches, clues):
        yield hint


def _try_find(find: _Find, path: str, nodes: list[Any]) -> list[Any]:
    """Return the matches of a selector or an XPath, or an empty list if its syntax is invalid."""
    try:
        return find(path, nodes)
    except InvalidValue:
        return []


def _working_fixes(path: str, part: _PathPart, nodes: list[Any], find: _Find) -> Iterator[str]:
    """Yield a "did you mean" message for each correction that makes a whole path match.

    If no correction does, yield the first one that at least makes the faulty part match.
    """
    partial_fixes, is_fixed = [], False
    for fix in islice(part.fixes, _MAX_FIXES_TRIED):
        beginning = path[: part.start - fix.extra_before] + fix.text
        reason = f"{fix.reason}: " if fix.reason else ""
        matches_so_far = _try_find(find, beginning, nodes)
        if not matches_so_far:
            continue
        whole = beginning + path[part.end :]
        matches = matches_so_far if whole == beginning else _try_find(find, whole, nodes)
        if matches:
            is_fixed = True
            yield f"{reason}did you mean {as_code(whole)}? It matches {element_count(len(matches))}"
            if fix.reason:
                # The cause is known, so further guesses would only distract.
                return
        else:
            count = element_count(len(matches_so_far))
            partial_fixes.append(f"{reason}{as_code(beginning)} gets further, with {count}")
    if partial_fixes and not is_fixed:
        yield partial_fixes[0]


def _absence_hint(part_text: str, word: str, last_matches: list[Any], clues: Clues) -> str | None:
    """Return a hint for a part of a path that no correction could make match, or None.

    `word` is the name that the part looks for. `last_matches` are the matches before the part.
    """
    is_in_markup = clues.has_name(word, "@class") or clues.has_name(word, "@id")
    if word and not is_in_markup and (hint := script_hint(word, clues)):
        return hint
    if clues.is_built_by_scripts:
        return BROWSER_HINT
    if last_matches and all(type(match) is Element for match in last_matches):
        return _describe_matches(last_matches, part_text, word, clues)
    return None


def _describe_matches(matches: list[Element], part_text: str, word: str, clues: Clues) -> str:
    """Return a message about the elements that a path had matched just before its faulty part."""
    if all(element.tag in ("iframe", "frame") for element in matches):
        return "a frame's content is a page of its own; give its address as the input"
    if clues.has_unrun_scripts and not any(
        element.select_one("*") is not None or text_of(element)
        for element in matches[:_MAX_MATCHES_CHECKED_FOR_CONTENT]
    ):
        return f"{describe_element(matches[0])} is empty; if a script fills it, try --browser"
    studied = matches[:_MAX_MATCHES_STUDIED]
    if _TEXT_CONDITION.search(part_text):
        texts = [text_of(element)[:_MAX_MATCH_TEXT_LENGTH] for element in studied]
        shown = quoted_list(texts, _MAX_MATCHES_SHOWN)
        return f"their texts are {shown}{did_you_mean(word, texts)}"
    descriptions = dict.fromkeys(map(describe_element, studied))
    return f"the matches so far include {', '.join(islice(descriptions, _MAX_MATCHES_SHOWN))}"


def script_hint(word: str, clues: Clues) -> str | None:
    """Return advice if a word is in one of a page's scripts but not in its text, or else None."""
    script = clues.script_with(word)
    if script is None or word in clues.text:
        return None
    browser = ", or try --browser" if clues.has_unrun_scripts else ""
    return (
        f"{quoted(word, 40)} occurs only in a script, {clues.path_of(script)}; "
        f"read its data with `json` or `variable`{browser}"
    )


def _selector_fixes(part_text: str, simple: Simple, before: str, clues: Clues) -> Iterator[_Fix]:
    """Yield the corrections to try for one part of a CSS selector, the likeliest first.

    `simple` is the parsed part, and `before` is the selector's text before the part.
    """
    condition = part_text.lstrip(" \t\n>+~")
    combinator = part_text.removesuffix(condition)
    if before:
        yield from _structure_fixes(combinator, condition, simple, before)
    if simple.kind in _NAME_SYNTAX:
        yield from _name_fixes(combinator, condition, simple, clues)
    elif simple.kind == "attribute":
        yield from _attribute_fixes(combinator, condition, simple, clues)


def _structure_fixes(
    combinator: str, condition: str, simple: Simple, before: str
) -> Iterator[_Fix]:
    """Yield corrections to how a part of a selector is joined to the parts before it.

    For example, `ul > a` becomes `ul a`, and `div .new` becomes `div.new`.
    """
    if ">" in combinator:
        if simple.name == "tr" or before.endswith("table"):
            yield _Fix(f" > tbody > {condition}", _IMPLIED_TBODY)
        yield _Fix(f" {condition}", "it is not a direct child")
    if simple.kind == "tag" and simple.name == "tbody":
        yield _Fix("", _NO_TBODY)
    if not combinator and simple.kind != "pseudo" and (tag := _LAST_TAG.search(before)):
        yield _Fix(condition, f"it is no <{tag[0]}>", extra_before=len(tag[0]))
    if simple.kind == "tag":
        # The dot of a class may have been forgotten, as in `div price`.
        yield _Fix(f".{simple.name}")
    else:
        # A space may be too many or too few.
        yield _Fix(condition if combinator else f" {condition}")


def _name_fixes(combinator: str, condition: str, simple: Simple, clues: Clues) -> Iterator[_Fix]:
    """Yield corrections for a tag, class or id in a selector: another sign, or a similar name."""
    for sign, category in (_NAME_SYNTAX["class"], _NAME_SYNTAX["id"]):
        if clues.has_name(simple.name, category) and not condition.startswith(sign):
            yield _Fix(f"{combinator}{sign}{_escape_css_name(simple.name)}")
    sign, category = _NAME_SYNTAX[simple.kind]
    for name in clues.names_like(simple.name, category):
        yield _Fix(f"{combinator}{sign}{_escape_css_name(name)}")


def _attribute_fixes(
    combinator: str, condition: str, simple: Simple, clues: Clues
) -> Iterator[_Fix]:
    """Yield corrections for `[name=value]` in a selector: a similar name or value, or `*=`."""
    for name in clues.names_like(simple.name, "attribute"):
        yield _Fix(combinator + condition.replace(simple.name, name, 1))
    if simple.operator == "=" and simple.argument:
        for value in clues.names_like(simple.argument, f"@{simple.name}"):
            yield _Fix(f'{combinator}[{simple.name}="{value}"]')
        yield _Fix(combinator + condition.replace("=", "*=", 1), "the value holds more than that")


def _xpath_fixes(part_text: str, clues: Clues) -> Iterator[_Fix]:
    """Yield the corrections to try for one step or predicate of an XPath, the likeliest first."""
    if part_text == "/tr":
        yield _Fix("/tbody/tr", _IMPLIED_TBODY)
    if part_text == "/tbody":
        yield _Fix("", _NO_TBODY)
    if step := _XPATH_NAME_STEP.match(part_text):
        axis, at_sign, name = step.groups()
        if axis in ("", "/", "./"):
            yield _Fix(f"{axis or './'}/{at_sign}{name}", "it is not a direct child")
        for other in clues.names_like(name, "attribute" if at_sign else "tag"):
            yield _Fix(f"{axis}{at_sign}{other}")
    for comparison in _XPATH_COMPARISON.finditer(part_text):
        attribute, operator, quote, value = comparison.groups()
        if operator == "=":
            looser = f"contains(@{attribute}, {quote}{value}{quote})"
            yield _Fix(part_text.replace(comparison[0], looser), "the value holds more than that")
        start, end = comparison.span("value")
        for other in clues.names_like(value, f"@{attribute}"):
            yield _Fix(part_text[:start] + other + part_text[end:])
    if "text()" in part_text and part_text.startswith("["):
        yield _Fix(part_text.replace("text()", "normalize-space()"), "spaces or tags intervene")


def _escape_css_name(name: str) -> str:
    """Return a class or id with a backslash before each character that is special in CSS."""
    return re.sub(r"[^\w-]", r"\\\g<0>", name)
