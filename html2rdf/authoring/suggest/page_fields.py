"""Finding the values that describe a whole page, when the user gave no examples.

These are values with a label, the page's heading, and values that the markup names. Throughout,
`taken` is the set of nodes that other rules already read.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.learning.element_selectors import HEADINGS
from html2rdf.authoring.learning.example_values import fold_case_and_space
from html2rdf.authoring.learning.finders import Evidence, best_finders
from html2rdf.authoring.learning.labels import NearbyLabel, label_before, paired_label
from html2rdf.authoring.learning.names import NAMELESS, predicate_for, predicate_of
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.weights import LabelCost
from html2rdf.authoring.suggest.draft import DraftRule
from html2rdf.authoring.suggest.fields import rule_for_elements
from html2rdf.authoring.suggest.tables import exclude_footnotes
from html2rdf.authoring.suggest.thresholds import (
    LABEL_CHECK_LENGTH,
    LARGE_PAGE_ELEMENTS,
    LIKELY_LABEL_COST,
    LINK_TEXT_FRACTION,
    MAX_FIELDS,
    MAX_LABEL_WORDS,
    MAX_LABELLED_VALUE_LENGTH,
    MAX_LABELS,
    MAX_LABELS_IN_BLOCK,
    MAX_VALUE_LENGTH,
    MIN_LABELS_IN_BLOCK,
    MIN_TEMPLATE_PAGES,
    MIN_TITLE_LIKENESS,
    RARE_ONE_IN,
    SHORT_ELEMENT_LENGTH,
    SHORT_VALUE_LENGTH,
)
from html2rdf.dom import Element, Node, Text
from html2rdf.dom.inline_labels import label_key
from html2rdf.dom.tables.headers import starts_with_number
from html2rdf.dom.text import text_of
from html2rdf.dom.tree import later_elements

# Any part of a page may have a name, an image or an id, so these say little about the page.
_VAGUE_PREDICATES = (NAMELESS, "schema:name", "schema:image", "schema:identifier")
_TITLE_SEPARATOR = re.compile(r" [-–—|·»@] | :: |_")
_HEADING_CANDIDATES = "h1, h2, h3, [itemprop=headline], [class$=title]"
_MAX_H1_ELEMENTS = 3
_SHORTEST_RIVAL_OF_H1 = 12
_MAX_TITLE = 150


def label_rules(outline: Outline, taken: set[Node], *, repeats: bool) -> list[DraftRule]:
    """Return a `label` rule for each label that the page itself has once, such as `Weight:`.

    The elements that hold those labels and their values are added to `taken`. With `repeats`, a
    label may occur again further down, as it does if the page's records have it too.
    """
    rules: dict[str, DraftRule] = {}
    is_one_template = len(outline.pages) >= MIN_TEMPLATE_PAGES
    in_records = frozenset(taken)
    for page in outline.pages:
        for find_labels in (_labels_in_blocks, _labels_in_running_text):
            for keys, holder in list(find_labels(page, outline, taken)):
                found = [values for other in outline.pages if (values := other.found(keys))]
                # A label that few other pages have is data, such as the title of a comment.
                is_rare = len(found) <= 1 or len(found) * RARE_ONE_IN < len(outline.pages)
                if is_rare and is_one_template:
                    continue
                if _is_repeated(keys, outline):
                    firsts = _first_values(keys, outline)
                    if not repeats or not in_records.isdisjoint(firsts):
                        continue
                    keys["index"] = 0
                taken.update([holder, *holder.select("*")])
                label = keys["label"]
                rules.setdefault(label_key(label), DraftRule(predicate_for(label), keys))
    return list(rules.values())[:MAX_LABELS]


def _is_repeated(keys: Keys, outline: Outline) -> bool:
    """Return whether a rule's label stands in several places of some page."""
    label_keys: Keys = {key: keys[key] for key in ("label", "inline") if key in keys}
    for page in outline.pages:
        values = page.found(label_keys)
        # One label may have several `dd` or `td` elements.
        places = values if "inline" in keys else {value.parent for value in values}
        if len(places) > 1:
            return True
    return False


