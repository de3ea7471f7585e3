import pytest
from lxml import etree

from html2rdf import Page, UsageError
from html2rdf.dom.decoding import encoding_label
from html2rdf.dom.markup import markup_of
from html2rdf.dom.parsing import parse
from html2rdf.dom.text import text_of
from html2rdf.errors import PageError


@pytest.mark.parametrize("parser", ["html", "lxml"])
@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-8-sig"),
        ("", "utf-16"),
        ("", "windows-1252"),
        ("<meta charset=latin1>", "windows-1252"),
        ("<meta charset=latin1>", "utf-8-sig"),
    ],
)
def test_bytes_are_decoded_as_in_a_browser(parser, head, encoding):
    text = "Déjà vu, à côté de la fenêtre, 5 €"
    assert text_of(parse(Page(f"{head}<p>{text}".encode(encoding)), parser)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1"])
def test_xml_follows_its_declaration(encoding):
    declared = encoding.removesuffix("-sig")
    markup = f'<?xml version="1.0" encoding="{declared}"?><p>é&eacute;</p>'.encode(encoding)
    assert text_of(parse(Page(markup), "xml")) == "éé"


def test_encodings_by_either_spelling():
    assert [encoding_label(n) for n in ("latin-1", "utf_8", "utf-16-be", "SJIS")] == [
        "windows-1252",
        "UTF-8",
        "UTF-16BE",
        "Shift_JIS",
    ]
    with pytest.raises(UsageError, match="not an encoding"):
        encoding_label("ebcdic")


@pytest.mark.parametrize(
    "content", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"%PDF-1.7\n", "<p>a".encode("utf-16-le")]
)
def test_binary_data_is_refused(content):
    with pytest.raises(PageError, match="binary"):
        parse(Page(content))


def test_a_stray_control_character_is_not_binary():
    assert text_of(parse(Page(b"<p>a\0b</p>"))) == "ab"


@pytest.mark.parametrize("parser", ["html", "lxml"])
def test_no_text_is_lost_at_any_depth_or_after_the_end(parser):
    markup = "<div>" * 100_000 + "deep" + "</div>" * 100_000 + "</body></html><p>late"
    assert text_of(parse(Page(markup), parser)) == "deep late"


def test_xml_markup_keeps_the_content_of_what_html_leaves_empty():
    item = parse(Page("<item><link>/a?b&amp;c</link></item>"), "xml").select_one("item")
    assert markup_of(item, outer=True) == "<item><link>/a?b&amp;c</link></item>"
    assert markup_of(item[0], outer=False) == "/a?b&amp;c"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<price>4</price>", "4"),
        ("<a>" * 1000 + "deep" + "</a>" * 1000, "deep"),
        ('<!DOCTYPE a [<!ENTITY copy "duplicate">]><a>&copy; &reg;</a>', "duplicate ®"),
        ("<a><!-- <![CDATA[ -->&reg;<![CDATA[<!-- &reg;]]></a>", "®<!-- &reg;"),
    ],
)
def test_the_text_of_a_whole_xml_page(markup, text):
    assert text_of(parse(Page(markup), "xml")) == text


def test_a_tree_that_is_handed_in_keeps_its_unresolved_entities():
    root = etree.Element("p")
    root.extend([etree.Entity("eacute"), etree.Entity("own")])
    assert text_of(parse(Page(root))) == "é&own;"
    with pytest.raises(PageError, match="has the type"):
        parse(Page(etree.Comment("alone")))


def test_xml_with_very_many_attributes():
    attributes = " ".join(f'a{n}="{n}"' for n in range(50_000))
    element = parse(Page(f'<p {attributes} xml:lang="sv"/>'), "xml").select_one("p")
    assert (element.attr("a49999"), element.attr("xml:lang")) == ("49999", "sv")


@pytest.mark.parametrize("depth", [500, 508, 600, 100_000])
def test_a_deep_element_keeps_its_content(depth):
    root = parse(Page("<div>" * depth + "<p>a<b>1</b>c</p>d"))
    assert [text_of(root.select_one(tag)) for tag in ("p", "p > b")] == ["a1c", "1"]


def test_xml_entities_read_no_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    markup = f'<!DOCTYPE p [<!ENTITY x SYSTEM "{secret.as_uri()}">]><p>&x;</p>'
    with pytest.raises(PageError, match="not well-formed"):
        parse(Page(markup), "xml")


def test_xml_entities_cannot_multiply():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    with pytest.raises(PageError, match="not well-formed"):
        parse(Page(f'<!DOCTYPE p [<!ENTITY e0 "ha">{entities}]><p>&e12;</p>'), "xml")
