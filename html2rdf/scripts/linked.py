"""JSON objects that refer to each other, as the items of JSON-LD and microdata do.

References are ordinary Python references, so they cost nothing and may form cycles. What could
multiply is the work of following them, and a `ReadBudget` limits that.
"""

from typing import Any

from html2rdf.errors import PageError

_BASE_BUDGET = 20_000_000
_READS_PER_VALUE = 100
"""How often every value of a page may be read, beyond the base budget."""
_COST_OF_A_VALUE = 20
"""The cost of reading any one value, in the budget's unit, which is one character of a text."""


class ProseText(str):
    """A text that a page shows to its readers, so its numbers and dates follow the locale."""


class ReadBudget:
    """The amount that may still be read from the linked objects of one page."""

    def __init__(self) -> None:
        self._left = _BASE_BUDGET

    def allow(self, value: Any) -> None:
        """Raise the budget for one more value that the page holds."""
        self._left += _READS_PER_VALUE * _cost(value)

    def spend(self, value: Any) -> Any:
        """Count a value as read, and return it. Raises `PageError` once the budget is used up."""
        self._left -= _cost(value)
        if self._left < 0:
            raise PageError(
                "its embedded items refer to each other so much that the rules read the same "
                "values too many times; follow fewer references in `json`"
            )
        return value


class LinkedObject(dict[str, Any]):
    """A JSON object that other objects may refer to. It is equal only to itself."""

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


def _is_text(linked: LinkedObject, key: str) -> bool:
    return key in linked and isinstance(linked[key], str)


def _cost(value: Any) -> int:
    members = value if isinstance(value, list) else [value]
    return _COST_OF_A_VALUE * len(members) + sum(len(m) for m in members if isinstance(m, str))
