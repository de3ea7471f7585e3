"""Finding the values in some records that deserve a rule, when the user gave no examples."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from html2rdf.authoring.learning.areas import Area, Keys, Records, evenly_spaced
from html2rdf.authoring.learning.element_selectors import (
    HEADINGS,
    author_names,
    class_selectors,
    data_attributes,
    element_selectors,
    tag_of,
)
from html2rdf.authoring.learning.finders import finder_of
from html2rdf.authoring.learning.labels import label_of, paired_label
from html2rdf.authoring.learning.names import NAMELESS, predicate_for, predicate_of
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.records import Slot, is_listed, slots_in
from html2rdf.authoring.suggest.draft import DraftRule
from html2rdf.authoring.suggest.thresholds import (
    MAX_FIELDS,
    MAX_FIELDS_TRIED,
    MAX_INLINE_LABEL_LENGTH,
    MAX_SIMILAR_FIELDS,
    MIN_INNER_VALUE_LENGTH,
    RECORDS_SAMPLED_FOR_FIELDS,
    RECORDS_SAMPLED_FOR_LABELS,
    RECORDS_SAMPLED_FOR_OLD_PRICES,
)
from html2rdf.dom import Element, Node
from html2rdf.dom.text import text_of
from html2rdf.dom.tree import child_elements
from html2rdf.dom.visibility import is_hidden

_LAZY_IMAGE_ATTRIBUTES = ("data-src", "data-lazy-src")
_EMPTY_ELEMENT_ATTRIBUTES = ("href", "src", "value", "title", "aria-label")
_URL_START = re.compile(r"\s*[\w/.]")
_CROSSED_OUT_TAGS = ("del", "s", "strike")
_BLOCK_SELECTOR = ",".join((*HEADINGS, "p", "div", "ul", "dl", "table"))
_MEANINGFUL_DATA_ATTRIBUTE = re.compile(
    r"data-(?:[a-z]+-)?(?:id|sku|isbn|price|name|brand|category|lat\w*|lng|lon\w*|year|rating)"
)
_USER_INTERFACE_NAME = re.compile(
    r"ex:(?:btn|button|icon|label|sep|sr|screen|offScreen|visually|more|readMore)"
)
_LINK_TO_NO_PAGE = re.compile(r"\s*(?:#|javascript:|mailto:|tel:|$)", re.I)


def record_field_rules(records: Records, outline: Outline) -> list[DraftRule]:
    """Return a rule for each field of some records, in page order and without datatypes."""
    sampled = evenly_spaced(records.areas, RECORDS_SAMPLED_FOR_FIELDS)
    rules = list(_data_attribute_rules(sampled[0].node))
    covered: set[Node] = set()
    for elements, record in islice(_field_candidates(sampled, outline), MAX_FIELDS_TRIED):
        if elements[0] in covered:
            continue
        if rule := rule_for_elements(elements, record, records, outline):
            rules.append(rule)
            covered.update(_nodes_read_by(rule, sampled))
    _guess_name_field(rules, sampled[0])
    rules_kept = rules[:MAX_FIELDS]
    if link_rule := _link_rule(rules, sampled[0], records):
        rules_kept.append(link_rule)
    return rules_kept


def _nodes_read_by(rule: DraftRule, records: Sequence[Area]) -> Iterator[Node]:
    """Yield the nodes whose values a rule already returns, so that they need no other rule."""
    for record in records:
        for node in record.original_nodes(record.found(rule.keys), rule.keys):
            yield node
            is_one_line = node is not record.node and not node.select_one(_BLOCK_SELECTOR)
            if is_one_line and "attribute" not in rule.keys:
                for inner in node.select("*"):
                    if not _deserves_own_rule(inner, node):
                        yield inner


def _field_candidates(
    records: Sequence[Area], outline: Outline
) -> Iterator[tuple[list[Element], Area]]:
    """Yield the elements of each possible field, with the record that those elements are in.

    A field is usually one element. A list, such as a record's tags, is one field of several.
    """
    by_slot: dict[Slot, dict[Area, list[Element]]] = {}
    for record in records:
        for slot, element in slots_in(record.node, outline):
            if _is_visible_value(element, record.node):
                by_slot.setdefault(slot, {}).setdefault(record, []).append(element)
    for by_record in by_slot.values():
        fullest_record = max(by_record, key=lambda record: len(by_record[record]))
        elements = by_record[fullest_record]
        if any(_has_label(element, fullest_record) for element in elements):
            # Each label is a field, and different records may have different labels.
            separate = by_record
        elif _is_list(elements[0], by_record):
            yield elements, fullest_record
            continue
        else:
            separate = {fullest_record: elements}
        for record, record_elements in separate.items():
            for element in record_elements[:MAX_SIMILAR_FIELDS]:
                yield [element], record


def _has_label(element: Element, record: Area) -> bool:
    """Return whether a label stands before an element, or at the start of the element's text."""
    return bool(label_of(element, record)) or ": " in text_of(element)[:MAX_INLINE_LABEL_LENGTH]


