"""The names by which a pipeline may call a header or a label."""

import re
import unicodedata
from typing import NamedTuple

from turbohtml import Element

from html2rdf.dom.text import text_of, visible_text

_UNSEEN = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_BULLET = re.compile(r"\s*(?:[•·◦‣▪∙]|[-–—]\s)")
_MARK = re.compile(r"\[[^\[\]]{1,30}\]|[*∗†‡§¶▲▼△▽▴▾↑↓↕⇅]|\((?:\d{1,2}|[*†‡]+)\)")
_RAISED = re.compile("[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉ]+")
_LAST_MARK = re.compile(rf"(?:{_MARK.pattern}|{_RAISED.pattern})[\s:]*$")
_BROKEN_WORD = re.compile(r"(?<=\w)[-‐] (?=\w)")
_LONGEST_MARKED = 300
_TYPED = str.maketrans("‘’“”‐–—−", "''\"\"----")


class Name(NamedTuple):
    """What a cell says: as shown, as a key, and as every key that it has without its marks."""

    text: str
    key: str
    keys: frozenset[str]
    cell: Element


def header_key(text: str) -> str:
    """Drop what a reader overlooks: case, spacing, a leading bullet and a trailing colon."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _UNSEEN.sub("", text)).translate(_TYPED)
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :].strip() or text
    key = "".join(text.casefold().split())
    return key.rstrip(":") or key


def name_of(cell: Element) -> Name:
    """A cell that shows only an icon goes by the icon's description."""
    text = visible_text(cell)
    key = header_key(text)
    spellings = {text}
    if not key or cell.select_one("*") is not None:
        whole = text_of(cell)
        if not key:
            text = _description(cell) or whole
            key = header_key(text)
        spellings |= {text, whole, *_without_superscripts(cell)}
    unmarked = {bare for spelling in spellings for bare in _without_marks(spelling)}
    keys = {key, *map(header_key, (spellings | unmarked) - {text})} - {""}
    return Name(text, key, frozenset(keys), cell)


def _description(cell: Element) -> str:
    for attribute in ("alt", "aria-label", "title"):
        for element in cell.iter_elements(include_self=True):
            if description := (element.attr(attribute) or "").strip():
                return description
    return ""


def _without_superscripts(cell: Element) -> list[str]:
    """A superscript may be a footnote or an exponent, and `km²` may have a footnote too."""
    raised = cell.select("sup, a[href^='#cite'], a[href^='#fn'], [role='doc-noteref']")
    notes = [mark for mark in raised if mark.text.strip() not in ("2", "3") or mark.select_one("a")]
    choices = {frozenset(raised), frozenset(notes), frozenset(raised[1:])}
    return [visible_text(cell, skip) for skip in choices if skip]


def _without_marks(text: str) -> list[str]:
    if len(text) > _LONGEST_MARKED:
        return []
    bare = _MARK.sub("", text)
    spellings = [bare, _RAISED.sub("", bare), _BROKEN_WORD.sub("", bare)]
    # One at a time, so that `Depth [m][4]` is also `Depth [m]`.
    while last := _LAST_MARK.search(text):
        text = text[: last.start()]
        spellings.append(text)
    return spellings
