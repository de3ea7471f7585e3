"""The model of a pipeline: its settings and actions, as plain data that can be pickled.

Rules, explicit actions and LinkedPipes exports are all translated into this one model.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Shape
from html2rdf.engine.operation import ActionOptions, Flow, Operation, Writes
from html2rdf.engine.settings import Settings
from html2rdf.errors import Fault, Position

START = "webPage"
"""The name at which each page enters a pipeline. The first actions read from this name."""


@dataclass(frozen=True, eq=False)
class Action:
    """One step of a pipeline: an operation, the values of its keys, and its input and output."""

    operation: Operation
    options: ActionOptions
    position: Position
    name: str = ""
    """The name that the action reads its items from. Empty for a step inside another action."""
    output: str | None = None
    """The name that the action sends its results to, if any."""
    rule: tuple[str, ...] = ()
    """The path of predicates to the rule that this action was generated from, if any."""
    is_broken: bool = False
    """Whether the action's definition has an error.

    A broken action stays connected to its neighbours, so that one mistake causes no further errors.
    """
    rule_key: str | None = None
    """The key that this action was generated from, such as `select`.

    It is empty if no single key asked for the action, and None if the user wrote the action itself.
    """

    @property
    def is_generated(self) -> bool:
        """Whether the action comes from a rule or a top-level key, and not from `actions`."""
        return self.rule_key is not None

    @property
    def summary(self) -> str:
        """The action as the user wrote it, for use in messages: `Query h1`, or `select: h1`."""
        name, data = self.operation.name, self.options.get("data")
        if self.rule_key == "":
            return "the rule"
        if self.rule_key:
            return f"{self.rule_key}: {data}" if isinstance(data, str) else self.rule_key
        return f"{name} {data}" if isinstance(data, str | int) else name

    @property
    def label(self) -> str:
        """The name of the action in messages, with its position: `schema:price (shop.yaml:18)`."""
        return f"{self.rule[-1] if self.rule else self.summary} ({self.position})"

    @property
    def takes(self) -> frozenset[Kind]:
        """The kinds of item that this action accepts."""
        takes = self.operation.takes
        return takes(self.options) if callable(takes) else takes

    @property
    def has_identity(self) -> bool:
        """Whether the action gives a resource an IRI that the pipeline specifies."""
        is_maker = self.operation.writes in (Writes.RESOURCE, Writes.IDENTITY)
        return is_maker and bool(self.options.keys() & {"iri", "steps"})

    @property
    def tests_values(self) -> bool:
        """Whether the action keeps or drops items by what its steps find, as `where` does."""
        return self.operation.flow is Flow.FILTER and "steps" in self.options

    @property
    def reads_variables(self) -> bool:
        """Whether any of the action's templates uses a variable other than `{page}`."""
        templates = self.values_of(Shape.TEMPLATE, Shape.IRI_TEMPLATE)
        return any("{" in text.replace("{page}", "") for text in templates if text)

    def values_of(self, *shapes: Shape) -> list[str]:
        """Return the values of those keys of the action that have one of the given shapes."""
        keys = self.operation.keys
        return [value for name, value in self.options.items() if keys[name].shape in shapes]

    def written_name(self, settings: Settings) -> str | None:
        """Return the predicate or class that the action writes, unexpanded, or None."""
        writes, keys = self.operation.writes, self.operation.keys
        if writes in (Writes.VALUES, Writes.RESOURCE, Writes.CLASS) and "data" in keys:
            return str(self.options.get("data", settings.default_predicate))
        return None

    def written_names(self, settings: Settings) -> list[str]:
        """Return the predicate or class that the action writes, and any inverse predicate."""
        return [*filter(None, [self.written_name(settings), self.options.get("inverse")])]

    def field(self, settings: Settings) -> str | None:
        """Return the name of the field that the action writes in a JSON record, or None."""
        writes = self.operation.writes
        if writes and isinstance(writes.value, str):
            return writes.value
        if name := self.written_name(settings):
            return name
        return "@included" if writes is Writes.RESOURCE else None

    def waits(self, settings: Settings) -> bool:
        """Return whether the action must wait until every page has declared its lookup keys."""
        return self.operation.looks_up and self.options["data"] not in settings.lookups

    def gives_iris(self, settings: Settings) -> bool:
        """Return whether the action is a lookup whose answers are IRIs rather than texts."""
        if not self.operation.looks_up:
            return False
        return self.waits(settings) or settings.lookups[self.options["data"]].gives_iris


@dataclass(frozen=True)
class Model:
    """A whole pipeline as settings and actions, whichever syntax the pipeline was written in."""

    settings: Settings
    actions: tuple[Action, ...]
    warnings: tuple[Fault, ...] = ()

    @property
    def follows_links(self) -> bool:
        """Whether the pipeline finds links for a crawl to follow."""
        return any(action.operation.writes is Writes.LINKS for action in with_steps(self.actions))

    @property
    def names_graphs(self) -> bool:
        """Whether the pipeline chooses the name of each page's graph."""
        return any(action.operation.writes is Writes.GRAPH for action in self.actions)

    @property
    def links_pages(self) -> bool:
        """Whether a lookup across pages makes one page's result depend on the other pages."""
        return any(action.waits(self.settings) for action in self.actions)

    @property
    def runs_python(self) -> bool:
        """Whether the pipeline calls a Python function that the user supplied."""
        return any(action.values_of(Shape.FUNCTION) for action in with_steps(self.actions))


def first_position(actions: Iterable[Action]) -> Position:
    """Return where a rule starts, given its actions. The pipeline's own file comes first."""
    return min((action.position for action in actions), key=lambda at: (at.is_included, at.line))


def with_steps(actions: tuple[Action, ...]) -> list[Action]:
    """Return the actions, followed by all that are nested in their `steps` and `alternatives`."""
    found = list(actions)
    for action in found:
        for steps in nested_steps(action):
            found.extend(steps)
    return found


def nested_steps(action: Action) -> list[tuple[Action, ...]]:
    """Return the lists of steps directly inside an action: its `steps`, or each alternative."""
    steps = action.options.get("steps")
    return [steps] if steps is not None else list(action.options.get("alternatives", ()))
