"""Proposing names for predicates and classes.

A name is from schema.org where the page's meaning is clear, and else made of the page's own words.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.element_selectors import HEADINGS, author_names
from html2rdf.authoring.learning.labels import label_of
from html2rdf.authoring.learning.outline import to_words
from html2rdf.authoring.learning.schema_terms import schema_property
from html2rdf.dom import Element, Node
from html2rdf.dom.tree import child_elements
from html2rdf.terms import BUILT_IN_PREFIXES
from html2rdf.vocabularies import BUILT_IN_TERMS

OWN_PREFIX = "ex"
"""The prefix of the predicates that the learner makes up when schema.org has no fitting term."""
OWN_NAMESPACE = "https://example.org/ns#"
"""The placeholder namespace of the predicates that the learner makes up, such as `ex:director`."""
NAMELESS = "ex:text"
"""The predicate that is proposed for a value when nothing in the page suggests a name."""

_MAX_WORDS_IN_NAME = 6
_LONGEST_WORD_IN_NAME = 40
_SHORTEST_STEM = 3
_MAX_WRAPPERS = 3
_MAX_CHILDREN_OF_WRAPPER = 200

# Each term of schema.org, with the other words that pages use for it.
_TERMS = {
    "name": "title|headline|heading",
    "description": "desc|summary|excerpt|blurb|teaser|abstract|dek|standfirst",
    "price": "cost|current price|price now|price current|price color",
    "author": "byline|author name",
    "datePublished": "published|pubdate|posted|publish date|published date|post date",
    "dateModified": "updated|modified",
    "image": "img|photo|thumbnail|thumb|picture",
    "url": "link|permalink|website",
    "keywords": "tag|tags|keyword",
    "telephone": "phone|tel",
    "email": "e mail",
    "color": "colour",
    "location": "venue",
    "postalCode": "zip|postcode",
    "identifier": "id",
    "birthDate": "date of birth",
    "birthPlace": "place of birth",
    "givenName": "first name",
    "familyName": "last name|surname",
    "faxNumber": "fax",
    "numberOfPages": "page count",
    "prepTime": "preparation time",
    "cookTime": "cooking time",
    "recipeYield": "servings",
    **dict.fromkeys(("address", "brand", "category", "duration", "endDate", "genre", "isbn"), ""),
    **dict.fromkeys(("jobTitle", "priceCurrency", "publisher", "sku", "startDate", "weight"), ""),
}
_BY_WORDS = {
    words: f"schema:{term}"
    for term, others in _TERMS.items()
    for words in (to_words(term), *filter(None, others.split("|")))
}
_CLASSES = {
    "JobPosting": "job|vacancy",
    "Event": "event|meeting|concert|webinar",
    "Book": "book",
    "Recipe": "recipe",
    "Review": "review",
    "Comment": "comment",
    "Movie": "movie|film",
    "Course": "course",
    "Person": "person|people|staff|speaker|employee",
    "Product": "product",
    "Article": "post|story|news",
}
# These words name a class in a heading or a column's header, but not in a CSS class.
_CLASSES_IN_TEXT = _CLASSES | {
    "JobPosting": "job|vacancy|vacancies",
    "Event": "event|meeting|concert|webinar|hearing",
    "Article": "article|post|story|stories|news",
    "Person": "person|people|staff|speaker|employee|player|author",
    "Organization": "company|companies|organi[sz]ation",
    "Country": "country|countries",
    "City": "city|cities|town",
    "Dataset": "dataset",
    "Report": "report",
}
# Leading words that only say what the record is: `product card price` is just a price.
_NEUTRAL = re.compile(
    rf"(?:(?:{'|'.join(_CLASSES.values())}|article|card|item|entry|listing|result|tile|list|"
    r"teaser|field|meta|js|[cp]) )*"
)
_FILLERS = re.compile(r"(?: (?:text|value|link|label|wrap|wrapper|container|inner|content|list))+$")
_BY_SHAPE = {
    "schema:price": r"[$€£¥₹] ?[\d.,]+|[\d., ]+[$€£¥₹]",
    "schema:email": r"[\w.+-]+@[\w.-]+",
    "ex:date": r"\d{4}-\d\d-\d\d|\d\d?[-./]\d\d?[-./]\d{4}|\d\d?/\d\d?/\d\d|"
    r"(?:\w+ )?\d\d? \w+\.?,? \d{4}(?:,? \d\d?:\d\d)?|(?:\w+, )?\w+\.? \d\d?, \d{4}",
    "ex:time": r"(?i)\d\d?(?:[:.]\d\d ?[ap]\.?m\.?|:\d\d| ?[ap]\.?m\.?)",
    "schema:telephone": r"(?:\+\d[\d ()-]{7,}|\(\d{2,5}\) ?[\d -]{5,}|\d{3}[-.]\d{3}[-.]\d{4})",
    "ex:numericValue": r"[-+−]?\d[\d.,]*",
    "ex:code": r"(?=.*\d)[A-Z\d]+(?:[-/.:][A-Za-z\d]+)*",
}
_LAYOUT_WORDS = re.compile(
    r"\b(?:td|div|span|col|cell|box|bg|txt|left|right|small|medium|large|big|bold|float|\d+)\b"
)
_DOCUMENT_LINK = re.compile(r"\.(?:pdf|docx?|odt|rtf)(?:$|[?#])", re.I)
# A plug-in puts its own name first, as in `abc-recipe-summary`.
_VENDOR = re.compile(r"^\w{2,5} (?=(?:recipe|product|event|comment|review) \w)")
# `job-card` is a job, but `job-benefit` is only a part of one.
_WHOLE_THING = "card|item|entry|listing|result|tile|list|grid|teaser|row|box|pod|wrapper|container"
_BY_TAG = {"address": "schema:address", "time": "ex:date", **dict.fromkeys(HEADINGS, "schema:name")}


def predicate_for(words: str) -> str:
    """Return a predicate for a column header, a label or a CSS class.

    `product-title` becomes `schema:name`, and `Running time` becomes `ex:runningTime`.
    """
    words = to_words(words)
    if term := _BY_WORDS.get(words) or schema_property(words):
        return term
    if neutral := _NEUTRAL.match(words):
        words = words[neutral.end() :]
    for name in (words, _FILLERS.sub("", words)):
        if term := _BY_WORDS.get(name) or schema_property(name):
            return term
    return make_up_name(words)


def predicate_named(name: str) -> str:
    """Return the predicate for a field name that the user chose, without using any synonym.

    `recipeYield` becomes `schema:recipeYield`, `id` becomes `ex:id`, and `dc:title` stays as it is.
    """
    if ":" in name:
        return name
    if term := schema_property(name):
        return term
    return f"{OWN_PREFIX}:{name}" if re.fullmatch(r"[^\W\d]\w*", name) else make_up_name(name)


@lru_cache(maxsize=256)
def stems_of(name: str) -> list[str]:
    """Return the word stems that a page's markup may use for a field, including synonyms.

    For `schema:telephone` they are `telephone`, `phone` and `tel`.
    """
    words = to_words(re.split("[:/#]", name.rstrip(">"))[-1])
    term = _BY_WORDS.get(words, "").removeprefix("schema:")
    synonyms = [term.lower(), *_TERMS.get(term, "").split("|")]
    stems = dict.fromkeys([*words.split(), *(word for word in synonyms if " " not in word)])
    return [re.sub("(?<=...)s$", "", stem) for stem in stems if len(stem) >= _SHORTEST_STEM]


def make_up_name(text: str) -> str:
    """Return a predicate in the placeholder namespace: `Running time` becomes `ex:runningTime`."""
    words = to_words(re.sub("['’]", "", text)).split()[:_MAX_WORDS_IN_NAME] or ["value"]
    if len(words) == 1 and words[0].isdigit():
        words.insert(0, "column")
    first, *rest = (word[:_LONGEST_WORD_IN_NAME] for word in words)
    return f"{OWN_PREFIX}:{first}{''.join(word.capitalize() for word in rest)}"


def predicate_of(element: Element, home: Area, attribute: str | None = None) -> str:
    """Propose a predicate for an element's text or `attribute`, from the markup around it."""
    if attribute == "href":
        link = element.attr("href") or ""
        if link.startswith("mailto"):
            return "schema:email"
        return "schema:telephone" if link.startswith("tel") else "schema:url"
    if element.tag == "img":
        return "schema:image"
    if attribute and attribute.startswith("data-"):
        return predicate_for(attribute.removeprefix("data-"))
    if term := _microdata_property(element):
        known = BUILT_IN_TERMS.term(BUILT_IN_PREFIXES["schema"] + term)
        if not known or known.kind != "property":
            return f"{OWN_PREFIX}:{term}"
        return f"schema:{(known.superseded_by or term).rpartition('/')[2]}"
    if label := label_of(element, home):
        return predicate_for(label)
    return _predicate_by_markup(_with_wrappers(element, home.node))


