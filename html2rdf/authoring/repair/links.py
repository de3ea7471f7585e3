"""Mending `follow`, by the links that lead to the pages of the last good run."""

from collections.abc import Callable, Sequence

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.learning.finders import Evidence, best_finders
from html2rdf.authoring.learning.occurrences import resolved
from html2rdf.authoring.learning.records import slot_of
from html2rdf.authoring.learning.trial import try_rules
from html2rdf.authoring.repair.values import FINDING, Verdict
from html2rdf.dom import Element

_KEPT = ("when", "from")


def judge_follow(
    rules: Sequence[Keys], pages: Records, kind_of: Callable[[str], object | None]
) -> list[Verdict]:
    """`kind_of` a link is None unless it leads to a known page, and equal for like pages."""
    reached = [
        {link for value in result.values if kind_of(link := str(value).partition("#")[0])}
        for result in try_rules(rules, pages)
    ]
    lost = _lost_links(pages, set[str]().union(*reached), kind_of)
    # What a rule that works leads to is no other rule's, even if a link to it is new.
    served = {kind_of(link) for links in reached for link in links}
    groups = [group for kind, group in lost.items() if kind not in served]
    broken = [at for at, links in enumerate(reached) if not links]
    verdicts = [Verdict() for _ in rules]
    mended = [found for group in groups if (found := _selector_for(group, pages, kind_of))]
    for at in broken:
        if len(broken) == 1 and mended:
            mine = mended
        else:
            mine = sorted(mended, key=lambda f: _is_next(f[0]) != _is_next(rules[at]))[:1]
            mine = mine * (len(mended) == len(broken) - broken.index(at))
        mended = [found for found in mended if found not in mine]
        if mine:
            count = len(set[Area]().union(*(areas for _, areas in mine)))
            rest = {key: value for key, value in rules[at].items() if key not in FINDING}
            selector = ", ".join(selector for selector, _ in mine)
            verdicts[at] = Verdict(
                {"select": selector} | rest | {"attribute": "href"}, pages=(count, count)
            )
        else:
            fault = "finds no link to a known page, and no other rule does"
            verdicts[at] = Verdict(fault=fault, may_be_right=not groups)
    return verdicts


def _lost_links(
    pages: Records, reached: set[str], kind_of: Callable[[str], object | None]
) -> dict[object, dict[Area, dict[str, list[Element]]]]:
    """By the kind of page that they lead to, then by page and by target."""
    lost: dict[object, dict[Area, dict[str, list[Element]]]] = {}
    start = pages.areas[0].tree.iri
    for page in pages.areas:
        for element in page.find("a[href], link[rel=next][href]"):
            link = resolved(element.attr("href") or "", page.tree).partition("#")[0]
            if (
                link not in reached
                and link not in (start, page.tree.iri)
                and (kind := kind_of(link))
            ):
                lost.setdefault(kind, {}).setdefault(page, {}).setdefault(link, []).append(element)
    return lost


def _selector_for(
    group: dict[Area, dict[str, list[Element]]],
    pages: Records,
    kind_of: Callable[[str], object | None],
) -> tuple[str, set[Area]] | None:
    """A selector for the links of the page that has most, and the pages where it finds some."""
    home = max(group, key=lambda page: len(group[page]))
    links = [element for elements in group[home].values() for element in elements]
    onward = [link for link in links if _is_next(f"{link.attrs} {link.text}")]
    holders = [onward] if onward else list(group[home].values())
    slots = {slot_of(link, None) for link in onward or links}
    # A link like the others may lead to a page that is new.
    evidence = Evidence({home: holders}, for_records=True)
    evidence.is_harmless = lambda e: (
        not onward
        and slot_of(e, None) in slots
        and not kind_of(_target(e, home))
        and _is_beside(e, links)
    )
    finders = [f for link in holders[0][:3] for f in best_finders(link, home, evidence)]
    best = min(finders, key=lambda finder: finder.cost, default=None)
    if best is None or best.penalty > 12:
        return None
    selector = best.keys["select"]
    return selector, {page for page in group if page.find(selector)}


def _target(link: Element, page: Area) -> str:
    return resolved(link.attr("href") or "", page.tree).partition("#")[0]


def _is_beside(link: Element, others: Sequence[Element]) -> bool:
    """Whether it stands as deep as one of the others, under elements of the same names."""
    path = [getattr(node, "tag", "") for node in link.ancestors]
    return any(path == [getattr(node, "tag", "") for node in e.ancestors] for e in others[:3])


def _is_next(rule: object) -> bool:
    return any(word in str(rule).lower() for word in ("next", "older", "more", "›", "»", "→"))
