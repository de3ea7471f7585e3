"""The values of the page itself: those with a label, its heading, and others that have a name."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.learning.finders import finder_of
from html2rdf.authoring.learning.labels import CLEAR, label_before, paired_label
from html2rdf.authoring.learning.names import NAMELESS, predicate_for, predicate_of
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.wanted import folded
from html2rdf.authoring.suggest.draft import Rule
from html2rdf.authoring.suggest.fields import MOST_FIELDS, field_rule
from html2rdf.authoring.suggest.tables import without_footnotes
from html2rdf.dom import Element, Node, Text
from html2rdf.dom.inline_labels import label_key
from html2rdf.dom.tables.headers import is_figure
from html2rdf.dom.text import text_of
from html2rdf.dom.tree import later_elements

MOST_LABELS = 40
_LONGEST_VALUE = 1000
_OF_ANY_PART = ("schema:name", "schema:image", "schema:identifier")


def label_rules(outline: Outline, taken: set[Node]) -> list[Rule]:
    """For the labels that a page has once. Adds what holds them and their values to `taken`."""
    rules: dict[str, Rule] = {}
    is_one_template = _are_of_one_template(outline)
    for page in outline.pages:
        for find in (_in_tables_and_lists, _in_running_text):
            for keys, holder in list(find(page, outline, taken)):
                # What no other page has is this one's data, such as the title of a comment.
                pages = sum(bool(other.found(keys)) for other in outline.pages)
                if pages < 2 and is_one_template:
                    continue
                taken.update([holder, *holder.select("*")])
                rules.setdefault(label_key(keys["label"]), Rule(predicate_for(keys["label"]), keys))
    return list(rules.values())[:MOST_LABELS]


def _are_of_one_template(outline: Outline) -> bool:
    shared = sum(len({tree for _, tree in kind}) > 1 for kind in outline.kinds)
    return len(outline.pages) > 2 and shared * 2 > len(outline.kinds)


def _in_tables_and_lists(
    page: Area, outline: Outline, taken: set[Node]
) -> Iterator[tuple[Keys, Node]]:
    blocks = {
        block: _pairs_in(block, outline)
        for block in page.find("table, dl")
        if block in outline.kind_of and block not in taken and block not in outline.furniture
    }
    uses = Counter(label_key(label) for pairs in blocks.values() for label, _ in pairs)
    for block, pairs in blocks.items():
        once = [pair for pair in pairs if uses[label_key(pair[0])] == 1]
        # Many more than that are a glossary, whose terms are data.
        if 2 <= len(once) <= MOST_LABELS * 2 and len(once) * 2 >= len(pairs):
            for label, value in once:
                if value in page.found({"label": label}):
                    yield {"label": label} | without_footnotes([value]), block


def _pairs_in(block: Element, outline: Outline) -> list[tuple[str, Element]]:
    pairs = []
    values = [] if block.select_one("table table table") else block.select("dd, td")
    for value in values:
        if value.closest("table, dl") is not block or not outline.size[value]:
            continue
        before = [node for node in value.previous_siblings if type(node) is Element][:2]
        if not before or before[0].tag == "dd":
            continue
        is_pair = (
            len(before) == 1
            and next(later_elements(value), None) is None
            and len(values) <= MOST_LABELS
        )
        is_marked = before[0].tag != "td" or before[0].text.rstrip().endswith(":")
        label = paired_label(value) if is_marked or is_pair else None
        if label and not is_figure(label):
            pairs.append((label, value))
    return pairs


def _in_running_text(page: Area, outline: Outline, taken: set[Node]) -> Iterator[tuple[Keys, Node]]:
    """A label has a colon and markup of its own, or other pages have it before other values."""
    others = [other for other in outline.pages if other != page]
    seen = set()
    for text in page.node.descendants:
        holder = text.parent
        if type(text) is not Text or holder not in outline.kind_of or text.data.isspace():
            continue
        if holder in taken or holder in outline.furniture or text.closest("h1,button,form label"):
            continue
        label = label_before(text, folded(text.data.rpartition(":")[2]), page)
        if label is None or label.text in seen or (label.cost > CLEAR and not others):
            continue
        seen.add(label.text)
        keys: Keys = {"label": label.text, "inline": True}
        found = page.found(keys)
        if len(found) != 1 or len(value := text_of(found[0])) > _LONGEST_VALUE / 4:
            continue
        elsewhere = [text_of(e) for other in others for e in other.found(keys)]
        is_template = len(elsewhere) * 2 >= len(others) and set(elsewhere) - {value}
        is_beside = holder.parent is not None and _is_beside(label.text, text, outline)
        if folded(text.data.rpartition(":")[2])[:20] in folded(value) and (
            (label.cost <= CLEAR and not others) or (is_template and (label.cost < 2 or is_beside))
        ):
            links = page.found(keys | {"select": "a"})
            # A value that is a link may be one of several on another page.
            is_list = sum(map(len, map(text_of, links))) > len(value) * 0.6
            yield (
                keys | ({"select": "a"} if is_list else {}),
                _pair_around(label.text, text, outline),
            )


def _is_beside(label: str, value: Text, outline: Outline) -> bool:
    """Whether an element holds just the label and a short value."""
    text = folded(_pair_around(label, value, outline).text)
    return text == folded(label + value.data) and len(value.data) < 80


def _pair_around(label: str, value: Text, outline: Outline) -> Node:
    for above in value.ancestors:
        if outline.size[above] > _LONGEST_VALUE / 4:
            break
        if folded(above.text).startswith(folded(label)):
            return above
    return value.parent if outline.size[value.parent or value] < 100 and value.parent else value


def page_fields(outline: Outline, taken: set[Node]) -> list[Rule]:
    """The heading, and the values that occur once and whose markup says what they are."""
    pages, home = Records({}, outline.pages), outline.pages[0]
    headings = [e for e in home.find("h1") if outline.size[e] and e not in taken]
    title = "".join(text_of(e) for e in home.find("head > title"))
    texts_of = cache(lambda page: set(page.node.stripped_strings))

    def varies(element: Element, page: Area) -> bool:
        own = set(element.stripped_strings)
        return any(not own <= texts_of(other) for other in outline.pages if other != page)

    # The site's name may be an `h1` too.
    headings = [e for e in headings if not e.matches("[class*=logo i], [id*=logo i]")]
    headings.sort(key=lambda e: (not varies(e, home), text_of(e) not in title, -outline.size[e]))
    rules = [
        Rule("schema:name", finder)
        for heading in (headings or home.find("head > title"))[:1]
        if (finder := finder_of([heading], home, pages.areas))
    ]
    seen: set[Node] = {*headings, *(inner for e in headings for inner in e.select("*"))}
    # On a page with a list, or on a large one, most named elements are the site's and not data.
    is_crowded = bool(taken) or len(outline.own) > 300 * len(outline.pages)
    for kind in outline.kinds:
        node, tree = kind[0]
        assert isinstance(node, Element)
        if len(rules) == MOST_FIELDS or len({tree for _, tree in kind}) < len(kind):
            continue
        if (
            node in taken
            or node in outline.furniture
            or node in seen
            or not _has_value(node, outline)
        ):
            continue
        page = Area(tree.root, tree)
        name = predicate_of(node, page)
        is_data = len(kind) * 2 > len(outline.pages) and varies(node, page)
        is_known = name.startswith("schema:") or not is_crowded
        if name in (NAMELESS, *_OF_ANY_PART) or name in (rule.name for rule in rules):
            continue
        if (is_data or is_known) and (rule := field_rule([node], page, pages, outline)):
            rules.append(rule)
            seen.update(node.select("*"))
    return rules


def _has_value(element: Element, outline: Outline) -> bool:
    is_short = outline.size[element] <= _LONGEST_VALUE
    is_text = any(map(str.isalnum, outline.own[element])) and not outline.own[element].endswith(":")
    return is_short and is_text and not element.closest("h1, button, label, form, a")
