"""The state of one page's run, and an item's place in it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from html2rdf.dom import Tree
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.naming import Names
from html2rdf.errors import Problem
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.page import Page
from html2rdf.terms import RDF

State = TypeVar("State")


class OpenList(NamedTuple):
    """An `rdf:List` that may still grow."""

    group: object
    """What its members come from. It is held here, so that no other object gets its `id`."""
    head: str
    """The start of the statement that links to it."""
    cells: list[str]


class Extraction:
    """What a pipeline has made of one page so far."""

    def __init__(self, page: Page, iri: str, *, blank: bool) -> None:
        self.page = page
        self.iri = iri
        self.tree: Tree | None = None
        """Only from the parse until the actions start."""
        self.graph = ExtractedGraph()
        self.graph_iri: str | None = None
        """The graph's name, if the pipeline has given it one. The default is the page's IRI."""
        self.record: dict[str, Any] = {}
        self.counts: list[int] = []
        """The hits, misses and values of each tally in turn."""
        self.problems: list[Problem] = []
        self.warnings: list[str] = []
        self.links: dict[str, None] = {}
        """The pages to follow, in order."""
        self.parts: dict[str, list[str]] = {}
        """The resources made within each resource but the page's."""
        self.open_lists: dict[tuple[str, str, int], OpenList] = {}
        """By the mark of its rule, its owner and the `id` of its group."""
        self.keys: dict[str, list[tuple[str, str]]] = {}
        """By lookup: each key that the page declares, and the IRI that it finds."""
        self.waiting: list[tuple[int, list[Any], list[Context]]] = []
        """Batches that need the keys of all pages, each with the number of its line."""
        self.known: Mapping[str, Lookup] = {}
        """Those keys, once they are there."""
        self.origins: dict[tuple[str, str], tuple[str, str, str | None]] = {}
        """For provenance: the rule, element and raw text of each subject and statement."""
        self.is_blank = blank
        self._states: dict[type[Any], Any] = {}
        self._reported: set[Problem] = set()

    @cached_property
    def names(self) -> Names:
        return Names(self.iri, self.page.variant, blank=self.is_blank)

    def state(self, of_type: type[State]) -> State:
        """The page's one instance of a class, in which actions leave things for one another."""
        if of_type not in self._states:
            self._states[of_type] = of_type()
        state: State = self._states[of_type]
        return state

    def finish(self) -> None:
        if self.open_lists:
            self._close_lists()
        # Resources are made level by level, but read best with each one's parts right after it.
        if self.parts:
            self.graph.order_depth_first(self.parts)

    def _close_lists(self) -> None:
        """A record that the page shows twice gets one list, not two equal ones."""
        graph, closed = self.graph, set()
        for (mark, owner, _), (_, head, cells) in self.open_lists.items():
            content = mark, owner, *(next(iter(graph.open_subject(cell))) for cell in cells)
            if content in closed:
                del graph.open_subject(owner)[head + cells[0]]
                for cell in cells:
                    graph.remove_subject(cell)
            else:
                closed.add(content)
                graph.open_subject(cells[-1])[f"<{RDF}rest> <{RDF}nil>"] = None
        self.open_lists.clear()

    def report(self, message: str, raw: str | None = None, rule: str | None = None) -> None:
        """Record a problem, once however often the page repeats it."""
        problem = Problem(self.page.label, message, rule, raw)
        if problem not in self._reported:
            self._reported.add(problem)
            self.problems.append(problem)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)


class Context:
    """An item's resource, position and variables. Never changed once an item has gone on in it."""

    __slots__ = ("made_from", "position", "resource", "run", "subject", "tree", "variables")

    def __init__(
        self,
        run: Extraction,
        tree: Tree,
        subject: str,
        resource: dict[str, Any],
        made_from: list[Any],
        position: int,
        variables: Mapping[str, list[Any]],
    ) -> None:
        self.run = run
        self.tree = tree
        self.subject = subject
        self.resource = resource
        """The subject's statements or, when records are made, its record."""
        self.made_from = made_from
        self.position = position
        self.variables = variables

    def size(self) -> int:
        """How many triples the page has so far or, in a record, how many embedded resources."""
        return self.run.graph.triple_count() + len(self.resource.get("@graph", ()))

    def at(self, position: int) -> "Context":
        return Context(
            self.run,
            self.tree,
            self.subject,
            self.resource,
            self.made_from,
            position,
            self.variables,
        )
