"""JSON objects that refer to each other, as embedded items and the data of frameworks do.

References are ordinary Python references, so they cost nothing and may form cycles. What could
multiply is the work of following them, and a `ReadBudget` limits that.
"""

from collections.abc import Iterator
from typing import Any

from html2rdf.errors import PageError

_BASE_BUDGET = 20_000_000
_READS_PER_VALUE = 100
"""How often every value of a page may be read, beyond the base budget."""
_COST_OF_A_VALUE = 20
"""The cost of reading any one value, in the budget's unit, which is one character of a text."""


class ProseText(str):
    """A text that a page shows to its readers, so its numbers and dates follow the locale."""


class IriText(str):
    """The IRI of an item that the page does not describe. Unlike a text, it is no item's name."""


class ReadBudget:
    """The amount that may still be read from some objects that refer to each other.

    `base` is the amount before any value is allowed for. `cause` starts the error message.
    """

    def __init__(
        self, base: int = _BASE_BUDGET, cause: str = "its embedded items refer to each other"
    ) -> None:
        self._left, self._cause = base, cause

    def covers(self, cost: float) -> bool:
        """Return whether values of a given cost can still be read."""
        return cost <= self._left

    def allow(self, value: Any) -> None:
        """Raise the budget for one more value that the page holds."""
        self._left += _READS_PER_VALUE * cost_of(value)

    def spend(self, value: Any) -> Any:
        """Count a value as read, and return it. Raises `PageError` once the budget is used up."""
        self._left -= cost_of(value)
        if self._left < 0:
            raise PageError(
                f"{self._cause} so much that the rules read the same "
                "values too many times; follow fewer references in `json`"
            )
        return value


class _CountedObject(dict[str, Any]):
    """A JSON object that charges a budget for each value that is read from it."""

    __slots__ = ("_budget",)

    def __init__(self, budget: ReadBudget) -> None:
        self._budget = budget

    def get(self, key: str, default: Any = None) -> Any:
        """Return the value under a key, and count it as read."""
        return self._budget.spend(super().get(key, default))

    def values(self) -> Any:
        """Return all the values, and count them as read."""
        return [self.get(key) for key in self]

    def items(self) -> Any:
        """Return all the keys with their values, and count the values as read."""
        return [(key, self.get(key)) for key in self]


class SharedObject(_CountedObject):
    """An object in a framework's data that has cycles, or very many references."""

    __slots__ = ("has_cycle",)

    def __init__(self, budget: ReadBudget, *, has_cycle: bool) -> None:
        super().__init__(budget)
        self.has_cycle = has_cycle

    def __eq__(self, other: object) -> bool:
        return self is other or dict(self.items()) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return "{...}"


class SharedArray(list[Any]):
    """An array in the same data as a `SharedObject`. It charges the same budget."""

    __slots__ = ("_budget", "has_cycle")

    def __init__(self, budget: ReadBudget, *, has_cycle: bool) -> None:
        self._budget, self.has_cycle = budget, has_cycle

    def __iter__(self) -> Iterator[Any]:
        return map(self._budget.spend, super().__iter__())

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        if isinstance(index, slice):
            return list(map(self._budget.spend, found))
        return self._budget.spend(found)

    def __eq__(self, other: object) -> bool:
        return self is other or list(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return "[...]"


class LinkedObject(_CountedObject):
    """An embedded item, which other items may refer to. It is equal only to itself."""

    __slots__ = ()

    def reference(self) -> dict[str, Any]:
        """Return the object that stands for this one where it is repeated: its `@id`, if any."""
        return {"@id": self["@id"]} if "@id" in self else {}

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    def __repr__(self) -> str:
        return repr({key: self[key] for key in ("name", "@id", "@type") if _is_text(self, key)})


# JMESPath recognises a type by the name of its class.
LinkedObject.__name__, ProseText.__name__ = "dict", "str"
IriText.__name__ = "str"
SharedObject.__name__, SharedArray.__name__ = "dict", "list"


def _is_text(linked: LinkedObject, key: str) -> bool:
    return key in linked and isinstance(linked[key], str)


def cost_of(value: Any) -> int:
    """Return what it costs to read a value, without the members of the objects and arrays in it."""
    if not isinstance(value, list):
        return _COST_OF_A_VALUE + (len(value) if isinstance(value, str) else 0)
    members = value.copy()  # To iterate over a `SharedArray` itself would count as reading it.
    return _COST_OF_A_VALUE * len(members) + sum(len(m) for m in members if isinstance(m, str))
