"""Reads both ends of a range of dates or times, such as `3–5 May 2020` or `7:00 - 9:00 PM`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.calendars import Calendar, fold_text
from html2rdf.values.date_labels import is_label, split_label
from html2rdf.values.moments import Clock, Moment, lexical_day
from html2rdf.values.ranges import range_splits, without_from
from html2rdf.values.written_dates import numbers_and_months
from html2rdf.values.written_times import minutes_between, split_time, split_time_range

Parser = Callable[[str], Moment]
"""A function that parses one date or time in the rule's format, or raises `InvalidValue`."""
_Day = tuple[int, ...]

# The null character stands where a rule has cut the text.
_HALF_DAY_THAT_MATTERS = lazy_regex(
    r"(?i)(?<![0-9:])(?:(?:0?[1-9]|1[01])(?:[:.][0-9]{2}){1,2}\0\s?(p)|12[:.][0-9:]+\0\s?(a))\.?m\b"
)
_MAX_END_LENGTH = 40
# A range may pass midnight if it lasts for a night (`5pm-9am`), or for a long day that ends in the
# small hours (`6am-2am`).
_LONGEST_NIGHT_HOURS = 16
_LONGEST_DAY_HOURS = 20
_LAST_SMALL_HOUR = 6
_ENDS_BEFORE_START = "ends before it starts; write both ends in full with `replace`"
_ISO_INTERVAL = lazy_regex(r"^([0-9]{4}-[0-9]{2}[^/]*)/(?=[0-9])")
_SHORT_NUMBER = lazy_regex(r"(?<![0-9])[0-9]{1,2}(?![0-9])")
_HAN_UNIT = lazy_regex(r"[月월日일号號]")


def read_range(text: str, calendar: Calendar, parse: Parser) -> tuple[Moment, Moment] | None:
    """Return the start and the end of a range of dates or times, or `None` if a text is no range.

    The text must have been through `fold_text`. Raises `InvalidValue` for a range with an end that
    is unclear or comes before the start.
    """
    failure: InvalidValue | None = None
    splits = list(range_splits(_ISO_INTERVAL.sub(r"\1 – ", text)))
    for read in (_range_of_times, _range_of_dates):
        for left, right in splits:
            try:
                if ends := read(left, right, calendar, parse):
                    return ends
            except _UnclearRange as error:
                failure = failure or error
            except InvalidValue as error:
                # The advice to set a format holds for the whole range.
                failure = failure or (error if "swapped" in str(error) else None)
    if failure:
        raise failure
    return None


def is_on_one_day(start: Moment, end: Moment) -> bool:
    """Return whether a range belongs to the day of its start, as `10 pm - 2 am` still does."""
    if start.day == end.day:
        return True
    is_overnight = start.clock and end.clock and end.clock < start.clock
    return bool(is_overnight) and _next_day(start.day) == end.day


def with_rest_of_range(text: str, raw: str, calendar: Calendar) -> str | None:
    """Return the range that a rule cut a time from, if the range says am or pm only at its end.

    For `7:00` from `Doors 7:00 - 9:00 PM daily`, the result is `7:00 – 9:00 pm`. A single time that
    was cut from its own pm gets that back.
    """
    _, is_found, after = raw.partition(text)
    folded = fold_text(text)
    if is_found and (own := _HALF_DAY_THAT_MATTERS.search(f"{folded}\0{after[:6]}")):
        return f"{folded} {own[1] or own[2]}m"
    for left, right in range_splits(fold_text(text + after[:_MAX_END_LENGTH])) if is_found else ():
        if left == folded and (found := split_time_range(left, right, calendar)):
            end = right.removesuffix(found.tail)
            return f"{left} – {end}" if found.has_half_day else None
    return None


class _UnclearRange(InvalidValue):
    """The error for a text that is a range, but whose ends cannot be trusted."""


def _range_of_times(
    left: str, right: str, calendar: Calendar, parse: Parser
) -> tuple[Moment, Moment] | None:
    """Read a range whose dash stands between two times. Its date may be on either side, or both."""
    if not (found := split_time_range(left, right, calendar)):
        return None
    head, start, end, tail, has_half_day = found
    assert start.clock and end.clock
    first: _Day = ()
    last: _Day = ()
    if re.search("[0-9]", rest := f"{without_from(head)} {tail}".strip(" ,:|@-–—")):
        first, last = _days_around_times(head, tail, rest, calendar, parse)
    elif rest and (tail.strip(" .") or not is_label(without_from(head), calendar)):
        return None
    if first == last and end.clock < start.clock:
        if start.clock.hour <= 12 and end.clock.hour and not has_half_day:
            raise _UnclearRange("ends before it starts; add the am or pm with `replace`")
        if first and not _may_be_overnight(start.clock, end.clock):
            raise _UnclearRange(_ENDS_BEFORE_START)
        last = first and _next_day(first)
    return start._replace(day=first), end._replace(day=last)


def _may_be_overnight(start: Clock, end: Clock) -> bool:
    """Return whether a range whose end is earlier than its start is likely to pass midnight."""
    longest = _LONGEST_DAY_HOURS if end.hour <= _LAST_SMALL_HOUR else _LONGEST_NIGHT_HOURS
    return minutes_between(start, end) <= 60 * longest


