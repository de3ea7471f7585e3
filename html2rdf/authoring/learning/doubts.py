"""What a reader should check in a learnt rule, since the pages did not settle it."""

from collections.abc import Iterator

from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.finders import goes_by_position
from html2rdf.authoring.learning.learner import Learnt, comparable
from html2rdf.authoring.learning.likeness import UNLIKE, unlikeness
from html2rdf.authoring.yaml_text import flow, shortest
from html2rdf.errors import quoted

BY_POSITION = "it goes by position"


def doubts_about(rule: Learnt, lesson: FieldExamples) -> Iterator[str]:
    examples = [value.text for _, value in rule.given]
    elsewhere = [value for row in rule.elsewhere for value in row]
    if rule.extra:
        more = f" and {len(rule.extra) - 1:,} more" * (len(rule.extra) > 1)
        yield f"beside the examples it gives {quoted(str(rule.extra[0]), 40)}{more}"
    unlike = [value for value in elsewhere[:200] if unlikeness(value, examples) >= UNLIKE]
    if unlike:
        yield f"it gives {quoted(str(unlike[0]), 40)}, which is unlike the examples"
    if goes_by_position(rule.keys):
        yield BY_POSITION
    if lesson.records.keys:
        return
    if rival := rival_of(rule):
        yield rival
        return
    close = _close_rivals(rule)
    places = {_place(each) for each in (rule, *close)}
    if len(lesson.records.areas) == 1:
        if len(places) > 1:
            yield f"{len(places)} places have this value, and one page cannot tell them apart"
        elif rule.keys.keys() & {"match", "split"}:
            yield "its cut rests on one page"
    elif len({frozenset(comparable(row)) for row in rule.result.rows if row}) == 1:
        if rule.result.hits > 1:
            yield "every page has the same value, so this may be a part of the template"
        else:
            yield "no other page has a value there"


def rival_of(rule: Learnt) -> str:
    """Names a rule that is about as good on the examples, and gives something else beyond them."""
    for rival in _close_rivals(rule):
        for ours, theirs in zip(rule.result.rows, rival.result.rows, strict=True):
            if theirs and ours and comparable(ours) != comparable(theirs):
                return (
                    f"`{flow(shortest(rival.keys))}` fits as well, but gives "
                    f"{quoted(str(theirs[0]), 40)} where this gives {quoted(str(ours[0]), 40)}"
                )
    return ""


def _close_rivals(rule: Learnt) -> list[Learnt]:
    return [r for r in rule.rivals if r.cost < rule.cost + 2.5 and len(r.extra) <= len(rule.extra)]


def _place(rule: Learnt) -> object:
    """The wrappers of an element are the same place."""
    spot = rule.candidate.spot
    element = spot.element
    while not spot.reading and len(inner := element.select(":scope > *")) == 1:
        element = inner[0]
    return element, spot.reading.get("attribute")
