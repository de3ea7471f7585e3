"""Dates as people write them. Every word must be understood, so `c. 1900` is not 1900."""

import re

from html2rdf.errors import InvalidValue, quoted
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.calendars import Calendar
from html2rdf.values.moments import Moment
from html2rdf.values.written_times import split_time

_HAN_DATE = lazy_regex(
    r"([0-9]{4}) ?[年년](?: ?([0-9]{1,2}) ?[月월](?: ?([0-9]{1,2}) ?[日일号號]"
    r"(?: ?\(?(?:(?:星期|周|週)[一二三四五六日天]|[月火水木金土日](?:曜日?)?"
    r"|[월화수목금토일](?:요일)?)\)?)?)?)?"
)
_ORDINAL = lazy_regex(
    r"(?<![0-9])([0-9]{1,2})"
    r"(?:\.?[º°ª]|[-:]?(st|nd|rd|th|er|ᵉʳ|eme|ste|de|e|a|o|j?[ae]n?|го|ое|е|η|ης)(?![^\W\d]))"
)
_NUMERIC = lazy_regex(r"([0-9]+) ?([-/.]) ?([0-9]+)(?: ?\2 ?([0-9]+))?|([0-9]+)")
_OPEN_RANGE = lazy_regex(r"^[ (]*[-/]|[-/][ .)]*$|\.\.")
_SPAN_OF_YEARS = lazy_regex(r"[0-9]{4} ?[-/] ?[0-9]{2}(?![0-9])")
_BEFORE_CHRIST = lazy_regex(r"\b(?:b\.? ?c\.?e?|v\.? ?chr|av\.? ?j|a\. ?c|до н)\b|公元前|紀元前")
_RELATIVE = lazy_regex(r"\b(?:ago|today|yesterday|tomorrow|just now)\b")
_IF_ABSENT = "if it stands for no value, list it under `missing`"
_SET_FORMAT = "set `format`, such as"


class UnknownWord(InvalidValue):
    """Its message lacks the remedy, which depends on the text as the page wrote it."""


def read_written(text: str, calendar: Calendar) -> Moment:
    """Read a folded text."""
    text = _HAN_DATE.sub(lambda found: "-".join(filter(None, found.groups())) + " ", text)
    text, clock, zone = split_time(text, calendar)
    if clock and not text:
        return Moment((), clock, zone)
    if _OPEN_RANGE.search(text):
        raise InvalidValue(
            "may be a range or a year BC; if it is a range, pick one date out with `match`"
        )
    if _BEFORE_CHRIST.search(text):
        raise InvalidValue("is a year BC, and only later ones are read; keep it as text")
    if _RELATIVE.search(text):
        raise InvalidValue(
            "counts from the day that the page was made; read a full date, or keep it as text"
        )
    day = _day(text, calendar)
    if clock and len(day) < 3:
        raise InvalidValue("has a time but no day; pick the date or the time out with `match`")
    return Moment(day, clock, zone)


def _day(text: str, calendar: Calendar) -> tuple[int, ...]:
    text = _ORDINAL.sub(lambda found: _without_ordinal(found, calendar), text)
    numbers: list[re.Match[str]] = []
    months: list[int] = []
    # `mar.` is both Tuesday and March in Spanish and French.
    months_or_weekdays: list[int] = []
    for token in calendar.token.finditer(text):
        word = token[1] or token[4]
        if token[2]:
            numbers.append(token)
        elif word in calendar.fillers:
            if word in calendar.months:
                is_range = text[token.end() :].lstrip(". ").startswith(("-", "/"))
                (months if is_range else months_or_weekdays).append(calendar.months[word])
        elif word:
            month = calendar.month(word)
            if month is None and not re.search("[0-9]", text):
                raise InvalidValue(f"is not a date: it has no year; {_IF_ABSENT}")
            if month is None:
                raise UnknownWord(
                    f"is not one date in locale {calendar.tag}, because of {quoted(word, 20)}"
                )
            months.append(month)
    if not months and len(numbers) < 3:
        months = months_or_weekdays[-1:]
    if not numbers:
        raise InvalidValue(f"is not a date: it has no year; {_IF_ABSENT}")
    if len(months) > 1 or len(numbers) + len(months) > 3:
        raise InvalidValue("holds more than one date; pick one out with `match`")
    if months:
        if _SPAN_OF_YEARS.search(text):
            raise InvalidValue("may be a range of years; pick one date out with `match`")
        return _with_month_name([number[0] for number in numbers], months[0])
    return _in_figures(text[numbers[0].start() : numbers[-1].end()])


def _without_ordinal(found: re.Match[str], calendar: Calendar) -> str:
    # In `3-Jan`, "-jan" is a month, though Hungarian ordinals end in the same way.
    return found[0] if found[2] in calendar.months else f"{found[1]} "


def _with_month_name(numbers: list[str], month: int) -> tuple[int, ...]:
    *days, year = sorted(numbers, key=len)
    if len(year) != 4 and not (len(year) == 3 and days and numbers[-1] == year):
        raise InvalidValue(f'has no year in full; if it has a short one, {_SET_FORMAT} "%d %b %y"')
    if days and len(days[0]) > 2:
        raise InvalidValue("holds more than one year; pick one date out with `match`")
    return int(year), month, *map(int, days)


def _in_figures(text: str) -> tuple[int, ...]:
    found = _NUMERIC.fullmatch(text)
    parts = [part for part in found.group(1, 3, 4, 5) if part] if found else []
    sizes = "".join("y" if len(part) == 4 else "n" if len(part) < 3 else "?" for part in parts)
    if not found or sizes not in ("y", "yn", "ny", "ynn", "nny"):
        example = "%d/%m/%y".replace("/", found[2] or "/" if found else "/")
        raise InvalidValue(f'is not one date with a year of four digits; {_SET_FORMAT} "{example}"')
    numbers, mark = tuple(map(int, parts)), found[2]
    if sizes == "nny":
        first, second, year = numbers
        if first != second and 0 < first <= 12 and 0 < second <= 12:
            raise InvalidValue(
                "has a day and a month that could be swapped; "
                f'set `format: "%d{mark}%m{mark}%Y"` or `format: "%m{mark}%d{mark}%Y"`'
            )
        return (year, second, first) if first > 12 else (year, first, second)
    if sizes == "yn" and mark != "-" and (mark == "." or (numbers[0] + 1) % 100 == numbers[1]):
        raise InvalidValue(f'may be a season or a decimal; for a month, set `format: "%Y{mark}%m"`')
    return numbers[::-1] if sizes == "ny" else numbers
