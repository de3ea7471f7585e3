"""From a page's markup to a tree, whichever parser reads it."""

import codecs
import re
from functools import lru_cache

import turbohtml
from turbohtml import DocumentFragment, Node

from html2rdf.dom.tree import GROUP
from html2rdf.errors import PageError, UsageError, quoted
from html2rdf.page import Page

PARSERS = ("html", "lxml", "xml")

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# What the MIME Sniffing standard calls binary data bytes.
_BINARY_BYTES = bytes([*range(9), 11, *range(14, 27), *range(28, 32)])
_CHILDLESS = ":empty:not(meta,br)"
_REACHES_DEPTH_CAP = turbohtml.XPath(f"boolean({'/*' * 510})")
_WHOLE_DOCUMENT = re.compile(r"<(?:!doctype|html|head|body)[\s>]", re.I)


def parse(page: Page, parser: str | None = None) -> Node:
    """Give the document or, for the markup in a feed's cell, a group that holds the fragment."""
    markup = page.markup
    if isinstance(markup, bytearray | memoryview):
        markup = bytes(markup)
    if isinstance(markup, bytes):
        _refuse_binary(markup, page.encoding)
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
        # Only a template takes any content, `tr` and `td` included.
        holder = turbohtml.parse_fragment(markup, "template", positions=False)
        holder.tag = GROUP
        root = holder
    else:
        root = _parse_html(markup, page.encoding)
    if root.select_one(_CHILDLESS) and _REACHES_DEPTH_CAP(root):
        # Past its cap, the parser leaves every element empty, with the content beside it.
        return parse(page, "lxml")
    for template in root.select("template"):
        # jsoup has a template's content as its children, and so selectors expect.
        if len(template) and isinstance(content := template[0], DocumentFragment):
            children = list(content)
            content.extract()
            template.extend(children)
    return root


def content_of(page: Page) -> bytes:
    if isinstance(page.markup, bytes):
        return page.markup
    text = page.markup if isinstance(page.markup, str) else parse(page).html
    return text.encode("utf-8", "surrogatepass")


def decode(markup: str | bytes, encoding: str | None) -> str:
    """The text of an HTML page, decoded as `parse` decodes it."""
    if isinstance(markup, str):
        return markup
    import turbohtml.detect  # noqa: F401 - registers the browsers' codecs

    found = _parse_html(markup, encoding).encoding
    return markup.decode(f"whatwg-{found}", "replace").removeprefix("\ufeff")


@lru_cache
def encoding_label(name: str) -> str:
    """The label that browsers know an encoding by. Python's spellings are accepted too."""
    try:
        return _parse_html(b"", name).encoding or name
    except LookupError:
        pass
    try:
        python_name = codecs.lookup(name).name.removesuffix("-sig")
        return (
            _parse_html(b"", re.sub(r"_(?!jis)|-(?=[lb]e$)", _hyphen, python_name)).encoding or ""
        )
    except (LookupError, ValueError):
        raise UsageError(
            f"{quoted(name)} is not an encoding of the web; "
            "use a label such as utf-8, windows-1252 or shift_jis"
        ) from None


def _hyphen(found: re.Match[str]) -> str:
    return "-" if found[0] == "_" else ""


def _parse_html(markup: str | bytes, encoding: str | None) -> turbohtml.Document:
    return turbohtml.parse(
        markup,
        encoding=encoding,
        detect_encoding=True,
        positions=False,
        allow_declarative_shadow_roots=False,
    )


def _refuse_binary(markup: bytes, encoding: str | None) -> None:
    if markup.startswith(_UTF16_MARKS) or "16" in (encoding or ""):
        return
    head = markup[:1024]
    binary = len(head) - len(head.translate(None, _BINARY_BYTES))
    # A stray control character does not make markup binary.
    share = 4 if binary and head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") else 32
    if binary * share > len(head) or head.startswith(b"%PDF-"):
        raise PageError(
            "is binary data, not HTML; for UTF-16 with no byte order mark, set --encoding"
        )
