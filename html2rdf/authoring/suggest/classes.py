"""Proposing a schema.org class for a page or for its records, where the page gives evidence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from html2rdf.authoring.learning.areas import Area, Records
from html2rdf.authoring.learning.element_selectors import HEADINGS
from html2rdf.authoring.learning.names import class_named, is_document_link
from html2rdf.authoring.suggest.draft import DraftRule
from html2rdf.dom import Element
from html2rdf.dom.text import text_of
from html2rdf.embedded.items import read_items, short_name
from html2rdf.vocabularies import BUILT_IN_TERMS
from html2rdf.vocabularies.definitions import SCHEMA

ARTICLE = "schema:Article"
"""The class of a page that is mainly one text."""
DOCUMENT = "schema:DigitalDocument"
"""The class of a record that stands for a file, such as a PDF."""

# What a page can be about, the most telling first: a recipe's page is often an article too.
# Organizations and persons are absent, since most pages name their publisher and their author.
_SUBJECTS = (
    *("Recipe", "JobPosting", "Book", "Movie", "Course", "SoftwareApplication", "Dataset"),
    *("Product", "Event", "Article"),
)
_BY_OPEN_GRAPH_TYPE = {
    "article": ARTICLE,
    "book": "schema:Book",
    "books.book": "schema:Book",
    "product": "schema:Product",
    "product.item": "schema:Product",
    "og:product": "schema:Product",
    "video.movie": "schema:Movie",
    "music.album": "schema:MusicAlbum",
    "music.song": "schema:MusicRecording",
}
# Each class, with the names of properties that other things seldom have.
_BY_PROPERTY = {
    "schema:Recipe": "recipeYield|recipeIngredient|cookTime|prepTime",
    "schema:Book": "isbn(?:10|13)?",
    "schema:JobPosting": "baseSalary|employmentType|hiringOrganization",
    "schema:Person": "birthDate|birthPlace|born|givenName|familyName",
    "schema:Product": r"sku|mpn|gtin\d*",
}
_DATE_NAME = re.compile("(?:^d|D)ate|^when$")
_MAX_ELEMENTS_BACK_TO_HEADING = 6
_RECORDS_SAMPLED = 10


def declared_class(pages: Sequence[Area]) -> str | None:
    """Return the class that most of the pages state for their subject, in their embedded data."""
    name, count = Counter(map(_declared_by, pages)).most_common(1)[0]
    return name if count * 2 > len(pages) else None


def _declared_by(page: Area) -> str | None:
    items = read_items(page.tree, SCHEMA, {}, lambda _: True).items
    for subject in _SUBJECTS:
        found = {
            (iri, repr(item.get("name") or item.get("headline")))
            for classes, item in items
            for iri in classes
            if SCHEMA + subject in BUILT_IN_TERMS.superclasses(iri)
        }
        # Several items of one class are a list, and none of them is the page's subject.
        if len(found) == 1:
            return f"schema:{short_name(found.pop()[0])}"
    for meta in page.find('meta[property="og:type"], meta[name="og:type"]'):
        return _BY_OPEN_GRAPH_TYPE.get((meta.attr("content") or "").strip().lower())
    return None


def is_article_class(name: str | None) -> bool:
    """Return whether a class is `schema:Article` or a subclass, such as `schema:BlogPosting`."""
    iri = SCHEMA + (name or "").removeprefix("schema:")
    return f"{SCHEMA}Article" in BUILT_IN_TERMS.superclasses(iri)


def class_by_properties(rules: Iterable[DraftRule]) -> str | None:
    """Return the class that the names of some rules show: a thing with an ISBN is a book."""
    names = [rule.name.partition(":")[2] for rule in rules]
    for name, pattern in _BY_PROPERTY.items():
        if any(re.fullmatch(pattern, used) for used in names):
            return name
    return None


def record_class(records: Records, rules: Sequence[DraftRule]) -> str | None:
    """Return a class for some records by their microdata, their fields or their heading."""
    first = records.areas[0].node
    assert isinstance(first, Element)
    item_type = re.fullmatch(r"https?://schema\.org/(\w+)", first.attr("itemtype") or "")
    term = BUILT_IN_TERMS.term(SCHEMA + item_type[1]) if item_type else None
    if term and term.kind == "class":
        return f"schema:{short_name(term.iri)}"
    if by_property := class_by_properties(rules):
        return by_property
    for text in _texts_that_name(records.areas[0], rules):
        if name := class_named(text):
            return name
    names = {rule.name.partition(":")[2] for rule in rules}
    has_date = any(map(_DATE_NAME.search, names))
    if has_date and "location" in names:
        return "schema:Event"
    if {"name", "jobTitle"} <= names:
        return "schema:Person"
    if {"name", "price"} <= names and not has_date:
        return "schema:Product"
    if "name" in names and has_date and first.tag == "article":
        return ARTICLE
    return DOCUMENT if _link_to_documents(records) else None


def _texts_that_name(record: Area, rules: Sequence[DraftRule]) -> Iterator[str]:
    """Yield the texts that may say what a record is: its first header, and the list's heading."""
    node = record.node
    if rules and isinstance(header := rules[0].keys.get("column"), str):
        # A first column of repeated values, such as countries, groups the rows.
        table = node.closest("table")
        cells = (
            [Area(row, record.tree).found(rules[0].keys) for row in table.select("tr")]
            if table
            else []
        )
        texts = [text_of(cell[0]) for cell in cells if cell]
        if len(set(texts)) == len(texts):
            yield header
    for container in node.ancestors:
        before = [other for other in container.previous_siblings if type(other) is Element]
        inside = container.select("caption")[:1] if container is node.closest("table") else []
        for element in [*inside, *before[:_MAX_ELEMENTS_BACK_TO_HEADING]]:
            if element.tag in (*HEADINGS, "caption"):
                yield from _if_plural(text_of(element))
    for heading in record.tree.root.select("h1")[:1]:
        yield from _if_plural(text_of(heading))


def _if_plural(heading: str) -> Iterator[str]:
    """Yield a heading if it ends with a plural: `Upcoming events`, but not `My book`."""
    if re.search(r"(?:s|people|staff)\W*$", heading, re.I):
        yield heading


def _link_to_documents(records: Records) -> bool:
    """Return whether each of the first records links to one document, such as a PDF file."""
    for record in records.areas[:_RECORDS_SAMPLED]:
        if len({link.attr("href") for link in record.find("a") if is_document_link(link)}) != 1:
            return False
    return True
