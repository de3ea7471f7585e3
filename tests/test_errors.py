import pytest

from html2rdf.errors import did_you_mean

KNOWN = ["single", "attribute", "Available", "In stock", "Male", "2021", "html", "Red", "until"]


@pytest.mark.parametrize(
    ("word", "meant"),
    [("singel", "single"), ("attr", "attribute"), ("HTLM", "html"), ("in-stock", "In stock")],
)
def test_a_typo_gets_a_hint(word, meant):
    assert did_you_mean(word, KNOWN) == f'; did you mean "{meant}"?'


@pytest.mark.parametrize(
    "word", ["missing", "Unavailable", "Not in stock", "Female", "2020", "Bed", "unit", ""]
)
def test_another_word_gets_none(word):
    assert did_you_mean(word, KNOWN) == ""
