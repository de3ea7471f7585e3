"""A draft whose rules give the values that the user named."""

from collections.abc import Iterator, Mapping, Sequence
from math import log10

from html2rdf.authoring.suggest.datatypes import untyped, with_types
from html2rdf.authoring.suggest.draft import Draft, Rule
from html2rdf.authoring.suggest.fields import finder_of, is_listed
from html2rdf.authoring.suggest.marks import HEADINGS, author_names
from html2rdf.authoring.suggest.names import predicate_named
from html2rdf.authoring.suggest.outline import Outline
from html2rdf.authoring.suggest.records import Records, records_of, repeats, slot_of, weight_of
from html2rdf.authoring.suggest.selectors import Scope, group_selector
from html2rdf.authoring.suggest.spots import Spot, Wanted, cuts
from html2rdf.authoring.suggest.survey import resource_rule
from html2rdf.authoring.suggest.tables import DataTable, data_tables, rows_of
from html2rdf.authoring.suggest.trial import Keys, Result, sample_of, try_rules
from html2rdf.dom import Element, Node
from html2rdf.dom.sections import section_from
from html2rdf.errors import UsageError, did_you_mean, quoted

_SPOTS_KEPT = 2000
_SPOTS_TRIED = 5

Found = dict[str, list[Spot]]
"""For each example's name, the places that hold its first value."""


def from_examples(outline: Outline, examples: Mapping[str, Sequence[str]]) -> Draft:
    """Raises `UsageError` if a value is in no page, or no rule gives it."""
    wanted = {name: [Wanted(value) for value in values] for name, values in examples.items()}
    found = _locate(outline, wanted)
    tables = data_tables(outline)
    pages = Records({}, outline.pages)
    inner: list[Rule] = []
    rules: list[Rule] = []
    for records, home, table in _record_choices(found, outline, tables):
        tried = {
            name: _rule(name, values, records, home, outline, table)
            for name, values in wanted.items()
        }
        made = [rule for rule in tried.values() if rule]
        if len(made) > len(inner):
            inner, rules = made, [resource_rule(records, made)]
        if len(inner) == len(wanted):
            break
    for name, values in reversed(wanted.items()):
        if all(rule.name != predicate_named(name) for rule in inner):
            around: set[Node] = set(found[name][0].element.ancestors)
            home = next(page for page in outline.pages if page.node in around)
            if (rule := _rule(name, values, pages, home, outline, None)) is None:
                given = ", ".join(map(quoted, examples[name]))
                raise UsageError(
                    f"--example {name}: no one rule gives {given}; "
                    "give the whole text of one element, or one value for each name"
                )
            rules.insert(0, rule)
    return Draft(rules=rules)


def _locate(outline: Outline, wanted: Mapping[str, Sequence[Wanted]]) -> Found:
    found: Found = {}
    faults = []
    for name, values in wanted.items():
        for value in values:
            spots = [spot for page in outline.pages for spot in value.spots(page, outline)]
            found.setdefault(name, sorted(spots, key=lambda s: round(s.cost, 1))[:_SPOTS_KEPT])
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


def _record_choices(
    found: Found, outline: Outline, tables: Sequence[Sequence[DataTable]]
) -> Iterator[tuple[Records, Scope, DataTable | None]]:
    """The records that the examples may be from, with the one that they are in."""
    rows: dict[Node, tuple[Sequence[DataTable], DataTable]] = {
        row: (some, t) for some in tables for t in some for row in t.table.rows
    }
    for holder in _tightest_holders(found, outline):
        line = [node for node in (holder, *holder.ancestors) if node in outline.kind_of]
        for node in line:
            if node in rows and (records := rows_of(rows[node][0])):
                yield records, Scope(node, rows[node][1].scope.tree), rows[node][1]
        weighed = [
            (weight, node)
            for node in line
            if repeats(kind := outline.kind_of[node]) and (weight := _weight(node, kind, outline))
        ]
        for _, node in sorted(weighed, key=lambda pair: -pair[0])[:3]:
            kind = outline.kind_of[node]
            if node not in outline.furniture:
                kind = [member for member in kind if member.node not in outline.furniture]
            records = records_of(kind, outline)
            for scope in records.scopes if records else ():
                if records and scope.node is node:
                    yield records, scope, None
        yield from _sections(holder, found, outline)


def _weight(node: Node, kind: Sequence[Scope], outline: Outline) -> float:
    """The user points at it, so even a list of bare texts will do, but not a page's layout."""
    assert isinstance(node, Element)
    if node.select_one("h1") and sum(bool(other.select_one("h1")) for other, _ in kind[:3]) < 2:
        return 0
    is_item = node.tag in ("li", "tr", "article") or bool(author_names(node))
    return weight_of(kind, outline) or 0.01 * is_item


