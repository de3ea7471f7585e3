import pytest
from hypothesis import given
from hypothesis import strategies as st

from html2rdf import Page
from html2rdf.dom.parsing import parse
from html2rdf.dom.text import (
    BLOCKS,
    collapse,
    normalize,
    own_text,
    text_of,
    text_without,
    texts_of,
)
from html2rdf.dom.visible_text import visible_text


def element(markup):
    return parse(Page(f"<div id=it>{markup}</div>")).select_one("#it")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (" oat \n\t meal&nbsp; ", "oat meal"),
        ("oat<b>meal</b>", "oatmeal"),
        ("oat<br>meal<br><br>", "oat meal"),
        ("oat<p>meal</p>bran", "oat meal bran"),
        ("<a><p>oat</p></a>meal", "oat meal"),
        ("<del>20</del><ins>15</ins>", "20 15"),
        ("<select><option>oat<option>rye</select>", "oat rye"),
        ("oat<script>1</script><style>b{}</style>meal", "oat meal"),
        ("oat<!-- -->meal", "oatmeal"),
        ("o&shy;at&#8203;meal", "oatmeal"),
        ("\u3000麦  \u2003芽", "\u3000麦 \u2003芽"),
        ("mix <pre> a\n  <i>b  c</i></pre> bake", "mix  a\n  b  c bake"),
        ("<textarea>a  b</textarea>", "a  b"),
    ],
)
def test_text(markup, text):
    assert text_of(element(markup)) == text


def test_an_element_inside_pre_keeps_its_spaces():
    assert text_of(element("<pre><code>a  b<br>c</code></pre>").select_one("code")) == "a  b c"


def test_own_text_inside_pre_keeps_lone_spaces():
    assert own_text(element("<pre>a<b></b> <b></b> <br>b</pre>").select_one("pre")) == "a  b"


def test_every_tag_reads_as_the_walk_reads_it():
    """Most texts come from turbohtml's `to_text`, which treats some tags specially."""
    tags = """abbr area bdo big cite data datalist embed font iframe img input kbd label legend
    map mark meter nobr noembed object output picture progress q rp rt ruby s select slot source sub
    summary sup time wbr xmp x-y"""
    for tag in [*tags.split(), *BLOCKS]:
        top = element(f"a <{tag} alt=b value=c hidden>d  <i>e</i></{tag}>f")
        for inner in [top, *top.select("*")]:
            assert text_of(inner) == text_without(inner, ()), tag


def test_visible_text():
    markup = (
        "a<i hidden>b</i><i style='color:red; DISPLAY : none'>c</i><i style='border:none'>d</i>"
    )
    assert visible_text(element(markup)) == "ad"


PIECES = ["a", " ", "\n", "\xa0", "\xad", "\u3000", "\x0b", "<b>", "</b>", "<p>", "</p>", "<br>"]
PIECES += ["<pre>", "</pre>", "<!---->", "<script>s</script>", "\t", "long " * 20]
PIECES += [
    "\u200b",
    "\x0c",
    "\x01",
    "<img alt=i>",
    "<q>",
    "<ul>",
    "<li>",
    "<table><td>",
    "<svg><a>",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_the_fast_paths_agree_with_the_walk(markup):
    top = element(markup)
    for inner in [top, *top.select("*")]:
        assert text_of(inner) == text_without(inner, ())
        assert texts_of([inner] * 5) == [text_of(inner)] * 5


@given(st.lists(st.sampled_from(["a", " ", "\n", "\t", "\xa0", "long " * 20]), max_size=12))
def test_the_fast_paths_of_normalize_agree_with_the_pattern(pieces):
    assert normalize("".join(pieces)) == collapse("".join(pieces)).strip(" ")
