import pytest
from sources.web.titles import RULES, run

from html2rdf import Page


@pytest.mark.parametrize("parser", ["html", "lxml"])
@pytest.mark.parametrize(
    ("markup", "warning"),
    [
        (b"<meta charset=utf-8><h1>Caf\xe9</h1>", "bytes that UTF-8 cannot decode"),
        (b"<meta charset=sjis><h1>\x81\x20</h1>", "bytes that Shift_JIS cannot decode"),
        ("<meta charset=latin1><h1>Café</h1>".encode(), "is valid UTF-8"),
        ("<meta charset=latin1><h1>Café – thé</h1>".encode() + b"\xa9", "is mostly UTF-8"),
        (b"<meta charset=latin1><h1>Caf\xe9 \xdf\xab \xe0</h1>", None),
        (f"<h1>{'é€' * 20_000}\ufffd</h1>".encode(), None),
        ("<h1>Café</h1>".encode("utf-16"), None),
    ],
    ids=range(7),
)
def test_bytes_that_do_not_fit_the_encoding_get_one_warning(parser, markup, warning):
    pages = [Page(markup, f"http://a.example/{n}") for n in range(3)]
    warnings = run(pages, RULES | {"parser": parser}).warnings
    assert [warning in one and "/0 (and 2 more)" in one for one in warnings] == [True] * bool(
        warning
    )
