"""Finds the time of day and its time zone in a text."""

import re
from functools import lru_cache
from typing import NamedTuple

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.calendars import Calendar, phrase_pattern
from html2rdf.values.moments import OFFSET_PATTERN, ZONE_NAMES, Clock, Moment, hour_of_day

ZONE_PATTERN = rf"(?:(?:gmt|utc) ?)?{OFFSET_PATTERN}(?![0-9])|{phrase_pattern(ZONE_NAMES)}"
"""A regular expression for a time zone in lower case, such as `cet`, `+02:00` or `utc-5`."""
# Words for "at" before a time. They are accepted even if the page does not state its language.
_LEAD_IN = "um|a las?|a les|alle(?: ore)?|ore|as|a|om|klo?|o|godz|v|в|о|luc|saat"
_HAN_CLOCK = lazy_regex(
    r"([0-9]{1,2}) ?[時时点點시](?: ?([0-9]{1,2}) ?[分분](?: ?([0-9]{1,2}) ?[秒초])?)?"
)
# 晚上12 ("twelve at night") is not matched: that midnight may start the day or end it.
_HAN_AFTERNOON = lazy_regex(r"(?:晚上|傍晚)(?! ?12)|中午(?= ?12)")
_NAMED_HOUR = lazy_regex(r"\b(?:12(?::00)? )?noon\b")
_CLOSING_ZONE = lazy_regex(rf" \(({ZONE_PATTERN})\)$")
_YEAR = lazy_regex(r"[0-9]{4}")
# CST names several zones, but in a mail date RFC 2822 makes it US Central time.
_MAIL_DATE_IN_CST = lazy_regex(r"^((?:[a-z]{3}, )?\d\d? [a-z]{3} \d{4} [\d:]+) cst$")


def split_time(text: str, calendar: Calendar) -> tuple[str, Clock | None, str]:
    """Take the time of day out of a text, and return (remaining text, time, time zone).

    The text must have been through `fold_text`. Without a time, the result is `(text, None, "")`.
    """
    text = _MAIL_DATE_IN_CST.sub(r"\1 -0600", _with_times_in_digits(text))
    pattern = _time_pattern(calendar)
    found = pattern.search(text)
    while found and not _is_time(found):
        found = pattern.search(text, found.end("hour"))
    if not found:
        return text, None, ""
    zone = found["zone"] or ""
    if zone.startswith("-") and not found["second"] and not re.search(r" -\d{4}", found[0]):
        raise InvalidValue("may be a range of times; pick one out with `match`, or set `format`")
    clock = _clock(found, _half_day(found, calendar))
    head, tail = text[: found.start()].rstrip(" ,:-–—"), text[found.end() :]
    if not head:
        # Wikis sign with `10:30, 3 March 2020 (UTC)`.
        if not zone and (last := _CLOSING_ZONE.search(tail)):
            tail, zone = tail[: last.start()], last[1]
        tail = tail.lstrip(" ,-–—")
    return f"{head} {tail}".strip(), clock, zone


class TimeRange(NamedTuple):
    """The two times of a range such as `7 - 9 pm`, and the texts before and after them."""

    head: str
    start: Moment
    end: Moment
    tail: str
    has_half_day: bool
    """Whether the text says am or pm."""


def split_time_range(left: str, right: str, calendar: Calendar) -> TimeRange | None:
    """Read the times on both sides of a range's dash, or return `None` if two are not there.

    `left` and `right` must have been through `fold_text`. The times share their zone. A time
    without am or pm takes the one that gives the shortest range: `11 - 1 pm` starts at 11 am.
    """
    pattern = _time_pattern(calendar)
    left = _with_times_in_digits(left)
    right = _with_times_in_digits(re.sub(r"^(?:12 )?midnight", "12 am", right))
    first = next((found for found in pattern.finditer(left) if found.end() == len(left)), None)
    if not first or not (second := pattern.match(right)):
        return None
    halves = _half_day(first, calendar), _half_day(second, calendar)
    if not _is_time(first):
        # A bare number is an hour only beside a sure time, and not at the end of `2020-05-03`.
        is_sure = halves[1] is not None or second["unit"] or first["mark"] == second["mark"] == "."
        if not is_sure or left[: first.start()][-1:] not in ("", " ", "(", ","):
            return None
    elif not (_is_time(second) or second["mark"] or (halves[0] is not None and second[0] == right)):
        return None
    start, end = _clock(first, halves[0]), _clock(second, halves[1])
    if halves[0] is None and halves[1] is not None:
        start = min(_both_halves(start), key=lambda clock: minutes_between(clock, end))
    elif halves[1] is None and halves[0] is not None:
        end = min(_both_halves(end), key=lambda clock: minutes_between(start, clock))
    return TimeRange(
        left[: first.start()],
        Moment((), start, first["zone"] or second["zone"] or ""),
        Moment((), end, second["zone"] or first["zone"] or ""),
        right[second.end() :],
        halves != (None, None),
    )


