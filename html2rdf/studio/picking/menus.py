"""Noticing that a picked text is in the site's menu, and finding it in the page's content."""

from html2rdf.authoring.learning.pointing import PointedRule, Pointer
from html2rdf.dom import Element
from html2rdf.dom.text import text_of

_MOST_PLACES_TRIED = 3
_IN_MENU = "it reads the site's menu, which is the same on the other pages"


def outside_menu(pointer: Pointer, element: Element, rule: PointedRule) -> PointedRule:
    """Return the rule for a page's value, given the `rule` that finds the picked element.

    A menu names this page's subject among all others. If the pick is there, and the content has the
    same text in a place that the other pages have too, the result reads that place instead.
    """
    outline, text = pointer.outline, text_of(element)

    def is_constant(found: PointedRule) -> bool:
        return all(list(map(text_of, page.found(found.keys))) == [text] for page in pointer.others)

    if not pointer.others or element not in outline.boilerplate or not is_constant(rule):
        return rule
    places = [
        node
        for node, own_text in outline.own.items()
        if own_text == text and type(node) is Element and node not in outline.boilerplate
    ]
    rules = [
        other
        for place in sorted(places, key=outline.position_of)[:_MOST_PLACES_TRIED]
        for other in pointer.rules_for([outline.pages[0].node], [place], alike=False)[:1]
        if all(page.found(other.keys) for page in pointer.others)
    ]
    return min(rules, key=is_constant, default=rule._replace(doubt=_IN_MENU))
