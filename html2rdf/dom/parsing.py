"""From a page's markup to a tree, whichever parser reads it."""

import re

import turbohtml
from turbohtml import DocumentFragment, Element, Node

from html2rdf.dom.decoding import decode, refuse_binary
from html2rdf.dom.tree import GROUP, Tree
from html2rdf.errors import InvalidValue
from html2rdf.page import Page

PARSERS = ("html", "lxml", "xml")

_CHILDLESS = ":empty:not(meta,br)"
# Each step costs time even once nothing is left, so the short path goes first.
_IS_DEEP, _REACHES_DEPTH_CAP = (turbohtml.XPath(f"boolean({'/*' * n})") for n in (40, 510))
_SHORTEST_DEEP_MARKUP = 1000
"""No markup opens a level with fewer than two characters, even where tags are implied."""
_WHOLE_DOCUMENT = re.compile(r"<(?:!doctype|html|head|body)[\s>]", re.I)


def parse(page: Page, parser: str | None = None) -> Node:
    """Give the document or, for the markup in a feed's cell, a group that holds the fragment."""
    markup = page.markup
    if isinstance(markup, bytearray | memoryview):
        markup = bytes(markup)
    if isinstance(markup, bytes):
        refuse_binary(markup, page.encoding)
    elif isinstance(markup, str):
        markup = markup.removeprefix("\ufeff")
    else:
        from html2rdf.dom.libxml import adopt

        return adopt(markup)
    parser = parser or ("xml" if (page.media_type or "").endswith(("+xml", "/xml")) else "html")
    if parser != "html":
        from html2rdf.dom import libxml

        if parser == "xml":
            return libxml.parse_xml(markup, page.encoding)
        return libxml.parse_html(decode(markup, page.encoding))
    root: Node
    if page.cells is not None and isinstance(markup, str) and not _WHOLE_DOCUMENT.search(markup):
        root = _parse_fragment(markup)
    else:
        root = _parse_html(markup, page.encoding)
    if _is_too_deep(root, markup):
        return parse(page, "lxml")
    _open_templates(root)
    return root


def fragment_from(markup: str, holder: Node, tree: Tree) -> Element:
    """Parse a text of the page. The group has the ancestors and the language of its holder."""
    group = _parse_fragment(markup)
    if _is_too_deep(group, markup):
        raise InvalidValue("is nested too deeply to be read as markup")
    _open_templates(group)
    return tree.adopt(group, holder)


def _parse_fragment(markup: str) -> Element:
    # Only a template takes any content, `tr` and `td` included.
    group = turbohtml.parse_fragment(markup, "template", positions=False)
    group.tag = GROUP
    return group


def _is_too_deep(root: Node, markup: str | bytes) -> bool:
    """Past its cap, the parser leaves every element empty, with the content beside it."""
    if len(markup) < _SHORTEST_DEEP_MARKUP:
        return False
    return bool(root.select_one(_CHILDLESS) and _IS_DEEP(root) and _REACHES_DEPTH_CAP(root))


def _open_templates(root: Node) -> None:
    """jsoup has a template's content as its children, and so selectors expect."""
    # A plain walk is quicker, but this builds the index of tags that later selectors use.
    for template in root.select("template"):
        if len(template) and isinstance(content := template[0], DocumentFragment):
            children = list(content)
            content.extract()
            template.extend(children)


def content_of(page: Page) -> bytes:
    if isinstance(page.markup, bytes):
        return page.markup
    text = page.markup if isinstance(page.markup, str) else parse(page).html
    return text.encode("utf-8", "surrogatepass")


def _parse_html(markup: str | bytes, encoding: str | None) -> turbohtml.Document:
    return turbohtml.parse(
        markup,
        encoding=encoding,
        detect_encoding=True,
        positions=False,
        allow_declarative_shadow_roots=False,
    )
