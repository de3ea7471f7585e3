"""Parses the markup of a page into a tree, with any of the supported parsers."""

import re

import turbohtml
from turbohtml import DocumentFragment, Element, Node, Text

from html2rdf.dom.decoding import decode, refuse_binary
from html2rdf.dom.tree import GROUP, Tree
from html2rdf.errors import InvalidValue, PageError
from html2rdf.page import HTML_ONLY, JSON_START, Accept, Page

PARSERS = ("html", "lxml", "xml")
"""The values of a pipeline's `parser` key: HTML as browsers parse it, as lxml does, or XML."""

_CHILDLESS = ":empty:not(meta,br)"
# These test for 40 and for 510 levels of elements. Each step of an XPath costs time even when no
# node is left, so the short path is tried first.
_IS_DEEP = turbohtml.XPath(f"boolean({'/*' * 40})")
_REACHES_DEPTH_LIMIT = turbohtml.XPath(f"boolean({'/*' * 510})")
_SHORTEST_DEEP_MARKUP = 1000
"""Markup with fewer characters than this cannot be nested too deeply for the HTML parser.

Each level of nesting takes at least two characters, even where tags are implied.
"""
_JSON_SNIFFED = 1024
_WHOLE_DOCUMENT = re.compile(r"<(?:!doctype|html|head|body)[\s>]", re.I)


def parse(page: Page, parser: str | None = None, accept: Accept = HTML_ONLY) -> Node:
    """Parse a page, and return its document node.

    If the page is a piece of HTML from a cell of a tabular input, such as a CSV file, return a
    wrapper element around that HTML. Without `parser`, the page's media type chooses between HTML
    and XML. A JSON document gives a wrapper that holds only its text, so no selector matches.
    Raises `PageError` if the page is of a kind that is not in `accept`.
    """
    markup = page.markup
    if isinstance(markup, bytearray | memoryview):
        markup = bytes(markup)
    if isinstance(markup, bytes):
        refuse_binary(markup, page.encoding)
    elif isinstance(markup, str):
        markup = markup.removeprefix("\ufeff")
    else:
        from html2rdf.dom.libxml import copy_lxml_tree

        return copy_lxml_tree(markup)
    if is_json_page(page, accept):
        return _json_root(markup, page.encoding, accept)
    if "html" not in accept:
        raise PageError("is not JSON; to read HTML too, set `accept: [html, json]`")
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


def is_json_page(page: Page, accept: Accept) -> bool:
    """Return whether a page is read as JSON: by its media type, or by its start if it has none."""
    if page.media_type or "json" not in accept or not isinstance(page.markup, str | bytes):
        return page.is_json
    start = decode(page.markup[:_JSON_SNIFFED], page.encoding or "utf-8")
    return bool(re.match(JSON_START, start.lstrip("\ufeff \t\r\n")))


def _json_root(markup: str | bytes, encoding: str | None, accept: Accept) -> Element:
    if "json" not in accept:
        raise PageError(
            "is JSON, not HTML; to read it with `json` rules, set `accept: [html, json]`; "
            "for JSON Lines with a page in each row, name its key with --column"
        )
    root = Element(GROUP)
    root.append(Text(decode(markup, encoding or "utf-8")))
    return root


def fragment_from(markup: str, holder: Node, tree: Tree) -> Element:
    """Parse HTML that was found as text in the node `holder`, and return a wrapper element for it.

    The wrapper counts as a child of `holder`, and inherits its language.
    """
    group = _parse_fragment(markup)
    if _is_too_deep(group, markup):
        raise InvalidValue("is nested too deeply to be read as markup")
    _open_templates(group)
    return tree.adopt(group, holder)


def _parse_fragment(markup: str) -> Element:
    # Only a template accepts any content, `tr` and `td` included.
    group = turbohtml.parse_fragment(markup, "template", positions=False)
    group.tag = GROUP
    return group


def _is_too_deep(root: Node, markup: str | bytes) -> bool:
    """Return whether a parsed tree reached the HTML parser's limit on nesting.

    Past that limit the parser leaves each element empty, and puts the content next to the element.
    """
    if len(markup) < _SHORTEST_DEEP_MARKUP:
        return False
    return bool(root.select_one(_CHILDLESS) and _IS_DEEP(root) and _REACHES_DEPTH_LIMIT(root))


def _open_templates(root: Node) -> None:
    """Turn the content of each `template` element into ordinary children of that element.

    jsoup builds its tree that way, so selectors that were written for jsoup expect it.
    """
    # A plain walk is faster, but `select` builds the index of tags that later selectors use.
    for template in root.select("template"):
        if len(template) and isinstance(content := template[0], DocumentFragment):
            children = list(content)
            content.extract()
            template.extend(children)


def content_of(page: Page) -> bytes:
    """Return the markup of a page as bytes. A text, or an already parsed tree, becomes UTF-8."""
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
