"""Each remedy is taken from its message, added to the rule, and must give the right value."""

import io
import re

import pytest
import yaml

import html2rdf


def outcome(rule, html):
    pipeline = html2rdf.load({"properties": {"rdf:value": {"select": "p", **rule}}})
    output = io.BytesIO()
    report = pipeline.run(html2rdf.Page(html, "https://a.example/"), output, format="nt")
    values = re.findall(r'value> ["<](.*?)[">]', output.getvalue().decode())
    return values, [problem.message for problem in report.problems]


def remedies(message):
    """The keys with a value that a message names, in order."""
    found = re.findall(r"`(\w+: [^`]+)`", message)
    return [yaml.load(remedy, yaml.BaseLoader) for remedy in found]


# The rule's keys, the text, and the value that each remedy in its message gives.
CASES = [
    ("as: decimal", "(1,250)", ["-1250", "1250"]),
    ("as: decimal", "($1,200.50)", ["-1200.50", "1200.50"]),
    ("as: decimal", "$(5)", ["-5", "5"]),
    ("as: decimal", "(4.5)%", ["-4.5", "4.5"]),
    ("as: decimal, unit: USD, locale: en-CA", "99¢", ["0.99"]),
    ("as: decimal, locale: fr", "1 299€99", ["1299.99"]),
    ("as: decimal", "1.5 × 10^-3", ["0.0015"]),
    ("as: integer, unit: g", "2 x 0.3 kg", ["300"]),
    ("as: decimal", "[12]", ["12"]),
    ("as: decimal", "-12[a]", ["-12"]),
    ("as: decimal", "£49.50 (64 reviews)", ["49.50"]),
    ("as: decimal", "minus 5.5", ["-5.5"]),
    ("as: decimal, locale: fr", "minus 1 250,5", ["-1250.5"]),
    ("as: decimal", "▼ 0.3%", ["-0.3"]),
    ("as: decimal", "41.29 S", ["-41.29", "41.29"]),
    ("as: decimal", "73.98 W", ["-73.98", "73.98"]),
    ("as: decimal", "33°51′36″S 151°12′E", ["-33.86", "151.2"]),
    ("as: decimal", "41.29° S, 74.5° W", ["-41.29", "-74.5"]),
    ("as: decimal", "about 41.29° S", []),
    ("as: decimal", "33°51′36″S nearby", []),
    ("as: decimal", "1:30", []),
    ("as: decimal", "33d 51m S", []),
    ("as: decimal", "33 51 36° S", []),
    ("as: decimal", "1m80", []),
    ("as: decimal", "1 kg 200", []),
    ("as: decimal, unit: m", "5 ft 11", []),
    ("as: decimal, unit: m", "1m80", []),
    ("as: dateTime", "July 24th, 2019 10:00 AM 1120 E. Mill Road", ["2019-07-24T10:00:00"]),
    ("as: dateTime", "July 24th, 2019 10:00 AM EST in the hall", []),
    ("as: dateTime", "July 24th, 2019 in the hall at 7 pm", []),
    ("as: decimal", "2-3 kg", ["2", "3"]),
    ("as: decimal, locale: de", "2 bis 3 kg", ["2", "3"]),
    ("as: decimal, range: start", "1-2 million", ["1000000"]),
    ("as: decimal", "5 € million", []),
    ("as: decimal", "5 thousand million", []),
    ("as: integer", "Sum: 7m", ["7000000", "7"]),
    ("as: decimal, unit: g", "500 Mg", ["0.5"]),
    ("as: decimal, locale: en-BE", "1,234", ["1234", "1.234"]),
    ("as: integer", "500 BC", ["-500"]),
    ("as: decimal", "about -5.5", ["-5.5"]),
    ("as: decimal", "p <.05", ["0.05"]),
    ("as: decimal", "from Rs.500", ["500"]),
    ("as: decimal, locale: fr", "dès 1 719,99 €", ["1719.99"]),
    ("as: decimal, locale: fr", "1 719,99 € 929,99 €", ["1719.99"]),
    ("as: decimal", "we have sold more or less 1,200 of them", ["1200"]),
    ("as: decimal", "4.5/5", ["4.5"]),
    ("as: decimal", "Change — 12", ["-12", "12"]),
    ("as: decimal", "– 5", ["-5", "5"]),
    ("as: decimal", "$1.2M", ["1200000"]),
    ("as: decimal", "5 (million)", None),
    ("as: decimal", "5 million in 2020", None),
    ("as: decimal", "we have sold more or less 5 million", None),
    ("as: decimal", "minus 5 in 2020", ["-5"]),
    ("as: integer", "3 million people", ["3000000"]),
    ("as: integer, locale: de", "2,5 Mio. €", ["2500000"]),
    ("as: integer", "7m", ["7000000", "7"]),
    ("as: decimal", "1 ½ cups", ["1.5"]),
    ("as: decimal, locale: de", "¾", ["0.75"]),
    ("as: decimal", "USD.99", ["0.99", "99"]),
    ("as: integer", "1990-", ["1990"]),
    ("as: decimal", "1.234,50", ["1234.50"]),
    ("as: decimal, locale: de", "4.5", ["4.5"]),
    ("as: decimal", "12,34,567", ["1234567"]),
    ("as: decimal", "100 200", ["100200"]),
    ("as: integer", "1.5", ["1.5"]),
    ("as: byte", "300", ["300"]),
    ("as: integer", "1 hr 30 mins", ["90"]),
    ("as: integer", "5 ft 11 in", ["71"]),
    ("as: integer, unit: min", "90 s", ["1.5"]),
    ("as: decimal, unit: h", "20 min", [repr(1 / 3)]),
    ("as: decimal, unit: g", "5 grammi", ["5"]),
    ("as: decimal, unit: g", "5 cm", ["5"]),
    ("as: decimal, unit: MB", "8 Gb", ["8000"]),
    ("as: decimal, unit: ml", "1 cup", ["236.5882365"]),
    ("as: decimal, unit: USD", "$5/month", ["5"]),
    ("as: decimal, unit: USD, locale: en-CA", "$5", ["5"]),
    ("as: currency", "$5", ["USD"]),
    ("as: currency, locale: sv", "5 kr", ["SEK"]),
    ("as: date", "06/07/2019", ["2019-07-06", "2019-06-07"]),
    ("as: dateTime", "Sat, 06.07.2019 at 10:30", ["2019-07-06T10:30:00", "2019-06-07T10:30:00"]),
    ("as: date", "2020.03", ["2020-03"]),
    ("as: date", "May 3rd, 2023 by Ana", ["2023-05-03"]),
    ("as: dateTime", "Probably 3 May 2020 at 10:30", ["2020-05-03T10:30:00"]),
    ("as: date, locale: es", "Publicado el 1 de mayo de 2020 por Ana", ["2020-05-01"]),
    (
        "as: dateTime",
        "3 July 2020 10:30 MT",
        ["2020-07-03T10:30:00-06:00", "2020-07-03T10:30:00-07:00"],
    ),
    ("as: dateTime, locale: de", "3. Juli 2020 10:30 PT", ["2020-07-03T10:30:00-07:00"]),
    ("as: dateTime", "3 July 2020 10:30 CST", []),
    ("as: time", "7:00 - 9:00 PM", ["19:00:00", "21:00:00"]),
    ("as: date", "3–5 May 2020", ["2020-05-03", "2020-05-05"]),
    ("as: date", "3–5 May 2020 in Oslo", []),
    ("as: date", "10:30", ["10:30:00"]),
    ("as: dateTimeStamp", "2020-05-03 10:30", ["2020-05-03T10:30:00"]),
    ("as: iri", "www.b.example/c", ["https://www.b.example/c"]),
    ("as: iri", "me@b.example", ["mailto:me@b.example"]),
    ("as: iri", "https://b.example/ (official)", ["https://b.example/"]),
    ("as: iri", "See https://b.example/c, or call", ["https://b.example/c"]),
]


