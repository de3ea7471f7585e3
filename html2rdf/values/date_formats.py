"""Dates that follow a `format` of strptime codes.

`datetime.strptime` would not do: it takes month names from the process's locale, and fills in
the parts that a format lacks.
"""

import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from html2rdf.errors import InvalidValue, quoted
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.calendars import Calendar, any_of, folded
from html2rdf.values.moments import Clock, Moment, hour_of_day, lexical_day
from html2rdf.values.written_times import ZONE

_CODE = lazy_regex(r"%[-:#]?(.?)", re.S)
_SHORTHANDS = {"F": "%Y-%m-%d", "D": "%m/%d/%y", "T": "%H:%M:%S", "R": "%H:%M"}
_PARTS = {
    **dict.fromkeys("Yy", "year"),
    **dict.fromkeys("mBbh", "month"),
    **dict.fromkeys("de", "day"),
    **dict.fromkeys("HI", "hour"),
    **dict.fromkeys("Aa", "weekday"),
    "M": "minute",
    "S": "second",
    "f": "fraction",
    "p": "half_day",
    "z": "offset",
    "Z": "zone",
    "j": "day_of_year",
    "s": "timestamp",
}
# The fewest and the most digits of each code.
_DIGITS = {"Y": (4, 4), "y": (2, 2), "j": (1, 3), "f": (1, 9)} | dict.fromkeys("mdeHIMS", (1, 2))
_NEEDS = {
    "month": "Y",
    "day": "m",
    "day_of_year": "Y",
    "minute": "H",
    "second": "M",
    "fraction": "S",
    "half_day": "I",
}
# As in POSIX, 69 is 1969 and 68 is 2068.
_FIRST_SHORT_YEAR = 1969


def format_fault(format: str) -> str | None:
    """Say what is wrong with a format, if anything is."""
    codes = [code for code in _pieces(format)[1::2] if code != "%"]
    for code in codes:
        if code not in _PARTS:
            known = " ".join(f"%{known}" for known in (*_PARTS, *_SHORTHANDS))
            return f"`format` has the unknown code {quoted('%' + code)}; the codes are {known}"
    parts = Counter(_PARTS[code] for code in codes)
    for part, count in parts.items():
        if count > 1:
            return f"`format` gives the {part.replace('_', ' ')} twice; %m is a month, %M a minute"
        if part in _NEEDS and _PARTS[_NEEDS[part]] not in parts:
            return f"`format` gives the {part.replace('_', ' ')}, so it needs %{_NEEDS[part]} too"
    if not parts.keys() & {"year", "hour", "timestamp"}:
        return '`format` gives no year or hour; write it with strptime codes, such as "%d/%m/%Y"'
    if "I" in codes and "p" not in codes:
        return "`format` has %I, so it needs %p too; %H is the hour of a 24-hour clock"
    if "year" in parts and "hour" in parts and not parts.keys() & {"day", "day_of_year"}:
        return "`format` gives a year and an hour, so it needs %m and %d too"
    if ("timestamp" in parts and len(parts) > 1) or {"day_of_year", "month"} <= parts.keys():
        return "`format` gives the date twice"
    return None


def read_formatted(text: str, format: str, calendar: Calendar) -> Moment | None:
    """Read a folded text, or give nothing if it does not follow the format."""
    found = _pattern(format, calendar).fullmatch(text)
    if not found:
        return None
    parts = found.groupdict()
    if "timestamp" in parts:
        at = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(parts["timestamp"]))
        return Moment((at.year, at.month, at.day), Clock(at.hour, at.minute, at.second), "z")
    clock = None
    if "hour" in parts:
        clock = Clock(
            hour_of_day(int(parts["hour"]), calendar.half_days.get(parts.get("half_day", ""))),
            int(parts.get("minute", 0)),
            int(parts.get("second", 0)),
            parts.get("fraction", ""),
        )
    day = _day(parts, calendar) if "year" in parts else ()
    return Moment(day, clock, parts.get("offset") or parts.get("zone", ""))


def _day(parts: dict[str, str], calendar: Calendar) -> tuple[int, ...]:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
    if "day_of_year" in parts:
        last = date.fromisoformat(lexical_day((year, 12, 31)))
        days_left = last.timetuple().tm_yday - int(parts["day_of_year"])
        if days_left < 0 or not int(parts["day_of_year"]):
            raise InvalidValue("is a date that does not exist")
        return (last - timedelta(days_left)).timetuple()[:3]
    if "month" not in parts:
        return (year,)
    month = int(parts["month"]) if parts["month"].isdecimal() else calendar.month(parts["month"])
    if month is None:
        raise InvalidValue(f"has no month name of locale {calendar.tag}; set `locale`")
    return (year, month, int(parts["day"])) if "day" in parts else (year, month)


def _pieces(format: str) -> list[str]:
    """Give literal texts and codes in turn."""
    return _CODE.split(_CODE.sub(lambda code: _SHORTHANDS.get(code[1], code[0]), format.strip()))


@lru_cache(maxsize=128)
def _pattern(format: str, calendar: Calendar) -> re.Pattern[str]:
    pieces = _pieces(format)
    # Digits that touch must be padded: `2020111` could be in January or in November.
    touching = {
        side
        for at in range(2, len(pieces) - 1, 2)
        if not pieces[at] and pieces[at - 1] in _DIGITS and pieces[at + 1] in _DIGITS
        for side in (at - 1, at + 1)
    }
    pattern = ""
    for at, piece in enumerate(pieces):
        if at % 2 == 0 or piece == "%":
            # `folded` trims its text, so bars are put around the piece to keep its outer spaces.
            words = folded(f"|{piece}|")[1:-1].split(" ")
            pattern += r"(?: |(?<![0-9])|(?![0-9]))".join(map(re.escape, words))
        elif piece in _DIGITS:
            fewest, most = _DIGITS[piece]
            pattern += f"(?P<{_PARTS[piece]}>[0-9]{{{most if at in touching else fewest},{most}}})"
        else:
            pattern += _word_pattern(_PARTS[piece], calendar)
    return re.compile(pattern)


def _word_pattern(part: str, calendar: Calendar) -> str:
    choices = {
        "month": rf"{any_of(calendar.months)}|[^\W\d]+",
        "weekday": any_of(calendar.fillers),
        "half_day": any_of(calendar.half_days),
        "timestamp": "-?[0-9]{1,10}",
    }
    return rf"(?P<{part}>{choices[part]})\.?" if part in choices else f"(?P<{part}>{ZONE})"