def _first_values(keys: Keys, outline: Outline) -> Iterator[Node]:
    """Yield the first node that a rule finds in each page."""
    for page in outline.pages:
        for node in page.original_nodes(page.found(keys)[:1], keys):
            yield node.parent if type(node) is Text and node.parent else node


def _labels_in_blocks(
    page: Area, outline: Outline, taken: set[Node]
) -> Iterator[tuple[Keys, Node]]:
    """Yield the rule keys for each label in a page's tables and `dl` lists, with its block."""
    pairs_by_block = {
        block: _label_value_pairs(block, outline)
        for block in page.find("table, dl")
        if block in outline.kind_of and block not in taken and block not in outline.boilerplate
    }
    uses = Counter(label_key(label) for pairs in pairs_by_block.values() for label, _ in pairs)
    for block, pairs in pairs_by_block.items():
        unique = [(label, value) for label, value in pairs if uses[label_key(label)] == 1]
        is_mostly_unique = len(unique) * 2 >= len(pairs)
        if MIN_LABELS_IN_BLOCK <= len(unique) <= MAX_LABELS_IN_BLOCK and is_mostly_unique:
            for label, value in unique:
                if value in page.found({"label": label}):
                    yield {"label": label} | exclude_footnotes([value]), block


def _label_value_pairs(block: Element, outline: Outline) -> list[tuple[str, Element]]:
    """Return each label in a table or a `dl`, with the `td` or `dd` that holds its value."""
    if block.select_one("table table table"):
        # Tables that are nested so deeply are page layout.
        return []
    pairs, entries = [], 0
    values = block.select("dd, td")
    for value in values:
        if value.closest("table, dl") is not block or not outline.size[value]:
            continue
        before = [node for node in value.previous_siblings if type(node) is Element]
        if not before or before[0].tag == "dd":
            continue
        is_second_of_two = (
            len(before) == 1
            and next(later_elements(value), None) is None
            and len(values) <= MAX_LABELS
        )
        is_marked_as_label = before[0].tag != "td" or before[0].text.rstrip().endswith(":")
        label = paired_label(value) if is_marked_as_label or is_second_of_two else None
        # A term that links to its own page is an entry of an index, and so it is data.
        is_entry = before[0].select_one("a[href]") and not before[0].text.rstrip().endswith(":")
        entries += bool(is_entry)
        if label and not starts_with_number(label):
            pairs.append((label, value))
    return [] if entries == len(pairs) or entries > MAX_LABELS else pairs


def _labels_in_running_text(
    page: Area, outline: Outline, taken: set[Node]
) -> Iterator[tuple[Keys, Node]]:
    """Yield the rule keys for each label in a page's text, as in `<b>Size:</b> M`.

    Each set of keys comes with the node that holds the label and its value.
    """
    other_pages = [other for other in outline.pages if other != page]
    seen = set()
    for text in _unread_texts(page, outline, taken):
        after_colon = fold_case_and_space(text.data.rpartition(":")[2])
        label = label_before(text, after_colon, page)
        if label is None or label.text in seen or len(label.text.split()) > MAX_LABEL_WORDS:
            continue
        # With a single page, only a colon or markup can show that a text is a label.
        if label.cost > LabelCost.CLEAR and not other_pages:
            continue
        seen.add(label.text)
        keys: Keys = {"label": label.text, "inline": True}
        found = page.found(keys)
        if len(found) != 1:
            continue
        value = text_of(found[0])
        reads_this_text = after_colon[:LABEL_CHECK_LENGTH] in fold_case_and_space(value)
        if len(value) > MAX_LABELLED_VALUE_LENGTH or not reads_this_text:
            continue
        if other_pages and not (
            _has_other_values(keys, value, other_pages) and _is_likely_label(label, text, outline)
        ):
            continue
        # A value that is one link here may be several links on another page.
        link_length = sum(len(text_of(link)) for link in page.found(keys | {"select": "a"}))
        if link_length > len(value) * LINK_TEXT_FRACTION:
            keys["select"] = "a"
        yield keys, _label_and_value_holder(label.text, text, outline)


