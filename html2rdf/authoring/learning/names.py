"""Proposing predicates and classes: schema.org's where the page is clear, else its own words."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.labels import label_of
from html2rdf.authoring.learning.marks import HEADINGS, author_names
from html2rdf.authoring.learning.outline import spaced
from html2rdf.dom import Element, Node
from html2rdf.dom.tree import child_elements

OWN_PREFIX = "ex"
NAMELESS = "ex:text"
OWN_NAMESPACE = "https://example.org/ns#"

# Each term of schema.org, with the other words that pages use for it.
_TERMS = {
    "name": "title|headline|heading",
    "description": "desc|summary|excerpt|blurb|teaser|abstract|dek|standfirst",
    "price": "current price|price now|price current|price color",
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
    **dict.fromkeys(("address", "brand", "category", "duration", "endDate", "genre", "isbn"), ""),
    **dict.fromkeys(("jobTitle", "priceCurrency", "publisher", "sku", "startDate", "weight"), ""),
}
_BY_WORDS = {
    words: f"schema:{term}"
    for term, others in _TERMS.items()
    for words in (spaced(term), *filter(None, others.split("|")))
}
_CLASSES = {
    "JobPosting": "job|vacancy",
    "Event": "event",
    "Book": "book",
    "Recipe": "recipe",
    "Review": "review",
    "Comment": "comment",
    "Movie": "movie|film",
    "Course": "course",
    "Person": "person|staff|speaker",
    "Product": "product",
    "Article": "post|story|news",
}
# These say what a record is or where a part sits, so they do not change what follows them.
_NEUTRAL = re.compile(
    rf"(?:(?:{'|'.join(_CLASSES.values())}|article|card|item|entry|listing|result|tile|list|"
    r"teaser|field|meta|js|[cp]) )*"
)
_FILLERS = re.compile(r"(?: (?:text|value|link|label|wrap|wrapper|container|inner|content|list))+$")
_BY_SHAPE = {
    "schema:price": r"[$€£¥₹] ?[\d.,]+|[\d., ]+[$€£¥₹]",
    "schema:email": r"[\w.+-]+@[\w.-]+",
    "ex:date": r"\d{4}-\d\d-\d\d|\d\d?[-./]\d\d?[-./]\d{4}|"
    r"(?:\w+ )?\d\d? \w+\.?,? \d{4}(?:,? \d\d?:\d\d)?|\w+\.? \d\d?, \d{4}",
    "schema:telephone": r"(?:\+\d[\d ()-]{7,}|\(\d{2,5}\) ?[\d -]{5,}|\d{3}[-.]\d{3}[-.]\d{4})",
}
_LAYOUT_WORDS = re.compile(
    r"\b(?:td|div|span|col|cell|box|bg|txt|left|right|small|medium|large|big|bold|float|\d+)\b"
)
_BY_TAG = {"address": "schema:address", "time": "ex:date", **dict.fromkeys(HEADINGS, "schema:name")}


def predicate_for(words: str) -> str:
    """For a header, a label, or a class with its record's name in front."""
    words = spaced(words)
    if words not in _BY_WORDS:
        words = words[len((_NEUTRAL.match(words) or [""])[0]) :]
    return _BY_WORDS.get(words) or _BY_WORDS.get(_FILLERS.sub("", words)) or own_name(words)


def predicate_named(name: str) -> str:
    """For a name that the user gave, which is kept."""
    if ":" in name:
        return name
    term = next((term for term in _TERMS if term.lower() == name.strip().lower()), None)
    return f"schema:{term}" if term else own_name(name, keep=True)


@lru_cache(maxsize=256)
def words_like(name: str) -> list[str]:
    """The stems by which a page's markup may speak of a field."""
    words = spaced(re.split("[:/#]", name.rstrip(">"))[-1])
    term = _BY_WORDS.get(words, "").partition(":")[2]
    others = [term.lower(), *_TERMS.get(term, "").split("|")]
    stems = [*words.split(), *(other for other in others if " " not in other)]
    return [re.sub("(?<=...)s$", "", stem) for stem in dict.fromkeys(stems) if len(stem) > 2]


def own_name(words: str, *, keep: bool = False) -> str:
    if keep and re.fullmatch(r"[^\W\d]\w*", words):
        return f"{OWN_PREFIX}:{words}"
    first, *rest = spaced(re.sub("['’]", "", words)).split()[:5] or ["value"]
    return f"{OWN_PREFIX}:{first[:40]}{''.join(word[:40].capitalize() for word in rest)}"


def predicate_of(element: Element, home: Area, attribute: str | None = None) -> str:
    if attribute == "href" and (scheme := re.match("mailto|tel", element.attr("href") or "")):
        return "schema:email" if scheme[0] == "mailto" else "schema:telephone"
    if attribute == "href":
        return "schema:url"
    if element.tag == "img":
        return "schema:image"
    if attribute and attribute.startswith("data-"):
        return predicate_for(attribute.removeprefix("data-"))
    described = element.closest("[itemprop], [itemscope]")
    is_its_own = described is element or (described and described.attr("itemscope") is None)
    stated = described.attr("itemprop") if described and is_its_own else None
    if re.fullmatch("[a-z][A-Za-z]+", stated or ""):
        return f"schema:{stated}"
    if label := label_of(element, home):
        return predicate_for(label)
    holders = _holders(element, home.node)
    names = [predicate_for(_last_part(name)) for e in holders for name in author_names(e)]
    names = [name for name in names if name not in ("schema:url", "schema:image", NAMELESS)]
    known = [name for name in names if name.startswith("schema:")]
    by_tag = [_BY_TAG[holder.tag] for holder in holders if holder.tag in _BY_TAG]
    return [*known, *(name for name in by_tag if name == "schema:name"), *names, *by_tag, NAMELESS][
        0
    ]


def predicate_by_values(values: Sequence[object]) -> str:
    """For a field that its markup gives no name."""
    fitting = (
        n for n, shape in _BY_SHAPE.items() if all(re.fullmatch(shape, str(v)) for v in values)
    )
    return next(fitting, NAMELESS)


def class_of(elements: Iterable[Element]) -> str | None:
    """A class of schema.org, if the records' own class names or their list's say so."""
    for element in elements:
        names = [spaced(name) for name in author_names(element)]
        for name, pattern in _CLASSES.items():
            if any(re.match(rf"(?:[cp] )?(?:{pattern})s?\b", words) for words in names):
                return f"schema:{name}"
    return None


def _holders(element: Element, record: Node) -> list[Element]:
    """The element, and those around it that hold nothing else but more of its kind."""
    holders = [element]
    while (
        len(holders) < 4 and type(parent := holders[-1].parent) is Element and parent is not record
    ):
        inner = holders[-1]
        # Reading all of a long list for each of its members would be quadratic.
        if len(parent) > 200:
            break
        is_list = inner.tag in ("a", "li") and {e.tag for e in child_elements(parent)} == {
            inner.tag
        }
        if not is_list and parent.text.strip() != inner.text.strip():
            break
        holders.append(parent)
    return holders


def _last_part(name: str) -> str:
    """`card__price` and `Card_price__` are a price."""
    name = name.rstrip("_-")
    last = re.split("__" if "__" in name or name[0].islower() else "_", name)[-1]
    return _LAYOUT_WORDS.sub("", spaced(last)).strip() or "text"
