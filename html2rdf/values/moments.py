"""The parts of a date and time that a text gives, checked and written in XSD's forms."""

import re
from datetime import date
from typing import NamedTuple

from html2rdf.errors import InvalidValue

# In minutes east of Greenwich. None marks a name that several zones share.
ZONE_NAMES: dict[str, int | None] = {
    **dict.fromkeys(("z", "ut", "utc", "gmt", "wet"), 0),
    **dict.fromkeys(("cet", "mez", "west", "bst"), 60),
    **dict.fromkeys(("cest", "mesz", "eet", "sast"), 120),
    **dict.fromkeys(("eest", "msk", "мск"), 180),
    **dict.fromkeys(("hkt", "sgt", "awst"), 480),
    "jst": 540,
    "kst": 540,
    "acst": 570,
    "aest": 600,
    "aedt": 660,
    "nzst": 720,
    "nzdt": 780,
    "edt": -240,
    "est": -300,
    "cdt": -300,
    "mdt": -360,
    "mst": -420,
    "pdt": -420,
    "pst": -480,
    **dict.fromkeys(("et", "ct", "mt", "pt", "cst", "ist", "ast")),
}
OFFSET = r"[-+−](?:[0-9]{4}|[0-9]{1,2}(?::[0-9]{2})?)"


class Clock(NamedTuple):
    hour: int
    minute: int = 0
    second: int = 0
    fraction: str = ""

    def lexical(self) -> str:
        is_end_of_day = self[:3] == (24, 0, 0) and not self.fraction.strip("0")
        if (self.hour > 23 and not is_end_of_day) or self.minute > 59 or self.second > 59:
            raise InvalidValue("has a time of day that does not exist")
        fraction = self.fraction and f".{self.fraction}"
        return f"{self.hour:02}:{self.minute:02}:{self.second:02}{fraction}"


class Moment(NamedTuple):
    day: tuple[int, ...] = ()
    """Year, month and day, as far as they are given."""
    clock: Clock | None = None
    zone: str = ""
    """A name or an offset, as written and folded."""


def lexical_day(parts: tuple[int, ...]) -> str:
    year, month, day = (*parts, 1, 1)[:3]
    try:
        return date(year, month, day).isoformat()[: 1 + 3 * len(parts)]
    except (ValueError, OverflowError):
        raise InvalidValue("is a date that does not exist") from None


def lexical_zone(zone: str) -> str:
    if not zone:
        return ""
    if zone in ZONE_NAMES:
        offset = ZONE_NAMES[zone]
        if offset is None:
            raise InvalidValue(
                "has a time zone name with several meanings; write its offset, "
                rf"as `replace: ['(?i)\b{zone}\b', 'UTC-5']` does"
            )
        if offset == 0:
            return "Z"
        sign, (hours, minutes) = "-" if offset < 0 else "+", divmod(abs(offset), 60)
    else:
        parts = re.search(r"([-+−])([0-9]{1,2}):?([0-9]{2})?$", zone)
        assert parts
        sign, hours, minutes = parts[1].replace("−", "-"), int(parts[2]), int(parts[3] or 0)
        if minutes > 59 or (hours, minutes) > (14, 0):
            raise InvalidValue("has a time zone offset that does not exist")
    return f"{sign}{hours:02}:{minutes:02}"


def hour_of_day(hour: int, half_day: int | None) -> int:
    """Apply am (0) or pm (12) to an hour."""
    if half_day is None or (half_day and 12 < hour < 24):
        return hour
    if hour > 12:
        raise InvalidValue("has a time of day that does not exist")
    return hour % 12 + half_day
