"""The "Check:" remarks on a learnt rule, about whatever the example pages could not settle."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.dissimilarity import dissimilarity
from html2rdf.authoring.learning.finders import goes_by_position
from html2rdf.authoring.learning.learner import LearntRule, canonical_texts
from html2rdf.authoring.learning.trial import quote_value
from html2rdf.authoring.learning.weights import Dissimilarity, RuleCost
from html2rdf.authoring.yaml_text import flow_yaml, short_form

BY_POSITION = "it goes by position"
"""The warning for a rule that finds its element by counting, such as with `:nth-of-type(3)`."""

_MAX_VALUES_COMPARED = 200
_SHARED_CHARACTERS_SHOWN = 10


def doubts_about(rule: LearntRule, examples: FieldExamples) -> Iterator[str]:
    """Yield a short message for each reason why a learnt rule may be wrong on other pages."""
    yield from rule.doubts
    if rule.extra:
        more = f" and {len(rule.extra) - 1:,} more" if len(rule.extra) > 1 else ""
        yield f"beside the examples it gives {quote_value(rule.extra[0])}{more}"
    texts = [value.text for _, value in rule.given]
    other_values = [value for row in rule.elsewhere for value in row]
    is_for_whole_pages = not examples.records.keys
    for value in other_values[:_MAX_VALUES_COMPARED]:
        if dissimilarity(value, texts, by_length=is_for_whole_pages) >= Dissimilarity.OTHER_FIELD:
            yield f"it gives {quote_value(value)}, which is unlike the examples"
            break
    if goes_by_position(rule.keys):
        yield BY_POSITION
    if is_for_whole_pages and (doubt := describe_rival(rule) or _weak_evidence(rule, examples)):
        yield doubt


def _weak_evidence(rule: LearntRule, examples: FieldExamples) -> str:
    """Return a message if the pages are too few or too alike to confirm a rule, or else ""."""
    if len(examples.records.areas) == 1:
        places = {_place_read_by(other) for other in (rule, *_close_rivals(rule))}
        if len(places) > 1:
            return f"{len(places)} places have this value, and one page cannot tell them apart"
        if rule.keys.keys() & {"match", "split"}:
            return "its cut rests on one page"
    elif len({frozenset(canonical_texts(row)) for row in rule.result.rows if row}) == 1:
        if rule.result.hits > 1:
            return "every page has the same value, so this may be a part of the template"
        return "no other page has a value there"
    return ""


def describe_rival(rule: LearntRule) -> str:
    """Return a message about a rule that fits the examples as well as this one, or else "".

    Only a rule that produces a different value on some page is worth the message.
    """
    for rival in _close_rivals(rule):
        for ours, theirs in zip(rule.result.rows, rival.result.rows, strict=True):
            if theirs and ours and canonical_texts(ours) != canonical_texts(theirs):
                name = flow_yaml(short_form(rival.keys))
                return f"`{name}` fits as well, but {_describe_difference(theirs, ours)}"
    return ""


def _describe_difference(theirs: Sequence[object], ours: Sequence[object]) -> str:
    """Return the end of a sentence that says how another rule's values differ from this rule's."""
    only_theirs = [str(v) for v in theirs if not canonical_texts([v]) <= canonical_texts(ours)]
    only_ours = [str(v) for v in ours if not canonical_texts([v]) <= canonical_texts(theirs)]
    if not only_ours:
        return f"also gives {quote_value(only_theirs[0])}"
    if not only_theirs:
        return f"does not give {quote_value(only_ours[0])}"
    texts = [only_theirs[0], only_ours[0]]
    if quote_value(texts[0]) == quote_value(texts[1]):
        # Long texts are shortened at their ends, which is where these two differ.
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(*texts, strict=False))
        start = max(0, len(list(shared)) - _SHARED_CHARACTERS_SHOWN)
        texts = [f"…{text[start:]}" for text in texts]
    return f"gives {quote_value(texts[0])} where this gives {quote_value(texts[1])}"


def _close_rivals(rule: LearntRule) -> list[LearntRule]:
    """Return the other rules that produce the same examples, and are nearly as good as this one."""
    return [
        rival
        for rival in rule.rivals
        if rival.cost < rule.cost + RuleCost.RIVAL_MARGIN and len(rival.extra) <= len(rule.extra)
    ]


def _place_read_by(rule: LearntRule) -> object:
    """Return a key for the element and attribute that a rule reads its example from.

    An element that only wraps one other element has the same key as the inner element.
    """
    occurrence = rule.candidate.occurrence
    element = occurrence.element
    while not occurrence.reading and len(children := element.select(":scope > *")) == 1:
        element = children[0]
    return element, occurrence.reading.get("attribute")
