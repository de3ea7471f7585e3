"""Chooses the XSD datatype for the value of a `time` element."""

import re
from datetime import date

from html2rdf.terms import XSD, literal

_ZONE = r"(?:Z|[-+](?:(?:0[0-9]|1[0-3]):[0-5][0-9]|14:00))?"
_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?"
_FORM = re.compile(
    rf"(?:(?P<date>{_DAY})|(?P<dateTime>{_DAY}T{_TIME})|(?P<time>{_TIME})"
    rf"|(?P<gYearMonth>[0-9]{{4}}-(?:0[1-9]|1[0-2]))|(?P<gYear>[0-9]{{4}})){_ZONE}"
    r"|(?P<duration>-?P(?=.)(?:[0-9]+Y)?(?:[0-9]+M)?(?:[0-9]+D)?"
    r"(?:T(?=.)(?:[0-9]+H)?(?:[0-9]+M)?(?:[0-9]+(?:\.[0-9]+)?S)?)?)"
).fullmatch


def time_literal(text: str) -> str | None:
    """Return a typed literal for a date, time or duration in XSD's form, or else `None`.

    `2020-05` becomes an xsd:gYearMonth, and `PT1H` an xsd:duration.
    """
    text = text.strip()
    form = _FORM(text)
    if not form:
        return None
    if form.lastgroup in ("date", "dateTime"):
        try:
            date.fromisoformat(text[:10])
        except ValueError:
            return None
    return literal(text, f"{XSD}{form.lastgroup}")