def _tightest_holders(found: Found, outline: Outline) -> list[Node]:
    """The smallest element that holds every example, then the best that holds all but some."""
    costs: dict[Node, dict[str, float]] = {}
    for name, spots in found.items():
        for spot in spots:
            # A far worse place is more likely a coincidence.
            if spot.cost > spots[0].cost + 2.2:
                break
            for node in (spot.element, *spot.element.ancestors):
                if name in costs.setdefault(node, {}):
                    break
                costs[node][name] = spot.cost
    holders = []
    for count in range(len(found), 0, -1):
        some = [node for node, held in costs.items() if len(held) == count]
        some.sort(key=lambda n: round(sum(costs[n].values()) + log10(outline.size[n] + 9) / 2, 1))
        # One value in a list does not make the others' page a listing.
        if count * 2 >= len(found) and (count > 1 or len(found) == 1):
            holders += some[:1]
    return holders


def _sections(
    holder: Node, found: Found, outline: Outline
) -> Iterator[tuple[Records, Scope, None]]:
    """Records with no element of their own: a heading, and what follows it."""
    heads = (
        spot.element.closest(",".join((*HEADINGS[1:], "dt")))
        for s in found.values()
        for spot in s[:1]
    )
    for head in heads:
        if head is None or head.parent is not holder or head not in outline.kind_of:
            continue
        kind = outline.kind_of[head]
        if repeats(kind) and (selector := group_selector(kind)):
            stops = {tree: set(tree.root.select(head.tag)) for tree in {t for _, t in kind}}
            scopes = [
                Scope(section_from(node, stops[t], t), t)
                for node, t in kind
                if isinstance(node, Element)
            ]
            home = scopes[[node for node, _ in kind].index(head)]
            yield Records({"each": selector, "until": head.tag}, scopes), home, None


def _rule(
    name: str,
    values: Sequence[Wanted],
    records: Records,
    home: Scope,
    outline: Outline,
    table: DataTable | None,
) -> Rule | None:
    """Of the rules that give the example in its record, the one that most records answer."""
    spots = values[0].spots(home, outline)
    choices = [
        (spot.cost + extra + order / 100, finder | spot.reading | cut | spot.typed)
        for spot in spots[:_SPOTS_TRIED]
        if spot.cost <= spots[0].cost + 2.2
        for extra, finder in _finders(spot.element, records, home, table)
        for order, cut in enumerate(cuts(spot))
    ]
    # If some other record's value is not of the type, text may still give the example.
    choices += [(cost + 3, untyped(keys)) for cost, keys in choices if "as" in keys]
    results = try_rules([keys for _, keys in choices], records)
    ranked = [
        (cost + 3 * (1 - result.hits / len(result.rows)) + 5 * (not result.fits), place)
        for place, ((cost, _), result) in enumerate(zip(choices, results, strict=True))
        if _gives(result, values)
    ]
    if not ranked:
        return None
    place = min(ranked)[1]
    keys, result, predicate = choices[place][1], results[place], predicate_named(name)
    # What only one of many has, by its place alone, is a part of the page and not of a record.
    is_lone = records.keys and result.hits == 1 and len(result.rows) > 2
    if is_lone and not author_names(spots[0].element):
        return None
    # The types that the values suggest also know an id from a number, and 3 from 3.5.
    [usual] = with_types([(name, untyped(keys))], records)
    if keys.get("as") in (None, "integer"):
        [other] = try_rules([usual], records)
        keys, result = (
            (usual, other) if "as" not in keys or _gives(other, values) else (keys, result)
        )
    return Rule(predicate, keys, sample_of(result, records))


def _gives(result: Result, values: Sequence[Wanted]) -> bool:
    return all(any(map(value.is_given_by, result.values)) for value in values)


def _finders(
    element: Element, records: Records, home: Scope, table: DataTable | None
) -> Iterator[tuple[float, Keys]]:
    if table and isinstance(home.node, Element) and (cell := element.closest("td, th")):
        line = table.table.cells[table.table.rows.index(home.node)]
        for heading in table.headings:
            if line[heading.place] is cell:
                inside = finder_of([element], Scope(cell, home.tree), [Scope(cell, home.tree)])
                yield 0.5 * bool(inside), {"column": heading.key} | (inside or {})
                return
    slot = slot_of(element, home.node)
    peers = [
        e
        for e in home.find(element.tag if element.tag.isalnum() else "*")
        if slot_of(e, home.node) == slot
    ]
    for extra, elements in [(0.0, [element])] + [(0.0 if is_listed(element) else 4.0, peers)] * (
        len(peers) > 1
    ):
        if (finder := finder_of(elements, home, records.scopes)) is not None:
            yield extra + 1.5 * (":nth-" in finder.get("select", "")), finder
