"""Drafting the rules for pages of one template, when the user gave no examples.

The pages are read as an article, as the description of one thing, or as a list.
"""

from collections.abc import Iterator, Mapping, Sequence

from html2rdf.authoring.learning.areas import Area, Records
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.suggest.articles import (
    Body,
    body_rule,
    comments_in,
    find_bodies,
    has_byline,
    metadata_rules,
)
from html2rdf.authoring.suggest.classes import (
    ARTICLE,
    DOCUMENT,
    class_by_properties,
    declared_class,
    is_article_class,
)
from html2rdf.authoring.suggest.draft import DraftPipeline, DraftRule
from html2rdf.authoring.suggest.finishing import finish_rules
from html2rdf.authoring.suggest.lists import FoundList, find_lists, find_tables
from html2rdf.authoring.suggest.page_fields import heading_rule, label_rules, page_field_rules
from html2rdf.authoring.suggest.thresholds import (
    MAX_LABELS_BESIDE_ARTICLE,
    MIN_ARTICLE_BYTES,
    MIN_DECLARED_ARTICLE_BYTES,
    MIN_MAIN_LIST_FRACTION,
    MIN_PROSE_FRACTION,
    MIN_TEMPLATE_PAGES,
    USUAL_ONE_IN,
)
from html2rdf.dom import Element, Node
from html2rdf.embedded.blocks import json_ld_blocks

_EMBEDDED_DATA_SELECTORS = {
    "microdata": "[itemscope]",
    "rdfa": "[typeof]",
    "opengraph": 'meta[property^="og:"], meta[name^="og:"]',
}


def draft_from_pages(outline: Outline) -> DraftPipeline:
    """Return a draft with rules for everything that looks like data in pages of one template."""
    declared = declared_class(outline.pages)
    # Each search adds the nodes that its rules read, and the later searches skip those nodes.
    taken: set[Node] = set()
    lists = list(find_tables(outline, taken))
    in_tables = set(taken)
    label_rules(outline, taken, repeats=False)
    in_labels = taken - in_tables
    for found in find_lists(outline, taken, has_tables=bool(lists)):
        if not _are_groups_of_facts(found, outline, in_labels):
            lists.append(found)
    if not declared or is_article_class(declared):
        teasers = [found.nodes for found in lists if "iri" in found.rule.keys]
        bodies = find_bodies(outline, in_tables.union(*teasers))
        if _are_articles(outline, bodies, lists, is_declared=bool(declared)) and (
            rules := _article_rules(outline, bodies, lists, in_tables)
        ):
            return DraftPipeline(rules=rules, root_class=declared or ARTICLE)
        # Blog software calls every page an article.
        declared = None
    taken = in_tables.union(*(found.nodes for found in lists))
    labelled = label_rules(outline, taken, repeats=True)
    pages = Records({}, outline.pages)
    page_rules = finish_rules(page_field_rules(outline, taken) + labelled, pages)
    if declared:
        # The page is about one thing. Its links to others of the kind are not a part of that.
        main_length = _length(outline) * MIN_MAIN_LIST_FRACTION
        lists = [
            found
            for found in lists
            if found.is_table or found.length > main_length or not _is_aside(found)
        ]
    usual = [found for found in lists if _is_usual(found, outline)]
    lists = usual if usual or labelled else lists
    root_class = declared or class_by_properties(_on_most_pages(page_rules, outline))
    if not root_class and not labelled and sum(f.length for f in lists) * 2 > _length(outline):
        root_class = "schema:CollectionPage"
    return DraftPipeline(rules=page_rules + [found.rule for found in lists], root_class=root_class)


def _are_groups_of_facts(found: FoundList, outline: Outline, in_labels: set[Node]) -> bool:
    """Return whether some records only group the page's own facts, each under other labels.

    That is so if most of their text is `in_labels`, the nodes that the page's `label` rules read.
    It is also so if most of their fields have a label that no page has twice.
    """
    labelled_length = sum(len(outline.own.get(node, "")) for node in found.nodes & in_labels)
    once_in_a_page = [
        rule
        for rule in found.rule.rules
        if "label" in rule.keys and all(len(page.found(rule.keys)) <= 1 for page in outline.pages)
    ]
    return labelled_length * 2 >= found.length or len(once_in_a_page) * 2 > len(found.rule.rules)


def _on_most_pages(rules: Sequence[DraftRule], outline: Outline) -> list[DraftRule]:
    """Return the rules that find something on more than half of the pages."""
    pages = outline.pages
    return [
        rule
        for rule in rules
        if sum(bool(page.found(rule.keys)) for page in pages) * 2 > len(pages)
    ]


def _length(outline: Outline) -> int:
    """Return the length of the pages' text, without menus, footers and readers' comments."""
    skipped = outline.boilerplate | comments_in(outline)
    return sum(len(text) for node, text in outline.own.items() if node not in skipped)


