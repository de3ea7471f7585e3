"""CSS selectors made of one element's own tag, classes and attributes, rated by robustness.

Names that a build tool generated, such as `css-1x8fa2`, change with each build and are not used.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from html2rdf.authoring.learning.weights import SelectorCost
from html2rdf.dom import Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
"""The tag names of HTML's headings, from `h1` to `h6`."""
PLAIN_NAME = re.compile(r"[^\W\d][\w-]{0,59}")
"""A pattern for a short name that can be written in a CSS selector without quotes or escapes."""

_MAX_CLASSES_READ = 20
_MAX_CLASSES_USED = 4
_MAX_DATA_ATTRIBUTES_USED = 2
_SHORTEST_HASH = 3
_CSS_MODULE_HASH_LENGTH = 5
_NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test", "data-qa", "data-field", "data-label")
_MEANINGFUL_TAGS = {
    *HEADINGS,
    "address",
    "article",
    "blockquote",
    "cite",
    "figcaption",
    "img",
    "time",
}
_MEANINGFUL_TAGS |= {"main", "title"}
_TOOL_PREFIX = re.compile(r"(?:css|sc|jsx|jss|svelte|astro|emotion|ember|ng|yui|framer)[-_\d]|_")
_HASH = re.compile(r"\d\D+\d|\d{3}|\d[A-Za-z]{2}|[a-z][A-Z]{2}[a-z]|[A-Z][a-z]?[A-Z][a-z]?[A-Z]")
_UNPRONOUNCEABLE = re.compile(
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
_FRAMEWORK_ATTRIBUTE = re.compile("data-(?:v-|react|astro|svelte)")
_FOLDER = re.compile(r"(?:(?:https?:)?//[^/]+)?(/[a-z_-]{1,20}/).")
_NAMED_COMPONENT = re.compile(r"([A-Za-z]\w{3,}?)-sc-\w+")
_VAGUE = re.compile("card|item|tile|row|box|cell|column|container|wrapper|inner|content|value")


class RatedSelector(NamedTuple):
    """A CSS selector, with a cost that is higher the more likely the selector is to break."""

    cost: float
    css: str
    word: str = ""
    """The descriptive name in the selector, such as `price` in `.price`, or "" if it has none."""


def element_selectors(element: Element) -> list[RatedSelector]:
    """Return selectors that match an element by its own tag and attributes, the most robust first.

    For `<b class=price>` they are `.price`, `b.price` and `b`.
    """
    tag = tag_of(element)
    classes = class_selectors(element.attr("class") or "")[:_MAX_CLASSES_USED]
    named = [*classes, *_by_attribute_values(element, tag)]
    selectors = [RatedSelector(_tag_cost(tag), tag), *named]
    for cost, css, _ in named:
        selectors.append(RatedSelector(cost + SelectorCost.WITH_TAG, tag.strip("*") + css))
    for first, second in combinations(classes, 2):
        cost = max(first.cost, second.cost) + SelectorCost.TWO_CLASSES
        selectors.append(RatedSelector(cost, first.css + second.css))
    for name in data_attributes(element)[:_MAX_DATA_ATTRIBUTES_USED]:
        selectors.append(RatedSelector(SelectorCost.HAS_DATA_ATTRIBUTE, f"[{name}]"))
    link = element.attr("href") or ""
    if scheme := re.match(r"(?:mailto|tel):", link):
        selectors.append(RatedSelector(SelectorCost.LINK_SCHEME, f'a[href^="{scheme[0]}"]'))
    elif tag == "a" and (folder := _FOLDER.match(link)):
        selectors.append(RatedSelector(SelectorCost.LINK_FOLDER, f'a[href*="{folder[1]}"]'))
    return sorted(selectors)


def _tag_cost(tag: str) -> float:
    if tag in _MEANINGFUL_TAGS:
        return SelectorCost.MEANINGFUL_TAG
    return SelectorCost.LINK_OR_PARAGRAPH_TAG if tag in ("a", "p") else SelectorCost.OTHER_TAG


def _by_attribute_values(element: Element, tag: str) -> Iterator[RatedSelector]:
    """Yield selectors for an element's id and similar attributes: `#total`, `[itemprop=name]`."""
    identifier = element.attr("id") or ""
    if _is_hand_written(identifier):
        cost = SelectorCost.NUMBERED_ID if identifier[-1].isdigit() else SelectorCost.ID
        yield RatedSelector(cost, f"#{identifier}", identifier)
    for name in (*_NAMING_ATTRIBUTES, "rel", "name", "property", "role"):
        value = element.attr(name) or ""
        if not re.fullmatch(r"[A-Za-z][\w:. -]{0,39}", value) or _is_generated(value):
            continue
        css = f"[{name}={value}]" if PLAIN_NAME.fullmatch(value) else f'[{name}="{value}"]'
        if name == "itemprop":
            yield RatedSelector(SelectorCost.ITEMPROP, css, value)
        elif name in _NAMING_ATTRIBUTES or (tag in ("meta", "input") and name != "role"):
            yield RatedSelector(SelectorCost.NAMING_ATTRIBUTE, css, value)
        else:
            yield RatedSelector(SelectorCost.OTHER_ATTRIBUTE, css)


@lru_cache(maxsize=4096)
def class_selectors(classes: str) -> tuple[RatedSelector, ...]:
    """Return a selector for each hand-written name in a `class` attribute, the most robust first.

    A class that describes content, such as `price`, comes before one for styling, such as `bold`.
    """
    selectors = []
    names = _STYLED_COMPONENT.sub(r"\1", classes).split()[:_MAX_CLASSES_READ]
    for position, name in enumerate(names):
        module = _MODULE_CLASS.fullmatch(name)
        if component := _NAMED_COMPONENT.match(name):
            stem = component[1]
            selectors.append(RatedSelector(SelectorCost.CLASS_PREFIX, f"[class*={stem}-]", stem))
        elif module and not _TOOL_PREFIX.match(name) and _is_name_and_hash(module[1], module[2]):
            stem = module[1]
            selectors.append(RatedSelector(SelectorCost.CLASS_PREFIX, f"[class*={stem}]", stem))
        elif _is_hand_written(name):
            selectors.append(_by_class(name, position))
    return tuple(sorted(selectors))


def _by_class(name: str, position: int) -> RatedSelector:
    is_styling = _STYLING.match(re.sub("(?<=[a-z])(?=[A-Z])", "-", name)) is not None
    cost = SelectorCost.STYLING_CLASS if is_styling else SelectorCost.CLASS
    cost += position / SelectorCost.EARLIER_CLASSES_PER_POINT
    cost += len(name) / SelectorCost.CLASS_CHARACTERS_PER_POINT
    if _VAGUE.fullmatch(name):
        cost += SelectorCost.VAGUE_CLASS
    return RatedSelector(cost, f".{name}", "" if is_styling else name)


def author_names(element: Element) -> list[str]:
    """Return the descriptive names that a page gives an element in its class, id or `itemprop`."""
    return [selector.word for selector in element_selectors(element) if selector.word]


def data_attributes(element: Element) -> list[str]:
    """Return the names of an element's `data-` attributes, except those that a framework added."""
    names = (name for name in element.attrs if name.startswith("data-"))
    return [n for n in names if _is_hand_written(n) and not _FRAMEWORK_ATTRIBUTE.match(n)]


def tag_of(element: Element) -> str:
    """Return an element's tag as a CSS selector, or `*` if the tag would need escaping."""
    return element.tag if PLAIN_NAME.fullmatch(element.tag) else "*"


def _is_hand_written(name: str) -> bool:
    """Return whether a class, id or attribute name is plain, and not generated by a build tool."""
    return bool(PLAIN_NAME.fullmatch(name)) and not _is_generated(name)


def _is_generated(name: str) -> bool:
    return bool(_TOOL_PREFIX.match(name)) or any(map(_is_hash, re.split("[-_ ]", name)))


def _is_hash(part: str) -> bool:
    if _HASH.search(part):
        return True
    return len(part) >= _SHORTEST_HASH and _UNPRONOUNCEABLE.search(part) is not None


def _is_name_and_hash(stem: str, end: str) -> bool:
    """Return whether a class is a hand-written `stem` with a generated `end`.

    CSS modules write such classes: in `Card_price__x8Fa2`, only the end changes with each build.
    """
    is_word = re.fullmatch("[A-Za-z][a-z-]+", end)
    if stem.endswith("__") and len(end) == _CSS_MODULE_HASH_LENGTH and not is_word:
        return not _is_generated(stem)
    return _is_hash(end) and not end.isdigit() and end.isalnum() and not _is_generated(stem)
