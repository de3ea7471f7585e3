"""Telling a field that has moved from another field that merely has the same values.

Suppose that a table loses its column "Decided", and keeps "Posted", which has nearly the same
dates. A rule for "Posted" then gives most of the known values, and is still wrong. The old pages
are gone, so the evidence must come from today's pages and from the pipeline.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.labels import label_before
from html2rdf.authoring.learning.learner import LearntRule
from html2rdf.authoring.learning.names import predicate_for
from html2rdf.authoring.learning.outline import to_words
from html2rdf.dom import Element
from html2rdf.errors import InvalidValue, quoted

# A class, an id or an attribute's value in a selector.
_NAME_IN_SELECTOR = re.compile(r"""(?:[.#]|=["']?)([\w-]+)""")
_KEYS_THAT_READ_DATA = ("attribute", "json", "variable")
_KEYS_THAT_NEED_THE_ENGINE = {"xpath", "first_of", "from", "cell", "embedded"}


class OtherField(NamedTuple):
    """Another value rule of the same resource, and how that rule does on today's pages."""

    name: str
    rule: Keys
    known: Collection[str]
    """The predicate's values in the last good run, normalised for comparing."""
    still_right: Collection[Area]
    """The pages, or records in a list, where the rule gives values of the last good run."""


class FieldMove(NamedTuple):
    """The claim that a field has moved from where an old rule reads to where a new rule reads."""

    name: str
    old: Keys
    new: LearntRule
    regained: Collection[Area]
    """The pages or records where only the new rule gives the known values."""
    differs: bool
    """Whether the new rule gives other values than the known ones anywhere."""
    right_in_both: Sequence[Area]
    """The pages or records where both the old rule and the new rule give the known values."""


def why_another_field(move: FieldMove, others: Sequence[OtherField]) -> str:
    """Return why a new rule seems to read another field than the old rule did, or else ""."""
    for other in others:
        areas = [area for area in move.regained if area in other.still_right]
        if areas and other.rule != move.old and _read_the_same(move.new.keys, other.rule, areas):
            return f"it reads what {other.name} reads"
    old_label, new_label = _label_in(move.old), _new_label(move)
    if old_label and to_words(old_label) == to_words(new_label):
        return ""
    is_relabelled = bool(old_label and new_label)
    stands_beside = not _read_the_same(move.new.keys, move.old, move.right_in_both)
    if move.right_in_both and stands_beside and (is_relabelled or move.differs):
        return "some pages have it beside the old one"
    if not move.differs:
        return ""
    if is_relabelled:
        return f"it is headed {quoted(new_label)}, and some of its values differ"
    # A rule such as `h1` has no name of its own, so its predicate stands for it.
    old_name = old_label or _name_in(move.old) or ("" if new_label else local_name(move.name))
    new_names = {predicate_for(name) for name in (new_label, _name_in(move.new.keys)) if name}
    # If most other rules broke too, a new name is no surprise. Labels outlast a redesign, though.
    broken = sum(not other.still_right for other in others)
    is_redesigned = broken * 2 > len(others) and not new_label
    if is_redesigned or (old_name and predicate_for(old_name) in new_names):
        return ""
    return "it has another name, and some of its values differ"


def reads_same_place(rule: LearntRule, other: LearntRule) -> bool:
    """Return whether two learnt rules were derived from the same place in a page."""
    ours, theirs = rule.candidate.occurrence, other.candidate.occurrence
    return _hold_the_same([ours.element], [theirs.element]) and all(
        ours.reading.get(key) == theirs.reading.get(key) for key in _KEYS_THAT_READ_DATA
    )


def _label_in(rule: Mapping[str, object]) -> str:
    """Return the label or column header by which a rule finds its value, or "" if it has none."""
    label = rule.get("label", rule.get("column", ""))
    if isinstance(label, list):
        return " ".join(map(str, label))
    return label if isinstance(label, str) else ""


def _name_in(rule: Keys) -> str:
    """Return the last class, id or JSON key by which a rule finds its value, or ""."""
    if "json" in rule:
        return str(rule["json"]).rpartition(".")[2]
    return str(["", *_NAME_IN_SELECTOR.findall(rule.get("select", ""))][-1])


def local_name(predicate: str) -> str:
    """Return a predicate without its prefix or namespace: `schema:price` becomes `price`."""
    return re.split("[:/#]", predicate.rstrip(">"))[-1]


def _new_label(move: FieldMove) -> str:
    """Return the label or header of the value that a new rule reads, even if the rule lacks it."""
    occurrence = move.new.candidate.occurrence
    for rule in (move.new, *move.new.rivals):
        if reads_same_place(rule, move.new) and (written := _label_in(rule.keys)):
            return written
    around = {occurrence.element, *occurrence.element.ancestors}
    area = next((area for area, _ in move.new.given if area.node in around), None)
    label = area and label_before(occurrence.start, "", area)
    return label.text if label and not label.unconfirmed_cost else ""


def _read_the_same(rule: Keys, other: Keys, areas: Sequence[Area]) -> bool:
    """Return whether two rules read the same text or attribute in each of the pages or records."""
    if any(rule.get(key) != other.get(key) for key in _KEYS_THAT_READ_DATA):
        return False
    if (rule.keys() | other.keys()) & _KEYS_THAT_NEED_THE_ENGINE:
        return False
    try:
        return all(_hold_the_same(area.found(rule), area.found(other)) for area in areas)
    except InvalidValue:  # The selector is in another dialect.
        return False


def _hold_the_same(ours: Sequence[Element], theirs: Sequence[Element]) -> bool:
    """Return whether two lists have the same elements, apart from wrappers that add no text."""
    return len(ours) == len(theirs) and all(
        (one is other or one in other.ancestors or other in one.ancestors)
        and one.text.strip() == other.text.strip()
        for one, other in zip(ours, theirs, strict=True)
    )