def _is_aside(found: FoundList) -> bool:
    """Return whether some records look like teasers for other pages, or like comments."""
    name = found.rule.keys.get("class")
    return name == "schema:Comment" or (found.is_linked and name != "schema:Review")


def _is_usual(found: FoundList, outline: Outline) -> bool:
    """Return whether so many pages have a list that it is a part of their template."""
    is_on_several = found.page_count > 1 or len(outline.pages) == 1
    return is_on_several and found.page_count * USUAL_ONE_IN >= len(outline.pages)


def _are_articles(
    outline: Outline, bodies: Sequence[Body], lists: Sequence[FoundList], *, is_declared: bool
) -> bool:
    """Return whether the pages are mainly running text, and not lists or sheets of facts.

    `is_declared` tells whether the pages' embedded data calls them articles.
    """
    least = MIN_DECLARED_ARTICLE_BYTES if is_declared else MIN_ARTICLE_BYTES
    if sum(sum(body.paragraphs.values()) >= least for body in bodies) * 2 < len(outline.pages):
        return False
    paragraphs = {node: length for body in bodies for node, length in body.paragraphs.items()}
    in_body = {node for body in bodies for node in body.nodes}
    comments = comments_in(outline)
    is_in_cells = all(node.closest("td") for body in bodies for node, _ in body.containers)
    is_story = is_declared and has_byline(outline) and not is_in_cells
    if not is_story and sum(b.is_scattered or b.lists_documents for b in bodies) * 2 > len(bodies):
        return False
    for found in lists:
        label_count = sum("label" in rule.keys for rule in found.rule.rules)
        if not is_story and label_count > 1 and not in_body.isdisjoint(found.nodes):
            return False
        # A short story may stand beside any number of teasers and comments.
        is_beside = in_body.isdisjoint(found.nodes) and (is_story or found.nodes <= comments)
        if not found.is_table and (is_beside or _are_sections(found, paragraphs)):
            continue
        if found.length > sum(size for node, size in paragraphs.items() if node not in found.nodes):
            return False
    if is_story:
        return True
    if len(outline.pages) >= MIN_TEMPLATE_PAGES:
        # If page after page has an ISBN, the long text beside it is the description of a book.
        facts = _on_most_pages(label_rules(outline, set(comments), repeats=False), outline)
        if class_by_properties(facts):
            return False
    in_lists = set().union(*(found.nodes for found in lists))
    labels = label_rules(outline, in_body | comments | in_lists, repeats=False)
    body_length = sum(outline.size[node] for body in bodies for node, _ in body.containers)
    is_most_of_page = body_length >= _length(outline) * MIN_PROSE_FRACTION
    return is_most_of_page and len(labels) <= MAX_LABELS_BESIDE_ARTICLE


def _are_sections(found: FoundList, paragraphs: Mapping[Element, int]) -> bool:
    """Return whether some records are only the parts of a text: prose, with no label or link."""
    prose = sum(length for node, length in paragraphs.items() if node in found.nodes)
    has_fields = any("label" in rule.keys for rule in found.rule.rules)
    is_an_entry = "iri" in found.rule.keys or found.rule.keys.get("class") == DOCUMENT
    return prose * 2 > found.length and not has_fields and not is_an_entry


def _article_rules(
    outline: Outline, bodies: Sequence[Body], lists: Sequence[FoundList], in_tables: set[Node]
) -> list[DraftRule]:
    """Return rules for an article's headline, metadata, text and tables, or [] without a text."""
    if (body := body_rule(bodies, outline)) is None:
        return []
    in_body = {node for found in bodies for node in found.nodes}
    # Only a table of labels is data here. A colon in the text is a part of a sentence.
    labelled = label_rules(outline, (outline.own.keys() - in_body) | in_tables, repeats=False)
    labelled = [rule for rule in _on_most_pages(labelled, outline) if "inline" not in rule.keys]
    rules = [*heading_rule("schema:headline", outline, set()), *metadata_rules(outline), body]
    return finish_rules(rules + labelled, Records({}, outline.pages)) + [
        found.rule
        for found in lists
        if found.is_table and _is_usual(found, outline) and not in_body.isdisjoint(found.nodes)
    ]


def embedded_rules(pages: Sequence[Area]) -> Iterator[DraftRule]:
    """Yield an `embedded` entry for each syntax that the pages use, such as JSON-LD."""
    counts = {"json-ld": sum(len(json_ld_blocks(page.node)) for page in pages)}
    for syntax, selector in _EMBEDDED_DATA_SELECTORS.items():
        counts[syntax] = sum(len(page.find(selector)) for page in pages)
    for syntax, count in counts.items():
        if count:
            noun = "elements" if count > 1 else "element"
            yield DraftRule(syntax, {}, f"in {count:,} {noun}")
