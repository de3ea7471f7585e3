"""Grouping a site's pages by their template, and finding a `when` condition for each group.

Pages of one template keep their own texts in the same kinds of element. The texts that many pages
share are left out, since the site's menu and footer would make all pages look alike.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import sqrt
from typing import NamedTuple
from urllib.parse import urlsplit

from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.learning.element_selectors import element_selectors, tag_of
from html2rdf.authoring.learning.outline import content_classes
from html2rdf.authoring.learning.weights import SelectorCost
from html2rdf.authoring.suggest.thresholds import (
    MAX_TEMPLATES,
    MIN_CONDITION_ACCURACY,
    MIN_LIKENESS_OF_GROUPS,
    MIN_TEMPLATE_LIKENESS,
    MIN_TEMPLATE_PAGES,
    OWN_TEXT_ONE_IN,
    RARE_ONE_IN,
    RARE_TEMPLATE_ONE_IN,
)
from html2rdf.dom import Element, Node, Text, Tree
from html2rdf.dom.text import BLOCKS

_MAX_NODES_READ = 10_000
_MAX_EXCLUSIONS = 2
_NO_TEXT = ("script", "style", "noscript", "title", "option")
# A page's author may use these anywhere in a text, whatever the template.
_FREE_MARKUP = frozenset({"a", "b", "br", "code", "div", "em", "i", "p", "span", "strong"})


class Condition(NamedTuple):
    """One test that a page can pass: it has a certain element, or is in a certain folder."""

    cost: float
    """Lower for a test that is more likely to hold on other pages of the same template."""
    key: str
    """The key of `when` that makes the test: `select` or `url`."""
    value: str


class PageProfile(NamedTuple):
    """The facts about a page that show which template it has."""

    texts: set[tuple[str, int]]
    """For each text of the page, a description of its element and a hash of the text."""
    conditions: dict[Condition, int]
    """The tests that the page passes, each with the length of the text in its element."""


class Template(NamedTuple):
    """A group of pages that are built alike."""

    when: Keys
    """The condition that only these pages meet. It is empty if all pages have one template."""
    pages: list[int]
    """The positions of the group's pages among the pages that were compared."""
    covered: set[int]
    """The positions of all the pages that meet the condition."""


def profile_of(tree: Tree) -> PageProfile:
    """Return the facts that `find_templates` needs about a page, so that its tree can be freed."""
    profile = PageProfile(set(), dict.fromkeys(_folder_conditions(tree.iri), 0))
    places: dict[Node | None, str] = {}
    seen = set()
    for node, _ in zip(tree.root.descendants, range(_MAX_NODES_READ), strict=False):
        parent = node.parent
        if type(node) is Element:
            places[node] = _place_of(node, places.get(parent, ""))
            markup = node.tag, node.attr("class"), node.attr("id"), node.attr("itemprop")
            if markup not in seen and node.tag != "html" and not node.closest("template, svg"):
                seen.add(markup)
                length = 0 if node.tag in _NO_TEXT else len(node.text)
                for condition in _element_conditions(node):
                    profile.conditions.setdefault(condition, length)
        elif (
            type(node) is Text and getattr(parent, "tag", "") not in _NO_TEXT and node.data.strip()
        ):
            profile.texts.add((places.get(parent, ""), hash(node.data.strip())))
    return profile


def _place_of(element: Element, outer_place: str) -> str:
    """Describe an element by its tag and the nearest class, as in `.infobox td`."""
    if classes := content_classes(element.attr("class") or ""):
        return f"{classes[0]} "
    if element.tag in BLOCKS:
        return f"{outer_place.partition(' ')[0]} {element.tag}"
    return outer_place


def _element_conditions(element: Element) -> Iterator[Condition]:
    for cost, css, word in element_selectors(element):
        is_plain_tag = css == tag_of(element) and css not in (*_FREE_MARKUP, "*")
        if word or is_plain_tag:
            yield Condition(round(cost), "select", css)


def _folder_conditions(iri: str) -> Iterator[Condition]:
    # A folder is the last resort, since the same pages may be read from another place later.
    for folder in urlsplit(iri).path.split("/")[1:-1]:
        if re.fullmatch(r"[A-Za-z][\w-]*", folder):
            yield Condition(SelectorCost.POSITION, "url", f"/{folder}/")


