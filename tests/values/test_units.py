from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from html2rdf.errors import InvalidValue
from html2rdf.terms import XSD, split_literal
from html2rdf.values import unit_reader, unit_shown, units_shown
from html2rdf.values.mixing import can_be_one_unit
from html2rdf.values.prices import currency_code
from html2rdf.values.quantities import quantity_reader, unit_named
from html2rdf.values.units import UNITS


def read(text, unit, locale="en", name="decimal", raw=None):
    return split_literal(unit_reader(XSD + name, locale, False, unit)(text, raw or text))[0]


CONVERSIONS = {
    ("g", "en"): {
        "1.50kg": "1500",
        "300.0 g": "300.0",
        "45": "45",
        "Weight: 5 Kilos": "5000",
        "kg 5": "5000",
        "-2 kg": "-2000",
        "2 lb 3 oz": "992.233309375",
        "a 5-lb bag": "2267.96185",
    },
    ("m", "en"): {"7m": "7", "6'2\"": "1.8796", "5 ft. 3 in.": "1.6002", "12 in": "0.3048"},
    ("min", "en"): {"1h 30m": "90", "Total: 3 hours hrs 25 minutes mins": "205", "90 s": "1.5"},
    ("min", "fr"): {"1 h 30": "90", "1,5 heure": "90", "15'": "15", "1 jour": "1440"},
    ("kg", "ru"): {"500 г": "0.5", "500 граммов": "0.5"},
    ("kg", "ja"): {"500グラム": "0.5", "5kg入り": "5"},
    ("m²", "en"): {"2 m2": "2", "2 km2": "2000000", "2 m²": "2"},
    ("°C", "en"): {"212 °F": "100", "-40°F": "-40", "20°C": "20"},
    ("ml", "en-US"): {"1 cup": "236.5882365", "33 cl": "330"},
    ("l", "en-GB"): {"1 gallon": "4.54609"},
    ("GB", "en"): {"512 MB": "0.512", "1 GiB": "1.073741824"},
    ("km/h", "en"): {"60 mph": "96.56064", "10 m/s": "36"},
    ("USD", "en"): {"$5": "5", "99¢": "0.99", "50c": "0.50", "5 USD": "5", "$5 each": "5"},
    ("USD", "en-CA"): {"US$5": "5", "$5 USD": "5"},
    ("GBP", "en"): {"50p": "0.50", "5 pounds": "5"},
    ("EUR", "de"): {"12,- €": "12", "50 Cent": "0.50", "1.299,00 €*": "1299.00"},
    ("EUR/kg", "de"): {"0,01 € / g": "10.00", "3 € pro Kilogramm": "3"},
    ("currency", "en"): {"$5": "5", "€5": "5", "50¢": "0.50", "50p": "0.50"},
}


@pytest.mark.parametrize(("unit", "locale"), CONVERSIONS)
def test_conversions(unit, locale):
    expected = CONVERSIONS[unit, locale]
    # The second time, a reader knows which shapes of text need no conversion.
    for _ in range(2):
        assert {text: read(text, unit, locale) for text in expected} == expected


@pytest.mark.parametrize(
    ("text", "unit", "locale", "message"),
    [
        ("12 cm", "g", "en", "cannot be converted"),
        ("€5", "USD", "en", "cannot be converted"),
        ("50p", "USD", "en", "cannot be converted"),
        ("$5 CAD", "USD", "en-US", "cannot be converted"),
        ("$5", "USD", "en-CA", "in locale en-CA"),
        ("€5 USD", "USD", "en", "two currencies"),
        ("$7 m", "USD", "en", "magnitude"),
        ("3 bags", "g", "en", "not known as a unit"),
        ("5 in stock", "cm", "en", "not known as a unit"),
        ("1 Pfund", "g", "de", "not known as a unit"),
        ("1 cup", "ml", "en", "differ by country"),
        ("8 Gb", "MB", "en", "Gbit or in GB"),
        ("100 min", "h", "en", "no exact value"),
        ("5+ kg", "g", "en", "qualifies"),
        ("up to 1 h 30 min", "min", "en", "qualifies"),
        ("5 m3", "m²", "en", "cannot be converted"),
        ("1 kg 500", "g", "en", "more than one number"),
        ("1 kg 2.2 lb", "g", "en", "more than one number"),
        ("1 kg 1000 g", "g", "en", "more than one number"),
        ("1 h 30 min", "kg", "en", "cannot be converted"),
    ],
)
def test_refusals(text, unit, locale, message):
    with pytest.raises(InvalidValue, match=message):
        read(text, unit, locale)


