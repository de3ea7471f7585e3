"""How a resource is tied to its values or parts: by plain triples, by a list, and back again."""

from collections.abc import Callable

from html2rdf.engine.context import Context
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
    head = predicate and f"<{setup.settings.expand(predicate)}> "
    head_back = back and f"<{setup.settings.expand(back)}> "
    mark = mark_of(setup.wiring.marks[action], "list") if action.options.get("list") else ""

    def link(owner: Context, term: str, group: object) -> None:
        run = owner.run
        if mark:
            [cell] = run.names.mint(mark, [owner.subject])
            _, last = run.open_lists.get(key := (mark, owner.subject, id(group)), (None, None))
            if last:
                run.graph.setdefault(last, {})[_REST + cell] = None
            else:
                owner.resource[f"{head}{cell}"] = None
            run.graph[cell] = {_FIRST + term: None}
            # The group is held, so that no other gets its id.
            run.open_lists[key] = group, cell
            run.parts.setdefault(owner.subject, []).append(cell)
        elif head:
            owner.resource[head + term] = None
        if head_back and term[0] != '"':
            run.graph.setdefault(term, {})[head_back + owner.subject] = None

    return link
