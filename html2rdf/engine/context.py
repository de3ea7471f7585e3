"""The state of one page's run, and an item's place in it."""

from collections.abc import Mapping
from typing import Any

from html2rdf.dom import Tree
from html2rdf.errors import Problem
from html2rdf.page import Page
from html2rdf.terms import PageGraph

RESERVED_FRAGMENT = "#h2r-"


class Extraction:
    """What a pipeline has made of one page so far."""

    def __init__(self, page: Page, iri: str, *, blank: bool) -> None:
        self.page = page
        self.iri = iri
        self.graph: PageGraph = {}
        self.record: dict[str, Any] = {}
        self.problems: list[Problem] = []
        self.warnings: list[str] = []
        self.links: dict[str, None] = {}
        """The pages to follow, in order."""
        self.parts: dict[str, list[str]] = {}
        """The resources made within each resource but the page's."""
        self._minted = 0
        self._affixes: tuple[str, str] | None = None
        self._blank = blank
        self._reported: set[Problem] = set()

    def _make_affixes(self) -> tuple[str, str]:
        """What goes around a number to name a resource that has no IRI of its own."""
        address, has_fragment, _ = self.iri.partition("#")
        if not self._blank and not has_fragment and not self.page.variant:
            return f"<{address}{RESERVED_FRAGMENT}", ">"
        from hashlib import blake2b

        mark = blake2b(ascii((self.iri, self.page.variant)).encode(), digest_size=8).hexdigest()
        return (
            (f"_:p{mark}n", "") if self._blank else (f"<{address}{RESERVED_FRAGMENT}{mark}-", ">")
        )

    def mint(self) -> str:
        return self.mint_several(1)[0]

    def mint_several(self, count: int) -> list[str]:
        head, tail = self._affixes = self._affixes or self._make_affixes()
        self._minted += count
        return [f"{head}{n}{tail}" for n in range(self._minted - count + 1, self._minted + 1)]

    def order_depth_first(self) -> None:
        """Resources are made level by level, but read best with each one's parts right after it."""
        if self.parts:
            graph, self.graph = self.graph, {}
            pending = list(reversed(graph))
            while pending:
                subject = pending.pop()
                self.graph[subject] = graph[subject]
                pending += reversed(self.parts.pop(subject, ()))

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
