"""Reads dates that follow a rule's `format` of strptime codes, such as `%d/%m/%Y`.

`datetime.strptime` is not used: it takes month names from the process's locale, and fills in the
parts that a format lacks.
"""

import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from html2rdf.errors import InvalidValue, quoted
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.calendars import Calendar, fold_text, phrase_pattern
from html2rdf.values.moments import Clock, Moment, hour_of_day, lexical_day
from html2rdf.values.written_times import ZONE_PATTERN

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
# The code that each part makes no sense without: a day needs a month.
_REQUIRED_CODES = {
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
    """Return why a strptime format is unusable, as in "has the unknown code", or else `None`."""
    codes = [code for code in _split_format(format)[1::2] if code != "%"]
    for code in codes:
        if code not in _PARTS:
            known = " ".join(f"%{known}" for known in (*_PARTS, *_SHORTHANDS))
            return f"has the unknown code {quoted('%' + code)}; the codes are {known}"
    return _combination_fault(codes)


def _combination_fault(codes: list[str]) -> str | None:
    """Return an error message if strptime codes repeat a part of a date or lack a needed one."""
    parts = Counter(_PARTS[code] for code in codes)
    for part, count in parts.items():
        name = part.replace("_", " ")
        if count > 1:
            return f"gives the {name} twice; %m is a month, %M a minute"
        required = _REQUIRED_CODES.get(part)
        if required and _PARTS[required] not in parts:
            return f"gives the {name}, so it needs %{required} too"
    if not parts.keys() & {"year", "hour", "timestamp"}:
        return 'gives no year or hour; write it with strptime codes, such as "%d/%m/%Y"'
    if "I" in codes and "p" not in codes:
        return "has %I, so it needs %p too; %H is the hour of a 24-hour clock"
    if "year" in parts and "hour" in parts and not parts.keys() & {"day", "day_of_year"}:
        return "gives a year and an hour, so it needs %m and %d too"
    if ("timestamp" in parts and len(parts) > 1) or {"day_of_year", "month"} <= parts.keys():
        return "gives the date twice"
    return None


def read_formatted_date(text: str, format: str, calendar: Calendar) -> Moment | None:
    """Parse a date or time by a strptime format, or return `None` if the text does not match.

    The text must have been through `fold_text`.
    """
    found = _compile_format(format, calendar).fullmatch(text)
    if not found:
        return None
    parts = found.groupdict()
    if "timestamp" in parts:
        utc = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(parts["timestamp"]))
        return Moment((utc.year, utc.month, utc.day), Clock(utc.hour, utc.minute, utc.second), "z")
    clock = None
    if "hour" in parts:
        clock = Clock(
            hour_of_day(int(parts["hour"]), calendar.half_days.get(parts.get("half_day", ""))),
            int(parts.get("minute", 0)),
            int(parts.get("second", 0)),
            parts.get("fraction", ""),
        )
    day = _date_parts(parts, calendar) if "year" in parts else ()
    return Moment(day, clock, parts.get("offset") or parts.get("zone", ""))


def _date_parts(parts: dict[str, str], calendar: Calendar) -> tuple[int, ...]:
    """Return (year, month, day) from the fields that a format matched, as far as it has them."""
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


def _split_format(format: str) -> list[str]:
    """Split a strptime format into literal texts (at even indexes) and codes (at odd indexes).

    `%d/%m` becomes `["", "d", "/", "m", ""]`.
    """
    return _CODE.split(_CODE.sub(lambda code: _SHORTHANDS.get(code[1], code[0]), format.strip()))


@lru_cache(maxsize=128)
def _compile_format(format: str, calendar: Calendar) -> re.Pattern[str]:
    """Turn a strptime format into a regular expression with a named group for each code."""
    pieces = _split_format(format)
    # Digits that touch must be padded: `2020111` could be in January or in November.
    touching = {
        side
        for index in range(2, len(pieces) - 1, 2)
        if not pieces[index] and pieces[index - 1] in _DIGITS and pieces[index + 1] in _DIGITS
        for side in (index - 1, index + 1)
    }
    pattern = ""
    for index, piece in enumerate(pieces):
        if index % 2 == 0 or piece == "%":
            # `fold_text` trims its text, so bars are put around the piece to keep its outer spaces.
            words = fold_text(f"|{piece}|")[1:-1].split(" ")
            pattern += r"(?: |(?<![0-9])|(?![0-9]))".join(map(re.escape, words))
        elif piece in _DIGITS:
            fewest, most = _DIGITS[piece]
            if index in touching:
                fewest = most
            pattern += f"(?P<{_PARTS[piece]}>[0-9]{{{fewest},{most}}})"
        else:
            pattern += _word_pattern(_PARTS[piece], calendar)
    return re.compile(pattern)


def _word_pattern(part: str, calendar: Calendar) -> str:
    """Return the regular expression for a date part of no fixed width, such as a month name."""
    choices = {
        "month": rf"{phrase_pattern(calendar.months)}|[^\W\d]+",
        "weekday": phrase_pattern(calendar.fillers),
        "half_day": phrase_pattern(calendar.half_days),
        "timestamp": "-?[0-9]{1,10}",
    }
    return rf"(?P<{part}>{choices[part]})\.?" if part in choices else f"(?P<{part}>{ZONE_PATTERN})"
