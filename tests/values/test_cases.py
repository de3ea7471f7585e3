import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import html2rdf
from html2rdf.errors import InvalidValue
from html2rdf.terms import XSD, literal
from html2rdf.values import (
    DATATYPE_NAMES,
    format_fault,
    is_known_locale,
    is_numeric,
    is_temporal,
    language_tag,
    literal_reader,
)

GROUPS = yaml.safe_load(Path(__file__).with_name("cases.yaml").read_text(encoding="utf-8"))
READS = [
    pytest.param(group, text, expected, id=f"{group['as']} {text}")
    for group in GROUPS
    for text, expected in group.get("reads", {}).items()
]
REFUSES = [
    pytest.param(group, text, message, id=f"{group['as']} {text}")
    for group in GROUPS
    for message, texts in group.get("refuses", {}).items()
    for text in texts
]


def reader_for(group):
    datatype = DATATYPE_NAMES[group["as"]]
    return literal_reader(
        datatype, group.get("locale"), group.get("machine", False), group.get("format")
    )


@pytest.mark.parametrize(("group", "text", "expected"), READS)
def test_reads(group, text, expected):
    lexical, _, name = expected.partition(" ")
    assert reader_for(group)(text) == literal(lexical, XSD + (name or group["as"]))


@pytest.mark.parametrize(("group", "text", "message"), REFUSES)
def test_refuses(group, text, message):
    with pytest.raises(InvalidValue) as refusal:
        reader_for(group)(text)
    assert message in str(refusal.value)


def test_other_datatypes_take_the_text_as_it_is():
    assert literal_reader("urn:x:wkt", None, False, None)(' "a"\n') == '" \\"a\\"\\n"^^<urn:x:wkt>'
    assert literal_reader(XSD + "string", None, False, None)("007") == '"007"'


def test_families():
    assert is_numeric(XSD + "unsignedInt") and not is_numeric(XSD + "gYear")
    assert is_temporal(XSD + "gYear") and not is_temporal("date")


@pytest.mark.parametrize("name", ["integer", "decimal"])
def test_thousands_of_digits_are_kept(name):
    assert literal_reader(XSD + name, None, False, None)("7" * 5000) == literal(
        "7" * 5000, XSD + name
    )


@pytest.mark.parametrize("name", ["integer", "int", "decimal", "double", "date", "duration"])
@pytest.mark.parametrize("piece", ["1", "1,", "- ", "é1"])
def test_huge_texts_are_refused(name, piece):
    with pytest.raises(InvalidValue):
        literal_reader(XSD + name, "de", False, None)(piece * 1_000_000)


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("pt_BR", "pt-BR"),
        (" ZH-hant-tw ", "zh-Hant-TW"),
        ("en_US.UTF-8", "en-US"),
        ("de-1996", "de-1996"),
        ("x-foo", "x-foo"),
        *((junk, None) for junk in ("", "en-", "en US", "english", "{{lang}}", "de-a", "é")),
    ],
)
def test_language_tags(text, tag):
    assert language_tag(text) == tag


def test_known_locales():
    assert all(map(is_known_locale, ["en", "de_ZZ", "zh-TW", "sr-Latn", "iw", "no", "es-419"]))
    assert not any(map(is_known_locale, ["xx", "und", "x-foo", "root", "../en", ""]))


@pytest.mark.parametrize(
    ("format", "message"),
    [
        ("dd/MM/yyyy", "strptime codes"),
        ("%d/%m", "needs %Y"),
        ("%d/%M/%Y", "needs %m"),
        ("%F %H:%m", "month twice"),
        ("%F %I:%M", "needs %p"),
        ("%Y %Q", '"%Q"'),
        ("%Y%", "unknown code"),
    ],
)
def test_format_faults(format, message):
    assert message in format_fault(format)


def test_a_format_fault_names_the_key_once():
    with pytest.raises(html2rdf.PipelineError, match='`format` "%d/%m" gives the'):
        html2rdf.load({"properties": {"day": {"as": "date", "format": "%d/%m"}}})


def test_the_formats_of_the_cases_have_no_fault():
    assert {format_fault(group["format"]) for group in GROUPS if "format" in group} == {None}


def test_english_and_machine_forms_need_no_babel():
    script = """
import sys
from html2rdf.values import DATATYPE_NAMES as names, literal_reader
literal_reader(names["decimal"], "en-US", False, None)("-$1,234.50")
literal_reader(names["decimal"], "de", True, None)("1.5e3")
literal_reader(names["date"], None, False, None)("3 May 2020")
literal_reader(names["dateTime"], "de", True, None)("2020-05-03T10:00Z")
sys.exit("babel" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