def _days_around_times(
    head: str, tail: str, rest: str, calendar: Calendar, parse: Parser
) -> tuple[_Day, _Day]:
    """Return the first and last day of a range of times, from the text around the times."""
    try:
        first = last = parse(rest)
    except InvalidValue:
        # `3–5 May, 10:00–18:00` has a second range. `3 May 10:00 – 18:00 5 May` has only one.
        sides = [*range_splits(rest), (head.strip(" ,"), tail.strip(" ,"))]
        for left, right in sides:
            with suppress(InvalidValue):
                if ends := _range_of_dates(left, right, calendar, parse):
                    first, last = ends
                    break
        else:
            raise
    if first.clock or last.clock or len(first.day) < 3 or len(last.day) < 3:
        raise InvalidValue("has a time but no day")
    return first.day, last.day


def _next_day(day: _Day) -> _Day:
    try:
        return (date.fromisoformat(lexical_day(day)) + timedelta(1)).timetuple()[:3]
    except OverflowError:
        raise InvalidValue("is a date that does not exist") from None


def _range_of_dates(
    left: str, right: str, calendar: Calendar, parse: Parser
) -> tuple[Moment, Moment] | None:
    """Read a range with a full or partial date on each side. Each side may have a time too."""
    left = split_label(_without_opening(left), calendar)[1]
    start, end = _parsed(left, parse), _parsed(right, parse)
    if not (start and end and start.day and end.day):
        (left, clock, zone), (right, end_clock, end_zone) = (
            split_time(side, calendar) for side in (left, right)
        )
        if not (left and right and (days := _shared_days(left, right, calendar, parse))):
            return None
        start, end = Moment(days[0], clock, zone), Moment(days[1], end_clock, end_zone)
    for moment in (start, end):
        lexical_day(moment.day)
    if start.day[: len(end.day)] > end.day:
        raise _UnclearRange(_ENDS_BEFORE_START)
    if start.clock and end.clock:
        is_one_zone = start.zone == end.zone or not (start.zone and end.zone)
        if start.day == end.day and end.clock < start.clock and is_one_zone:
            raise _UnclearRange(_ENDS_BEFORE_START)
        return start._replace(zone=start.zone or end.zone), end._replace(
            zone=end.zone or start.zone
        )
    return start, end


def _without_opening(text: str) -> str:
    """Remove the "from" before a range's first date, but not the `de` inside `3 de mayo`."""
    label, colon, rest = text.partition(": ")
    words = re.split("(?=[0-9])", rest if colon else label, maxsplit=1)
    opened = " ".join([without_from(words[0]), *words[1:]]).strip()
    return f"{label}: {opened}" if colon else opened


def _parsed(text: str, parse: Parser) -> Moment | None:
    try:
        return parse(text)
    except InvalidValue:
        return None


def _shared_days(
    left: str, right: str, calendar: Calendar, parse: Parser
) -> tuple[_Day, _Day] | None:
    """Return the dates on both sides of a dash. Each takes the parts that it lacks from the other.

    Returns `None` if the two sides do not make two dates.
    """
    (first, has_year), (last, end_has_year) = (
        _stated_parts(left, right, calendar, parse),
        _stated_parts(right, left, calendar, parse),
    )
    if not (has_year or end_has_year):
        return None
    if len(first) == 1 and has_year and last.keys() == {"day"} and len(right) == 2:
        # `1990–95` and `1999–00` shorten their second year.
        year = first["year"]
        is_next_century = year % 100 >= 90 and last["day"] <= 10
        return (year,), (year - year % 100 + last["day"] + (100 if is_next_century else 0),)
    if ("day" in first) != ("day" in last) or not (first.keys() | last.keys()) >= {"month"}:
        return None
    if first.keys() == {"year"} or last.keys() == {"year"}:
        return None
    start, end = last | first, first | last
    days = [
        tuple(parts[n] for n in ("year", "month", "day") if n in parts) for parts in (start, end)
    ]
    if start["month"] > end["month"] and not (has_year and end_has_year):
        # `30 Dec – 2 Jan 2021` starts in the year before.
        if has_year:
            return days[0], (start["year"] + 1, *days[1][1:])
        return (end["year"] - 1, *days[0][1:]), days[1]
    return days[0], days[1]


def _stated_parts(
    text: str, other: str, calendar: Calendar, parse: Parser
) -> tuple[dict[str, int], bool]:
    """Return the year, month and day that one side of a range states, and whether it has a year.

    `other` is the other side, which shows the order of the day and the month in `3.5.`.
    """
    names = ("year", "month", "day")
    if (whole := _parsed(text, parse)) and whole.day and not whole.clock:
        return dict(zip(names, whole.day, strict=False)), True
    numbers, months = numbers_and_months(_HAN_UNIT.sub(" ", text), calendar)
    years = [int(number) for number in numbers if len(number) == 4]
    short = [number for number in numbers if len(number) <= 2]
    if len(short) == 2 and not months:
        if years:
            parse(text)  # This raises the error that says what is wrong with the date.
        # The numbers take the places of the other side's day and month.
        numbers_left: Iterator[str] = iter(short)
        day = parse(_SHORT_NUMBER.sub(lambda own: next(numbers_left, own[0]), other)).day
        return dict(zip(names[1:], day[1:], strict=False)), False
    parts = {"year": years, "month": months, "day": list(map(int, short))}
    if len(years) + len(short) < len(numbers) or any(len(found) > 1 for found in parts.values()):
        raise InvalidValue("is not one end of a range")
    return {name: found[0] for name, found in parts.items() if found}, bool(years)
