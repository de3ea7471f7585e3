"""The declaration of an operation, which is a type of action such as Query.

The pipeline checker, the translation of rules, the JSON Schema, the reference and `explain` all
work from these declarations.
"""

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
"""The keys that are set on one action, with their values."""

ANY_KIND = frozenset(Kind)
"""The `takes` of an operation that accepts every kind of item."""
ELEMENTS = frozenset({Kind.ELEMENTS})
"""The `takes` of an operation that accepts only elements."""
TEXTS = frozenset({Kind.TEXTS})
"""The `takes` of an operation that accepts only texts."""
VALUES = frozenset({Kind.TEXTS, Kind.TERMS})
"""The `takes` of an operation that accepts texts and typed values, which can both be written."""


def always(options: ActionOptions) -> bool:
    """Return True: the value of a trait, such as `is_pure`, that holds whatever the keys are."""
    return True


class Stage(Enum):
    """The stages of a value rule, in the order in which they run.

    Within a stage, operations run in the order in which they are declared.
    """

    FIND = auto()
    PICK = auto()
    READ = auto()
    CLEAN = auto()
    TYPE = auto()
    CHECK = auto()


class Flow(Enum):
    """How the engine uses the value that an action's function returns."""

    TRANSFORM = auto()
    """The action's function returns the item to pass on."""
    FILTER = auto()
    """The action's function returns the members that meet a condition, or `EXCLUDED`."""
    SPREAD = auto()
    """The action's function returns a list, and each member goes on as a separate item."""
    ENTER = auto()
    """The action's function returns a new context, in which the unchanged item goes on."""


class Writes(Enum):
    """The type of data that an operation adds to a page's result.

    Where a member's value is a string, that string is the field that holds the data in a JSON
    record.
    """

    VALUES = auto()
    RESOURCE = auto()
    LINKS = auto()
    GRAPH = auto()
    KEYS = auto()
    CLASS = "@type"
    IDENTITY = "@id"
    EMBEDDED = "@graph"


class MissDiagnosis(Enum):
    """The check that `explain` runs on a page to find out why an action found nothing."""

    SELECTOR = auto()
    XPATH = auto()
    ATTRIBUTE = auto()
    TEXT = auto()
    PATTERN = auto()
    JSON = auto()
    LABEL = auto()
    ROWS = auto()
    PLACE = auto()
    CONDITION = auto()


