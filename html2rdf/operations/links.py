"""How a resource is tied to its values or parts: by plain triples, by a list, and back again."""

from collections.abc import Callable

from html2rdf.engine.context import Context, OpenList
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.naming import mark_of
from html2rdf.engine.setup import Setup
from html2rdf.terms import RDF

LINK_KEYS = {
    "inverse": Key(Shape.NAME, "Also links each resource or IRI back, by this predicate."),
    "list": Key(Shape.BOOLEAN, "Gives the values or resources as one `rdf:List`, in order."),
}

_FIRST, _REST = f"<{RDF}first> ", f"<{RDF}rest> "

Link = Callable[[Context, str, object], None]
"""Ties a term to a context's resource. The terms of one group share a list."""


def linker(action: Action, setup: Setup) -> Link:
    predicate, back = action.written_name(setup.settings), action.options.get("inverse")
    head = f"<{setup.settings.expand(predicate)}> " if predicate else ""
    head_back = back and f"<{setup.settings.expand(back)}> "
    mark = mark_of(setup.wiring.marks[action], "list") if action.options.get("list") else ""

    def append(owner: Context, term: str, group: object) -> None:
        run, key = owner.run, (mark, owner.subject, id(group))
        cells = run.open_lists.setdefault(key, OpenList(group, head, [])).cells
        [cell] = run.names.mint(mark, owner.subject)
        if cells:
            run.graph.open_subject(cells[-1])[_REST + cell] = None
        else:
            owner.resource[head + cell] = None
        run.graph.open_subject(cell)[_FIRST + term] = None
        cells.append(cell)
        run.parts.setdefault(owner.subject, []).append(cell)

    def link(owner: Context, term: str, group: object) -> None:
        if mark:
            append(owner, term, group)
        elif head:
            owner.resource[head + term] = None
        if head_back and term[0] != '"':
            owner.run.graph.open_subject(term)[head_back + owner.subject] = None

    return link