def test_the_datatype_holds_for_the_result():
    assert read("1.5 kg", "g", name="integer") == "1500"
    assert read("100 min", "h", name="double") == repr(100 / 60)
    with pytest.raises(InvalidValue, match="out of range"):
        read("1 kg", "g", name="byte")


def test_a_unit_that_cleaning_removed_still_counts():
    assert read("2", "g", raw="From 2 kg") == "2000"
    assert read("1", "min", raw="1-2 hours") == "60"
    assert read("4", "g", raw="4 bags of 2 kg") == "4"
    assert read("1 250", "g", "fr", raw="dès 1 250 kg") == "1250000"
    assert read("2", "g", raw="12 kg " + "and more " * 500 + "2 kg") == "2000"
    with pytest.raises(InvalidValue, match="different units"):
        read("2", "g", raw="2 bags of 2 kg")
    assert read("5", "cm²", raw="From 5 m2 for 2") == "50000"
    assert unit_shown("5", "From 5 m2", "en") == unit_shown("5 m2", "5 m2", "en") == "m²"
    assert unit_shown("2", "From 2 kg", "en") == "kg"


@pytest.mark.parametrize("name", UNITS)
def test_each_unit_can_be_asked_for_by_its_name(name):
    assert unit_named(name) == UNITS[name]


@given(st.decimals(0, 10**6, places=3), st.sampled_from(["mg", "kg", "t", "oz", "lb", "st"]))
def test_no_digit_is_lost(number, unit):
    grams = Decimal(read(f"{number} {unit}", "g"))
    assert Fraction(grams) == Fraction(number) * UNITS[unit].size


PIECES = [*"0123456789.,-+ '\"/$€¢(²", "kg", "m", "h", "in", "USD", "per", "e", "千"]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_is_read_or_refused(text):
    for attempt in (
        lambda: Decimal(read(text, "m")),
        lambda: Decimal(read(text, "USD", "de")),
        lambda: Decimal(read(text, "currency")),
        lambda: currency_code(text, "en-US"),
    ):
        try:
            assert attempt() is not None
        except InvalidValue as error:
            assert str(error)
    assert isinstance(unit_shown(text, f"{text} kg", "en"), str)


@pytest.mark.parametrize(
    ("locale", "codes"),
    [
        ("en", {"£5": "GBP", "€": "EUR", "usd": "USD", "ALL prices in USD": "USD", "50p": "GBP"}),
        ("en", {"$5 CAD": "CAD", "R$ 5": "BRL", "Was £5 now £4": "GBP", "20% off 5 zł": "PLN"}),
        ("en-CA", {"$5": "CAD", "$": "CAD", "99¢": "CAD", "US $5": "USD", "$5/kg": "CAD"}),
        ("es-EC", {"$5": "USD"}),
        ("ar-EG", {"£5": "EGP"}),
        ("zh-Hant-TW", {"5元": "TWD"}),
        ("nb-NO", {"kr 199,-": "NOK"}),
    ],
)
def test_currency_codes(locale, codes):
    assert {text: currency_code(text, locale) for text in codes} == codes


@pytest.mark.parametrize(
    ("text", "message"),
    [("$5", "share"), ("¥5", "share"), ("5", "no currency"), ("£5 (€6)", "several currencies")],
)
def test_no_currency_is_guessed(text, message):
    with pytest.raises(InvalidValue, match=message):
        currency_code(text, "en")


