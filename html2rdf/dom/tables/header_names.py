"""Computes the names by which a pipeline can refer to a table's header cell or to a label."""

import re
import unicodedata
from typing import NamedTuple

from turbohtml import Element

from html2rdf.dom.text import text_of
from html2rdf.dom.visible_text import visible_text

_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_BULLET = re.compile(r"\s*(?:[•·◦‣▪∙]|[-–—]\s)")
_MARK = re.compile(r"\[[^\[\]]{1,30}\]|[*∗†‡§¶▲▼△▽▴▾↑↓↕⇅]|\((?:\d{1,2}|[*†‡]+)\)")
_RAISED = re.compile("[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉ]+")
_LAST_MARK = re.compile(rf"(?:{_MARK.pattern}|{_RAISED.pattern})[\s:]*$")
_BROKEN_WORD = re.compile(r"(?<=\w)[-‐] (?=\w)")
_MAX_LENGTH_WITH_MARKS = 300
_TO_ASCII_PUNCTUATION = str.maketrans("‘’“”‐–—−", "''\"\"----")


class HeaderName(NamedTuple):
    """The text of a header cell or a label, with the normalized forms that it can be found by."""

    text: str
    """The text of the header as a reader sees it, such as `Depth [4]`."""
    key: str
    """The header's text normalized for comparison: `Depth [4]` has the key `depth[4]`."""
    keys: frozenset[str]
    """Every normalized text that matches the header, with and without its footnote marks.

    `Depth [4]` has the keys `depth[4]` and `depth`.
    """
    cell: Element


def header_key(text: str) -> str:
    """Normalize a header or a label for comparison: `• Unit Price:` becomes `unitprice`.

    Case, white space, a leading bullet and a trailing colon are dropped.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).translate(
            _TO_ASCII_PUNCTUATION
        )
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :].strip() or text
    key = "".join(text.casefold().split())
    return key.rstrip(":") or key


def header_name(cell: Element) -> HeaderName:
    """Return the text of a header cell or a label, with the normalized forms that match it.

    If the cell shows only an icon, the icon's description is used, such as its `alt` text.
    """
    text = visible_text(cell)
    key = header_key(text)
    spellings = {text}
    if not key or cell.select_one("*") is not None:
        whole = text_of(cell)
        if not key:
            text = _icon_description(cell) or whole
            key = header_key(text)
        spellings |= {text, whole, *_without_superscripts(cell)}
    unmarked = {bare for spelling in spellings for bare in _without_marks(spelling)}
    keys = {key, *map(header_key, (spellings | unmarked) - {text})} - {""}
    return HeaderName(text, key, frozenset(keys), cell)


def _icon_description(cell: Element) -> str:
    for attribute in ("alt", "aria-label", "title"):
        for element in cell.iter_elements(include_self=True):
            if description := (element.attr(attribute) or "").strip():
                return description
    return ""


def _without_superscripts(cell: Element) -> list[str]:
    """Return variants of a cell's text, each with some or all of its superscripts left out.

    A superscript may be a footnote mark or an exponent, and `km²` may have a footnote too.
    """
    raised = cell.select("sup, a[href^='#cite'], a[href^='#fn'], [role='doc-noteref']")
    notes = [mark for mark in raised if mark.text.strip() not in ("2", "3") or mark.select_one("a")]
    choices = {frozenset(raised), frozenset(notes), frozenset(raised[1:])}
    return [visible_text(cell, skip) for skip in choices if skip]


def _without_marks(text: str) -> list[str]:
    """Return other spellings of a table header's text, by which a pipeline may name the column.

    They lack footnote marks or sort arrows, or rejoin a word that was hyphenated at a line's end.
    """
    if len(text) > _MAX_LENGTH_WITH_MARKS:
        return []
    bare = _MARK.sub("", text)
    spellings = [bare, _RAISED.sub("", bare), _BROKEN_WORD.sub("", bare)]
    # The last marks are removed one at a time, so that `Depth [m][4]` is also `Depth [m]`.
    while last := _LAST_MARK.search(text):
        text = text[: last.start()]
        spellings.append(text)
    return spellings
