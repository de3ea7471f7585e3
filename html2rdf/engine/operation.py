"""Declaring an operation. The checker, lowering, schema, reference and `explain` read this."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from importlib import import_module
from typing import Any, TypeAlias

from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Key
from html2rdf.engine.settings import Settings

ActionOptions: TypeAlias = Mapping[str, Any]
"""The keys of one action, with their values."""

ANY_KIND = frozenset(Kind)
ELEMENTS = frozenset({Kind.ELEMENTS})
TEXTS = frozenset({Kind.TEXTS})
VALUES = frozenset({Kind.TEXTS, Kind.TERMS})


class Stage(Enum):
    """The parts of a value rule, in order. Within one, the order is that of declaration."""

    FIND = auto()
    PICK = auto()
    READ = auto()
    CLEAN = auto()
    TYPE = auto()
    CHECK = auto()


class Flow(Enum):
    TRANSFORM = auto()
    """The function gives the next item."""
    FILTER = auto()
    """The function gives the item, or `EXCLUDED`."""
    SPREAD = auto()
    """The function gives a list, and each member goes on as an item of its own."""
    ENTER = auto()
    """The function gives the context that the same item goes on in."""


class Writes(Enum):
    """What an operation adds to a page's result. A text is its field in a record."""

    VALUES = auto()
    RESOURCE = auto()
    LINKS = auto()
    GRAPH = auto()
    KEYS = auto()
    CLASS = "@type"
    IDENTITY = "@id"
    EMBEDDED = "@graph"


Study = Enum("Study", "SELECTOR XPATH ATTRIBUTE TEXT PATTERN JSON LABEL ROWS PLACE CONDITION")
"""What `explain` can look into, in the page, when an action gave nothing."""


@dataclass(frozen=True, eq=False, repr=False)
class Operation:
    """A type of action, and its spelling in rules."""

    name: str
    link: Callable[..., Any] = NotImplemented
    """Given the action, the kind that it gets and a `Setup`, gives a `Function` or `Batched`."""
    keys: Mapping[str, Key] = field(default_factory=dict)
    fault: Callable[[ActionOptions], str | None] = lambda _: None
    """Names a clash between its keys."""

    stage: Stage | None = None
    rule_key: str = ""
    """What a rule calls `data`; with no `data`, a switch. Other keys keep their names."""
    absorbs: tuple[str, ...] = ()
    """Keys of its own that would else ask for another operation."""
    commutes: Callable[[str, ActionOptions], bool] = lambda other, written: False
    """Given another cleaning key and a rule as written: whether either order means the same."""
    title: str = ""
    """What `explain` calls it within a rule, if not by its keys."""
    hint: str | Study | Callable[[ActionOptions], str] = ""
    """Why it may have given nothing."""

    takes: frozenset[Kind] | Callable[[ActionOptions], frozenset[Kind]] = ANY_KIND
    gives: Kind | Callable[[ActionOptions, Settings], Kind] | None = None
    """None for the kind that came in, or that its alternatives give."""
    several: bool | Callable[[ActionOptions], bool | None] | None = None
    """Whether its list can have several members. None: only if the list that came in can."""
    flow: Flow = Flow.TRANSFORM
    writes: Writes | None = None
    keeps_item: bool = False
    wants_empty: bool = False
    """It runs on an empty item too. Other operations let one pass."""
    searches: bool = False
    """It looks for something that a page may lack, so its match rate is worth counting."""
    finds_cells: bool = False
    """In a rule, `select` and `xpath` look inside what it finds, and hidden text is left out."""
    reads_position: bool = False
    sees_resource: bool = False
    """Though it writes nothing, it looks at the current resource or what that was made from."""
    looks_up: bool = False
    """Its `data` names a lookup."""
    provides: str = ""
    """What it sets up for the actions after it, which name it in `needs`."""
    needs: tuple[str, str] | None = None
    """What must be provided before it, and the fault if that is not."""
    constants: Callable[[ActionOptions], Iterable[str]] = lambda _: ()
    """The texts of the pipeline's own that it can give."""
    check_constant: Callable[[str, ActionOptions, Settings], None] | None = None
    """Raises `InvalidValue` for a constant that it would refuse on every page."""
    prefixes: Callable[[ActionOptions], Iterable[str]] = lambda _: ()
    """The built-in prefixes that its results may need."""

    @property
    def summary(self) -> str:
        return " ".join((self.link.__doc__ or "").split())

    @property
    def fills_in(self) -> bool:
        """Whether it passes its values on, and gives one of its own where there are none."""
        return self.wants_empty and not self.gives and not self.keeps_item

    @cached_property
    def rule_names(self) -> dict[str, str]:
        """What a rule calls each of its keys."""
        names = {name: name for name, key in self.keys.items() if key.in_rules}
        return names | {"data": self.rule_key} if "data" in names else names

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return _declared, (self.link.__module__, self.name)


OPERATIONS: dict[str, Operation] = {}


def operation(name: str, **traits: Any) -> Callable[[Callable[..., Any]], Operation]:
    """Declare an operation by its linker, whose docstring is its entry in the reference."""
    return lambda link: OPERATIONS.setdefault(name, Operation(name, link, **traits))


def _declared(module: str, name: str) -> Operation:
    import_module(module)
    return OPERATIONS[name]
