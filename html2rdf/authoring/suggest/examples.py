"""A draft whose rules give the values that the user named."""

import re
from collections.abc import Iterator, Mapping, Sequence

from html2rdf.authoring.learning.areas import Area, Keys, Records, pages_of
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.datatypes import is_money, is_no_quantity, untyped, with_types
from html2rdf.authoring.learning.doubts import doubts_about
from html2rdf.authoring.learning.learner import Learnt, fallback_for, is_whole_list, joined, learn
from html2rdf.authoring.learning.names import predicate_named
from html2rdf.authoring.learning.occurrences import contents_of
from html2rdf.authoring.learning.outline import spaced
from html2rdf.authoring.learning.trial import sample_of, try_rules
from html2rdf.authoring.learning.wanted import Wanted, in_machine_form
from html2rdf.authoring.suggest.draft import Draft, Rule
from html2rdf.authoring.suggest.example_records import Field, in_records
from html2rdf.authoring.suggest.given import Example
from html2rdf.authoring.suggest.survey import resource_rule
from html2rdf.authoring.yaml_text import shortest
from html2rdf.dom import Tree
from html2rdf.errors import UsageError, did_you_mean, printable, quoted

_ABSENT = 10


def from_examples(
    trees: Sequence[Tree], examples: Sequence[Example], named: Mapping[str, Tree]
) -> Draft:
    """Raises `UsageError` for a field if no rule gives most of its values.

    `named` has the page for each name that an example calls one by.
    """
    pages = pages_of(trees)
    by_name: dict[str, list[Example]] = {}
    for example in dict.fromkeys(examples):
        by_name.setdefault(example.name, []).append(example)
    lessons = _lessons(by_name, pages, named)
    fields = {name: Field(lesson, learn(lesson)) for name, lesson in lessons.items()}
    inner = in_records(fields)
    fields |= inner
    if lost := [name for name, field in fields.items() if _is_lost(field)]:
        raise UsageError("\n".join(f for n in lost for f in _faults(fields[n], by_name[n])))
    rules = {name: _rules(field) for name, field in fields.items()}
    own = [rule for name in fields if name not in inner for rule in rules[name]]
    lists = [
        resource_rule(field.lesson.records, [rule for name in inner for rule in rules[name]])
        for field in list(inner.values())[:1]
    ]
    warnings = [f for name, field in fields.items() for f in _faults(field, by_name[name])]
    return Draft(rules=own + lists, warnings=warnings)


def _lessons(
    by_name: Mapping[str, Sequence[Example]], pages: Records, named: Mapping[str, Tree]
) -> dict[str, FieldExamples]:
    """Examples that name no page are taken to be from one, as far as it has them."""
    words = [w for some in by_name.values() for e in some[:5] if 3 < len(w := spaced(e.value)) < 60]
    lessons = {name: FieldExamples(name, {}, pages, own_words=words) for name in by_name}
    wanted = {
        example: Wanted(example.value, may_be_number=not is_no_quantity(name))
        for name, some in by_name.items()
        for example in some
    }

    def cost(example: Example, page: Area) -> float:
        spots = lessons[example.name].spots(wanted[example], page)
        return min(spots[0].cost, _ABSENT - 1) if spots else _ABSENT

    loose = [example for example in wanted if not example.page]
    likeliest = list(pages.areas)
    if len(likeliest) > 1 and any(cost(example, likeliest[0]) > 4 for example in loose):
        likeliest.sort(key=lambda page: sum(cost(example, page) for example in loose))
    for example in wanted:
        places = (
            [Area(named[example.page].root, named[example.page])] if example.page else likeliest
        )
        is_absent = all(cost(example, page) == _ABSENT for page in places)
        if is_absent and (respelt := in_machine_form(wanted[example].text)):
            wanted[example] = Wanted(respelt, given_as=example.value)
        value = wanted[example]
        home = next((page for page in places if cost(example, page) < _ABSENT), places[0])
        shown = lessons[example.name].shown.setdefault(home, [])
        shown += [value] * all(value.key != other.key for other in shown)
    return lessons


