"""Any text gives a valid literal or a `InvalidValue`."""

from contextlib import suppress
from functools import cache

import pyoxigraph
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from html2rdf.errors import InvalidValue
from html2rdf.terms import XSD, split_literal
from html2rdf.values import DATATYPE_NAMES, format_fault, language_tag, literal_reader

WORDS = "0 1 5 12 31 000 2020 2020-02-29 10:30 :00 e3 May mars pm UTC +02:00 st € kg P T Z D"
PIECES = [*WORDS.split(), *" ,.-+/:'()²½٣٫−年月日\n\x00"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text(max_size=12)
LOCALES = st.sampled_from([None, "en", "de", "fr-CH", "ar", "ja", "ru", "??"])
CODES = st.lists(st.sampled_from([*(f"%{code}" for code in "YymdbHIMSfpzjsaF%"), *" -:("]))


@cache
def schema(name):
    element = f'<element name="v" type="{name}"/>'
    return etree.XMLSchema(etree.XML(f'<schema xmlns="{XSD[:-1]}">{element}</schema>'))


def assert_valid(term):
    """Check a literal with libxml2's XML Schema validator."""
    lexical, suffix = split_literal(term)
    element = etree.Element("v")
    element.text = lexical
    assert schema(suffix[:-1].partition("#")[2]).validate(element), term


@settings(max_examples=500)
@given(TEXTS, LOCALES, st.booleans())
def test_results_are_valid(text, locale, machine):
    names = "integer decimal double unsignedByte boolean date dateTime time gYear duration gDay"
    for name in names.split():
        with suppress(InvalidValue):
            term = literal_reader(DATATYPE_NAMES[name], locale, machine, None)(text)
            # libxml2 holds no decimal of over 24 digits.
            if len(split_literal(term)[0]) <= 24 or name not in ("integer", "decimal"):
                assert_valid(term)


@settings(max_examples=300)
@given(CODES.map("".join), TEXTS)
def test_a_format_is_faulted_or_usable(format, text):
    if format_fault(format) is None:
        with suppress(InvalidValue):
            assert_valid(literal_reader(XSD + "dateTime", None, False, format)(text))


@given(st.lists(st.sampled_from(["en", "x", "a", "Hant", "419", "1996", "abc", "US", ""])))
def test_language_tags_are_accepted_by_oxigraph(subtags):
    if tag := language_tag("_".join(subtags)):
        assert pyoxigraph.Literal("a", language=tag).language == tag.lower()
