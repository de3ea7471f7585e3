"""Detects that one rule has read numbers in different units, such as `kg` and `g`."""

from collections.abc import Iterable

from html2rdf.errors import InvalidValue
from html2rdf.values.currencies import is_coin, is_money_unit
from html2rdf.values.unit_labels import label_beside, label_in
from html2rdf.values.units import Unit


def unit_key(text: str, raw: str, tag: str | None) -> str:
    """Return the name of the unit beside a number, or "" if there is none.

    A label with several meanings, such as `$`, is returned as it is written.
    """
    try:
        label = label_in(text, raw, tag)
    except InvalidValue:
        return ""
    return label.units[0].name if len(label.units) == 1 else label.text


def can_be_one_unit(keys: Iterable[str]) -> bool:
    """Return whether all the unit names or labels may mean the same unit, as `$` and `USD` may."""
    return bool(set.intersection(*map(_possible_names, keys)))


def _units_for_key(key: str) -> tuple[Unit, ...]:
    """Return the units that a unit's name or symbol, such as `kg` or `£`, may mean.

    The name of a coin, such as `USD cent`, is read as its currency. `$` has only its commonest
    meaning.
    """
    units = label_beside("", key, None).units
    # A page that writes both `$` and `CA$` means two currencies.
    return units[:1] if key.startswith("$") else units


def _possible_names(key: str) -> set[str]:
    names = [] if key.endswith(" cent") else [unit.name for unit in _units_for_key(key)]
    return {key, *names}


def remedy_for_mixed_units(keys: list[str]) -> str:
    """Return the advice for a rule whose numbers are in several units.

    `keys` holds the names or labels of those units, the most common first.
    """
    meanings = list(map(_units_for_key, keys))
    for candidate in meanings[0]:
        convertible = [
            [unit for unit in units if unit.dimension == candidate.dimension] for units in meanings
        ]
        if all(convertible):
            # The smallest unit is the one that the others convert to without a remainder.
            smallest = min((units[0] for units in convertible), key=lambda unit: unit.size)
            name = smallest.dimension if is_coin(smallest) else smallest.name
            return f"convert them with `unit: {name}`, or keep the mix with `unit: any`"
    if all(any(map(is_money_unit, units)) for units in meanings) and "/" not in "".join(keys):
        return "read the same place with `as: currency` too, or keep the mix with `unit: any`"
    return "state the one that you want with `unit`, or keep the mix with `unit: any`"