def _microdata_property(element: Element) -> str:
    """Return the plain `itemprop` name that an element's text is the value of, or ""."""
    holder = element.closest("[itemprop], [itemscope]")
    if not holder or (holder is not element and holder.attr("itemscope") is not None):
        return ""
    name = holder.attr("itemprop") or ""
    return name if re.fullmatch("[a-z][A-Za-z]+", name) else ""


def _predicate_by_markup(elements: Sequence[Element]) -> str:
    """Return the best predicate that the classes, ids and tags of some elements suggest."""
    own_words = to_words(elements[0].text)
    # An id that repeats the element's text, as an anchor of a heading does, is data.
    names = [
        predicate_for(_last_part(name))
        for element in elements
        for name in author_names(element)
        if name != element.attr("id") or to_words(name) != own_words
    ]
    names = [name for name in names if name not in ("schema:url", "schema:image", NAMELESS)]
    if standard := [name for name in names if name.startswith("schema:")]:
        return standard[0]
    by_tag = [_BY_TAG[element.tag] for element in elements if element.tag in _BY_TAG]
    if "schema:name" in by_tag:
        return "schema:name"
    return next(iter(names + by_tag), NAMELESS)


def predicate_by_values(values: Sequence[object]) -> str:
    """Return a predicate for values that all have one form, such as prices, emails or dates.

    For any other values, the result is the placeholder `ex:text`.
    """
    for predicate, pattern in _BY_SHAPE.items():
        if all(re.fullmatch(pattern, str(value)) for value in values):
            return predicate
    return NAMELESS


