"""What tells an element from others, and how likely each mark is to outlive a new build."""

import re
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from html2rdf.dom import Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test", "data-qa", "data-field", "data-label")
PLAIN_NAME = re.compile(r"[^\W\d][\w-]{0,59}")

_TELLING_TAGS = {*HEADINGS, "address", "article", "blockquote", "cite", "figcaption", "img", "time"}
_TELLING_TAGS |= {"main", "title"}
_TOOL_PREFIX = re.compile(r"(?:css|sc|jsx|jss|svelte|astro|emotion|ember|ng|yui|framer)[-_\d]|_")
_HASH = re.compile(r"\d\D+\d|\d{3}|\d[A-Za-z]{2}|[a-z][A-Z]{2}[a-z]|[A-Z][a-z]?[A-Z][a-z]?[A-Z]")
_UNSPEAKABLE = re.compile(
    r"(?i:[b-df-hj-np-tv-xz]{6})|^[a-z]{1,2}[A-Z][a-z]?[A-Z]|^[a-f]*\d+[a-f]*$"
)
# styled-components writes a class of random letters after each of its `sc-` classes.
_STYLED_COMPONENT = re.compile(r"((?<!\S)\S{0,60}\bsc-\S+\s+)(?:[A-Za-z]{5,7}(?:\s+|$))")
_MODULE_CLASS = re.compile(r"([A-Za-z][A-Za-z_-]{3,}?(?:__|--|[_-]))([\w-]{5,8})")
_STYLING = re.compile(
    r"(?:col|[mp][trblxyse]?|[dwhuz]|text|bg|font|f[sw]|flex|grid|items|justify|gap|space|border|"
    r"rounded|shadow|float|pull|align|is|has|no|min|max|leading|tracking|overflow|object|fa|btn|"
    r"clear|align|margin|padding|pad|width|colou?r(?=-(?:red|gr[ae]y|blue|black|white))|category|tag|status|format)-|"
    r"(?:active|selected|current|odd|even|first|last|clearfix|cf|flex|grid|block|inline|relative|"
    r"absolute|left|right|center|bold|italic|small|large|border|rounded|shadow|truncate|col|group|"
    r"(?:\w+_)?(?:gr[ae]y|black|white|red|green|blue|orange)(?:-?(?:link|te?xt|shadow))?|"
    r"dark|light|clear|nobr|nowrap|pointer|muted|"
    r"strong|big|normal|medium|floatleft|floatright|inner|wrap|"
    r"uppercase|underline|hidden|visible|lazy|lazyload\w*|loaded)$|.*(?:--|[-_]\d+$)|..?$",
    re.I,
)
_OF_A_FRAMEWORK = re.compile("data-(?:v-|react|astro|svelte)")
_FOLDER = re.compile(r"(?:(?:https?:)?//[^/]+)?(/[a-z_-]{1,20}/).")
_NAMED_COMPONENT = re.compile(r"([A-Za-z]\w{3,}?)-sc-\w+")
_VAGUE = re.compile("card|item|tile|row|box|cell|column|container|wrapper|inner|content|value")
STYLING_COST = 4.0


class Mark(NamedTuple):
    cost: float
    css: str
    word: str = ""
    """What the page's author called the element, if the mark says."""


def marks_of(element: Element) -> list[Mark]:
    """Compound selectors that match the element, the most robust first."""
    tag = tag_of(element)
    classes = class_marks(element.attr("class") or "")[:4]
    named = list(classes)
    if is_chosen_name(identifier := element.attr("id") or ""):
        is_numbered = identifier[-1].isdigit()
        named.append(Mark(3.5 if is_numbered else 0.9, f"#{identifier}", identifier))
    for name in (*NAMING_ATTRIBUTES, "rel", "name", "property", "role"):
        value = element.attr(name) or ""
        if re.fullmatch(r"[A-Za-z][\w:. -]{0,39}", value) and not _is_generated(value):
            written = value if PLAIN_NAME.fullmatch(value) else f'"{value}"'
            naming = name in NAMING_ATTRIBUTES or (tag in ("meta", "input") and name != "role")
            cost = 0.8 if name == "itemprop" else 0.95 if naming else 2.2
            named.append(Mark(cost, f"[{name}={written}]", value * naming))
    marks = [Mark(1.4 if tag in _TELLING_TAGS else 2.4 if tag in ("a", "p") else 3.4, tag)]
    marks += named + [Mark(m.cost + 0.4, tag.strip("*") + m.css) for m in named]
    marks += [Mark(max(a.cost, b.cost) + 0.8, a.css + b.css) for a, b in combinations(classes, 2)]
    marks += [Mark(3, f"[{name}]") for name in data_attributes(element)[:2]]
    if scheme := re.match(r"(?:mailto|tel):", element.attr("href") or ""):
        marks.append(Mark(0.9, f'a[href^="{scheme[0]}"]'))
    elif tag == "a" and (folder := _FOLDER.match(element.attr("href") or "")):
        marks.append(Mark(3.3, f'a[href*="{folder[1]}"]'))
    return sorted(marks)


@lru_cache(maxsize=4096)
def class_marks(classes: str) -> tuple[Mark, ...]:
    """The classes that a person chose, those that name the content before those that style it."""
    marks = []
    for place, name in enumerate(_STYLED_COMPONENT.sub(r"\1", classes).split()[:20]):
        module = _MODULE_CLASS.fullmatch(name)
        if component := _NAMED_COMPONENT.match(name):
            marks.append(Mark(1.6, f"[class*={component[1]}-]", component[1]))
        elif module and not _TOOL_PREFIX.match(name) and _ends_in_hash(module[1], module[2]):
            marks.append(Mark(1.6, f"[class*={module[1]}]", module[1]))
        elif is_chosen_name(name):
            styles = _STYLING.match(re.sub("(?<=[a-z])(?=[A-Z])", "-", name)) is not None
            cost = (STYLING_COST if styles else 1) + place / 50 + len(name) / 200
            cost += 0.3 * bool(_VAGUE.fullmatch(name))
            marks.append(Mark(cost, f".{name}", "" if styles else name))
    return tuple(sorted(marks))


def author_names(element: Element) -> list[str]:
    return [mark.word for mark in marks_of(element) if mark.word]


def data_attributes(element: Element) -> list[str]:
    names = (name for name in element.attrs if name.startswith("data-"))
    return [name for name in names if is_chosen_name(name) and not _OF_A_FRAMEWORK.match(name)]


def tag_of(element: Element) -> str:
    return element.tag if PLAIN_NAME.fullmatch(element.tag) else "*"


def is_chosen_name(name: str) -> bool:
    return bool(PLAIN_NAME.fullmatch(name)) and not _is_generated(name)


def _is_generated(name: str) -> bool:
    return bool(_TOOL_PREFIX.match(name)) or any(map(_is_hash, re.split("[-_ ]", name)))


def _is_hash(part: str) -> bool:
    return bool(_HASH.search(part) or (len(part) > 2 and _UNSPEAKABLE.search(part)))


def _ends_in_hash(stem: str, end: str) -> bool:
    """CSS modules write `Card_price__x8Fa2`, whose start stays the same from build to build."""
    if stem.endswith("__") and len(end) == 5 and not re.fullmatch("[A-Za-z][a-z-]+", end):
        return not _is_generated(stem)
    return _is_hash(end) and not end.isdigit() and end.isalnum() and not _is_generated(stem)
