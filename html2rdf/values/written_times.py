"""Finds the time of day and its time zone in a text."""

import re
from functools import lru_cache

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.calendars import Calendar, phrase_pattern
from html2rdf.values.moments import OFFSET_PATTERN, ZONE_NAMES, Clock, hour_of_day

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
    text = _HAN_CLOCK.sub(_with_colons, text)
    text = _HAN_AFTERNOON.sub("下午", text)
    text = _MAIL_DATE_IN_CST.sub(r"\1 -0600", _NAMED_HOUR.sub("12:00", text))
    pattern = _time_pattern(calendar)
    found = pattern.search(text)
    while found and not _is_time(found):
        found = pattern.search(text, found.end("hour"))
    if not found:
        return text, None, ""
    zone = found["zone"] or ""
    if zone.startswith("-") and not found["second"] and not re.search(r" -\d{4}", found[0]):
        raise InvalidValue("may be a range of times; pick one out with `match`, or set `format`")
    half_day = calendar.half_days.get(found["before"] or found["after"])
    clock = Clock(
        hour_of_day(int(found["hour"]), half_day),
        int(found["minute"] or 0),
        int(found["second"] or 0),
        found["fraction"] or "",
    )
    head, tail = text[: found.start()].rstrip(" ,:-–—"), text[found.end() :]
    if not head:
        # Wikis sign with `10:30, 3 March 2020 (UTC)`.
        if not zone and (last := _CLOSING_ZONE.search(tail)):
            tail, zone = tail[: last.start()], last[1]
        tail = tail.lstrip(" ,-–—")
    return f"{head} {tail}".strip(), clock, zone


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
