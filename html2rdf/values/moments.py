"""The parts of a parsed date and time, and the functions that write them in XSD's forms."""

import re
from datetime import date
from typing import NamedTuple

from html2rdf.errors import InvalidValue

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
    **dict.fromkeys(("eastern", "central", "mountain", "pacific")),
    **dict.fromkeys(("eastern time", "central time", "mountain time", "pacific time")),
}
"""The offset from UTC, in minutes, for each time zone abbreviation.

The offset is `None` for an abbreviation that several zones use, such as `cst`, and for a name
whose offset depends on the date, such as `et`.
"""
OFFSET_PATTERN = r"[-+−](?:[0-9]{4}|[0-9]{1,2}(?::[0-9]{2})?)"
"""A regular expression for a time zone offset, such as `+2`, `+0200` or `-05:00`."""


class Clock(NamedTuple):
    """A time of day on a 24-hour clock. `fraction` holds the decimal digits of the second."""

    hour: int
    minute: int = 0
    second: int = 0
    fraction: str = ""

    def lexical(self) -> str:
        """Return this time as `hh:mm:ss`, or raise `InvalidValue` if no such time exists."""
        is_end_of_day = self.hour == 24 and not (
            self.minute or self.second or self.fraction.strip("0")
        )
        if (self.hour > 23 and not is_end_of_day) or self.minute > 59 or self.second > 59:
            raise InvalidValue("has a time of day that does not exist")
        fraction = f".{self.fraction}" if self.fraction else ""
        return f"{self.hour:02}:{self.minute:02}:{self.second:02}{fraction}"


class Moment(NamedTuple):
    """A date, a time of day, or both, with only the parts that a text stated."""

    day: tuple[int, ...] = ()
    """The year, month and day, as far as the text states them: `(2020, 5)` is May 2020."""
    clock: Clock | None = None
    zone: str = ""
    """The time zone as it was written, in lower case: a name (`cet`), an offset, or ""."""


def lexical_day(parts: tuple[int, ...]) -> str:
    """Write a full or partial (year, month, day) in ISO form: `(2020, 5)` becomes `2020-05`.

    Raises `InvalidValue` if no such date exists.
    """
    year, month, day = (*parts, 1, 1)[:3]
    try:
        return date(year, month, day).isoformat()[: 1 + 3 * len(parts)]
    except (ValueError, OverflowError):
        raise InvalidValue("is a date that does not exist") from None


def lexical_zone(zone: str) -> str:
    """Write a time zone name or offset in XSD's form: `cet` becomes `+01:00`.

    Raises `InvalidValue` for a name without a fixed offset, or an impossible offset.
    """
    if not zone:
        return ""
    if zone in ZONE_NAMES:
        offset = ZONE_NAMES[zone]
        if offset is None:
            raise InvalidValue(
                "has a time zone whose offset depends on the date, but no date; keep it as text"
            )
        if offset == 0:
            return "Z"
        sign = "-" if offset < 0 else "+"
        hours, minutes = divmod(abs(offset), 60)
    else:
        parts = re.search(r"([-+−])([0-9]{1,2}):?([0-9]{2})?$", zone)
        assert parts
        sign, hours, minutes = parts[1].replace("−", "-"), int(parts[2]), int(parts[3] or 0)
        if minutes > 59 or (hours, minutes) > (14, 0):
            raise InvalidValue("has a time zone offset that does not exist")
    return f"{sign}{hours:02}:{minutes:02}"


def hour_of_day(hour: int, half_day: int | None) -> int:
    """Convert an hour to the 24-hour clock. `half_day` is 0 for am, 12 for pm, or `None`."""
    if half_day is None or (half_day and 12 < hour < 24):
        return hour
    if hour > 12:
        raise InvalidValue("has a time of day that does not exist")
    return hour % 12 + half_day
