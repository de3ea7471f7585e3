"""Connecting a resource to a value or a child: by a triple, an `rdf:List` or an inverse triple."""

from collections.abc import Callable

from html2rdf.engine.context import Context, OpenList
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.naming import rule_id_of
from html2rdf.engine.setup import Setup
from html2rdf.terms import RDF_FIRST, RDF_REST

LINK_KEYS = {
    "inverse": Key(Shape.NAME, "Also links each resource or IRI back, by this predicate."),
    "list": Key(Shape.BOOLEAN, "Gives the values or resources as one `rdf:List`, in order."),
}
"""The keys `inverse` and `list`, which say how a resource is connected to its values."""

LinkWriter = Callable[[Context, str, object], None]
"""A function that connects the current resource of a context to a term.

Its third argument is a group: under `list`, terms with the same group go into the same `rdf:List`.
"""


def link_writer(action: Action, setup: Setup) -> LinkWriter:
    """Return the function that writes the triples between a resource and an action's values."""
    predicate, inverse = action.written_name(setup.settings), action.options.get("inverse")
    head = f"<{setup.settings.expand(predicate)}> " if predicate else ""
    inverse_head = f"<{setup.settings.expand(inverse)}> " if inverse else ""
    list_id = (
        rule_id_of(setup.wiring.rule_ids[action], "list") if action.options.get("list") else ""
    )

    def append_to_list(owner: Context, term: str, group: object) -> None:
        run, key = owner.run, (list_id, owner.subject, id(group))
        cells = run.open_lists.setdefault(key, OpenList(group, head, [])).cells
        [cell] = run.namer.mint(list_id, owner.subject)
        if cells:
            run.graph.open_subject(cells[-1])[f"{RDF_REST} {cell}"] = None
        else:
            owner.resource[head + cell] = None
        run.graph.open_subject(cell)[f"{RDF_FIRST} {term}"] = None
        cells.append(cell)
        run.parts.setdefault(owner.subject, []).append(cell)

    def link(owner: Context, term: str, group: object) -> None:
        if list_id:
            append_to_list(owner, term, group)
        elif head:
            owner.resource[head + term] = None
        if inverse_head and term[0] != '"':
            owner.run.graph.open_subject(term)[inverse_head + owner.subject] = None

    return link