def _unread_texts(page: Area, outline: Outline, taken: set[Node]) -> Iterator[Text]:
    """Yield the text nodes of a page's content that no rule reads yet and that may be values."""
    for text in page.node.descendants:
        parent = text.parent
        if type(text) is not Text or parent not in outline.kind_of or text.data.isspace():
            continue
        if parent in taken or parent in outline.boilerplate or text.closest("h1,button,form label"):
            continue
        yield text


def _has_other_values(keys: Keys, value: str, other_pages: Sequence[Area]) -> bool:
    """Return whether a `label` rule also finds values on the other pages, one of them new.

    It must find at least one value for every two of those pages.
    """
    values = [text_of(element) for page in other_pages for element in page.found(keys)]
    return len(values) * 2 >= len(other_pages) and any(other != value for other in values)


def _is_likely_label(label: NearbyLabel, value: Text, outline: Outline) -> bool:
    """Return whether a text looks like a label, or is alone in an element with a short value."""
    if label.cost < LIKELY_LABEL_COST:
        return True
    if value.parent is None or value.parent.parent is None:
        return False
    holder = _label_and_value_holder(label.text, value, outline)
    holds_nothing_else = fold_case_and_space(holder.text) == fold_case_and_space(
        label.text + value.data
    )
    return holds_nothing_else and len(value.data) < SHORT_VALUE_LENGTH


def _label_and_value_holder(label: str, value: Text, outline: Outline) -> Node:
    """Return the smallest element that starts with a label and contains the label's value.

    If no short element does, return the value's parent if that is short, or else the value.
    """
    for ancestor in value.ancestors:
        if outline.size[ancestor] > MAX_LABELLED_VALUE_LENGTH:
            break
        if fold_case_and_space(ancestor.text).startswith(fold_case_and_space(label)):
            return ancestor
    if value.parent and outline.size[value.parent] < SHORT_ELEMENT_LENGTH:
        return value.parent
    return value


def page_field_rules(outline: Outline, taken: set[Node]) -> list[DraftRule]:
    """Return rules for the heading, and for values that occur once and that the markup names.

    An example of such a value is the only `<span class="price">` of a page.
    """
    pages, varies = Records({}, outline.pages), _variation_test(outline)
    rules = list(heading_rule("schema:name", outline, taken))
    headings = [h1 for page in outline.pages for h1 in page.find("h1")]
    headings += [found for rule in rules for page in pages.areas for found in page.found(rule.keys)]
    covered: set[Node] = {*headings, *(inner for h1 in headings for inner in h1.select("*"))}
    # On a page with a list, or on a large page, most named elements are layout and not data.
    is_crowded = bool(taken) or len(outline.own) > LARGE_PAGE_ELEMENTS * len(outline.pages)
    for element, page, page_count in _single_values(outline, taken):
        if len(rules) == MAX_FIELDS:
            break
        if element in covered:
            continue
        name = predicate_of(element, page)
        if name in _VAGUE_PREDICATES or any(rule.name == name for rule in rules):
            continue
        is_data = page_count * 2 > len(outline.pages) and varies(element, page)
        is_wanted = is_data or name.startswith("schema:") or not is_crowded
        if is_wanted and (rule := rule_for_elements([element], page, pages, outline)):
            rules.append(rule)
            covered.update(element.select("*"))
    return rules


def _variation_test(outline: Outline) -> Callable[[Element, Area], bool]:
    """Return a function that tells whether an element has some text that another page lacks."""
    texts_of = cache(lambda page: set(page.node.stripped_strings))

    def varies(element: Element, page: Area) -> bool:
        texts = set(element.stripped_strings)
        return any(not texts <= texts_of(other) for other in outline.pages if other != page)

    return varies


