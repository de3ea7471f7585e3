"""What Babel writes in a locale is read back to the same value."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from babel import dates, numbers

from html2rdf.errors import InvalidValue
from html2rdf.terms import XSD, split_literal
from html2rdf.values import literal_reader

LOCALES = (
    "ar ar_EG bg bn ca cs da de de_AT de_CH el en en_GB en_IN en_ZA es es_MX et eu fa fi fr fr_CA "
    "fr_CH he hi hr hu id it ja ko lt lv mn nb nl pl pt pt_PT ro ru sk sl sr sr_Latn sv sw ta th "
    "tr uk vi zh zh_Hant_TW"
)
pytestmark = pytest.mark.parametrize("locale", LOCALES.split())


def read(name, locale, text):
    return split_literal(literal_reader(XSD + name, locale, False, None)(text))[0]


def test_numbers(locale):
    for value in map(Decimal, ["0.25", "-7.75", "1234.56", "-98765432.19"]):
        for text in (
            numbers.format_decimal(value, locale=locale, numbering_system="default"),
            numbers.format_currency(value, "EUR", locale=locale),
            numbers.format_currency(value, "USD", locale=locale),
        ):
            assert Decimal(read("decimal", locale, text)) == value, text


def test_compact_numbers_are_never_taken_for_their_digits(locale):
    for value in (2_000_000, 35_000_000, 7_000_000_000):
        for width in ("short", "long"):
            text = numbers.format_compact_decimal(value, format_type=width, locale=locale)
            with pytest.raises(InvalidValue):
                read("decimal", locale, text)


def test_dates(locale):
    for month in range(1, 13):
        day = date(2021, month, 2 * month + 1)
        for width in ("long", "full"):
            text = dates.format_date(day, width, locale)
            assert read("date", locale, text) == day.isoformat(), text


def test_times(locale):
    for hour in (0, 9, 12, 21):
        moment = datetime(2021, 3, 4, hour, 5)
        clock = dates.format_time(moment, "short", locale=locale)
        text = f"{dates.format_date(moment, 'long', locale)} {clock}"
        assert read("dateTime", locale, text) == moment.isoformat(), text
