"""The resource rule that an element belongs to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from html2rdf.authoring.editing import Document, RulePath
from html2rdf.dom import Element, Node, Tree
from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.model import Action, Model
from html2rdf.engine.operation import Writes
from html2rdf.errors import InvalidValue


@dataclass
class Owner:
    """A rule that makes resources, or the page itself."""

    tree: Tree
    maker: Action | None = None
    homes: list[Node] = field(default_factory=list)
    """The elements that its resources are made from. A section holds copies of the page's."""
    is_rows: bool = False

    @property
    def path(self) -> tuple[str, ...]:
        return self.maker.rule if self.maker else ()

    def path_in(self, document: Document, model: Model | None) -> RulePath:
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

    def home_of(self, element: Node) -> Node | None:
        """Of an element of the page, or of a copy in one of the homes."""
        return next(
            (self._homes[n] for n in (element, *element.ancestors) if n in self._homes), None
        )

    def filled_by(self, elements: Iterable[Node]) -> int:
        """How many of the homes hold any of the elements."""
        return len(set(map(self.home_of, elements)) - {None})

    def as_seen(self, element: Element) -> Element | None:
        """The element, or its copy, that this owner's rules can find."""
        home = self.home_of(element)
        if home is None or self.tree.original(home) == home:
            return element if home is not None else None
        copies = (copy for copy in (*home.select("*"), home) if type(copy) is Element)
        return next((copy for copy in copies if self.tree.original(copy) == element), None)

    @cached_property
    def _homes(self) -> dict[Node, Node]:
        """By themselves, and by each element of the page that they hold a copy of."""
        copied = (
            (self.tree.original(member), home)
            for home in self.homes
            for member in self.tree.sections.get(home, [home])
            if type(member) is Element
        )
        return dict(copied) | {home: home for home in self.homes}


class Owners:
    """A tracer that notes the elements that resources are made from and values are read from."""

    def __init__(self, page: Tree) -> None:
        self.page = Owner(page, homes=[page.root])
        self.read: dict[Action, list[Node]] = {}
        self._by_maker: dict[Action, Owner] = {}
        self._table_rules: set[tuple[str, ...]] = set()

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        def making(item: Item, context: Context) -> Any:
            if item and type(item[0]) is Element:
                if action not in self._by_maker:
                    is_rows = action.rule in self._table_rules and item[0].tag == "tr"
                    self._by_maker[action] = Owner(context.tree, action, is_rows=is_rows)
                self._by_maker[action].homes.append(item[0])
            return function(item, context)

        def writing(item: Item, context: Context) -> Any:
            self.read.setdefault(action, []).extend(context.tree.original(v[1]) for v in item)
            return function(item, context)

        if action.operation.provides:
            self._table_rules.add(action.rule)
        tracers: dict[Writes | None, Function] = {Writes.RESOURCE: making, Writes.VALUES: writing}
        return tracers.get(action.operation.writes, function) if action.rule else function

    def around(self, elements: list[Element]) -> Owner:
        """The innermost that holds them all. Of a product and its offer, the product."""

        def size(owner: Owner) -> tuple[int, int]:
            home = owner.home_of(elements[0]) or owner.tree.root
            # A section stands where its heading does, and a subsection has fewer members.
            depth = len(list(owner.tree.original(home).ancestors))
            return -depth, len(owner.tree.sections.get(home, ()))

        owners = self._by_maker.values()
        holding = [o for o in owners if all(o.home_of(element) is not None for element in elements)]
        return min(holding, key=size, default=self.page)
