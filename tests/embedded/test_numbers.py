"""Microdata and RDFa take the same care over digits as typed values do."""

import pytest

MARKUP = {
    "microdata": '<p itemscope itemid=#a itemtype="http://schema.org/"><span itemprop={}>{}</span>',
    "rdfa": "<p about=#a><span property=schema:{}>{}</span>",
}
pytestmark = pytest.mark.parametrize("syntax", MARKUP)


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("price", "$19<sup>99</sup>", "joins 19 and 99"),
        ("price", "Now only <del>120</del> <ins>100</ins> euros", "struck out"),
        ("ratingValue", "<i class=sr-only>4</i><i aria-hidden=true>4</i> stars", "joins 4 and 4"),
        ("numberOfPages", "<i hidden>0</i>12 pages", "hidden"),
        ("weight", "10<sup>3</sup> kg", "joins 10 and 3"),
    ],
)
def test_a_number_that_markup_makes_is_reported(extract, syntax, name, content, problem):
    page = extract(syntax, MARKUP[syntax].format(name, content))
    assert name not in page.lines
    assert [problem in reported for reported in page.problems] == [True]


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("price", "<i>$</i><b>19</b>.<i>99</i>", "$19.99"),
        ("floorSize", "85 m<sup>2</sup>", "85 m2"),
        ("name", "H<sub>2</sub>O", "H2O"),
        ("telephone", "<i>555</i><b>0123</b>", "5550123"),
        ("abstract", "Milled in 1850<sup><a href=#n>1</a></sup>", "Milled in 18501"),
    ],
)
def test_other_texts_are_read_as_they_stand(extract, syntax, name, content, text):
    page = extract(syntax, MARKUP[syntax].format(name, content))
    assert f'{name}> "{text}"' in page.lines and not page.problems