@pytest.mark.parametrize(
    ("texts", "agree"),
    [
        (["$5", "5 USD", "5 dollars", "5"], True),
        (["1 day", "2 days", "3 replies"], True),
        (["£5", "5 pounds"], True),
        (["5 lb", "5 pounds"], True),
        (["2 m2", "5 m²"], True),
        (["2 m2", "5 m3"], False),
        (["EUR2", "USD3"], False),
        (["$5", "50¢"], False),
        (["$5", "CA$5"], False),
        (["£5", "50p"], False),
        (["$5/mo", "$50/yr"], False),
        (["$5", "5%"], False),
    ],
)
def test_mixing(texts, agree):
    assert can_be_one_unit(unit for unit, _, _ in units_shown(texts, "en")) is agree


@pytest.mark.parametrize("locale", [None, "en", "de", "de-CH"])
@pytest.mark.parametrize("datatype", ["decimal", "integer", "double"])
@pytest.mark.parametrize(("unit", "endings"), [("kg", " g|kg| lb|K"), ("m", "m| km| in| M")])
def test_a_text_reads_the_same_whatever_came_before(unit, endings, datatype, locale):
    def outcome(read, text):
        try:
            return read(text, text)
        except InvalidValue as error:
            return str(error)

    practised = quantity_reader(datatype, locale, False, unit)
    for digits in ("12", "0", "007", "1.5", "1,5", "1,234", "1.234", "12.50", "1234,567"):
        for text in (digits + ending for ending in endings.split("|")):
            fresh = quantity_reader(datatype, locale, False, unit)
            assert outcome(practised, text) == outcome(fresh, text), text


EXPONENTS = dict(zip("qryzafpnµm", range(-30, 0, 3), strict=True)) | {"c": -2, "d": -1, "da": 1}
EXPONENTS |= {"h": 2} | dict(zip("kMGTPEZYRQ", range(3, 31, 3), strict=True))
SI_SYMBOLS = ["g", "m", "s", "l", "L", "t", "J", "Wh", "W", "Hz", "Pa", "bar", "V", "A", "Ah"]


@pytest.mark.parametrize("locale", ["en", "de", "fr"])
@pytest.mark.parametrize("symbol", SI_SYMBOLS)
def test_a_prefix_and_a_symbol_are_read_by_the_si_rules_or_refused(symbol, locale):
    was_read = set()
    for prefix, exponent in EXPONENTS.items():
        with suppress(InvalidValue):
            value = read(f"7 {prefix}{symbol}", symbol, locale)
            assert Fraction(value) == 7 * Fraction(10) ** exponent, prefix
            was_read.add(prefix)
    assert was_read & {"m", "k"}


@pytest.mark.parametrize(
    ("text", "unit", "locale", "value"),
    [
        ("2775 mWh", "Wh", "en", "2.775"),
        ("3 mPa", "Pa", "en", "0.003"),
        ("3 Mpa", "Pa", "en", "3000000"),
        ("2 MV", "V", "en", "2000000"),
        ("1 NM", "m", "en", "1852"),
        ("500 ML", "ml", "en", "500"),
        ("2 KWH", "Wh", "en", "2000"),
        ("2 kW h", "Wh", "en", "2000"),
        ("5000 mah", "Ah", "en", "5"),
        ("5 мВт", "W", "ru", "0.005"),
        ("5 МВт", "W", "ru", "5000000"),
        ("1 oz t", "g", "en", "31.1034768"),
        ("20 cm H", "m", "en", "0.2"),
        ("12.95 W", "W", "en", "12.95"),
        ("3 St.", "kg", "de", None),
        ("3 st", "kg", "sv", None),
        ("5 Nm", "m", "en", None),
        ("5 mS", "s", "en", None),
        ("5 mM", "m", "en", None),
        ("5 mwh", "Wh", "en", None),
        ("760 mm Hg", "m", "en", None),
        ("10 lb-ft", "kg", "en", None),
        ("5 ft sq", "m", "en", None),
    ],
)
def test_the_case_and_the_whole_of_a_symbol_count(text, unit, locale, value):
    if value is None:
        with pytest.raises(InvalidValue):
            read(text, unit, locale)
    else:
        assert read(text, unit, locale) == value