def _is_list(first: Element, by_record: dict[Area, list[Element]]) -> bool:
    """Return whether a record's similar elements are the items of one list, such as its tags.

    `first` is one of the elements, and `by_record` has the elements of that kind in each record.
    """
    count_varies = len({len(elements) for elements in by_record.values()}) > 1
    return (count_varies or is_listed(first)) and first.tag != "td"


def _is_visible_value(element: Element, record: Node) -> bool:
    """Return whether an element shows data: it is not hidden, and not a button or a label."""
    enclosing = takewhile(lambda node: node is not record, [element, *element.ancestors])
    if any(is_hidden(node) or getattr(node, "tag", "") in ("button", "dt") for node in enclosing):
        return False
    return not text_of(element).endswith(":")


def rule_for_elements(
    elements: list[Element], record: Area, records: Records, outline: Outline
) -> DraftRule | None:
    """Return a rule that reads some elements of one record, and their equivalents in the others.

    Returns None if the elements are user interface, such as icons, or if no rule can find them.
    """
    element = elements[0]
    attribute = _value_attribute(element)
    name = predicate_of(element, record, attribute)
    read_keys: Keys = {}
    if attribute:
        read_keys = {"attribute": attribute}
    elif label := _inline_label(element, record, records):
        return DraftRule(predicate_for(label), {"label": label, "inline": True})
    elif block_tags := _block_child_tags(element):
        read_keys = {"exclude": ", ".join(f"> {tag}" for tag in block_tags)}
    elif element is record.node:
        read_keys = {"text": "visible"}
    elif len(elements) == 1:
        elements = [_easiest_to_select(element, record.node, outline)]
    if _USER_INTERFACE_NAME.match(name):
        return None
    find_keys = finder_of(elements, record, records.areas)
    if find_keys is None:
        return None
    if name == NAMELESS:
        name = _name_from_selector(find_keys.get("select", ""))
    if not read_keys and name == "schema:price":
        read_keys = _exclude_old_prices(find_keys, records)
    return DraftRule(name, find_keys | read_keys)


def _value_attribute(element: Element) -> str | None:
    """Return the name of the attribute that holds an element's value, or None to read its text."""
    if element.tag == "img":
        # A page that loads its pictures late keeps a placeholder in `src`.
        for name in _LAZY_IMAGE_ATTRIBUTES:
            if _URL_START.match(element.attr(name) or ""):
                return name
        return "src"
    for name in ("datetime", "content"):
        if element.attr(name):
            return name
    if text_of(element):
        return None
    return next((name for name in _EMPTY_ELEMENT_ATTRIBUTES if element.attr(name)), None)


def _name_from_selector(selector: str) -> str:
    """Return a predicate for an unnamed element, from the class or id of an ancestor.

    The selector `.author span` leads to `schema:author`. Returns `NAMELESS` if no name is useful.
    """
    names = re.findall(r"[.#]([\w-]+) ", selector)
    if names and any(mark.word for mark in class_selectors(names[-1])):
        return predicate_for(names[-1])
    return NAMELESS


def _exclude_old_prices(find_keys: Keys, records: Records) -> Keys:
    """Return an `exclude` key for the crossed-out parts of prices, or no keys if there are none."""
    sampled = evenly_spaced(records.areas, RECORDS_SAMPLED_FOR_OLD_PRICES)
    prices = [element for record in sampled for element in record.found(find_keys)]
    tags = [tag for tag in _CROSSED_OUT_TAGS if any(price.select_one(tag) for price in prices)]
    return {"exclude": ", ".join(tags)} if tags else {}


