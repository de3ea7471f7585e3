"""Repairing `follow` rules, with the links to pages of the last good run as the examples."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.learning.finders import Evidence, best_finders
from html2rdf.authoring.learning.occurrences import absolute_link
from html2rdf.authoring.learning.records import slot_of
from html2rdf.authoring.learning.trial import try_rules
from html2rdf.authoring.repair import weights
from html2rdf.authoring.repair.replacements import FINDING_KEYS
from html2rdf.authoring.repair.values import RuleVerdict, known_values_on
from html2rdf.dom import Element

_LINKS_TRIED = 3
_NEXT_PAGE_WORDS = ("next", "older", "more", "›", "»", "→")

_PageKind: TypeAlias = Callable[[str], object | None]
"""A function from a URL to its kind of page: a value that is equal for pages that are alike.

The function returns None for a page that the last good run did not read.
"""
_LinksByPage: TypeAlias = dict[Area, dict[str, list[Element]]]
"""Link elements, grouped by the page that they are on, and then by the URL that they lead to."""


class _LinkSelector(NamedTuple):
    """A new selector for a `follow` rule, and the pages on which the selector finds links."""

    selector: str
    pages: set[Area]


def check_follow_rules(
    rules: Sequence[Keys], pages: Records, kind_of: _PageKind
) -> list[RuleVerdict]:
    """Check each `follow` rule, and return a verdict for each: working, repaired or broken.

    A rule is broken if none of its links leads to a page of the last good run. `kind_of` takes a
    URL, and returns equal values for pages that are alike, or None for a page that is not of that
    run.
    """
    reached = []
    for result in try_rules(rules, pages):
        urls = (str(value).partition("#")[0] for value in result.values)
        reached.append({url for url in urls if kind_of(url)})
    all_reached = set[str]().union(*reached)
    # A kind of page that a working rule leads to is that rule's, even if some links to it are new.
    reached_kinds = set(map(kind_of, all_reached))
    missed = _missed_links(pages, all_reached, kind_of)
    groups = [links for kind, links in missed.items() if kind not in reached_kinds]
    unused = [selector for links in groups if (selector := _learn_selector(links, kind_of))]

    broken = [index for index, urls in enumerate(reached) if not urls]
    verdicts = [RuleVerdict() for _ in rules]
    for done, index in enumerate(broken):
        if len(broken) == 1:
            chosen = unused
        elif len(unused) == len(broken) - done:
            chosen = [_closest_selector(unused, rules[index])]
        else:
            chosen = []
        unused = [selector for selector in unused if selector not in chosen]
        if chosen:
            verdicts[index] = _repaired_verdict(rules[index], chosen)
        else:
            fault = "finds no link to a known page, and no other rule does"
            verdicts[index] = RuleVerdict(fault=fault, may_be_right=not groups)
    return verdicts


def _closest_selector(selectors: Sequence[_LinkSelector], rule: Keys) -> _LinkSelector:
    """Choose which of several new selectors replaces a broken `follow` rule.

    A rule with a word such as "next" gets a selector with such a word, and any other rule gets a
    selector without one. If no selector fits, the first is chosen.
    """
    return min(selectors, key=lambda new: _says_next(new.selector) != _says_next(rule))


def _repaired_verdict(rule: Keys, selectors: Sequence[_LinkSelector]) -> RuleVerdict:
    """Return the verdict that gives a `follow` rule the new selectors, joined by commas."""
    page_count = len({page for new in selectors for page in new.pages})
    kept = {key: value for key, value in rule.items() if key not in FINDING_KEYS}
    keys = {"select": ", ".join(new.selector for new in selectors), **kept, "attribute": "href"}
    return RuleVerdict(keys, evidence=known_values_on(page_count, page_count))


def _missed_links(
    pages: Records, reached: set[str], kind_of: _PageKind
) -> dict[object, _LinksByPage]:
    """Return the links that lead to pages of the last good run, but that no `follow` rule finds.

    The links are grouped by the kind of page that they lead to.
    """
    missed: dict[object, _LinksByPage] = {}
    start_url = pages.areas[0].tree.iri
    for page in pages.areas:
        for link in page.find("a[href], link[rel=next][href]"):
            url = _url_of(link, page)
            if url in reached or url in (start_url, page.tree.iri):
                continue
            if kind := kind_of(url):
                missed.setdefault(kind, {}).setdefault(page, {}).setdefault(url, []).append(link)
    return missed


def _learn_selector(links_by_page: _LinksByPage, kind_of: _PageKind) -> _LinkSelector | None:
    """Learn a selector that finds a group of links, or return None if no selector is good enough.

    It is learnt on the page that has most of the links. If some of the links lead to the next page
    of a list, the selector is for those links alone.
    """
    page = max(links_by_page, key=lambda page: len(links_by_page[page]))
    links = [link for same_url in links_by_page[page].values() for link in same_url]
    next_links = [link for link in links if _says_next(f"{link.attrs} {link.text}")]
    wanted = [next_links] if next_links else list(links_by_page[page].values())
    slots = {slot_of(link, None) for link in next_links or links}

    def may_lead_to_new_page(link: Element) -> bool:
        return (
            not next_links
            and slot_of(link, None) in slots
            and not kind_of(_url_of(link, page))
            and any(_tags_above(link) == _tags_above(other) for other in links[:_LINKS_TRIED])
        )

    evidence = Evidence({page: wanted}, for_records=True, is_harmless=may_lead_to_new_page)
    finders = [
        finder for link in wanted[0][:_LINKS_TRIED] for finder in best_finders(link, page, evidence)
    ]
    best = min(finders, key=lambda finder: finder.cost, default=None)
    if best is None or best.penalty > weights.MAX_LINK_PENALTY:
        return None
    selector = best.keys["select"]
    return _LinkSelector(selector, {page for page in links_by_page if page.find(selector)})


def _url_of(link: Element, page: Area) -> str:
    """Return the absolute URL that a link leads to, without its fragment."""
    return absolute_link(link.attr("href") or "", page.tree).partition("#")[0]


def _tags_above(element: Element) -> list[str]:
    return [getattr(node, "tag", "") for node in element.ancestors]


def _says_next(link_or_rule: object) -> bool:
    """Return whether the text of a link, selector or rule has a word or sign for "next page"."""
    return any(word in str(link_or_rule).lower() for word in _NEXT_PAGE_WORDS)
