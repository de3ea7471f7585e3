"""What to add to a rule whose digits have a flaw. The tests follow each of these remedies."""

import re

from turbohtml import Element, Node

from html2rdf.dom.digit_runs import Run
from html2rdf.dom.drawn import is_hidden

_FOR_SCREEN_READERS = re.compile(r"sr-only|screen-?reader|visually-?hidden|off-?screen", re.I)
_TELLING_CLASS = re.compile(r"strike|line-through|hid|none|sortkey", re.I)
_AS_POWER = r"`text: spaced, replace: ['(?:\s*[×x·]\s*10|(?<![\d.,])(1)0) ', '\1e']`"


def for_part(part: Element) -> str:
    """For digits in a part of the match that is struck out, hidden or a footnote mark."""
    way = "text: visible" if is_hidden(part) else f"exclude: {_in_yaml(part)}"
    return f"leave that part out with `{way}`, or select it to read it"


def for_struck_match(match: Node, strike: Element) -> str:
    name = _selector(strike)
    skip = f":not({name})" if strike == match else f":not({name} *)"
    return f"to skip it, add `{skip}` to the selector; to read it, name `{name}` there"


def for_joined_date(match: Node, left: Run, right: Run) -> str:
    return "; ".join(["if both are the date's, add `text: spaced`", *_dropping(match, left, right)])


def for_joined_number(match: Node, left: Run, right: Run, mark: str | None, is_cents: bool) -> str:
    """`mark` is the locale's decimal mark, if the right run could be decimals."""
    for holder in (*left.holders, *right.holders):
        is_copy = holder.attr("aria-hidden") == "true" or _is_for_screen_readers(holder)
        if is_copy and holder.text.strip() != match.text.strip():
            return f"leave out the copy with `exclude: {_in_yaml(holder)}`"
    sign = right.gap.strip()
    gap = f" ?{re.escape(sign)} ?" if sign else " "
    decimals = rf"`text: spaced, replace: ['(\d){gap}(\d\d)\b', '\1{mark}\2']`"
    if is_cents:
        return f"to read {right.digits} as its decimals, add {decimals}"
    remedies = [f"if {right.digits} is its decimals, add {decimals}"] if mark else []
    if left.digits == "10" and right.holders and right.holders[-1].tag == "sup":
        remedies.append(f"if {right.digits} is a power of ten, add {_AS_POWER}")
    remedies.append(r"if they are one number, add `text: spaced, replace: [' ', '']`")
    if dropping := _dropping(match, left, right):
        return "; ".join(remedies + dropping)
    return "; ".join(["select one, or pick it out with `match`", *remedies])


def _dropping(match: Node, left: Run, right: Run) -> list[str]:
    """How to leave one run out, if a short selector tells it from the other."""
    for run, other in ((right, left), (left, right)):
        own = [holder for holder in run.holders if holder not in other.holders]
        if own and not any(node.matches(_selector(own[0])) for node in (match, *other.holders)):
            return [f"to leave out {run.digits}, add `exclude: {_in_yaml(own[0])}`"]
    return []


def _is_for_screen_readers(element: Element) -> bool:
    return _FOR_SCREEN_READERS.search(element.attr("class") or "") is not None


def _in_yaml(element: Element) -> str:
    selector = _selector(element)
    return f'"{selector}"' if selector.startswith("[") else selector


def _selector(element: Element) -> str:
    """A short selector for the element and its like."""
    if element.tag in ("del", "s", "strike", "sup", "sub", "small"):
        return element.tag
    for mark in ("[aria-hidden=true]", "[style*=line-through]", "[role=doc-noteref]"):
        if element.matches(mark):
            return mark
    names = re.findall(r"(?<!\S)[A-Za-z][\w-]*(?!\S)", element.attr("class") or "")
    telling = [n for n in names if _FOR_SCREEN_READERS.search(n) or _TELLING_CLASS.search(n)]
    return f".{(telling or names)[0]}" if names else element.tag
