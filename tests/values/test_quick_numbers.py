import re
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from html2rdf.errors import InvalidValue
from html2rdf.terms import split_literal
from html2rdf.values.number_styles import MACHINE_STYLE, number_style
from html2rdf.values.numbers import _lexical_form, number_reader

PIECES = st.sampled_from(
    [
        "0",
        "1",
        "25",
        "007",
        "340",
        ",",
        ".",
        ",500",
        ".500",
        "$",
        "€",
        " €",
        "-",
        " kg",
        "Rs.",
        "₹",
        "m",
        " x",
        "e",
        ",-",
        "(",
        ")",
        " ",
        "٣",
    ]
)


def outcome(read):
    try:
        return read()
    except InvalidValue as error:
        return str(error)


@pytest.mark.parametrize("name", ["integer", "decimal", "double"])
@pytest.mark.parametrize("tag", [None, "en", "de", "fr", "de-CH", "en-IN", "machine"])
@settings(max_examples=200)
@given(st.lists(PIECES, min_size=1, max_size=5).map("".join))
def test_the_quick_ways_agree_with_the_general_one(name, tag, text):
    machine = tag == "machine"
    read = number_reader(name, None if machine else tag, machine)
    # The reader remembers the shape of a text, so it meets that shape with other digits first.
    for digit in "109":
        outcome(partial(read, re.sub("[0-9]", digit, text)))
    expected = outcome(
        lambda: _lexical_form(text, name, MACHINE_STYLE if machine else number_style(tag))
    )
    found = outcome(lambda: split_literal(read(text))[0])
    assert found == expected or "add them up" in found
