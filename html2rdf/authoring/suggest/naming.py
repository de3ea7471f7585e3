"""Giving each rule of a page or of a record a name of its own, when the user gave no examples."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from statistics import fmean

from html2rdf.authoring.learning.element_selectors import class_selectors
from html2rdf.authoring.learning.names import (
    NAMELESS,
    OWN_PREFIX,
    make_up_name,
    predicate_by_values,
)
from html2rdf.authoring.learning.outline import to_words
from html2rdf.authoring.learning.trial import TrialResult
from html2rdf.authoring.suggest.draft import DraftRule
from html2rdf.authoring.suggest.thresholds import MIN_DESCRIPTION_LENGTH

_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_CELL_POSITION = re.compile(r"td:nth-(?:of-type|child)\((\d+)\)")
_UNNAMED = "the page has no name for this value; choose one"


def choose_names(results: Mapping[DraftRule, TrialResult], *, are_records: bool) -> None:
    """Name each unnamed rule after the values that it found, and settle clashes of names.

    Of two rules with one name, the rule that matches more records keeps the name.
    """
    for rule, result in results.items():
        if rule.name == NAMELESS:
            rule.name = predicate_by_values(result.values)
    if are_records:
        _name_by_role(results)
    used = {NAMELESS}
    proposed = {rule.name for rule in results}
    for rule in sorted(results, key=lambda rule: -results[rule].hits):
        if rule.name in used:
            taken = used | proposed
            own_name = next((name for name in _own_names(rule) if name not in taken), None)
            rule.name = own_name or next(name for name in _stand_ins(rule) if name not in taken)
            if not own_name:
                rule.doubts.append(_UNNAMED)
        used.add(rule.name)


def _name_by_role(results: Mapping[DraftRule, TrialResult]) -> None:
    """Call an unnamed text the record's name if it tells them apart, or a description if long."""
    for rule, result in results.items():
        if rule.name != NAMELESS or "attribute" in rule.keys:
            continue
        texts = [str(value) for value in result.values]
        is_long = fmean(map(len, texts)) >= MIN_DESCRIPTION_LENGTH
        role = "schema:description" if is_long else "schema:name"
        is_distinct = len(set(texts)) * 2 > len(texts) and len(texts) == result.hits
        is_usual = result.hits * 2 > len(result.rows)
        if is_distinct and is_usual and all(other.name != role for other in results):
            rule.name = role


def _own_names(rule: DraftRule) -> Iterator[str]:
    """Yield the page's own words for a rule's values: a header, a label, or a class."""
    text = rule.keys.get("column", rule.keys.get("label"))
    if isinstance(text, str | list):
        words = text if isinstance(text, str) else " ".join(text)
        words = words.replace("%", " percent ").replace("#", " number ")
        yield make_up_name(f"{words} page" if "attribute" in rule.keys else words)
    elif "index" not in rule.keys and rule.name != NAMELESS:
        for name in reversed(re.findall(r"\.([\w-]+)", rule.keys.get("select", ""))):
            if any(selector.word for selector in class_selectors(name)):
                yield make_up_name(name.rpartition("__")[2])


def _stand_ins(rule: DraftRule) -> Iterator[str]:
    """Yield names that only tell a value from the others: `ex:column3`, or `ex:secondDate`."""
    if cell := _CELL_POSITION.fullmatch(rule.keys.get("select", "")):
        yield f"{OWN_PREFIX}:column{cell[1]}"
    stem = to_words(rule.name.partition(":")[2])
    if rule.name == NAMELESS:
        stem = "detail"
        yield make_up_name(stem)
    yield from (make_up_name(f"{ordinal} {stem}") for ordinal in _ORDINALS)
    yield from (f"{make_up_name(stem)}{number}" for number in count(len(_ORDINALS) + 2))
