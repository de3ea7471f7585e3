"""Turns dates and times into XSD literals.

A partial date keeps its precision: `May 2020` becomes a gYearMonth, and no day is filled in.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from datetime import date
from functools import lru_cache, partial

from html2rdf.errors import InvalidValue, quoted
from html2rdf.lazy_regex import lazy_regex
from html2rdf.terms import XSD
from html2rdf.values.calendars import Calendar, calendar_for, fold_text
from html2rdf.values.date_formats import read_formatted_date
from html2rdf.values.moments import (
    OFFSET_PATTERN,
    ZONE_NAMES,
    Clock,
    Moment,
    lexical_day,
    lexical_zone,
)
from html2rdf.values.written_dates import UnknownWord, read_written_date
from html2rdf.values.written_times import split_time

_BY_PRECISION = ("gYear", "gYearMonth", "date", "dateTime")
TEMPORAL_TYPES = (*_BY_PRECISION, "dateTimeStamp", "time")
"""The names of the XSD datatypes that are read as dates or times."""
TYPES_WITH_TIME = ("dateTime", "dateTimeStamp", "time")
"""The names of the XSD datatypes that hold a time of day."""

_MAX_TEXT_LENGTH = 200
_VARYING_ZONES = frozenset(name for name, offset in ZONE_NAMES.items() if offset is None)
_ISO = lazy_regex(
    r"(?P<year>[0-9]{4})(?P<dash>-?)(?P<month>[0-9]{2})(?P=dash)(?P<day>[0-9]{2})"
    r"(?:(?:t| (?=[0-9:]{8}))(?P<hour>[0-9]{2})(?::?(?P<minute>[0-9]{2})"
    r"(?::?(?P<second>[0-9]{2})(?:[.,](?P<fraction>[0-9]+))?)?)?)?"
    rf"(?P<zone>z|(?(hour) ?{OFFSET_PATTERN}|[-+][0-9]{{2}}:[0-9]{{2}}))?"
)
# The patterns that an error message may suggest for picking a date out of a longer text.
_LAYOUTS = (
    r"\d+[-./]\d+[-./]\d+",
    r"\b\d\d?\w*\.? (?:de )?\w+\.?,? (?:de )?\d{4}",
    r"\w+\.?,? \d\d?\w*,? \d{4}",
)
_UP_TO_TIME = r"\D+[\d:]+(?: ?[AaPp]\.?[Mm]\b)?"
_OTHER_END = lazy_regex(r"[0-9]\w*\.? ?[-–—/&] ?\0|\0 ?[-–—/] ?[0-9]{1,2}(?![0-9:])")
# Pages in these languages often count years from another era (Buddhist or Islamic), and do not
# say so. Years in these ranges are refused.
_OTHER_ERAS = {
    **dict.fromkeys(("th", "lo", "km"), range(2300, 2800)),
    **dict.fromkeys(("fa", "ps", "ar"), range(1200, 1500)),
}


def temporal_reader(
    name: str,
    tag: str | None,
    format: str | None,
    timezone: str | None,
    range_end: str | None,
    header_zone: str | None = None,
) -> Callable[[str], str]:
    """Return a function that turns a date or time text into an N-Triples literal.

    `name` is an XSD datatype such as `date`, `tag` a language tag, and `format` a strptime format.
    `timezone` is the IANA zone of times that have none, and `range_end` the end of a range to read.
    A zone in the text's own label, or else `header_zone`, comes before `timezone`.
    The function raises `InvalidValue` for a text that it cannot read.
    """
    other_era = _OTHER_ERAS.get((tag or "").partition("-")[0], range(0))
    has_time = name in TYPES_WITH_TIME

    def read_any(text: str) -> str:
        if len(text := text.strip()) > _MAX_TEXT_LENGTH:
            raise InvalidValue("is a long text, not a date; pick the date out with `match`")
        stated_zone = header_zone
        try:
            moment = _parse_moment(fold_text(text), tag, format)
        except InvalidValue:
            moment = _parse_among_words(text, tag, format, range_end, has_time=has_time)
            if has_time:
                from html2rdf.values.time_zones import caption_zone

                label = re.split("[0-9]", text, maxsplit=1)[0]
                stated_zone = caption_zone(label, tag, True) or header_zone
        if has_time and (timezone or stated_zone or moment.zone in _VARYING_ZONES):
            from html2rdf.values.time_zones import with_offset

            moment = with_offset(moment, timezone, tag, stated_zone)
        if moment.day and moment.day[0] in other_era:
            raise InvalidValue(
                "may count years from another era; only the Gregorian calendar is read"
            )
        lexical, datatype = _lexical_form(moment, name)
        return f'"{lexical}"^^<{XSD}{datatype}>'

    if name != "date" or format or other_era:
        return read_any

    suffix = f'"^^<{XSD}date>'
    check = date.fromisoformat

    def read_date(text: str) -> str:
        # A fast path for `2020-05-17`, which is already in its lexical form.
        if len(text) == 10 and text[7] == "-":
            try:
                check(text)
            except ValueError:
                return read_any(text)
            return f'"{text}{suffix}'
        return read_any(text)

    return read_date


def _parse_moment(text: str, tag: str | None, format: str | None) -> Moment:
    """Parse a date or time by the given format, as ISO 8601, or as people write it.

    The text must have been through `fold_text`.
    """
    outcome = _moment_or_error(text, tag, format)
    if isinstance(outcome, InvalidValue):
        raise copy(outcome)
    return outcome


@lru_cache(maxsize=4096)
def _moment_or_error(text: str, tag: str | None, format: str | None) -> Moment | InvalidValue:
    """Parse a text only once, though the search for a label or a range tries it again."""
    try:
        return _parse_new_moment(text, tag, format)
    except InvalidValue as error:
        return copy(error)  # A copy has no traceback, which would keep the page in memory.


def _parse_new_moment(text: str, tag: str | None, format: str | None) -> Moment:
    if format and (moment := _parse_with_format(text, format, calendar_for(tag))):
        return moment
    iso = _ISO.fullmatch(text)
    if iso and (iso["dash"] or not format):
        return _from_iso(iso)
    if format:
        raise InvalidValue(
            f"does not follow the format {quoted(format)}; correct `format` or `locale`"
        )
    return read_written_date(text, calendar_for(tag))


def _parse_among_words(
    text: str, tag: str | None, format: str | None, range_end: str | None, *, has_time: bool
) -> Moment:
    """Parse a date or time that has a label or brackets, or is one end of a range.

    Without `range_end`, a range is accepted only if it is on one day, and the datatype has no time.
    """
    from html2rdf.values.date_ranges import is_on_one_day
    from html2rdf.values.ranges import RANGE_ENDS, USE_RANGE

    found = _moment_or_range(text, tag, format, has_time=has_time)
    if isinstance(found, Moment):
        return found
    if range_end:
        return found[RANGE_ENDS.index(range_end)]
    if not has_time and is_on_one_day(*found):
        return found[0]
    raise InvalidValue(f"is a range; {USE_RANGE}")


@lru_cache(maxsize=4096)
def _moment_or_range(
    text: str, tag: str | None, format: str | None, *, has_time: bool
) -> Moment | tuple[Moment, Moment]:
    """Parse a labelled date, or a range. The rules for the two ends share the cached result."""
    from html2rdf.values.date_labels import without_brackets
    from html2rdf.values.date_ranges import read_range

    calendar, parse = calendar_for(tag), partial(_parse_labelled, tag=tag, format=format)
    folded = without_brackets(fold_text(text))
    try:
        return parse(folded)
    except InvalidValue as error:
        failure = error
    if re.search("[0-9]", folded) and (ends := read_range(folded, calendar, parse)):
        return ends
    if isinstance(failure, UnknownWord):
        raise InvalidValue(f"{failure}; {_remedy_for_unknown_word(text, calendar, has_time)}")
    raise failure


def _parse_labelled(text: str, tag: str | None, format: str | None) -> Moment:
    """Parse a date or time that may have a label before it, such as `filed 3 may 2020`."""
    from html2rdf.values.date_labels import names_the_date, split_label

    try:
        return _parse_moment(text, tag, format)
    except InvalidValue:
        label, rest = split_label(text, calendar_for(tag))
        if label:
            moment = _parse_moment(rest, tag, format)
            if len(moment.day) == 3 or names_the_date(label, calendar_for(tag)):
                return moment
        raise


def _remedy_for_unknown_word(text: str, calendar: Calendar, has_time: bool) -> str:
    """Return the advice for a date among unknown words, such as `before 3 May 2020`.

    A `match` pattern is suggested only after it has been tried on the text, and never if it would
    pick one end of a range, or drop a time that the datatype holds.
    """
    for layout in _LAYOUTS:
        if len(re.findall(layout, text)) == 1 and not _OTHER_END.search(re.sub(layout, "\0", text)):
            for pattern in (layout, layout + ".*", layout + _UP_TO_TIME):
                with suppress(InvalidValue, IndexError):
                    picked = read_written_date(fold_text(re.findall(pattern, text)[0]), calendar)
                    if not has_time or _is_whole_time(picked, fold_text(text), calendar):
                        return f"if the other words may be dropped, use `match: '{pattern}'`"
    return "set `locale` or `format` or, if that word may be dropped, use `match`"


def _is_whole_time(picked: Moment, text: str, calendar: Calendar) -> bool:
    """Return whether a moment has the time and zone of the text it was picked from, if any."""
    rest, clock, zone = split_time(text, calendar)
    has_second_time = clock and split_time(rest, calendar)[1]
    return (clock, zone) == (picked.clock, picked.zone) and not has_second_time


def _parse_with_format(text: str, format: str, calendar: Calendar) -> Moment | None:
    """Parse a text by a strptime format, or return `None` if it does not match.

    A format for just a date also matches a text that adds a weekday or a time.
    """
    if moment := read_formatted_date(text, format, calendar):
        return moment
    try:
        rest, clock, zone = split_time(text, calendar)
    except InvalidValue:
        return None
    moment = read_formatted_date(calendar.without_outer_fillers(rest), format, calendar)
    if not moment or moment.clock or len(moment.day) < 3:
        return None
    return Moment(moment.day, clock, zone or moment.zone)


def _from_iso(iso: re.Match[str]) -> Moment:
    year, month, day, hour, minute, second, fraction, zone = iso.group(
        "year", "month", "day", "hour", "minute", "second", "fraction", "zone"
    )
    clock = Clock(int(hour), int(minute or 0), int(second or 0), fraction or "") if hour else None
    return Moment((int(year), int(month), int(day)), clock, zone or "")


def _lexical_form(moment: Moment, name: str) -> tuple[str, str]:
    """Return the XSD lexical form of a date or time, and the name of its datatype.

    The datatype is `name`, or a less precise one if the date lacks a part.
    """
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
    # `2020`, `2020-05` and `2020-05-17` have 4, 7 and 10 characters.
    return day[: 1 + 3 * precision] + zone, _BY_PRECISION[precision - 1]
