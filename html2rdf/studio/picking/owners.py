"""Finding the resource rule that a picked element belongs to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from html2rdf.authoring.editing import PipelineDocument, RulePath
from html2rdf.dom import Element, Node, Tree
from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.model import Action, Model
from html2rdf.engine.operation import Writes
from html2rdf.errors import InvalidValue


@dataclass
class Owner:
    """A rule that makes resources, or the page itself, as the place where a new rule can go."""

    tree: Tree
    maker: Action | None = None
    """The action that makes the resources. It is None for the page, and for a planned rule."""
    elements: list[Node] = field(default_factory=list)
    """The element that each resource is made from. A section's element holds copied nodes."""
    is_rows: bool = False
    """Whether the resources are made from the data rows of a table."""

    @property
    def path(self) -> tuple[str, ...]:
        """The predicates that lead from the page to the owner's rule. The page itself has none."""
        return self.maker.rule if self.maker else ()

    def path_in(self, document: PipelineDocument, model: Model | None) -> RulePath:
        """Return the path of the owner's rule in the document from which `model` was loaded."""
        if self.maker is None or model is None:
            return ()
        # Lines cannot tell the rules of one predicate apart, since an alias has its anchor's line.
        namesakes = [
            action
            for action in model.actions
            if action.rule == self.maker.rule and action.operation.writes is Writes.RESOURCE
        ]
        paths = document.resource_rules_named(self.maker.rule)
        if len(paths) != len(namesakes):
            raise InvalidValue("cannot be added to this YAML; copy it in yourself")
        return paths[namesakes.index(self.maker)]

    def element_around(self, element: Node) -> Node | None:
        """Return the element of the owner's resource in which a node lies, or None if in none.

        The node may be in the page, or be a copy inside a section.
        """
        for node in (element, *element.ancestors):
            if node in self._element_by_node:
                return self._element_by_node[node]
        return None

    def holds_all(self, elements: Iterable[Node]) -> bool:
        """Return whether each of the elements lies inside one of the owner's resources."""
        return all(self.element_around(element) is not None for element in elements)

    def count_holding(self, elements: Iterable[Node]) -> int:
        """Return how many of the owner's resources hold at least one of the elements."""
        return len(set(map(self.element_around, elements)) - {None})

    def line_with(self, text: Node) -> Element | None:
        """Return the owner's record that holds a text but not the text's parent, as a line does."""
        own = self.element_around(text)
        is_outside = text.parent is not None and self.element_around(text.parent) != own
        return own if is_outside and type(own) is Element else None

    def findable(self, element: Element) -> Element | None:
        """Return an element as the owner's rules find it: itself, or its copy inside a section.

        Returns None if the element lies in none of the owner's resources.
        """
        own = self.element_around(element)
        if own is None:
            return None
        if self.tree.original(own) == own or element == own:
            return element
        copies = (copy for copy in (*own.select("*"), own) if type(copy) is Element)
        return next((copy for copy in copies if self.tree.original(copy) == element), None)

    @cached_property
    def _element_by_node(self) -> dict[Node, Node]:
        """A map from nodes to the elements that the owner's resources are made from.

        Each such element maps to itself. A node that a section copies maps to the section.
        """
        copied = (
            (self.tree.original(member), own)
            for own in self.elements
            for member in self.tree.sections.get(own, [own])
        )
        return dict(copied) | {own: own for own in self.elements}


class OwnerTracer:
    """An engine tracer that records which elements become resources, and which give values."""

    def __init__(self, page: Tree) -> None:
        self.page = Owner(page, elements=[page.root])
        self.read: dict[Action, list[Node]] = {}
        """The elements that values were read from, by the action that wrote the values."""
        self._by_maker: dict[Action, Owner] = {}
        self._table_rules: set[tuple[str, ...]] = set()

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        def record_resource(item: Item, context: Context) -> Any:
            if item and type(item[0]) is Element:
                if action not in self._by_maker:
                    is_rows = action.rule in self._table_rules and item[0].tag == "tr"
                    self._by_maker[action] = Owner(context.tree, action, is_rows=is_rows)
                self._by_maker[action].elements.append(item[0])
            return function(item, context)

        def record_values(item: Item, context: Context) -> Any:
            elements = (context.tree.element_in_page(element) for _, element, *_ in item)
            self.read.setdefault(action, []).extend(elements)
            return function(item, context)

        if action.operation.provides:
            self._table_rules.add(action.rule)
        tracers: dict[Writes | None, Function] = {
            Writes.RESOURCE: record_resource,
            Writes.VALUES: record_values,
        }
        return tracers.get(action.operation.writes, function) if action.rule else function

    @property
    def lists(self) -> list[Owner]:
        """The rules that made several resources, the rule with most resources first."""
        several = (owner for owner in self._by_maker.values() if len(owner.elements) > 1)
        return sorted(several, key=lambda owner: -len(owner.elements))

    def innermost_around(self, elements: list[Node]) -> Owner:
        """Return the innermost resource rule that holds all the elements, or else the page.

        If a product and its offer are made from the same element, the product's rule is returned.
        """

        def size(owner: Owner) -> tuple[int, int]:
            own = owner.element_around(elements[0]) or owner.tree.root
            # A section stands where its heading does, and a subsection has fewer members.
            depth = len(list(owner.tree.element_in_page(own).ancestors))
            return -depth, len(owner.tree.sections.get(own, ()))

        owners = self._by_maker.values()
        holding = [owner for owner in owners if owner.holds_all(elements)]
        return min(holding, key=size, default=self.page)