def _inline_label(element: Element, record: Area, records: Records) -> str | None:
    """Return the label that starts an element's text, such as `Size` in `Size: M`, or None.

    A label must have its own markup or occur in another record, unlike `Dune` in `Dune: Part Two`.
    """
    label, _, value = text_of(element).partition(": ")
    if not value or len(label) > MAX_INLINE_LABEL_LENGTH or element.closest(",".join(HEADINGS)):
        return None
    keys = {"label": label, "inline": True}
    first_child = element.select_one("*")
    has_markup = first_child is not None and text_of(first_child).rstrip(":") == label
    others = (
        area for area in evenly_spaced(records.areas, RECORDS_SAMPLED_FOR_LABELS) if area != record
    )
    is_label = has_markup or any(other.found(keys) for other in others)
    return label if is_label and len(record.found(keys)) == 1 else None


def _block_child_tags(element: Element) -> list[str]:
    """Return the tags of an element's children that are blocks, or that contain blocks.

    Those children are not part of the element's own line of text.
    """
    blocks = (
        child
        for child in child_elements(element)
        if child.matches(_BLOCK_SELECTOR) or child.select_one(_BLOCK_SELECTOR)
    )
    return list(dict.fromkeys(map(tag_of, blocks)))


def _easiest_to_select(element: Element, record: Node, outline: Outline) -> Element:
    """Return the element, or an ancestor with the same text, whichever is easiest to select.

    A labelled `dd` or `td` is preferred. Between equally easy elements, the outermost wins.
    """
    holders = [element]
    for ancestor in takewhile(lambda node: node is not record, element.ancestors):
        if not isinstance(ancestor, Element) or outline.size[ancestor] != outline.size[element]:
            break
        holders.append(ancestor)
    cells = [holder for holder in holders if holder.tag in ("dd", "td") and paired_label(holder)]
    return min(
        reversed(cells or holders), key=lambda holder: round(element_selectors(holder)[0].cost, 1)
    )


def _deserves_own_rule(inner: Element, outer: Node) -> bool:
    """Return whether an element inside a value is a field too, as a date in a byline is."""
    text = inner.text.strip()
    is_named_part = (
        (inner.tag == "time" or bool(author_names(inner)))
        and text != outer.text.strip()
        and len(text) >= MIN_INNER_VALUE_LENGTH
    )
    return (inner.tag == "img" or is_named_part) and not inner.closest(",".join(_CROSSED_OUT_TAGS))


def _data_attribute_rules(record: Node) -> Iterator[DraftRule]:
    """Yield a rule for each meaningful attribute of a record's own element, such as `data-sku`."""
    assert isinstance(record, Element)
    for name in filter(_MEANINGFUL_DATA_ATTRIBUTE.fullmatch, data_attributes(record)):
        yield DraftRule(predicate_for(name.removeprefix("data-")), {"attribute": name})


def _guess_name_field(rules: Sequence[DraftRule], record: Area) -> None:
    """If no rule is `schema:name`, give that name to the first unnamed text, if linked or bold."""
    unnamed = [rule for rule in rules if rule.keys.keys() == {"select"} and rule.name == NAMELESS]
    if unnamed and all(rule.name != "schema:name" for rule in rules):
        found = record.found(unnamed[0].keys)
        if len(found) == 1 and (found[0].closest("a, b, strong") or found[0].select_one("a")):
            unnamed[0].name = "schema:name"


def _link_rule(rules: Sequence[DraftRule], record: Area, records: Records) -> DraftRule | None:
    """Return a rule for a record's main link: the link on its name, or else its first link."""
    links = [link for link in record.find("a[href]") if not _LINK_TO_NO_PAGE.match(_href(link))]
    names = [
        element
        for rule in rules
        if rule.name == "schema:name"
        for element in record.found(rule.keys)
    ]
    links_on_name = [
        link
        for link in links
        if any(name.closest("a") is link or name in link.ancestors for name in names)
    ]
    if not links:
        return None
    main_link = links_on_name[0] if links_on_name else links[0]
    find_keys = finder_of([main_link], record, records.areas)
    if find_keys is None:
        return None
    leads_to_record = bool(links_on_name) or len(set(map(_href, links))) == 1
    predicate = "schema:url" if leads_to_record else "ex:link"
    return DraftRule(predicate, find_keys | {"attribute": "href"})


def _href(link: Element) -> str:
    return link.attr("href") or ""
