"""The results that are collected for one page, and the context that travels with each item."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from html2rdf.dom import Tree
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.naming import ResourceNamer
from html2rdf.errors import Problem
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.page import Page
from html2rdf.terms import RDF_NIL, RDF_REST

_State = TypeVar("_State")


class OpenList(NamedTuple):
    """An `rdf:List` to which members may still be added. It is closed when the page is done."""

    group: object
    """The object that the list's members come from, whose `id` identifies the list.

    The reference keeps the object alive, so that no other object gets the same `id`.
    """
    head: str
    """The predicate that links the owning resource to the list, followed by a space."""
    cells: list[str]
    """The terms of the list's nodes, in order. Each node has one `rdf:first`."""


class Extraction:
    """Everything that a pipeline has produced from one page so far: triples, problems and counts.

    Variables and attributes that hold an extraction are usually called `run`.
    """

    def __init__(self, page: Page, iri: str, *, blank: bool) -> None:
        self.page = page
        self.iri = iri
        self.tree: Tree | None = None
        """The parsed page. It is set after parsing, and is None again once the actions start."""
        self.graph = ExtractedGraph()
        self.graph_iri: str | None = None
        """The name that the pipeline gave to the page's graph. None stands for the page's IRI."""
        self.record: dict[str, Any] = {}
        self.counts: list[int] = []
        """The page's match counts: the hits, misses and values of each `MatchCounter` in turn."""
        self.written: dict[int, tuple[str, int]] = {}
        """The start of each rule's values and their whole length, by `Program.writers` number."""
        self.samples: dict[int, tuple[str, Any]] = {}
        """The raw text and the element of each rule's first value, if the program keeps samples."""
        self.slugs: dict[str, tuple[str, str, str]] = {}
        """For each slug made on this page: its first text, that text's spelling, and its rule."""
        self.problems: list[Problem] = []
        self.warnings: list[str] = []
        self.links: dict[str, int] = {}
        """The links that a crawl should follow, each with its rule's `Program.writers` number."""
        self.parts: dict[str, list[str]] = {}
        """The child resources of each resource, except for those of the page's own resource."""
        self.open_lists: dict[tuple[str, str, int], OpenList] = {}
        """The unfinished `rdf:List`s, by rule id, owning resource and the `id` of the group."""
        self.keys: dict[str, list[tuple[str, str]]] = {}
        """The lookup keys that the page declares: pairs of a key and an IRI, by lookup name."""
        self.waiting: list[tuple[int, list[Any], list[Context]]] = []
        """The batches that are paused until every page of the run has declared its lookup keys.

        Each entry holds the number of the chain of actions to resume, the items and their contexts.
        """
        self.declared_lookups: Mapping[str, Lookup] = {}
        """The lookups built from the keys of all pages, by name. Empty until the page resumes."""
        self.origins: dict[tuple[str, str], tuple[str, str, str | None]] = {}
        """The provenance of each triple: its rule, element path and raw text.

        The key is the triple's subject and its `predicate object` statement.
        """
        self.is_blank = blank
        self._states: dict[type[Any], Any] = {}
        self._reported: set[Problem] = set()

    @cached_property
    def namer(self) -> ResourceNamer:
        """The generator of names for this page's resources that have no IRI of their own."""
        return ResourceNamer(self.iri, self.page.variant, blank=self.is_blank)

    def state(self, of_type: type[_State]) -> _State:
        """Return this page's single instance of a class, and create the instance on first use.

        Actions use such instances to share data while they work on one page.
        """
        if of_type not in self._states:
            self._states[of_type] = of_type()
        state: _State = self._states[of_type]
        return state

    def finish(self) -> None:
        """Complete the page's graph: close its `rdf:List`s, and put its resources in order."""
        if self.open_lists:
            self._close_lists()
        # Resources are made level by level, but read best when children follow their parent.
        if self.parts:
            self.graph.order_depth_first(self.parts)

    def _close_lists(self) -> None:
        """End each open list with `rdf:nil`, and remove duplicate lists.

        So a record that the page shows twice gets one list, not two equal lists.
        """
        graph, closed = self.graph, set()
        for (rule_id, owner, _), (_, head, cells) in self.open_lists.items():
            content = rule_id, owner, *(next(iter(graph.open_subject(cell))) for cell in cells)
            if content in closed:
                del graph.open_subject(owner)[head + cells[0]]
                for cell in cells:
                    graph.remove_subject(cell)
            else:
                closed.add(content)
                graph.open_subject(cells[-1])[f"{RDF_REST} {RDF_NIL}"] = None
        self.open_lists.clear()

    def report(self, message: str, raw: str | None = None, rule: str | None = None) -> None:
        """Record a problem with this page. An identical problem is recorded only once."""
        problem = Problem(self.page.label, message, rule, raw)
        if problem not in self._reported:
            self._reported.add(problem)
            self.problems.append(problem)

    def warn(self, message: str) -> None:
        """Record a warning about this page. An identical warning is recorded only once."""
        if message not in self.warnings:
            self.warnings.append(message)


class Context:
    """The data that travels with an item: its page, current resource, position and variables.

    Many items may share a context, so a context must not change once an item has been sent on with
    it.
    """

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
        """The term of the current resource, which is the subject of the triples written next."""
        self.resource = resource
        """The statements about the current resource or, when records are made, its record."""
        self.made_from = made_from
        """The item from which the current resource was made. Empty for the page's own resource."""
        self.position = position
        self.variables = variables

    def size(self) -> int:
        """Return the number of triples that the page has so far.

        When records are made, this is the number of embedded resources in the current record
        instead.
        """
        return self.run.graph.triple_count() + len(self.resource.get("@graph", ()))

    def with_position(self, position: int) -> "Context":
        """Return a copy of this context that has the given position."""
        return Context(
            self.run,
            self.tree,
            self.subject,
            self.resource,
            self.made_from,
            position,
            self.variables,
        )
