"""A draft whose rules give the values that the user named."""

from collections.abc import Iterator, Mapping, Sequence

from html2rdf.authoring.suggest.datatypes import untyped, with_types
from html2rdf.authoring.suggest.draft import Draft, Rule
from html2rdf.authoring.suggest.example_records import Choice, Found, record_choices
from html2rdf.authoring.suggest.fields import finder_of, is_listed
from html2rdf.authoring.suggest.marks import tag_of
from html2rdf.authoring.suggest.names import label_of, predicate_named
from html2rdf.authoring.suggest.outline import Outline
from html2rdf.authoring.suggest.records import Records, slot_of
from html2rdf.authoring.suggest.selectors import Area, label_in
from html2rdf.authoring.suggest.spots import Spot, Wanted, cuts, likeliest
from html2rdf.authoring.suggest.survey import resource_rule
from html2rdf.authoring.suggest.trial import Keys, Result, sample_of, try_rules
from html2rdf.dom import Element, Node
from html2rdf.errors import UsageError, did_you_mean, quoted

_SPOTS_KEPT = 2000
_SPOTS_TRIED = 5


def from_examples(outline: Outline, examples: Mapping[str, Sequence[str]]) -> Draft:
    """Raises `UsageError` if a value is in no page, or no rule gives it."""
    wanted = {name: [Wanted(value) for value in values] for name, values in examples.items()}
    found = _locate(outline, wanted)
    inner: dict[str, Rule] = {}
    lists: list[Rule] = []
    for choice in record_choices(found, outline):
        tried = {name: _rule(name, wanted[name], found[name], choice, outline) for name in wanted}
        made = {name: pair for name, pair in tried.items() if pair}
        pages = len({tree for _, tree in choice.records.areas})
        # The rows and columns of a page's layout repeat too, but only one of them has the values.
        if len(made) > len(inner) and any(hits > pages for _, hits in made.values()):
            inner = {name: rule for name, (rule, _) in made.items()}
            lists = [resource_rule(choice.records, list(inner.values()))]
        if len(inner) == len(wanted):
            break
    whole = Choice(Records({}, outline.pages), outline.pages[0])
    own = []
    for name in (name for name in wanted if name not in inner):
        if (pair := _rule(name, wanted[name], found[name], whole, outline)) is None:
            raise UsageError(
                f"--example {name}: no one rule gives {', '.join(map(quoted, examples[name]))};"
                " give the whole text of one element, or one value for each name"
            )
        own.append(pair[0])
    return Draft(rules=own + lists)


def _locate(outline: Outline, wanted: Mapping[str, Sequence[Wanted]]) -> Found:
    found: Found = {}
    faults = []
    for name, values in wanted.items():
        for value in values:
            spots = [spot for page in outline.pages for spot in value.spots(page, outline)]
            found.setdefault(name, likeliest(spots)[:_SPOTS_KEPT])
            if not spots:
                faults.append(f"--example {name}: {quoted(value.text)} {_absence(value, outline)}")
    if faults:
        raise UsageError("\n".join(faults))
    return found


def _absence(value: Wanted, outline: Outline) -> str:
    scripts = (script for page in outline.pages for script in page.find("script"))
    if any(value.text in script.text for script in scripts):
        return "is only in a script; read it with `json` or `embedded`, or render it with --browser"
    near = [text for text in outline.own.values() if abs(len(text) - len(value.text)) < 8]
    where = "the page" if len(outline.pages) == 1 else f"the first {len(outline.pages)} pages"
    remedy = did_you_mean(value.text[:200], near[:5000]) or "; copy it as the page shows it"
    return f"is in no text or attribute of {where}{remedy}"


def _rule(
    name: str, values: Sequence[Wanted], anywhere: Sequence[Spot], choice: Choice, outline: Outline
) -> tuple[Rule, int] | None:
    """Of the rules that give the example, the one that most records answer, and how many do."""
    records = choice.records
    spots = likeliest(values[0].spots(choice.home, outline))
    if not spots or spots[0].cost > anywhere[0].cost + 1:
        around: set[Node] = {anywhere[0].element, *anywhere[0].element.ancestors}
        if home := next((area for area in records.areas if area.node in around), None):
            choice, spots = choice._replace(home=home), likeliest(values[0].spots(home, outline))
    candidates = [
        (spot.cost + extra + order / 100, finder | spot.reading | cut | spot.typed)
        for spot in spots[:_SPOTS_TRIED]
        for extra, finder in _finders(spot.element, choice)
        for order, cut in enumerate(cuts(spot))
    ]
    # Another record's value may not be of the example's type.
    for cost, keys in list(candidates):
        candidates += [(cost + 0.1, keys | {"as": "decimal"})] * (keys.get("as") == "integer")
        candidates += [(cost + 2, untyped(keys))] * ("as" in keys)
    results = try_rules([keys for _, keys in candidates], records)
    ranked = [
        (cost + 3 * (1 - result.hits / len(result.rows)) + 2.5 * (not result.fits), place)
        for place, ((cost, _), result) in enumerate(zip(candidates, results, strict=True))
        if _gives(result, values)
    ]
    if not ranked:
        return None
    keys = candidates[min(ranked)[1]][1]
    # The other values may show a type that the example does not, as `49,90 €` is a decimal.
    [usual] = with_types([(name, untyped(keys))], records)
    texts, typed = try_rules([untyped(keys), usual], records)
    if "as" not in keys or (keys["as"] == "integer" and _gives(typed, values)):
        keys = usual
    return Rule(predicate_named(name), keys, sample_of(texts, records)), texts.hits


def _gives(result: Result, values: Sequence[Wanted]) -> bool:
    return all(any(map(value.is_given_by, result.values)) for value in values)


def _finders(element: Element, choice: Choice) -> Iterator[tuple[float, Keys]]:
    """Find keys for the element alone, and for it with its peers, each with a cost."""
    home, cell = choice.home, element.closest("td, th")
    for _, table, headings in choice.tables:
        for place in table.rows_in(home.node):
            for heading in headings:
                if cell is not None and table.cells[place][heading.place] is cell:
                    inside = finder_of([element], Area(cell, home.tree), [Area(cell, home.tree)])
                    yield 0.5 * bool(inside), {"column": heading.key} | (inside or {})
                    return
    peers = _peers(element, home.node)
    ways = [(0.2, [element]), (0.0 if is_listed(element) else 4.0, peers)]
    for extra, elements in ways if len(peers) > 1 else ways[:1]:
        if (finder := finder_of(elements, home, choice.records.areas)) is not None:
            selector = finder.get("select", "")
            yield extra + (":nth-" in selector) + len(selector) / 200 + 0.1 * (not finder), finder


def _peers(element: Element, record: Node) -> list[Element]:
    """The element and its like in the same list, unless labels tell them apart."""
    item = element.parent if getattr(element.parent, "tag", "") == "li" else element
    if element is record or item is record or label_in(element, whole=False) or label_of(element):
        return [element]
    assert item is not None and item.parent is not None
    slot = slot_of(element, record)
    return [e for e in item.parent.select(tag_of(element)) if slot_of(e, record) == slot]