@dataclass(frozen=True, eq=False, repr=False)
class Operation:
    """A type of action, such as Query: its keys, its behaviour, and how a rule asks for it."""

    name: str
    link: Callable[..., Any] = NotImplemented
    """The factory that builds the function which runs an action of this type.

    It takes the action, the kind of item that arrives and a `Setup`. It returns a `Function` or a
    `Batched`.
    """
    keys: Mapping[str, Key] = field(default_factory=dict)
    fault: Callable[[ActionOptions], str | None] = lambda _: None
    """A function that returns an error message if an action's keys conflict, and else None."""

    stage: Stage | None = None
    """The stage of a value rule in which the operation runs, if it belongs to one."""
    rule_key: str = ""
    """The key by which a rule asks for this operation, such as `select` for Query.

    The key's value becomes the action's `data`. If the operation has no `data`, the key takes true
    or false. The operation's other keys have the same names in rules as in actions.
    """
    absorbs: tuple[str, ...] = ()
    """Rule keys that this operation handles itself: beside `split`, `match` adds no Match step."""
    commutes: Callable[[str, ActionOptions], bool] = lambda other, written: False
    """A function that tells whether this cleaning step and another can run in either order.

    It takes the other step's key and the rule's keys as written. If the order matters, a rule that
    lists the two keys against their fixed order gets a warning.
    """
    title: str = ""
    """The name that `explain` shows for this step of a rule. If empty, it shows the keys."""
    hint: str | MissDiagnosis | Callable[[ActionOptions], str] = ""
    """The reason that `explain` shows when an action of this type has found nothing.

    It is a text, a function that makes a text from the action's keys, or a check to run on the
    page.
    """

    takes: frozenset[Kind] | Callable[[ActionOptions], frozenset[Kind]] = ANY_KIND
    """The kinds of item that the operation accepts, or a function of an action's keys for them."""
    gives: Kind | Callable[[ActionOptions, Settings], Kind] | None = None
    """The kind of item that the operation returns, or a function that works the kind out.

    None means the kind that came in or, for an action with `alternatives`, the kind that those
    return.
    """
    several: bool | Callable[[ActionOptions], bool | None] | None = None
    """Whether the operation's result can have several members, or a function that tells.

    None means that the result can have several members only if the input can.
    """
    flow: Flow = Flow.TRANSFORM
    writes: Writes | None = None
    keeps_item: bool = False
    """Whether the operation passes on the item that it got, rather than a new item."""
    wants_empty: bool = False
    """Whether the operation also runs on an empty item. Other operations skip empty items."""
    searches: bool = False
    """Whether the operation looks for something that a page may lack, so misses are counted."""
    finds_cells: bool = False
    """Whether the operation finds table cells or labelled values.

    In the same rule, `select` and `xpath` then search inside those cells, and hidden text is left
    out.
    """
    reads_position: bool = False
    """Whether the operation needs each item's position, which is otherwise not tracked."""
    sees_resource: bool = False
    """Whether the operation reads the current resource, or the item that it was made from.

    Only an operation that writes nothing has to declare this. It cannot run on the rows of a
    `Sheet`.
    """
    leaves_item: Callable[[ActionOptions], bool] = lambda _: False
    """A function that tells whether an action searches outside its item, such as in the parent.

    Many rows may then arrive at the same elements.
    """
    is_pure: Callable[[ActionOptions], bool] = lambda _: False
    """A function that tells whether an action's result depends only on its item and its page.

    The engine may then run the action once for equal items. It may report a problem, but must not
    count anything.
    """
    looks_up: bool = False
    """Whether the operation reads a lookup table, whose name is the action's `data`."""
    provides: str = ""
    """The name of something, such as "a row", that the operation sets up for later actions.

    An operation that depends on it has the same name in its `needs`.
    """
    needs: tuple[str, str] | None = None
    """The name of something that an earlier action must provide, and the error if none does."""
    constants: Callable[[ActionOptions], Iterable[str]] = lambda _: ()
    """A function that lists the constant texts that an action can return, given its keys."""
    check_constant: Callable[[str, ActionOptions, Settings], None] | None = None
    """A function that checks, before any page runs, a constant that this operation will get.

    It raises `InvalidValue` for a constant that the operation would refuse on every page.
    """
    prefixes: Callable[[ActionOptions], Iterable[str]] = lambda _: ()
    """A function that lists the built-in prefixes that an action's output may need, like `xsd`."""

    @property
    def summary(self) -> str:
        """The operation's description for users: the docstring of its function, on one line."""
        return " ".join((self.link.__doc__ or "").split())

    @property
    def fills_in(self) -> bool:
        """Whether the operation passes values on and, like Default, supplies a missing value."""
        return self.wants_empty and not self.gives and not self.keeps_item

    @cached_property
    def rule_names(self) -> dict[str, str]:
        """A mapping from the name of each key in an action to the name of that key in a rule."""
        names = {name: name for name, key in self.keys.items() if key.in_rules}
        return names | {"data": self.rule_key} if "data" in names else names

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the operation by name, since the functions that it holds cannot be pickled."""
        return _import_operation, (self.link.__module__, self.name)


OPERATIONS: dict[str, Operation] = {}
"""All the declared operations, by name, in the order of their declaration."""


def operation(name: str, **traits: Any) -> Callable[[Callable[..., Any]], Operation]:
    """Return a decorator that declares an operation. `traits` are the fields of `Operation`.

    The decorated function builds the function that runs an action. Its docstring is shown to users,
    in the reference and in the JSON Schema.
    """
    return lambda link: OPERATIONS.setdefault(name, Operation(name, link, **traits))


def _import_operation(module: str, name: str) -> Operation:
    import_module(module)
    return OPERATIONS[name]