def _both_halves(clock: Clock) -> list[Clock]:
    """Return the times that a time without am or pm may stand for."""
    if not 0 < clock.hour <= 12:
        return [clock]
    return [clock._replace(hour=clock.hour % 12 + half_day) for half_day in (0, 12)]


def minutes_between(start: Clock, end: Clock) -> int:
    """Return the length of a range of times, which may pass midnight. Equal times are a day."""
    day = 24 * 60
    return (60 * (end.hour - start.hour) + end.minute - start.minute) % day or day


def _half_day(time: re.Match[str], calendar: Calendar) -> int | None:
    return calendar.half_days.get(time["before"] or time["after"])


def _clock(time: re.Match[str], half_day: int | None) -> Clock:
    return Clock(
        hour_of_day(int(time["hour"]), half_day),
        int(time["minute"] or 0),
        int(time["second"] or 0),
        time["fraction"] or "",
    )


def _with_times_in_digits(text: str) -> str:
    """Rewrite "noon", and Chinese, Japanese and Korean times, as digits with colons."""
    if not text.isascii():
        text = _HAN_AFTERNOON.sub("下午", _HAN_CLOCK.sub(_with_colons, text))
    return _NAMED_HOUR.sub("12:00", text)


def _with_colons(han_time: re.Match[str]) -> str:
    """Rewrite a matched Chinese, Japanese or Korean time: `3時5分` becomes `3:05:00`."""
    hour, minute, second = han_time.groups("")
    return f"{hour}:{minute:0>2}:{second:0>2}"


def _is_time(found: re.Match[str]) -> bool:
    """Return whether a match of the time pattern is really a time, and not another number.

    `10.30` may be part of a date, and a lone `10` may be a day.
    """
    if found["before"] or found["after"] or found["unit"]:
        return True
    if found["mark"] != ".":
        return bool(found["mark"])
    return bool(_YEAR.search(found.string, 0, found.start()) or found[0] == found.string)


@lru_cache(maxsize=64)
def _time_pattern(calendar: Calendar) -> re.Pattern[str]:
    """Return the regular expression for a time of day in a locale, such as `at 3:30 pm cet`."""
    return re.compile(
        rf"(?:(?:(?<![^\W\d])(?:{phrase_pattern(calendar.before_times)}|{_LEAD_IN})\.?|@) ?)?"
        rf"(?:(?P<before>{phrase_pattern(calendar.leading_half_days)})\.? ?)?"
        r"(?<![0-9:/])(?<![0-9][.])(?P<hour>[0-9]{1,2})"
        r"(?:(?P<mark>[:.]| ?h ?)(?P<minute>[0-9]{2})"
        r"(?:[:.](?P<second>[0-9]{2})(?:[.,](?P<fraction>[0-9]+))?)?)?(?![.:/]?[0-9])"
        # In the German `12:30 am 3. Mai`, "am" means "on" and is no half of the day.
        rf"(?: ?(?P<after>{phrase_pattern(calendar.half_days)})"
        r"(?![^\W\d]| [0-9]{1,2}\.)\.?)?"
        r"(?: ?(?P<unit>uhr|uur|hrs|hs|h|hod|sati|uri|val|น|ч)\b\.?)?"
        rf"(?: ?(?P<bracket>\()?(?P<zone>{ZONE_PATTERN})(?(bracket)\))(?:(?<=[0-9]) \([a-z ]+\))?)?"
    )