def find_templates(profiles: Sequence[PageProfile]) -> list[Template]:
    """Return the commonest templates of some pages. A page with a rare template is in no group."""
    likeness, everyone = _likeness(profiles), set(range(len(profiles)))
    groups = _cluster(likeness)
    groups = [group for group in groups if len(group) * RARE_TEMPLATE_ONE_IN >= len(profiles)]
    grouped = set().union(*groups)

    def template_of(group: set[int]) -> Template | None:
        return _template_of(group, grouped - group, profiles)

    groups = groups[: MAX_TEMPLATES * 2]
    for group in groups[:0:-1]:
        if not template_of(group):
            # A group with no mark of its own may be a variant of its nearest group.
            others = [other for other in groups if other is not group]
            nearest = max(others, key=lambda other: _mean_likeness(group, other, likeness))
            if nearest | group == grouped or template_of(nearest | group):
                nearest |= group
                groups = others
    groups.sort(key=len, reverse=True)
    found = [template_of(group) for group in groups[:MAX_TEMPLATES]]
    templates = [template for template in found if template]
    if len(groups) <= 1 or not templates:
        return [Template({}, sorted(grouped or everyone), everyone)]
    rest = everyone.difference(*(template.covered for template in templates))
    if None in found and rest:
        templates.append(Template(_none_of(templates), sorted(rest), rest))
    return templates


def _none_of(templates: Sequence[Template]) -> Keys:
    """Return a condition for the pages that have none of some templates."""
    selectors = [when["select"] for when, _, _ in templates if "url" not in when]
    folders = [when["url"] for when, _, _ in templates if "url" in when]
    condition = {}
    if selectors:
        tests = (css if css.startswith("html:") else f":has({css})" for css in selectors)
        condition["select"] = f"html:not({', '.join(tests)})"
    if folders:
        condition["url"] = f"^(?!.*{'|.*'.join(folders)})"
    return condition


def _likeness(profiles: Sequence[PageProfile]) -> list[list[float]]:
    """Return, for each two pages, the cosine similarity of the places that hold their own texts."""
    page_counts = Counter(text for profile in profiles for text in profile.texts)
    shared_from = max(2, len(profiles) / OWN_TEXT_ONE_IN)
    places = []
    for texts, _ in profiles:
        own = {place for place, text in texts if page_counts[place, text] < shared_from}
        # A page that has copies has no text of its own.
        places.append(own or {place for place, _ in texts})
    return [[len(a & b) / sqrt(len(a) * len(b)) if a and b else 0 for b in places] for a in places]


def _mean_likeness(first: set[int], second: set[int], likeness: list[list[float]]) -> float:
    return sum(likeness[a][b] for a in first for b in second) / (len(first) * len(second))


def _cluster(likeness: list[list[float]]) -> list[set[int]]:
    """Group the pages by average-linkage clustering, and return the largest group first."""
    groups = {page: {page} for page in range(len(likeness))}
    between = {(a, b): likeness[a][b] for a, b in combinations(groups, 2)}
    while between:
        kept, merged = max(between, key=between.__getitem__)
        are_large = min(len(groups[kept]), len(groups[merged])) >= MIN_TEMPLATE_PAGES
        if between[kept, merged] < MIN_TEMPLATE_LIKENESS:
            break
        if are_large and between[kept, merged] < MIN_LIKENESS_OF_GROUPS:
            del between[kept, merged]
            continue
        groups[kept] |= groups.pop(merged)
        between = {pair: value for pair, value in between.items() if merged not in pair}
        for a, b in between:
            if kept in (a, b):
                between[a, b] = _mean_likeness(groups[a], groups[b], likeness)
    return sorted(groups.values(), key=len, reverse=True)


def _template_of(
    group: set[int], others: set[int], profiles: Sequence[PageProfile]
) -> Template | None:
    """Return a group of pages with a condition that separates it from the others, if one does.

    The condition is one test that the group passes, and perhaps some that only the others pass.
    """
    passing: dict[Condition, set[int]] = {}
    lengths: Counter[Condition] = Counter()
    for page, profile in enumerate(profiles):
        lengths.update(profile.conditions)
        for condition in profile.conditions:
            passing.setdefault(condition, set()).add(page)

    def errors(pages: set[int]) -> int:
        return len(group - pages) + len(pages & others)

    # Of equally good tests, the one for a large part of the page says most about the template.
    tests = sorted(passing, key=lambda test: (test.cost, -lengths[test], test))
    pages, when = set(range(len(profiles))), {}
    best = min(tests, key=lambda test: errors(passing[test]), default=None)
    if best and errors(passing[best]) < errors(pages):
        pages, when = passing[best], {best.key: best.value}
    selectors = [test for test in tests if test.key == "select" and "url" not in when]
    excluded: list[str] = []
    while selectors and len(excluded) < _MAX_EXCLUSIONS:
        best = min(selectors, key=lambda test: errors(pages - passing[test]))
        # A test that only a few pages pass is likely to be about their data.
        if (errors(pages) - errors(pages - passing[best])) * RARE_ONE_IN < len(group):
            break
        pages = pages - passing[best]
        excluded.append(best.value)
    if excluded:
        required = f":has({when['select']})" if "select" in when else ""
        when["select"] = f"html{required}:not(:has({', '.join(excluded)}))"
    is_accurate = len(pages & group) >= len(group | pages & others) * MIN_CONDITION_ACCURACY
    return Template(when, sorted(pages & group), pages) if when and is_accurate else None
