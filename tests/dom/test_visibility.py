import pytest

from html2rdf import Page
from html2rdf.dom import Tree
from html2rdf.dom.parsing import fragment_from, parse
from html2rdf.dom.visibility import is_hidden_in_page, select_live
from html2rdf.dom.visible_text import visible_text
from html2rdf.dom.xpath import XPath

SHADOW = "<template shadowrootmode=open>"
DRAWN = [
    ("a <svg><title>b</title><desc>c</desc><defs><text>d</text></defs><text>e</text></svg>", "a e"),
    ("a <video>b</video><audio>c</audio><canvas>d</canvas><iframe>e</iframe>", "a"),
    ("a <object data=x.svg>b</object><object>c</object>", "a c"),
    ("a <meter value=1>b</meter><progress>c</progress><datalist><option>d</datalist>", "a"),
    ("<ruby>a<rp>(</rp><rt>b</rt><rp>)</rp></ruby>", "ab"),
    ("<dialog>a</dialog><dialog open>b</dialog><i popover>c</i>", "b"),
    ("a<noscript>b</noscript>", "a"),
    ("<script>write()</script><noscript>b</noscript>", "b"),
    ("<i style='display:none;display:inline'>a</i><i hidden style='display:inline'>b</i>", "ab"),
    ("a<i style='display:none!important;display:inline'>b</i>", "a"),
    ("a<i style='/* b */display:none'>b</i><i style='visibility:collapse'>c</i>", "a"),
    ("<i style='--display:none;overflow:hidden'>a</i>", "a"),
    ("\u200e \u202aa\u200fb\u202c \u200f", "a\u200fb"),
    (f"a<x-y>{SHADOW}b</template>c</x-y>d", "abd"),
    (f"<x-y>{SHADOW}(<slot name=n>a</slot><slot>b</slot><slot name=m>c</slot>)</template>"
     "d<i slot=n>e</i><i slot=z>f</i></x-y>", "(edc)"),
    (f"<x-y>{SHADOW}<x-z>{SHADOW}[<slot></slot>]</template><slot></slot></x-z></template>"
     "a</x-y>", "[a]"),
    (f"<x-y>{SHADOW}<slot></slot><i hidden>a</i></template>b<i hidden>c</i></x-y>", "b"),
    (f"a<template>{SHADOW}b</template></template><template shadowrootmode=no>c</template>", "a"),
]  # fmt: skip


def tree_of(markup, parser=None):
    return Tree(parse(Page(markup), parser), "https://a.example/x")


@pytest.mark.parametrize(("markup", "text"), DRAWN)
def test_visible_text_is_what_a_browser_draws(markup, text):
    element = tree_of(f"<div>{markup}</div>").root.select_one("div")
    before = element.html
    assert visible_text(element) == text
    assert element.html == before


@pytest.mark.parametrize("parser", ["html", "lxml"])
@pytest.mark.parametrize("around", ["<template>", SHADOW, "<svg>"])
def test_only_the_pages_own_base_counts(around, parser):
    end = "</svg>" if "svg" in around else "</template>"
    markup = f"<div>{around}<base href='/wrong/'>{end}</div><base href='/right/'>"
    assert tree_of(markup, parser).base == "https://a.example/right/"


def test_a_shadow_root_is_live_and_a_template_is_not():
    root = tree_of(f"<b>1</b><template><b>2</b></template><p>{SHADOW}<b>3</b></template>").root
    assert [b.text for b in select_live(root, "b")] == ["1", "3"]


def test_a_parsed_text_stands_below_its_holder():
    tree = tree_of("<html lang=cs><main id=m><p hidden></p></main>")
    holder = tree.root.select_one("p")
    group = fragment_from("<b>a</b><i lang=sk hidden><u>b</u></i>", holder, tree)
    bold, inner = group.select("b, u")
    assert [tree.language_of(bold), tree.language_of(inner)] == ["cs", "sk"]
    assert [is_hidden_in_page(bold, tree), is_hidden_in_page(inner, tree)] == [False, True]
    assert tree.original(inner) == holder
    context = type("Context", (), {"tree": tree})
    assert XPath("ancestor::main/@id").find([bold], context)[0][0] == "m"
    assert not tree.root.select("b")
