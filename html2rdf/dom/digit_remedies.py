"""Writes the advice for a number that markup has distorted: which keys to add to the rule.

The tests apply each piece of advice, and check that the rule then reads the right number.
"""

import json
import re

from turbohtml import Element, Node

from html2rdf.dom.digit_runs import DigitRun
from html2rdf.dom.struck import striking_rule
from html2rdf.dom.visibility import is_hidden

_FOR_SCREEN_READERS = re.compile(r"sr-only|screen-?reader|visually-?hidden|off-?screen", re.I)
_STRIKES_OR_HIDES = re.compile(r"strike|line-through|hid|none|sortkey", re.I)
# The pattern for the ten of a power, in `1.5 × 10` or alone.
_TEN = r"(?:\s*[×x·⋅]\s*10|(?<![\d.,])(1)0)"
_AS_POWER = rf"`text: spaced, replace: ['{_TEN}(?: |(?=[-−+]\d))', '\1e']`"
_SIGNED_EXPONENT = re.compile(r"(?<!\d)(\d+) ?([-−+]\d+)")


def for_part(part: Element) -> str:
    """Return advice for digits in a descendant that is struck out, hidden or a footnote mark."""
    key = "text: visible" if is_hidden(part) else f"exclude: {_yaml_selector(part)}"
    return f"leave that part out with `{key}`, or select it to read it"


def for_struck_match(match: Node, strike: Element) -> str:
    """Return advice for a matched element that is struck out, by itself or by an ancestor."""
    if (rule := striking_rule(strike)) and not strike.matches("del,s,strike"):
        skip = f":not({rule})" if strike == match else f":not({rule} *)"
        return f"to skip it, add `{skip}` to the selector; to read it, add `struck: true`"
    name = _short_selector(strike)
    skip = f":not({name})" if strike == match else f":not({name} *)"
    return f"to skip it, add `{skip}` to the selector; to read it, name `{name}` there"


def for_signed_exponent(match: Element, text: str) -> str | None:
    """Return advice for a text such as `10-3` that was read from `10<sup>-3</sup>`, or else None.

    Without its markup, that text looks like a range.
    """
    for base, exponent in _SIGNED_EXPONENT.findall(text):
        if any(raised.text.strip() == exponent for raised in match.select("sup")):
            return f"to read the power, add {_AS_POWER}" if base == "10" else "keep it as text"
    return None


def for_joined_date(match: Node, left: DigitRun, right: DigitRun) -> str:
    """Return advice on fixing a rule that read two separate numbers of a date as one number.

    For example, the text of `<span>3</span><span>2020</span>` is `32020`.
    """
    remedies = ["if both are the date's, add `text: spaced`"]
    return "; ".join(remedies + _for_excluding_one(match, left, right))


def for_joined_number(
    match: Node, left: DigitRun, right: DigitRun, mark: str | None, is_cents: bool
) -> str:
    """Return advice for a number whose text joins digits that the markup separates.

    An example is `19<sup>99</sup>`. `mark` is the locale's decimal mark if the digits on the right
    could be decimals, and otherwise None.
    """
    for holder in (*left.holders, *right.holders):
        is_copy = holder.attr("aria-hidden") == "true" or _is_for_screen_readers(holder)
        if is_copy and holder.text.strip() != match.text.strip():
            return f"leave out the copy with `exclude: {_yaml_selector(holder)}`"
    sign = right.gap.strip()
    gap = f" ?{re.escape(sign)} ?" if sign else " "
    decimals = rf"`text: spaced, replace: ['(\d){gap}(\d\d)\b', '\1{mark}\2']`"
    if is_cents:
        return f"to read {right.digits} as its decimals, add {decimals}"
    remedies = [f"if {right.digits} is its decimals, add {decimals}"] if mark else []
    if left.digits == "10" and right.holders and right.holders[-1].tag == "sup":
        remedies.append(f"if {right.digits} is a power of ten, add {_AS_POWER}")
    remedies.append(r"if they are one number, add `text: spaced, replace: [' ', '']`")
    if excluding := _for_excluding_one(match, left, right):
        return "; ".join(remedies + excluding)
    return "; ".join(["select one, or pick it out with `match`", *remedies])


def _for_excluding_one(match: Node, left: DigitRun, right: DigitRun) -> list[str]:
    """Return the advice to leave out one of two numbers that were wrongly joined, by `exclude`.

    The advice is in a list, which is empty if no short selector matches only one of the numbers.
    """
    for run, other in ((right, left), (left, right)):
        own = [holder for holder in run.holders if holder not in other.holders]
        if own and not any(e.matches(_short_selector(own[0])) for e in (match, *other.holders)):
            return [f"to leave out {run.digits}, add `exclude: {_yaml_selector(own[0])}`"]
    return []


def _is_for_screen_readers(element: Element) -> bool:
    return _FOR_SCREEN_READERS.search(element.attr("class") or "") is not None


def _yaml_selector(element: Element) -> str:
    """Return a short selector for an element, in quotes if YAML would read it as something else."""
    selector = _short_selector(element)
    return selector if re.fullmatch(r"[\w. >-]+", selector) else json.dumps(selector)


def _short_selector(element: Element) -> str:
    """Return a short selector for an element and similar elements, such as `del` or `.sr-only`."""
    if element.tag in ("del", "s", "strike", "sup", "sub", "small"):
        return element.tag
    if rule := striking_rule(element):
        return rule
    for selector in ("[aria-hidden=true]", "[style*=line-through]", "[role=doc-noteref]"):
        if element.matches(selector):
            return selector
    classes = re.findall(r"(?<!\S)[A-Za-z][\w-]*(?!\S)", element.attr("class") or "")
    relevant = [c for c in classes if _FOR_SCREEN_READERS.search(c) or _STRIKES_OR_HIDES.search(c)]
    return f".{(relevant or classes)[0]}" if classes else element.tag
