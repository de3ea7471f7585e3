"""Taking one part of a picked text, such as the date in `Case 12, filed May 3, 2024`."""

import re
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.cuts import cuts_for, shape_pattern
from html2rdf.authoring.learning.datatypes import UNSIGNED_NUMBER
from html2rdf.authoring.learning.example_values import DATES, ExampleValue
from html2rdf.authoring.learning.learner import learn
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.trial import texts_as_records, try_rules
from html2rdf.dom import Element, Tree
from html2rdf.studio.picking.readings import BULLETS
from html2rdf.studio.picking.wishes import Wish

_MOST_PARTS = 8
_LONGEST_DIVIDED_TEXT = 300
_MOST_TEXTS_COMPARED = 200
_CUT_KEYS = {"match", "split", "part"}
_SEPARATOR = re.compile(r"\s[-–—/]\s|[,;:](?:\s|$)|[|·•»–—：()\[\]]")
_CODE = re.compile(r"\w*\d\w*(?:[-/.:]\w+)*")
_ADDRESS = re.compile(r"(?:https?:)?/\S+$")
_ID_IN_ADDRESS = re.compile(r"(?<![^\W_]|%)[A-Za-z]*\d{3}[^\W_]*")
_NUMBER = re.compile(UNSIGNED_NUMBER)
_starts_with_one_bullet = re.compile(rf"[{BULLETS}]\s*[^\s{BULLETS}]").match


class Part(NamedTuple):
    """The parts that a picked text has, and the one that a rule takes."""

    texts: list[str]
    chosen: str
    """The chosen part, or "" for the whole text."""
    keys: Keys
    """The keys that cut the chosen part out of each text."""


def choose_part(
    text: str, clicked: str, texts: list[str], wished: str | Wish | None, page: Tree
) -> Part:
    """Return the part of a picked `text` that the user chose, or that the field's name asks for.

    `clicked` is the piece of the text that was clicked, and `texts` are all that the rule gives.
    A bullet that they all start with is left out, unless the user chose otherwise.
    """
    parts = _parts_of(text, clicked)
    bare = text[1:].strip()
    if has_bullets := _all_start_with_a_bullet(texts):
        parts = list(dict.fromkeys([bare, *parts]))
    if wished is Wish.DATE:
        dates = [part for part in parts if DATES.fullmatch(part)]
        wished = dates[0] if len(dates) == 1 else None
    if has_bullets and (wished == bare or not isinstance(wished, str)):
        return Part(parts, bare, {"match": rf"^[{text[0]}\s]*(.+)"})
    if isinstance(wished, str) and wished in parts and (keys := _cut(text, wished, texts, page)):
        return Part(parts, wished, keys)
    return Part(parts, "", {})


def _all_start_with_a_bullet(texts: list[str]) -> bool:
    """Return whether the texts all start with one bullet. Several, as in `■■□`, are a value."""
    return len({text[0] for text in texts}) == 1 and all(map(_starts_with_one_bullet, texts))


def _parts_of(text: str, clicked: str) -> list[str]:
    """Return a text's dates, its phrases between separators, and its codes and numbers."""
    if len(text) > _LONGEST_DIVIDED_TEXT:
        return []
    if _ADDRESS.match(text):
        return list(dict.fromkeys(_ID_IN_ADDRESS.findall(text)))[-_MOST_PARTS:]
    dates = [date.span() for date in DATES.finditer(text)]
    # A date has separators and numbers of its own, which must not count.
    masked = DATES.sub(lambda date: "x" * len(date[0]), text)
    ends = [0, *(end for sign in _SEPARATOR.finditer(masked) for end in sign.span()), len(text)]
    spans = [*dates, *zip(ends[::2], ends[1::2], strict=True)]
    numbers = [number.span() for number in _NUMBER.finditer(masked)]
    for start, end in (code.span() for code in _CODE.finditer(masked)):
        whole = next((span for span in numbers if span[0] <= start and end <= span[1]), None)
        spans.append(whole or (start, end))
    parts = dict.fromkeys(text[start:end].strip() for start, end in spans)
    usable = [part for part in parts if any(map(str.isalnum, part)) and part != text]
    usable.sort(key=lambda part: part not in clicked)
    return sorted(usable[:_MOST_PARTS], key=text.index)


def _typed_cuts(text: str, part: str, texts: list[str]) -> list[Keys]:
    """Return the cuts that take a whole date or number, if the part is one, the likeliest first."""
    if DATES.fullmatch(part):
        # A list that is typed by hand spells its dates in several ways.
        dates = [date[0] for other in texts if (date := DATES.search(other))]
        return [{"match": "|".join(dict.fromkeys(map(shape_pattern, dates)))}]
    span = next((found.span() for found in _NUMBER.finditer(text) if found[0] == part), None)
    if span is None or _ADDRESS.match(text):
        return []
    number = Occurrence(0, Element("p"), {}, text, span, {"as": "decimal"})
    return [keys for _, keys in cuts_for(number, several=False) if "match" in keys]


def _cut(text: str, part: str, texts: list[str], page: Tree) -> Keys:
    """Return the keys that cut `part` out of `text`, and its like out of `texts`, or {}."""
    distinct = list(dict.fromkeys([text, *texts]))[:_MOST_TEXTS_COMPARED]
    records = texts_as_records(distinct, None, page)
    cuts = _typed_cuts(text, part, distinct)
    results = try_rules([{"select": ":scope", **keys} for keys in cuts], records)
    hits = {at: result.hits for at, result in enumerate(results) if result.rows[0] == [part]}
    if hits:
        return cuts[max(hits, key=hits.__getitem__)]
    examples = FieldExamples(
        "part", {records.areas[0]: [ExampleValue(part, may_be_number=False)]}, records
    )
    for rule in (rule for best in learn(examples, most=1) for rule in (best, *best.rivals)):
        if not rule.extra and rule.keys.keys() - {"select"} <= _CUT_KEYS:
            return {key: value for key, value in rule.keys.items() if key in _CUT_KEYS}
    return {}
