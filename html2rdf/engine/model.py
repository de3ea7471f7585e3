"""The checked model that every spelling of a pipeline becomes. It is plain data, and pickles."""

from dataclasses import dataclass

from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Shape
from html2rdf.engine.operation import ActionOptions, Operation, Writes
from html2rdf.engine.settings import Settings
from html2rdf.errors import Fault, Position

START = "webPage"


@dataclass(frozen=True, eq=False)
class Action:
    """One use of an operation, with its options and its place in the pipeline."""

    operation: Operation
    options: ActionOptions
    position: Position
    name: str = ""
    output: str | None = None
    rule: tuple[str, ...] = ()
    """The predicates that lead to the rule it was lowered from, if any."""
    is_broken: bool = False
    """It has a fault. It keeps its wiring, so that no other fault follows."""

    @property
    def summary(self) -> str:
        name, data = self.operation.name, self.options.get("data")
        return f"{name} {data}" if isinstance(data, str | int) else name

    @property
    def label(self) -> str:
        """What messages call it."""
        return f"{self.rule[-1] if self.rule else self.summary} ({self.position})"

    @property
    def takes(self) -> frozenset[Kind]:
        takes = self.operation.takes
        return takes(self.options) if callable(takes) else takes

    @property
    def has_identity(self) -> bool:
        """Whether it gives a resource an IRI of the pipeline's choosing."""
        is_maker = self.operation.writes in (Writes.RESOURCE, Writes.IDENTITY)
        return is_maker and bool(self.options.keys() & {"iri", "steps"})

    @property
    def reads_variables(self) -> bool:
        """Whether a template of its own has a variable other than `{page}`."""
        templates = self.values_of(Shape.TEMPLATE, Shape.IRI_TEMPLATE)
        return any("{" in text.replace("{page}", "") for text in templates if text)

    def values_of(self, *shapes: Shape) -> list[str]:
        keys = self.operation.keys
        return [value for name, value in self.options.items() if keys[name].shape in shapes]

    def written_name(self, settings: Settings) -> str | None:
        """The predicate or class that it writes."""
        writes, keys = self.operation.writes, self.operation.keys
        if writes in (Writes.VALUES, Writes.RESOURCE, Writes.CLASS) and "data" in keys:
            return str(self.options.get("data", settings.default_predicate))
        return None

    def written_names(self, settings: Settings) -> list[str]:
        return [*filter(None, [self.written_name(settings), self.options.get("inverse")])]

    def field(self, settings: Settings) -> str | None:
        """The field of a record that it writes."""
        writes = self.operation.writes
        if writes and isinstance(writes.value, str):
            return writes.value
        return self.written_name(settings) or ("@included" if writes is Writes.RESOURCE else None)

    def waits(self, settings: Settings) -> bool:
        """Whether it needs the keys that all the pages of a run declare."""
        return self.operation.looks_up and self.options["data"] not in settings.lookups

    def gives_iris(self, settings: Settings) -> bool:
        """Whether it looks up resources, not texts."""
        if self.waits(settings) or not self.operation.looks_up:
            return self.operation.looks_up
        return settings.lookups[self.options["data"]].gives_iris


@dataclass(frozen=True)
class Model:
    """A whole pipeline, whichever language it was written in."""

    settings: Settings
    actions: tuple[Action, ...]
    warnings: tuple[Fault, ...] = ()

    @property
    def follows_links(self) -> bool:
        return any(action.operation.writes is Writes.LINKS for action in with_steps(self.actions))

    @property
    def names_graphs(self) -> bool:
        return any(action.operation.writes is Writes.GRAPH for action in self.actions)

    @property
    def links_pages(self) -> bool:
        """Whether a page's result depends on the other pages of the run."""
        return any(action.waits(self.settings) for action in self.actions)

    @property
    def runs_python(self) -> bool:
        return any(action.values_of(Shape.FUNCTION) for action in with_steps(self.actions))


def with_steps(actions: tuple[Action, ...]) -> list[Action]:
    """The actions, and those inside their `steps` and `alternatives`."""
    found = list(actions)
    for action in found:
        for steps in nested_steps(action):
            found.extend(steps)
    return found


def nested_steps(action: Action) -> list[tuple[Action, ...]]:
    steps = action.options.get("steps")
    return [steps] if steps is not None else list(action.options.get("alternatives", ()))