@pytest.mark.parametrize(("keys", "text", "expected"), CASES)
def test_following_a_remedy(keys, text, expected):
    rule, html = yaml.safe_load(f"{{{keys}}}"), f"<html lang=en><p>{text.replace('<', '&lt;')}"
    values, [message] = outcome(rule, html)
    assert values == []
    if expected is None:
        assert "magnitude" in message
        return
    results = [outcome(rule | remedy, html) for remedy in remedies(message)]
    assert results == [([value], []) for value in expected], message


@pytest.mark.parametrize("kind", ["integer", "date", "iri"])
@pytest.mark.parametrize("text", ["N/A", "—", "not known"])
def test_a_placeholder_can_be_declared_missing(kind, text):
    _, [message] = outcome({"as": kind}, f"<p>{text}")
    assert "`missing`" in message
    assert outcome({"as": kind, "missing": text}, f"<p>{text}") == ([], [])


@pytest.mark.parametrize(
    ("html", "converted"),
    [
        ("<p>1 kg<p>300 g", ["1000", "300"]),
        ("<p>$5<p>50¢", ["5", "0.50"]),
        ("<p>50p<p>20p<p>£5", ["0.50", "0.20", "5"]),
        ("<p>1 h<p>20 min", ["60", "20"]),
        ("<p>£2/kg<p>£1/g", ["2", "1000.00"]),
    ],
)
def test_a_mix_of_units_can_be_converted_or_kept(html, converted):
    rule = {"as": "decimal"}
    as_written, [message] = outcome(rule, html)
    results = [outcome(rule | remedy, html) for remedy in remedies(message)]
    assert results == [(converted, []), (as_written, [])]


def test_a_date_in_an_attribute_is_pointed_out():
    rule, html = {"as": "date"}, "<p datetime=2020-05-03>3 days ago"
    _, [message] = outcome(rule, html)
    assert [outcome(rule | remedy, html) for remedy in remedies(message)] == [(["2020-05-03"], [])]


@pytest.mark.parametrize(
    ("html", "values"),
    [
        ("<p>▼3<p>4", ["-3", "4"]),
        ("<p>500 BC<p>AD 30", ["-500", "30"]),
        ("<p>10<sup>-3</sup><p>10", ["0.001", "10"]),
        ("<p>1.5 × 10<sup>−3</sup> m<p>2 m", ["0.0015", "2"]),
    ],
)
def test_a_remedy_leaves_the_other_values_alone(html, values):
    rule = {"as": "decimal"}
    _, [message] = outcome(rule, html)
    [keys] = re.findall("`(.+?)`", message)
    assert outcome(rule | yaml.safe_load(f"{{{keys}}}"), html) == (values, [])
