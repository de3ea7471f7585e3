"""Dates and times as literals. A partial date keeps its precision: nothing is filled in."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date

from html2rdf.errors import InvalidValue, quoted
from html2rdf.lazy_regex import lazy_regex
from html2rdf.terms import XSD
from html2rdf.values.calendars import Calendar, calendar, folded
from html2rdf.values.date_formats import read_formatted
from html2rdf.values.moments import OFFSET, Clock, Moment, lexical_day, lexical_zone
from html2rdf.values.written_dates import UnknownWord, read_written
from html2rdf.values.written_times import split_time

_BY_PRECISION = ("gYear", "gYearMonth", "date", "dateTime")
TEMPORAL_TYPES = (*_BY_PRECISION, "dateTimeStamp", "time")

_LONGEST_TEXT = 200
_ISO = lazy_regex(
    r"(?P<year>[0-9]{4})(?P<dash>-?)(?P<month>[0-9]{2})(?P=dash)(?P<day>[0-9]{2})"
    r"(?:(?:t| (?=[0-9:]{8}))(?P<hour>[0-9]{2})(?::?(?P<minute>[0-9]{2})"
    r"(?::?(?P<second>[0-9]{2})(?:[.,](?P<fraction>[0-9]+))?)?)?)?"
    rf"(?P<zone>z|(?(hour) ?{OFFSET}|[-+][0-9]{{2}}:[0-9]{{2}}))?"
)
_LAYOUTS = (
    r"\d+[-./]\d+[-./]\d+",
    r"\b\d\d?\w*\.? (?:de )?\w+\.?,? (?:de )?\d{4}",
    r"\w+\.?,? \d\d?\w*,? \d{4}",
)
# Pages in these languages often count years from another era, with nothing to show it.
_OTHER_ERAS = {
    **dict.fromkeys(("th", "lo", "km"), range(2300, 2800)),
    **dict.fromkeys(("fa", "ps", "ar"), range(1200, 1500)),
}


def temporal_reader(name: str, tag: str | None, format: str | None) -> Callable[[str], str]:
    other_era = _OTHER_ERAS.get((tag or "").partition("-")[0], range(0))

    def read_any(text: str) -> str:
        moment = _moment(text, tag, format)
        if moment.day and moment.day[0] in other_era:
            raise InvalidValue(
                "may count years from another era; only the Gregorian calendar is read"
            )
        lexical, datatype = _lexical(moment, name)
        return f'"{lexical}"^^<{XSD}{datatype}>'

    if name != "date" or format or other_era:
        return read_any

    end = f'"^^<{XSD}date>'
    check = date.fromisoformat

    def read_date(text: str) -> str:
        if len(text) == 10 and text[7] == "-":
            try:
                check(text)
            except ValueError:
                return read_any(text)
            return f'"{text}{end}'
        return read_any(text)

    return read_date


def _moment(text: str, tag: str | None, format: str | None) -> Moment:
    text = text.strip()
    if len(text) > _LONGEST_TEXT:
        raise InvalidValue("is a long text, not a date; pick the date out with `match`")
    written, text = text, folded(text)
    if format and (moment := _by_format(text, format, calendar(tag))):
        return moment
    iso = _ISO.fullmatch(text)
    if iso and (iso["dash"] or not format):
        return _from_iso(iso)
    if format:
        raise InvalidValue(
            f"does not follow the format {quoted(format)}; correct `format` or `locale`"
        )
    try:
        return read_written(text, calendar(tag))
    except UnknownWord as misfit:
        raise InvalidValue(f"{misfit}; {_without_words(written, calendar(tag))}") from None


def _without_words(text: str, calendar: Calendar) -> str:
    """Advise a pattern that has been tried on the text."""
    for layout in _LAYOUTS:
        if len(re.findall(layout, text)) == 1:
            for pattern in [layout + ".*"] * (":" in text) + [layout]:
                with suppress(InvalidValue):
                    read_written(folded(re.findall(pattern, text)[0]), calendar)
                    return f"if the other words may be dropped, use `match: '{pattern}'`"
    return "set `locale` or `format` or, if that word may be dropped, use `match`"


def _by_format(text: str, format: str, calendar: Calendar) -> Moment | None:
    """A format for the day alone also serves a text that adds a weekday or a time."""
    if moment := read_formatted(text, format, calendar):
        return moment
    try:
        rest, clock, zone = split_time(text, calendar)
    except InvalidValue:
        return None
    moment = read_formatted(calendar.without_outer_fillers(rest), format, calendar)
    if not moment or moment.clock or len(moment.day) < 3:
        return None
    return Moment(moment.day, clock, zone or moment.zone)


def _from_iso(iso: re.Match[str]) -> Moment:
    year, month, day, hour, minute, second, fraction, zone = iso.group(
        "year", "month", "day", "hour", "minute", "second", "fraction", "zone"
    )
    clock = Clock(int(hour), int(minute or 0), int(second or 0), fraction or "") if hour else None
    return Moment((int(year), int(month), int(day)), clock, zone or "")


def _lexical(moment: Moment, name: str) -> tuple[str, str]:
    """Give the lexical form and the datatype's name: the one asked for, or a less precise one."""
    day = lexical_day(moment.day) if moment.day else ""
    clock = moment.clock.lexical() if moment.clock else ""
    if name == "time":
        if not clock:
            raise InvalidValue("has no time of day")
        return clock + lexical_zone(moment.zone), name
    if not day:
        raise InvalidValue("reads as a time with no date; set `format`, or use `as: time`")
    if name == "dateTimeStamp" and not (clock and moment.zone):
        raise InvalidValue("lacks the time or the zone of an xsd:dateTimeStamp; use `as: dateTime`")
    if clock and name in ("dateTime", "dateTimeStamp"):
        return f"{day}T{clock}{lexical_zone(moment.zone)}", name
    precision = min(len(moment.day), _BY_PRECISION.index(name) + 1)
    zone = "" if clock else lexical_zone(moment.zone)
    return day[: 1 + 3 * precision] + zone, _BY_PRECISION[precision - 1]
