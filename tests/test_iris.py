from contextlib import suppress

import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from html2rdf import iris
from html2rdf.errors import Misfit

BASE = "https://archive.example/2020/https://site.example/a/b?q#f"


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("c", "https://archive.example/2020/https://site.example/a/c"),
        (" ../c\n/./d ", "https://archive.example/2020/https://site.example/c/d"),
        ("/../c", "https://archive.example/c"),
        ("?", "https://archive.example/2020/https://site.example/a/b?"),
        ("#a#b", "https://archive.example/2020/https://site.example/a/b?q#a%23b"),
        ("//cdn.example\\x", "https://cdn.example/x"),
        ("/100% a%20b[1]é", "https://archive.example/100%25%20a%20b%5B1%5Dé"),
        ("http://[::1]:80/", "http://[::1]:80/"),
        ("tel:+1 555", "tel:+1%20555"),
    ],
)
def test_resolve(link, expected):
    assert iris.resolve(BASE, link) == iris.resolver(BASE)(link) == expected


def test_a_relative_link_needs_an_address():
    with pytest.raises(Misfit, match="--base"):
        iris.resolve("urn:sha256:00", "a.html")


LINKS = st.lists(st.sampled_from([*"/:?#@[]%.\\ a1", "..", "http:"]) | st.characters(), max_size=9)


@settings(max_examples=500)
@given(LINKS.map("".join))
def test_any_link_is_refused_or_gives_a_valid_iri(link):
    with suppress(Misfit):
        iri = iris.resolve(BASE, link)
        assert pyoxigraph.NamedNode(iri).value == iris.resolver(BASE)(link)
        assert iris.is_absolute(iri)