def class_of(elements: Iterable[Element]) -> str | None:
    """Return the schema.org class that the CSS classes or ids of some elements suggest, or None.

    `<li class="job-card">` suggests `schema:JobPosting`.
    """
    for element in elements:
        names = [to_words(name) for name in author_names(element)]
        for name, pattern in _CLASSES.items():
            whole = rf"(?:[cp] )?(?:{pattern})s?(?: (?:{_WHOLE_THING}|body|preview)\b.*)?"
            if any(re.fullmatch(whole, words) for words in names):
                return f"schema:{name}"
    return None


def class_named(text: str) -> str | None:
    """Return the schema.org class that the last word of a heading names, or None.

    `Upcoming meetings` names `schema:Event`, and the header `Company name` `schema:Organization`.
    """
    words = re.sub(r" (?:name|title)$", "", to_words(text))
    for name, pattern in _CLASSES_IN_TEXT.items():
        if re.search(rf"\b(?:{pattern})s?$", words):
            return f"schema:{name}"
    return None


def is_document_link(link: Element) -> bool:
    """Return whether a link leads to a document that is no web page, such as a PDF file."""
    return _DOCUMENT_LINK.search(link.attr("href") or "") is not None


def _with_wrappers(element: Element, record: Node) -> list[Element]:
    """Return an element and its nearest ancestors that hold only its text, or a list it is in."""
    elements = [element]
    for _ in range(_MAX_WRAPPERS):
        inner = elements[-1]
        parent = inner.parent
        if type(parent) is not Element or parent is record:
            break
        # Reading all of a long list for each of its members would be quadratic.
        if len(parent) > _MAX_CHILDREN_OF_WRAPPER:
            break
        is_item = inner.tag in ("a", "li")
        is_list = is_item and all(child.tag == inner.tag for child in child_elements(parent))
        if not is_list and parent.text.strip() != inner.text.strip():
            break
        elements.append(parent)
    return elements


def _last_part(name: str) -> str:
    """Return the words of a CSS class that name the field: `card__price` becomes `price`."""
    name = name.rstrip("_-")
    separator = "__" if "__" in name or name[0].islower() else "_"
    words = _VENDOR.sub("", to_words(name.split(separator)[-1]))
    return _LAYOUT_WORDS.sub("", words).strip() or "text"
