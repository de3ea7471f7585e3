"""Rules for an element that was clicked, each with the text that the pipeline would then have."""

from typing import Any, NamedTuple

from html2rdf.authoring.explain.wording import element_text
from html2rdf.authoring.suggest import propose_rule
from html2rdf.authoring.suggest.names import OWN_NAMESPACE, OWN_PREFIX
from html2rdf.dom import Element, Node
from html2rdf.dom.selectors import compile_selector
from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Writes
from html2rdf.errors import Misfit
from html2rdf.studio.insertion import flow, shortest, with_prefix, with_rule
from html2rdf.studio.page_view import PageView

_MOST_MARKED = 500
_ANCESTORS_SHOWN = 4


class _Resource(NamedTuple):
    maker: Action
    element: Element
    """Or the section that holds copies of its elements."""
    context: Context


class Resources:
    """A tracer that notes which elements the rules make resources from."""

    def __init__(self) -> None:
        self.made: list[_Resource] = []

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        def noting(item: Item, context: Context) -> Any:
            if item and type(item[0]) is Element:
                self.made.append(_Resource(action, item[0], context))
            return function(item, context)

        return noting if action.operation.writes is Writes.RESOURCE and action.rule else function

    def around(self, element: Element) -> _Resource | None:
        """The nearest. Of several from one element, such as a product and its offer, the first."""
        by_element: dict[Node, _Resource] = {}
        for resource in self.made:
            tree = resource.context.tree
            for member in tree.sections.get(resource.element, [resource.element]):
                page_own = tree.original(member) if type(member) is Element else member
                known = by_element.get(page_own)
                if known is None or (
                    resource.element in tree.sections and known.element != resource.element
                ):
                    by_element[page_own] = resource
        return next(filter(None, map(by_element.get, (element, *element.ancestors))), None)


def offers_for(chosen: Element, resources: Resources, text: str, view: PageView) -> dict[str, Any]:
    resource = resources.around(chosen)
    if resource is None:
        proposal = propose_rule(view.root, chosen, None)
        matches: list[Node] = list(proposal.matches)
    else:
        maker, home, context = resource
        if context.tree.original(home) == home:
            proposal = propose_rule(view.root, chosen, home)
        else:
            twin = next(e for e in (*home.select("*"), home) if context.tree.original(e) == chosen)
            proposal = propose_rule(home, twin, None)
        homes = [other.element for other in resources.made if other.maker is maker]
        found = compile_selector(proposal.selector)(homes, context)
        matches = [context.tree.original(match) for match in found]
    rules = [("value", proposal.name, proposal.rule)]
    if chosen.select_one("*") is not None and not (resource and resource.element == chosen):
        is_record = len(matches) > 1 and len(chosen.select(":scope > *")) > 1
        rules.insert(
            0 if is_record else 1, ("resource", "schema:hasPart", {"each": proposal.selector})
        )
    lineage = [node for node in (chosen, *chosen.ancestors) if node in view.numbers]
    return {
        "selector": proposal.selector,
        "count": len(matches),
        "matches": [view.numbers.get(match) for match in matches[:_MOST_MARKED]],
        "owner": resource and resource.maker.rule[-1],
        "lineage": [
            [view.numbers[e], element_text(e)[1:-1]] for e in lineage[_ANCESTORS_SHOWN::-1]
        ],
        "offers": [_offer(text, resource and resource.maker, *rule) for rule in rules],
    }


def _offer(
    text: str, owner: Action | None, kind: str, name: str, rule: dict[str, Any]
) -> dict[str, Any]:
    offer = {"kind": kind, "rule": f"{flow(name)}: {flow(shortest(rule))}"}
    place = (owner.rule, owner.position.line) if owner else ((), 0)
    try:
        added, line = with_rule(text, *place, name, rule)
        needs_prefix = name.startswith(f"{OWN_PREFIX}:")
        final = with_prefix(added, OWN_PREFIX, OWN_NAMESPACE) if needs_prefix else added
    except Misfit as misfit:
        return {**offer, "obstacle": f"This rule {misfit}."}
    if final.split("\n")[: line - 1] != added.split("\n")[: line - 1]:
        line += final.count("\n") - added.count("\n")
    return {**offer, "text": final, "line": line}