def _missed(field: Field) -> list[tuple[Area, Wanted]]:
    given = {pair for rule in field.rules for pair in rule.given}
    shown = field.lesson.shown
    return [(area, v) for area, values in shown.items() for v in values if (area, v) not in given]


def _is_lost(field: Field) -> bool:
    missed, given = len(_missed(field)), sum(len(rule.given) for rule in field.rules)
    if field.rules and is_whole_list(field.rules[0], field.lesson):
        return False
    return missed > given or missed == given < 2


def _faults(field: Field, examples: Sequence[Example]) -> Iterator[str]:
    pages = list(dict.fromkeys(Area(tree.root, tree) for _, tree in field.lesson.records.areas))
    for area, value in _missed(field)[:3]:
        example = next(e for e in examples if e.value == value.given_as)
        is_in_a_text = len(value.key) > 8 and value.key in contents_of(area).text
        if is_in_a_text or field.lesson.spots(value, area):
            reason = "is in the page, but no rule gives it; give the whole text of one element"
        else:
            reason = _absence(value, [area] if example.page else pages)
        yield f"{example.origin} {printable(example.name)}: {quoted(example.value)} {reason}"


def _absence(value: Wanted, pages: Sequence[Area]) -> str:
    if any(value.text in script.text for page in pages for script in page.find("script")):
        return "is only in a script's code; if the script shows it, add --browser"
    texts = (text for page in pages for text in page.node.stripped_strings)
    near = [text for text in texts if abs(len(text) - len(value.text)) < 8]
    where = "the page" if len(pages) == 1 else f"the first {len(pages)} pages"
    remedy = did_you_mean(value.text[:200], near[:5000]) or "; copy it as the page shows it"
    return f"is in no text or attribute of {where}{remedy}"


def _rules(field: Field) -> list[Rule]:
    lesson, parts = field
    doubts = [list(doubts_about(part, lesson)) for part in parts]
    if missed := _missed(field):
        more = f" and {len(missed) - 1:,} more of the examples" * (len(missed) > 1)
        doubts[0].insert(0, f"it does not give {quoted(missed[0][1].text, 40)}{more}")
    if len(parts) == 1 and not lesson.records.keys and (other := fallback_for(parts[0], lesson)):
        rules = [_either([parts[0], other])]
        doubts[0].append("the second rule is for pages that lack the first")
    elif len(parts) > 1 and (whole := joined(parts)):
        rules, doubts = [whole], [list(dict.fromkeys(d for some in doubts for d in some))]
    else:
        rules = [part.keys for part in parts]
    results = try_rules([untyped(keys) for keys in rules], lesson.records)
    name = predicate_named(lesson.name)
    return [
        Rule(
            name,
            _typed(keys, result.values, lesson),
            sample_of(result, lesson.records),
            doubts=some,
        )
        for keys, result, some in zip(rules, results, doubts, strict=True)
    ]


def _either(rules: Sequence[Learnt]) -> Keys:
    return {"first_of": [shortest(rule.keys) for rule in rules]}


def _has_type(rule: object) -> bool:
    return isinstance(rule, dict) and "as" in rule


def _typed(keys: Keys, texts: Sequence[object], lesson: FieldExamples) -> Keys:
    """The other values may show a type that the example does not, as `49,90 €` is a decimal."""
    if keys.get("as", "integer") != "integer" or any(map(_has_type, keys.get("first_of", ()))):
        return keys
    is_plain = len(set(texts)) > 1 or is_money(lesson.name) or "attribute" in keys
    examples = [value for values in lesson.shown.values() for value in values]
    if not is_plain and not all(v.is_number or re.match(r"\d{4}-", v.text) for v in examples):
        return keys
    [usual] = with_types([(lesson.name, untyped(keys))], lesson.records)
    keeps_the_value = "as" in usual and usual.get("match") == keys.get("match")
    return usual if keeps_the_value else keys