def heading_rule(name: str, outline: Outline, taken: set[Node]) -> Iterator[DraftRule]:
    """Yield a rule for the heading that names each page, or else for the `title`, if it has one."""
    varies = _variation_test(outline)
    shown = {
        page: [[heading]]
        for page in outline.pages
        if (heading := _main_heading(page, outline, taken, varies))
    }
    if shown and all([page.find("h1")] == shown.get(page, [[]]) for page in outline.pages):
        yield DraftRule(name, {"select": "h1"})
        return
    if len(shown) * 2 > len(outline.pages):
        evidence = Evidence(shown, [page for page in outline.pages if page not in shown])
        home, [[heading]] = next(iter(shown.items()))
        evidence.accepts = lambda found: heading in found
        for finder in best_finders(heading, home, evidence):
            counts = [len(page.found(finder.keys)) for page in outline.pages]
            if sum(map(bool, counts)) * 2 > len(counts):
                yield DraftRule(name, finder.keys | ({"index": 0} if max(counts) > 1 else {}))
                return
    if any(page.find("head > title") for page in outline.pages):
        is_alone = all(len(page.find("title")) <= 1 for page in outline.pages)
        yield DraftRule(name, {"select": "title" if is_alone else "head > title"})


def _main_heading(
    page: Area, outline: Outline, taken: set[Node], varies: Callable[[Element, Area], bool]
) -> Element | None:
    """Return the heading that is the likeliest name of a page, or None if it has none.

    The best heading differs between pages, is like the page's title, is an `h1`, and is long.
    """
    titles = [text_of(title) for title in page.find("head > title")]
    titles += [meta.attr("content") or "" for meta in page.find('meta[property="og:title"]')]
    site_names = {meta.attr("content") for meta in page.find('meta[property="og:site_name"]')}
    ranks, h1_count = {}, len(page.find("h1"))
    for heading in page.find(_HEADING_CANDIDATES):
        text = text_of(heading)
        if not outline.size[heading] or heading in taken or text in site_names:
            continue
        # The site's name may be an `h1` too.
        if heading.matches("[class*=logo i], [id*=logo i]"):
            continue
        differs = varies(heading, page)
        likeness = max((_likeness_to_title(text, title) for title in titles), default=0)
        is_title, is_h1 = likeness >= MIN_TITLE_LIKENESS, heading.tag == "h1"
        is_content = heading not in outline.boilerplate
        # Beside an `h1`, one word of the title is likely to be the name of the site or section.
        if h1_count and not is_h1 and (not is_content or len(text) < _SHORTEST_RIVAL_OF_H1):
            continue
        is_alone = len(outline.kind_of[heading]) <= len(outline.pages)
        is_only_heading = not h1_count and heading.tag in HEADINGS and is_alone and is_content
        # Many `h1` elements are the headings of sections.
        if is_title or (is_h1 and h1_count <= _MAX_H1_ELEMENTS) or (is_only_heading and differs):
            ranks[heading] = (differs, is_title, is_content, is_h1, likeness, len(text))
    return max(ranks, key=ranks.__getitem__, default=None)


def _likeness_to_title(heading: str, title: str) -> float:
    """Return how alike a heading and a page's title are, from 0 to 1, apart from a site's name."""
    heading, title = heading[:_MAX_TITLE].casefold(), title[:_MAX_TITLE].casefold()
    starts = [title[: match.start()] for match in _TITLE_SEPARATOR.finditer(title)]
    longest_part = max(_TITLE_SEPARATOR.split(title), key=len)
    matchers = (SequenceMatcher(None, heading, part) for part in {title, longest_part, *starts})
    return max((m.ratio() for m in matchers if m.quick_ratio() >= MIN_TITLE_LIKENESS), default=0)


def _single_values(outline: Outline, taken: set[Node]) -> Iterator[tuple[Element, Area, int]]:
    """Yield one element of each kind that holds a value and occurs at most once in a page.

    Each element comes with its page, and with the number of pages that have its kind.
    """
    for kind in outline.kinds:
        element, tree = kind[0]
        assert isinstance(element, Element)
        repeats_in_a_page = len({area.tree for area in kind}) < len(kind)
        if repeats_in_a_page or element in taken or element in outline.boilerplate:
            continue
        if _holds_value(element, outline):
            yield element, Area(tree.root, tree), len(kind)


def _holds_value(element: Element, outline: Outline) -> bool:
    """Return whether an element has a short text that is no label, heading, link or form part."""
    text = outline.own[element]
    is_short = outline.size[element] <= MAX_VALUE_LENGTH
    is_value = any(map(str.isalnum, text)) and not text.endswith(":")
    return is_short and is_value and not element.closest("h1, button, label, form, a")
