"""Whether the numbers of one rule can all be in one unit."""

from collections.abc import Iterable

from html2rdf.errors import InvalidValue
from html2rdf.values.currencies import is_coin, is_money
from html2rdf.values.labels import label_beside, label_in
from html2rdf.values.units import Unit


def unit_key(text: str, raw: str, tag: str | None) -> str:
    """The name of a number's unit or, if its label has several meanings, that label."""
    try:
        label = label_in(text, raw, tag)
    except InvalidValue:
        return ""
    return label.units[0].name if len(label.units) == 1 else label.text


def can_be_one_unit(keys: Iterable[str]) -> bool:
    return bool(set.intersection(*map(_meanings, keys)))


def _units(key: str) -> tuple[Unit, ...]:
    """A coin's key, such as `USD cent`, reads as its currency, which is of the same dimension."""
    units = label_beside("", key, None).units
    # A page that writes both `$` and `CA$` means two currencies.
    return units[:1] if key.startswith("$") else units


def _meanings(key: str) -> set[str]:
    names = [] if key.endswith(" cent") else [unit.name for unit in _units(key)]
    return {key, *names}


def remedy_for(keys: list[str]) -> str:
    """What to do about a mix of these units, the most common first."""
    meanings = list(map(_units, keys))
    for unit in meanings[0]:
        fitting = [[u for u in units if u.dimension == unit.dimension] for units in meanings]
        if all(fitting):
            # The smallest unit is the one that the others convert to without a remainder.
            least = min((units[0] for units in fitting), key=lambda unit: unit.size)
            name = least.dimension if is_coin(least) else least.name
            return f"convert them with `unit: {name}`, or keep the mix with `unit: any`"
    if all(any(map(is_money, units)) for units in meanings) and "/" not in "".join(keys):
        return "read the same place with `as: currency` too, or keep the mix with `unit: any`"
    return "state the one that you want with `unit`, or keep the mix with `unit: any`"
