"""How a type of action is defined. The checker, the linker and the schema all read this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol, TypeAlias

from html2rdf.engine.context import Context
from html2rdf.engine.model import Action, Settings


class Kind(Enum):
    """What an item is a list of. All but elements are tuples shaped like `texts.Text`."""

    ELEMENTS = "elements"
    JSON = "JSON values"
    TEXTS = "texts"
    TERMS = "typed values"


class Flow(Enum):
    TRANSFORM = auto()
    """The function gives the next item."""
    SPREAD = auto()
    """The function gives a list, and each member goes on as an item of its own."""
    ENTER = auto()
    """The function gives the context that the same item goes on in."""


class OnEmpty(Enum):
    PASS = auto()
    """An empty item skips the action, on its way to one that handles it."""
    HANDLE = auto()
    STOP = auto()
    """Where it gives nothing, nothing further runs."""


class Shape(Enum):
    """What a key's value may be."""

    TEXT = auto()
    ANY_TEXT = auto()
    BOOLEAN = auto()
    INTEGER = auto()
    LENGTH = auto()
    CHOICE = auto()
    NAME = auto()
    ATTRIBUTE = auto()
    VARIABLE = auto()
    SELECTOR = auto()
    ELEMENT_SELECTOR = auto()
    XPATH = auto()
    JMESPATH = auto()
    PATTERN = auto()
    TEMPLATE = auto()
    IRI_TEMPLATE = auto()
    SLICE = auto()
    PART = auto()
    REPLACEMENTS = auto()
    TEXT_MAP = auto()
    COLUMN = auto()
    DATATYPE = auto()
    LOCALE = auto()
    DATE_FORMAT = auto()
    LANGUAGE = auto()
    FUNCTION = auto()
    STEPS = auto()
    ALTERNATIVES = auto()


class Key(NamedTuple):
    shape: Shape
    summary: str
    required: bool = False
    choices: tuple[str, ...] = ()


Item: TypeAlias = list[Any]
REFUSED: Item = []
"""The item that is empty because its values were reported as problems, not because it had none."""
Function: TypeAlias = Callable[[Item, Context], Any]
"""What an action does to an item. It may raise `Misfit`, which becomes a problem."""
Stage: TypeAlias = Callable[[list[Any], list[Context]], list[Any]]
"""The same for a batch: a result for each of some items of one page, given their contexts."""


class Batched(NamedTuple):
    """For the actions that run most often. If it raises, it is tried again item by item."""

    stage: Stage


class Setup(Protocol):
    """What an action may ask while it is linked."""

    @property
    def settings(self) -> Settings: ...

    @property
    def makes_records(self) -> bool: ...

    def chain(self, steps: Sequence[Action], kind: Kind) -> tuple[Stage, Kind]:
        """Link inline steps into one stage, and say what it gives. A stopped item gives None."""

    def downstream(self, action: Action, short_of: str) -> list[Action]:
        """Every action that an item can reach from here without passing one of a type."""

    def fields(self, action: Action) -> dict[str, bool]:
        """The fields of the record that an action opens, and whether each is a list."""


Linker: TypeAlias = Callable[[Action, Kind, Setup], Function | Batched]

ANY_KIND = frozenset(Kind)
ELEMENTS = frozenset({Kind.ELEMENTS})
TEXTS = frozenset({Kind.TEXTS})
VALUES = frozenset({Kind.TEXTS, Kind.TERMS})


@dataclass(frozen=True)
class ActionType:
    name: str
    summary: str
    link: Linker
    keys: Mapping[str, Key] = field(default_factory=dict)
    takes: frozenset[Kind] | Callable[[Action], frozenset[Kind]] = ANY_KIND
    gives: Kind | Callable[[Action, Settings], Kind] | None = None
    """None for the kind that came in, or that its alternatives give."""
    several: bool | Callable[[Action], bool | None] | None = None
    """Whether its list can have several members. None: only if the list that came in can."""
    flow: Flow = Flow.TRANSFORM
    on_empty: OnEmpty = OnEmpty.PASS
    searches: bool = False
    """It looks for something that a page may lack, so its match rate is worth counting."""
    keeps_item: bool = False
    has_effect: bool = False
    """It is of use without an `output`."""
    fault: Callable[[Mapping[str, Any]], str | None] = lambda _: None
    """Names a clash between its keys."""

    def kinds_taken(self, action: Action) -> frozenset[Kind]:
        return self.takes(action) if callable(self.takes) else self.takes


ACTION_TYPES: dict[str, ActionType] = {}


def action_type(name: str, **traits: Any) -> Callable[[Linker], Linker]:
    """Define a type of action by its linker, whose docstring is its entry in the reference."""

    def define(link: Linker) -> Linker:
        ACTION_TYPES[name] = ActionType(
            name, " ".join((link.__doc__ or "").split()), link, **traits
        )
        return link

    return define


def element_of(item: Item, kind: Kind, context: Context) -> Any:
    """The element that an item starts with or came from."""
    if not item:
        return context.tree.root
    return item[0] if kind is Kind.ELEMENTS else item[0][1]
