"""The options of a run, as Python's keywords."""

from pathlib import Path

import pytest

import html2rdf
from html2rdf.options import Options

pytestmark = pytest.mark.usefixtures("pipeline")


@pytest.mark.parametrize(
    "given",
    [
        {"workers": "2"},
        {"workers": True},
        {"workers": 1.5},
        {"fail_fast": "no"},
        {"base": 1},
        {"report": 3},
        {"header": [1]},
        {"allow_origin": b"x"},
        {"timeout": "9"},
    ],
)
def test_a_value_of_the_wrong_type_is_refused(pipeline, given):
    with pytest.raises(html2rdf.UsageError, match=f"{next(iter(given))}= takes"):
        pipeline.graph(html2rdf.Page("<b>1</b>"), **given)


def test_the_spellings_that_python_allows():
    options = Options.checked(
        {"timeout": 5, "cache": Path("c"), "header": {"A": "b"}, "rate": None}
    )
    assert (options.timeout, options.header, options.rate) == (5, ("A: b",), None)
