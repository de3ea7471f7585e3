from contextlib import suppress

import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from html2rdf import iris
from html2rdf.errors import InvalidValue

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
        ("http://[::1]:81", "http://[::1]:81/"),
        ("HTTP://Host.Example:80/A", "http://host.example/A"),
        ("https:/b", "https://archive.example/b"),
        ("http:/b", "http://b/"),
        ("///other.example/c", "https://other.example/c"),
        ("/a/%2E%2e/b", "https://archive.example/b"),
        ("http://0x7f.1/", "http://127.0.0.1/"),
        ("//BÜCHER.example/caf%c3%a9?é#%F0%9F%8D%B5", "https://bücher.example/café?é#🍵"),
        ("https://xn--bcher-kva.example/", "https://bücher.example/"),
        ("/%E9%C2%A0%E2%80%AE%C0%AF", "https://archive.example/%E9%C2%A0%E2%80%AE%C0%AF"),
        ("/it's?it's", "https://archive.example/it's?it%27s"),
        ("tel:+1 555", "tel:+1%20555"),
    ],
)
def test_resolve(link, expected):
    assert iris.resolve(BASE, link) == iris.resolver(BASE)(link) == expected


@pytest.mark.parametrize("name", ["HTTP://Host.example:80", "https://a.example/caf%C3%A9"])
def test_a_reference_is_not_normalised(name):
    assert iris.resolve_reference(BASE, name) == name


def test_a_reference_resolves_as_rfc_3986_says():
    assert iris.resolve_reference("http://a/b/./c?q", "#s") == "http://a/b/./c?q#s"
    assert iris.resolve_reference("http://a/b/./c?q", "g") == "http://a/b/g"
    assert iris.resolve_reference("http://a", "g") == "http://a/g"
    assert iris.resolve_reference("tag:example", "a") == "tag:a"


@pytest.mark.parametrize(
    "link", ["http://", "//a b/", "http://a.example:99999/", "http://1.2.3.256"]
)
def test_a_bad_host_is_refused(link):
    with pytest.raises(InvalidValue, match="host or port"):
        iris.resolve(BASE, link)


def test_a_relative_link_needs_an_address():
    with pytest.raises(InvalidValue, match="--base"):
        iris.resolve("urn:sha256:00", "a.html")


PIECES = [
    *"/:?#@[]%.\\ aA1'é",
    "..",
    "http:",
    "http://a.b/",
    "a",
    "/",
    "xn--",
    "%2e",
    "%C3",
    "%A9",
    ":80",
]
LINKS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=9)


@settings(max_examples=500)
@given(LINKS.map("".join))
def test_any_link_is_refused_or_gives_a_valid_iri(link):
    with suppress(InvalidValue):
        iri = iris.resolve(BASE, link)
        assert pyoxigraph.NamedNode(iri).value == iris.resolver(BASE)(link)
        assert iris.is_absolute_iri(iri)
        assert iris.resolve("", iri) == iri


@settings(max_examples=500)
@given(LINKS.map("".join))
def test_the_short_cuts_change_nothing(link):
    with suppress(InvalidValue):
        # A leading space, which browsers drop, keeps a link off the short cuts.
        assert iris.resolver(BASE)(link) == iris.resolve(BASE, f" {link}")


@pytest.mark.parametrize(
    "port", ["", ":", ":0", ":80", ":443", ":080", ":8080", ":59999", ":65536"]
)
@pytest.mark.parametrize(
    "host",
    ["a.example", "10.0.0.255", "10.0.0.256", "10.0.0.01", "10.0.1", "1.2.3.4.", "a.1.2.3.4"],
)
def test_a_plain_origin_is_in_normal_form(host, port):
    for link in (f"http://{host}{port}/a", f"https://{host}{port}/a"):
        if origin := iris.plain_origin(link):
            assert iris.resolve("", f" {link}") == link == f"{origin}/a"
        else:
            assert host not in ("a.example", "10.0.0.255") or port not in ("", ":8080", ":59999")


@given(LINKS.map("".join).filter(lambda name: name.isprintable() and name == name.strip()))
def test_an_id_is_encoded_as_a_link_to_it_is(name):
    assert iris.resolve(BASE, f"#{name}").partition("#")[2] == iris.encode_fragment(name)
