"""Reads dates as people write them, such as `3rd May 2020` or `17.05.2020`.

Every word must be understood, so `c. 1900` is refused rather than read as 1900.
"""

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
# By its count of digits, a number in a date is a year (y), or a day or month (n).
_LAYOUT_LETTERS = {1: "n", 2: "n", 4: "y"}
_OPEN_RANGE = lazy_regex(r"^[ (]*[-/]|[-/][ .)]*$|\.\.")
_SPAN_OF_YEARS = lazy_regex(r"[0-9]{4} ?[-/] ?[0-9]{2}(?![0-9])")
_BEFORE_CHRIST = lazy_regex(r"\b(?:b\.? ?c\.?e?|v\.? ?chr|av\.? ?j|a\. ?c|до н)\b|公元前|紀元前")
_RELATIVE = lazy_regex(r"\b(?:ago|today|yesterday|tomorrow|just now)\b")
_IF_ABSENT = "if it stands for no value, list it under `missing`"
_SET_FORMAT = "set `format`, such as"


class UnknownWord(InvalidValue):
    """The error for a date that contains a word which is not understood.

    The caller adds the advice to the message, because that depends on the original text.
    """


def read_written_date(text: str, calendar: Calendar) -> Moment:
    """Parse a date, a time or both as people write them, or raise `InvalidValue`.

    The text must have been through `fold_text`.
    """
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
    day = _read_day(text, calendar)
    if clock and len(day) < 3:
        raise InvalidValue("has a time but no day; pick the date or the time out with `match`")
    return Moment(day, clock, zone)


def _read_day(text: str, calendar: Calendar) -> tuple[int, ...]:
    """Return (year, month, day) for a date without a time, as far as the text states them."""
    text = _ORDINAL.sub(lambda found: _without_ordinal(found, calendar), text)
    numbers, months = _find_numbers_and_months(text, calendar)
    if not numbers:
        raise InvalidValue(f"is not a date: it has no year; {_IF_ABSENT}")
    if len(months) > 1 or len(numbers) + len(months) > 3:
        raise InvalidValue("holds more than one date; pick one out with `match`")
    if months:
        if _SPAN_OF_YEARS.search(text):
            raise InvalidValue("may be a range of years; pick one date out with `match`")
        return _date_with_month_name([number[0] for number in numbers], months[0])
    return _numeric_date(text[numbers[0].start() : numbers[-1].end()])


def numbers_and_months(text: str, calendar: Calendar) -> tuple[list[str], list[int]]:
    """Return the numbers in a part of a date, such as `May 3rd`, and the months that it names.

    Raises `InvalidValue` for a word that does not belong in a date.
    """
    text = _ORDINAL.sub(lambda found: _without_ordinal(found, calendar), text)
    numbers, months = _find_numbers_and_months(text, calendar)
    return [number[0] for number in numbers], months


def _find_numbers_and_months(
    text: str, calendar: Calendar
) -> tuple[list[re.Match[str]], list[int]]:
    """Return the numbers in a date, and the months (1 to 12) that it names in words.

    Weekdays and filler words are skipped. Any other word raises `InvalidValue`.
    """
    numbers: list[re.Match[str]] = []
    months: list[int] = []
    # `mar.` is both Tuesday and March in Spanish and French.
    months_or_weekdays: list[int] = []
    for token in calendar.token.finditer(text):
        word = token["phrase"] or token["other"]
        if token["number"]:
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
    return numbers, months


def _without_ordinal(found: re.Match[str], calendar: Calendar) -> str:
    """Return the digits of a matched ordinal number without its ending: `3rd` becomes `3 `."""
    # In `3-Jan`, "-jan" is a month, though Hungarian ordinals end in the same way.
    return found[0] if found[2] in calendar.months else f"{found[1]} "


def _date_with_month_name(numbers: list[str], month: int) -> tuple[int, ...]:
    """Return (year, month, day) or (year, month) from the numbers beside a month name.

    The number with the most digits is the year.
    """
    *days, year = sorted(numbers, key=len)
    if len(year) != 4 and not (len(year) == 3 and days and numbers[-1] == year):
        raise InvalidValue(f'has no year in full; if it has a short one, {_SET_FORMAT} "%d %b %y"')
    if days and len(days[0]) > 2:
        raise InvalidValue("holds more than one year; pick one date out with `match`")
    return int(year), month, *map(int, days)


def _numeric_date(text: str) -> tuple[int, ...]:
    """Return (year, month, day) for a date in digits, such as `17.05.2020`, `2020-05` or `2020`.

    Raises `InvalidValue` if the order is unclear, as in `03/04/2020`.
    """
    found = _NUMERIC.fullmatch(text)
    parts = [part for part in found.group(1, 3, 4, 5) if part] if found else []
    mark = found[2] if found else None
    layout = "".join([_LAYOUT_LETTERS.get(len(part), "?") for part in parts])
    if layout not in ("y", "yn", "ny", "ynn", "nny"):
        example = "%d/%m/%y".replace("/", mark or "/")
        raise InvalidValue(f'is not one date with a year of four digits; {_SET_FORMAT} "{example}"')
    numbers = tuple(map(int, parts))
    if layout == "nny":
        first, second, year = numbers
        if first != second and 0 < first <= 12 and 0 < second <= 12:
            raise InvalidValue(
                "has a day and a month that could be swapped; "
                f'set `format: "%d{mark}%m{mark}%Y"` or `format: "%m{mark}%d{mark}%Y"`'
            )
        return (year, second, first) if first > 12 else (year, first, second)
    # `2010.11` may be a decimal, and `2010/11` the season from 2010 to 2011.
    if layout == "yn" and mark != "-" and (mark == "." or (numbers[0] + 1) % 100 == numbers[1]):
        raise InvalidValue(f'may be a season or a decimal; for a month, set `format: "%Y{mark}%m"`')
    return numbers[::-1] if layout == "ny" else numbers
