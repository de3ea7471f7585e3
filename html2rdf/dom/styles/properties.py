"""Reads the CSS declarations that change an element's text, and says what they mean together."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from turbohtml.cssom import StyleDeclaration

from html2rdf.lazy_regex import lazy_regex


class Style(NamedTuple):
    """How one element is drawn, by its own declarations. Nothing here is inherited."""

    is_removed: bool = False
    """Whether the element and its content take no room at all, as with `display: none`."""
    is_invisible: bool = False
    """Whether the element leaves an empty gap, as with `visibility: hidden`."""
    has_no_size: bool = False
    """Whether the element has `font-size: 0`."""
    is_off_screen: bool = False
    """Whether the element is clipped or moved away, so that only screen readers tell its text."""
    is_icon: bool = False
    """Whether the element's font draws its text as a picture: the word `place` as a pin."""
    is_struck: bool = False
    """Whether a line is drawn through the element's text."""
    is_block: bool = False
    """Whether the element has a box of its own, outside the line of the text around it."""
    floats: bool = False
    """Whether the element is moved to one side, with the text around it flowing past."""
    separates_children: bool = False
    """Whether each child of the element has a box of its own, as with `display: flex`."""
    selects_children: bool = False
    """Whether the element decides which children are drawn, as a drop-down and a shadow root do."""


PLAIN = Style()
"""The style of an element that has no declaration that changes its text."""
Effect = Callable[[Style], bool]
"""A test of whether a style has some kind of effect, such as `hides`."""

_SHORTHANDS = {"font": "font-size", "text-decoration-line": "text-decoration"}
_PROPERTIES = frozenset(
    """display visibility font-size font-family text-decoration float position clip clip-path left
    top text-indent""".split()  # noqa: SIM905
)
_BLOCK_DISPLAYS = lazy_regex(r"block|flow-root|list-item|table|(?:-webkit-)?flex|grid")
_CONTAINER_DISPLAYS = lazy_regex(r"(?:-webkit-|inline[- ]|block )?(?:flex|grid)")
# Browsers skip the values that are meant for other browsers, and those with a hack such as `\9`.
_FOR_OTHER_BROWSERS = lazy_regex(r"^-(?:ms|moz|o)-|\\")
_ZERO = lazy_regex(r"(?:0++\.?0*+|\.0+)(?:[a-z]+|%)?(?:\s*/.*|\s+[\"'a-z].*)?")
_RELATIVE_SIZE = lazy_regex(r"[\d.]+(?:em|%)|inherit|unset|smaller|larger")
_CLIPPED_AWAY = lazy_regex(r"rect\((?:\s*[01](?:px)?\b\s*,?){4}\s*\)|inset\((?:50|100)%\)")
_FAR_AWAY = lazy_regex(r"-(?:\d{4,}px|999px|\d{3,}r?em)")
# Not `margin-left`. The word comes first in the pattern, since that makes the search quick.
_SETS_LEFT = lazy_regex(r"left(?<!-left)\s*:")
_SETS_TOP = lazy_regex(r"top(?<!-top)\s*:")
_ICON_FONT = lazy_regex(r"[\"']?(?:material (?:icons|symbols)|google symbols)")

Declarations = tuple[dict[str, str], dict[str, str]]
"""The values of a block by property name: first the normal ones, then the `!important` ones."""


def hides(style: Style) -> bool:
    """Return whether a style hides an element's text, unless a descendant undoes that."""
    return style.is_removed or style.is_invisible or style.has_no_size


def changes_inline_text(style: Style) -> bool:
    """Return whether a style changes the text of an inline element, such as `span`."""
    return style != PLAIN


def changes_block_text(style: Style) -> bool:
    """Return whether a style changes the text of an element that is a block anyway, such as `p`."""
    return style != PLAIN and style._replace(is_block=False, floats=False) != PLAIN


def may_matter(block: str) -> bool:
    """Return False if it is certain that no declaration in a block changes an element's text."""
    # This is several times faster than a regular expression.
    text = block.lower()
    return (
        "display" in text
        or "font" in text
        or "position" in text
        or "float" in text
        or "text-decoration" in text
        or "text-indent" in text
        or "visibility" in text
        or "clip" in text
        or ("left" in text and _SETS_LEFT.search(text) is not None)
        or ("top" in text and _SETS_TOP.search(text) is not None)
    )


def may_strike(css: str) -> bool:
    """Return False if a block or a whole sheet has no `line-through`, in small or large letters."""
    # Two searches are quicker than `lower` on a large sheet.
    return "hrough" in css or "HROUGH" in css


@lru_cache(maxsize=1024)
def read_declarations(block: str) -> Declarations:
    """Return the declarations of a block, such as `display: none`, that may change the text."""
    normal: dict[str, str] = {}
    important: dict[str, str] = {}
    parsed = StyleDeclaration.parse(block.lower())
    for written in parsed:
        name, value = _SHORTHANDS.get(written, written), parsed[written]
        if name in _PROPERTIES and not _FOR_OTHER_BROWSERS.search(value):
            values = important if parsed.important(written) else normal
            values[name] = value
            if written == "font":
                icons = _ICON_FONT.search(value)
                values["font-family"] = icons[0] if icons else value
    return normal, important


@lru_cache(maxsize=1024)
def read_attribute(style: str) -> tuple[Declarations, Style]:
    """Return the declarations of a `style` attribute, and all that they could do to an element."""
    declarations = read_declarations(style)
    return declarations, potential_style(declarations)


def style_from(values: Mapping[str, str]) -> Style:
    """Return the style of an element, given the winning value of each of its properties."""
    display, position = values.get("display", ""), values.get("position")
    is_out_of_flow = position in ("absolute", "fixed")
    clips = (values.get("clip-path", ""), values.get("clip", "") if is_out_of_flow else "")
    offsets = [values.get("text-indent", "")]
    if is_out_of_flow:
        offsets += [values.get("left", ""), values.get("top", "")]
    style = Style(
        is_removed=display == "none",
        is_invisible=values.get("visibility") in ("hidden", "collapse"),
        has_no_size=bool(_ZERO.fullmatch(values.get("font-size", ""))),
        is_off_screen=any(map(_CLIPPED_AWAY.match, clips)) or any(map(_FAR_AWAY.match, offsets)),
        is_icon=bool(_ICON_FONT.match(values.get("font-family", ""))),
        is_struck="line-through" in values.get("text-decoration", ""),
        is_block=is_out_of_flow or bool(_BLOCK_DISPLAYS.match(display)),
        floats=values.get("float") in ("left", "right", "inline-start", "inline-end"),
        separates_children=bool(_CONTAINER_DISPLAYS.fullmatch(display)),
    )
    return PLAIN if style == PLAIN else style


def potential_style(declarations: Declarations) -> Style:
    """Return all that a block could do to an element, if its declarations win."""
    normal, important = declarations
    values = normal | important
    style = style_from(values)
    # Another rule may give the `position` that makes `clip` or `left` work.
    if not values.keys().isdisjoint(("clip", "left", "top")):
        positioned = style_from(values | {"position": "absolute"})
        return style._replace(is_off_screen=positioned.is_off_screen)
    return style


def sets_font_size(values: Mapping[str, str]) -> bool:
    """Return whether an element has a font size that does not depend on that of its parent."""
    return not _RELATIVE_SIZE.fullmatch(values.get("font-size", "inherit"))
