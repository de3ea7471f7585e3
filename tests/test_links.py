import pytest

from html2rdf.errors import InvalidValue
from html2rdf.links import check_link, goes_nowhere, page_address, reads_as_srcset, srcset_links


@pytest.mark.parametrize("link", ["#", " # ", "#!", "JavaScript:void(0)", "about:blank", "tel:"])
def test_links_that_go_nowhere(link):
    assert goes_nowhere(link)


@pytest.mark.parametrize("link", ["#top", "#!/a", "a#", "javascript.html", "tel:5"])
def test_links_that_go_somewhere(link):
    assert not goes_nowhere(link)


@pytest.mark.parametrize(
    ("origin", "texts"),
    [
        ("href", ["Main Page", "none", "www.a.example/index.html", "a 2x"]),
        ("href", ["index.html.de", "search.pl", "notes.md", "logo@2x.png"]),
        ("data", ["kettle", "font.woff", "java.util", "/a b", "a b.pdf", "x-app:open", "12"]),
        ("prose", ["https://a.example", "/a", "../a", "#a", "a.html", "img/a b.png", "p/kettle"]),
        ("prose", ["item?id=3", "mailto:a@b.example", "https://a.example/?u=a,https://b.example"]),
    ],
)
def test_links_pass(origin, texts):
    for text in texts:
        check_link(text, origin)


@pytest.mark.parametrize(
    ("origin", "message", "texts"),
    [
        ("href", "template", ["{{ item.url }}", "/p/${id}", "<%= url %>"]),
        ("data", "not a link", ["N/A", "n.a.", "-", "—", "null", "undefined", "not available"]),
        ("prose", "not a link", ["N/A", "closed", "Note: none", "see below", "?", "12/05/2020"]),
        ("prose", "no scheme", ["a.example", "www.a.example/b.html", "me@a.example"]),
        ("href", "no scheme", ["ropes.co.uk", "seile.de/kontakt", "info@ropes.org"]),
        ("data", "no scheme", ["www.a.example", "shop.example.com/a"]),
        ("prose", "words after", ["https://a.example/ (official)"]),
        ("data", "among other", ["See https://a.example", "https://a.example/,https://b.example/"]),
    ],
)
def test_other_texts_are_refused(origin, message, texts):
    for text in texts:
        with pytest.raises(InvalidValue, match=message):
            check_link(text, origin)


def test_srcset():
    text = "/w_1,h_2/a.jpg 1.5x,b.jpg, data:image/gif;base64,R0 300w 200h ,"
    assert srcset_links(text) == ["/w_1,h_2/a.jpg", "b.jpg", "data:image/gif;base64,R0"]
    assert reads_as_srcset(text)
    assert not any(map(reads_as_srcset, ["a.jpg", "a b.jpg", "sold out, 2x"]))


def test_the_address_of_a_page():
    base = "https://a.example/"
    assert [page_address(text, base) for text in ("p-12", "/a")] == [f"{base}p-12", f"{base}a"]
    for text in ("N/A", "unknown", "keine", "#", "javascript:;", "0", "-", "sold out"):
        with pytest.raises(InvalidValue, match="not the address"):
            page_address(text, base)
