"""Parses HTML and XML with lxml (libxml2), and copies the result into a turbohtml tree.

So the rest of the package reads only one type of tree.
"""

import codecs
import re
from html import unescape
from html.entities import html5
from typing import Any, cast

import turbohtml
from lxml import etree
from turbohtml import Comment, Document, Element, Text

from html2rdf.errors import PageError

_UNPREFIXED = {
    "http://www.w3.org/1999/xhtml",
    "http://www.w3.org/2000/svg",
    "http://www.w3.org/1998/Math/MathML",
}
_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
_ENTITY = re.compile(rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+);", re.S)
_DECLARED_ENTITY = re.compile(rb"<!ENTITY\s+(\w+)")
_UNSAFE_IN_NAME = re.compile(r"[\s/>=<\x00\"']")
_MAX_DEPTH = 512
_MANY_ATTRIBUTES = 100


class _Builder:
    """An lxml parser target that builds a turbohtml document from the parser's events.

    Unlike libxml2's own tree builder, it keeps deeply nested text and the content after `</html>`.
    """

    def __init__(self) -> None:
        self.document = turbohtml.parse("<!doctype html>", positions=False)
        self.open: list[Element] = []
        self.top: Element | None = None
        self.text: list[str] = []

    def start(self, tag: str, attributes: Any) -> None:
        self._flush()
        element = Element(
            _safe_name(tag), {_safe_name(name): value for name, value in attributes.items()}
        )
        if self.top is None:
            assert self.document.root is not None
            self.document.root.replace_with(element)
            self.top = element
        elif not self.open and tag == "html":
            element = self.top
        elif len(self.open) >= _MAX_DEPTH and len(self.open) % (_MAX_DEPTH // 2) == 0:
            # Past the limit, nesting resumes at half the depth, so elements keep their children.
            self.open[_MAX_DEPTH // 2 - 1].append(element)
        else:
            self._parent().append(element)
        self.open.append(element)

    def end(self, tag: str) -> None:
        self._flush()
        del self.open[-1:]

    def data(self, text: str | None) -> None:
        if text:
            self.text.append(text)

    def comment(self, text: str) -> None:
        if self.open:
            self._flush()
            self._parent().append(Comment(text))

    def close(self) -> Document:
        self._flush()
        return self.document

    def _parent(self) -> Element:
        assert self.top is not None
        return self.open[-1] if self.open else self.top

    def _flush(self) -> None:
        if self.text and self.top is not None:
            self._parent().append(Text("".join(self.text)))
        self.text.clear()


def parse_html(markup: str) -> Document:
    """Parse HTML with libxml2, as lxml and Scrapy do. Raise PageError if the parser gives up."""
    builder = _Builder()
    # lxml's stubs know neither `huge_tree` here nor the error log's filters.
    parser = cast(Any, etree.HTMLParser)(target=builder, encoding="utf-8", huge_tree=True)
    etree.fromstring(markup.encode("utf-8", "replace") or b" ", parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise PageError(f"libxml2 gave up on it ({fatal[0].message}); use `parser: html`")
    return builder.close()


def parse_xml(markup: str | bytes, encoding: str | None) -> Document:
    """Parse XML, allowing HTML's entities such as `&nbsp;`. Raise PageError for malformed XML."""
    # HTML's entities are replaced in the bytes, so the encoding must be a superset of ASCII.
    if isinstance(markup, bytes) and markup.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        markup = markup.decode("utf-16", "replace")
    elif isinstance(markup, bytes) and encoding and not markup.startswith(codecs.BOM_UTF8):
        import turbohtml.detect  # noqa: F401 - registers the browsers' codecs

        markup = markup.decode(f"whatwg-{encoding}", "replace")
    parser = etree.XMLParser(
        encoding="utf-8" if isinstance(markup, str) else None,
        resolve_entities="internal",  # type: ignore[arg-type]
        huge_tree=True,
    )
    data = markup.encode("utf-8", "replace") if isinstance(markup, str) else markup
    try:
        return copy_lxml_tree(etree.fromstring(_without_html_entities(data.lstrip()), parser))
    except etree.XMLSyntaxError as error:
        raise PageError(
            f"is not well-formed XML ({error.msg}); to read it as HTML, set `parser: html`"
        ) from None


def copy_lxml_tree(tree: Any) -> Document:
    """Return a turbohtml copy of an lxml tree, an lxml element, or a parsel or Scrapy selector."""
    root = getattr(tree, "root", tree)
    root = root.getroot() if hasattr(root, "getroot") else root
    if not etree.iselement(root) or not isinstance(root.tag, str):
        raise PageError(
            f"has the type {type(root).__name__}, not text, bytes, an lxml tree or a selector"
        )
    builder = _Builder()
    node: Any
    for event, node in etree.iterwalk(root, ("start", "end", "comment", "pi")):
        is_element = isinstance(node.tag, str)
        if event == "start" and is_element:
            attributes = {_attribute_name(name, node): value for name, value in _attributes(node)}
            builder.start(_element_name(node), attributes)
            builder.data(node.text)
        elif event != "start":
            if is_element:
                builder.end(node.tag)
            elif event == "comment":
                builder.comment(node.text or "")
            elif node.tag is etree.Entity:
                builder.data(unescape(node.text))
            if node is not root:
                builder.data(node.tail)
    return builder.close()


def _element_name(element: Any) -> str:
    namespace, _, name = element.tag.lstrip("{").rpartition("}")
    return f"{element.prefix}:{name}" if element.prefix and namespace not in _UNPREFIXED else name


def _attributes(element: Any) -> Any:
    # lxml's `items` looks each name up again, which takes quadratic time.
    if len(element.attrib) < _MANY_ATTRIBUTES:
        return element.items()
    return [(value.attrname, str(value)) for value in element.xpath("@*")]


def _attribute_name(name: str, element: Any) -> str:
    if not name.startswith("{"):
        return name
    namespace, _, name = name[1:].rpartition("}")
    prefixes = {iri: prefix for prefix, iri in element.nsmap.items() if prefix}
    prefix = "xml" if namespace == _XML_NAMESPACE else prefixes.get(namespace)
    return f"{prefix}:{name}" if prefix else name


def _safe_name(name: str) -> str:
    return _UNSAFE_IN_NAME.sub("_", name)


def _without_html_entities(data: bytes) -> bytes:
    """Replace HTML's named entities in XML with numeric references: `&nbsp;` becomes `&#160;`.

    An entity that the document declares itself is left alone.
    """
    declared = {b"lt", b"gt", b"amp", b"quot", b"apos", *_DECLARED_ENTITY.findall(data)}

    def to_numeric(found: re.Match[bytes]) -> bytes:
        name = found[1]
        characters = html5.get(f"{name.decode()};") if name and name not in declared else None
        return b"".join(b"&#%d;" % ord(c) for c in characters) if characters else found[0]

    return _ENTITY.sub(to_numeric, data)
